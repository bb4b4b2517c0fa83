package goap_test

import (
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
)

// Every test has this one type of agent, since each further one is slow to compile.
type agent = *Settler

// A fixture is what the tests add to the Settler of the examples.
type fixture struct {
	world world
	place string
	traveller
	calls []string // that a planner has made
	check func()   // called in place of the planner's Update, if set
	sum   int      // of all that it has done
}

func solver(t require.TestingT, d *goap.Domain[agent], goals ...*goap.Goal[agent]) *goap.Solver[agent] {
	s, err := goap.NewSolver(d, goals...)
	require.NoError(t, err)
	return s
}

func solve(t require.TestingT, d *goap.Domain[agent], goal *goap.Goal[agent]) goap.Result {
	r, err := solver(t, d, goal).Plan(nil, goal)
	require.NoError(t, err)
	return r
}

func rule(name, needs, gives string, cost float64) workload.Rule {
	return workload.Rule{Name: name, Needs: needs, Gives: gives, Cost: cost}
}
