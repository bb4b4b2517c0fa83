package run

import "unique"

// An Op is one part of a machine's transition, worked out when compiling: a change to
// one word of the running marks, and then a call on behalf of a node.
type Op struct {
	Word      Offset[uint64]
	Keep, Set uint64
	Call      func(*State) // or nil
	Node      int32
}

// Mark does the first half of an op, and reports whether it has a call.
func (op *Op) Mark(s *State) bool {
	word := op.Word.In(s)
	*word, s.Node = *word&op.Keep|op.Set, op.Node
	return op.Call != nil
}

// RunOps does some in order.
func (s *State) RunOps(ops []Op) {
	for i := range ops {
		if op := &ops[i]; op.Mark(s) {
			op.Call(s)
		}
	}
}

// A Route is a transition from a leaf state that needs only its event, and then is just its ops.
type Route struct {
	Signal unique.Handle[string] // the event again
	Event  string
	Ops    []Op
	To     uint32 // the index of the leaf in which the ops end
}

// Routes are those of a machine that has one active leaf at a time.
type Routes struct {
	// Hint is the offset of the slot that holds the active leaf's index.
	// That is not part of the brain's state, so it may be wrong.
	Hint   Offset[uint32]
	Leaves []Leaf
}

// Leaf is one leaf state's part of [Routes].
type Leaf struct {
	Word   Offset[uint64]
	Bit    uint64 // its running mark in that word
	Routes []Route
}

// From returns the routes from the leaf that the hint names, if that is active.
func (r *Routes) From(s *State) []Route {
	if i := uint(*r.Hint.In(s)); i < uint(len(r.Leaves)) {
		if leaf := &r.Leaves[i]; *leaf.Word.In(s)&leaf.Bit != 0 {
			return leaf.Routes
		}
	}
	return nil
}

// RouteFor returns the one of some routes that a signal takes, or nil.
func RouteFor(routes []Route, signal unique.Handle[string]) *Route {
	for i := range routes {
		if routes[i].Signal == signal {
			return &routes[i]
		}
	}
	return nil
}
