package search

import (
	"math"
	"math/bits"
)

// prices are the costs of one search, and what follows from them.
type prices struct {
	costs  []float64 // by op; infinite if unusable
	usable []uint64  // a bit per op that is worth trying
	blocks []shares  // for each block of landmarks; none makes a search blind
	left   []float64
}

// shares are what 64 landmarks are worth. Those of equal worth are summed at once.
type shares struct {
	classes []class
	closed  uint64 // those that no usable op achieves
}

type class struct {
	members uint64
	share   float64
}

func (p *prices) set(t *Task, costs []float64) {
	p.costs = append(p.costs[:0], costs...)
	p.left = t.withoutUseless(p.left, costs)
	p.usable = finite(p.usable, p.left)
	for len(p.blocks) < len(t.marks.outside) {
		p.blocks = append(p.blocks, shares{classes: make([]class, 0, min(64, len(t.marks.cuts)))})
	}
	for i, cut := range t.marks.cuts {
		b := &p.blocks[i>>6]
		if i&63 == 0 {
			b.classes, b.closed = b.classes[:0], 0
		}
		b.add(1<<(i&63), takeShare(cut, p.left))
	}
}

func (s *shares) add(member uint64, share float64) {
	if math.IsInf(share, 1) {
		s.closed |= member
		return
	}
	for i := range s.classes {
		if s.classes[i].share == share {
			s.classes[i].members |= member
			return
		}
	}
	s.classes = append(s.classes, class{member, share})
}

// sum returns the worth of some landmarks, or -1 if one is closed.
func (s *shares) sum(members uint64) float64 {
	if members&s.closed != 0 {
		return -1
	}
	h := 0.0
	for _, c := range s.classes {
		h += float64(c.share * float64(bits.OnesCount64(members&c.members)))
	}
	return h
}

// estimate returns a lower bound on the cost from state to the goal, or -1 if
// the goal is certainly out of reach.
func (p *prices) estimate(t *Task, state []uint64) float64 {
	h := 0.0
	for b := range min(len(t.marks.outside), len(p.blocks)) {
		part := p.blocks[b].sum(t.marks.outside[b].match(state))
		if part < 0 {
			return -1
		}
		h += part
	}
	return h
}

// finite returns a bit for each finite cost, in the memory of buf.
func finite(buf []uint64, costs []float64) []uint64 {
	buf = zeroed(buf, (len(costs)+63)/64)
	for i, cost := range costs {
		if !math.IsInf(cost, 1) {
			buf[i>>6] |= 1 << (i & 63)
		}
	}
	return buf
}

// zeroed returns n zero values, in the memory of s if it is large enough.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}
