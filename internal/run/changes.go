package run

import (
	"slices"

	"github.com/wits/wits/internal/value"
)

// Change is something to do later to a variable on a board.
type Change struct {
	Apply func(*Change)
	By    *State
	Cell  value.Ref
	// The rest is for Apply to make sense of.
	Variable any
	Value    value.Ref
	Height   int
	Edit     Func
}

// Changes is a list of changes. Once it has grown, using it does not allocate.
type Changes struct {
	list    []Change
	shelves []shelf
}

// shelf holds the spare values of one type. Those before lent are in use.
type shelf struct {
	of     *value.Type
	values []value.Ref
	lent   int
}

// Add puts a change at the end of the list.
func (c *Changes) Add(change Change) { c.list = append(c.list, change) }

// Spare returns a value that is the caller's until Reset.
func (c *Changes) Spare(t *value.Type) value.Ref {
	i := slices.IndexFunc(c.shelves, func(s shelf) bool { return s.of == t })
	if i < 0 {
		i, c.shelves = len(c.shelves), append(c.shelves, shelf{of: t})
	}
	s := &c.shelves[i]
	if s.lent == len(s.values) {
		s.values = append(s.values, value.New(t))
	}
	s.lent++
	return s.values[s.lent-1]
}

// Latest returns the last change to a cell by the brain whose turn it is, or nil.
func (c *Changes) Latest(by *State, cell value.Ref) *Change {
	for i := len(c.list) - 1; i >= 0 && c.list[i].By == by; i-- {
		if c.list[i].Cell == cell {
			return &c.list[i]
		}
	}
	return nil
}

// Len returns the number of changes.
func (c *Changes) Len() int { return len(c.list) }

// At returns a change.
func (c *Changes) At(i int) *Change { return &c.list[i] }

// By returns the brain that made a change.
func (c *Changes) By(i int) *State { return c.list[i].By }

// Apply carries out a change.
func (c *Changes) Apply(i int) { c.list[i].Apply(&c.list[i]) }

// Reset empties the list, and lets go of what the spare values refer to.
func (c *Changes) Reset() {
	clear(c.list)
	c.list = c.list[:0]
	for i := range c.shelves {
		s := &c.shelves[i]
		for ; s.lent > 0 && !s.of.Flat; s.lent-- {
			s.values[s.lent-1].Zero()
		}
		s.lent = 0
	}
}
