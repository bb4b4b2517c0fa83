package load

import (
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/formula"
	"github.com/wits/wits/internal/syntax"
)

// blackboard builds the behaviours that deal in variables and events. It returns nil after a mistake.
func (l *loader) blackboard(word string, f fields) erased.Behaviour {
	switch n := f[word]; word {
	case "set":
		return l.set(f)
	case "clear":
		if v := l.variable(n); v != nil {
			return l.typeOf(v).clear(l.keyOf(v))
		}
	case "send":
		event := l.text(n)
		if f["value"] == nil {
			return bt.Send[erased.Agent](event)
		}
		if v := l.boundTo(f["value"]); v != nil {
			return l.typeOf(v).send(event, l.keyOf(v))
		}
		return l.computed(word, f, "event", "send", "value", "value")
	case "wait for event":
		event := l.text(n)
		if f["into"] == nil {
			return bt.WaitForEvent[erased.Agent](event)
		}
		if v := l.variable(f["into"]); v != nil {
			return l.typeOf(v).receive(event, l.keyOf(v))
		}
	case "push":
		from := l.boundTo(n)
		if from == nil {
			return l.computed(word, f, "stack", "onto", "value", "push")
		}
		if list := l.listOf(f["onto"], from); list != nil {
			return l.typeOf(from).stack.push(l.keyOf(list), l.keyOf(from))
		}
	case "pop":
		item := l.variable(f["into"])
		if list := l.listOf(n, item); list != nil {
			return l.typeOf(item).stack.pop(l.keyOf(list), l.keyOf(item))
		}
	case "for each":
		item := l.variable(n)
		list := l.listOf(f["in"], item)
		if list == nil {
			return l.behaviour(f["do"])
		}
		// The child may teach more about the types, so the keys are made first.
		return l.typeOf(item).stack.forEach(l.keyOf(list), l.keyOf(item), l.behaviour(f["do"]))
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
		return l.typeOf(v).copy(l.keyOf(v), l.keyOf(from))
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

// storeFor compiles a literal or a reference for a variable's type. What it returns is of no use after a mistake.
func (l *loader) storeFor(n *syntax.Node, t *varType) liveStore {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return nil
	}
	var put store
	if text, bound := reference(n); bound {
		put, _ = l.storeOf(n, text, t.goType)
	} else {
		put = formula.Constant(l.valueOfType(n, t)).Store(t.goType)
	}
	in := l.agent
	return func(c *erased.Context, to unsafe.Pointer) { put(in.frame(c), to) }
}

// effectsOf reads hooks or the effects of a transition, and passes each to add.
func effectsOf[R any](l *loader, n *syntax.Node, add func(func(*erased.Context)) R) {
	l.each(n, func(item *syntax.Node) {
		effect := l.effect(item)
		if effect == nil {
			effect = func(*erased.Context) {}
		}
		add(effect)
	})
}

func (l *loader) effect(n *syntax.Node) func(*erased.Context) {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return nil
	}
	c, ok := l.readCall(n, "effect", effectWords, nil, nil)
	switch {
	case !ok || c.word != nil && c.fields[c.word.name()] == nil:
		return nil
	case c.word != nil && c.word.name() != "run":
		return l.builtInEffect(c.word.name(), c.fields)
	case c.word != nil:
		c.head = syntax.NewScalar(c.fields["run"].Pos, l.text(c.fields["run"]))
	}
	name := c.head.Text
	e := l.entries[name]
	switch {
	case e != nil && e.role == roleEffect:
	case l.defines(name) || c.word == nil && n.Kind == syntax.Map && behaviourWords[name] != nil:
		l.errorf(c.head.Pos, "%q cannot be a hook or an effect, which is done at once; put it under a state's \"do\", or have the game register it with Do", name)
		return nil
	case l.stubs:
		e = l.stubEntry(name, roleEffect)
	default:
		l.errorf(c.head.Pos, "no effect %q; %s", name, l.suggest(name, append(l.names(roleEffect), effectWords.names()...), "have the game register it with Do"))
		return nil
	}
	return e.effect(l.arguments(e, c.head.Pos, c.fields["with"]))
}

// builtInEffect returns nil after a mistake.
func (l *loader) builtInEffect(word string, f fields) func(*erased.Context) {
	switch n := f[word]; word {
	case "send":
		return l.sender(l.text(n), f["value"])
	case "clear":
		if v := l.variable(n); v != nil {
			return l.typeOf(v).clearer(l.write(v))
		}
	case "set":
		if v := l.variable(n); v != nil {
			l.learn(v, f["to"], itself)
			t := l.typeOf(v)
			return t.setter(l.write(v), l.storeFor(f["to"], t))
		}
	case "push":
		if v := l.list(f["onto"]); v != nil {
			l.learn(v, n, listType)
			if item, key := l.typeOf(v).item, l.write(v); item != nil {
				return item.stack.pusher(key, l.storeFor(n, item))
			}
		}
	}
	return nil
}

func (l *loader) sender(event string, value *syntax.Node) func(*erased.Context) {
	if value == nil {
		return func(c *erased.Context) { c.Send(event) }
	}
	t, _ := l.typeOfValue(value)
	if t == nil {
		t = l.types["text"]
	}
	return t.sender(event, l.storeFor(value, t))
}
