package inspect_test

import (
	"testing"

	"github.com/wits/wits/fsm"
)

func TestWhyNotGoesBackToTheStateThatIsRunning(t *testing.T) {
	patrol, doubt := fsm.NewState[*boss]("patrol", nil), fsm.NewState[*boss]("doubt", nil)
	search, combat := fsm.NewState[*boss]("search", nil), fsm.NewState[*boss]("combat", nil)
	patrol.When(near).GoTo(doubt)
	doubt.On("noise").GoTo(search)
	search.On("found").GoTo(combat)
	combat.On("lost").GoTo(search)
	w := watch(t, fsm.New(patrol, doubt, search, combat))
	w.Step()
	w.explains("combat", `
		"combat" is not running
		  the transition from "search" to "combat" (on found) cannot be taken: "search" is not running
		    the transition from "doubt" to "search" (on noise) cannot be taken: "doubt" is not running
		      the transition from "patrol" to "doubt" (when near) was not taken: its condition does not hold
		        "near" was false
		  the machine is running "patrol"`)
}
