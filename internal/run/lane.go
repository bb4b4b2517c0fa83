package run

import "math"

// Lane is what a crowd lends to the brains of one of its blocks, which one
// worker at a time updates in order.
type Lane struct {
	// Left is how many more states this agent's searches may expand this frame.
	Left int
	// Room, if it is positive, is by how many bytes a search may grow this frame.
	Room int
	// Idle holds until a search says what it has spent. Starved records that one
	// wanted more than it was allowed.
	Idle, Starved bool
	// ReadBoard is set whenever a brain looks for a variable or a pool on a board.
	ReadBoard bool
	// Postponing says that other workers may be reading the shared boards.
	Postponing bool

	// Pops and Writes are the changes to shared boards that wait for the frame's
	// end. Every lane's pops go first, since they name places in the stacks as
	// those were when the frame began.
	Pops, Writes Changes
	// Decisions follow all of those, and so can weigh one member's against another's.
	Decisions Changes
	// Index is the lane's place among the crowd's.
	Index int
	// Clock is nil unless the crowd lets its members sleep. First is the index of the first of Brains.
	Clock  *Clock
	Brains Row
	First  int

	// Reloading is the member that the crowd is reloading. Its report is wanted only if something starts fresh.
	Reloading *State

	Boards any // the crowd's, as a *[]*brain.Board
	Block  any // the crowd's own business
}

// Namer is a [Lane.Block] that can describe a member for people.
type Namer interface {
	Name(*State) string
	// WhyAwake returns what would keep it awake even if it were idle, or nothing.
	WhyAwake(*State) string
}

// Allowance returns how many states a search may expand now. Outside a crowd
// there is no limit.
func (s *State) Allowance() int {
	if s.Lane == nil {
		return math.MaxInt
	}
	return s.Lane.Left
}

// Room returns by how many bytes a search may grow now, or zero if there is no limit.
func (s *State) Room() int {
	if s.Lane == nil {
		return 0
	}
	return s.Lane.Room
}

// Spend records that a search expanded n states, and whether it would have
// expanded more had Allowance let it.
func (s *State) Spend(n int, starved bool) {
	if l := s.Lane; l != nil {
		l.Left -= n
		l.Idle, l.Starved = false, l.Starved || starved
	}
}
