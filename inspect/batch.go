package inspect

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
)

// entry is a record, less the frame, time and outline, which its batch has.
type entry struct {
	kind         brain.Kind
	status       brain.Status
	outscored    bool
	node, other  int32
	label, text  string
	input, value float64
	plan         brain.Plan
}

func entryOf(r brain.Record) entry {
	return entry{r.Kind, r.Status, r.Outscored, int32(r.Node), int32(r.Other), r.Label, r.Text, r.Input, r.Value, r.Plan}
}

// same compares the numbers by their bits, so that NaN is the same as itself.
func (e entry) same(f entry) bool {
	bits := math.Float64bits
	if bits(e.input) != bits(f.input) || bits(e.value) != bits(f.value) {
		return false
	}
	e.input, e.value, f.input, f.value = 0, 0, 0, 0
	return e == f
}

// batch holds the records of one Update, or some of those between two. It is never
// empty, and once a recorder has closed it, it never changes and can be shared.
type batch struct {
	frame   int64
	time    time.Duration
	outline *brain.Outline
	serial  int64 // how many records the recorder had before this batch
	entries []entry
}

// maxEntries bounds a batch. It is far more than a frame needs.
const maxEntries = 1 << 14

// accepts reports whether a record belongs with those in the batch.
func (b *batch) accepts(r *brain.Record) bool {
	return r.Frame == b.frame && r.Time == b.time && len(b.entries) < maxEntries &&
		r.Kind != brain.Synced && r.Kind != brain.FrameStarted && (r.Outline == b.outline || extends(r.Outline, b.outline))
}

func (b *batch) endsFrame() bool { return b.entries[len(b.entries)-1].kind == brain.FrameEnded }

// add puts a record in the batch, which is empty or takes it.
func (b *batch) add(r *brain.Record) {
	b.frame, b.time, b.outline = r.Frame, r.Time, r.Outline
	b.entries = append(b.entries, entryOf(*r))
}

func (b *batch) record(i int) brain.Record {
	e := &b.entries[i]
	return brain.Record{
		Kind: e.kind, Status: e.status, Outscored: e.outscored, Frame: b.frame, Time: b.time, Outline: b.outline,
		Node: int(e.node), Other: int(e.other), Label: e.label, Text: e.text, Input: e.input, Value: e.value, Plan: e.plan,
	}
}

// recordRef points to one record in a batch. It keeps the whole batch alive, and so
// what led up to the record, after a recorder has dropped that frame. The zero
// recordRef points to nothing, and comes before all others.
type recordRef struct {
	batch *batch
	i     int
}

func (ref recordRef) known() bool   { return ref.batch != nil }
func (ref recordRef) entry() *entry { return &ref.batch.entries[ref.i] }
func (ref recordRef) node() int     { return int(ref.entry().node) }

func (ref recordRef) after(other recordRef) bool {
	return ref.known() && (!other.known() || ref.batch.serial+int64(ref.i) > other.batch.serial+int64(other.i))
}

// findEarlier returns the nearest earlier record in the batch that match accepts, or the
// zero recordRef.
func (ref recordRef) findEarlier(match func(*entry) bool) recordRef {
	for i := ref.i - 1; i >= 0; i-- {
		if match(&ref.batch.entries[i]) {
			return recordRef{ref.batch, i}
		}
	}
	return recordRef{}
}

// validRecord reports whether a record's indexes are within its outline. A game's own
// node can report anything.
func validRecord(r *brain.Record) bool {
	if r.Outline == nil || r.Kind < brain.Synced || r.Kind > brain.Overridden || r.Status > brain.Aborted ||
		r.Node < 0 || r.Node >= len(r.Outline.Nodes) || r.Other < 0 {
		return false
	}
	if r.Kind == brain.Written {
		return r.Other < len(r.Outline.Variables)
	}
	isNode := func(id int) bool { return 0 <= id && id < len(r.Outline.Nodes) }
	for step := range r.Plan.Steps() {
		if !isNode(int(step.Node)) {
			return false
		}
	}
	return isNode(r.Other) && isNode(int(r.Plan.Goal()))
}
