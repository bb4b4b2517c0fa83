package brain

import (
	"slices"
	"strings"

	"github.com/wits/wits/internal/run"
)

// maxMadeName is where the name of a combined condition is cut short. Otherwise
// it would double with each And(x, x).
const maxMadeName = 1000

// Condition is a named test of the agent or its world, which must change
// nothing. It serves as a transition's test, a guard or a veto, and as a
// behaviour that succeeds or fails at once. The zero Condition is invalid.
type Condition[A any] struct {
	def *condition[A] `wits:"shared"`
}

type condition[A any] struct {
	name     string
	compound bool // its name needs brackets inside another
	build    func(*Builder[A]) func(*Context[A]) bool
	// plain, if set, gives the same answer as the test, or the opposite if negated.
	plain   func(A) bool
	negated bool
}

// If makes a condition from a function of the agent, such as a method:
//
//	brain.If("sees player", (*Guard).Sees)
func If[A any](name string, holds func(A) bool) Condition[A] {
	return Condition[A]{&condition[A]{name: name, plain: holds, build: func(*Builder[A]) func(*Context[A]) bool {
		if holds == nil {
			return nil
		}
		return func(c *Context[A]) bool { return holds(c.Agent) }
	}}}
}

// IfContext makes a condition that can also read the clock, the blackboard and
// the event being delivered.
func IfContext[A any](name string, holds func(*Context[A]) bool) Condition[A] {
	return BuildCondition(name, func(*Builder[A]) func(*Context[A]) bool { return holds })
}

// BuildCondition makes a condition that has something to do when it is
// compiled, such as declaring the keys that it reads. Build is called once for
// each place where the condition is used, and returns the test.
func BuildCondition[A any](name string, build func(*Builder[A]) func(*Context[A]) bool) Condition[A] {
	return Condition[A]{&condition[A]{name: name, build: build}}
}

// Not holds when cond does not.
func Not[A any](cond Condition[A]) Condition[A] {
	not := BuildCondition(shorten("not "+cond.operand(), maxMadeName), func(b *Builder[A]) func(*Context[A]) bool {
		test := b.Test(cond)
		return func(c *Context[A]) bool { return !test(c) }
	})
	if cond.def != nil {
		not.def.plain, not.def.negated = cond.def.plain, !cond.def.negated
	}
	return not
}

// And holds when all of the conditions do. It stops at the first that does not.
func And[A any](conds ...Condition[A]) Condition[A] { return combine("and", false, conds) }

// Or holds when any of the conditions does. It stops at the first that does.
func Or[A any](conds ...Condition[A]) Condition[A] { return combine("or", true, conds) }

func combine[A any](word string, decisive bool, conds []Condition[A]) Condition[A] {
	conds = slices.Clone(conds)
	if len(conds) == 1 {
		return conds[0]
	}
	names := make([]string, len(conds))
	for i, cond := range conds {
		names[i] = cond.operand()
	}
	name := shorten(strings.Join(names, " "+word+" "), maxMadeName)
	if name == "" {
		name = word
	}
	whole := BuildCondition(name, func(b *Builder[A]) func(*Context[A]) bool {
		if len(conds) == 0 {
			b.Errorf("%q has no conditions to combine; give at least one", word)
		}
		tests := make([]func(*Context[A]) bool, len(conds))
		for i, cond := range conds {
			tests[i] = b.Test(cond)
		}
		return func(c *Context[A]) bool {
			for _, test := range tests {
				if test(c) == decisive {
					return decisive
				}
			}
			return !decisive
		}
	})
	whole.def.compound = true
	return whole
}

// String returns the condition's name.
func (cond Condition[A]) String() string {
	if cond.def == nil {
		return ""
	}
	return cond.def.name
}

func (cond Condition[A]) operand() string {
	if cond.def != nil && cond.def.compound {
		return "(" + cond.def.name + ")"
	}
	return cond.String()
}

// Build makes the condition a leaf.
func (cond Condition[A]) Build(b *Builder[A]) Node[A] {
	test := b.Test(cond)
	update := func(c *Context[A]) Status { return statusOf(test(c)) }
	claims := run.Claims{Test: true, Finishes: true}
	if d := cond.def; d != nil && d.plain != nil {
		claims.Shortcut = run.Predicate{Func: d.plain, Negated: d.negated}
	}
	run.Claim(&b.draft, update, claims)
	return Node[A]{Kind: "condition", Name: cond.String(), Update: update}
}

// Test compiles a condition for the node being built to call. Observers are
// told of each answer.
func (b *Builder[A]) Test(cond Condition[A]) func(*Context[A]) bool {
	never := func(*Context[A]) bool { return false }
	d := cond.def
	switch b.tests++; {
	case b.overflowed:
	case b.tests > maxTests:
		b.overflow("there are more than %d conditions, counting each use and each part; split the brain", maxTests)
	case b.depth == maxDepth:
		b.overflow("conditions and behaviours nest more than %d deep, or a condition contains itself; flatten it", maxDepth)
	}
	if b.overflowed {
		return never
	}
	if d == nil {
		b.Errorf("the condition is missing; make one with brain.If")
		return never
	}
	if d.name == "" {
		b.Errorf("a condition has no name; give one, so that explanations can mention it")
	}
	var test func(*Context[A]) bool
	if d.build != nil {
		b.depth++
		test = d.build(b)
		b.depth--
	}
	if test == nil {
		b.Errorf("the condition %q has no function; give one", d.name)
		return never
	}
	name := d.name
	b.info().Conditions = append(b.info().Conditions, name)

	const watched = run.Observed | run.Overridden
	if plain, negated := d.plain, d.negated; plain != nil {
		return func(c *Context[A]) bool {
			if c.s.Flags&watched != 0 {
				return c.tested(name, test(c))
			}
			return plain(c.Agent) != negated
		}
	}
	return func(c *Context[A]) bool {
		if c.s.Flags&watched != 0 {
			return c.tested(name, test(c))
		}
		return test(c)
	}
}

// tested reports a condition's answer, and returns the one that counts.
func (c *Context[A]) tested(name string, holds bool) bool {
	r := Record{Kind: Tested, Label: name}
	if forced, ok := c.ext.overrides.Conditions[name]; ok {
		holds, r.Text = forced, "overridden"
	}
	r.Status = statusOf(holds)
	c.Report(0, r)
	return holds
}
