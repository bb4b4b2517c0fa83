package machine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// check refuses a saved state that st could not have been in. A patch may have
// taken away states or interruptions, which repair makes good in the next call.
func (m *chart) check(c *erased.Context, st *state) error {
	s := run.Of(c)
	err := m.checkState(c, s, st)
	if err != nil && s.Flags&run.Patched != 0 {
		// Only now, since an unsettled machine delivers its events sooner.
		*m.unsettled.Get(c) = true
		return m.checkState(c, s, st)
	}
	return err
}

func (m *chart) checkState(c *erased.Context, s *run.State, st *state) error {
	if st.kind.history() {
		return errors.New("a history state cannot be active")
	}
	if err := m.checkWork(c, s, st); err != nil {
		return err
	}

	lenient, active := *m.unsettled.Get(c), 0
	for child := m.child(s, st); child != nil; child = m.sibling(s, child) {
		active++
		if !s.Started(child.node) {
			return fmt.Errorf("the state %q is waiting to start, which no state does", child.name)
		}
		if marked := s.Marks(s.Prog.SuspendedAt).Has(child.node); marked != st.interrupted(c) && !lenient {
			return fmt.Errorf("the state %q is suspended only during an interruption, and always then", child.name)
		}
	}
	want := min(1, len(st.children))
	if st.kind == Parallel {
		want = len(st.children)
	}
	if active > want || active < want && !lenient {
		return fmt.Errorf("%d of its states are active, and there should be %d", active, want)
	}
	return nil
}

func (m *chart) checkWork(c *erased.Context, s *run.State, st *state) error {
	if st.behaviour != 0 {
		running := s.Running(int32(st.behaviour))
		switch result := *st.result.Get(c); {
		case result != 0 && result != brain.Success && result != brain.Failure:
			return fmt.Errorf("its behaviour finished with %v", result)
		case result != 0 && running:
			return errors.New("its behaviour has finished and is running")
		case running && !*m.unsettled.Get(c) && s.Marks(s.Prog.SuspendedAt).Has(int32(st.behaviour)) != st.interrupted(c):
			return errors.New("its behaviour is suspended only during an interruption, and always then")
		}
	}
	if st.interruptions == nil {
		return nil
	}
	current := *st.interruption.Get(c)
	if current != 0 && !slices.Contains(st.interruptions, current) {
		return errors.New("it is interrupted by something that is not one of its interruptions")
	}
	for _, other := range st.interruptions {
		if id := int32(other); s.Running(id) && (other != current || s.Marks(s.Prog.SuspendedAt).Has(id)) {
			return errors.New("an interruption is running that is not the one in progress")
		}
	}
	return nil
}

// repair enters default states wherever a patch has removed the active one, and
// resumes whatever an interruption that it removed had frozen.
func (m *chart) repair(c *erased.Context, s *run.State, st *state) {
	if st.interrupted(c) {
		m.freeze(c, s, st)
	} else {
		m.resume(c, s, st)
	}
	if st.kind == Group && m.child(s, st) == nil {
		m.descend(c, s, st, nil)
		return
	}
	for _, child := range st.children {
		if s.Running(child.node) {
			m.repair(c, s, child)
		} else if st.kind == Parallel {
			m.enter(c, s, child)
			m.descend(c, s, child, nil)
		}
	}
}
