package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/target"
	"github.com/wits/wits/internal/value"
)

// A List is a domain's list of targets.
type List struct {
	Name  string
	Index int
	target.Callback
}

// A Term stands for a target: what a fact holds, or the action's own from a list, or none.
type Term struct {
	Fact *Fact
	List *List
}

// A Pricing is a cost that reads one or two targets.
type Pricing struct {
	From, To Term
	Pair     bool // it reads To
	target.Callback
}

// An operand is a Term, or any fact, in a clause.
type operand struct {
	fact *Fact
	own  bool // it is the action's target
	all  bool // it is read for each target in turn, and not for the action's
}

func (o operand) given() bool { return o.own || o.fact != nil }

// A test is a condition that may depend on targets. If other is given, it compares the
// fact with that, and of cond only Not is used.
type test struct {
	operand
	other operand
	cond  search.Cond
	over  *List // for all of whose targets it holds, or nil
	text  string
}

// A change is an effect that may depend on targets. If from is given, the fact takes that.
type change struct {
	operand
	from   operand
	effect search.Effect
	text   string
}

// A rule is an action, or with no changes a goal, in a domain that has targets.
type rule struct {
	over     *List
	key      string // what to call its target
	tests    []test
	changes  []change
	from, to operand // of a Pricing
	lifted   bool    // it has to do with targets
}

func (r *rule) name(o operand) string {
	switch {
	case o.own:
		return r.key
	case o.all:
		return o.fact.Name + "(all)"
	case o.fact.Each != nil:
		return o.fact.Name + "(" + r.key + ")"
	}
	return o.fact.Name
}

// holds returns the list of the targets that an operand stands for.
func (r *rule) holds(o operand) *List {
	if o.own {
		return r.over
	}
	return o.fact.Holds
}

func (c *compiler) addList(p Place, l *List) {
	kept := *l
	c.Lists, c.declared = append(c.Lists, &kept), append(c.declared, l)
	if l.List == nil {
		c.errorf(p, "it has no function; give NewTargets one")
	}
}

func (c *compiler) ownList(p Place, l *List) bool {
	if l != nil && !slices.Contains(c.declared, l) {
		c.errorf(p, "%w: the targets %q are of another domain; make them with this one", ErrUnknownFact, l.Name)
		return false
	}
	return true
}

// operand checks a use of a term. All is the list that the clause is for all of, or nil.
func (c *compiler) operand(p Place, r *rule, t Term, all *List) (o operand, ok bool) {
	if t.Fact == nil {
		if ok = t.List == nil || t.List == r.over; !ok {
			c.errorf(p, "it reads its own target among %q, but does not range over those; make it with their Action, or read a Holder of them", t.List.Name)
		}
		return operand{own: t.List != nil}, ok
	}
	if err := c.own(t.Fact, nil); err != nil {
		c.errorf(p, "%w", err)
		return o, false
	}
	each := t.Fact.Each
	if o = (operand{fact: t.Fact, all: each != nil && each == all}); each != nil && !o.all && each != r.over {
		c.errorf(p, "%q is kept for each of %q, and there is no telling which is meant; use it in an action of those targets, or add ForAll",
			t.Fact.Name, each.Name)
		return o, false
	}
	r.lifted = r.lifted || t.Fact.Lifted()
	return o, true
}

// operands checks the two sides of a clause.
func (c *compiler) operands(p Place, r *rule, f *Fact, other Term, all bool) (left, right operand, over *List, ok bool) {
	if all {
		if over = f.Each; over == nil && other.Fact != nil {
			over = other.Fact.Each
		}
		if over == nil {
			c.errorf(p, "%q is not kept for each target; leave out ForAll", f.Name)
			return left, right, nil, false
		}
	}
	left, leftOK := c.operand(p, r, Term{Fact: f}, over)
	right, ok = c.operand(p, r, other, over)
	if ok = ok && leftOK; ok && right.given() && r.holds(right) != f.Holds {
		c.errorf(p, "%q holds one of %q, and %q is one of %q; use one list for both", f.Name, f.Holds.Name, r.name(right), r.holds(right).Name)
		ok = false
	}
	return left, right, over, ok
}

// spelt returns a schema in which a fact, under the name that a rule gives it, is the first.
func (r *rule) spelt(o operand) Schema {
	f := *o.fact
	f.Name = r.name(o)
	return Schema{&f}
}

