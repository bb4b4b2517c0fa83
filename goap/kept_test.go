package goap_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
)

func (r *rig) reload(root brain.Behaviour[agent]) {
	def, err := brain.Compile(root)
	require.NoError(r.t, err)
	_, err = r.Brain.Reload(r.Agent, def)
	require.NoError(r.t, err)
}

// forget begins a new domain for the same agent and log.
func (r *rig) forget() {
	r.Domain = goap.NewDomain[agent]()
	clear(r.facts)
}

func TestThePlanAndTheFactsFollowTheirNamesThroughAReload(t *testing.T) {
	r := newRig(t)
	at := r.Enum("at", "home", "pit")
	r.action("go", "", "tired", "S").Gives(at.Set("pit"))
	r.action("dig", "tired", "ore", "RRS").Needs(at.Is("pit"))
	r.action("sell", "ore", "rich", "R")
	r.start(goap.Planner(r.Domain, r.goal("wealth", "rich")))
	r.expect(whole("go"), begins("dig"))

	r.forget()
	r.Assume(r.fact("licence").Set())
	r.action("sell", "ore licence", "rich", "R")
	at = r.Enum("at", "pit", "town", "home")
	r.Assume(at.Set("town"))
	r.action("dig", "tired", "ore", "RRS").Needs(at.Is("pit"))
	r.reload(goap.Planner(r.Domain, r.goal("ease", "!licence").If(while("old")), r.goal("wealth", "rich")))
	r.expect("update dig", "update dig, end dig", begins("sell"))
}

func TestAReloadThatBreaksThePlanPlansAgain(t *testing.T) {
	r := newRig(t)
	r.action("dig", "", "ore", "R")
	r.action("sell", "ore", "rich", "R")
	r.start(goap.Planner(r.Domain, r.goal("wealth", "rich"), r.goal("fame", "famous").Priority(1)))
	r.expect(begins("dig"))

	r.forget()
	r.action("dig", "", "ore", "R")
	r.action("beg", "", "rich", "R")
	r.reload(goap.Planner(r.Domain, r.goal("wealth", "rich"), r.goal("fame", "famous").Priority(1)))
	r.expect("abort dig, " + begins("beg"))

	r.forget()
	r.action("sing", "", "famous", "R")
	r.reload(goap.Planner(r.Domain, r.goal("wealth", "rich"), r.goal("fame", "famous").Priority(1)))
	r.expect("abort beg, " + begins("sing"))
}
