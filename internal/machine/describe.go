// Package machine is the state machine engine behind packages fsm and hfsm.
//
// Each state is a node of the brain, so the active states are simply the
// running ones. Beneath a state come its behaviour, then its interruptions, and
// then its child states. The machine's own node stands for the root state.
package machine

import (
	"time"

	"github.com/wits/wits/brain"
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

// State describes a state. The fields are unexported because fsm.State shares them.
type State[A any] struct {
	name, source string
	kind         Kind
	behaviour    brain.Behaviour[A]
	children     []*State[A]
	enter, exit  []func(*brain.Context[A])
	transitions  []*Transition[A]
}

// Transition describes a transition.
type Transition[A any] struct {
	trigger Trigger
	events  []string
	exact   bool // the events are whole names, not prefixes or wildcards
	delay   time.Duration
	guards  []brain.Condition[A]
	targets []*State[A]

	before, effects, after []func(*brain.Context[A])

	forced, internal     bool
	interrupts, restarts bool
	interruption         brain.Behaviour[A]
}

// NewState returns a state with no behaviour.
func NewState[A any](kind Kind, name string, children []*State[A]) *State[A] {
	return &State[A]{kind: kind, name: name, children: children}
}

// SetSource records where the state was written.
func (s *State[A]) SetSource(source string) { s.source = source }

// SetBehaviour gives the state its behaviour.
func (s *State[A]) SetBehaviour(b brain.Behaviour[A]) { s.behaviour = b }

// OnEnter adds an entry hook.
func (s *State[A]) OnEnter(hook func(*brain.Context[A])) { s.enter = append(s.enter, hook) }

// OnExit adds an exit hook.
func (s *State[A]) OnExit(hook func(*brain.Context[A])) { s.exit = append(s.exit, hook) }

// Add adds a transition out of the state.
func (s *State[A]) Add(trigger Trigger) *Transition[A] {
	t := &Transition[A]{trigger: trigger}
	s.transitions = append(s.transitions, t)
	return t
}

// After adds a transition that fires after a delay.
func (s *State[A]) After(d time.Duration) *Transition[A] {
	t := s.Add(After)
	t.delay = d
	return t
}

// On adds a transition that fires on any of the events.
func (s *State[A]) On(events ...string) *Transition[A] {
	t := s.Add(OnEvent)
	t.events = append(t.events, events...)
	return t
}

// If adds a guard.
func (t *Transition[A]) If(cond brain.Condition[A]) { t.guards = append(t.guards, cond) }

// GoTo adds a target.
func (t *Transition[A]) GoTo(target *State[A]) { t.targets = append(t.targets, target) }

// Do adds an effect, which is called between the exits and the entries.
func (t *Transition[A]) Do(effect func(*brain.Context[A])) { t.effects = append(t.effects, effect) }

// Before adds a callback for before the exits.
func (t *Transition[A]) Before(call func(*brain.Context[A])) { t.before = append(t.before, call) }

// Afterwards adds a callback for after the entries.
func (t *Transition[A]) Afterwards(call func(*brain.Context[A])) { t.after = append(t.after, call) }

// Exact makes the transition's events match only whole names.
func (t *Transition[A]) Exact() { t.exact = true }

// Force makes the transition ignore windows and suspensions.
func (t *Transition[A]) Force() { t.forced = true }

// Internal keeps the transition from leaving its source.
func (t *Transition[A]) Internal() { t.internal = true }

// Interrupt makes the transition run a behaviour in place of its source's.
func (t *Transition[A]) Interrupt(b brain.Behaviour[A]) {
	t.interrupts, t.interruption = true, b
}

// Restart makes an interruption abort what it interrupts instead of freezing it.
func (t *Transition[A]) Restart() { t.restarts = true }
