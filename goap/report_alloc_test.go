package goap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/goap"
)

// planCounter counts the reports of plans.
type planCounter int

func (n *planCounter) Observe(r brain.Record) {
	if r.Plan != (brain.Plan{}) {
		*n++
	}
}

func TestReportingAPlanThatHasNotChangedDoesNotAllocate(t *testing.T) {
	d := goap.NewDomain[int]()
	there := d.Bool("there")
	d.Action("walk").Gives(there.Set()).Runs(brain.Action("step", func(*brain.Context[int]) brain.Status { return brain.Running }))
	s, reports := braintest.New(t, 0, goap.Planner(d, d.Goal("arrive", there.True()))), new(planCounter)
	s.Brain.Observe(reports)
	s.Step()
	assert.Zero(t, testing.AllocsPerRun(10, func() { s.Step() }))
	assert.EqualValues(t, 12, *reports)
}
