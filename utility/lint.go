package utility

import (
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A scoreRange is the lowest and the highest score that an option can have.
type scoreRange struct {
	*entry
	lowest, highest float64
}

func (e *entry) scoreRange() scoreRange {
	if e.dynamicWeight {
		return scoreRange{e, 0, e.ceiling}
	}
	var lowest, highest row
	for i := range e.factors {
		lowest[i], highest[i] = e.factors[i].Curve.Bounds(0, 1)
	}
	score := func(outputs *row) float64 {
		return e.formula.Apply(e.weight.fixed, e.weights, outputs[:len(e.weights)])
	}
	return scoreRange{e, score(&lowest), score(&highest)}
}

// dependable reports whether the option is in every decision, unless it fails.
func (r scoreRange) dependable() bool {
	return r.lowest > 0 && !r.gated && r.targets == nil && !r.rankFrom.Given
}

// lint warns of options that cannot win, and of a margin that nothing can beat.
func (r *reasoner) lint(b *erased.Builder) {
	var dominant scoreRange // the option that is hardest to beat, among those that are never out
	var highest float64
	ranges := make([]scoreRange, len(r.options))
	for i, e := range r.options {
		x := e.scoreRange()
		ranges[i], highest = x, max(highest, x.highest)
		if x.dependable() && (dominant.entry == nil || x.rank > dominant.rank || x.rank == dominant.rank && x.lowest > dominant.lowest) {
			dominant = x
		}
	}
	if r.margin > 0 && r.margin >= highest {
		b.Warnf("the margin of %v is no less than the highest score, %.4g, so no score can beat it; lower it", r.margin, highest)
	}
	if r.relativeMargin > 1 {
		b.Warnf("the relative margin of %v means that a rival must score %.4g%% of the running option; for 110%%, give 0.1", r.relativeMargin, 100+float64(100*r.relativeMargin))
	}
	if r.marginLasts && r.margin == 0 && r.relativeMargin == 0 {
		b.Warnf("the margin is to last, and there is none; give a margin or a relative margin")
	}

	draft := run.DraftOf(b)
	self := draft.Node
	for _, x := range ranges {
		draft.Node = int32(x.node)
		switch floor := float64(r.nearBest * dominant.lowest); {
		case x.highest == 0 || x.weight.fixed == 0:
			b.Warnf("the option can never win, since it always scores 0; change its weights or curves, or remove it")
		case dominant.entry == nil || dominant.entry == x.entry || x.rankFrom.Given || x.rank > dominant.rank:
		case x.rank < dominant.rank:
			b.Warnf("the option can never win unless %q fails, which outranks it and is never out; give that a condition, or change a rank", dominant.name)
		case x.highest < floor || x.highest == floor && r.nearBest == 1 && dominant.index < x.index:
			b.Warnf("the option can never win unless %q fails: it scores at most %.4g, and that at least %.4g; change a weight", dominant.name, x.highest, dominant.lowest)
		}
	}
	draft.Node = self
}
