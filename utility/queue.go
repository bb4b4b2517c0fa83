package utility

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/tournament"
)

// queueAfter is how many failures in one frame it takes for a reasoner to stop
// deciding afresh after each, which costs a pass over all the options.
const queueAfter = 16

type candidate = tournament.Candidate

// A queue holds the options that have yet to be tried in this frame, each in its
// place in the reasoner's order, as they were last scored.
type queue struct {
	waiting tournament.Tree
	near    tournament.Tree // under NearBest, those that are in the draw instead
	last    int             // the place of the option that was tried last, or -1
}

// nextInLine returns the entry to run after the frame's latest failure, of which
// there have been at least queueAfter, or nil if it takes a whole decision to tell.
func (r *reasoner) nextInLine(s *run.State, failures int) *entry {
	slot := r.queue.Get(erased.ContextOf(s))
	if *slot == nil {
		*slot = new(queue)
	}
	q := *slot
	if failures == queueAfter {
		r.fill(s, q)
	} else if q.last >= 0 {
		r.requeue(q, q.last, r.rescore(s, q.last)) // it may have another target
	}
	for tries := 0; ; tries++ {
		rand := s.Rand
		place, was := r.pick(s, q)
		if q.last = place; place < 0 {
			return nil
		}
		// What has failed since may have changed the world, so nothing starts on an old score.
		drawn := s.Rand
		s.Rand = rand
		now := r.rescore(s, place)
		if now == was || now.Score > 0 && tries >= len(r.order) { // an input may never settle
			s.Rand = drawn
			reportNext(erased.ContextOf(s), r.order[place], now)
			return r.order[place]
		}
		if r.nearBest == 1 || tries > 0 {
			r.requeue(q, place, now)
		} else {
			r.fill(s, q)
		}
	}
}

// fill scores every option. Each draw moves the generator, and so changes the inputs
// that use it; if there are any, the queue is of no use, and is left empty.
func (r *reasoner) fill(s *run.State, q *queue) {
	q.waiting.Reset(len(r.order))
	if r.nearBest < 1 {
		q.near.Reset(len(r.order))
	}
	for place, e := range r.order {
		c := r.rescore(s, place)
		if r.nearBest < 1 && !e.plain {
			s.Rand++
			again := r.rescore(s, place)
			if s.Rand--; again != c {
				q.waiting.Reset(0)
				return
			}
		}
		q.waiting.Row[place] = c
	}
	q.waiting.Build()
}

// requeue gives the option in a place a new score.
func (r *reasoner) requeue(q *queue, place int, c candidate) {
	if r.nearBest < 1 {
		best, _ := q.near.Best()
		if c.Beats(&best) {
			// The draw may have become narrower.
			for c, place := q.near.Best(); place >= 0; c, place = q.near.Best() {
				q.near.Set(place, candidate{})
				q.waiting.Set(place, c)
			}
		}
		q.near.Set(place, candidate{})
	}
	q.waiting.Set(place, c)
}

// pick returns the option that a whole decision would give if no score had
// changed, and its place, which is -1 if there is none.
func (r *reasoner) pick(s *run.State, q *queue) (int, candidate) {
	next, place := q.waiting.Best()
	if r.nearBest == 1 {
		return place, next
	}
	best, _ := q.near.Best()
	if next.Beats(&best) {
		best = next
	}
	floor := max(least, float64(r.nearBest*best.Score))
	for ; next.Score >= floor && next.Rank == best.Rank; next, place = q.waiting.Best() {
		q.waiting.Set(place, candidate{})
		q.near.Set(place, next)
	}
	const tiny = 1e-290 // near this, a product loses precision
	if total := q.near.Total(); total < tiny || !finite(total) {
		q.waiting.Reset(0)
		q.near.Reset(0)
		return -1, candidate{}
	}
	if _, place = q.near.Best(); q.near.Count > 1 {
		place = q.near.At(float64(erased.ContextOf(s).Rand().Float64() * q.near.Total()))
	}
	return place, q.near.Row[place]
}

// rescore tests and scores the option in a place as a new run, and picks its target.
func (r *reasoner) rescore(s *run.State, place int) candidate {
	e, b := r.order[place], constraints{}
	if r.constrain(s, &b, nil); b.failed(s, e) {
		return candidate{}
	}
	if len(e.conditions) > 0 {
		e.test(s)
	}
	if b.excludes(s, e) {
		return candidate{}
	}
	b.running, b.ended = nil, false
	var w worksheet
	c := candidate{Index: e.index, Rank: e.rankNow(s)}
	_, c.Score = r.score(s, &b, e, &w, least)
	return c
}

func reportNext(c *erased.Context, e *entry, a candidate) {
	if c.Observed() {
		c.Report(e.node, brain.Record{Kind: brain.Scored, Input: float64(a.Rank), Value: a.Score})
		c.Report(e.node, brain.Record{Kind: brain.Chosen, Text: "is next in line after many failures"})
	}
}
