package utility

import (
	"cmp"
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// explainOutcome says why an option that is not out won or lost. It returns the rival
// whose score it lost to, or nil if it won or no score decided that.
func (r *reasoner) explainOutcome(state *run.State, v *decision, e *entry, scores []Score) *entry {
	s := &scores[e.index]
	if v.winner == nil {
		s.explain("score", "scored 0 a moment ago; an input must give the same number throughout a decision")
		return nil
	}
	if e == v.winner {
		switch s.Chosen = true; {
		case v.kept && v.ended:
			s.Why = "is chosen again"
		case v.kept:
			s.Why = "goes on running"
		case v.drawn:
			s.Why = "won the draw"
		default:
			s.Why = "is the best"
		}
		if t := s.bestRival(); t != nil && v.kept {
			s.Why += fmt.Sprintf("; %s scores %.4g, which does not displace %s", t.Target, t.Value, s.Target)
		}
		return nil
	}
	winner, leader := &scores[v.winner.index], &scores[v.leader.index]
	s.rival = int(v.winner.node)
	switch {
	case s.Rank < v.rank:
		s.explain("rank", "has rank %d, below the %d of %q", s.Rank, v.rank, winner.Option)
		return nil
	case v.drawn && s.Value >= r.floor(v):
		s.explain("draw", "lost the draw to %q", winner.Option)
	case v.drawn:
		s.rival = int(v.leader.node)
		s.explain("score", "scores %.4g, too far below the %.4g of %q to be in the draw", s.Value, v.best, leader.Option)
		return v.leader
	case s.Value < winner.Value:
		s.explain("score", "scores %.4g, below the %.4g of %q", s.Value, winner.Value, winner.Option)
	case v.kept && r.minRunLeft(state, v.winner) > 0:
		s.explain("min run", "%q runs for at least %v more", winner.Option, r.minRunLeft(state, v.winner))
		return nil
	case v.kept && r.margin+r.relativeMargin > 0 && s.Value <= v.runningScore:
		s.explain("margin", "scores %.4g, within the margin of %v over the %.4g of %q", s.Value, r.marginText(), winner.Value, winner.Option)
	case v.kept && r.nearBest < 1 && v.ended:
		s.explain("near best", "%q ran last, and is still among the near-best", winner.Option)
	case v.kept && r.nearBest < 1:
		s.explain("near best", "%q is running, and still among the near-best", winner.Option)
	default:
		s.explain("tie", "ties with %q, which is declared first", winner.Option)
	}
	return v.winner
}

// bestRival returns the best of an option's targets that is not out, if it scores more than the chosen one.
func (s *Score) bestRival() (best *Score) {
	for i := range s.Targets {
		if t := &s.Targets[i]; t.cause == "" && t.Value > cmp.Or(best, s).Value {
			best = t
		}
	}
	return best
}

func (s *settings) marginText() string {
	switch {
	case s.relativeMargin == 0:
		return fmt.Sprint(s.margin)
	case s.margin == 0:
		return fmt.Sprintf("%.4g%%", 100*s.relativeMargin)
	}
	return fmt.Sprintf("%.4g%% and %v", 100*s.relativeMargin, s.margin)
}

// report tells the observers about a decision. If it is held, current goes on.
func (r *reasoner) report(state *run.State, v *decision, current *entry, held bool) {
	c := erased.ContextOf(state)
	chosen := brain.Record{Kind: brain.Chosen, Text: "every option is out"}
	next := r.fallback
	var scores []Score
	run.DropFaults(state, func() { scores = r.scoreAll(state, v) }) // the decision has met all that count
	for i, s := range scores {
		e := r.options[i]
		for _, t := range s.Targets {
			c.Report(e.node, brain.Record{Kind: brain.Noted, Label: "target " + t.Target, Value: t.Value, Text: fmt.Sprintf("%.4g: %s", t.Value, t.Why)})
		}
		for j, reading := range s.Readings {
			c.Report(e.node, brain.Record{
				Kind: brain.Measured, Label: reading.Name, Input: reading.Input, Value: reading.Output,
				Text: e.factors[j].remark(reading.Input),
			})
		}
		c.Report(e.node, brain.Record{Kind: brain.Scored, Label: s.Target, Input: float64(s.Rank), Value: s.Value})
		switch {
		case held && e == current:
		case held && s.Chosen:
			c.Report(e.node, brain.Record{Kind: brain.Declined, Label: "window", Other: int(current.node), Text: "would win, but waits for a commit window"})
		case s.Chosen:
			next, chosen.Label, chosen.Text = e, s.Target, s.Why
		default:
			c.Report(e.node, brain.Record{Kind: brain.Declined, Label: s.cause, Outscored: s.cause == "score", Other: s.rival, Text: s.Why})
		}
	}
	if held {
		next, chosen.Text = current, "goes on until a commit window closes"
	}
	if r.fallback != nil && next != r.fallback {
		c.Report(r.fallback.node, brain.Record{Kind: brain.Declined, Label: "fallback", Other: int(next.node), Text: quote(next.name) + " runs instead"})
	}
	if next != nil {
		c.Report(next.node, chosen)
	}
}
