package load

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/formula"
	"github.com/wits/wits/internal/syntax"
)

const listOf = "list of "

// Type lets files have variables of type T, and of []T as "list of" and the
// name. The built-in types are bool, int, number (a float64), text, duration,
// float32 and int64.
func Type[T, A any](r *Registry[A], name string) {
	t, name := reflect.TypeFor[T](), syntax.Compose(name)
	if other := r.types[name]; name == "" || other != nil && other.goType != t {
		r.wrong("the type %v is registered as %q, which is empty or taken; give it a name of its own", t, name)
		return
	}
	item := &varType[A]{name: name, goType: t, operations: operationsOn[A, T]{}}
	list := &varType[A]{name: listOf + name, goType: reflect.SliceOf(t), operations: operationsOn[A, []T]{}}
	item.stack, item.list, list.item = stackOf[A, T]{}, list, item
	for _, vt := range []*varType[A]{item, list} {
		// A second name for a type means the same type. The first is the one shown.
		if known := r.typesOf[vt.goType]; known == nil {
			r.typesOf[vt.goType] = vt
		} else if known.list == nil && vt.list != nil {
			known.stack, known.list, list.item = vt.stack, list, known
		} else if known.item == nil {
			known.item = vt.item
		}
		r.types[vt.name] = r.typesOf[vt.goType]
	}
}

// Variable declares a key that the game's own code uses, in every brain that is
// loaded. Files can use it too, and can give it a first value.
func Variable[A, T any](r *Registry[A], key brain.Key[T]) {
	name := key.String()
	if name == "" || r.variables[name] != nil {
		r.wrong("the variable %q has no name, or is registered twice; give each key once", name)
		return
	}
	r.variables[name] = &variable[A]{name: name, key: key, inference: &inference[A]{firm: ensureType[T](r)}}
}

// ensureType registers T under its name in Go, unless it has one.
func ensureType[T, A any](r *Registry[A]) *varType[A] {
	t := reflect.TypeFor[T]()
	if r.typesOf[t] == nil {
		Type[T](r, t.String())
	}
	return r.typesOf[t]
}

// varType is a type that variables can have.
type varType[A any] struct {
	name   string
	goType reflect.Type
	operations[A]
	// item is set on a list. List and stack are set on a type that has lists.
	item, list *varType[A]
	stack      stack[A]
	// opaque marks a type of the game's that is stood in for.
	opaque bool
}

// operations are what needs the type to be known to the compiler. Each key is a
// brain.Key of that type.
type operations[A any] interface {
	newKey(name string, shared bool) brain.Variable
	first(key brain.Variable, v reflect.Value) brain.Variable
	from(key, outer brain.Variable) brain.Variable
	read(key brain.Variable) formula.Value
	isSet(key brain.Variable) brain.Condition[A]
	equals(name string, key, other brain.Variable, v reflect.Value) brain.Condition[A]

	set(key brain.Variable, v reflect.Value) brain.Behaviour[A]
	copy(to, from brain.Variable) brain.Behaviour[A]
	clear(key brain.Variable) brain.Behaviour[A]
	send(event string, key brain.Variable) brain.Behaviour[A]
	receive(event string, key brain.Variable) brain.Behaviour[A]

	setter(key brain.Variable, v store) func(*brain.Context[A])
	clearer(key brain.Variable) func(*brain.Context[A])
	sender(event string, v store) func(*brain.Context[A])
}

// stack is the operations on a list of the type.
type stack[A any] interface {
	push(list, from brain.Variable) brain.Behaviour[A]
	pop(list, to brain.Variable) brain.Behaviour[A]
	forEach(list, item brain.Variable, child brain.Behaviour[A]) brain.Behaviour[A]
	isEmpty(list brain.Variable) brain.Condition[A]
	pusher(list brain.Variable, v store) func(*brain.Context[A])
}

// store puts a value where it is told.
type store = func(formula.Frame, unsafe.Pointer)

