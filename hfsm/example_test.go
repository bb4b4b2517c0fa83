package hfsm_test

import (
	"fmt"
	"log"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

type Smith struct{}

// doing returns a state that says when it is entered.
func doing(name string) *fsm.State[*Smith] {
	return fsm.NewState[*Smith](name, nil).OnEnter(func(*brain.Context[*Smith]) { fmt.Println(name) })
}

func tell(root brain.Behaviour[*Smith], events ...string) {
	def, err := brain.Compile(root)
	if err != nil {
		log.Fatal(err)
	}
	mind, smith := def.New(1), new(Smith)
	for _, event := range events {
		if err := mind.Send(smith, event); err != nil {
			log.Fatal(err)
		}
	}
}

func Example() {
	heat, hammer, talk := doing("heat"), doing("hammer"), doing("talk")
	before := hfsm.History[*Smith]("before")
	work := hfsm.Group("work", heat, hammer, before)

	heat.On("glowing").GoTo(hammer)
	work.On("customer").GoTo(talk) // from any state in the group
	talk.On("goodbye").GoTo(before)

	tell(hfsm.New(work, talk), "glowing", "customer", "goodbye")
	// Output:
	// heat
	// hammer
	// talk
	// hammer
}

func ExampleParallel() {
	stand, run, aim, fire := doing("stand"), doing("run"), doing("aim"), doing("fire")
	body := hfsm.Parallel("body", hfsm.Group("legs", stand, run), hfsm.Group("arms", aim, fire))

	stand.On("go").GoTo(run)
	run.On("halt").GoTo(stand)
	aim.On("trigger").If(hfsm.In(stand)).GoTo(fire)

	tell(hfsm.New(body), "go", "trigger", "halt", "trigger")
	// Output:
	// stand
	// aim
	// run
	// stand
	// fire
}
