package load

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/syntax"
)

// longForm reports whether a subtree's definition has its body under "do".
func longForm(n *syntax.Node) bool {
	return n.Get("parameters") != nil || n.Get("do") != nil && !slices.ContainsFunc(n.Pairs, func(p syntax.Pair) bool {
		return indexFolded([]string{"do", "variables", "about"}, p.Key.Text) < 0
	})
}

// opening is a scope that is being filled.
type opening struct {
	*scope
	// declarations are called once the body has shown what types its variables have.
	declarations []func() brain.Variable
}

func (l *loader) newScope(subtree *definition) *opening {
	return &opening{scope: &scope{outer: l.scope, around: l.running, subtree: subtree, names: map[string]*binding{}}}
}

// alias makes name another name for an outer variable.
func (l *loader) alias(o *opening, name string, outer *variable) *variable {
	v := &variable{name: name, inference: outer.inference}
	o.names[name] = &binding{variable: v}
	o.declarations = append(o.declarations, func() brain.Variable { return anyKey(l.keyOf(v)).From(anyKey(l.keyOf(outer))) })
	return v
}

// own gives a scope a variable. The declaration is read inside the scope, and
// the argument, which overrides it and may be nil, outside.
func (l *loader) own(o *opening, name string, declaration, argument *syntax.Node) {
	l.spend(declaration.Pos, costOfNode)
	v := l.newVariable(name)
	outer := l.boundTo(argument)
	if argument == nil {
		outer = l.boundTo(declaration)
	}
	if outer != nil {
		v = l.alias(o, name, outer)
	}
	var first *syntax.Node
	var declare func() brain.Variable
	l.inside(o.scope, func() {
		if first = l.declaration(v, declaration); outer == nil && argument == nil {
			declare = l.initial(v, first)
		}
	})
	if outer != nil {
		return
	}
	if argument != nil {
		declare = l.initial(v, argument)
	}
	o.names[name], o.declarations = &binding{variable: v, own: true}, append(o.declarations, declare)
}

func (l *loader) inside(s *scope, work func()) {
	outer, around := l.scope, l.running
	l.scope, l.running = s, s
	work()
	l.scope, l.running = outer, around
}

// body builds what is inside a scope. It is a node of its own only if it has
// variables, or if its name would otherwise hide another.
func (l *loader) body(o *opening, name string, n *syntax.Node, always bool) erased.Behaviour {
	wraps := !always && o.declarations == nil && (n == nil || !l.isNamed(n))
	l.site.wraps = wraps
	var body erased.Behaviour
	closed := l.trial.scope()
	l.inside(o.scope, func() { body = l.behaviour(n) })
	if wraps {
		return brain.Named(name, body)
	}
	variables := make([]brain.Variable, len(o.declarations))
	for i, declare := range o.declarations {
		variables[i] = declare()
	}
	closed(name, variables)
	return bt.Subtree(name, body, variables...)
}

func (l *loader) isNamed(n *syntax.Node) bool {
	return n.Get("name") != nil || n.Get("subtree") != nil
}

func (l *loader) inlineSubtree(f fields) erased.Behaviour {
	name := scalar(l, f["subtree"], "subtree")
	if !l.site.named {
		l.site.label, l.site.named = name, true
	}
	o := l.newScope(nil)
	for _, p := range l.named(f["variables"], "variables") {
		l.own(o, p.Key.Text, p.Value, nil)
	}
	return l.body(o, name, f["do"], true)
}

// subtree builds one use of a named subtree.
func (l *loader) subtree(def *definition, head *syntax.Node, use fields) erased.Behaviour {
	name := def.name.Text
	var callers []string
	for s := l.scope; s != nil; s = s.outer {
		if s.subtree != nil {
			callers = append(callers, s.subtree.name.Text)
		}
		if s.subtree == def {
			slices.Reverse(callers)
			l.errorf(head.Pos, "the subtrees go round in a cycle, %s; loop with \"repeat\" or a transition", cycle(callers))
			return placeholder()
		}
	}
	l.used[def] = true
	f := fields{"do": def.value}
	if longForm(def.value) {
		f = l.fields(def.value, "a subtree", "definition")
	}
	parameters, own := l.named(f["parameters"], "parameters"), l.named(f["variables"], "variables")
	o := l.newScope(def)
	l.bind(o, head, parameters, own, use)
	return l.body(o, name, f["do"], false)
}

// bind gives a subtree's parameters and variables what a use says, or else their defaults.
func (l *loader) bind(o *opening, head *syntax.Node, parameters, own []syntax.Pair, use fields) {
	declared := slices.Concat(parameters, own)
	names, arguments := make([]string, len(declared)), make([]*syntax.Node, len(declared))
	for i, p := range declared {
		names[i] = p.Key.Text
	}
	with := use["with"]
	if with == nil {
		with = syntax.NewMap(head.Pos)
	}
	if with.Kind != syntax.Map && len(parameters) == 1 {
		with = syntax.NewMap(with.Pos).Put(names[0], with)
	}
	uncalled := l.loose && head == o.subtree.name
	l.eachParameter(head.Text, with, names,
		func(i int) bool { return i < len(parameters) && declared[i].Value.Kind == syntax.Null && !uncalled },
		func(i int, argument *syntax.Node) { arguments[i] = argument })

	extra := map[string]bool{}
	for _, p := range l.named(use["variables"], "variables") {
		l.own(o, p.Key.Text, p.Value, nil)
		extra[p.Key.Text] = true
	}
	for i, p := range declared {
		name, value, written := names[i], arguments[i], l.scope
		switch {
		case extra[name] && value == nil:
			continue
		case o.names[name] != nil:
			l.errorf(p.Key.Pos, "%q is given twice among the parameters and variables of %q; remove one", name, head.Text)
			continue
		case i >= len(parameters):
			l.own(o, name, p.Value, value)
			continue
		case value == nil:
			value = p.Value
		}
		if outer := l.boundTo(value); outer != nil {
			l.alias(o, name, outer)
		} else if o.names[name] = new(binding); value.Kind != syntax.Null {
			o.names[name].constant, o.names[name].scope = value, written
		} else if arguments[i] != nil {
			l.errorf(value.Pos, "the parameter %q has no value; give one", name)
		}
	}
}

// checkUnused checks the subtrees and conditions of the first file that nothing
// has used. Any name that some subtree declares may come from a caller.
func (l *loader) checkUnused() {
	callers := l.newScope(nil)
	for _, def := range l.doc.sections[subtrees].list {
		for _, key := range []string{"parameters", "variables"} {
			for _, p := range readEntries(new(Document), def.value.Get(key), key) {
				if l.scope.find(p.Key.Text) == nil {
					callers.names[p.Key.Text] = new(binding)
				}
			}
		}
	}
	l.loose = true
	l.inside(callers.scope, func() {
		for _, def := range l.doc.sections[subtrees].list {
			if def.own && !l.used[def] {
				leave := l.enter(def.name.Pos, def.name.Text)
				l.subtree(def, def.name, nil)
				leave()
			}
		}
		for _, def := range l.doc.sections[conditions].list {
			if def.own && !l.used[def] {
				l.namedCondition(def)
			}
		}
	})
	l.loose = false
}
