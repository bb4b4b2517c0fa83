package syntax

import "errors"

// Mistakes collects the errors of a translation, in the order that they are found.
// It keeps one more than a [Report] does, so that the report can say there are more.
type Mistakes struct{ list []error }

// Full reports whether any more would be dropped.
func (m *Mistakes) Full() bool { return len(m.list) > MaxMistakes }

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
