package load

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// blackboard builds the behaviours that deal in variables and events. It returns nil after a mistake.
func (l *loader) blackboard(word string, f fields) erased.Behaviour {
	switch n := f[word]; word {
	case "set":
		return l.set(f)
	case "clear":
		if v := l.variable(n); v != nil {
			return bt.Clear[erased.Agent](anyKey(l.keyOf(v)))
		}
	case "send":
		event := l.text(n)
		if f["value"] == nil {
			return bt.Send[erased.Agent](event)
		}
		if v := l.boundTo(f["value"]); v != nil {
			return bt.SendValue[erased.Agent](event, anyKey(l.keyOf(v)))
		}
		return l.computed(word, f, "event", "send", "value", "value")
	case "wait for event":
		event := l.text(n)
		if f["into"] == nil {
			return bt.WaitForEvent[erased.Agent](event)
		}
		if v := l.variable(f["into"]); v != nil {
			return bt.Receive[erased.Agent](event, anyKey(l.keyOf(v)))
		}
	case "push":
		from := l.boundTo(n)
		if from == nil {
			return l.computed(word, f, "stack", "onto", "value", "push")
		}
		if list := l.listOf(f["onto"], from); list != nil {
			return bt.Push[erased.Agent](anyStack(l.keyOf(list)), anyKey(l.keyOf(from)))
		}
	case "pop":
		item := l.variable(f["into"])
		if list := l.listOf(n, item); list != nil {
			return bt.Pop[erased.Agent](anyStack(l.keyOf(list)), anyKey(l.keyOf(item)))
		}
	case "for each":
		item := l.variable(n)
		list := l.listOf(f["in"], item)
		if list == nil {
			return l.behaviour(f["do"])
		}
		// The child may teach more about the types, so the keys are made first.
		return bt.ForEach(anyStack(l.keyOf(list)), anyKey(l.keyOf(item)), l.behaviour(f["do"]))
	}
	return nil
}

// computed builds an effect as a behaviour, which shows two of the fields under other names.
func (l *loader) computed(word string, f fields, name1, key1, name2, key2 string) erased.Behaviour {
	effect := l.builtInEffect(word, f)
	if effect == nil {
		return nil
	}
	return instant(word, effect, brain.Param{Name: name1, Value: l.spell(f[key1])}, brain.Param{Name: name2, Value: l.spell(f[key2])})
}

func (l *loader) set(f fields) erased.Behaviour {
	v, to := l.variable(f["set"]), f["to"]
	if v == nil || to == nil {
		return nil
	}
	if from := l.boundTo(to); from != nil && (from.firm == nil || v.firm == nil || from.firm == v.firm) {
		if !l.relate(to.Pos, v, from, itself, itself) {
			return nil
		}
		return bt.Copy[erased.Agent](anyKey(l.keyOf(v)), anyKey(l.keyOf(from)))
	}
	to, leave := l.follow(to)
	_, bound := reference(to)
	if leave(); bound {
		return l.computed("set", f, "key", "set", "value", "to")
	}
	l.learn(v, f["to"], itself)
	t := l.typeOf(v)
	return t.set(l.keyOf(v), l.valueOfType(f["to"], t))
}

// list returns the variable that n names, if it is a list.
func (l *loader) list(n *syntax.Node) *variable {
	v := l.variable(n)
	if v == nil {
		return nil
	}
	// With nothing to go on it is a list of text, but only as a last resort.
	v.isList = true
	if t := l.typeOf(v); t.item == nil {
		l.errorf(n.Pos, "the variable %q is of type %s, and a list is needed here; use one", v.name, t.name)
		return nil
	}
	return v
}

// listOf is list for one that must hold such items as a variable does, which may be nil.
func (l *loader) listOf(n *syntax.Node, item *variable) *variable {
	list := l.list(n)
	if list == nil || item == nil || !l.relate(n.Pos, item, list, itemType, listType) {
		return nil
	}
	return list
}

// learn infers a variable's type from a value, whose own type gives it by way of convert.
func (l *loader) learn(v *variable, n *syntax.Node, convert func(*varType) *varType) {
	if v.firm != nil {
		return
	}
	t, firm := l.typeOfValue(n)
	switch {
	case t == nil || convert(t) == nil:
	case firm:
		v.firm = convert(t)
	default:
		l.hint(v, convert(t))
	}
}

// typeOfValue returns the type that a value seems to have, or nil, and whether that is certain.
func (l *loader) typeOfValue(n *syntax.Node) (t *varType, firm bool) {
	if v := l.boundTo(n); v != nil {
		if v.firm == nil && v.guess == nil {
			return nil, false
		}
		return l.typeOf(v), v.firm != nil
	}
	n, leave := l.follow(n)
	defer leave()
	text, bound := reference(n)
	if !bound {
		return l.guessType(n), false
	}
	v, _ := l.formula(n, text, formula.Unknown, new(usage))
	if v.Kind == formula.Other {
		return l.typeFor(n.Pos, v.Type), true
	}
	if v.Guessed {
		return nil, false
	}
	return l.typeOfKind(v.Kind), false
}
