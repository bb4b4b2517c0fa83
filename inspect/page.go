package inspect

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
)

// entry is a record, less what it shares with the rest of its page.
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

// page holds the records of one Update, or some of those between two. It does
// not change once it is sealed, so recordings and moments share it.
type page struct {
	frame   int64
	time    time.Duration
	outline *brain.Outline
	serial  int64 // of its first entry; serials only rise
	entries []entry
}

// maxEntries bounds a page. It is far more than a frame needs.
const maxEntries = 1 << 14

// takes reports whether a record belongs with those on the page.
func (p *page) takes(r *brain.Record) bool {
	return r.Frame == p.frame && r.Time == p.time && r.Outline == p.outline && len(p.entries) < maxEntries &&
		r.Kind != brain.Synced && r.Kind != brain.FrameStarted
}

func (p *page) endsFrame() bool { return p.entries[len(p.entries)-1].kind == brain.FrameEnded }

// add puts a record on the page, which is empty or takes it.
func (p *page) add(r *brain.Record) {
	p.frame, p.time, p.outline = r.Frame, r.Time, r.Outline
	p.entries = append(p.entries, entryOf(*r))
}

func (p *page) record(i int) brain.Record {
	e := &p.entries[i]
	return brain.Record{
		Kind: e.kind, Status: e.status, Outscored: e.outscored, Frame: p.frame, Time: p.time, Outline: p.outline,
		Node: int(e.node), Other: int(e.other), Label: e.label, Text: e.text, Input: e.input, Value: e.value, Plan: e.plan,
	}
}

// mark is the place of a record. It keeps the whole page alive, and with it
// what led up to the record, after a ring has dropped that frame. The zero mark
// is before all others.
type mark struct {
	page *page
	i    int
}

func (m mark) known() bool   { return m.page != nil }
func (m mark) entry() *entry { return &m.page.entries[m.i] }
func (m mark) node() int     { return int(m.entry().node) }

func (m mark) after(n mark) bool {
	return m.known() && (!n.known() || m.page.serial+int64(m.i) > n.page.serial+int64(n.i))
}

// back returns the nearest earlier record on the page that match accepts, or the
// zero mark.
func (m mark) back(match func(*entry) bool) mark {
	for i := m.i - 1; i >= 0; i-- {
		if match(&m.page.entries[i]) {
			return mark{m.page, i}
		}
	}
	return mark{}
}

// sound reports whether a record's indexes are within its outline. A game's own
// node can report anything.
func sound(r *brain.Record) bool {
	if r.Outline == nil || r.Kind < brain.Synced || r.Kind > brain.Faulted || r.Status > brain.Aborted ||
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
