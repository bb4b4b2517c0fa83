package utility

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// patience is how many failures in one frame it takes for a reasoner to stop
// deciding afresh after each, which costs a pass over all the options.
const patience = 16

// A queue is a heap of the options that have yet to be tried in this frame.
type queue struct{ heap []candidate }

type candidate struct {
	score       float64
	rank, index int
	asOf        int // how many failures the frame had seen when it was scored
}

func (a *candidate) beats(b *candidate) bool {
	if a.rank != b.rank {
		return a.rank > b.rank
	}
	return a.score > b.score || a.score == b.score && a.index < b.index
}

// sink moves a candidate down to its place. container/heap would allocate.
func (q *queue) sink(i int) {
	for h := q.heap; ; {
		best := i
		for child := 2*i + 1; child < min(2*i+3, len(h)); child++ {
			if h[child].beats(&h[best]) {
				best = child
			}
		}
		if best == i {
			return
		}
		h[i], h[best] = h[best], h[i]
		i = best
	}
}

// queues reports whether the reasoner has use for a queue. Lots have no order.
func (r *reasoner) queues() bool { return len(r.options) > patience && r.nearBest == 1 }

// nextInLine returns the entry to run after the frame's latest failure, of which
// there have been at least patience, or nil if the queue has run out.
func (r *reasoner) nextInLine(s *run.State, failures int) *entry {
	slot := r.queue.In(s)
	if *slot == nil {
		*slot = &queue{make([]candidate, 0, len(r.options))}
	}
	q := *slot
	var w worksheet
	if failures == patience {
		q.heap = q.heap[:0]
		for _, e := range r.options {
			if x := r.appraise(s, e, &w, failures); x.score > 0 {
				q.heap = append(q.heap, x)
			}
		}
		for i := len(q.heap)/2 - 1; i >= 0; i-- {
			q.sink(i)
		}
	}
	for len(q.heap) > 0 {
		head := &q.heap[0]
		e := r.options[head.index]
		if head.asOf == failures {
			if erased.ContextOf(s).Observed() {
				head.report(erased.ContextOf(s), e)
			}
			return e
		}
		// What has failed since may have changed the world, so nothing starts on an old score.
		if *head = r.appraise(s, e, &w, failures); head.score == 0 {
			last := len(q.heap) - 1
			*head, q.heap = q.heap[last], q.heap[:last]
		}
		q.sink(0)
	}
	return nil
}

// appraise tests and scores one option as a newcomer, and picks its target.
func (r *reasoner) appraise(s *run.State, e *entry, w *worksheet, failures int) candidate {
	x, b := candidate{index: e.index, asOf: failures}, r.constraints(s, nil)
	if len(e.conditions) > 0 {
		e.test(s)
	}
	if !b.excludes(s, e) {
		x.rank = e.rankNow(s)
		_, x.score = r.score(s, &b, e, w, least)
	}
	return x
}

func (a *candidate) report(c *erased.Context, e *entry) {
	c.Report(e.node, brain.Record{Kind: brain.Scored, Input: float64(a.rank), Value: a.score})
	c.Report(e.node, brain.Record{Kind: brain.Chosen, Text: "is next in line after many failures"})
}
