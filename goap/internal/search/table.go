package search

import (
	"math"
	"slices"
)

const firstTableBits = 6

// A table numbers the distinct states of a search, in the order that they came.
type table struct {
	words, count int
	states       []uint64
	// A slot holds base plus the number of a state. Anything less is left from
	// an earlier search and counts as empty, so that a reset clears nothing.
	slots []uint32
	base  uint32
	shift uint8
}

func (t *table) reset(words int) {
	t.base += uint32(t.count)
	if t.slots == nil {
		t.slots, t.shift, t.base = make([]uint32, 1<<firstTableBits), 64-firstTableBits, 1
	} else if t.base > math.MaxInt32 {
		clear(t.slots)
		t.base = 1
	}
	t.words, t.count, t.states = words, 0, t.states[:0]
}

func (t *table) state(id int) []uint64 { return t.states[id*t.words:][:t.words] }

func mix(h, word uint64) uint64 { return (h ^ h>>29 ^ word ^ word>>32) * 0x9e3779b97f4a7c15 }

func (t *table) home(state []uint64) int {
	var h uint64
	for _, w := range state {
		h = mix(h, w)
	}
	return int(h >> (t.shift & 63))
}

// find returns the number of state, or else -1 and the slot where it belongs.
func (t *table) find(state []uint64) (id, at int) {
	for at = t.home(state); t.slots[at] >= t.base; at = (at + 1) & (len(t.slots) - 1) {
		if id = int(t.slots[at] - t.base); slices.Equal(t.state(id), state) {
			return id, at
		}
	}
	return -1, at
}

// findWord is find for states of one word.
func (t *table) findWord(state uint64) (id, at int) {
	for at = int(mix(0, state) >> (t.shift & 63)); t.slots[at] >= t.base; at = (at + 1) & (len(t.slots) - 1) {
		if id = int(t.slots[at] - t.base); t.states[id] == state {
			return id, at
		}
	}
	return -1, at
}

// claim gives a slot to the state that has just been appended to states.
func (t *table) claim(at int) {
	t.slots[at] = t.base + uint32(t.count)
	if t.count++; 4*t.count > len(t.slots) {
		t.grow()
	}
}

func (t *table) grow() {
	t.slots = make([]uint32, 2*len(t.slots))
	t.shift--
	for id := range t.count {
		at := t.home(t.state(id))
		for t.slots[at] != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = t.base + uint32(id)
	}
}
