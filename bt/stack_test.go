package bt_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

// show records the value of a key.
func show(l *log, key brain.Key[int]) tree {
	return brain.Do("show", func(c *ctx) { l.Hook(fmt.Sprint(key.Get(c)))(c) })
}

func TestPopWorksThroughAStackFromTheTop(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Sequence(
		bt.Push[agent](numbers, other), brain.Not(bt.IsEmpty[agent](numbers)),
		bt.UntilFailure(bt.Sequence(bt.Pop[agent](numbers, number), show(l, number))),
		bt.IsEmpty[agent](numbers), show(l, number),
	), stocked...).frames("R: 3", "R: 2", "R: 1", "S: 1")
	assert.Equal(t, "F", stage(t, l, bt.Push[agent](numbers, number)).Steps(1))
}

func TestForEachLeavesTheStackAndIsPacedAsALoop(t *testing.T) {
	l := new(log)
	s := stage(t, l, bt.ForEach(numbers, number, bt.Sequence(show(l, number), l.Leaf("a", "SRSSF"))), numbers.Is([]int{1, 2, 3}))
	s.frames(
		"R: 3, start a, update a, end a",
		"R: 2, start a, update a",
		"S: update a, end a, 1, start a, update a, end a",
		"F: 3, start a, update a, end a")
	assert.Equal(t, []int{1, 2, 3}, numbers.Get(s.Brain))
	stage(t, l, bt.ForEach(numbers, number, show(l, number))).frames("S:")
}

func TestForEachGoesByPositionWhenTheStackChanges(t *testing.T) {
	l := new(log)
	pop := bt.Succeed(bt.Pop[agent](numbers, other))
	stage(t, l, bt.ForEach(numbers, number, bt.Sequence(show(l, number), pop, pop)), numbers.Is([]int{1, 2, 3, 4})).frames("R: 4", "S: 2")
	stage(t, l, bt.ForEach(numbers, number, bt.Sequence(show(l, number), bt.Push[agent](numbers, other))), stocked...).frames("R: 2", "S: 1")
}
