package goap

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/wits/wits/brain"
)

// A candidate is a goal that is wanted and not yet met.
type candidate struct {
	goal, priority int
	score          float64
}

// rank lists the candidates, best first.
func (f *frame) rank() {
	favoured := f.goal
	if favoured < 0 {
		favoured = f.searching()
	}
	f.s.ranked = f.s.ranked[:0]
	for i, id := range f.goalIDs {
		self := f.actAs(id)
		score := f.score(i)
		f.actAs(self)
		if score > 0 && f.met(i) {
			f.decline(id, "met", "it is met already")
			f.someMet, score = true, 0
			f.goalSucceeded(i)
		} else if score > 0 && f.Goals[i].BackOff.Given && f.backsOff(i) {
			f.resting, score = true, 0
		}
		if score <= 0 {
			// A goal that is wanted anew may displace a search, unless it comes and goes.
			if noPlan := f.goalNodes[i].noPlan.In(f.core); noPlan.outcome != 0 && f.interruptedAt(i) < 0 {
				*noPlan = failedSearch{}
			}
			continue
		}
		if i == favoured {
			score += f.margin
		}
		f.s.ranked = append(f.s.ranked, candidate{i, f.Goals[i].Priority, score})
	}
	slices.SortStableFunc(f.s.ranked, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(b.score, a.score))
	})
}

// score is positive if the goal is wanted.
func (f *frame) score(goal int) float64 {
	c, g, id := f.c, &f.Goals[goal], f.goalIDs[goal]
	if f.core.Forced(int32(id)) {
		f.decline(id, "overridden", "it is switched off")
		return 0
	}
	if name := f.failing(f.goalNodes[goal].wanted); name != "" {
		if f.observed() {
			f.decline(id, name, fmt.Sprintf("it is not wanted: %q does not hold", name))
		}
		return 0
	}
	score := 1.0
	if g.Score.Read != nil {
		score = g.Score.Read(f.core)
	}
	if math.IsNaN(score) {
		c.Fault(fmt.Errorf("%w: it is NaN; return a number, and zero when the goal is not wanted", ErrScore))
		f.decline(id, "score", "its score is NaN")
		return 0
	}
	if f.observed() {
		c.Report(id, brain.Record{Kind: brain.Scored, Value: score})
	}
	if score <= 0 {
		f.decline(id, "score", "it is not wanted: its score is not above zero")
	}
	return score
}

func (f *frame) isCandidate(goal int) bool {
	return slices.ContainsFunc(f.s.ranked, func(c candidate) bool { return c.goal == goal })
}
