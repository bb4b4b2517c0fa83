package search

import (
	"math"
	"slices"
)

// Past these limits, more landmarks cost more time than they save.
const (
	maxLandmarks = 256
	maxRounds    = 2048
)

// landmarks are the heuristic. Take any zone: a set of literals that includes
// one of the goal's. From a state where none of them holds, every plan uses an
// op of the zone's cut: one that may make a literal of the zone, and needs none.
// Each op's cost is shared out among its cuts, so the sum of the least shares of
// the zones still to be entered is admissible and consistent.
//
// This is LM-cut (Helmert and Domshlak, 2009) with cuts chosen once for the
// goal, and not for each state: weaker, but only a few table look-ups a state.
type landmarks struct {
	outside conjunctionIndex // for each zone, that none of its literals holds
	cuts    [][]int32
}

type zone struct {
	has     map[literal]bool
	outside []literal
	cut     []int32
}

// findLandmarks grows a zone backwards from each of the goal's literals. They
// take turns, so that the first does not use up the costs that all depend on.
func findLandmarks(t *Task, costs []float64) landmarks {
	left := t.withoutUseless(nil, costs)
	var queue []*zone
	for _, l := range t.goal[:min(len(t.goal), maxLandmarks)] {
		z := &zone{has: map[literal]bool{}}
		z.add(t, l)
		queue = append(queue, z)
	}
	var marks landmarks
	var outsides [][]literal
	for round := 0; round < maxRounds && len(queue) > 0 && len(outsides) < maxLandmarks; round++ {
		z := queue[0]
		queue = queue[1:]
		z.trim(t)
		if takeShare(z.cut, left) > 0 {
			outsides = append(outsides, slices.Clone(z.outside))
			marks.cuts = append(marks.cuts, slices.Clone(z.cut))
		}
		if z.grow(t, left) {
			queue = append(queue, z)
		}
	}
	marks.outside = newConjunctionIndex(outsides)
	return marks
}

// withoutUseless copies costs to buf, making unusable the ops that no cheapest plan needs.
func (t *Task) withoutUseless(buf, costs []float64) []float64 {
	buf = append(buf[:0], costs...)
	for _, o := range t.useless {
		buf[o] = math.Inf(1)
	}
	return buf
}

// takeShare takes the least cost that is left in cut from all of its ops, and
// returns it. It is infinite if the cut has no usable op.
func takeShare(cut []int32, left []float64) float64 {
	share := math.Inf(1)
	for _, o := range cut {
		if left[o] < share {
			share = left[o]
		}
	}
	if !math.IsInf(share, 1) {
		for _, o := range cut {
			left[o] -= share
		}
	}
	return share
}

func (z *zone) add(t *Task, l literal) {
	z.has[l] = true
	z.outside = append(z.outside, l.opposite())
	z.cut = append(z.cut, t.makers[l]...)
}

func (z *zone) neededBy(o *op) bool {
	return slices.ContainsFunc(o.pre, func(l literal) bool { return z.has[l] })
}

func (z *zone) trim(t *Task) {
	z.cut = slices.DeleteFunc(z.cut, func(o int32) bool { return z.neededBy(&t.ops[o]) })
	slices.Sort(z.cut)
	z.cut = slices.Compact(z.cut)
}

// grow takes in a precondition of each op of the cut that has no cost left. It
// reports false when the zone can yield no more.
func (z *zone) grow(t *Task, left []float64) bool {
	before := len(z.outside)
	for _, i := range z.cut {
		o := &t.ops[i]
		if left[i] > 0 || z.neededBy(o) {
			continue
		}
		best := literal(-1)
		for _, l := range o.pre {
			if !z.has[l.opposite()] && (best < 0 || t.rarer(l, best)) {
				best = l
			}
		}
		if best < 0 {
			return false
		}
		z.add(t, best)
	}
	return len(z.outside) > before
}

// rarer guesses whether a is less often true than b. Any answer is admissible.
func (t *Task) rarer(a, b literal) bool {
	if made := len(t.makers[a]) > 0; made != (len(t.makers[b]) > 0) {
		return made
	}
	if a.negative() != b.negative() {
		return b.negative()
	}
	return len(t.users[a]) < len(t.users[b])
}
