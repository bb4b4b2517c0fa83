package erased

import (
	"reflect"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Invariant: each cast here is between two instances of one generic type of package brain,
// which are laid out alike apart from the agent at the end of a Context, or between a
// struct and its first field. A value is given back to the game only as the type that it
// came from. Tests check the layouts.

// ContextOf returns the Context whose State is s.
func ContextOf(s *run.State) *Context { return (*Context)(unsafe.Pointer(s)) }

// TypedContext returns the Context that c stands for.
func TypedContext[A any](c *Context) *brain.Context[A] { return (*brain.Context[A])(unsafe.Pointer(c)) }

// BrainOf returns the Brain whose State is s. Its methods that take an agent must not be called.
func BrainOf(s *run.State) *Brain { return (*Brain)(unsafe.Pointer(s)) }

// TypedBrain returns the Brain that b stands for.
func TypedBrain[A any](b *Brain) *brain.Brain[A] { return (*brain.Brain[A])(unsafe.Pointer(b)) }

// DefinitionOf erases the agent of a definition. A Brain that it makes has no room for an agent.
func DefinitionOf[A any](def *brain.Definition[A]) *Definition {
	return (*Definition)(unsafe.Pointer(def))
}

// TypedDefinition undoes [DefinitionOf].
func TypedDefinition[A any](def *Definition) *brain.Definition[A] {
	return (*brain.Definition[A])(unsafe.Pointer(def))
}

// Address returns the address of the agent in the Context that c stands for.
func Address(c *Context) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(c), unsafe.Offsetof(c.Agent))
}

// Pointer returns the agent of the Context that c stands for, which must be a pointer.
func Pointer(c *Context) unsafe.Pointer { return *(*unsafe.Pointer)(Address(c)) }

// AgentOf is [Pointer] for a [run.Predicate].
func AgentOf(c *Context) *run.Agent { return (*run.Agent)(Pointer(c)) }

// CallbackOf erases the agent of a hook or an effect.
func CallbackOf[A any](call func(*brain.Context[A])) func(*Context) {
	return run.As[func(*Context)](run.Erase(call))
}

// Func is a callback of the game's that gives a value. It takes the State of the Context.
type Func[T any] func(*run.State) T

// OfAgent returns f as a Func, which is nil if f is.
func OfAgent[A, T any](f func(A) T) Func[T] {
	if f == nil {
		return nil
	}
	return func(s *run.State) T { return f((*brain.Context[A])(unsafe.Pointer(s)).Agent) }
}

// OfContext returns f as a Func, which is nil if f is. It adds no call: a
// Context and its State have one address.
func OfContext[A, T any](f func(*brain.Context[A]) T) Func[T] { return run.As[Func[T]](run.Erase(f)) }

// MarkOf returns the inside of a timer.
func MarkOf(t *brain.Timer) *run.Mark { return (*run.Mark)(unsafe.Pointer(t)) }

// ConditionOf erases the agent of a condition.
func ConditionOf[A any](cond brain.Condition[A]) Condition {
	return *(*Condition)(unsafe.Pointer(&cond))
}

// AmountOf erases the agent of an amount.
func AmountOf[A any, T ~int | ~int64](amount brain.Amount[A, T]) brain.Amount[Agent, T] {
	return *(*brain.Amount[Agent, T])(unsafe.Pointer(&amount))
}

// BuilderOf erases the agent of a builder.
func BuilderOf[A any](b *brain.Builder[A]) *Builder { return (*Builder)(unsafe.Pointer(b)) }

// TypedCondition undoes [ConditionOf].
func TypedCondition[A any](cond Condition) brain.Condition[A] {
	return *(*brain.Condition[A])(unsafe.Pointer(&cond))
}

// TypedNode returns a node that was built for any agent as one for the game's.
func TypedNode[A any](n Node) brain.Node[A] { return *(*brain.Node[A])(unsafe.Pointer(&n)) }

func typedBuilder[A any](b *Builder) *brain.Builder[A] { return (*brain.Builder[A])(unsafe.Pointer(b)) }

func nodeOf[A any](n brain.Node[A]) Node { return *(*Node)(unsafe.Pointer(&n)) }

// KeyOf erases the type of a key.
func KeyOf[T any](key brain.Key[T]) Key { return keyAt(*(*unsafe.Pointer)(unsafe.Pointer(&key))) }

// keyAt takes what a brain.Key points to, which begins with a run.Key.
func keyAt(p unsafe.Pointer) Key {
	k := Key{Declared: *(*brain.Key[Value])(unsafe.Pointer(&p))}
	if p != nil {
		k.Key = *(*run.Key)(p)
	}
	return k
}

// Stack returns the key as one of a stack, which it must be.
func (k Key) Stack() brain.Key[[]Value] { return *(*brain.Key[[]Value])(unsafe.Pointer(&k.Declared)) }

// KeyIn is [KeyOf] for a key that has been put in an interface.
func KeyIn(key brain.Variable) Key { return keyAt(reflect.ValueOf(key).Field(0).UnsafePointer()) }

// OriginOf returns what a file used to make a node, or nil. It is the first field of a NodeInfo, which has no exported name.
func OriginOf(n *brain.NodeInfo) any { return *(*any)(unsafe.Pointer(n)) }
