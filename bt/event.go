package bt

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Send queues an event for the agent's own brain, as [brain.Context.Send] does,
// and succeeds.
func Send[A any](event string) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](sending(event))
}

type sending string

func (event sending) Build(b *erased.Builder) erased.Node {
	run.DraftOf(b).Sends(string(event))
	return erased.Instant(b, "send", func(c *erased.Context) { c.Send(string(event)) }, eventParam(b, string(event)))
}

// SendValue is [Send] with the value of a variable. It fails, and sends nothing,
// if the variable is not set.
func SendValue[A, T any](event string, from brain.Key[T]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](sendingValue{event, erased.KeyOf(from)})
}

type sendingValue struct {
	event string
	from  erased.Key
}

func (s sendingValue) Build(b *erased.Builder) erased.Node {
	run.DraftOf(b).Sends(s.event)
	return withValue(b, "send value", s.from, func(c *erased.Context, v value.Ref) {
		if v.Type().Deep {
			// The event may be delivered after the variable has been edited.
			var err error
			if v, err = v.Clone(); err != nil {
				c.Fault(fmt.Errorf("cannot send %q: %w", s.event, err))
				return
			}
		}
		c.SendValue(s.event, s.from.Interface(v))
	}, eventParam(b, s.event))
}

// WaitForEvent keeps running until the event comes, takes it, and succeeds on
// the next Update. It hears only what comes while it runs and is not suspended;
// see [KeepEvents] for the rest.
//
// Names match as a machine's do: "hit" also matches "hit.heavy", and "*" matches
// every event.
func WaitForEvent[A any](event string) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](awaiting(event))
}

type awaiting string

func (event awaiting) Build(b *erased.Builder) erased.Node {
	return listen(b, "wait for event", string(event), func(*erased.Context, brain.Event) bool { return true })
}

// Receive is [WaitForEvent] that also sets a variable to the event's value. An
// event with no value clears the variable. One with a value of another type is a
// fault, and is not taken.
func Receive[A, T any](event string, to brain.Key[T]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](receiving{event, erased.KeyOf(to)})
}

type receiving struct {
	event string
	to    erased.Key
}

func (r receiving) Build(b *erased.Builder) erased.Node {
	b.Writes(r.to.Declared)
	return listen(b, "receive", r.event, func(c *erased.Context, e brain.Event) bool {
		if !r.to.Take(run.Of(c), e.Value) {
			c.Fault(fmt.Errorf("the value of the event %q has type %T, and the key %q is for %v; send that type", e.Name, e.Value, r.to, r.to.Type()))
			return false
		}
		return true
	}, keyParam("to", r.to))
}

// listen makes a leaf that waits for the first matching event that accept takes.
func listen(b *erased.Builder, kind, event string, accept func(*erased.Context, brain.Event) bool, params ...brain.Param) erased.Node {
	wanted, heard := patternOf(b, event), brain.Reserve[bool](b, "heard")
	mentions := run.DraftOf(b).Events.Heard
	mentions[len(mentions)-1].Waits = true
	return claim(b, run.Claims{NeverFails: true}, erased.Node{
		Kind: kind, Params: append([]brain.Param{eventParam(b, event)}, params...),
		Update:  func(c *erased.Context) brain.Status { return succeedIf(*heard.Get(c)) },
		IdleFor: func(c *erased.Context) time.Duration { return erased.IdleIf(!*heard.Get(c)) },
		Hear: func(c *erased.Context, e brain.Event) bool {
			if *heard.Get(c) || !wanted.matches(e.Name) || !accept(c, e) {
				return false
			}
			*heard.Get(c) = true
			return true
		},
	})
}

// pattern is what an event must be, or begin with up to a dot.
type pattern string

func patternOf(b *erased.Builder, event string) pattern {
	prefix := prefixOf(b, event)
	run.DraftOf(b).Hears(prefix)
	run.DraftOf(b).Self().Selective = true
	return pattern(prefix)
}

func prefixOf(b *erased.Builder, event string) string {
	prefix, ok := run.Prefix(event)
	if !ok {
		b.Errorf("there is a * inside the event %q; %s", event, run.PatternRemedy)
	}
	return prefix
}

func (p pattern) matches(event string) bool { return run.Matches(string(p), event) }

func eventParam(b *erased.Builder, event string) brain.Param {
	if event == "" {
		b.Errorf("the event has no name; give one")
	}
	return brain.Param{Name: "event", Value: event}
}
