// Package match says which node of an outline is which node of an earlier version of
// it, for tools that follow a node through an edit.
//
// It goes by meaning and never by position alone, and matches nothing where two answers
// are equally good. It is freer than the matching of a reload, which must also find a
// node's state fit to use: it follows a state that is renamed, and a node that is wrapped.
package match

import (
	"slices"

	"github.com/wits/wits/brain"
)

// maxCompared bounds the pairs of changed siblings that are compared with each other.
const maxCompared = 2500

// Nodes returns for each node of o the one that it was in old, or -1.
func Nodes(o, old *brain.Outline) []int {
	m := matcher{newTree(o), newTree(old)}
	m.lists([]int{0}, []int{0})
	if m.now.partner[0] < 0 && m.old.partner[0] < 0 {
		m.pair(0, 0)
	}
	return m.now.partner
}

type matcher struct{ now, old *tree }

func (m matcher) pair(a, b int) {
	m.now.partner[a], m.old.partner[b] = b, a
	m.lists(m.now.nodes[a].Children, m.old.nodes[b].Children)
}

// lists matches two lists of siblings, by the surest signs first.
func (m matcher) lists(now, old []int) {
	if len(now) == 0 || len(old) == 0 {
		return
	}
	m.alike(now, old, m.now.withNeighbours(now), m.old.withNeighbours(old))
	m.alike(now, old, m.now.content, m.old.content)
	m.unique(now, old, (*tree).name)
	// A node that has been wrapped, or put in a group, is deeper on one side only.
	for _, sign := range []func(*tree, int) uint64{(*tree).content, (*tree).name} {
		m.unique(m.now.beneathUnmatched(now), old, sign)
		m.unique(now, m.old.beneathUnmatched(old), sign)
	}
	m.similar(m.now.unmatched(now), m.old.unmatched(old))
	m.unique(now, old, (*tree).use)
}

// alike pairs in order the nodes that cannot be told apart, if there are as many as before.
func (m matcher) alike(now, old []int, signNow, signOld func(int) uint64) {
	groups, earlier := m.now.group(now, signNow), m.old.group(old, signOld)
	for sign, group := range groups {
		if len(group) == len(earlier[sign]) {
			for i, a := range group {
				m.pair(a, earlier[sign][i])
			}
		}
	}
}

// unique pairs the nodes that alone have a sign, on each side.
func (m matcher) unique(now, old []int, sign func(*tree, int) uint64) {
	groups := m.now.group(now, func(id int) uint64 { return sign(m.now, id) })
	earlier := m.old.group(old, func(id int) uint64 { return sign(m.old, id) })
	for _, a := range now { // in order, since pairing a node pairs those within it
		s := sign(m.now, a)
		if b := earlier[s]; len(groups[s]) == 1 && len(b) == 1 && m.now.partner[a] < 0 && m.old.partner[b[0]] < 0 {
			m.pair(a, b[0])
		}
	}
}

// similar pairs the nodes that have most of their descendants in common, and more
// with each other than with any third.
func (m matcher) similar(now, old []int) {
	if len(now) == 0 || len(old) == 0 || len(now)*len(old) > maxCompared {
		return
	}
	earlier, shares := make([]map[uint64]int, len(old)), make([][]float64, len(now))
	for j, b := range old {
		earlier[j] = m.old.census(b)
	}
	for i, a := range now {
		census := m.now.census(a)
		shares[i] = make([]float64, len(old))
		for j, b := range old {
			if m.now.nodes[a].Role == m.old.nodes[b].Role {
				shares[i][j] = inCommon(census, earlier[j])
			}
		}
	}
	for i, row := range shares {
		best := slices.Max(row)
		j := slices.Index(row, best)
		sole := best > 0.5 && !slices.Contains(row[j+1:], best)
		for k := range shares {
			sole = sole && (k == i || shares[k][j] < best)
		}
		if sole {
			m.pair(now[i], old[j])
		}
	}
}

// inCommon returns the Dice coefficient of two multisets, or zero if both are empty.
func inCommon(a, b map[uint64]int) float64 {
	shared, all := 0, 0
	for sign, n := range a {
		shared, all = shared+min(n, b[sign]), all+n
	}
	for _, n := range b {
		all += n
	}
	return float64(2*shared) / float64(max(1, all))
}
