package run

import (
	"reflect"
	"unsafe"
)

// Invariant: a brain.Board begins with the field that ServiceOf points to, which its tests check.
// So a pointer to a board is also one to that field.

// ServiceOf returns the field of a *brain.Board for a service, such as a pool of workers.
// A service comes to brains on a board, so that sharing the board is all that the game does.
func ServiceOf[B any, P interface {
	*B
	Err() error
}](board P) *any {
	return (*any)(unsafe.Pointer(board))
}

// Services visits those on a brain's own boards, and then those on its crowd's.
func (s *State) Services(yield func(any) bool) {
	var lists [2]any
	if s.Extra != nil {
		lists[0] = s.Extra.Boards
	}
	if s.Lane != nil {
		lists[1] = s.Lane.Boards
	}
	for _, boards := range lists {
		if boards == nil {
			continue
		}
		for _, service := range *(*[]*any)(reflect.ValueOf(boards).UnsafePointer()) {
			if *service != nil && !yield(*service) {
				return
			}
		}
	}
}

// Hook is a callback that few nodes have.
type Hook struct {
	Node int32
	Call func(*State)
}

// OnRejoin has [Rejoin] call the node being built while that is running. There is no
// agent, and the call must not change the brain. A node that has a [Client] must ask for this.
func (d *Draft) OnRejoin(call func(*State)) {
	hook := Hook{d.Node, call}
	d.Finish = append(d.Finish, func(p *Program) { p.Rejoins = append(p.Rejoins, hook) })
}

// RejoinRuns calls the hooks of the running nodes of the State's program.
func RejoinRuns(s *State) {
	for _, hook := range s.Prog.Rejoins {
		if s.Started(hook.Node) {
			callAs(s, hook.Node, hook.Call)
		}
	}
}

// Ties are what services keep about one brain. They are not part of its state. Those of
// a crowd's member belong to its seat, so they outlast a removal that is rolled back.
type Ties struct {
	Clients []Client
	// Generation is that of the member in the seat, and Resets counts the brain's Resets.
	// A Restore takes both back, so they tell a frame that is played again from the
	// frame of the same number in another life.
	Generation, Resets uint32
	// Spare marks a brain that is only loaded to be copied, and so must start no work.
	Spare bool
}

// Client is one service's record of what a brain's runs want from it.
type Client interface {
	// Replacing says that the runs are gone, with no End.
	Replacing()
	// Replaced follows once the runs that took their place have rejoined. The State is
	// nil if there are none, because the member has left its seat.
	Replaced(s *State)
}

// Tied is a [Lane.Block] or an [Extra.Owner] that keeps Ties.
type Tied interface {
	// Ties may return nil unless create is set.
	Ties(s *State, create bool) *Ties
}

// TiesOf returns a brain's ties. They are nil for one that has never had a board, and
// may be for any other unless create is set.
func TiesOf(s *State, create bool) *Ties {
	if !create && !s.Prog.usesServices() {
		return nil
	}
	return tiesOf(s, create)
}

// usesServices reports whether a run may have a hook, so that other brains pay nothing for ties.
func (p *Program) usesServices() bool { return p.Rejoins != nil || p.Sites != nil }

func tiesOf(s *State, create bool) *Ties {
	var keeper any
	if s.Lane != nil {
		keeper = s.Lane.Block
	} else if s.Extra != nil {
		keeper = s.Extra.Owner
	}
	if tied, ok := keeper.(Tied); ok {
		return tied.Ties(s, create)
	}
	return nil
}

// Rejoin tells the services what a brain wants, after its state or its boards have
// been replaced with no callback. It does nothing in the middle of a call.
func Rejoin(s *State) {
	if s.Flags&Busy != 0 || !s.Prog.usesServices() {
		return
	}
	ties := TiesOf(s, false)
	if ties != nil && ties.Spare {
		return
	}
	ties.replacing()
	EachRunning(s, RejoinRuns)
	ties.replaced(s)
}

// Vacate tells the services that a member is about to leave its seat.
func Vacate(s *State) {
	if ties := TiesOf(s, false); ties != nil {
		ties.replacing()
		ties.replaced(nil)
		ties.Resets = 0
	}
}

// Renew is [Rejoin] for a brain that has been made new again.
func Renew(s *State) {
	if ties := TiesOf(s, s.Prog.usesServices()); ties != nil {
		ties.Resets++
	}
	Rejoin(s)
}

func (t *Ties) replacing() {
	if t != nil {
		for _, client := range t.Clients {
			client.Replacing()
		}
	}
}

func (t *Ties) replaced(s *State) {
	if t != nil {
		for _, client := range t.Clients {
			client.Replaced(s)
		}
	}
}
