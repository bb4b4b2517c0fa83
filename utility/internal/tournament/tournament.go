// Package tournament finds the best of a changing row of scores, or draws one.
package tournament

import (
	"math"
	"math/bits"
)

// A Candidate is an option or a target that has yet to be tried. One that scores
// zero is none.
type Candidate struct {
	Score       float64
	Rank, Index int
}

// Beats compares by rank, then by score, and then prefers the earlier index.
func (a *Candidate) Beats(b *Candidate) bool {
	switch {
	case a.Rank != b.Rank && a.Score > 0 && b.Score > 0:
		return a.Rank > b.Rank
	case a.Score == b.Score:
		return a.Score > 0 && a.Index < b.Index
	}
	return a.Score > b.Score
}

// A Tree is a tournament tree over a row of candidates. It finds the best,
// or draws one in proportion to the scores, in logarithmic time.
type Tree struct {
	Row []Candidate
	// Node 1 is the root, and the children of node i are 2i and 2i+1. The second
	// half are the leaves, one for each place in the row.
	nodes []subtree
	Count int // of the candidates in the row
}

type subtree struct {
	total float64 // of the scores
	best  int     // the place of the best Candidate
}

// Reset empties the tournament, and gives it at least n places.
func (t *Tree) Reset(n int) {
	size := 1
	for size < n {
		size *= 2
	}
	if cap(t.Row) < size {
		t.Row, t.nodes = make([]Candidate, size), make([]subtree, 2*size)
	}
	t.Row, t.nodes = t.Row[:size], t.nodes[:2*size]
	clear(t.Row)
	t.Build()
}

// Build makes the tree agree with the row, which the caller has filled.
func (t *Tree) Build() {
	t.Count = 0
	for place, c := range t.Row {
		if t.nodes[len(t.Row)+place] = (subtree{c.Score, place}); c.Score > 0 {
			t.Count++
		}
	}
	for i := len(t.Row) - 1; i > 0; i-- {
		left, right := t.nodes[2*i], t.nodes[2*i+1]
		if t.Row[right.best].Beats(&t.Row[left.best]) {
			left.best = right.best
		}
		t.nodes[i] = subtree{left.total + right.total, left.best}
	}
}

// Set replaces the candidate in a place.
func (t *Tree) Set(place int, c Candidate) {
	row, nodes := t.Row, t.nodes
	if row[place] == c {
		return
	}
	if row[place].Score > 0 {
		t.Count--
	}
	if row[place] = c; c.Score > 0 {
		t.Count++
	}
	i, n := uint(len(row)+place), subtree{c.Score, place}
	for ; i > 1 && (n.best == place || nodes[i].best == place); i /= 2 {
		sibling := nodes[i^1]
		if nodes[i] = n; row[sibling.best].Beats(&row[n.best]) {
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

// Total returns the sum of the scores.
func (t *Tree) Total() float64 { return t.nodes[1].total }

// Best returns the best candidate, or none, and its place.
func (t *Tree) Best() (Candidate, int) {
	if t.Count == 0 {
		return Candidate{}, -1
	}
	place := t.nodes[1].best
	return t.Row[place], place
}

// At returns the place of the first candidate at which the running total of the
// scores passes sum, or else that of the last. There must be some.
func (t *Tree) At(sum float64) int {
	i := 1
	for i < len(t.Row) {
		// Which way it goes cannot be predicted, so there is no branch. Floats that are
		// not negative sort as their bits do.
		left, right := math.Float64bits(t.nodes[2*i].total), math.Float64bits(t.nodes[2*i+1].total)
		_, within := bits.Sub64(math.Float64bits(sum), left, 0)
		_, empty := bits.Sub64(right, 1, 0)
		past := 1 - (within | empty)
		sum -= math.Float64frombits(left & -past)
		i = 2*i + int(past)
	}
	return i - len(t.Row)
}
