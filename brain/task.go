package brain

import (
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Task is a behaviour written as a struct with methods:
//
//	func (w *Walk) Update(c *brain.Context[*Ranger]) brain.Status
//
// and any of these, which are called as those of a [Node] are:
//
//	func (w *Walk) Start(c *brain.Context[*Ranger])
//	func (w *Walk) End(c *brain.Context[*Ranger], how brain.Status)
//	func (w *Walk) Suspend(c *brain.Context[*Ranger])
//	func (w *Walk) Resume(c *brain.Context[*Ranger])
//	func (w *Walk) Hear(c *brain.Context[*Ranger], e brain.Event) bool
//
// One of those names with another signature is a mistake that Compile reports.
//
// Each run works on the agent's own copy of the template, and that copy is what
// snapshots and saves hold, unexported fields included. Slices and maps belong
// to the run, and are copied deeply. Pointers are references, and are not.
// Functions, keys and fields tagged `wits:"shared"` are settings, which are
// neither copied deeply nor saved, and must not be changed. A slice tagged
// `wits:"reuse"` keeps its array from run to run, so nothing else may refer to it.
func Task[A, T any, P interface {
	*T
	Update(*Context[A]) Status
}](name string, template P) Behaviour[A] {
	return buildFunc[A](func(b *Builder[A]) Node[A] {
		n := Node[A]{Kind: "task", Name: name, Update: fail[A]}
		if template == nil {
			b.Errorf("the template is nil; pass a pointer to a value, as in &%s{}", reflect.TypeFor[T]().Name())
			return n
		}
		slot := reserveCopy(b, (*T)(template))
		n.Params = b.describeFields(reflect.ValueOf(template).Elem())
		// Once this function is inlined, nothing is inlined into its closures, not even State.At.
		n.Update = func(c *Context[A]) Status { return P((*T)(unsafe.Add(c.s.Mem, slot.Offset))).Update(c) }

		// Constant names let the linker drop the methods that nothing calls.
		t := reflect.TypeFor[P]()
		n.Start = hook[A, T, P](b, slot, found(t.MethodByName("Start")))
		n.Suspend = hook[A, T, P](b, slot, found(t.MethodByName("Suspend")))
		n.Resume = hook[A, T, P](b, slot, found(t.MethodByName("Resume")))
		if end, ok := method[func(P, *Context[A], Status)](b, found(t.MethodByName("End"))); ok {
			n.End = func(c *Context[A], how Status) { end((*T)(unsafe.Add(c.s.Mem, slot.Offset)), c, how) }
		}
		if hear, ok := method[func(P, *Context[A], Event) bool](b, found(t.MethodByName("Hear"))); ok {
			n.Hear = func(c *Context[A], e Event) bool { return hear((*T)(c.s.At(slot.Offset)), c, e) }
		}
		return n
	})
}

// reserveCopy makes a slot that each run starts as a copy of the template.
func reserveCopy[A, T any](b *Builder[A], template *T) *run.Slot {
	t, frozen := value.For[T](), new(T)
	if err := t.Copy(unsafe.Pointer(frozen), unsafe.Pointer(template)); err != nil {
		b.Errorf("cannot copy the template: %w", err)
	}
	slot := b.draft.Reserve(t, run.PerRun, "task")
	slot.Reset = func(p unsafe.Pointer) { *(*T)(p) = *frozen }
	if t.Deep {
		slot.Reset = copier(t, unsafe.Pointer(frozen))
	}
	return slot
}

func found(m reflect.Method, ok bool) *reflect.Method {
	if !ok {
		return nil
	}
	return &m
}

// method returns an optional method as a function of type F, whose first
// argument is the receiver.
func method[F, A any](b *Builder[A], m *reflect.Method) (f F, ok bool) {
	if m == nil {
		return f, false
	}
	if f, ok = m.Func.Interface().(F); !ok {
		b.Errorf("the method %s is %v, so it would never be called; make it %v, or rename it",
			m.Name, withoutReceiver(m.Type), withoutReceiver(reflect.TypeFor[F]()))
	}
	return f, ok
}

func hook[A, T any, P interface{ *T }](b *Builder[A], slot *run.Slot, m *reflect.Method) func(*Context[A]) {
	f, ok := method[func(P, *Context[A])](b, m)
	if !ok {
		return nil
	}
	return func(c *Context[A]) { f((*T)(c.s.At(slot.Offset)), c) }
}

func withoutReceiver(t reflect.Type) reflect.Type {
	var in, out []reflect.Type
	for i := 1; i < t.NumIn(); i++ {
		in = append(in, t.In(i))
	}
	for i := range t.NumOut() {
		out = append(out, t.Out(i))
	}
	return reflect.FuncOf(in, out, t.IsVariadic())
}

// describeFields declares the keys among a template's fields, and returns the
// exported fields that are set.
func (b *Builder[A]) describeFields(template reflect.Value) (params []Param) {
	if template.Kind() != reflect.Struct {
		return nil
	}
	for i := range template.NumField() {
		f := template.Type().Field(i)
		// This view of the field can be read even if it is not exported.
		v := reflect.NewAt(f.Type, template.Field(i).Addr().UnsafePointer()).Elem()
		if v.IsZero() || v.Kind() == reflect.Func {
			continue
		}
		if !b.declareKeys(v) {
			if inner := b.describeFields(v); f.Anonymous && v.Kind() == reflect.Struct {
				params = append(params, inner...)
				continue
			}
		}
		if f.IsExported() {
			params = append(params, Param{f.Name, describeField(v)})
		}
	}
	return params
}

// describeField puts text in quotation marks if it would pass for a list or a
// struct, or begins with one.
func describeField(v reflect.Value) string {
	text := describe(v.Interface())
	if v.Kind() == reflect.String && strings.IndexAny(text, `[{"`) == 0 {
		return strconv.Quote(text)
	}
	return text
}

// declareKeys declares a field that is a key, or a slice or an array of keys,
// and reports whether it is.
func (b *Builder[A]) declareKeys(field reflect.Value) bool {
	if key, ok := field.Interface().(Variable); ok {
		// There is no telling which of the two the task does.
		b.Reads(key)
		b.Writes(key)
		return true
	}
	if !listsKeys(field.Type()) {
		return false
	}
	for i := range field.Len() {
		if item := field.Index(i); !item.IsZero() {
			b.declareKeys(item)
		}
	}
	return true
}

func listsKeys(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem().Implements(reflect.TypeFor[Variable]())
}
