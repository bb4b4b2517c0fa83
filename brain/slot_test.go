package brain_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

func TestReservedSlotsStartFreshAndRememberedOnesLast(t *testing.T) {
	var seen []string
	s := stepping(t, built(func(b *impBuilder) impNode {
		small, wide, list := brain.Reserve[uint8](b, "x"), brain.Reserve[int64](b, "x"), brain.Reserve[[]int](b, "x#2")
		kept := brain.Remember[string](b, "kept")
		return impNode{Update: func(c *impContext) brain.Status {
			*small.Get(c)--
			*wide.Get(c)--
			*list.Get(c) = append(*list.Get(c), 1)
			*kept.Get(c) += "k"
			seen = append(seen, fmt.Sprint(*small.Get(c), *wide.Get(c), *list.Get(c), *kept.Get(c)))
			return brain.Running
		}}
	}))
	s.Steps(2)
	s.Stop()
	s.Step()
	assert.Equal(t, []string{"255 -1 [1]k", "254 -2 [1 1]kk", "255 -1 [1]kkk"}, seen)

	names := map[string]bool{}
	for _, slot := range run.OfBrain(s.Brain).Prog.Slots {
		names[slot.Name] = true
	}
	assert.Len(t, names, 4, "saves tell slots apart by name")
}

func TestASlotOfAnotherDefinitionPanics(t *testing.T) {
	var slot brain.Slot[*imp, int]
	leaky := built(func(b *impBuilder) impNode {
		slot = brain.Reserve[int](b, "n")
		return impNode{Update: func(c *impContext) brain.Status { *slot.Get(c)++; return brain.Running }}
	})
	first := stepping(t, leaky)
	stepping(t, leaky).Step()
	assert.Panics(t, func() { first.Step() })
}

func TestATimerCannotBeRemembered(t *testing.T) {
	assert.Contains(t, compileMistake(t, built(func(b *impBuilder) impNode {
		brain.Remember[brain.Timer](b, "since")
		return b.Inline(idling())
	})), "since has a Timer, which cannot outlive a run")
}
