package load

import (
	"reflect"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
)

// Registry holds what a game offers to its files, by name. What needs a type
// parameter of its own is registered by a function of this package, such as
// [Task], and the rest by a method.
//
// A mistake in registering is reported by each load. Once nothing more is being
// registered, any number of goroutines can load. The zero Registry is not
// usable; make one with [NewRegistry].
type Registry[A any] struct {
	_    [0]*A
	core registry.Registry
}

// NewRegistry returns a registry that has only the built-in types of variable.
func NewRegistry[A any]() *Registry[A] {
	return &Registry[A]{core: *registry.New(reflect.TypeFor[A]())}
}

// Action registers a [brain.Action].
func (r *Registry[A]) Action(name string, update func(*brain.Context[A]) brain.Status) {
	r.core.Add(name, update == nil, registry.Leaf(erased.BehaviourOf(brain.Action(name, update))))
}

// Do registers a [brain.Do], which can also be a state's hook or a transition's effect.
func (r *Registry[A]) Do(name string, do func(*brain.Context[A])) {
	r.core.Add(name, do == nil, registry.Effect(erased.CallbackOf(do)))
}

// Behaviour registers a behaviour built in Go, whose node takes the name.
func (r *Registry[A]) Behaviour(name string, behaviour brain.Behaviour[A]) {
	r.core.Add(name, behaviour == nil, registry.Leaf(erased.BehaviourOf(behaviour)))
}

// If registers a [brain.If].
func (r *Registry[A]) If(name string, holds func(A) bool) {
	value := formula.OfBool(func(f formula.Frame) bool { return holds(erased.TypedContext[A](f.Context).Agent) })
	r.core.Add(name, holds == nil, registry.Entry{Role: catalogue.Condition, Condition: erased.ConditionOf(brain.If(name, holds)), Value: value})
}

// Condition registers any condition, under its own name. Unlike one from
// [Registry.If], it cannot be part of an expression that is not a condition.
func (r *Registry[A]) Condition(cond brain.Condition[A]) {
	r.core.Add(cond.String(), false, registry.Entry{Role: catalogue.Condition, Condition: erased.ConditionOf(cond)})
}

// Input registers a number for considerations, costs, scores and expressions.
func (r *Registry[A]) Input(name string, input func(A) float64) {
	r.core.Add(name, input == nil, registry.Input(func(c *erased.Context) float64 { return input(erased.TypedContext[A](c).Agent) }))
}

// InputContext is [Registry.Input] for a function of the Context.
func (r *Registry[A]) InputContext(name string, input func(*brain.Context[A]) float64) {
	r.core.Add(name, input == nil, registry.Input(run.As[func(*erased.Context) float64](run.Erase(input))))
}

// Composite registers a host of any number of children, whose node takes the name.
func (r *Registry[A]) Composite(name string, host func(children ...brain.Behaviour[A]) brain.Behaviour[A]) {
	r.core.Add(name, host == nil, registry.Entry{Role: catalogue.Composite, Behaviour: func(_ registry.Arguments, children []erased.Behaviour) erased.Behaviour {
		return erased.BehaviourOf(host(erased.TypedBehaviours[A](children)...))
	}})
}

// Decorator registers a host of one child, whose node takes the name.
func (r *Registry[A]) Decorator(name string, host func(child brain.Behaviour[A]) brain.Behaviour[A]) {
	r.core.Add(name, host == nil, registry.Entry{Role: catalogue.Decorator, Behaviour: func(_ registry.Arguments, children []erased.Behaviour) erased.Behaviour {
		return erased.BehaviourOf(host(erased.TypedBehaviour[A](children[0])))
	}})
}

// Describe gives a registered name a line of help, for the catalogue and for editors.
func (r *Registry[A]) Describe(name, help string) { r.core.Describe(name, help) }

// Type lets files have variables of type T, and of []T as "list of" and the
// name. The built-in types are bool, int, number (a float64), text, duration,
// float32 and int64.
func Type[T, A any](r *Registry[A], name string) { registry.AddType[T](&r.core, name) }

// Variable declares a key that the game's own code uses, in every brain that is
// loaded. Files can use it too, and can give it a first value.
func Variable[A, T any](r *Registry[A], key brain.Key[T]) {
	r.core.AddVariable(key.String(), key, registry.EnsureType[T](&r.core))
}

// Methods lets expressions call the named methods of T, which is the agent's
// type or one that it leads to; T and *T mean the same. Each must have one
// result, other than an error, and must change nothing. Expressions can call no
// other method, so that a file cannot give a condition a side effect.
func Methods[T, A any](r *Registry[A], names ...string) { r.core.Expose(reflect.TypeFor[T](), names) }

// Events lists events that the game's code sends, each by its whole name. Once
// any is listed, a brain gets a warning if it listens for one that is neither
// listed nor sent by its file.
func (r *Registry[A]) Events(names ...string) { r.core.AddEvents(names) }

// Stub makes the registry stand in for whatever a file uses that it lacks, so
// that a file can be checked, drawn and run with no game. It returns r.
//
//   - An action takes any parameters, and succeeds on its second frame, or as
//     [Registry.StubTime] says.
//   - A hook or an effect does nothing.
//   - A composite or a decorator runs its children as a sequence.
//   - A condition, an input, a field of the agent or a list of targets is a
//     variable of its name, such as "sees player" or "target.hp", whose type is
//     inferred from its uses. It reads as zero until [brain.Brain.SetVariable]
//     sets it.
//   - A job succeeds on the next frame, or when it is fixed to. A guest is an action.
//     A claim is served unless a variable such as "beds taken" is true.
//   - A type is text, and a shared variable is the brain's own.
//
// A name gets a warning if it looks like a misspelt keyword or subtree, or is
// another library's name for a keyword.
func (r *Registry[A]) Stub() *Registry[A] {
	r.core.Stubs = true
	return r
}

// StubTime makes the stand-in for an action, from [Registry.Stub] or [Registry.Import],
// succeed once d has passed, as a wait does. With zero it succeeds in the frame in which
// it starts. Its nodes have the parameter "takes". It returns r.
func (r *Registry[A]) StubTime(action string, d time.Duration) *Registry[A] {
	r.core.TimeStub(action, d)
	return r
}

// StubByParameters gives the stand-in for a condition a name and a variable for each set of
// its parameters, such as "within(range: 2)". While that is not set, it reads "within".
// Names are part of a save, so this changes the definition. It returns r.
func (r *Registry[A]) StubByParameters() *Registry[A] {
	r.core.ByParameters = true
	return r
}
