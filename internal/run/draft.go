package run

import (
	"reflect"

	"github.com/wits/wits/internal/value"
)

// Draft is a program while it is being built.
type Draft struct {
	Infos []*Info // one for each node added so far
	Slots []*Slot
	Node  int32 // the node being built
	Depth int   // how many behaviours and conditions are being built, one inside another
	// Enclosing holds what the hosts on the way down to Node have left for their
	// descendants to find, outermost first.
	Enclosing []any
	Events    Mentions
	Warnings  []Warning
	// Entry is set by the root of a program that is to be a guest.
	Entry *Entry
	// timedFrom is one more than the outermost node being built that has called TimeRuns, or zero.
	timedFrom int32
	// Finish is called in order once every node is built and every slot has its
	// offset, unless there were mistakes.
	Finish []func(*Program)
}

// Warning is one about any node. Source, if it is set, is more exact than the node's own.
type Warning struct {
	Node         int32
	Source, Text string
}

// Info is what the paradigms and the core tell each other about a node beyond
// the public Node.
type Info struct {
	// Latches keeps a finished root running, so that it is not started again.
	Latches bool
	// Vigilant nodes hear events even while they are suspended, and even when
	// the event was taken beneath them. Sorting that out is their own business.
	Vigilant bool
	// PollsSuspended has the core call a suspended node's Update at the end of each
	// frame, and ignore the result.
	PollsSuspended bool
	// Reaction is set by a host on a child that it runs while the others are suspended.
	Reaction bool
	// React is set by a host that has an Instant reaction. See [Callbacks].
	React func(s *State, event string)
	// Purpose may be set by a host on a child.
	Purpose *Purpose
	// Concurrent is set by a host on a child that it runs alongside the others.
	Concurrent bool
	// Reactive nodes hold their running child whenever it has an open window.
	Reactive bool
	// Insistent nodes hear an event even when it was taken beneath them.
	Insistent bool
	// Selective nodes take no event that [Draft.Hears] has not been told of.
	Selective bool
	// Passive nodes have no Update: their host starts them by hand.
	Passive bool
	// Keeper is set by [Draft.Keeps].
	Keeper *Keeper
	// Site is set by [Draft.Hosts].
	Site *Site
	// Bindings are the variables of the node's scope, as Builder.Scope adds them.
	Bindings []Binding
	// Call is a *syntax.Call, if a file made the node from a name that the game registered.
	Call any

	Claims
	claimsOf  Func
	stopwatch *Slot
	Watched   bool // a [Watch] calls it while it is not running

	// The core sets the rest when the node is built.

	Update   Func // the node's func(*brain.Context[A]) brain.Status
	Bare     bool // it has no callback but Update and Check, no per-run slot and no scope
	Starts   bool // it has a Start
	Windowed bool // it is a window, or has one beneath it
}

// Binding describes a variable of a scope. Its Value is "{outer}" if it stands
// for another, or else its first value, which is empty if it has none.
type Binding struct {
	Name, Value string
}

// Claims are what is known for certain of one Update function.
type Claims struct {
	// Shortcut describes the node to a host that would rather do its work in
	// line than call it.
	Shortcut any
	// Test marks a node that only looks, and never keeps running. A hold does
	// not keep it from starting.
	Test bool
	// Instant marks a node that always finishes in its first Update.
	Instant bool
	// Skipped is where a node that may be skipped says so. Its Slot is nil for any other.
	Skipped SlotOf[bool]
	// The rest serve warnings.
	NeverSucceeds, NeverFails bool
	Finishes                  bool // it is made to come to an end
	BeginsWithTest            bool // it fails before it has started anything if some condition does
}

// Agent stands for whatever the game's agent points to, if that is a pointer.
type Agent struct{}

// Predicate is the Shortcut of a condition.
type Predicate struct {
	Func Func // func(*brain.Context[A]) bool
	// OfPointer is set if the condition needs only the agent, and that is a pointer.
	// It gives the opposite answer if Negated.
	OfPointer func(*Agent) bool
	Negated   bool
}

// Effect is the Shortcut of an action that always succeeds at once.
type Effect struct {
	Func Func // func(*brain.Context[A])
}

// Self returns the Info of the node being built.
func (d *Draft) Self() *Info { return d.Infos[d.Node] }

// InfoOf returns the Info of a child. The zero child, which is none or stands for
// one past the limits, has a blank one.
func (d *Draft) InfoOf(child int32) *Info {
	if child == 0 {
		return new(Info)
	}
	return d.Infos[child]
}

// ReserveMarks gives the node being built scratch space for n marks. See [State.MarksIn].
func (d *Draft) ReserveMarks(n int, name string) *Slot {
	return d.Reserve(value.Of(reflect.ArrayOf((n+63)/64, reflect.TypeFor[uint64]())), Scratch, name)
}

// Reserve gives the node being built a slot, which starts as zero.
func (d *Draft) Reserve(t *value.Type, life Life, name string) *Slot {
	slot := &Slot{Type: t, Life: life, Name: name, Owner: d.Node, Host: d.Node, reset: clearer(t)}
	d.Slots = append(d.Slots, slot)
	return slot
}

// Add gives the node being built a lasting slot that the first release lacked. While
// it is zero it changes neither a save nor a checksum.
func Add[T any](d *Draft, name string) SlotOf[T] {
	slot := ReserveFor[T](d, Lasting, name)
	slot.Added = true
	return slot
}

// Claim records what is known of the node being built, provided that update, a
// func, turns out to be its Update: a wrapper may yet replace it.
func Claim[F any](d *Draft, update F, claims Claims) {
	self := d.Self()
	self.Claims, self.claimsOf = claims, Erase(update)
}

// Settle records a node's Update, and drops the claims that were made of another.
func (info *Info) Settle(update Func) {
	if info.Update = update; info.claimsOf != update {
		info.Claims = Claims{}
	}
}
