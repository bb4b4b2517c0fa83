package check

import (
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// actionOrGoal checks one, and tells each part how it can read the targets.
func actionOrGoal(n *tree.Node, facts map[string]*tree.Node, readable *eval.Facts) {
	var each, chosen *eval.Target
	if n.Typed = (tree.Typed{Failed: n.Flawed}); n.Variable != nil {
		each, chosen = targets(n), &eval.Target{Variable: n.Variable, Readers: `"where" or "cost"`}
		n.Failed = each == nil
	}
	for _, part := range n.Parts {
		switch n.Env.Target, n.Env.Facts = chosen, readable; {
		case part.Key == "do":
			n.Env.Target, n.Env.Facts = nil, nil
			node(part)
		case n.Failed && part.Key != "if": // it would only repeat the mistake
			part.Typed = tree.Typed{}
			n.Env.Log.Mistaken[n.Source()] = true
		case part.Key == "cost":
			n.Env.Target = each
			cost(part, n.Parent.All("facts"))
			warnOfOthersTargets(part)
		case part.Key == "where":
			n.Env.Target = each
			node(part)
			warnOfOthersTargets(part)
		default:
			if node(part); part.Shape == "clause" {
				clause(part, facts)
			}
		}
	}
	n.Env.Target, n.Env.Facts = nil, nil
}

// warnOfOthersTargets warns of an expression that reads the variable for another action's targets.
func warnOfOthersTargets(n *tree.Node) {
	if n.Input == nil || len(n.Input.Reads) == 0 {
		return
	}
	planner := n.Parent.Parent
	n.Env.Spend(n.Syntax.Pos, len(planner.Parts)/16)
	for _, other := range planner.Parts {
		if v := other.Variable; other.Key == "actions" && v != nil && slices.Contains(n.Input.Reads, v) {
			n.Env.Warnf(n.Syntax.Pos, "%q is the target of the last %q that ran, and not one of the plan's; read a fact that holds a target, or make this action \"for each\" of them", v.Name, other.Name)
			return
		}
	}
}

// heldType returns the type of the targets that a fact holds, and gives its part the list. It
// returns nil after a mistake.
func heldType(fact *tree.Node) *registry.Type {
	holds := fact.Part("holds")
	env, e := holds.Env, holds.Entry
	if e != nil && e.Described == nil {
		holds.Targets = e.Targets
		return env.Game.TypesOf[e.Target]
	}
	list := env.Stub(holds.Callee) // a variable stands in for it
	if e != nil && env.Game.Types[e.Described.Type] != nil {
		list.Guess = env.Game.Types[e.Described.Type].List
	} else if list.Guess == nil {
		list.Guess = env.Game.Types["text"].List
	}
	if holds.Targets = registry.ListedBy(env.Read(list)); holds.Targets == nil {
		env.Errorf(holds.Syntax.Pos, "cannot stand in for the targets %q; register them with load.Targets", holds.Callee)
		return nil
	}
	return list.Use().Item
}

// holder checks a fact that holds a target. Its part has the type, as that of a Computed.
func holder(n *tree.Node) {
	env, sense, item := n.Env, n.Fields["sense"], heldType(n)
	if item == nil {
		return
	}
	n.FactKind, n.Part("holds").Computed = formula.Other, &registry.Computed{Agent: env.Game.Agent, Type: item}
	if sense == nil {
		return
	}
	in, ok := env.Expression(sense, formula.KindOf(item.GoType))
	if ok && in.Const && in.Kind == formula.Float && formula.KindOfLiteral(sense) == formula.Int { // an id, and not an input
		in.Value, ok = env.Formula(sense, sense.Text, formula.Int, &in.Usage)
	}
	if !ok {
		n.FactKind = formula.Unknown
	} else if store := in.Store(item.GoType); store != nil {
		n.Computed = &registry.Computed{Agent: env.Game.Agent, Type: item, Store: store}
	} else {
		n.FactKind = formula.Unknown
		env.Errorf(sense.Pos, "%s is %s, and the targets %q are of type %s; give one of those", sense.Describe(), in.Describe(), n.Part("holds").Callee, item.Name)
	}
}

// assumptions reads the values that a trial gives a fact. That of a plain one takes the place of its own.
func assumptions(fact *tree.Node) {
	read := func(env *eval.Env, n *syntax.Node, t *registry.Type) reflect.Value {
		v := reflect.New(t.GoType).Elem()
		env.Literal(n, v)
		return v
	}
	for _, n := range fact.All("assumed") {
		switch n.Typed = (tree.Typed{}); fact.FactKind {
		case formula.Unknown:
			continue
		case formula.Other:
			n.Literal = read(n.Env, n.Syntax, fact.Part("holds").Computed.Type)
		default:
			n.Literal = operand(n.Env, fact, n.Syntax, 1)
		}
		switch {
		case n.Name != "" && fact.Variable == nil:
			n.Env.Errorf(n.Syntax.Pos, "the fact is not kept for each target; leave out (%s)", n.Name)
		case n.Name != "":
			n.Subject = read(n.Env, syntax.NewScalar(n.Syntax.Pos, n.Name), fact.Variable.Use())
		case fact.Variable == nil && fact.FactKind != formula.Other:
			fact.Input, fact.Literal = nil, n.Literal
		}
	}
}

// cost checks the cost of an action, which reads a fact that holds a target as the plan will have left it.
func cost(n *tree.Node, facts []*tree.Node) {
	env, action := n.Env, n.Parent
	types, readable := []reflect.Type{reflect.TypeFor[bool]()}, []*tree.Node{nil}
	if env.Target != nil {
		types[0] = env.Target.Value.Type
	}
	for _, fact := range facts {
		if fact.FactKind == formula.Unknown && fact.Fields["holds"] != nil { // it might only repeat the mistake
			n.Typed = tree.Typed{}
			return
		}
		if fact.FactKind == formula.Other && (fact.Variable == nil || fact.Callee == action.Callee) {
			types, readable = append(types, fact.Part("holds").Computed.Type.GoType), append(readable, fact)
		}
	}
	if env.Target == nil && len(types) == 1 {
		node(n)
		return
	}
	planned, names := registry.NewPlanned(types), map[string]*eval.PlannedFact{}
	for field := 1; field < len(readable); field++ {
		fact, holds := readable[field], readable[field].Part("holds")
		p := &eval.PlannedFact{Value: planned.Value(field), Type: holds.Computed.Type}
		p.Value.Opaque = p.Type.Opaque || holds.Entry == nil
		if names[fact.Name] = p; fact.Variable != nil {
			names[fact.Name+"("+action.Variable.Name+")"] = p
		}
	}
	env.Planned = names
	node(n)
	env.Planned, n.Planned = nil, planned
	for field, fact := range readable[1:] {
		if names[fact.Name].Used {
			n.Terms = append(n.Terms, tree.Term{Fact: fact, Field: field + 1})
		}
	}
	if n.Input != nil && n.Input.Target {
		n.Terms = append(n.Terms, tree.Term{})
	}
	if len(n.Terms) > 2 {
		env.Errorf(n.Syntax.Pos, "a cost can read two targets, and this reads %d; split the action in two", len(n.Terms))
		n.Input = nil
	}
}

// splitFact is [tree.SplitFact], unless that spoils the name of a fact or gives none.
func splitFact(text string, facts map[string]*tree.Node) (name, target string) {
	if name, target = tree.SplitFact(text); facts[text] != nil || facts[name] == nil {
		return text, ""
	}
	return name, target
}

// isOwn reports whether a word of a clause is the variable for its action's targets.
func isOwn(clause *tree.Node, word string) bool {
	v := clause.Parent.Variable
	return v != nil && strings.TrimPrefix(word, "$") == v.Name
}

// subject checks what a clause has in brackets after a fact.
func subject(n, fact *tree.Node, of string) bool {
	env, owner, at := n.Env, n.Parent, n.Syntax.Pos
	switch own := owner.Variable != nil && owner.Callee == fact.Callee; {
	case fact.Variable == nil && of != "":
		env.Errorf(at, "%q is not kept for each target; leave out (%s)", fact.Name, of)
	case fact.Variable == nil, own && isOwn(n, of):
		return true
	case of == "all":
		n.ForAll = true
		return true
	case of == "any":
		env.Errorf(at, "a clause cannot be for any of %q; add an action that is \"for each\" of them, needs %q of its own, and gives a plain fact", fact.Callee, fact.Name)
	case own:
		env.Errorf(at, "%[1]q is kept for each of %[2]q; write %[1]s(%[3]s), or %[1]s(all)", fact.Name, fact.Callee, owner.Variable.Name)
	default:
		env.Errorf(at, "%[1]q is kept for each of %[2]q; write %[1]s(all), or use it in an action that is \"for each\" of them", fact.Name, fact.Callee)
	}
	return false
}

// term checks what a clause compares a fact that holds a target with, or gives to it.
func term(n, fact *tree.Node, text string, facts map[string]*tree.Node) bool {
	env, at, leftAll := n.Env, n.Syntax.Pos, n.ForAll
	name, of := splitFact(text, facts)
	switch other := facts[name]; {
	case isOwn(n, text):
		n.Terms = []tree.Term{{}}
	case other != nil && other.FactKind == formula.Unknown:
		env.Log.Mistaken[n.Source()] = true
		return false
	case other != nil && other.FactKind == formula.Other:
		if n.Terms, n.ForAll = []tree.Term{{Fact: other}}, false; !subject(n, other, of) {
			return false
		}
		if fact.Variable != nil && other.Variable != nil && n.ForAll != (leftAll && fact.Callee == other.Callee) {
			env.Errorf(at, "%s cannot tell which targets go together; write (all) on both sides or on neither", n.Syntax.Describe())
			return false
		}
		n.ForAll = n.ForAll || leftAll
	case text != "none":
		env.Errorf(at, "%q holds a target, and %q is not one; give the action's \"for each\" variable, another fact that holds a target, or none. For a fixed target, add a fact such as {holds: %s, sense: \"'name'\"}",
			fact.Name, text, fact.Part("holds").Callee)
		return false
	}
	return true
}
