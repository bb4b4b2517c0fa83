package brain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
)

func alarmedImp() brain.Condition[*imp] {
	return brain.If("alarmed", func(a *imp) bool { return a.alarmed })
}

func TestConditionsCombine(t *testing.T) {
	a := alarmedImp()
	b := brain.IfContext("stunned", func(c *impContext) bool { return c.Agent.stunned })
	watchedOrNot(t, func(t *testing.T, start func(impBehaviour) *braintest.Stepper[*imp]) {
		for _, test := range []struct {
			cond       brain.Condition[*imp]
			name, want string
		}{
			{brain.And(a), "alarmed", "FSFS"},
			{brain.Not(a), "not alarmed", "SFSF"},
			{brain.Not(brain.Not(a)), "not not alarmed", "FSFS"},
			{brain.And(a, brain.Not(b)), "alarmed and not stunned", "FSFF"},
			{brain.Not(brain.Or(a, b)), "not (alarmed or stunned)", "SFFF"},
		} {
			s, got := start(test.cond), ""
			for i := range 4 {
				s.Agent.alarmed, s.Agent.stunned = i&1 != 0, i&2 != 0
				got += s.Steps(1)
			}
			assert.Equal(t, test.name, test.cond.String())
			assert.Equal(t, test.want, got, test.name)
		}
	})
}

func TestACombinationStopsAtTheFirstThatDecides(t *testing.T) {
	log := new(impLog)
	s := stepping(t, brain.Or(brain.And(log.If("a", "F"), log.If("b", "S")), log.If("c", "S"), log.If("d", "S")))
	seen := watch(s.Brain)
	s.Step()
	assert.Equal(t, []string{"test a", "test c"}, log.Take())
	assert.Equal(t, []string{
		"tested a: failure", "tested a and b: failure", "tested c: success", "tested (a and b) or c or d: success",
	}, seen.take()[2:6])
}

func TestCompileFindsTheMistakesInACondition(t *testing.T) {
	for want, cond := range map[string]brain.Condition[*imp]{
		"the condition is missing":  brain.Not(brain.Condition[*imp]{}),
		"a condition has no name":   brain.If("", func(*imp) bool { return true }),
		`"a" has no function`:       brain.Not(brain.If[*imp]("a", nil)),
		`"b" has no function`:       brain.IfContext[*imp]("b", nil),
		`"c" has no function`:       brain.BuildCondition[*imp]("c", nil),
		`"or" has no conditions to`: brain.Or[*imp](),
	} {
		assert.Contains(t, compileMistake(t, cond), want)
	}
}
