package machine

import (
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A state keeps events, or defers them as UML has it, by a last handler of its own. That
// fires even while the state is suspended, and hands the event to the engine, which offers
// it again. It does so before any exits, since another region may be leaving the state.

func keepEvent(c *erased.Context) { run.Of(c).Keep() }

func dropKept(c *erased.Context) { run.Of(c).DropKept() }

// withoutNeedlessDeferrals drops the picks that would keep an event which another
// region of their state has taken.
func (m *chart) withoutNeedlessDeferrals(picks []pick) []pick {
	for i := len(picks) - 1; i >= 0; i-- {
		t := m.transitions[picks[i].index]
		if t.defers && slices.ContainsFunc(picks, func(p pick) bool { return p != picks[i] && t.source.contains(m.transitions[p.index].source) }) {
			picks = slices.Delete(picks, i, i+1)
		}
	}
	return picks
}
