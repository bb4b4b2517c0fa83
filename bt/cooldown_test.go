package bt_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/bt"
)

func TestACooldownCoolsWhileItsBranchIsNotVisited(t *testing.T) {
	l := new(log)
	assert.Equal(t, "SFFFFFS", stage(t, l, bt.Guard(l.If("c", "SFFFFFS"), bt.Cooldown(5*time.Second, noop))).Steps(7))
}

func TestACooldownOutlivesItsBranchUnlessToldToReset(t *testing.T) {
	l := new(log)
	branch := bt.Forever(bt.Cooldown(5*time.Second, l.If("fire", "S")))
	stage(t, l, bt.Guard(l.If("c", "SFS"), branch)).frames("R: test c, test fire", "F: test c", "R: test c")
	stage(t, l, bt.Guard(l.If("c", "SFS"), bt.ResetOnLeaving(branch))).
		frames("R: test c, test fire", "F: test c", "R: test c, test fire", "R: test c")
}

func TestWhatArmsACooldown(t *testing.T) {
	for kind, want := range map[string][3]bool{
		"cooldown": {true, false, false}, "cooldown on failure": {false, true, false}, "cooldown on end": {true, true, true},
	} {
		for i, script := range []string{"SR", "FR", "R"} {
			l := new(log)
			s := stage(t, l, hosts(l.Leaf("a", script))[kind])
			s.Step()
			s.Stop()
			assert.Equal(t, want[i], s.Steps(1) == "F", "%s after %s", kind, script)
			assert.Equal(t, "R", s.Steps(1), "%s after %s", kind, script)
		}
	}
}

func TestACooldownCountsFromItsChildsEnd(t *testing.T) {
	l := new(log)
	assert.Equal(t, "RRSFS", stage(t, l, bt.Cooldown(2*time.Second, l.Leaf("a", "RRS"))).Steps(5))
}

func TestTheLongestCooldownDoesNotOverflowAndAReloadShortensIt(t *testing.T) {
	s := stage(t, nil, bt.Cooldown(math.MaxInt64, noop))
	assert.Equal(t, "SFF", s.Steps(3))
	s.reload(bt.Cooldown(2*time.Second, noop))
	assert.Equal(t, "FFS", s.Steps(3))
}