func (c *compiler) addTest(p Place, r *rule, cond Condition) {
	left, right, over, ok := c.operands(p, r, cond.Fact, cond.Other, cond.All)
	if !ok {
		return
	}
	t := test{left, right, cond.Cond, over, r.spelt(left).CondText(cond.Cond)}
	if right.given() {
		t.text = r.name(left) + Either(cond.Cond.Not, " != ", " == ") + r.name(right)
	} else if cond.Fact.Filter {
		t.text = cond.Fact.Name
	}
	r.tests = append(r.tests, t)
}

func (c *compiler) addChange(p Place, r *rule, e Effect) {
	if e.All && e.Fact.Each == nil {
		c.errorf(p, "%q is not kept for each target; leave out ForAll", e.Fact.Name)
		return
	}
	left, right, over, ok := c.operands(p, r, e.Fact, e.From, e.All)
	if !ok {
		return
	}
	ch := change{left, right, e.Effect, r.spelt(left).EffectText(e.Effect)}
	if right.given() {
		ch.text = r.name(left) + " = " + r.name(right)
	}
	if right.fact != nil {
		r.tests = append(r.tests, test{operand: right, cond: search.Cond{Not: true}, over: over, text: r.name(right) + " != none"})
	}
	c.changed[e.Fact.Index], r.changes = true, append(r.changes, ch)
	c.cleared[e.Fact.Index] = c.cleared[e.Fact.Index] || !right.given()
}

// newRule begins the rule of an action, and makes the action's own what it shared with the domain.
func (c *compiler) newRule(p Place, a *Action) rule {
	r := rule{over: a.Over, lifted: a.Over != nil}
	if a.Over != nil && c.ownList(p, a.Over) {
		switch r.key = a.Target.Key.String(); {
		case a.Target.Key.Key == nil:
			c.errorf(p, "its targets have the zero Key; give NewTargets one from brain.NewKey")
		case a.Target.Key.Shared():
			c.errorf(p, "its target goes in the shared key %q, where other agents would change it; use one from brain.NewKey", r.key)
		}
	}
	if a.Pricing != nil {
		kept := *a.Pricing
		var fromOK, toOK bool
		r.from, fromOK = c.operand(p, &r, kept.From, nil)
		r.to, toOK = c.operand(p, &r, kept.To, nil)
		if fromOK && toOK && (!r.from.given() || kept.Pair && !r.to.given()) {
			c.errorf(p, "its cost reads a nil Term; give it a fact that holds a target, or the action's targets")
		}
		c.checkCallback(p, "cost", Form{Missing: kept.Missing()})
		a.Pricing = &kept
	}
	return r
}

// lift finds the actions that can matter to a goal, fact by fact. If none of that has to do
// with targets, it reports false.
func (c *compiler) lift(g *Goal) (lifted bool) {
	writers := make([][]int, len(c.Schema))
	for i := range c.rules {
		for _, ch := range c.rules[i].changes {
			writers[ch.fact.Index] = append(writers[ch.fact.Index], i)
		}
	}
	kept := make([]bool, len(c.rules))
	g.changes, g.tested = make([]bool, len(c.Schema)), make([]bool, len(c.Schema))
	todo := []*rule{&g.rule}
	want := func(o operand) {
		if o.fact == nil || g.tested[o.fact.Index] {
			return
		}
		g.tested[o.fact.Index] = true
		for _, i := range writers[o.fact.Index] {
			if !kept[i] {
				kept[i], todo, g.Actions = true, append(todo, &c.rules[i]), append(g.Actions, i)
			}
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		r := todo[0]
		lifted = lifted || r.lifted
		want(r.from)
		want(r.to)
		for _, t := range r.tests {
			want(t.operand)
			want(t.other)
		}
		for _, ch := range r.changes {
			g.changes[ch.fact.Index] = true
		}
	}
	slices.Sort(g.Actions)
	return lifted
}

func (r *rule) testsText() string { return Join(r.tests, func(t test) string { return t.text }) }

func (r *rule) changesText() string { return Join(r.changes, func(c change) string { return c.text }) }

// TargetsText describes all that a search over targets depends on, for a signature. It is
// empty for a domain that has none.
func (m *Model) TargetsText() string {
	if m.Lists == nil {
		return ""
	}
	var b strings.Builder
	for _, l := range m.Lists {
		fmt.Fprintf(&b, "%q", l.Name)
	}
	for _, f := range m.Schema {
		fmt.Fprintf(&b, "%q", f.Title())
	}
	for i := range m.Actions {
		fmt.Fprintf(&b, "%q", m.ActionParams(i))
	}
	for i := range m.Goals {
		fmt.Fprintf(&b, "%q", m.Goals[i].rule.testsText())
	}
	return b.String()
}

// targetType returns the type of a list's targets.
func (m *Model) targetType(l *List) *value.Type { return m.Lists[l.Index].List.Type() }
