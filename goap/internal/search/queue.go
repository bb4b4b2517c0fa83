package search

import (
	"math"
	"math/bits"
)

// An entry orders nodes by estimated total cost, then by nearness to the goal,
// then by age. No two are equal, so ties never depend on the heap's shape.
// Floats that are not negative sort as their bits do.
type entry struct{ major, minor uint64 }

func newEntry(g, h, weight float64, id int) entry {
	return entry{math.Float64bits(g + float64(weight*h)), math.Float64bits(h)&^math.MaxUint32 | uint64(id)}
}

func (e entry) node() int { return int(uint32(e.minor)) }

// before is 1 if e comes before o, and otherwise 0. It does not branch.
func (e entry) before(o entry) int {
	_, borrow := bits.Sub64(e.minor, o.minor, 0)
	_, borrow = bits.Sub64(e.major, o.major, borrow)
	return int(borrow)
}

// A queue is a binary heap with its least entry first.
type queue []entry

func (q *queue) push(e entry) {
	*q = append(*q, e)
	q.rise(len(*q)-1, e)
}

func (q queue) rise(i int, e entry) {
	for i > 0 {
		parent := (i - 1) >> 1
		if e.before(q[parent]) == 0 {
			break
		}
		q[i], i = q[parent], parent
	}
	q[i] = e
}

// pop removes the first entry. It sinks the hole to a leaf and lets the last
// entry rise from there, which mispredicts fewer branches than sinking the entry.
func (q *queue) pop() {
	h := *q
	n := len(h) - 1
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		child += h[child+1].before(h[child])
		h[i], i = h[child], child
	}
	if i < n {
		h.rise(i, h[n])
	}
	*q = h[:n]
}
