package goap

import (
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// A keptFact is where an agent holds a fact that has no sensor. Each has a slot
// under its own name, and an enumeration is held as the name of its value, so
// that both still mean the same after a patch.
//
// The slot is a bool, an int64 or a string, as the fact's kind says. Each
// unsafe.Pointer in this file is the address of such a slot, and is converted only
// to a pointer to that type.
type keptFact struct {
	*fact
	slot *run.Slot
}

func (m *model) keep(d *run.Draft) (kept []keptFact) {
	types := [...]*value.Type{boolKind: value.For[bool](), intKind: value.For[int64](), enumKind: value.For[string]()}
	for i, f := range m.schema {
		if !m.sensed[i] {
			k := keptFact{f, d.Reserve(types[f.kind], run.PerRun, "fact "+f.name)}
			k.slot.Reset = func(p unsafe.Pointer) { k.put(p, m.initial[i]) }
			kept = append(kept, k)
		}
	}
	return kept
}

// load fails only for a name that has come from a save.
func (k keptFact) load(s *run.State) (int64, error) {
	switch p := s.At(k.slot.Offset); {
	case k.kind == enumKind:
		return k.lookUp(*(*string)(p))
	case k.kind == intKind:
		return *(*int64)(p), nil
	case *(*bool)(p):
		return 1, nil
	}
	return 0, nil
}

func (k keptFact) store(s *run.State, x int64) { k.put(s.At(k.slot.Offset), x) }

func (k keptFact) put(p unsafe.Pointer, x int64) {
	switch k.kind {
	case enumKind:
		*(*string)(p) = k.values[x]
	case intKind:
		*(*int64)(p) = x
	default:
		*(*bool)(p) = x != 0
	}
}
