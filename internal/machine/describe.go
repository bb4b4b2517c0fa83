// Package machine is the state machine engine behind packages fsm and hfsm.
//
// Each state is a node of the brain, so the active states are simply the
// running ones. Beneath a state come its behaviour, then its interruptions, and
// then its child states. The machine's own node stands for the root state.
package machine

import (
	"time"

	"github.com/wits/wits/internal/erased"
)

// Kind is a sort of state.
type Kind uint8

// The kinds.
const (
	Leaf Kind = iota
	Group
	Parallel
	Final
	Failed
	History
	DeepHistory
)

func (k Kind) final() bool   { return k == Final || k == Failed }
func (k Kind) history() bool { return k == History || k == DeepHistory }

func (k Kind) String() string {
	return [...]string{"state", "group", "parallel", "final", "final", "history", "history"}[k]
}

// Trigger is what makes a transition fire.
type Trigger uint8

// The triggers. Those up to OnFinish are polled.
const (
	When Trigger = iota
	After
	OnSuccess
	OnFailure
	OnFinish
	OnEvent
	Eventless
	Initial
)

// State describes a state.
type State struct {
	name, source string
	kind         Kind
	behaviour    erased.Behaviour
	children     []*State
	enter, exit  []func(*erased.Context)
	transitions  []*Transition
	deferral     *Transition // for the events that it keeps, if any
}

// Transition describes a transition.
type Transition struct {
	trigger Trigger
	events  []string
	exact   bool // the events are whole names, not prefixes or wildcards
	delay   erased.Setting[time.Duration]
	guards  []erased.Condition
	targets []*State

	before, effects, after []func(*erased.Context)

	forced, internal, unpaused bool
	defers                     bool // see defer.go
	interrupts, restarts       bool
	interruption               erased.Behaviour
}

// NewState returns a state with no behaviour.
func NewState(kind Kind, name string, children []*State) *State {
	return &State{kind: kind, name: name, children: children}
}

// SetSource records where the state was written.
func (s *State) SetSource(source string) { s.source = source }

// SetBehaviour gives the state its behaviour.
func (s *State) SetBehaviour(b erased.Behaviour) { s.behaviour = b }

// OnEnter adds an entry hook.
func (s *State) OnEnter(hook func(*erased.Context)) { s.enter = append(s.enter, hook) }

// OnExit adds an exit hook.
func (s *State) OnExit(hook func(*erased.Context)) { s.exit = append(s.exit, hook) }

// Add adds a transition out of the state.
func (s *State) Add(trigger Trigger) *Transition {
	t := &Transition{trigger: trigger}
	s.transitions = append(s.transitions, t)
	return t
}

// After adds a transition that fires after a delay.
func (s *State) After(d erased.Setting[time.Duration]) *Transition {
	t := s.Add(After)
	t.delay = d
	return t
}

// On adds a transition that fires on any of the events.
func (s *State) On(events ...string) *Transition {
	t := s.Add(OnEvent)
	t.events = append(t.events, events...)
	return t
}

// KeepEvents adds events for the state to keep until they can be heard in it.
func (s *State) KeepEvents(events ...string) {
	if s.deferral == nil {
		s.deferral = &Transition{trigger: OnEvent, defers: true, before: []func(*erased.Context){keepEvent}}
	}
	s.deferral.events = append(s.deferral.events, events...)
}

// If adds a guard.
func (t *Transition) If(cond erased.Condition) { t.guards = append(t.guards, cond) }

// GoTo adds a target.
func (t *Transition) GoTo(target *State) { t.targets = append(t.targets, target) }

// Do adds an effect, which is called between the exits and the entries.
func (t *Transition) Do(effect func(*erased.Context)) { t.effects = append(t.effects, effect) }

// Before adds a callback for before the exits.
func (t *Transition) Before(call func(*erased.Context)) { t.before = append(t.before, call) }

// Afterwards adds a callback for after the entries.
func (t *Transition) Afterwards(call func(*erased.Context)) { t.after = append(t.after, call) }

// Exact makes the transition's events match only whole names.
func (t *Transition) Exact() { t.exact = true }

// Force makes the transition ignore windows and suspensions.
func (t *Transition) Force() { t.forced = true }

// Unpaused has the transition's delay count suspensions too.
func (t *Transition) Unpaused() { t.unpaused = true }

// Internal keeps the transition from leaving its source.
func (t *Transition) Internal() { t.internal = true }

// Interrupt makes the transition run a behaviour in place of its source's.
func (t *Transition) Interrupt(b erased.Behaviour) {
	t.interrupts, t.interruption = true, b
}

// Restart makes an interruption abort what it interrupts instead of freezing it.
func (t *Transition) Restart() { t.restarts = true }
