package model

import "github.com/wits/wits/internal/run"

// A KeptFact is where an agent holds a fact that has no sensor. Each has a slot
// under its own name, and an enumeration is held as the name of its value, so
// that both still mean the same after a patch.
type KeptFact struct {
	*Fact
	// It has the one of these that its kind needs.
	flag   run.SlotOf[bool]
	number run.SlotOf[int64]
	choice run.SlotOf[string]
}

// Keep reserves a slot for each fact that has no sensor.
func (m *Model) Keep(d *run.Draft) (kept []KeptFact) {
	for i, f := range m.Schema {
		if m.Sensed[i] || f.Lifted() {
			continue
		}
		k, name, first := KeptFact{Fact: f}, "fact "+f.Name, m.Initial[i]
		switch {
		case f.Kind == EnumKind && len(f.Values) == 0: // a mistake that Compile reports
		case f.Kind == EnumKind:
			k.choice = reserveAs(d, name, f.Values[first])
		case f.Kind == IntKind:
			k.number = reserveAs(d, name, first)
		default:
			k.flag = reserveAs(d, name, first != 0)
		}
		kept = append(kept, k)
	}
	return kept
}

func reserveAs[T any](d *run.Draft, name string, first T) run.SlotOf[T] {
	slot := run.ReserveFor[T](d, run.PerRun, name)
	slot.StartAs(&first)
	return slot
}

// Load fails only for a name that has come from a save.
func (k KeptFact) Load(s *run.State) (int64, error) {
	switch {
	case k.Kind == EnumKind:
		return k.lookUp(*k.choice.In(s))
	case k.Kind == IntKind:
		return *k.number.In(s), nil
	case *k.flag.In(s):
		return 1, nil
	}
	return 0, nil
}

// Store sets one agent's value.
func (k KeptFact) Store(s *run.State, x int64) {
	switch k.Kind {
	case EnumKind:
		*k.choice.In(s) = k.Values[x]
	case IntKind:
		*k.number.In(s) = x
	default:
		*k.flag.In(s) = x != 0
	}
}
