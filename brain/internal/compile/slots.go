package compile

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Slots reports the slots whose types cannot work, and makes the names of
// each node's slots distinct.
func (b Checker) Slots(d *run.Draft) {
	type place struct {
		owner int32
		name  string
	}
	taken := make(map[place]int, len(d.Slots))
	type use struct {
		*value.Type
		run.Life
	}
	sound := map[use]bool{}
	for _, slot := range d.Slots {
		d.Node = slot.Host
		if u := (use{slot.Type, slot.Life}); slot.Life != run.Scratch && !sound[u] {
			sound[u] = b.checkSlot(slot)
		}
		for at := (place{slot.Owner, slot.Name}); ; at.name = slot.Name {
			if taken[at]++; taken[at] == 1 {
				break
			}
			slot.Name += "#" + strconv.Itoa(taken[at])
		}
	}
}

func (b Checker) checkSlot(slot *run.Slot) bool {
	timers, nested := slot.Type.Find(b.Timer)
	switch err := slot.Type.CheckTags(); {
	case err != nil:
		b.Errorf("%s: %w", slot.Name, err)
	case nested:
		b.Errorf("%s has a Timer in a slice or a map, where a suspension cannot stop it; use an array", slot.Name)
	case len(timers) > 0 && slot.Life != run.PerRun:
		b.Errorf("%s has a Timer, which cannot outlive a run; keep a deadline from Context.Now", slot.Name)
	default:
		return b.checkOutsideState(slot)
	}
	return false
}

// checkOutsideState warns of a brain or a generator that a slot refers to. Using
// either changes it, and a snapshot would keep only the reference.
func (b Checker) checkOutsideState(slot *run.Slot) bool {
	remedy := ""
	field, t := slot.Type.Locate(func(t reflect.Type) bool {
		isPointer := t.Kind() == reflect.Pointer
		if isPointer {
			t = t.Elem()
		}
		ours := t.PkgPath() == b.Timer.PkgPath()
		switch {
		case ours && strings.HasPrefix(t.Name(), "Brain["):
			remedy = "run its behaviour as a child, or keep the brain in the agent and snapshot it too"
		case isPointer && t.Name() == "Rand" && (ours || strings.HasPrefix(t.PkgPath(), "math/rand")):
			remedy = "draw from c.Rand(), or hold a brain.Rand and not a pointer"
		}
		return remedy != ""
	})
	if t != nil {
		if strings.HasPrefix(slot.Name, "$") {
			field = strings.TrimPrefix(field, ".Value")
		}
		b.Warnf("%s%s is a %v, whose state no snapshot, checksum or save holds, so a rollback would not play the same; %s", slot.Name, field, t, remedy)
	}
	return t == nil
}

// HasRunSlot reports whether the node being built has reserved a per-run slot
// since there were only so many.
func HasRunSlot(d *run.Draft, since int) bool {
	return slices.ContainsFunc(d.Slots[since:], func(s *run.Slot) bool {
		return s.Host == d.Node && s.Life == run.PerRun && s.Type.Size() > 0
	})
}
