package machine

import "github.com/wits/wits/internal/run"

// progress is what polling has done so far in one frame. It keeps a region from
// changing state twice, and a transition from being taken twice.
//
// Its marks are one for each state that a picked transition acts on, one for each
// state whose child a transition has entered, and one for each transition that has
// had its turn. A chart with neither regions nor interruptions needs none.
type progress struct {
	marks  run.Marks
	states int32
}

func (m *chart) progressIn(s *run.State) progress {
	if m.progress == nil {
		return progress{}
	}
	return progress{s.MarksIn(m.progress), int32(len(m.states))}
}

func (p progress) reset() { clear(p.marks) }

// span returns the range of the indexes of a state and its descendants.
func (st *state) span() (from, to int32) { return int32(st.index), int32(st.last + 1) }

// claim keeps other transitions from acting on the same states as t.
func (p progress) claim(t *transition) {
	if p.marks != nil {
		p.marks.SetRange(t.domain.span())
	}
}

// conflicts reports whether a transition acts on any state that has been claimed.
func (p progress) conflicts(t *transition) bool {
	return p.marks != nil && p.marks.Next(t.domain.span()) >= 0
}

// take records a transition that is about to be taken. An interruption gives up
// its claim, since its states are polled again if the reaction finishes at once.
func (p progress) take(t *transition) {
	if p.marks == nil {
		return
	}
	p.marks.Set(2*p.states + t.index)
	if t.interruption != 0 {
		p.marks.ClearRange(t.domain.span())
	} else if t.targets != nil {
		from, to := t.domain.span()
		p.marks.SetRange(p.states+from, p.states+to)
	}
}

func (p progress) taken(t *transition) bool { return p.marks != nil && p.marks.Has(2*p.states+t.index) }

// entered reports whether a polled transition has entered the child that st is in.
func (p progress) entered(st *state) bool {
	return p.marks != nil && p.marks.Has(p.states+int32(st.index))
}
