package load

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// arguments are what a file has given one use of a registered name.
type arguments struct {
	value reflect.Value // a pointer to a copy of the template, with the literals in it
	fills []fill
	agent access
	shown []brain.Param // as written
	call  *syntax.Call  // set for a condition
}

// fill reads a variable or an expression into a field.
type fill struct {
	offset uintptr
	store  store
	shown  brain.Param
}

func (a arguments) fill(c *erased.Context, into unsafe.Pointer) {
	f := a.agent.frame(c)
	for i := range a.fills {
		a.fills[i].store(f, unsafe.Add(into, a.fills[i].offset))
	}
}

// title returns a name with the arguments, as in "within(range: 3)".
func (a arguments) title(name string) string {
	if a.shown == nil {
		return name
	}
	parts := make([]string, len(a.shown))
	for i, p := range a.shown {
		parts[i] = p.Name + ": " + p.Value
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
}

func (a arguments) test(name string, holds func(*erased.Context) bool) erased.Condition {
	return tested(a.title(name), a.call, func(*erased.Builder) func(*erased.Context) bool { return holds })
}

func fixed[P any](args arguments) P { return *(*P)(args.value.UnsafePointer()) }

func getter[P any](args arguments) func(*erased.Context) P {
	literals := fixed[P](args)
	if args.fills == nil {
		return func(*erased.Context) P { return literals }
	}
	spares := new(spares[P])
	return func(c *erased.Context) P {
		p := spares.lend(literals)
		args.fill(c, unsafe.Pointer(p))
		return spares.reclaim(p)
	}
}

// spares lends addresses to values that would otherwise escape to the heap.
type spares[T any] struct{ pool sync.Pool }

func (s *spares[T]) lend(v T) *T {
	p, ok := s.pool.Get().(*T)
	if !ok {
		p = new(T)
	}
	*p = v
	return p
}

func (s *spares[T]) reclaim(p *T) (v T) {
	v, *p = *p, v
	s.pool.Put(p)
	return v
}

func filled(task erased.Behaviour, args arguments) erased.Behaviour {
	if args.fills == nil {
		return task
	}
	return filledTask{task, args}
}

// filledTask is a task with fields to fill at each Start.
type filledTask struct {
	task erased.Behaviour
	args arguments
}

func (t filledTask) Build(b *erased.Builder) erased.Node {
	draft := run.DraftOf(b)
	first := len(draft.Slots)
	n := b.Inline(t.task)
	if len(draft.Slots) == first {
		return n // the definition is past a limit
	}
	slot, start := draft.Slots[first], n.Start
	n.Start = func(c *erased.Context) {
		if t.args.fill(c, run.Of(c).At(slot.Offset)); start != nil {
			start(c)
		}
	}
	for _, f := range t.args.fills {
		n.Params = append(slices.DeleteFunc(n.Params, func(p brain.Param) bool { return p.Name == f.shown.Name }), f.shown)
	}
	return n
}

// parametersOf lists the fields of a struct that a file can give.
func parametersOf(t reflect.Type) []formula.Member {
	return slices.DeleteFunc(slices.Clone(formula.Members(t)), func(m formula.Member) bool {
		if m.IsMethod() || m.Type.Kind() == reflect.Func || m.Type.Kind() == reflect.Chan {
			return true
		}
		_, direct := offsetOf(t, m.Field.Index)
		return !direct || m.Field.Anonymous && m.Type.Kind() == reflect.Struct && keyType(m.Type) == nil
	})
}

// bindable reports whether a parameter can be read from a variable at each start.
// A setting cannot, since saves leave it out; a key is one.
func (e *entry) bindable(m formula.Member) bool { return e.live && !value.IsSetting(m.Field) }

// offsetOf reports false for a field that is promoted through a pointer.
func offsetOf(t reflect.Type, index []int) (offset uintptr, direct bool) {
	for _, i := range index {
		if t.Kind() != reflect.Struct {
			return 0, false
		}
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	return offset, true
}

// required reports whether a file must give a field of the template.
func required(template reflect.Value, m formula.Member) bool {
	_, option, _ := strings.Cut(m.Field.Tag.Get("load"), ",")
	return option == "required" || option != "optional" && keyType(m.Type) != nil && template.FieldByIndex(m.Field.Index).IsZero()
}

// keyType returns T if t is a brain.Key[T], and otherwise nil.
func keyType(t reflect.Type) reflect.Type {
	if t.PkgPath() != reflect.TypeFor[brain.Status]().PkgPath() || !strings.HasPrefix(t.Name(), "Key[") {
		return nil
	}
	get, _ := t.MethodByName("Get")
	return get.Type.Out(0)
}

// arguments reads the parameters that n, which may be nil, gives an entry.
func (l *loader) arguments(e *entry, at syntax.Pos, n *syntax.Node) (args arguments) {
	n, leave := l.follow(n)
	defer leave()
	if n == nil || n.Kind == syntax.Null {
		n = syntax.NewMap(at)
	}
	if e.described != nil {
		return l.stubArguments(e.described, n)
	}
	template := reflect.ValueOf(new(struct{}))
	if e.template.IsValid() {
		template = e.template
	}
	args.value, args.agent = reflect.New(template.Type().Elem()), l.agent
	target := args.value.Elem()
	target.Set(template.Elem())
	list := parametersOf(target.Type())
	l.eachParameter(e.name, n, formula.Names(list), func(i int) bool { return required(target, list[i]) }, func(i int, given *syntax.Node) {
		m := list[i]
		l.checkOutput(given, m.Name, keyType(m.Type) != nil)
		args.shown = append(args.shown, brain.Param{Name: m.Name, Value: l.spell(given)})
		if !e.bindable(m) {
			l.literal(given, target.FieldByIndex(m.Field.Index))
		} else if store := l.literalOrBound(given, target.FieldByIndex(m.Field.Index)); store != nil {
			offset, _ := offsetOf(target.Type(), m.Field.Index)
			args.fills = append(args.fills, fill{offset, store, brain.Param{Name: m.Field.Name, Value: l.spell(given)}})
		}
	})
	return args
}

// checkOutput refuses an output port whose writes would go nowhere.
func (l *loader) checkOutput(given *syntax.Node, name string, isKey bool) {
	if given.Output && !isKey {
		l.errorf(given.Pos, "the port %q is an output, and the game has it as a plain field, which is only read; have the game make that a brain.Key", name)
	}
}

// eachParameter visits the entries of a mapping of parameters, by their places
// among the names. The one value of an owner with one parameter needs no name.
func (l *loader) eachParameter(owner string, n *syntax.Node, names []string, required func(int) bool, visit func(int, *syntax.Node)) {
	switch {
	case n.Kind == syntax.Map:
	case len(names) == 1:
		visit(0, n)
		return
	case len(names) == 0:
		l.errorf(n.Pos, "%q has no parameters, and is given %s; write its name alone", owner, n.Describe())
		return
	default:
		l.errorf(n.Pos, "%q is given %s; give its parameters by name, as in {%s: ...}", owner, n.Describe(), names[0])
		return
	}
	given, misspelt := make([]bool, len(names)), false
	for _, p := range n.Pairs {
		l.spend(p.Key.Pos, 1+len(names)/8)
		i := slices.Index(names, p.Key.Text)
		if i < 0 {
			i = indexFolded(names, p.Key.Text)
		}
		switch {
		case i < 0:
			misspelt = true
			l.errorf(p.Key.Pos, "%q has no parameter %s; %s", owner, p.Key.Describe(), l.suggest(p.Key.Text, names, oneOf(names)))
		case given[i]:
			l.errorf(p.Key.Pos, "the parameter %s is given twice; remove one", p.Key.Describe())
		default:
			given[i] = true
			visit(i, p.Value)
		}
	}
	for i, name := range names {
		if !given[i] && !misspelt && required(i) {
			l.errorf(n.Pos, "%q needs the parameter %q; give it", owner, name)
		}
	}
}
