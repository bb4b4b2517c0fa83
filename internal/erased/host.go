package erased

import (
	"time"

	"github.com/wits/wits/brain"
)

// BuildFunc is a behaviour that is only its Build.
type BuildFunc func(*Builder) Node

// Build calls f.
func (f BuildFunc) Build(b *Builder) Node { return f(b) }

// Host adds a child, and returns it and an Update that gives its result.
func Host(b *Builder, behaviour Behaviour) (brain.Child, func(*Context) brain.Status) {
	child := b.Add(behaviour)
	return child, func(c *Context) brain.Status { return c.Run(child) }
}

// WhileChildRuns is the IdleFor of a host that does nothing of its own while a child is running.
func WhileChildRuns(c *Context) time.Duration { return IdleIf(c.Current() != 0) }

// IdleIf returns for how long a node is idle that waits for no time, given whether it is idle at all.
func IdleIf(idle bool) time.Duration {
	if idle {
		return brain.UntilEvent
	}
	return 0
}

// Instant returns the node of a [brain.Do] that has no name, described as it is told.
func Instant(b *Builder, kind string, do func(*Context), params ...brain.Param) Node {
	n := b.Inline(brain.Do("", do))
	n.Kind, n.Params = kind, params
	return n
}

// Test is a compiled condition.
type Test struct {
	Name  string
	Holds Func[bool]
}

// Tests compiles conditions for the node being built.
func Tests(b *Builder, conds []Condition) (list []Test) {
	for _, cond := range conds {
		list = append(list, Test{cond.String(), OfContext(b.Test(cond))})
	}
	return list
}
