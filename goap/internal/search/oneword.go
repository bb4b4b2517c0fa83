package search

import "math/bits"

// oneWord is a quicker form of a task whose states, ops and landmarks each fit
// in one word, as most games' do. A search takes the same course with it as
// without, but keeps the state in a register.
type oneWord struct {
	ready, outside []byteTable
	patches        []patch // by op
}

// A byteTable says which conjunctions each value of one byte of a state allows.
type byteTable [256]uint64

func newOneWord(t *Task) *oneWord {
	if t.words != 1 || len(t.ready) != 1 || len(t.marks.outside) != 1 {
		return nil
	}
	n := &oneWord{
		ready:   byteTables(&t.ready[0], len(t.tests)),
		outside: byteTables(&t.marks.outside[0], len(t.tests)),
		patches: make([]patch, len(t.ops)),
	}
	for i := range t.ops {
		copy(n.patches[i:], t.ops[i].patches)
	}
	return n
}

func byteTables(b *block, stateBits int) []byteTable {
	list := make([]byteTable, (stateBits+7)/8)
	for i := range list {
		for v := range list[i] {
			list[i][v] = b.all
		}
	}
	for _, t := range b.tables {
		o := &list[t.shift/8]
		for v := range o {
			o[v] &= t.match[v>>(t.shift%8)&15]
		}
	}
	return list
}

func matchWord(tables []byteTable, state uint64) uint64 {
	m := ^uint64(0)
	for i := range tables {
		m &= tables[i][byte(state)]
		state >>= 8
	}
	return m
}

func (s *Search) expandOneWord(id int) {
	n, p := s.task.oneWord, s.prices
	state, g := s.seen.states[id], s.nodes[id].g
	for m := matchWord(n.ready, state) & p.usable[0]; m != 0; m &= m - 1 {
		i := bits.TrailingZeros64(m)
		next := state&^n.patches[i].mask | n.patches[i].set
		if next == state {
			continue
		}
		cost := g + p.costs[i]
		if to, at := s.seen.findWord(next); to < 0 {
			s.seen.states = append(s.seen.states, next)
			s.seen.claim(at)
			s.add(node{cost, p.blocks[0].sum(matchWord(n.outside, next)), int32(id), int32(i)})
		} else if cost < s.nodes[to].g {
			s.improve(to, cost, id, i)
		}
	}
}
