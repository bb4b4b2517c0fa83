package inspect

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
)

// Moment is a brain as it was at the end of one frame. Nodes and variables are
// indexes into its Outline, and one that is out of range has no records. Get a Moment
// from [Recording.At].
type Moment struct {
	Frame   int64
	Time    time.Duration
	Outline *brain.Outline

	state *state
}

func (m *Moment) node(id int) *nodeState {
	if id < 0 || id >= len(m.state.nodes) {
		return new(nodeState)
	}
	return &m.state.nodes[id]
}

// Status returns Running for a node that is running, and otherwise how its last
// run ended, or zero if none was seen. The frame is when that came about.
func (m *Moment) Status(node int) (status brain.Status, frame int64) {
	switch n := m.node(node); {
	case n.running:
		return brain.Running, n.started.batch.frame
	case n.ended.after(n.started):
		return n.ended.entry().status, n.ended.batch.frame
	}
	return 0, 0
}

// Suspended reports whether a node is running but frozen.
func (m *Moment) Suspended(node int) bool { return m.node(node).running && m.node(node).suspended }

// Variable returns a variable's value as text, and whether it is set.
func (m *Moment) Variable(i int) (text string, ok bool) {
	if i < 0 || i >= len(m.state.variables) {
		return "", false
	}
	written := m.state.variables[i]
	if scope := m.Outline.Variables[i].Scope; scope >= 0 {
		if n := m.node(scope); !n.running || !written.after(n.started) {
			return "", false
		}
	}
	if !written.known() {
		return "", false
	}
	return written.entry().text, written.entry().status == brain.Success
}

// Latest returns a node's records of one kind, from the last frame that had any.
// The kind is Started, Ended, Tested, Held, Chosen, Declined, Scored, Measured,
// Noted or Faulted. Those from before a reload refer to their own Outline.
func (m *Moment) Latest(node int, kind brain.Kind) []brain.Record {
	var records []brain.Record
	if latest := m.node(node).latest(kind); latest != nil {
		for _, at := range latest.sameKind() {
			records = append(records, at.batch.record(at.i))
		}
	}
	return records
}

// Decision returns in order the records of the last time that a node was weighed: its
// Measured and Scored, and each Chosen or Declined that followed. Unlike
// [Moment.Latest], it never mixes two decisions, so a vetoed option has no measures.
func (m *Moment) Decision(node int) (records []brain.Record) {
	n := m.node(node)
	var at recordRef
	for _, other := range [...]recordRef{n.measured, n.scored, n.chosen, n.declined} {
		if other.after(at) {
			at = other
		}
	}
	for weighed := false; at.known(); {
		r := at.batch.record(at.i)
		verdict := r.Kind == brain.Chosen || r.Kind == brain.Declined
		again := slices.ContainsFunc(records, func(later brain.Record) bool { return later.Kind == r.Kind && later.Label == r.Label })
		// A child that is chosen may then be kept from starting, so one decision can have two verdicts.
		if weighed && verdict || again && r.Kind == brain.Scored {
			break
		}
		weighed = weighed || !verdict
		records = append(records, r)
		at = at.findEarlier(func(e *entry) bool {
			return int(e.node) == r.Node && e.kind >= brain.Chosen && e.kind <= brain.Measured
		})
	}
	slices.Reverse(records)
	return records
}

// sameKind returns the records in a batch, up to ref, that have its kind and node.
func (ref recordRef) sameKind() []recordRef {
	var refs []recordRef
	for at := ref; at.known(); at = at.findEarlier(func(e *entry) bool { return e.kind == ref.entry().kind && e.node == ref.entry().node }) {
		refs = append(refs, at)
	}
	slices.Reverse(refs)
	return refs
}
