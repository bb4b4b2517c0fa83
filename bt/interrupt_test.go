package bt_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

func TestAnEventSuspendsEvenAWindowAndTheChildResumes(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Interrupt(brain.Commit(l.Leaf("a", "RRS")), l.Leaf("stun", "RF")).On("hit"))
	s.frames("R: start a, update a")
	s.Send("miss")
	s.calls("")
	s.Send("hit.heavy")
	s.calls("suspend a")
	s.frames("R: start stun, update stun", "R: update stun, end stun, resume a, update a", "S: update a, end a")
}

func TestAnInterruptedWaitStandsStill(t *testing.T) {
	s := stage(t, nil, bt.Interrupt(bt.Wait[agent](2*time.Second), bt.Wait[agent](3*time.Second)).On("hit"))
	assert.Equal(t, "RR", s.Steps(2))
	s.Send("hit")
	assert.Equal(t, "RRRRS", s.Steps(5))
}

func TestASecondEventStartsTheReactionAgainOnlyIfForced(t *testing.T) {
	l := new(log)
	stun := l.Leaf("stun", "RSR")
	for _, row := range []struct {
		root tree
		want []string
	}{
		{bt.Interrupt(busy, stun).On("hit"), []string{"R: update stun, end stun", "R:"}},
		{bt.Interrupt(busy, brain.Commit(stun)).On("hit").Force(), []string{"R: abort stun, start stun, update stun, end stun"}},
	} {
		s := stage(t, l, row.root)
		s.Send("hit")
		s.frames("R: start stun, update stun")
		s.Send("hit")
		s.frames(row.want...)
	}
}

func TestOnlyAForcedInterruptHearsWhatItsChildTakes(t *testing.T) {
	l := new(log)
	stunnable := func() *bt.InterruptBehaviour[agent] {
		return bt.Interrupt(bt.Sequence(bt.WaitForEvent[agent]("hit"), l.Leaf("counter", "R")), l.Leaf("reel", "R")).On("hit.heavy")
	}
	for root, want := range map[tree]string{stunnable(): "counter", stunnable().Force(): "reel"} {
		s := stage(t, l, root)
		s.Step()
		s.Send("hit.heavy")
		s.frames("R: start " + want + ", update " + want)
	}
}

func TestAConditionKeepsTheChildSuspendedWhileItHolds(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Interrupt(l.Leaf("a", "R"), l.Leaf("stun", "RS")).When(l.If("c", "FSSF"))).frames(
		"R: test c, start a, update a",
		"R: test c, suspend a, start stun, update stun",
		"R: update stun, end stun, test c",
		"R: start stun, update stun, end stun, test c, resume a, update a")
}

func TestAbortingAnInterruptEndsTheChildWithNoResume(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Interrupt(l.Leaf("a", "R"), l.Leaf("stun", "R")).When(l.If("c", "FS")))
	s.Steps(2)
	l.Take()
	s.Stop()
	s.calls("abort a, abort stun")
}

func TestRestart(t *testing.T) {
	l := new(log)
	window, stun := brain.Commit(l.Leaf("a", "RSR")), brain.Do("stun", l.Hook("stun"))
	for name, row := range map[string]struct {
		root tree
		want []string
	}{
		"aborts":             {bt.Interrupt(l.Leaf("a", "R"), stun).On("hit").Restart(), []string{"R: abort a, stun, start a, update a"}},
		"waits for a window": {bt.Interrupt(bt.Forever(window), stun).On("hit").Restart(), []string{"R: update a, end a", "R: stun, start a, update a"}},
		"keeps the result":   {bt.Interrupt(window, stun).On("hit").Restart(), []string{"R: update a, end a", "S: stun"}},
		"forced":             {bt.Interrupt(window, stun).On("hit").Restart().Force(), []string{"S: abort a, stun, start a, update a, end a"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := stage(t, l, row.root)
			s.frames("R: start a, update a")
			s.Send("hit")
			s.frames(row.want...)
		})
	}
}

func TestAnInterruptionSurvivesAReload(t *testing.T) {
	l := new(log)
	a := l.Leaf("a", "R")
	s := stage(t, l, bt.Interrupt(a, l.Leaf("stun", "R")).On("hit"))
	s.Step()
	s.Send("hit")
	s.Step()
	l.Take()
	s.reload(bt.Interrupt(a, brain.Do("flinch", l.Hook("flinch"))).On("hit"))
	s.frames("R: abort stun, flinch, resume a, update a")
}

func TestAHitFromEarlierInTheFrameIsNotRefundedTwice(t *testing.T) {
	a := fsm.NewState[agent]("a", nil)
	a.When(yes).Do(func(c *ctx) { c.Send("hit") })
	s := stage(t, new(log), bt.Parallel[agent](fsm.New(a), bt.Interrupt(bt.Wait[agent](3*time.Second), noop).On("hit")).SucceedAt(1))
	assert.Equal(t, "RRRS", s.Steps(4))
}

func TestAHoldDoesNotKeepAReactionWaiting(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.Guard[agent](yes, bt.Interrupt(brain.Commit(l.Leaf("swing", "R")), l.Leaf("flash", "S")).When(l.If("hit", "FSF"))))
	s.Step()
	l.Take()
	s.Step()
	assert.Subset(t, l.Take(), []string{"suspend swing", "start flash", "end flash"})
}
