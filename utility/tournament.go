package utility

import (
	"math"
	"math/bits"
)

// A candidate is an option or a target that has yet to be tried. One that scores
// zero is none.
type candidate struct {
	score       float64
	rank, index int
}

func (a *candidate) beats(b *candidate) bool {
	switch {
	case a.rank != b.rank && a.score > 0 && b.score > 0:
		return a.rank > b.rank
	case a.score == b.score:
		return a.score > 0 && a.index < b.index
	}
	return a.score > b.score
}

// A tournament is a tournament tree over a row of candidates. It finds the best,
// or draws one in proportion to the scores, in logarithmic time.
type tournament struct {
	row []candidate
	// Node 1 is the root, and the children of node i are 2i and 2i+1. The second
	// half are the leaves, one for each place in the row.
	nodes []subtree
	count int
}

type subtree struct {
	total float64 // of the scores
	best  int     // the place of the best candidate
}

// reset empties the tournament, and gives it at least n places.
func (t *tournament) reset(n int) {
	size := 1
	for size < n {
		size *= 2
	}
	if cap(t.row) < size {
		t.row, t.nodes = make([]candidate, size), make([]subtree, 2*size)
	}
	t.row, t.nodes = t.row[:size], t.nodes[:2*size]
	clear(t.row)
	t.build()
}

// build makes the tree agree with the row, which the caller has filled.
func (t *tournament) build() {
	t.count = 0
	for place, c := range t.row {
		if t.nodes[len(t.row)+place] = (subtree{c.score, place}); c.score > 0 {
			t.count++
		}
	}
	for i := len(t.row) - 1; i > 0; i-- {
		left, right := t.nodes[2*i], t.nodes[2*i+1]
		if t.row[right.best].beats(&t.row[left.best]) {
			left.best = right.best
		}
		t.nodes[i] = subtree{left.total + right.total, left.best}
	}
}

// set replaces the candidate in a place.
func (t *tournament) set(place int, c candidate) {
	row, nodes := t.row, t.nodes
	if row[place] == c {
		return
	}
	if row[place].score > 0 {
		t.count--
	}
	if row[place] = c; c.score > 0 {
		t.count++
	}
	i, n := uint(len(row)+place), subtree{c.score, place}
	for ; i > 1 && (n.best == place || nodes[i].best == place); i /= 2 {
		sibling := nodes[i^1]
		if nodes[i] = n; row[sibling.best].beats(&row[n.best]) {
			n.best = sibling.best
		}
		n.total += sibling.total
	}
	// From here up the place neither was nor is the best, so only the totals change.
	for nodes[i].best = n.best; i > 1; i /= 2 {
		nodes[i].total = n.total
		n.total += nodes[i^1].total
	}
	nodes[1].total = n.total
}

func (t *tournament) total() float64 { return t.nodes[1].total }

// best returns the best candidate, or none, and its place.
func (t *tournament) best() (candidate, int) {
	if t.count == 0 {
		return candidate{}, -1
	}
	place := t.nodes[1].best
	return t.row[place], place
}

// at returns the place of the first candidate at which the running total of the
// scores passes sum, or else that of the last. There must be some.
func (t *tournament) at(sum float64) int {
	i := 1
	for i < len(t.row) {
		// Which way it goes cannot be predicted, so there is no branch. Floats that are
		// not negative sort as their bits do.
		left, right := math.Float64bits(t.nodes[2*i].total), math.Float64bits(t.nodes[2*i+1].total)
		_, within := bits.Sub64(math.Float64bits(sum), left, 0)
		_, empty := bits.Sub64(right, 1, 0)
		past := 1 - (within | empty)
		sum -= math.Float64frombits(left & -past)
		i = 2*i + int(past)
	}
	return i - len(t.row)
}
