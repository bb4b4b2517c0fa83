package load

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/formula"
	"github.com/wits/wits/internal/syntax"
)

const listOf = "list of "

// Type lets files have variables of type T, and of []T as "list of" and the
// name. The built-in types are bool, int, number (a float64), text, duration,
// float32 and int64.
func Type[T, A any](r *Registry[A], name string) { addType[T](&r.core, name) }

func addType[T any](r *registry, name string) {
	r.addType(name, reflect.TypeFor[T](), operationsOn[T]{}, operationsOn[[]T]{}, stackOf[T]{})
}

func (r *registry) addType(name string, t reflect.Type, onItem, onList operations, stack stack) {
	name = syntax.Compose(name)
	if other := r.types[name]; name == "" || other != nil && other.goType != t {
		r.wrong("the type %v is registered as %q, which is empty or taken; give it a name of its own", t, name)
		return
	}
	item := &varType{name: name, goType: t, operations: onItem}
	list := &varType{name: listOf + name, goType: reflect.SliceOf(t), operations: onList}
	item.stack, item.list, list.item = stack, list, item
	for _, vt := range []*varType{item, list} {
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
	r.core.addVariable(key.String(), key, ensureType[T](&r.core))
}

func (r *registry) addVariable(name string, key brain.Variable, t *varType) {
	if name == "" || r.variables[name] != nil {
		r.wrong("the variable %q has no name, or is registered twice; give each key once", name)
		return
	}
	r.variables[name] = &variable{name: name, key: key, inference: &inference{firm: t}}
}

// ensureType registers T under its name in Go, unless it has one.
func ensureType[T any](r *registry) *varType {
	t := reflect.TypeFor[T]()
	if r.typesOf[t] == nil {
		addType[T](r, t.String())
	}
	return r.typesOf[t]
}

// varType is a type that variables can have.
type varType struct {
	name   string
	goType reflect.Type
	operations
	// item is set on a list. List and stack are set on a type that has lists.
	item, list *varType
	stack      stack
	// opaque marks a type of the game's that is stood in for.
	opaque bool
}

// operations are what needs the type to be known to the compiler. Each key is a
// brain.Key of that type.
type operations interface {
	newKey(name string, shared bool) brain.Variable
	first(key brain.Variable, v reflect.Value) brain.Variable
	from(key, outer brain.Variable) brain.Variable
	read(key brain.Variable) formula.Value
	isSet(key brain.Variable) erased.Condition
	equals(name string, key, other brain.Variable, v reflect.Value) erased.Condition

	set(key brain.Variable, v reflect.Value) erased.Behaviour
	copy(to, from brain.Variable) erased.Behaviour
	clear(key brain.Variable) erased.Behaviour
	send(event string, key brain.Variable) erased.Behaviour
	receive(event string, key brain.Variable) erased.Behaviour

	setter(key brain.Variable, v liveStore) func(*erased.Context)
	clearer(key brain.Variable) func(*erased.Context)
	sender(event string, v liveStore) func(*erased.Context)
}

// stack is the operations on a list of the type.
type stack interface {
	push(list, from brain.Variable) erased.Behaviour
	pop(list, to brain.Variable) erased.Behaviour
	forEach(list, item brain.Variable, child erased.Behaviour) erased.Behaviour
	isEmpty(list brain.Variable) erased.Condition
	pusher(list brain.Variable, v liveStore) func(*erased.Context)
}

// store puts a value where it is told.
type store = func(formula.Frame, unsafe.Pointer)

// liveStore is a store for a caller that has the Context.
type liveStore = func(*erased.Context, unsafe.Pointer)

func keyOf[T any](key brain.Variable) brain.Key[T] { return key.(brain.Key[T]) }

func valueOf[T any](v reflect.Value) T { return *(*T)(v.Addr().UnsafePointer()) }

// computed returns an effect that works out a T and uses it.
func computed[T any](v liveStore, use func(*erased.Context, T)) func(*erased.Context) {
	spares := new(spares[T])
	return func(c *erased.Context) {
		var zero T
		p := spares.lend(zero)
		v(c, unsafe.Pointer(p))
		use(c, spares.reclaim(p))
	}
}

type operationsOn[T any] struct{}

func (operationsOn[T]) newKey(name string, shared bool) brain.Variable {
	if shared {
		return brain.NewSharedKey[T](name)
	}
	return brain.NewKey[T](name)
}

func (operationsOn[T]) first(key brain.Variable, v reflect.Value) brain.Variable {
	return keyOf[T](key).Is(valueOf[T](v))
}

func (operationsOn[T]) from(key, outer brain.Variable) brain.Variable {
	return keyOf[T](key).From(keyOf[T](outer))
}

func (operationsOn[T]) read(key brain.Variable) formula.Value {
	k := keyOf[T](key)
	return formula.Hold(func(f formula.Frame) T { return k.Get(contextOf(f)) })
}

func (operationsOn[T]) isSet(key brain.Variable) erased.Condition {
	return bt.IsSet[erased.Agent](keyOf[T](key))
}

func (operationsOn[T]) set(key brain.Variable, v reflect.Value) erased.Behaviour {
	return bt.Set[erased.Agent](keyOf[T](key), valueOf[T](v))
}

func (operationsOn[T]) copy(to, from brain.Variable) erased.Behaviour {
	return bt.Copy[erased.Agent](keyOf[T](to), keyOf[T](from))
}

func (operationsOn[T]) clear(key brain.Variable) erased.Behaviour {
	return bt.Clear[erased.Agent](keyOf[T](key))
}

func (operationsOn[T]) send(event string, key brain.Variable) erased.Behaviour {
	return bt.SendValue[erased.Agent](event, keyOf[T](key))
}

func (operationsOn[T]) receive(event string, key brain.Variable) erased.Behaviour {
	return bt.Receive[erased.Agent](event, keyOf[T](key))
}

func (operationsOn[T]) setter(key brain.Variable, v liveStore) func(*erased.Context) {
	k := keyOf[T](key)
	return computed(v, func(c *erased.Context, x T) { k.Set(c, x) })
}

func (operationsOn[T]) clearer(key brain.Variable) func(*erased.Context) {
	k := keyOf[T](key)
	return func(c *erased.Context) { k.Clear(c) }
}

func (operationsOn[T]) sender(event string, v liveStore) func(*erased.Context) {
	return computed(v, func(c *erased.Context, x T) { c.SendValue(event, x) })
}

type stackOf[T any] struct{}

func (stackOf[T]) push(list, from brain.Variable) erased.Behaviour {
	return bt.Push[erased.Agent](keyOf[[]T](list), keyOf[T](from))
}

func (stackOf[T]) pop(list, to brain.Variable) erased.Behaviour {
	return bt.Pop[erased.Agent](keyOf[[]T](list), keyOf[T](to))
}

func (stackOf[T]) forEach(list, item brain.Variable, child erased.Behaviour) erased.Behaviour {
	return bt.ForEach(keyOf[[]T](list), keyOf[T](item), child)
}

func (stackOf[T]) isEmpty(list brain.Variable) erased.Condition {
	return bt.IsEmpty[erased.Agent](keyOf[[]T](list))
}

func (stackOf[T]) pusher(list brain.Variable, v liveStore) func(*erased.Context) {
	k := keyOf[[]T](list)
	return computed(v, func(c *erased.Context, x T) { brain.Push(c, k, x) })
}
