package load

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/formula"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/syntax"
)

// Task registers a [brain.Task]. The template's exported fields are its
// parameters, and their values in it are the defaults.
//
// A file gives a field a literal, or binds it to a variable or an expression,
// which is read into the field before each Start. A field that is a [brain.Key]
// takes a variable, and must be given one unless the template has a key there.
//
// A tag changes this: `load:"name"` renames a field, `load:"-"` hides it,
// `load:",required"` makes a file give it and `load:",optional"` lets a file
// leave a key out.
func Task[A, T any, P interface {
	*T
	Update(*brain.Context[A]) brain.Status
}](r *Registry[A], name string, template P) {
	e := entry[A]{role: roleAction, live: true, behaviour: func(args arguments, _ []brain.Behaviour[A]) brain.Behaviour[A] {
		task := brain.Task[A, T, P](name, (*T)(args.value.UnsafePointer()))
		if args.fills == nil {
			return task
		}
		return filledTask[A]{task, args}
	}}
	if template != nil {
		own := *template
		e.template = reflect.ValueOf(&own)
	}
	r.add(name, template == nil, e)
}

// DoWith is [Registry.Do] with parameters: the fields of defaults, as for a
// [Task]. Those that are bound are read at each call.
func DoWith[A, P any](r *Registry[A], name string, defaults P, do func(*brain.Context[A], P)) {
	addWith(r, name, do == nil, defaults, entry[A]{role: roleEffect, live: true, effect: func(args arguments) func(*brain.Context[A]) {
		get := getter[A, P](args)
		return func(c *brain.Context[A]) { do(c, get(c)) }
	}})
}

// IfWith registers a condition with parameters, as [DoWith] does an effect.
func IfWith[A, P any](r *Registry[A], name string, defaults P, holds func(*brain.Context[A], P) bool) {
	addWith(r, name, holds == nil, defaults, entry[A]{role: roleCondition, live: true, condition: func(args arguments) brain.Condition[A] {
		get := getter[A, P](args)
		return brain.IfContext(args.title(name), func(c *brain.Context[A]) bool { return holds(c, get(c)) })
	}})
}

// BehaviourWith is [Registry.Behaviour] with parameters: the fields of defaults,
// as for a [Task]. Build is called while loading, so only a field that is a
// [brain.Key] can take a variable.
func BehaviourWith[A, P any](r *Registry[A], name string, defaults P, build func(P) brain.Behaviour[A]) {
	addWith(r, name, build == nil, defaults, entry[A]{role: roleAction, behaviour: func(args arguments, _ []brain.Behaviour[A]) brain.Behaviour[A] {
		return build(fixed[P](args))
	}})
}

// CompositeWith is [Registry.Composite] with parameters, as for [BehaviourWith].
func CompositeWith[A, P any](r *Registry[A], name string, defaults P, host func(P, ...brain.Behaviour[A]) brain.Behaviour[A]) {
	addWith(r, name, host == nil, defaults, entry[A]{role: roleComposite, behaviour: func(args arguments, children []brain.Behaviour[A]) brain.Behaviour[A] {
		return host(fixed[P](args), children...)
	}})
}

// DecoratorWith is [Registry.Decorator] with parameters, as for [BehaviourWith].
func DecoratorWith[A, P any](r *Registry[A], name string, defaults P, host func(P, brain.Behaviour[A]) brain.Behaviour[A]) {
	addWith(r, name, host == nil, defaults, entry[A]{role: roleDecorator, behaviour: func(args arguments, children []brain.Behaviour[A]) brain.Behaviour[A] {
		return host(fixed[P](args), children[0])
	}})
}

func addWith[A, P any](r *Registry[A], name string, missing bool, defaults P, e entry[A]) {
	if t := reflect.TypeFor[P](); t.Kind() != reflect.Struct {
		r.wrong("the parameters of %q are a %v; give a struct, with a field for each", name, t)
		return
	}
	e.template = reflect.ValueOf(&defaults)
	r.add(name, missing, e)
}

// arguments are what a file has given one use of a registered name.
type arguments struct {
	value reflect.Value // a pointer to a copy of the template, with the literals in it
	fills []fill
	shown []brain.Param // as written
}

// fill reads a variable or an expression into a field.
type fill struct {
	offset uintptr
	store  func(formula.Frame, unsafe.Pointer)
	shown  brain.Param
}

func (a arguments) fill(f formula.Frame, into unsafe.Pointer) {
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

func fixed[P any](args arguments) P { return *(*P)(args.value.UnsafePointer()) }

func getter[A, P any](args arguments) func(*brain.Context[A]) P {
	literals, in := fixed[P](args), newAccess[A]()
	if args.fills == nil {
		return func(*brain.Context[A]) P { return literals }
	}
	spares := new(spares[P])
	return func(c *brain.Context[A]) P {
		p := spares.lend(literals)
		args.fill(in.frame(c), unsafe.Pointer(p))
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

// filledTask is a task with fields to fill at each Start.
type filledTask[A any] struct {
	task brain.Behaviour[A]
	args arguments
}

func (t filledTask[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	draft := run.DraftOf(b)
	first := len(draft.Slots)
	n := b.Inline(t.task)
	if len(draft.Slots) == first {
		return n // the definition is past a limit
	}
	slot, start, in := draft.Slots[first], n.Start, newAccess[A]()
	n.Start = func(c *brain.Context[A]) {
		if t.args.fill(in.frame(c), run.Of(c).At(slot.Offset)); start != nil {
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
func (l *loader[A]) arguments(e *entry[A], at syntax.Pos, n *syntax.Node) (args arguments) {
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
	args.value = reflect.New(template.Type().Elem())
	target := args.value.Elem()
	target.Set(template.Elem())
	list := parametersOf(target.Type())
	l.eachParameter(e.name, n, formula.Names(list), func(i int) bool { return required(target, list[i]) }, func(i int, given *syntax.Node) {
		m := list[i]
		args.shown = append(args.shown, brain.Param{Name: m.Name, Value: l.spell(given)})
		if !e.live || keyType(m.Type) != nil {
			l.literal(given, target.FieldByIndex(m.Field.Index))
		} else if store := l.literalOrBound(given, target.FieldByIndex(m.Field.Index)); store != nil {
			offset, _ := offsetOf(target.Type(), m.Field.Index)
			args.fills = append(args.fills, fill{offset, store, brain.Param{Name: m.Field.Name, Value: l.spell(given)}})
		}
	})
	return args
}

// eachParameter visits the entries of a mapping of parameters, by their places
// among the names. The one value of an owner with one parameter needs no name.
func (l *loader[A]) eachParameter(owner string, n *syntax.Node, names []string, required func(int) bool, visit func(int, *syntax.Node)) {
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
