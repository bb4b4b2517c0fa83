package bt_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

// warned returns the paths of the nodes that have a warning with some words in it.
func warned(t *testing.T, root tree, words string) string {
	var paths []string
	for _, w := range compile(t, root).Outline().Warnings {
		if strings.Contains(w.Error(), words) {
			paths = append(paths, w.Path)
		}
	}
	return strings.Join(paths, ", ")
}

func TestWorkThatAReactiveNodePausesIsWarnedOf(t *testing.T) {
	swings := bt.Forever(brain.Commit(busy))
	senses := func(child tree) tree { return bt.Service(time.Second, noop, child) }
	regions := hfsm.Parallel("both", fsm.NewState("eyes", senses(busy)), fsm.NewState("arms", swings))
	for _, c := range []struct {
		root tree
		want string
	}{
		{bt.Guard(yes, senses(swings)), "service"},
		{bt.Switch(bt.Case(yes, bt.Parallel(senses(busy), swings))), "parallel/service"},
		{bt.ReactiveSelector(no, bt.Parallel(bt.Forever(noop), swings)), "parallel/forever"},
		{bt.Guard[agent](yes, fsm.New(regions)), "machine/both/eyes/service"},
		{senses(bt.Guard(yes, swings)), ""},
		{bt.Guard(yes, brain.Commit(senses(swings))), ""},
		{bt.Guard(yes, bt.Sequence(senses(busy), swings)), ""},
		{bt.Parallel(bt.Guard(yes, senses(busy)), swings), ""},
	} {
		assert.Equal(t, c.want, warned(t, c.root, "move it above the outermost"))
	}
}

func TestAGuardWhoseChildHasAConditionOfItsOwnIsWarnedOf(t *testing.T) {
	const words = "make it part of the guard's own condition"
	strike := bt.Cooldown(time.Second, bt.Sequence(no, busy))
	assert.Equal(t, "guard", warned(t, bt.ReactiveSelector(bt.Guard(yes, strike), busy), words))
	assert.Empty(t, warned(t, bt.ReactiveSelector(bt.Guard(yes, strike), noop), words))
	assert.Empty(t, warned(t, bt.ReactiveSelector(bt.Guard(yes, bt.Selector(strike, busy)), busy), words))
}
