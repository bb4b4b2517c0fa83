package check

import (
	"cmp"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// blackboard checks what a keyword does with variables, and reports whether it can be built.
func blackboard(n *tree.Node) bool {
	var item, list *tree.Node
	for _, field := range n.Word.Form {
		switch {
		case !field.Required && n.Fields[field.Key] == nil:
		case field.Shape == keyword.Variable:
			item = n.Part(field.Key)
		case field.Shape == keyword.List:
			list = n.Part(field.Key)
		}
	}
	switch word := n.Word.Name(); {
	case word == "send":
		send(n)
	case word == "push":
		return push(n, list)
	case list != nil && item != nil:
		return listOf(list, item.Variable)
	case list != nil:
		if !isList(list) {
			return false
		}
		list.Variable.UseKey()
	case item == nil:
	case item.Variable == nil:
		return false
	case word == "set":
		return set(n, item.Variable)
	case word == "equal":
		return n.Fields["to"] != nil && equal(n, item.Variable)
	case n.Shape == keyword.Effect:
		n.Env.Write(item.Variable)
	default:
		item.Variable.UseKey()
	}
	return true
}

// isList reports whether a node names a variable that is a list.
func isList(n *tree.Node) bool {
	v := n.Variable
	if v == nil {
		return false
	}
	// With nothing to go on it is a list of text, but only as a last resort.
	if v.IsList = true; v.Use().Item == nil {
		n.Env.Errorf(n.Syntax.Pos, "the variable %q is of type %s, and a list is needed here; use one", v.Name, v.Type().Name)
	}
	return v.Type().Item != nil
}

// listOf is isList for a list that must hold such items as a variable does, which may be nil.
func listOf(list *tree.Node, item *eval.Variable) bool {
	if !isList(list) || item == nil || !list.Env.Unify(list.Syntax.Pos, item, list.Variable, eval.ItemType, eval.ListType) {
		return false
	}
	list.Variable.UseKey()
	item.UseKey()
	return true
}

// direct gives a behaviour the variable that its value names, if it names one, and
// reports whether it does. Package bt has nodes for that, and an effect computes every value.
func direct(n *tree.Node, key string) bool {
	if n.Shape != keyword.Effect {
		n.From = n.Env.BoundTo(n.Fields[key])
	}
	return n.From != nil
}

// compute has a node work out the value under a key as it runs. The outline of a
// behaviour shows that, after the value under subjectKey, which it calls subject.
func compute(n *tree.Node, t *registry.Type, key, subjectKey, subject string) {
	env := n.Env
	n.From, n.Computed = nil, &registry.Computed{Agent: env.Game.Agent, Type: t}
	value, inner := env.Follow(n.Fields[key])
	if text, bound := syntax.Reference(value); bound {
		n.Computed.Store, _ = inner.StoreOf(value, text, t.GoType)
	} else if value != nil {
		n.Computed.Store = formula.Constant(inner.ValueOfType(value, t)).Store(t.GoType)
	}
	if n.Shape != keyword.Effect {
		n.Params = []brain.Param{{Name: subject, Value: env.Spell(n.Fields[subjectKey])}, {Name: "value", Value: env.Spell(n.Fields[key])}}
	}
}

func send(n *tree.Node) {
	if n.Fields["after"] == nil && direct(n, "value") {
		n.From.UseKey()
	} else if value := n.Fields["value"]; value != nil {
		t, _ := n.Env.TypeOfValue(value)
		compute(n, cmp.Or(t, n.Env.Game.Types["text"]), "value", "send", "event")
	}
}

// noteEvent notes what a keyword sends, unless it becomes a node of package bt, which says that itself.
func noteEvent(n *tree.Node) {
	if name := n.Part("send"); name.Syntax != nil && (n.Shape == keyword.Effect || n.Computed != nil || n.Fields["after"] != nil) {
		sent := eval.Note{At: name.Syntax.Pos, Text: tree.LiteralOr(name, "")}
		n.Env.Note(func(notes *eval.Notes) { notes.Sends = append(notes.Sends, sent) })
	}
}

func push(n, list *tree.Node) bool {
	if direct(n, "push") {
		return listOf(list, n.From)
	}
	if !isList(list) {
		return false
	}
	v := list.Variable
	n.Env.InferFrom(v, n.Fields["push"], eval.ListType)
	if n.Env.Write(v); v.Type().Item != nil {
		compute(n, v.Type().Item, "push", "onto", "stack")
	}
	return n.Computed != nil
}

func set(n *tree.Node, v *eval.Variable) bool {
	env, to := n.Env, n.Fields["to"]
	if to == nil && n.Shape != keyword.Effect {
		return false
	}
	if direct(n, "to") && (n.From.Known == nil || v.Known == nil || n.From.Known == v.Known) {
		return sameType(n, v)
	}
	env.InferFrom(v, to, eval.Itself)
	value, _ := env.Follow(to)
	if _, bound := syntax.Reference(value); bound || n.Shape == keyword.Effect {
		env.Write(v)
		compute(n, v.Type(), "to", "set", "key")
	} else {
		v.UseKey()
		n.Literal = env.ValueOfType(to, v.Type())
	}
	return true
}

// sameType reports whether a variable can have the type of the one that is under "to".
func sameType(n *tree.Node, v *eval.Variable) bool {
	if !n.Env.Unify(n.Fields["to"].Pos, v, n.From, eval.Itself, eval.Itself) {
		return false
	}
	v.UseKey()
	n.From.UseKey()
	return true
}

// equal checks the condition that a variable has a value. Unlike ==, it takes the
// value as the variable's type.
func equal(n *tree.Node, v *eval.Variable) bool {
	env, to := n.Env, n.Fields["to"]
	if !direct(n, "to") {
		env.InferFrom(v, to, eval.Itself)
	} else if !sameType(n, v) {
		return false
	}
	n.Shown = v.Name + " == " + env.Spell(to)
	if t := v.Use(); !t.GoType.Comparable() {
		env.Errorf(to.Pos, "the variable %q is of type %s, which cannot be compared; have the game register a condition for it", v.Name, t.Name)
		return false
	}
	if v.UseKey(); n.From == nil {
		if n.Literal = env.ValueOfType(to, v.Type()); !n.Literal.Comparable() {
			env.Errorf(to.Pos, "%s cannot be compared; have the game register a condition for %q", to.Describe(), v.Name)
			return false
		}
	}
	return true
}
