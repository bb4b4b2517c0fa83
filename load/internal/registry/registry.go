// Package registry holds what a game offers to its files, with the type of its
// agent erased, and ties compiled expressions to the game's memory.
package registry

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/internal/async"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// Registry is a load.Registry for any type of agent. Generic code is compiled again
// in each package that uses it, so no stage has any that depends on the agent.
type Registry struct {
	Agent     Agent
	Entries   map[string]*Entry
	Types     map[string]*Type
	TypesOf   map[reflect.Type]*Type
	Variables map[string]*Variable
	Events    []string // the game's, sorted
	Mistakes  []error

	Stubs    bool
	Imported *catalogue.Contents
	// ByParameters gives a stand-in for a condition a variable for each set of its parameters.
	ByParameters bool
	// StubTimes says how long the stand-ins for some actions take.
	StubTimes map[string]time.Duration

	methods map[method]bool
	help    map[string]string
}

// Entry is one registered name. Its role says which of the functions are set.
type Entry struct {
	Name string
	Role catalogue.Role
	// Template points to the struct of parameters, if there is one.
	Template reflect.Value
	// Live says that a plain parameter can be bound to a variable.
	Live bool
	// Described is set, in place of the template and the functions, for a name
	// that is stood in for. Open says that it takes any parameters.
	Described *catalogue.Entry
	Open      bool

	Behaviour func(args Arguments, children []erased.Behaviour) erased.Behaviour
	Effect    func(args Arguments) func(*erased.Context)
	// A condition has one of these, by whether it has parameters.
	Condition erased.Condition
	Holds     func(args Arguments) func(*erased.Context) bool

	// Value is what the name means in an expression, if it can be called directly.
	Value formula.Value
	// Input is the same as Value, for a number, in one call fewer.
	Input func(*erased.Context) float64

	Target  reflect.Type // of a list of targets, or of what reads one
	Targets TargetList

	// A job's Target is the type of its result. A pool has Tokens, or else Items and Targets.
	Job    func(args Arguments) async.Leaf
	Tokens claim.Tokens
	Items  claim.Items[erased.Value]
	Guest  func(name brain.Key[string]) erased.Behaviour
}

// Is reports whether the entry, which may be nil, has one of the roles.
func (e *Entry) Is(roles ...catalogue.Role) bool { return e != nil && slices.Contains(roles, e.Role) }

// Stub returns an entry that stands in for a name which nothing describes.
func Stub(name string, role catalogue.Role) *Entry {
	return &Entry{Name: name, Role: role, Described: new(catalogue.Entry), Open: true}
}

// New returns a registry that has only the built-in types of variable.
func New(agent reflect.Type) *Registry {
	r := &Registry{
		Agent: Agent{agent, agent.Kind() == reflect.Pointer}, Entries: map[string]*Entry{}, Types: map[string]*Type{}, TypesOf: map[reflect.Type]*Type{},
		Variables: map[string]*Variable{}, methods: map[method]bool{}, help: map[string]string{},
		StubTimes: map[string]time.Duration{},
	}
	AddType[bool](r, "bool")
	AddType[int](r, "int")
	AddType[float64](r, "number")
	AddType[string](r, "text")
	AddType[time.Duration](r, "duration")
	AddType[float32](r, "float32")
	AddType[int64](r, "int64")
	return r
}

// Errorf notes a mistake in registering.
func (r *Registry) Errorf(format string, args ...any) {
	r.Mistakes = append(r.Mistakes, &brain.Error{Source: "registry", Err: fmt.Errorf(format, args...)})
}

// Add registers an entry, unless what it needs is missing.
func (r *Registry) Add(name string, missing bool, e Entry) {
	switch e.Name = syntax.Compose(name); {
	case strings.TrimSpace(name) != name || name == "" || name[0] == '$':
		r.Errorf("the %s %q has a name that a file cannot give; it needs a letter, no blanks at its ends and no leading $", e.Role, name)
	case missing:
		r.Errorf("the %s %q is nil; give one", e.Role, name)
	case r.Entries[e.Name] != nil:
		r.Errorf("%q is registered twice; rename one", name)
	default:
		r.Entries[e.Name] = &e
	}
	if e.Template.IsValid() {
		r.checkTags(name, e.Template.Type(), map[reflect.Type]bool{})
	}
}

// checkTags reports the load tags that mean nothing among an entry's parameters.
func (r *Registry) checkTags(name string, t reflect.Type, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		r.checkTags(name, t.Elem(), seen)
	case reflect.Struct:
		for _, m := range ParametersOf(t) {
			tag := m.Field.Tag.Get("load")
			if _, option, _ := strings.Cut(tag, ","); option != "" && option != "required" && option != "optional" {
				r.Errorf("the field %s of %q has the tag load:%q; after the comma, use required or optional", m.Field.Name, name, tag)
			}
			r.checkTags(name, m.Type, seen)
		}
	}
}

// AddWith is add for an entry with parameters. Defaults points to a struct of them.
func (r *Registry) AddWith(name string, missing bool, defaults any, e Entry) {
	if e.Template = reflect.ValueOf(defaults); e.Template.Elem().Kind() != reflect.Struct {
		r.Errorf("the parameters of %q have type %v; give a struct, with a field for each", name, e.Template.Elem().Type())
		return
	}
	r.Add(name, missing, e)
}

// Leaf returns the entry of an action with no parameters.
func Leaf(behaviour erased.Behaviour) Entry {
	return Entry{Role: catalogue.Action, Behaviour: func(Arguments, []erased.Behaviour) erased.Behaviour { return behaviour }}
}

// Effect returns the entry of an effect with no parameters.
func Effect(do func(*erased.Context)) Entry {
	return Entry{Role: catalogue.Effect, Effect: func(Arguments) func(*erased.Context) { return do }}
}

// Input returns the entry of a number.
func Input(input func(*erased.Context) float64) Entry {
	return Entry{Role: catalogue.Input, Input: input, Value: formula.OfFloat(func(f formula.Frame) float64 { return input(f.Context) })}
}

// Describe gives a registered name a line of help.
func (r *Registry) Describe(name, help string) {
	if name = syntax.Compose(name); r.Entries[name] == nil {
		r.Errorf("Describe: %q is not registered; register it first", name)
	}
	r.help[name] = help
}

// Names lists the entries that have one of the roles, or all if none is given.
func (r *Registry) Names(roles ...catalogue.Role) []string {
	return slices.DeleteFunc(SortedKeys(r.Entries), func(name string) bool {
		return roles != nil && !slices.Contains(roles, r.Entries[name].Role)
	})
}

// SortedKeys returns the keys of a map, in order.
func SortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// AddEvents lists events that the game sends.
func (r *Registry) AddEvents(names []string) {
	for _, name := range names {
		if name == "" {
			r.Errorf("Events: an event has no name; give one")
		}
		r.Events = append(r.Events, syntax.Compose(name))
	}
	slices.Sort(r.Events)
	r.Events = slices.Compact(r.Events)
}

// TimeStub says how long the stand-in for an action takes.
func (r *Registry) TimeStub(name string, d time.Duration) {
	if d < 0 {
		r.Errorf("StubTime: %q is to take %v; give zero or more", name, d)
	}
	r.StubTimes[syntax.Compose(name)] = d
}

// WithoutGame reports whether stubs or a catalogue stand in for the game's own code.
func (r *Registry) WithoutGame() bool { return r.Stubs || r.Imported != nil }
