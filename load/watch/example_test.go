package watch_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/watch"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	folder, err := os.MkdirTemp("", "brains")
	check(err)
	defer os.RemoveAll(folder)
	save := func(text string) { check(os.WriteFile(filepath.Join(folder, "guard.yaml"), []byte(text), 0o644)) }

	reg, guard := load.NewRegistry[*agent](), new(agent)
	reg.Do("patrol", func(*brain.Context[*agent]) { fmt.Println("patrols") })
	reg.Do("sleep", func(*brain.Context[*agent]) { fmt.Println("sleeps") })

	save("{wits: 1, brain: patrol}")
	w, err := watch.New(reg, folder, "guard.yaml", watch.Options{})
	check(err)
	defer w.Close()
	mind := w.Definition().New(1)
	_, err = mind.Update(guard, 0)
	check(err)

	save("{wits: 1, brain: sleep}")
	for changed := false; !changed; time.Sleep(time.Second / 60) {
		if changed, err = w.Poll(); err != nil {
			log.Print(err)
		}
	}
	_, err = w.Reload(mind, guard)
	check(err)
	_, err = mind.Update(guard, 0)
	check(err)
	// Output:
	// patrols
	// sleeps
}

// A game's loop.
func ExampleWatcher() {
	reg, guard := registry(), new(agent)
	w, err := watch.New(reg, "brains", "guard.yaml", watch.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	mind := w.Definition().New(1)

	const dt = time.Second / 60
	for range time.Tick(dt) {
		changed, err := w.Poll()
		if err != nil {
			log.Print(err) // a broken edit: the old definition goes on
		}
		if changed {
			for _, warning := range w.Definition().Outline().Warnings {
				log.Print(warning)
			}
		}
		if _, err := w.Reload(mind, guard); err != nil {
			log.Print(err)
		}
		if _, err := mind.Update(guard, dt); err != nil {
			log.Print(err)
		}
	}
}
