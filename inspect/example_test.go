package inspect_test

import (
	"bytes"
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/inspect"
)

type Guard struct {
	hp, distance       float64
	sees, armed, blade bool
}

func sentry() *brain.Definition[*Guard] {
	forever := func(*brain.Context[*Guard]) brain.Status { return brain.Running }
	calm := fsm.NewState("calm", brain.Action("patrol", forever))
	alert := fsm.NewState("alert", bt.ReactiveSelector(
		bt.Guard(brain.If("in reach", func(g *Guard) bool { return g.distance < 2 }), brain.Action("attack", forever)),
		brain.Action("chase", forever),
	))
	calm.When(brain.If("alarmed", func(g *Guard) bool { return g.sees })).GoTo(alert)
	alert.After(10 * time.Second).GoTo(calm)
	def, err := brain.Compile(fsm.New(calm, alert))
	if err != nil {
		log.Fatal(err)
	}
	return def
}

func play(mind *brain.Brain[*Guard]) {
	for frame := 1; frame <= 5; frame++ {
		if _, err := mind.Update(&Guard{sees: frame >= 3, distance: 8}, time.Second); err != nil {
			log.Fatal(err)
		}
	}
}

func Example() {
	mind := sentry().New(1)
	rec := inspect.NewRecorder(600)
	mind.Observe(rec)
	play(mind)

	moment, err := rec.Recording().At(5)
	if err != nil {
		log.Fatal(err)
	}
	chase, err := inspect.Find(moment.Outline, "chase")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(moment.Why(chase))
	// Output:
	// "chase" is running
	//   the transition from "calm" to "alert" (when alarmed) was taken (frame 3, at 3s)
	//     "alarmed" was true
	//   the guard failed
	//     "in reach" was false
}

func ExampleText() {
	def := sentry()
	fmt.Print(inspect.Text(def.Outline()))
	for _, warning := range inspect.Lint(def.Outline()) {
		fmt.Println(warning)
	}
	// Output:
	// machine
	// ├─ state "calm"
	// │  │  → "alert" when alarmed
	// │  └─ action "patrol"
	// └─ state "alert"
	//    │  → "calm" after 10s
	//    └─ reactive selector
	//       ├─ guard
	//       │  ├─ condition "in reach"
	//       │  └─ action "attack"
	//       └─ action "chase"
}

func ExampleWriter() {
	mind, file := sentry().New(1), new(bytes.Buffer)
	writer := inspect.NewWriter(file)
	mind.Observe(writer)
	play(mind)
	if err := writer.Flush(); err != nil {
		log.Fatal(err)
	}

	recording, err := inspect.Read(file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(recording.Frames())
	// Output: 0 5
}

func ExampleLog() {
	mind := sentry().New(1)
	mind.Observe(inspect.Log(slog.With("agent", "gate guard")))
	play(mind)
}

func ExampleCoverage() {
	def := sentry()
	var coverage inspect.Coverage
	for seed := range uint64(100) {
		mind := def.New(seed)
		mind.Observe(coverage.Observer())
		play(mind)
	}
	for _, what := range coverage.Report().Never {
		fmt.Println(what)
	}
	// Output:
	// alert/reactive selector/guard/attack
	// alert → calm after 10s
}
