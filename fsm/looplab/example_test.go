package looplab_test

import (
	"context"
	"fmt"
	"time"

	"github.com/looplab/fsm"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm/looplab"
)

type Sentry struct{ machine *fsm.FSM }

func (s *Sentry) Machine() *fsm.FSM { return s.machine }

func say(text string) func(*brain.Context[*Sentry]) {
	return func(*brain.Context[*Sentry]) { fmt.Println(text) }
}

var events = fsm.Events{
	{Name: "alarm", Src: []string{"asleep"}, Dst: "awake"},
	{Name: "tire", Src: []string{"awake"}, Dst: "asleep"},
}

func Example() {
	sentry := looplab.Table[*Sentry]("asleep", events).
		Runs("awake", bt.Sequence(bt.Wait[*Sentry](time.Second), bt.Send[*Sentry]("tire"))).
		Callback("enter_awake", say("Who goes there?")).
		Callback("after_tire", say("Only the wind."))

	def, err := brain.Compile(sentry)
	if err != nil {
		fmt.Println(err)
		return
	}
	mind, agent := def.New(1), new(Sentry)
	_ = mind.Send(agent, "alarm")
	for range 2 {
		_, _ = mind.Update(agent, time.Second)
	}
	// Output:
	// Who goes there?
	// Only the wind.
}

func ExampleFollow() {
	sentry := looplab.Follow(events, (*Sentry).Machine).
		Runs("asleep", brain.Do("snore", say("Zzz"))).
		Runs("awake", bt.Sequence(brain.Do("look", say("Hm?")), looplab.Fire[*Sentry]("tire")))

	def, err := brain.Compile(sentry)
	if err != nil {
		fmt.Println(err)
		return
	}
	mind, agent := def.New(1), &Sentry{fsm.NewFSM("asleep", events, nil)}
	_ = agent.machine.Event(context.Background(), "alarm")
	for range 2 {
		_, _ = mind.Update(agent, time.Second)
	}
	// Output:
	// Hm?
	// Zzz
}
