package search

// A literal says that one bit of a state is set (even) or clear (odd).
type literal int32

func (l literal) bit() int          { return int(l >> 1) }
func (l literal) negative() bool    { return l&1 != 0 }
func (l literal) opposite() literal { return l ^ 1 }

func (l literal) holds(state []uint64) bool {
	return (state[l.bit()>>6]>>(l.bit()&63)&1 == 0) == l.negative()
}

// A conjunctionIndex tests many conjunctions of literals, such as the actions'
// preconditions, against a state, 64 to a block. A block has a table for each four
// bits of state that it mentions, so its size, and the time that it takes, are at
// worst in step with its literals.
type conjunctionIndex []block

type block struct {
	all    uint64
	tables []nibble
}

// A nibble says which conjunctions each value of four bits of a state allows.
type nibble struct {
	word, shift uint32
	match       [16]uint64
}

func newConjunctionIndex(conjunctions [][]literal) conjunctionIndex {
	s := make(conjunctionIndex, (len(conjunctions)+63)/64)
	var place map[int]int
	for i, literals := range conjunctions {
		if i%64 == 0 {
			place = map[int]int{}
		}
		b, member := &s[i/64], uint64(1)<<(i%64)
		b.all |= member
		for _, l := range literals {
			first := l.bit() &^ 3
			at, ok := place[first]
			if !ok {
				at = len(b.tables)
				place[first] = at
				b.tables = append(b.tables, openNibble(first))
			}
			for v := range b.tables[at].match {
				if (v>>(l.bit()&3)&1 == 0) != l.negative() {
					b.tables[at].match[v] &^= member
				}
			}
		}
	}
	return s
}

func openNibble(firstBit int) nibble {
	n := nibble{word: uint32(firstBit >> 6), shift: uint32(firstBit & 63)}
	for v := range n.match {
		n.match[v] = ^uint64(0)
	}
	return n
}

// match returns a bit for each of the block's conjunctions that holds.
func (b *block) match(state []uint64) uint64 {
	m := b.all
	for i := range b.tables {
		t := &b.tables[i]
		m &= t.match[state[t.word]>>(t.shift&63)&15]
	}
	return m
}
