package machine

import (
	"strings"
	"time"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// chart is a compiled machine.
type chart[A any] struct {
	root   *state[A]
	states []*state[A] // in document order, from the root
	// at gives, for each node from the root's on, the state that it is or runs in.
	at          []*state[A]
	transitions []*transition[A]

	// unsettled is set until the first Update has looked round, after a start or
	// a patch.
	unsettled brain.Slot[A, bool]
	polledAt  *brain.Slot[A, int64] // the last frame; only if forced transitions are polled
	picks     *run.Slot             // a []pick; only if too many regions for the stack

	polls, eventless, forces, works bool // whether any state does

	// The rest is for a chart that has a path.

	leaves []*state[A] // without the final states
	// hint is the offset of the slot that holds the active leaf's index in leaves.
	// That is not part of the brain's state, so it may be wrong.
	hint uintptr
	wary bool // it has interruptions, or the brain has other listeners
}

type state[A any] struct {
	// The nodes of its child states are [inner, end).
	node, inner, end int32
	kind             Kind
	// heavy says that leaving it or a state above takes more than moves can do.
	heavy       bool
	parent      *state[A]
	enter, exit func(*brain.Context[A])
	handlers    []*transition[A]
	// direct are the handlers of a leaf that, given their first event, just play their moves.
	direct []*transition[A]
	// exits are the moves that leave it and every state above it but the root.
	exits []move[A]
	// pollers and workers are the states from the root down to this one that have
	// polled transitions, and behaviours.
	pollers, workers []*state[A]
	hint             uint32 // a leaf's index in chart.leaves

	polled, eventless []*transition[A]
	initial           *transition[A] // of a group, or the default of a history state
	children          []*state[A]    // without the history states
	histories         []*state[A]

	behaviour     brain.Child
	result        brain.Slot[A, brain.Status]
	interruptions []brain.Child
	interruption  brain.Slot[A, brain.Child] // the one in progress
	pause         brain.Slot[A, brain.Timer] // since the interruptions in progress began

	// done is the event that says that the state has finished, if anything listens.
	done string
	// memory is a history state's record of the child that each group was in.
	memory []memo[A]

	index, last int // its place in chart.states, and that of its last descendant
	name        string
}

type memo[A any] struct {
	of   *state[A]
	slot *run.Slot // a brain.Child
}

type transition[A any] struct {
	events []string // without any ".*"; "" matches every event
	event  string   // the first of them
	// A bare handler needs only its event to be chosen, and a bare polled transition
	// only its guard. A holdable one may then find a window in its way.
	bare, holdable bool
	guard          func(*brain.Context[A]) bool
	source         *state[A]
	// domain is the state that it stays within, or nil if it leaves none. That of
	// an interruption is its source.
	domain *state[A]
	// moves, if it has any, are all that it does once the states beneath its source
	// are left, and hint is that of the leaf in which they end.
	moves []move[A]
	hint  uint32

	before, effect, after func(*brain.Context[A])

	trigger                 Trigger
	exact, forced, restarts bool
	targets                 []*state[A]
	interruption            brain.Child
	delay                   time.Duration
	timer                   brain.Slot[A, brain.Timer]
	index                   int32 // in chart.transitions
	label                   string
}

// contains reports whether other is st or lies beneath it.
func (st *state[A]) contains(other *state[A]) bool {
	return st.index <= other.index && other.index <= st.last
}

// interrupted reports whether the state is in the middle of an interruption.
func (st *state[A]) interrupted(c *brain.Context[A]) bool {
	return st.interruptions != nil && *st.interruption.Get(c) != 0
}

// next returns the first active state whose node is in [from, to), or nil. No
// running behaviour may lie between from and that state.
func (m *chart[A]) next(s *run.State, from, to int32) *state[A] {
	if id := s.Next(from, to); id >= 0 {
		return m.at[id-m.root.node]
	}
	return nil
}

// child returns the first active child of a state, or nil.
func (m *chart[A]) child(s *run.State, st *state[A]) *state[A] { return m.next(s, st.inner, st.end) }

// sibling returns the next active child of a state's parent, or nil.
func (m *chart[A]) sibling(s *run.State, st *state[A]) *state[A] {
	return m.next(s, st.end, st.parent.end)
}

// outcome returns what a group or a parallel state has come to by reaching
// final states, or zero.
func (m *chart[A]) outcome(s *run.State, st *state[A]) brain.Status {
	switch st.kind {
	case Group:
		if child := m.child(s, st); child != nil && child.kind == Final {
			return brain.Success
		} else if child != nil && child.kind == Failed {
			return brain.Failure
		}
	case Parallel:
		all := brain.Success
		for _, region := range st.children {
			switch m.outcome(s, region) {
			case 0:
				return 0
			case brain.Failure:
				all = brain.Failure
			}
		}
		return all
	}
	return 0
}

// matches reports whether an event is one of the transition's.
func (t *transition[A]) matches(event string) bool {
	for _, want := range t.events {
		if len(want) == len(event) {
			if unsafe.StringData(want) == unsafe.StringData(event) || want == event {
				return true
			}
		} else if !t.exact && isPrefix(want, event) {
			return true
		}
	}
	return false
}

// isPrefix reports whether prefix is empty, or is event up to one of its dots.
func isPrefix(prefix, event string) bool {
	return prefix == "" || len(prefix) < len(event) && event[len(prefix)] == '.' && strings.HasPrefix(event, prefix)
}

// allowed tests the transition's guard.
func (t *transition[A]) allowed(c *brain.Context[A], s *run.State) bool {
	s.Node = t.source.node
	return t.guard == nil || t.guard(c)
}

// conflicts reports whether the two transitions act on any of the same states.
func (t *transition[A]) conflicts(other *transition[A]) bool {
	return t.domain != nil && other.domain != nil && (t.domain.contains(other.domain) || other.domain.contains(t.domain))
}

// report tells the observers what became of the transition.
func (t *transition[A]) report(c *brain.Context[A], kind brain.Kind, why string) {
	s := run.Of(c)
	s.Node = t.source.node
	tell := func(about brain.Child) {
		c.Report(about, brain.Record{Kind: kind, Other: int(t.source.node), Label: t.label, Text: why})
	}
	for _, target := range t.targets {
		tell(brain.Child(target.node))
	}
	if t.targets == nil {
		tell(t.interruption)
	}
}
