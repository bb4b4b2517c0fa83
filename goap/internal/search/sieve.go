package search

// A literal says that one bit of a state is set (even) or clear (odd).
type literal int32

func (l literal) bit() int          { return int(l >> 1) }
func (l literal) negative() bool    { return l&1 != 0 }
func (l literal) opposite() literal { return l ^ 1 }

func (l literal) holds(state []uint64) bool {
	return (state[l.bit()>>6]>>(l.bit()&63)&1 == 0) == l.negative()
}

// A sieve tests many conjunctions of literals against a state, 64 to a block.
// A block has a table for each four bits of state that it mentions, so its
// size, and the time that it takes, are at worst in step with its literals.
type sieve []block

type block struct {
	all    uint64
	tables []nibble
}

type nibble struct {
	word, shift uint32
	pass        [16]uint64
}

func newSieve(conjunctions [][]literal) sieve {
	s := make(sieve, (len(conjunctions)+63)/64)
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
			for v := range b.tables[at].pass {
				if (v>>(l.bit()&3)&1 == 0) != l.negative() {
					b.tables[at].pass[v] &^= member
				}
			}
		}
	}
	return s
}

func openNibble(firstBit int) nibble {
	n := nibble{word: uint32(firstBit >> 6), shift: uint32(firstBit & 63)}
	for v := range n.pass {
		n.pass[v] = ^uint64(0)
	}
	return n
}

// pass returns a bit for each of the block's conjunctions that holds.
func (b *block) pass(state []uint64) uint64 {
	m := b.all
	for i := range b.tables {
		t := &b.tables[i]
		m &= t.pass[state[t.word]>>(t.shift&63)&15]
	}
	return m
}
