package bt

import (
	"fmt"
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Send queues an event for the agent's own brain, as [brain.Context.Send] does,
// and succeeds.
func Send[A any](event string) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		return effect(b, "send", func(c *brain.Context[A]) { c.Send(event) }, eventParam(b, event))
	})
}

// SendValue is [Send] with the value of a variable. It fails, and sends nothing,
// if the variable is not set.
func SendValue[A, T any](event string, from brain.Key[T]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		deep := value.For[T]().Deep
		return withValue(b, "send value", from, func(c *brain.Context[A], v T) {
			// The event may be delivered after the variable has been edited.
			if !deep {
				c.SendValue(event, v)
			} else if own, err := value.CopyOf(v); err != nil {
				c.Fault(fmt.Errorf("cannot send %q: %w", event, err))
			} else {
				c.SendValue(event, own)
			}
		}, eventParam(b, event))
	})
}

// WaitForEvent keeps running until the event comes, takes it, and succeeds on
// the next Update. It hears only what comes while it runs and is not suspended.
//
// Names match as a machine's do: "hit" also matches "hit.heavy", and "*" matches
// every event.
func WaitForEvent[A any](event string) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		return listen(b, "wait for event", event, func(*brain.Context[A], brain.Event) bool { return true })
	})
}

// Receive is [WaitForEvent] that also sets a variable to the event's value. An
// event with no value clears the variable. One with a value of another type is a
// fault, and is not taken.
func Receive[A, T any](event string, to brain.Key[T]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		b.Writes(to)
		return listen(b, "receive", event, func(c *brain.Context[A], e brain.Event) bool {
			switch v, ok := e.Value.(T); {
			case ok:
				to.Set(c, v)
			case e.Value == nil:
				to.Clear(c)
			default:
				c.Fault(fmt.Errorf("the value of the event %q has type %T, and the key %q is for %v; send that type", e.Name, e.Value, to, reflect.TypeFor[T]()))
				return false
			}
			return true
		}, keyParam("to", to))
	})
}

// listen makes a leaf that waits for the first matching event that accept takes.
func listen[A any](b *brain.Builder[A], kind, event string, accept func(*brain.Context[A], brain.Event) bool, params ...brain.Param) brain.Node[A] {
	wanted, heard := patternOf(b, event), brain.Reserve[bool](b, "heard")
	return claim(b, run.Claims{NeverFails: true}, brain.Node[A]{
		Kind: kind, Params: append([]brain.Param{eventParam(b, event)}, params...),
		Update: func(c *brain.Context[A]) brain.Status { return succeedIf(*heard.Get(c)) },
		Hear: func(c *brain.Context[A], e brain.Event) bool {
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

func patternOf[A any](b *brain.Builder[A], event string) pattern {
	prefix, ok := run.Prefix(event)
	if !ok {
		b.Errorf("there is a * inside the event %q; %s", event, run.PatternRemedy)
	}
	return pattern(prefix)
}

func (p pattern) matches(event string) bool {
	return event == string(p) || run.Continues(string(p), event)
}

func eventParam[A any](b *brain.Builder[A], event string) brain.Param {
	if event == "" {
		b.Errorf("the event has no name; give one")
	}
	return brain.Param{Name: "event", Value: event}
}
