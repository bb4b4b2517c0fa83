package brain

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/wits/wits/brain/internal/show"
	"github.com/wits/wits/internal/run"
)

// maxMadeName is where the name of a combined condition is cut short. Otherwise
// it would double with each And(x, x).
const maxMadeName = 1000

// Condition is a named test of the agent or its world, which must change
// nothing. It serves as a transition's test, a guard or a veto, and as a
// behaviour that succeeds or fails at once. The zero Condition is invalid.
type Condition[A any] struct {
	def *conditionOf[A] `wits:"shared"`
}

// conditionOf keeps one agent's Condition from being converted to another's.
type conditionOf[A any] condition

func typed[A any](d *condition) Condition[A] { return Condition[A]{(*conditionOf[A])(d)} }

// condition is a Condition for any type of agent. It is nil for the zero one.
type condition struct {
	name     string
	compound bool // its name needs brackets inside another
	build    func(*builder) func(*core) bool

	// ofPointer is as in run.Predicate.
	ofPointer func(*run.Agent) bool
	negated   bool
}

// watched are the flags under which each answer goes through core.tested.
const watched = run.Observed | run.Overridden | run.Sampled

// If makes a condition from a function of the agent, such as a method:
//
//	brain.If("sees player", (*Guard).Sees)
func If[A any](name string, holds func(A) bool) Condition[A] {
	if holds == nil {
		return typed[A](&condition{name: name})
	}
	d := fixedCondition(name, func(c *core) bool { return holds(agentOf[A](c)) })
	if reflect.TypeFor[A]().Kind() == reflect.Pointer {
		d.ofPointer = run.As[func(*run.Agent) bool](run.Erase(holds))
	}
	return typed[A](d)
}

// IfContext makes a condition that can also read the clock, the blackboard and
// the event being delivered.
func IfContext[A any](name string, holds func(*Context[A]) bool) Condition[A] {
	return typed[A](fixedCondition(name, run.As[func(*core) bool](run.Erase(holds))))
}

func fixedCondition(name string, test func(*core) bool) *condition {
	return &condition{name: name, build: func(*builder) func(*core) bool { return test }}
}

// BuildCondition makes a condition that has something to do when it is
// compiled, such as declaring the keys that it reads. Build is called once for
// each place where the condition is used, and returns the test.
func BuildCondition[A any](name string, build func(*Builder[A]) func(*Context[A]) bool) Condition[A] {
	return typed[A](&condition{name: name, build: run.As[func(*builder) func(*core) bool](run.Erase(build))})
}

// Not holds when cond does not.
func Not[A any](cond Condition[A]) Condition[A] { return typed[A](not((*condition)(cond.def))) }

func not(d *condition) *condition {
	opposite := &condition{name: show.Shorten("not "+d.operand(), maxMadeName), build: func(b *builder) func(*core) bool {
		test, _ := b.test(d)
		return func(c *core) bool { return !test(c) }
	}}
	if d != nil {
		opposite.ofPointer, opposite.negated = d.ofPointer, !d.negated
	}
	return opposite
}

// And holds when all of the conditions do. It stops at the first that does not.
func And[A any](conds ...Condition[A]) Condition[A] {
	return typed[A](combine("and", false, untyped(conds)))
}

// Or holds when any of the conditions does. It stops at the first that does.
func Or[A any](conds ...Condition[A]) Condition[A] {
	return typed[A](combine("or", true, untyped(conds)))
}

func untyped[A any](conds []Condition[A]) []*condition {
	parts := make([]*condition, len(conds))
	for i, cond := range conds {
		parts[i] = (*condition)(cond.def)
	}
	return parts
}

func combine(word string, decisive bool, parts []*condition) *condition {
	if len(parts) == 1 {
		return parts[0]
	}
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = part.operand()
	}
	name := cmp.Or(show.Shorten(strings.Join(names, " "+word+" "), maxMadeName), word)
	return &condition{name: name, compound: true, build: func(b *builder) func(*core) bool {
		if len(parts) == 0 {
			b.Errorf("%q has no conditions to combine; give at least one", word)
		}
		tests := make([]func(*core) bool, len(parts))
		for i, part := range parts {
			tests[i], _ = b.test(part)
		}
		return func(c *core) bool {
			for _, test := range tests {
				if test(c) == decisive {
					return decisive
				}
			}
			return !decisive
		}
	}}
}

