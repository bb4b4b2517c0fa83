package utility

import (
	"math"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// constraints are what a decision takes into account besides the scores. The zero
// value decides by scores alone.
type constraints struct {
	running   *entry // an option, or nil
	ended     bool   // running is not, but keeps the margin from its last run
	cooldowns bool
	failures  bool
	overrides bool // a debugger may have switched options off
	quiet     bool // faults are not reported
}

// constrain sets those of a decision in a brain. It fills them in place, since
// copying a struct of bools that have just been written stalls the processor.
func (r *reasoner) constrain(s *run.State, b *constraints, current *entry) {
	if current != r.fallback {
		b.running = current
	}
	if r.marginLasts && current == nil {
		if e := r.entryOf(*r.last.In(s)); e != r.fallback {
			b.running, b.ended = e, e != nil
		}
	}
	b.cooldowns, b.failures, b.overrides = true, r.state.In(s).Failures, s.Flags&run.Overridden != 0
}

// excludes reports whether an option is out whatever it scores.
func (b *constraints) excludes(s *run.State, e *entry) bool {
	return b.failed(s, e) || e.gated && b.bars(s, e) || b.overrides && s.Forced(int32(e.node))
}

// bars reports whether a condition, a cooldown or a back-off keeps an option out.
func (b *constraints) bars(s *run.State, e *entry) bool {
	return e.firstVeto(s) != nil || b.cools(s, e)
}

func (b *constraints) failed(s *run.State, e *entry) bool {
	return b.failures && *e.failed.In(s)
}

func (b *constraints) cools(s *run.State, e *entry) bool {
	return b.cooldowns && (e != b.running || b.ended) && e.resting(s)
}

// score returns an option's score as the run in progress, with its present target,
// and its score as a new run. Either may be zero in place of one below floor.
func (r *reasoner) score(s *run.State, b *constraints, e *entry, w *worksheet, floor float64) (running, newcomer float64) {
	var err error
	var back int32
	if !e.plain { // the plain options share their inputs, so the reasoner is charged for those
		back = s.Charge(int32(e.node), run.Working)
	}
	switch {
	case e.targets != nil:
		running, newcomer, err = e.targets.score(s, *b, floor)
	case e == b.running:
		running, err = e.score(s, w, floor)
	default:
		newcomer, err = e.score(s, w, floor)
	}
	if s.EndCharge(back); err != nil && !b.quiet {
		r.fault(s, e, err)
	}
	return running, newcomer
}

// fault reports err as an option's own.
func (r *reasoner) fault(s *run.State, e *entry, err error) {
	host := s.Node
	s.Node = int32(e.node)
	erased.ContextOf(s).Fault(err)
	s.Node = host
}

// A decision is the outcome of comparing the options.
type decision struct {
	constraints
	winner *entry // nil if every option is out
	kept   bool   // the winner is the run in progress
	drawn  bool   // the winner was drawn at random from several
	rand   uint64 // the generator as it was while inputs were read

	// The leader, with the highest rank and score, is the winner unless there is a draw.
	leader *entry
	rank   int
	best   float64

	// The running option's rank, and its score with the margin, or zero if it is out.
	runningRank  int
	runningScore float64
}

// floor returns the lowest score of the leader's rank that can still matter.
func (r *reasoner) floor(v *decision) float64 {
	if floor := float64(r.nearBest * v.best); floor > least {
		return floor
	}
	return least
}

// decide picks an option, and its target, for a decision that has only its
// constraints so far. It changes no state but the generator's.
func (r *reasoner) decide(s *run.State, v *decision) {
	for _, e := range r.conditional {
		e.test(s)
	}
	var w worksheet
	var m inputCache
	b := &v.constraints
	v.rank, v.rand = math.MinInt, s.Rand
	retargeted := r.scoreRunning(s, v, &w)

	draws := r.nearBest < 1
	prunes := !draws && !b.overrides
	i := 0
	for n := 0; prunes && !b.failures && n < len(r.pruneGroups); n++ {
		h := &r.pruneGroups[n]
		if !h.mayBeat(v) || !searchGroup(s, h, v, &m, &w) {
			break
		}
		i += len(h.options)
	}

	floor := r.floor(v)
	first, end := 0, len(r.order) // those that may be in the draw
	for ; i < end; i++ {
		var read bool
		if prunes {
			var passed int
			rank, bar := v.rank, floor
			if d := &r.summaries[i]; d.rank > rank {
				rank, bar = d.rank, least
			}
			passed, read = prune(s, r.summaries[i:], b, rank, bar, &m, &w.inputs)
			if i += passed; i == end {
				break
			}
		}
		e := r.order[i]
		if !e.rankFrom.Given && (e.rank < v.rank || e.rank == v.rank && e.ceiling < floor) {
			end = i
			break
		}
		rank, score := e.rank, 0.0
		switch {
		case read && !b.failed(s, e) && (!e.gated || !b.bars(s, e)):
			w.weight = e.weight.fixed
			score = e.total(&w, &w.inputs)
		case e == b.running:
			rank, score = v.runningRank, retargeted
		case b.excludes(s, e):
		default:
			if rank = e.rankNow(s); rank == v.rank {
				_, score = r.score(s, b, e, &w, floor)
			} else if rank > v.rank {
				_, score = r.score(s, b, e, &w, least)
			}
		}
		if rank < v.rank {
			score = 0
		}
		if draws {
			*e.drawScore.In(s) = score
		}
		if before := v.rank; v.tryLead(e, rank, score) {
			if rank > before {
				first = i
			}
			floor = r.floor(v)
		}
	}

	v.winner = v.leader
	switch {
	case !draws || v.kept || v.leader == nil:
	case v.runningRank == v.rank && v.runningScore >= floor:
		v.winner, v.kept = b.running, true
	default:
		v.draw(s, r.order[first:end], floor)
	}
}

// tryLead makes an option the leader if it beats the present one, and reports
// whether it does. An option of a lower rank must be given a score of zero.
func (v *decision) tryLead(e *entry, rank int, score float64) bool {
	beats := score > 0 && (rank > v.rank || score > v.best || score == v.best && e.index < v.leader.index)
	if beats {
		v.leader, v.rank, v.best, v.kept = e, rank, score, false
	}
	return beats
}

// scoreRunning makes the run in progress the leader, unless it is out. It returns
// the score of the same option for its best other target.
func (r *reasoner) scoreRunning(s *run.State, v *decision, w *worksheet) (retargeted float64) {
	e := v.running
	if e == nil || v.excludes(s, e) {
		return 0
	}
	v.runningRank = e.rankNow(s)
	score, retargeted := r.score(s, &v.constraints, e, w, least)
	if score > 0 {
		if v.runningScore = float64(score*(1+r.relativeMargin)) + r.margin; r.minRunLeft(s, e) > 0 || !finite(v.runningScore) {
			v.runningScore = math.MaxFloat64
		}
		v.leader, v.rank, v.best, v.kept = e, v.runningRank, v.runningScore, true
	}
	return retargeted
}

// draw picks the winner at random among those whose scores reach floor. It takes
// a number from the generator only if there are several.
func (v *decision) draw(s *run.State, entrants []*entry, floor float64) {
	// Each chance is a share of the best, so that their sum cannot overflow.
	total, count := 0.0, 0
	for _, e := range entrants {
		if score := *e.drawScore.In(s); score >= floor {
			total += score / v.best
			count++
		}
	}
	if v.drawn = count > 1; !v.drawn {
		return
	}
	if s.Guide() != nil {
		among := run.Draw{Of: run.DrawChild}
		for _, e := range entrants {
			if *e.drawScore.In(s) >= floor {
				among.Among = append(among.Among, int32(e.node))
			}
		}
		if node, ok := run.Choose(s, among); ok {
			v.winner = entrants[slices.IndexFunc(entrants, func(e *entry) bool { return int64(e.node) == node })]
			return
		}
	}
	lot := float64((*brain.Rand)(&s.Rand).Float64() * total)
	for _, e := range entrants {
		if score := *e.drawScore.In(s); score >= floor {
			v.winner = e
			if lot -= score / v.best; lot < 0 {
				return
			}
		}
	}
}
