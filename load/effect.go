package load

import (
	"sync"
	"unsafe"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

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
		event := l.text(n)
		if n != nil {
			l.site.notes.sends = append(l.site.notes.sends, run.Mention{Name: event, Source: n.Source()})
		}
		return l.sender(event, f["value"])
	case "clear":
		if v := l.variable(n); v != nil {
			key := erased.KeyIn(l.write(v))
			return func(c *erased.Context) { key.Set(run.Of(c), nil) }
		}
	case "set":
		if v := l.variable(n); v != nil {
			l.learn(v, f["to"], itself)
			t := l.typeOf(v)
			return l.computing(f["to"], t, erased.KeyIn(l.write(v)).Set)
		}
	case "push":
		if v := l.list(f["onto"]); v != nil {
			l.learn(v, n, listType)
			if item, key := l.typeOf(v).item, l.write(v); item != nil {
				return l.computing(n, item, erased.KeyIn(key).Push)
			}
		}
	}
	return nil
}

func (l *loader) sender(event string, n *syntax.Node) func(*erased.Context) {
	if n == nil {
		return func(c *erased.Context) { c.Send(event) }
	}
	t, _ := l.typeOfValue(n)
	if t == nil {
		t = l.types["text"]
	}
	return l.computing(n, t, func(s *run.State, v unsafe.Pointer) { erased.ContextOf(s).SendValue(event, t.box(v)) })
}

// store puts a value where it is told.
type store = func(formula.Frame, unsafe.Pointer)

// computing returns an effect that works out a literal or a reference as a value
// of type t, and uses it. It is of no use after a mistake.
func (l *loader) computing(n *syntax.Node, t *varType, use func(*run.State, unsafe.Pointer)) func(*erased.Context) {
	n, leave := l.follow(n)
	defer leave()
	var put store
	if text, bound := reference(n); bound {
		put, _ = l.storeOf(n, text, t.goType)
	} else if n != nil {
		put = formula.Constant(l.valueOfType(n, t)).Store(t.goType)
	}
	in, of := l.agent, value.Of(t.goType)
	spares := &sync.Pool{New: func() any { return of.New() }}
	return func(c *erased.Context) {
		p := spares.Get().(unsafe.Pointer)
		put(in.frame(c), p)
		use(run.Of(c), p)
		of.Zero(p)
		spares.Put(p)
	}
}
