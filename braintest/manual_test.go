package braintest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

type Sentry struct{}

var alarm = brain.NewSharedKey[bool]("alarm")

func sentry() brain.Behaviour[*Sentry] {
	patrol, search := fsm.NewState[*Sentry]("patrol", nil), fsm.NewState("search", bt.Wait[*Sentry](time.Second))
	patrol.When(bt.Equals[*Sentry](alarm, true)).GoTo(search)
	search.OnFinish().GoTo(patrol)
	return fsm.New(patrol, search)
}

func TestTheAlarmStartsASearch(t *testing.T) {
	s := braintest.New(t, &Sentry{}, sentry())
	squad := s.Share(alarm.Is(false))
	s.Steps(10)
	assert.True(t, s.Running("patrol"))

	alarm.Set(squad, true)
	s.Step()
	assert.True(t, s.Running("search"))
}

func TestDangerStopsTheWalk(t *testing.T) {
	log := new(braintest.Log[*Sentry])
	s := braintest.New(t, &Sentry{}, bt.Guard(log.If("safe", "SF"), log.Leaf("walk", "R")))
	assert.Equal(t, "RF", s.Steps(2))
	assert.Equal(t, []string{"test safe", "start walk", "update walk", "test safe", "abort walk"}, log.Take())
}
