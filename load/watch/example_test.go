package watch_test

import (
	"log"
	"time"

	"github.com/wits/wits/load/watch"
)

func Example() {
	reg, guard := registry(), new(agent)
	w, err := watch.New(reg, "brains", "guard.yaml", watch.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	mind := w.Definition().New(1)

	const dt = time.Second / 60
	for range time.Tick(dt) {
		if _, err := w.Poll(); err != nil {
			log.Print(err) // a broken edit: the old definition goes on
		}
		if _, err := w.Reload(mind, guard); err != nil {
			log.Print(err)
		}
		if _, err := mind.Update(guard, dt); err != nil {
			log.Print(err)
		}
	}
}
