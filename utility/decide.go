package utility

import (
	"math"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A ballot is what a decision takes into account besides the scores. The zero
// ballot is scores alone.
type ballot struct {
	running   *entry // an option, or nil
	cooldowns bool
	failures  bool
	overrides bool // a debugger may have switched options off
	quiet     bool // faults are not reported
}

func (r *reasoner) ballot(s *run.State, current *entry) ballot {
	if current == r.fallback {
		current = nil
	}
	overrides := s.Flags&run.Overridden != 0
	return ballot{running: current, cooldowns: true, failures: r.state.In(s).Failures, overrides: overrides}
}

// excludes reports whether an option is out whatever it scores.
func (b *ballot) excludes(s *run.State, e *entry) bool {
	return b.failed(s, e) || e.gated && b.bars(s, e) || b.overrides && s.Forced(int32(e.node))
}

// bars reports whether a condition or a cooldown keeps an option out.
func (b *ballot) bars(s *run.State, e *entry) bool { return e.vetoer(s) != nil || b.cools(s, e) }

func (b *ballot) failed(s *run.State, e *entry) bool {
	return b.failures && *e.failed.In(s)
}

func (b *ballot) cools(s *run.State, e *entry) bool {
	return b.cooldowns && e != b.running && e.cooling(s) > 0
}

// score returns the score of the running option, for its present target, and as
// entry.score does that of the option as a newcomer.
func (r *reasoner) score(s *run.State, b *ballot, e *entry, w *sheet, floor float64) (running, newcomer float64) {
	var err error
	switch {
	case e.targets != nil:
		running, newcomer, err = e.targets.score(s, *b, floor)
	case e == b.running:
		running, err = e.score(s, w, floor)
	default:
		newcomer, err = e.score(s, w, floor)
	}
	if err != nil && !b.quiet {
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

// A verdict is the outcome of a decision.
type verdict struct {
	ballot
	winner *entry // nil if every option is out
	kept   bool   // the winner is the run in progress
	drawn  bool   // there were lots to draw
	rand   uint64 // the generator as it was while inputs were read

	// The leader, with the highest rank and score, is the winner unless there is a draw.
	leader *entry
	rank   int
	best   float64

	// The running option's rank, and its score with the margin, or zero if it is out.
	runningRank int
	defended    float64
}

// floor returns the lowest score of the leader's rank that can still matter.
func (r *reasoner) floor(v *verdict) float64 {
	if floor := float64(r.nearBest * v.best); floor > least {
		return floor
	}
	return least
}

// decide picks an option, and its target. It changes no state but the generator's.
func (r *reasoner) decide(s *run.State, b ballot) verdict {
	agent := erased.Address(erased.ContextOf(s))
	if !r.byAddress {
		agent = *(*unsafe.Pointer)(agent)
	}
	for _, e := range r.conditional {
		e.test(s)
	}
	var w sheet
	var m memo
	v := verdict{ballot: b, rank: math.MinInt, rand: s.Rand}
	retargeted := r.defend(s, &v, &w)

	draws := r.nearBest < 1
	skims := !draws && !b.overrides
	i := 0
	for n := 0; skims && !b.failures && n < len(r.heats); n++ {
		h := &r.heats[n]
		if !h.mayBeat(&v) || !settle(agent, h, &v, &m, &w) {
			break
		}
		i += len(h.options)
	}

	floor := r.floor(&v)
	first, end := 0, len(r.order) // those that may be in the draw
	for ; i < end; i++ {
		var read bool
		if skims {
			var passed int
			rank, bar := v.rank, floor
			if d := &r.digests[i]; d.rank > rank {
				rank, bar = d.rank, least
			}
			passed, read = skim(s, agent, r.digests[i:], &b, rank, bar, &m, &w.inputs)
			if i += passed; i == end {
				break
			}
		}
		e := r.order[i]
		if !e.rankFrom.given && (e.rank < v.rank || e.rank == v.rank && e.ceiling < floor) {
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
				_, score = r.score(s, &b, e, &w, floor)
			} else if rank > v.rank {
				_, score = r.score(s, &b, e, &w, least)
			}
		}
		if rank < v.rank {
			score = 0
		}
		if draws {
			*e.ticket.In(s) = score
		}
		if before := v.rank; v.challenge(e, rank, score) {
			if rank > before {
				first = i
			}
			floor = r.floor(&v)
		}
	}

	v.winner = v.leader
	switch {
	case !draws || v.kept || v.leader == nil:
	case v.runningRank == v.rank && v.defended >= floor:
		v.winner, v.kept = b.running, true
	default:
		v.draw(s, r.order[first:end], floor)
	}
	return v
}

// challenge makes an option the leader if it beats the present one, whose rank
// is no higher unless the score is zero, and reports whether it does.
func (v *verdict) challenge(e *entry, rank int, score float64) bool {
	beats := score > 0 && (rank > v.rank || score > v.best || score == v.best && e.index < v.leader.index)
	if beats {
		v.leader, v.rank, v.best, v.kept = e, rank, score, false
	}
	return beats
}

// defend makes the run in progress the leader, unless it is out. It returns the
// score of the same option for its best other target.
func (r *reasoner) defend(s *run.State, v *verdict, w *sheet) (retargeted float64) {
	e := v.running
	if e == nil || v.excludes(s, e) {
		return 0
	}
	v.runningRank = e.rankNow(s)
	score, retargeted := r.score(s, &v.ballot, e, w, least)
	if score > 0 {
		if v.defended = score + r.margin; r.sheltered(s, e) > 0 || !finite(v.defended) {
			v.defended = math.MaxFloat64
		}
		v.leader, v.rank, v.best, v.kept = e, v.runningRank, v.defended, true
	}
	return retargeted
}

// draw picks the winner among those whose tickets reach floor. It takes a number
// from the generator only if there are several.
func (v *verdict) draw(s *run.State, entrants []*entry, floor float64) {
	// Each chance is a share of the best, so that their sum cannot overflow.
	total, count := 0.0, 0
	for _, e := range entrants {
		if score := *e.ticket.In(s); score >= floor {
			total += score / v.best
			count++
		}
	}
	if v.drawn = count > 1; !v.drawn {
		return
	}
	lot := float64((*brain.Rand)(&s.Rand).Float64() * total)
	for _, e := range entrants {
		if score := *e.ticket.In(s); score >= floor {
			v.winner = e
			if lot -= score / v.best; lot < 0 {
				return
			}
		}
	}
}
