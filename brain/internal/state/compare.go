package state

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Difference is a brain.Difference.
type Difference struct{ Path, Field, A, B string }

// Compare returns the first place where two states differ, or nil. References to
// different things count only if all else is the same.
func (sc *Schema) Compare(a, b *run.State) *Difference {
	if d := sc.compare(a, b, value.Ref.Diff); d != nil {
		return d
	}
	return sc.compare(a, b, value.Ref.DiffReferences)
}

type diffFunc func(a, b value.Ref) *value.Difference

func unlike[T any](path, field string, a, b T) *Difference {
	return &Difference{path, field, fmt.Sprint(a), fmt.Sprint(b)}
}

func (sc *Schema) compare(a, b *run.State, diff diffFunc) *Difference {
	switch {
	case a.Frame != b.Frame:
		return unlike("", "frame", a.Frame, b.Frame)
	case a.Now != b.Now:
		return unlike("", "clock", a.Now, b.Now)
	case a.Pauses != b.Pauses:
		return unlike("", "suspensions", a.Pauses, b.Pauses)
	}
	if d := sc.compareMemory(a, b, diff); d != nil {
		return d
	}
	queueA, heldA := mailOf(a)
	queueB, heldB := mailOf(b)
	if d := compareEvents("held events", heldA, heldB, diff); d != nil {
		return d
	}
	for i := range heldA {
		if inA, inB := sc.pathOf(heldA[i].In), sc.pathOf(heldB[i].In); inA != inB {
			return unlike("", "held events["+strconv.Itoa(i)+"].In", strconv.Quote(inA), strconv.Quote(inB))
		}
	}
	if d := compareEvents("queued events", queueA, queueB, diff); d != nil {
		return d
	}
	if d := compareEvents("delayed events", delayedIn(a), delayedIn(b), diff); d != nil {
		return d
	}
	if a.Rand != b.Rand {
		return unlike("", "generator", a.Rand, b.Rand)
	}
	return nil
}

// compareMemory compares the marks and the slots of one program, and its guests.
func (sc *Schema) compareMemory(a, b *run.State, diff diffFunc) *Difference {
	for id := range sc.end() {
		if inA, inB := phaseOf(a, id), phaseOf(b, id); inA != inB {
			return unlike(sc.def.Path(id), "status", inA, inB)
		}
		if d := sc.compareSlots(sc.nodes[id].owned, a, b, diff); d != nil {
			return d
		}
		if site := sc.prog.Nodes[id].Site; site != nil {
			if d := sc.compareGuests(site, a, b, diff); d != nil {
				return d
			}
		}
	}
	return sc.compareSlots(sc.variables, a, b, diff)
}

func (sc *Schema) compareSlots(slots []*slotInfo, a, b *run.State, diff diffFunc) *Difference {
	for _, slot := range slots {
		if !slot.live(a) || !slot.live(b) {
			continue
		}
		inA, inB := a.Ref(slot.Slot), b.Ref(slot.Slot)
		if slot.Variable {
			if *isSet(inA) != *isSet(inB) {
				words := map[bool]string{true: "set", false: "not set"}
				return &Difference{sc.def.Path(slot.Owner), slot.Name, words[*isSet(inA)], words[*isSet(inB)]}
			}
			inA, inB = valueIn(inA), valueIn(inB)
		}
		if d := diff(inA, inB); d != nil {
			return &Difference{sc.def.Path(slot.Owner), slot.Name + d.Field, d.A, d.B}
		}
	}
	return nil
}

func compareEvents[E any](what string, a, b []E, diff diffFunc) *Difference {
	for i := range min(len(a), len(b)) {
		if d := diff(value.RefTo(&a[i]), value.RefTo(&b[i])); d != nil {
			return &Difference{"", what + "[" + strconv.Itoa(i) + "]" + strings.TrimPrefix(strings.TrimPrefix(d.Field, ".Letter"), ".Offer"), d.A, d.B}
		}
	}
	if len(a) != len(b) {
		return unlike("", what, len(a), len(b))
	}
	return nil
}
