package brain

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Slot is a value of type T that each agent has its own of. It is part of the
// brain, so snapshots and saves include it, by the same rules as the fields of
// a [Task].
type Slot[A, T any] struct {
	slot *slotFor[A, T]
}

// slotFor keeps a Slot from being converted to one of another agent or type.
type slotFor[A, T any] run.Slot

// Reserve gives the node being built a slot that is zero at the start of each
// run. The name identifies it in saves.
func Reserve[T, A any](b *Builder[A], name string) Slot[A, T] {
	return Slot[A, T]{(*slotFor[A, T])(run.ReserveFor[T](&b.core.draft, run.PerRun, name).Slot)}
}

// Remember is like [Reserve], for a value that is zero in a new brain and is
// kept from run to run, as a cooldown's deadline is.
func Remember[T, A any](b *Builder[A], name string) Slot[A, T] {
	return Slot[A, T]{(*slotFor[A, T])(b.core.draft.Reserve(value.For[T](), run.Lasting, name))}
}

// Scratch is like [Remember], for working space that is no part of the brain's state:
// checksums and saves leave it out, and it is zero again after a reload. After a
// Restore or a Load it may hold what it did at another moment, so what a node does
// must not depend on it.
func Scratch[T, A any](b *Builder[A], name string) Slot[A, T] {
	return Slot[A, T]{(*slotFor[A, T])(b.core.draft.Reserve(value.For[T](), run.Scratch, name))}
}

// Get returns the agent's own value. The pointer is good until the callback
// returns. Get panics if the slot was made for another definition.
func (s Slot[A, T]) Get(c *Context[A]) *T {
	if s.slot.Prog != c.core.s.Prog {
		panic("brain: the slot belongs to another definition; keep slots in the closures that Build makes, not in the behaviour")
	}
	return run.SlotOf[T]{Slot: (*run.Slot)(s.slot)}.In(&c.core.s)
}

// checkSlots reports the slots whose types cannot work, and makes the names of
// each node's slots distinct.
func (b *builder) checkSlots() {
	type place struct {
		owner int32
		name  string
	}
	taken := make(map[place]int, len(b.draft.Slots))
	type use struct {
		*value.Type
		run.Life
	}
	sound := map[use]bool{}
	for _, slot := range b.draft.Slots {
		b.draft.Node = slot.Host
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

func (b *builder) checkSlot(slot *run.Slot) bool {
	timers, nested := slot.Type.Find(timerType)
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
func (b *builder) checkOutsideState(slot *run.Slot) bool {
	remedy := ""
	field, t := slot.Type.Locate(func(t reflect.Type) bool {
		isPointer := t.Kind() == reflect.Pointer
		if isPointer {
			t = t.Elem()
		}
		ours := t.PkgPath() == timerType.PkgPath()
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