func keyOf[T any](key brain.Variable) brain.Key[T] { return key.(brain.Key[T]) }

func valueOf[T any](v reflect.Value) T { return *(*T)(v.Addr().UnsafePointer()) }

// computed returns an effect that works out a T and uses it.
func computed[A, T any](v store, use func(*brain.Context[A], T)) func(*brain.Context[A]) {
	in, spares := newAccess[A](), new(spares[T])
	return func(c *brain.Context[A]) {
		var zero T
		p := spares.lend(zero)
		v(in.frame(c), unsafe.Pointer(p))
		use(c, spares.reclaim(p))
	}
}

type operationsOn[A, T any] struct{}

func (operationsOn[A, T]) newKey(name string, shared bool) brain.Variable {
	if shared {
		return brain.NewSharedKey[T](name)
	}
	return brain.NewKey[T](name)
}

func (operationsOn[A, T]) first(key brain.Variable, v reflect.Value) brain.Variable {
	return keyOf[T](key).Is(valueOf[T](v))
}

func (operationsOn[A, T]) from(key, outer brain.Variable) brain.Variable {
	return keyOf[T](key).From(keyOf[T](outer))
}

func (operationsOn[A, T]) read(key brain.Variable) formula.Value {
	k := keyOf[T](key)
	return formula.Hold(func(f formula.Frame) T { return k.Get(contextOf[A](f)) })
}

func (operationsOn[A, T]) isSet(key brain.Variable) brain.Condition[A] {
	return bt.IsSet[A](keyOf[T](key))
}

func (operationsOn[A, T]) set(key brain.Variable, v reflect.Value) brain.Behaviour[A] {
	return bt.Set[A](keyOf[T](key), valueOf[T](v))
}

func (operationsOn[A, T]) copy(to, from brain.Variable) brain.Behaviour[A] {
	return bt.Copy[A](keyOf[T](to), keyOf[T](from))
}

func (operationsOn[A, T]) clear(key brain.Variable) brain.Behaviour[A] {
	return bt.Clear[A](keyOf[T](key))
}

func (operationsOn[A, T]) send(event string, key brain.Variable) brain.Behaviour[A] {
	return bt.SendValue[A](event, keyOf[T](key))
}

func (operationsOn[A, T]) receive(event string, key brain.Variable) brain.Behaviour[A] {
	return bt.Receive[A](event, keyOf[T](key))
}

func (operationsOn[A, T]) setter(key brain.Variable, v store) func(*brain.Context[A]) {
	k := keyOf[T](key)
	return computed(v, func(c *brain.Context[A], x T) { k.Set(c, x) })
}

func (operationsOn[A, T]) clearer(key brain.Variable) func(*brain.Context[A]) {
	k := keyOf[T](key)
	return func(c *brain.Context[A]) { k.Clear(c) }
}

func (operationsOn[A, T]) sender(event string, v store) func(*brain.Context[A]) {
	return computed(v, func(c *brain.Context[A], x T) { c.SendValue(event, x) })
}

type stackOf[A, T any] struct{}

func (stackOf[A, T]) push(list, from brain.Variable) brain.Behaviour[A] {
	return bt.Push[A](keyOf[[]T](list), keyOf[T](from))
}

func (stackOf[A, T]) pop(list, to brain.Variable) brain.Behaviour[A] {
	return bt.Pop[A](keyOf[[]T](list), keyOf[T](to))
}

func (stackOf[A, T]) forEach(list, item brain.Variable, child brain.Behaviour[A]) brain.Behaviour[A] {
	return bt.ForEach(keyOf[[]T](list), keyOf[T](item), child)
}

func (stackOf[A, T]) isEmpty(list brain.Variable) brain.Condition[A] {
	return bt.IsEmpty[A](keyOf[[]T](list))
}

func (stackOf[A, T]) pusher(list brain.Variable, v store) func(*brain.Context[A]) {
	k := keyOf[[]T](list)
	return computed(v, func(c *brain.Context[A], x T) { brain.Push(c, k, x) })
}
