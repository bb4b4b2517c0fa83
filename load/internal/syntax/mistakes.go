package syntax

import "errors"

// maxMistakes is one more than a load spells out, so that it can say there are more.
const maxMistakes = 201

// Mistakes collects the errors of a translation.
type Mistakes struct{ list []error }

// Full reports whether any more would be dropped.
func (m *Mistakes) Full() bool { return len(m.list) >= maxMistakes }

// Add notes an error.
func (m *Mistakes) Add(err error) {
	if !m.Full() {
		m.list = append(m.list, err)
	}
}

// Errorf notes a mistake at a place.
func (m *Mistakes) Errorf(at Pos, format string, args ...any) {
	if !m.Full() {
		m.Add(at.Errorf(format, args...))
	}
}

// Err returns the errors joined, or nil if there are none.
func (m *Mistakes) Err() error { return errors.Join(m.list...) }
