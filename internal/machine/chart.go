package machine

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// chart is a compiled machine.
type chart struct {
	root   *state
	states []*state // in document order, from the root
	// at gives, for each node from the root's on, the state that it is or runs in.
	at          []*state
	transitions []*transition

	// unsettled is set until the first Update has looked round, after a start or
	// a patch.
	unsettled brain.Slot[erased.Agent, bool]
	polledAt  *brain.Slot[erased.Agent, int64] // the last frame; only if forced transitions are polled
	// streak is there if polledAt is.
	streak run.SlotOf[streak]
	picks  run.SlotOf[[]pick] // only if too many regions for the stack
	// cutOff is described at [chart.deliver]. Only a machine that polls, and has a host, has it.
	cutOff   *run.SlotOf[bool]
	progress *run.Slot // see [progress]; only if it polls, and has regions or interruptions

	// These say whether any state has such a thing.
	polls, eventless, forces, works, keeps, regions, interrupts bool
	pollsForced, defers                                         bool
	pollsEffects                                                bool // or interruptions to repeat

	// The rest is for a chart that has a path.

	leaves         []*state   // without the final states
	routes         run.Routes // from each of those
	mayBeDisturbed bool       // it has interruptions, or the brain has other listeners
}

type state struct {
	// The nodes of its child states are [inner, end).
	node, inner, end int32
	kind             Kind
	// irregular says that it, or a state above, has polled transitions that the
	// Update of path.go cannot take.
	irregular bool
	// slowToLeave says that leaving it or a state above takes more than ops can do.
	slowToLeave bool
	parent      *state
	enter, exit func(*erased.Context)
	handlers    []*transition
	// exits are the ops that leave it and every state above it but the root.
	exits []run.Op
	// pollOrder has the polled transitions of a leaf and the states above it, by rank.
	pollOrder [][]*transition
	workers   []*state // those from the root down to this one that have behaviours
	hint      uint32   // a leaf's index in chart.leaves

	// Each polled transition is in one of these three, in the order written.
	effects, forced, unforced []*transition

	instants  []*transition // the handlers whose reactions are known to finish at once
	delays    []*transition // the Afters among the polled ones
	keepers   []*transition // the Whens among them that lead down; see [chart.keeper]
	eventless []*transition // forced ones first, as in handlers
	initial   *transition   // of a group, or the default of a history state
	children  []*state      // without the history states
	histories []*state

	behaviour     brain.Child
	result        brain.Slot[erased.Agent, brain.Status]
	interruptions []brain.Child
	interruption  brain.Slot[erased.Agent, brain.Child] // the one in progress
	pause         brain.Slot[erased.Agent, brain.Timer] // since the interruptions in progress began
	// spent says that the interruption has run to its end, and that its condition
	// still held. Only a state with an interruption on a condition has it.
	spent *brain.Slot[erased.Agent, bool]
	// resumed says that the state has had no update since an interruption. Only a
	// state with an interruption on a delay has it.
	resumed *run.SlotOf[bool]

	// done is the event that says that the state has finished, if anything listens.
	done string
	// memory is a history state's record of the child that each group was in.
	memory []historySlot

	index, last int // its place in chart.states, and that of its last descendant
	name        string
}

// historySlot is where a history state keeps the child that one group was in.
type historySlot struct {
	of   *state
	slot run.SlotOf[brain.Child]
}

type transition struct {
	events []string // without any ".*"; "" matches every event
	// A bare handler needs only its event to be chosen, and a bare polled transition
	// only its guard. A holdable one may then find a window in its way.
	bare, holdable bool
	guard          func(*erased.Context) bool
	source         *state
	// domain is the state that it stays within, or nil if it leaves none. That of
	// an interruption is its source.
	domain *state
	// ops, if it has any, are all that it does once the states beneath its source
	// are left, and hint is that of the leaf in which they end.
	ops  []run.Op
	hint uint32

	before, effect, after func(*erased.Context)

	trigger                 Trigger
	exact, forced, restarts bool
	unpaused, defers        bool
	targets                 []*state
	interruption            brain.Child
	delay                   *erased.Setting[time.Duration]
	timer                   brain.Slot[erased.Agent, brain.Timer]
	index                   int32  // in chart.transitions
	label, condition        string // the names of its trigger and guard together, and of the guard
}

// contains reports whether other is st or lies beneath it.
func (st *state) contains(other *state) bool {
	return st.index <= other.index && other.index <= st.last
}

// polled returns the polled transitions of the state, in the order that they are tested.
func (st *state) polled() []*transition { return slices.Concat(st.effects, st.forced, st.unforced) }

// reach returns the state that a target speaks for: itself, or a history's parent.
func (st *state) reach() *state {
	if st.kind.history() {
		return st.parent
	}
	return st
}

// interrupted reports whether the state is in the middle of an interruption.
func (st *state) interrupted(c *erased.Context) bool {
	return st.interruptions != nil && *st.interruption.Get(c) != 0
}

// next returns the first active state whose node is in [from, to), or nil. No
// running behaviour may lie between from and that state.
func (m *chart) next(s *run.State, from, to int32) *state {
	if id := s.Next(from, to); id >= 0 {
		return m.at[id-m.root.node]
	}
	return nil
}

// child returns the first active child of a state, or nil.
func (m *chart) child(s *run.State, st *state) *state { return m.next(s, st.inner, st.end) }

// sibling returns the next active child of a state's parent, or nil.
func (m *chart) sibling(s *run.State, st *state) *state {
	return m.next(s, st.end, st.parent.end)
}

// outcome returns what a group or a parallel state has come to by reaching
// final states, or zero.
func (m *chart) outcome(s *run.State, st *state) brain.Status {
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
func (t *transition) matches(event string) bool {
	for _, want := range t.events {
		if len(want) == len(event) {
			if run.SameString(want, event) || want == event {
				return true
			}
		} else if !t.exact && run.Continues(want, event) {
			return true
		}
	}
	return false
}

// allowed tests the transition's guard.
func (t *transition) allowed(c *erased.Context, s *run.State) bool {
	s.Node = t.source.node
	return t.guard == nil || t.guard(c)
}

// conflicts reports whether the two transitions act on any of the same states.
func (t *transition) conflicts(other *transition) bool {
	return t.domain != nil && other.domain != nil && (t.domain.contains(other.domain) || other.domain.contains(t.domain))
}

// report tells the observers what became of the transition.
func (t *transition) report(c *erased.Context, kind brain.Kind, why string) {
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
