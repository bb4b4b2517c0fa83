package erased

import "github.com/wits/wits/brain"

// BuildFunc is a behaviour that is only its Build.
type BuildFunc func(*Builder) Node

// Build calls f.
func (f BuildFunc) Build(b *Builder) Node { return f(b) }

// Host adds a child, and returns it and an Update that gives its result.
func Host(b *Builder, behaviour Behaviour) (brain.Child, func(*Context) brain.Status) {
	child := b.Add(behaviour)
	return child, func(c *Context) brain.Status { return c.Run(child) }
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
