package bt_test

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

type Guard struct{ SeesPlayer bool }

func (g *Guard) Sees() bool { return g.SeesPlayer }

// Move is a task that takes some frames, and says what it is doing.
type Move struct {
	Name   string
	Frames int
}

func (m *Move) Update(c *brain.Context[*Guard]) brain.Status {
	fmt.Println(c.Now(), m.Name)
	if m.Frames--; m.Frames > 0 {
		return brain.Running
	}
	return brain.Success
}

func (m *Move) End(c *brain.Context[*Guard], how brain.Status) {
	if how == brain.Aborted {
		fmt.Println(c.Now(), "stop", m.Name)
	}
}

func move(name string, frames int) brain.Behaviour[*Guard] {
	return brain.Task(name, &Move{name, frames})
}

// play runs a behaviour for a guard, a second a frame.
func play(root brain.Behaviour[*Guard], frames int, before func(frame int, mind *brain.Brain[*Guard], g *Guard)) {
	def, err := brain.Compile(root)
	if err != nil {
		fmt.Println(err)
		return
	}
	mind, guard := def.New(1), new(Guard)
	for frame := 1; frame <= frames; frame++ {
		if before != nil {
			before(frame, mind, guard)
		}
		if _, err := mind.Update(guard, time.Second); err != nil {
			fmt.Println(err)
		}
	}
}

func Example() {
	chase, strike, patrol := move("chase", 2), move("strike", 1), move("patrol", 10)

	def, err := brain.Compile(bt.ReactiveSelector(
		bt.Guard(brain.If("sees player", (*Guard).Sees), bt.Cooldown(2*time.Second,
			bt.Sequence(bt.Timeout(5*time.Second, chase), strike),
		)),
		bt.Forever(bt.Sequence(patrol, bt.Wait[*Guard](time.Second))),
	))
	if err != nil {
		fmt.Println(err)
		return
	}
	mind, guard := def.New(1), new(Guard)
	for _, guard.SeesPlayer = range []bool{false, false, true, true, false} {
		if _, err := mind.Update(guard, time.Second); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// 1s patrol
	// 2s patrol
	// 3s stop patrol
	// 3s chase
	// 4s chase
	// 4s strike
	// 5s patrol
}

func ExampleParallel() {
	run, shout := move("run", 2), move("shout", 5)

	race := bt.Parallel(run, shout).SucceedAt(1).FailAt(1)
	play(race, 2, nil)
	// Output:
	// 1s run
	// 1s shout
	// 2s run
	// 2s stop shout
}

func ExampleInterrupt() {
	swing, stagger := move("swing", 3), move("stagger", 2)

	fighter := bt.Interrupt(swing, stagger).On("stunned")
	play(fighter, 4, func(frame int, mind *brain.Brain[*Guard], g *Guard) {
		if frame == 2 {
			fmt.Println("sent:", mind.Send(g, "stunned") == nil)
		}
	})
	// Output:
	// 1s swing
	// sent: true
	// 2s stagger
	// 3s stagger
	// 3s swing
	// 4s swing
}

func ExampleSwitch() {
	flee, fight, idle := move("flee", 1), move("fight", 1), move("idle", 1)

	mood := brain.NewKey[string]("mood")
	react := bt.Switch(
		bt.Case(bt.Equals[*Guard](mood, "afraid"), flee),
		bt.Case(bt.Equals[*Guard](mood, "angry"), fight),
		bt.Default(idle),
	)
	play(react, 2, func(frame int, mind *brain.Brain[*Guard], _ *Guard) {
		if frame == 2 {
			mood.Set(mind, "angry")
		}
	})
	// Output:
	// 1s idle
	// 2s fight
}

func ExampleWeightedSelector() {
	jab, hook := move("jab", 1), move("hook", 1)

	attack := bt.WeightedSelector(bt.Weight(3, jab), bt.Weight(1, hook))
	play(attack, 3, nil)
	// Output:
	// 1s jab
	// 2s hook
	// 3s jab
}