// String returns the condition's name.
func (cond Condition[A]) String() string {
	if cond.def == nil {
		return ""
	}
	return cond.def.name
}

// operand returns the name for use inside another.
func (d *condition) operand() string {
	switch {
	case d == nil:
		return ""
	case d.compound:
		return "(" + d.name + ")"
	}
	return d.name
}

// Build makes the condition a leaf.
func (cond Condition[A]) Build(b *Builder[A]) Node[A] {
	n := Node[A]{Kind: "condition", Role: RoleCondition, Name: cond.String()}
	erase(&n).Update = b.core.leaf((*condition)(cond.def))
	return n
}

// leaf returns the Update of a condition's node.
func (b *builder) leaf(d *condition) func(*core) Status {
	test, unwatched := b.test(d)
	update := func(c *core) Status { return statusOf(test(c)) }
	shortcut := run.Predicate{Func: run.Erase(unwatched)}
	if d != nil {
		shortcut.OfPointer, shortcut.Negated = d.ofPointer, d.negated
	}
	run.Claim(&b.draft, update, run.Claims{Shortcut: shortcut, Test: true, Instant: true, Finishes: true, BeginsWithTest: true})
	return update
}

// Test compiles a condition for the node being built to call. Observers are
// told of each answer.
func (b *Builder[A]) Test(cond Condition[A]) func(*Context[A]) bool {
	test, _ := b.core.test((*condition)(cond.def))
	return run.As[func(*Context[A]) bool](run.Erase(test))
}

// test compiles a condition. Unwatched serves a brain that is known not to be watched.
func (b *builder) test(d *condition) (test, unwatched func(*core) bool) {
	if unwatched = b.buildTest(d); unwatched == nil {
		never := func(*core) bool { return false }
		return never, never
	}
	name, holds := d.name, unwatched
	b.info().Conditions = append(b.info().Conditions, name)
	if ofPointer, negated := d.ofPointer, d.negated; ofPointer != nil {
		return func(c *core) bool {
			if c.s.Flags&watched != 0 {
				return c.testWatched(name, holds)
			}
			return ofPointer(c.pointer()) != negated
		}, unwatched
	}
	return func(c *core) bool {
		if c.s.Flags&watched != 0 {
			return c.testWatched(name, holds)
		}
		return holds(c)
	}, unwatched
}

// buildTest returns nil after a mistake.
func (b *builder) buildTest(d *condition) (test func(*core) bool) {
	switch b.tests++; {
	case b.overflowed:
	case b.tests > maxTests:
		b.overflow("there are more than %d conditions, counting each use and each part; split the brain", maxTests)
	case b.draft.Depth == maxDepth:
		b.overflow("conditions and behaviours nest more than %d deep, or a condition contains itself; flatten it", maxDepth)
	}
	if b.overflowed {
		return nil
	}
	if d == nil {
		b.Errorf("the condition is missing; make one with brain.If")
		return nil
	}
	if d.name == "" {
		b.Errorf("a condition has no name; give one, so that explanations can mention it")
	}
	if d.build != nil {
		b.draft.Depth++
		test = d.build(b)
		b.draft.Depth--
	}
	if test == nil {
		b.Errorf("the condition %q has no function; give one", d.name)
	}
	return test
}

// tested reports a condition's answer, and returns the one that counts.
func (c *core) tested(name string, holds bool) bool {
	r := Record{Kind: Tested, Label: name}
	forced, ok := c.ext().conditions[name]
	if bare, rest, called := strings.Cut(name, "("); !ok && called && strings.IndexByte(rest, ')') == len(rest)-1 {
		forced, ok = c.ext().conditions[bare]
	}
	if ok {
		holds, r.Text = forced, "overridden"
	}
	r.Status = statusOf(holds)
	c.report(0, &r)
	return holds
}
