package machine

import (
	"cmp"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// record notes, for a history state, where its parent is as it is left.
func (m *chart) record(s *run.State, history *state) {
	if m.child(s, history.parent) == nil {
		return // a panic or a patch has left it with nothing worth keeping
	}
	for _, memo := range history.memory {
		var was brain.Child
		if child := m.child(s, memo.of); child != nil {
			was = brain.Child(child.node)
		}
		*memo.slot.In(s) = was
	}
}

// recalled returns the child that a history state saw st in, or nil.
func (m *chart) recalled(s *run.State, history, st *state) *state {
	i, ok := slices.BinarySearchFunc(history.memory, st.index, func(memo historySlot, index int) int {
		return cmp.Compare(memo.of.index, index)
	})
	if !ok {
		return nil
	}
	// The record outlives runs, so no Check has vouched for it.
	id := int32(*history.memory[i].slot.In(s))
	if id < st.inner || id >= st.end {
		return nil
	}
	if child := m.at[id-m.root.node]; child.parent == st && !child.kind.history() {
		return child
	}
	return nil
}

// recall enters the states beneath st that a history state has a record of, and
// reports whether it had one.
func (m *chart) recall(c *erased.Context, s *run.State, st, history *state) bool {
	was := m.recalled(s, history, st)
	if was == nil && (st.kind != Parallel || st == history.parent) {
		return false
	}
	children := st.children
	if st.kind == Group {
		children = []*state{was}
	}
	for _, child := range children {
		m.enter(c, s, child)
		if history.kind != DeepHistory || !m.recall(c, s, child, history) {
			m.descend(c, s, child, nil)
		}
	}
	return true
}
