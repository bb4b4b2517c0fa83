package braintest_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
)

// doomed is a test whose failure is a panic with the message.
type doomed struct{ testing.TB }

func (doomed) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

func TestAStepperGivesALetterForEachFrame(t *testing.T) {
	log := new(braintest.Log[int])
	s := braintest.New(t, 0, log.Leaf("a", "RSFR"))
	assert.Equal(t, "RSFRR", s.Steps(5))
	assert.Equal(t, "A", braintest.New(t, 0, brain.Action("quit", func(c *brain.Context[int]) brain.Status {
		c.Stop()
		return brain.Running
	})).Steps(1))
}

func TestAStepperFailsTheTestOnAnyError(t *testing.T) {
	assert.PanicsWithValue(t, "Compile: a: the action has no function; give one", func() {
		braintest.New(doomed{t}, 0, brain.Do[int]("a", nil))
	})
	s := braintest.New(doomed{t}, 0, brain.Do("a", func(c *brain.Context[int]) { c.Fault(errors.New("odd")) }))
	assert.PanicsWithValue(t, "Update: a: odd", func() { s.Step() })
	assert.PanicsWithValue(t, "Send: a: the event has no name; give one", func() { s.Send("") })
}

func TestAStepperRefusesANameThatNoNodeHas(t *testing.T) {
	log := new(braintest.Log[int])
	s := braintest.New(doomed{t}, 0, bt.Sequence(log.Leaf("search", "R"), log.Leaf("rest", "R")))
	s.Step()
	assert.True(t, s.Running("search"))
	assert.False(t, s.Running("rest"))
	assert.PanicsWithValue(t, `Running: no node is called "serach"; give the name of a state, a task or a Named behaviour`,
		func() { s.Running("serach") })
}

// chatty is a test that keeps its log.
type chatty struct {
	testing.TB
	lines []string
}

func (c *chatty) Logf(format string, args ...any) {
	c.lines = append(c.lines, fmt.Sprintf(format, args...))
}

func TestAStepperLogsWarnings(t *testing.T) {
	test := &chatty{TB: t}
	braintest.New(test, 0, bt.Wait[int](2))
	if assert.Len(t, test.lines, 1) {
		assert.Contains(t, test.lines[0], "warning: wait: its duration of 2ns")
	}
}
