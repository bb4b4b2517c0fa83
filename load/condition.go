package load

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// conditions reads one condition or a list of them.
func (l *loader) conditions(n *syntax.Node) (list []erased.Condition) {
	l.each(n, func(item *syntax.Node) { list = append(list, l.condition(item)) })
	return list
}

func (l *loader) condition(n *syntax.Node) erased.Condition { return l.conditionCalled("", n) }

// conditionCalled reads a condition, and gives it a name if that is not empty.
func (l *loader) conditionCalled(name string, n *syntax.Node) erased.Condition {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return neverHolds()
	}
	defer l.descend(n.Pos)()
	var cond erased.Condition
	switch {
	case n.Kind == syntax.List:
		cond = brain.And(l.conditions(n)...)
	case n.Kind == syntax.Scalar && l.negatesCondition(n.Text):
		// As an expression it would hide the condition from observers and overrides.
		cond = brain.Not(l.condition(syntax.NewScalar(n.Pos, strings.TrimPrefix(n.Text, "not "))))
	case n.Kind == syntax.Scalar && (l.scope.find(n.Text) != nil || !l.isCondition(n.Text)):
		return l.expression(name, n)
	default:
		c, ok := l.readCall(n, "condition", conditionWords, nil, nil)
		if !ok {
			return neverHolds()
		}
		cond = l.conditionOf(c)
	}
	if name == "" {
		return cond
	}
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool { return b.Test(cond) })
}

func (l *loader) isCondition(name string) bool {
	e := l.entries[name]
	return l.doc.sections[conditions].index[name] != nil || e != nil && e.role == roleCondition
}

// negatesCondition reports whether text is "not" and the name of a condition.
func (l *loader) negatesCondition(text string) bool {
	name, ok := strings.CutPrefix(text, "not ")
	return ok && l.isCondition(name) && !l.isCondition(text) && l.scope.find(text) == nil
}

func (l *loader) conditionOf(c call) erased.Condition {
	if c.word == nil {
		cond, _ := l.callCondition(c.head, c.fields["with"])
		return cond
	}
	n := c.fields[c.word.name()]
	if n == nil {
		return neverHolds()
	}
	switch c.word.name() {
	case "all":
		return brain.And(l.conditions(n)...)
	case "any":
		return brain.Or(l.conditions(n)...)
	case "not":
		return brain.Not(l.condition(n))
	case "check":
		return l.check(c.fields)
	case "in state":
		if s := l.enclosingState(n); s != nil {
			return hfsm.In(s)
		}
	case "is set":
		if v := l.variable(n); v != nil {
			return bt.IsSet[erased.Agent](anyKey(l.keyOf(v)))
		}
	case "equal":
		return l.equal(l.variable(n), c.fields["to"], l.flag(c.fields["loosely"]))
	case "is empty":
		if v := l.list(n); v != nil {
			return bt.IsEmpty[erased.Agent](anyStack(l.keyOf(v)))
		}
	}
	return neverHolds()
}

// check reads the long form, in which a name has its parameters under "with".
func (l *loader) check(f fields) erased.Condition {
	if n := f["check"]; n != nil && f["with"] != nil {
		cond, _ := l.callCondition(syntax.NewScalar(n.Pos, l.text(n)), f["with"])
		return cond
	}
	return l.condition(f["check"])
}

// callCondition reads a use of a named condition, whose arguments may be nil.
func (l *loader) callCondition(head, with *syntax.Node) (cond erased.Condition, args arguments) {
	name := head.Text
	read := func(e *entry) {
		args = l.arguments(e, head.Pos, with)
		args.call = &syntax.Call{Name: name, Params: l.asWritten(l.entries[name], with, args)}
	}
	e, def := l.entries[name], l.doc.sections[conditions].index[name]
	switch again := slices.Index(l.testing, name); {
	case def != nil && again < 0:
		l.arguments(&entry{name: name}, head.Pos, with)
		return l.namedCondition(def), args
	case e != nil && e.role == roleCondition && e.described != nil:
		read(e)
		return l.stubCondition(name, args.call), args
	case e != nil && e.role == roleCondition:
		read(e)
		return e.condition(args), args
	case def != nil:
		return l.selfReference(head, again), args
	case e != nil:
		l.errorf(head.Pos, "%q is registered as %s, and a condition is needed here; use one", name, an(e.role))
	case l.stubs && name != "":
		read(l.stubEntry(name, roleCondition))
		return l.stubCondition(name, args.call), args
	default:
		known := slices.Concat(l.names(roleCondition), sortedKeys(l.doc.sections[conditions].index), conditionWords.names())
		l.errorf(head.Pos, "no condition %q; %s", name, l.suggest(name, known, "have the game register it, or define it under \"conditions\""))
	}
	return neverHolds(), args
}

// selfReference reads a name inside its own definition, as in "stunned: stunned".
func (l *loader) selfReference(head *syntax.Node, again int) erased.Condition {
	if _, field := formula.Find(formula.Members(l.agent.body()), head.Text); again == len(l.testing)-1 && (field || l.withoutGame()) {
		return l.expression("", head)
	}
	l.errorf(head.Pos, "the conditions go round in a cycle, %s; break it", cycle(l.testing[again:]))
	return neverHolds()
}

func (l *loader) namedCondition(def *definition) erased.Condition {
	l.used[def], l.testing = true, append(l.testing, def.name.Text)
	defer func() { l.testing = l.testing[:len(l.testing)-1] }()
	return l.conditionCalled(def.name.Text, def.value)
}

// expression reads a condition that is an expression. Its name is its text, unless one is given.
func (l *loader) expression(name string, n *syntax.Node) erased.Condition {
	uses := usage{canTest: true}
	v, ok := l.formula(n, unescape(n), formula.Bool, &uses)
	if ok && v.Kind != formula.Bool {
		l.errorf(n.Pos, "%s is %s, and a condition is needed here; compare it with something", n.Describe(), v.Describe())
	}
	if !ok || v.Kind != formula.Bool {
		return neverHolds()
	}
	if name == "" {
		name = strings.Join(strings.Fields(unescape(n)), " ")
	}
	holds, in := v.Bool, l.agent
	if len(uses.reads)+len(uses.tests) == 0 {
		return brain.IfContext(name, ofContext(in, holds))
	}
	var keys []brain.Variable
	for _, read := range uses.reads {
		keys = append(keys, l.keyOf(read))
	}
	conds := uses.tests
	return tested(name, nil, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(keys...)
		var tests []func(*erased.Context) bool
		for _, cond := range conds {
			tests = append(tests, b.Test(cond))
		}
		return func(c *erased.Context) bool {
			f := in.frame(c)
			f.Tests = unsafe.Pointer(&tests)
			return holds(f)
		}
	})
}

// test reads what an "if" or a "while" decides by: a condition, or any behaviour.
func (l *loader) test(n *syntax.Node) erased.Behaviour {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return placeholder()
	}
	isCondition := n.Kind == syntax.Scalar && (l.isCondition(n.Text) || !l.defines(n.Text))
	if i := l.head(n, conditionWords); i >= 0 {
		word := l.keyword(n.Pairs[i].Key.Text, conditionWords)
		isCondition = word != nil && word.name() != "check"
	}
	if isCondition {
		n = syntax.NewMap(n.Pos).Put("check", n)
	}
	return l.behaviour(n)
}
