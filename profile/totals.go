package profile

import (
	"time"

	"github.com/wits/wits/internal/run"
)

// totals are the sums of all the samples. A sample is one brain's frame, and is of one of
// two kinds: a detailed one says how the time was shared, and a whole one how much there
// is when nothing is in the way.
type totals struct {
	frames          int64
	tree            tree
	detailed, whole series
	// spans is the weighted number of those in the detailed samples.
	spans float64
	// clock is the sum of so many timings of the clock itself.
	clock    time.Duration
	readings int
}

func (t *totals) add(p *probe) {
	if p.calls == 0 {
		return // it slept, or was not due
	}
	t.clock, t.readings = t.clock+p.clock, t.readings+p.calls
	weight := float64(p.weight)
	if p.whole {
		t.whole.add(p.took()-float64(p.clock), weight)
		return
	}

	took, sample := 0.0, t.detailed.n+1
	for _, s := range p.spans {
		r, _ := t.tree.rowAt(s.place)
		// A frame that is not sampled spends no time in a router.
		if r.seenIn(sample); !s.prog.Routers.Has(s.node) {
			r.spans.add(float64(s.took), weight)
			took, t.spans = took+float64(s.took), t.spans+weight
		}
	}
	t.detailed.add(took, weight)
	for _, c := range p.counts {
		r, own := t.tree.rowAt(c.place)
		if r.seenIn(sample); own && c.visit == run.Updating {
			r.calls += weight
		} else if own {
			r.starts += weight
		}
	}
}

// readingsPerSpan is about what a span costs, in readings of the clock: it takes one, and
// the careful path takes the rest.
const readingsPerSpan = 2.25

// overhead returns how many nanoseconds of each span are the profiler's own doing, given the
// spans of each node.
//
// The whole samples show how much that must be. While they are few, or vary too much to
// show anything so small, it leans on a guess from the cost of the clock.
func (t *totals) overhead(nodes []series) float64 {
	const enough = 8
	clock := float64(t.clock) / float64(t.readings)
	guess, doubt := readingsPerSpan*clock, clock*clock/4
	if t.whole.n < enough || t.detailed.n < enough || clock == 0 || t.spans == 0 {
		return guess
	}
	// No node's time goes below zero, so what is left is not linear in the overhead.
	detailed, whole := t.detailed.trimmed(), t.whole.trimmed()
	low, high := 0.0, 4*guess
	for range 20 {
		mid, left := (low+high)/2, 0.0
		for _, spans := range nodes {
			left += spans.less(mid)
		}
		if left/detailed.weight > whole.mean() {
			low = mid
		} else {
			high = mid
		}
	}
	spans := t.spans / detailed.weight
	noise := (detailed.uncertainty() + whole.uncertainty()) / (spans * spans)
	return guess + (low-guess)*doubt/(doubt+noise)
}
