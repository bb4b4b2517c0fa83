package braintest

import (
	"strings"

	"github.com/wits/wits/brain"
)

// letters holds the letter of each Status at its index.
const letters = "?RSFA"

// Log makes leaves, conditions and hooks that record the calls that they get.
// The zero Log is ready to use, by one goroutine.
type Log[A any] struct {
	calls []string
}

// Take returns the calls since the last Take, in order.
func (l *Log[A]) Take() []string {
	calls := l.calls
	l.calls = nil
	return calls
}

// Hook returns a hook or an effect that records call.
func (l *Log[A]) Hook(call string) func(*brain.Context[A]) {
	return func(*brain.Context[A]) { l.calls = append(l.calls, call) }
}

// Leaf returns a behaviour whose Updates follow a script of R for Running, S for
// Success and F for Failure. "RRS" succeeds on the third, and the last letter
// repeats for ever. The script goes on from run to run, and the place in it is
// part of the brain's state.
//
// It records "start", "update", "suspend" and "resume", and "abort" or "end"
// for an End that is or is not told Aborted, each followed by its name.
func (l *Log[A]) Leaf(name, script string) brain.Behaviour[A] {
	return &leaf[A]{l, name, script}
}

// If returns a condition whose answers follow a script as a Leaf's do, of S for
// true and F for false. It records "test" and its name.
func (l *Log[A]) If(name, script string) brain.Condition[A] {
	return brain.BuildCondition(name, func(b *brain.Builder[A]) func(*brain.Context[A]) bool {
		next, record := scripted(b, name, script, "SF"), l.Hook("test "+name)
		return func(c *brain.Context[A]) bool {
			record(c)
			return next(c) == brain.Success
		}
	})
}

type leaf[A any] struct {
	log          *Log[A]
	name, script string
}

func (l *leaf[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	hook := func(call string) func(*brain.Context[A]) { return l.log.Hook(call + " " + l.name) }
	next, update, abort, end := scripted(b, l.name, l.script, "RSF"), hook("update"), hook("abort"), hook("end")
	return brain.Node[A]{
		Kind: "task", Name: l.name,
		Start: hook("start"), Suspend: hook("suspend"), Resume: hook("resume"),
		Update: func(c *brain.Context[A]) brain.Status {
			update(c)
			return next(c)
		},
		End: func(c *brain.Context[A], how brain.Status) {
			if how == brain.Aborted {
				abort(c)
			} else {
				end(c)
			}
		},
	}
}

// scripted returns a function that gives the results of a script in turn.
func scripted[A any](b *brain.Builder[A], name, script, allowed string) func(*brain.Context[A]) brain.Status {
	if script == "" || strings.Trim(script, allowed) != "" {
		b.Errorf("the script of %s is %q; write one or more of the letters %s", name, script, allowed)
	}
	place := brain.Remember[uint32](b, "script of "+name)
	return func(c *brain.Context[A]) brain.Status {
		at := place.Get(c)
		i := min(*at, uint32(len(script)-1))
		*at = i + 1
		return brain.Status(strings.IndexByte(letters, script[i]))
	}
}
