package run

import (
	"math"
	"unsafe"
)

// Lane is what a crowd lends to the brains of one of its blocks, which one
// worker at a time updates in order.
type Lane struct {
	// Left is how many more states this agent's searches may expand this frame.
	Left int
	// Starved records that a search wanted more than it was allowed.
	Starved bool
	// Postponing says that other workers may be reading the shared boards.
	Postponing bool

	// Pops and Writes are the changes to shared boards that wait for the frame's
	// end. Every lane's pops go first, since they name places in the stacks as
	// those were when the frame began.
	Pops, Writes Changes

	Boards any // the crowd's, as a *[]*brain.Board
	Block  any // the crowd's own business
}

// Change is something to do to a cell of a board.
type Change interface {
	Apply(cell unsafe.Pointer)
}

// Changes is a list of changes of any types. Once it has grown, using it does
// not allocate.
type Changes struct {
	entries []entry
	shelves []shelf // one for each type of Change
}

type entry struct {
	by    *State
	cell  unsafe.Pointer
	shelf shelf
	index int
}

type shelf interface {
	apply(index int, cell unsafe.Pointer)
	empty()
}

type shelfOf[C Change] struct{ changes []C }

func (s *shelfOf[C]) apply(index int, cell unsafe.Pointer) { s.changes[index].Apply(cell) }

func (s *shelfOf[C]) empty() {
	clear(s.changes)
	s.changes = s.changes[:0]
}

// Postpone adds a brain's change to a list.
func Postpone[C Change](list *Changes, by *State, cell unsafe.Pointer, change C) {
	var own *shelfOf[C]
	for i := 0; i < len(list.shelves) && own == nil; i++ {
		own, _ = list.shelves[i].(*shelfOf[C])
	}
	if own == nil {
		own = new(shelfOf[C])
		list.shelves = append(list.shelves, own)
	}
	list.entries = append(list.entries, entry{by, cell, own, len(own.changes)})
	own.changes = append(own.changes, change)
}

// Latest returns the last change to a cell by the brain whose turn it is. All
// changes to that cell must be of type C.
func Latest[C Change](list *Changes, by *State, cell unsafe.Pointer) (change C, ok bool) {
	for i := len(list.entries) - 1; i >= 0 && list.entries[i].by == by; i-- {
		if e := list.entries[i]; e.cell == cell {
			return e.shelf.(*shelfOf[C]).changes[e.index], true
		}
	}
	return change, false
}

// Len returns the number of changes.
func (list *Changes) Len() int { return len(list.entries) }

// By returns the brain that made a change.
func (list *Changes) By(i int) *State { return list.entries[i].by }

// Apply carries out a change.
func (list *Changes) Apply(i int) {
	e := list.entries[i]
	e.shelf.apply(e.index, e.cell)
}

// Reset empties the list.
func (list *Changes) Reset() {
	clear(list.entries)
	list.entries = list.entries[:0]
	for _, s := range list.shelves {
		s.empty()
	}
}

// Allowance returns how many states a search may expand now. Outside a crowd
// there is no limit.
func (s *State) Allowance() int {
	if s.Lane == nil {
		return math.MaxInt
	}
	return s.Lane.Left
}

// Spend records that a search expanded n states, and whether it would have
// expanded more had Allowance let it.
func (s *State) Spend(n int, starved bool) {
	if l := s.Lane; l != nil {
		l.Left -= n
		l.Starved = l.Starved || starved
	}
}
