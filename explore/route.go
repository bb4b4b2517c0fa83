package explore

import (
	"slices"

	"github.com/wits/wits/internal/guide"
)

const (
	// luckyRuns is with how many seeds a violation must still show, for a draw to be left to chance.
	luckyRuns = 32
	// maxRerun bounds the steps that are run again to tidy one route.
	maxRerun = 200_000
)

// route is the way to a finding.
type route struct {
	finding
	steps      []Step
	happenings []int // of each step
}

// dropIdleDraws takes out the draws without which a route still leads to its finding.
func (s *search) dropIdleDraws(start *saved, r route) {
	s.script = new(guide.Script)
	defer func() { s.script = nil }()
	left := maxRerun
	stillShows := func() bool {
		for luck := range uint64(luckyRuns) {
			if left -= len(r.steps); left < 0 || !s.shows(start, r, luck) {
				return false
			}
		}
		return true
	}
	// The last go first, since leaving one to chance changes what chance gives to the rest.
	for i := range slices.Backward(r.steps) {
		step := &r.steps[i]
		for j := len(step.Draws) - 1; j >= 0; j-- {
			all := step.Draws
			if step.Draws = slices.Concat(all[:j], all[j+1:]); !stillShows() {
				step.Draws = all
			}
		}
	}
}

// shows runs a route, and reports whether it ends in its finding. With no luck, the brain's generator is as it was at the start.
func (s *search) shows(start *saved, r route, luck uint64) bool {
	s.restore(start)
	s.state.Rand += luck
	o := &s.outcome
	for i, step := range r.steps {
		for _, set := range step.Set {
			in := s.inputs[slices.IndexFunc(s.inputs, func(in *input) bool { return in.Name == set.Name })]
			_ = s.mind.SetVariable(in.variable, set.Value) // prepareInputs has tried each
		}
		s.script.Waiting = step.decided()
		s.run(r.happenings[i])
		if o.crowded || len(s.script.Waiting) > 0 || o.lost && i < len(r.steps)-1 {
			return false
		}
	}
	if r.kind != Unreachable {
		return slices.Contains(s.findings(o), r.finding)
	}
	known := s.table.cellFor(o.key)
	return !o.lost && known.key != 0 && s.graph.reaches[known.node]&(1<<r.claim) == 0
}
