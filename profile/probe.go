package profile

import (
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/wits/wits/internal/run"
)

// A probe is attached to one brain for one frame, and is its [run.Probe]. It only writes
// down what happens. The profiler adds that up after the frame, so workers share nothing.
type probe struct {
	brain *run.State
	// spare is lent to a brain that has no Extra, so that sampling allocates nothing
	// and makes no member of a crowd larger.
	spare *run.Extra
	pick

	spans  []span
	counts []count
	// clock is the sum, over the calls, of the time between two readings with nothing between them.
	clock time.Duration
	calls int

	// The rest describe the call in progress.
	thread      *threadClock  // nil between calls
	first       int           // its first span
	began, last time.Duration // it, and its last span
}

// A place is a node of a program that a brain runs, as its own or in a guest.
type place struct {
	prog  *run.Program
	guest *run.Guest
	node  int32
}

// A span is the time between two readings of the clock, all of it spent in one node.
type span struct {
	place
	took time.Duration
}

// A count is one update or one start of a node.
type count struct {
	place
	visit run.Visit
}

// attach reports whether the brain was free to be sampled.
func (p *probe) attach(s *run.State, how pick) bool {
	if s.Prog == nil || s.Flags&run.Busy != 0 || s.Extra != nil && s.Extra.Probe != nil {
		return false
	}
	if s.Extra == nil {
		if p.spare == nil {
			p.spare = new(run.Extra)
		}
		s.Extra = p.spare
	}
	s.Extra.Probe, p.brain, p.pick = p, s, how
	s.Flags |= run.Sampled
	return true
}

// detach leaves no trace in the brain, which may have been replaced meanwhile.
func (p *probe) detach() {
	s := p.brain
	if s.Extra != nil && s.Extra.Probe == p {
		s.Flags, s.Extra.Probe = s.Flags&^run.Sampled, nil
	}
	switch {
	case p.spare == nil:
	case !reflect.ValueOf(p.spare).Elem().IsZero():
		p.spare = nil // the brain has come to need it
	case s.Extra == p.spare:
		s.Extra = nil
	}
}

// reset keeps the probe's memory, and lets go of what that refers to.
func (p *probe) reset() {
	clear(p.spans)
	clear(p.counts)
	*p = probe{spare: p.spare, spans: p.spans[:0], counts: p.counts[:0]}
}

// Begin implements [run.Probe].
func (p *probe) Begin(s *run.State) {
	if p.whole {
		s.Flags &^= run.Sampled
	}
	runtime.LockOSThread() // or the thread's time would not be the brain's
	p.first, p.calls = len(p.spans), p.calls+1
	p.spans = append(p.spans, span{place: place{prog: s.Prog}})
	p.thread = startThreadClock()
	p.began = now()
	p.last = now()
	p.clock += min(p.last-p.began, maxReading)
}

// End implements [run.Probe].
func (p *probe) End(s *run.State) {
	if p.thread == nil {
		return
	}
	end := now()
	p.spans[len(p.spans)-1].took = end - p.last
	deduct(p.spans[p.first:], p.thread.stop(p.began, end))
	runtime.UnlockOSThread()
	p.thread = nil
	s.Flags |= run.Sampled
}

// took returns the sum of the spans, in nanoseconds.
func (p *probe) took() (sum float64) {
	for _, s := range p.spans {
		sum += float64(s.took)
	}
	return sum
}

// deduct takes the time for which a thread did not run out of the longest spans. One
// absence of milliseconds, multiplied by the rate of sampling, would outweigh all else.
func deduct(spans []span, absence time.Duration) {
	for absence > 0 {
		longest := &spans[0]
		for i := range spans {
			if spans[i].took > longest.took {
				longest = &spans[i]
			}
		}
		if longest.took < minAbsence {
			return
		}
		part := min(absence, longest.took)
		longest.took, absence = longest.took-part, absence-part
	}
}

// Enter implements [run.Probe].
func (p *probe) Enter(s *run.State, id int32, visit run.Visit) (back int32) {
	if p.thread == nil {
		return 0
	}
	at := place{s.Prog, s.Guest(), id}
	if visit != run.Working {
		if len(p.counts) == cap(p.counts) {
			p.grow()
		}
		p.counts = append(p.counts, count{at, visit &^ run.CountOnly})
	}
	if visit&run.CountOnly != 0 || at == p.spans[len(p.spans)-1].place {
		return 0
	}
	back = int32(len(p.spans))
	p.switchTo(at)
	return back
}

// Leave implements [run.Probe].
func (p *probe) Leave(back int32) { p.switchTo(p.spans[back-1].place) }

func (p *probe) switchTo(at place) {
	if len(p.spans) == cap(p.spans) {
		p.grow()
	}
	t := now()
	p.spans[len(p.spans)-1].took, p.last = t-p.last, t
	p.spans = append(p.spans, span{place: at})
}

// grow makes room in the lists, and charges that to no node.
func (p *probe) grow() {
	const room = 32
	t := now()
	p.spans, p.counts = slices.Grow(p.spans, room), slices.Grow(p.counts, room)
	p.last += now() - t
}
