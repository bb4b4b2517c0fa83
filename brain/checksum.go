package brain

import (
	"fmt"
	"strconv"
	"strings"
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Checksum returns a hash of the brain's state, between frames. It is the same
// on every platform, so peers can compare it to find that they have drifted
// apart. Of a reference it covers only whether it is nil.
func (m *Brain[A]) Checksum() (uint64, error) { return m.c.core.Checksum() }

func (c *core) Checksum() (uint64, error) {
	if err := c.ready("Checksum"); err != nil {
		return 0, err
	}
	sum, err := c.def.plan().checksum(&c.s)
	return sum, failed("Checksum", err)
}

// Checksum returns the checksum that the brain or board had when the snapshot
// was taken, or zero if the snapshot is empty.
func (s *Snapshot) Checksum() uint64 {
	if s.usable() != nil {
		return 0
	}
	sum, _ := s.plan.checksum(&s.s) // what can be copied can be hashed
	return sum
}

var heldType = value.For[run.Held]()

func (p *plan) checksum(s *run.State) (uint64, error) {
	var h value.Hash
	for _, n := range [...]uint64{uint64(s.Frame), uint64(s.Now), s.Rand, uint64(s.Pauses)} {
		h.Uint(n)
	}
	for id := s.Next(0, p.end()); id >= 0; id = s.Next(id+1, p.end()) {
		phase := phaseOf(s, id)
		h.Uint(uint64(id) + 1)
		h.Bool(phase.waiting)
		h.Bool(phase.suspended)
	}
	h.Uint(0)
	for _, slot := range p.slots {
		if !slot.live(s) || slot.Added && !slot.matters(s) {
			continue
		}
		if slot.Added {
			h.Uint(uint64(slot.Owner))
		}
		if h.Value(slot.Type, s.At(slot.Offset)); h.Err() != nil {
			return 0, p.errorIn(slot, &value.Error{Err: h.Err()})
		}
	}
	queue, held := mailOf(s)
	h.Uint(uint64(len(queue)))
	for i := range queue {
		h.Value(offerType, unsafe.Pointer(&queue[i]))
	}
	for i := range held {
		h.Value(heldType, unsafe.Pointer(&held[i]))
	}
	if err := h.Err(); err != nil {
		return 0, fmt.Errorf("a waiting event: %w", err)
	}
	return h.Sum(), nil
}

// Difference is a place where two snapshots differ.
type Difference struct {
	// Path is the node, as [Outline.Path] gives it. It is empty for what belongs
	// to no node, such as the clock or a variable.
	Path string
	// Field is "status", or a place such as "task.route[2].X" or "$ammo".
	Field string
	// A and B are what the two have there, in a few words.
	A, B string
}

// String returns the place and the two values.
func (d *Difference) String() string {
	if d == nil {
		return "no difference"
	}
	text := d.Field + ": " + d.A + " against " + d.B
	if d.Path != "" {
		return d.Path + ": " + text
	}
	return text
}

// Compare returns the first place where two snapshots differ, or nil. It looks
// at the clock, the nodes from the root down, the blackboard, the events and
// then the generator. References to different things, which a checksum does not
// see, are reported only if all else is the same.
func Compare(a, b *Snapshot) *Difference {
	if a.usable() != nil || b.usable() != nil || !a.plan.alike(b.plan) {
		if a.usable() != nil && b.usable() != nil {
			return nil
		}
		return &Difference{Field: "definition", A: a.describe(), B: b.describe()}
	}
	if d := a.plan.compare(&a.s, &b.s, (*value.Type).Diff); d != nil {
		return d
	}
	return a.plan.compare(&a.s, &b.s, (*value.Type).DiffReferences)
}

func (s *Snapshot) describe() string {
	if s.usable() != nil {
		return "none"
	}
	return fmt.Sprintf("%d (%d nodes, %d bytes)", s.plan.fingerprint, len(s.plan.nodes), s.plan.prog.Size)
}

type diffFunc func(t *value.Type, a, b unsafe.Pointer) *value.Difference

func unlike[T any](path, field string, a, b T) *Difference {
	return &Difference{path, field, fmt.Sprint(a), fmt.Sprint(b)}
}

func (p *plan) compare(a, b *run.State, diff diffFunc) *Difference {
	switch {
	case a.Frame != b.Frame:
		return unlike("", "frame", a.Frame, b.Frame)
	case a.Now != b.Now:
		return unlike("", "clock", a.Now, b.Now)
	case a.Pauses != b.Pauses:
		return unlike("", "suspensions", a.Pauses, b.Pauses)
	}
	for id := range p.end() {
		if inA, inB := phaseOf(a, id), phaseOf(b, id); inA != inB {
			return unlike(p.outline.Path(int(id)), "status", inA, inB)
		}
		if d := p.compareSlots(p.nodes[id].owned, a, b, diff); d != nil {
			return d
		}
	}
	if d := p.compareSlots(p.variables, a, b, diff); d != nil {
		return d
	}
	queueA, heldA := mailOf(a)
	queueB, heldB := mailOf(b)
	if d := compareEvents("held events", heldA, heldB, diff); d != nil {
		return d
	}
	if d := compareEvents("queued events", queueA, queueB, diff); d != nil {
		return d
	}
	if a.Rand != b.Rand {
		return unlike("", "generator", a.Rand, b.Rand)
	}
	return nil
}

func (p *plan) compareSlots(slots []*planSlot, a, b *run.State, diff diffFunc) *Difference {
	for _, slot := range slots {
		if !slot.live(a) || !slot.live(b) {
			continue
		}
		t, inA, inB := slot.Type, a.At(slot.Offset), b.At(slot.Offset)
		if slot.variable != nil {
			if isSet(inA) != isSet(inB) {
				words := map[bool]string{true: "set", false: "not set"}
				return &Difference{p.outline.Path(int(slot.Owner)), slot.Name, words[isSet(inA)], words[isSet(inB)]}
			}
			t, inA, inB = slot.variable, unsafe.Add(inA, slot.valueAt), unsafe.Add(inB, slot.valueAt)
		}
		if d := diff(t, inA, inB); d != nil {
			return &Difference{p.outline.Path(int(slot.Owner)), slot.Name + d.Field, d.A, d.B}
		}
	}
	return nil
}

func compareEvents[E any](what string, a, b []E, diff diffFunc) *Difference {
	for i := range min(len(a), len(b)) {
		if d := diff(value.For[E](), unsafe.Pointer(&a[i]), unsafe.Pointer(&b[i])); d != nil {
			return &Difference{"", what + "[" + strconv.Itoa(i) + "]" + strings.TrimPrefix(d.Field, ".Offer"), d.A, d.B}
		}
	}
	if len(a) != len(b) {
		return unlike("", what, len(a), len(b))
	}
	return nil
}
