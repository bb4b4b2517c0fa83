package goap

import "github.com/wits/wits/internal/run"

// A keptFact is where an agent holds a fact that has no sensor. Each has a slot
// under its own name, and an enumeration is held as the name of its value, so
// that both still mean the same after a patch.
type keptFact struct {
	*fact
	// It has the one of these that its kind needs.
	flag   run.SlotOf[bool]
	number run.SlotOf[int64]
	choice run.SlotOf[string]
}

func (m *model) keep(d *run.Draft) (kept []keptFact) {
	for i, f := range m.schema {
		if m.sensed[i] {
			continue
		}
		k, name, first := keptFact{fact: f}, "fact "+f.name, m.initial[i]
		switch {
		case f.kind == enumKind && len(f.values) == 0: // a mistake that Compile reports
		case f.kind == enumKind:
			k.choice = reserveAs(d, name, f.values[first])
		case f.kind == intKind:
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

// load fails only for a name that has come from a save.
func (k keptFact) load(s *run.State) (int64, error) {
	switch {
	case k.kind == enumKind:
		return k.lookUp(*k.choice.In(s))
	case k.kind == intKind:
		return *k.number.In(s), nil
	case *k.flag.In(s):
		return 1, nil
	}
	return 0, nil
}

func (k keptFact) store(s *run.State, x int64) {
	switch k.kind {
	case enumKind:
		*k.choice.In(s) = k.values[x]
	case intKind:
		*k.number.In(s) = x
	default:
		*k.flag.In(s) = x != 0
	}
}
