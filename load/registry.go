package load

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/formula"
	"github.com/wits/wits/internal/syntax"
)

// Registry holds what a game offers to its files, by name. What needs a type
// parameter of its own is registered by a function of this package, such as
// [Task], and the rest by a method.
//
// A mistake in registering is reported by each load. Once nothing more is being
// registered, any number of goroutines can load. The zero Registry is not
// usable; make one with [NewRegistry].
type Registry[A any] struct {
	entries   map[string]*entry[A]
	types     map[string]*varType[A]
	typesOf   map[reflect.Type]*varType[A]
	variables map[string]*variable[A]
	methods   map[method]bool
	about     map[string]string
	mistakes  []error

	stubs    bool
	imported *contents
}

// entry is one registered name. Its role says which of the functions are set.
type entry[A any] struct {
	name string
	role role
	// template points to the struct of parameters, if there is one.
	template reflect.Value
	// live says that a plain parameter can be bound to a variable.
	live bool
	// described is set in place of the template for a name that is stood in for.
	described *entryInfo

	behaviour func(args arguments, children []brain.Behaviour[A]) brain.Behaviour[A]
	effect    func(args arguments) func(*brain.Context[A])
	condition func(args arguments) brain.Condition[A]

	// value is what the name means in an expression, if it can be called directly.
	value        formula.Value
	needsContext bool
	input        func(A) float64

	target  reflect.Type // of a list of targets, or of what reads one
	targets targetList[A]
}

// role says what a registered name is for.
type role string

// The roles.
const (
	roleAction          role = "action"
	roleEffect          role = "effect" // an action that is done at once, and can be a hook
	roleCondition       role = "condition"
	roleComposite       role = "composite"
	roleDecorator       role = "decorator"
	roleInput           role = "input"
	roleTargets         role = "targets"
	roleTargetInput     role = "target input"
	roleTargetCondition role = "target condition"
)

// NewRegistry returns a registry that has only the built-in types of variable.
func NewRegistry[A any]() *Registry[A] {
	r := &Registry[A]{
		entries: map[string]*entry[A]{}, types: map[string]*varType[A]{}, typesOf: map[reflect.Type]*varType[A]{},
		variables: map[string]*variable[A]{}, methods: map[method]bool{}, about: map[string]string{},
	}
	Type[bool](r, "bool")
	Type[int](r, "int")
	Type[float64](r, "number")
	Type[string](r, "text")
	Type[time.Duration](r, "duration")
	Type[float32](r, "float32")
	Type[int64](r, "int64")
	return r
}

func (r *Registry[A]) wrong(format string, args ...any) {
	r.mistakes = append(r.mistakes, &brain.Error{Source: "registry", Err: fmt.Errorf(format, args...)})
}

// add registers an entry, unless what it needs is missing.
func (r *Registry[A]) add(name string, missing bool, e entry[A]) {
	switch e.name = syntax.Compose(name); {
	case strings.TrimSpace(name) != name || name == "" || name[0] == '$':
		r.wrong("the %s %q has a name that a file cannot give; it needs a letter, no blanks at its ends and no leading $", e.role, name)
	case missing:
		r.wrong("the %s %q is nil; give one", e.role, name)
	case r.entries[e.name] != nil:
		r.wrong("%q is registered twice; rename one", name)
	default:
		r.entries[e.name] = &e
	}
}

// Action registers a [brain.Action].
func (r *Registry[A]) Action(name string, update func(*brain.Context[A]) brain.Status) {
	r.add(name, update == nil, leaf(brain.Action(name, update)))
}

// Do registers a [brain.Do], which can also be a state's hook or a transition's effect.
func (r *Registry[A]) Do(name string, do func(*brain.Context[A])) {
	r.add(name, do == nil, entry[A]{role: roleEffect, effect: func(arguments) func(*brain.Context[A]) { return do }})
}

// Behaviour registers a behaviour built in Go, whose node takes the name.
func (r *Registry[A]) Behaviour(name string, behaviour brain.Behaviour[A]) {
	r.add(name, behaviour == nil, leaf(behaviour))
}

func leaf[A any](behaviour brain.Behaviour[A]) entry[A] {
	return entry[A]{role: roleAction, behaviour: func(arguments, []brain.Behaviour[A]) brain.Behaviour[A] { return behaviour }}
}

// If registers a [brain.If].
func (r *Registry[A]) If(name string, holds func(A) bool) {
	in := newAccess[A]()
	r.add(name, holds == nil, entry[A]{
		role:      roleCondition,
		condition: func(arguments) brain.Condition[A] { return brain.If(name, holds) },
		value:     formula.OfBool(func(f formula.Frame) bool { return holds(in.agent(f)) }),
	})
}

// Condition registers any condition, under its own name. Unlike one from
// [Registry.If], it cannot be part of an expression that is not a condition.
func (r *Registry[A]) Condition(cond brain.Condition[A]) {
	r.add(cond.String(), false, entry[A]{role: roleCondition, condition: func(arguments) brain.Condition[A] { return cond }})
}

// Input registers a number for considerations, costs, scores and expressions.
func (r *Registry[A]) Input(name string, input func(A) float64) {
	in := newAccess[A]()
	r.add(name, input == nil, entry[A]{
		role: roleInput, input: input,
		value: formula.OfFloat(func(f formula.Frame) float64 { return input(in.agent(f)) }),
	})
}

// InputContext is [Registry.Input] for a function of the Context.
func (r *Registry[A]) InputContext(name string, input func(*brain.Context[A]) float64) {
	r.add(name, input == nil, entry[A]{
		role: roleInput, needsContext: true,
		value: formula.OfFloat(func(f formula.Frame) float64 { return input(contextOf[A](f)) }),
	})
}

// Composite registers a host of any number of children, whose node takes the name.
func (r *Registry[A]) Composite(name string, host func(children ...brain.Behaviour[A]) brain.Behaviour[A]) {
	r.add(name, host == nil, entry[A]{role: roleComposite, behaviour: func(_ arguments, children []brain.Behaviour[A]) brain.Behaviour[A] {
		return host(children...)
	}})
}

// Decorator registers a host of one child, whose node takes the name.
func (r *Registry[A]) Decorator(name string, host func(child brain.Behaviour[A]) brain.Behaviour[A]) {
	r.add(name, host == nil, entry[A]{role: roleDecorator, behaviour: func(_ arguments, children []brain.Behaviour[A]) brain.Behaviour[A] {
		return host(children[0])
	}})
}

// Describe gives a registered name a line of help, for the catalogue and for editors.
func (r *Registry[A]) Describe(name, help string) {
	if name = syntax.Compose(name); r.entries[name] == nil {
		r.wrong("Describe: %q is not registered; register it first", name)
	}
	r.about[name] = help
}

// names lists the entries that have one of the roles, or all if none is given.
func (r *Registry[A]) names(roles ...role) []string {
	return slices.DeleteFunc(sortedKeys(r.entries), func(name string) bool {
		return roles != nil && !slices.Contains(roles, r.entries[name].role)
	})
}

func sortedKeys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
