package goap_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
)

// A diary has the records of the latest frame, as text.
type diary []string

func (d *diary) Observe(r brain.Record) {
	line := fmt.Sprintf("%v %s", r.Kind, r.Outline.Path(r.Node))
	switch r.Kind {
	case brain.FrameStarted:
		*d = nil
	case brain.Scored:
		*d = append(*d, fmt.Sprint(line, ": ", r.Value))
	case brain.Ended:
		*d = append(*d, fmt.Sprint(line, ": ", r.Status))
	case brain.Measured, brain.Noted:
		*d = append(*d, line+": "+r.Label+": "+r.Text)
	case brain.Declined, brain.Chosen:
		*d = append(*d, line+": "+r.Text)
	case brain.Started, brain.Tested:
		*d = append(*d, line)
	}
}

func (r *rig) watch() func() []string {
	d := new(diary)
	r.Brain.Observe(d)
	return func() []string {
		r.Step()
		return *d
	}
}

func TestAnObserverSeesTheWholeDecision(t *testing.T) {
	r := newRig(t)
	r.action("load", "", "loaded", "SR")
	r.action("shoot", "loaded", "dead", "F")
	r.action("throw", "Bomb", "dead", "R")
	r.action("stab", "", "dead", "R").If(while("close"))
	r.action("hide", "Cover", "safe", "R")
	r.action("eat", "", "fed", "R")
	r.start(goap.Planner(r.Domain,
		r.goal("safety", "safe").Priority(1), r.goal("kill", "dead"),
		r.goal("food", "fed").ScoreFrom(func(agent) float64 { return 0.5 })))
	step := r.watch()
	assert.Equal(t, []string{
		"started planner",
		"measured planner: loaded: false", "measured planner: dead: false", "measured planner: Bomb: false",
		"measured planner: Cover: false", "measured planner: safe: false", "measured planner: fed: false",
		"scored safety: 1", "scored kill: 1", "scored food: 0.5",
		`declined safety: no plan: "safety" needs [safe] from "hide", which needs [Cover], which no action brings about`,
		"tested stab",
		"chosen kill: the best goal with a plan: load, shoot, costing 2",
		"started kill",
		`declined food: "kill" scores 1, with any margin, against its 0.5`,
		"noted planner: plan: [load], shoot",
		"declined shoot: it comes later, as step 2 of 2",
		"declined throw: it needs [Bomb], and Bomb is false",
		`declined stab: it was unusable when last considered: "close" did not hold`,
		"declined hide: it needs [Cover], and Cover is false",
		`declined eat: the plan for "kill" does without it`,
		`chosen load: step 1 of 2 towards "kill"`,
		"started load", "started load/load", "ended load/load: success", "ended load: success",
	}, step())
	assert.Contains(t, step(), "noted planner: plan: load, [shoot]")
	assert.Subset(t, step(), []string{"declined shoot: it failed, and is avoided for 900ms more", "ended kill: failure", "started food"})
	r.w["Cover"] = 1
	assert.Subset(t, step(), []string{"ended food: aborted", `declined kill: "safety" has priority 1 against its 0`})
	r.w["Cover"] = 0
	assert.Contains(t, step(), `noted planner: plan given up: "hide" needs [Cover]`)
}

func TestAnObserverIsToldWhyAGoalWaits(t *testing.T) {
	r := newRig(t)
	r.action("fly", "", "up", "R").CostFrom(func(agent) float64 { return math.Inf(1) })
	top := r.ladder(3, "")
	r.start(goap.Planner(r.Domain,
		r.goal("met", "!Cold"), r.goal("unwanted", "up").If(while("wings")), r.goal("dull", "up").ScoreFrom(reading("fun")),
		r.goal("flight", "up"), r.goal("hasty", top).Budget(1), r.goal("slow", top), r.goal("twin", top)).Slice(2))
	assert.Subset(t, r.watch()(), []string{
		"declined met: it is met already",
		`declined unwanted: it is not wanted: "wings" does not hold`,
		"declined dull: it is not wanted: its score is not above zero",
		`declined flight: no plan: "flight" needs [up] from "fly", which is unusable for now: it has no finite cost`,
		"declined hasty: no plan was found within the budget of 1 state",
		"declined slow: its search has expanded 1 of at most 100000 states",
		`declined twin: "slow" scores the same and comes first`,
		"declined fly: it was unusable when last considered: it had no finite cost",
		"declined a0: there is no plan to follow",
	})
}

func TestAGoalThatIsReachedSucceeds(t *testing.T) {
	r := newRig(t)
	r.action("eat", "", "fed", "S")
	r.start(goap.Planner(r.Domain, r.goal("food", "fed")))
	step := r.watch()
	step()
	assert.Contains(t, step(), "ended food: success")
}

func TestObservingChangesNothing(t *testing.T) {
	def := busyDefinition(t, 2)
	plain, watched := def.New(1), def.New(1)
	watched.Observe(new(diary))
	var a, b Settler
	for range 200 {
		_, err := plain.Update(&a, time.Second)
		require.NoError(t, err)
		_, err = watched.Update(&b, time.Second)
		require.NoError(t, err)
		require.Equal(t, a.sum, b.sum)
	}
}
