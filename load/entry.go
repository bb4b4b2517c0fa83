package load

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// registry is a [Registry] for any type of agent. Generic code is compiled again
// in each package that uses it, so the loader has none that depends on the agent.
type registry struct {
	agent     access
	entries   map[string]*entry
	types     map[string]*varType
	typesOf   map[reflect.Type]*varType
	variables map[string]*variable
	methods   map[method]bool
	about     map[string]string
	events    []string // the game's, sorted
	mistakes  []error

	stubs    bool
	imported *contents
}

// entry is one registered name. Its role says which of the functions are set.
type entry struct {
	name string
	role role
	// template points to the struct of parameters, if there is one.
	template reflect.Value
	// live says that a plain parameter can be bound to a variable.
	live bool
	// described is set in place of the template for a name that is stood in for.
	described *entryInfo

	behaviour func(args arguments, children []erased.Behaviour) erased.Behaviour
	effect    func(args arguments) func(*erased.Context)
	condition func(args arguments) erased.Condition

	// value is what the name means in an expression, if it can be called directly.
	value formula.Value
	// input is the same as value, for a number, in one call fewer.
	input func(*erased.Context) float64

	target  reflect.Type // of a list of targets, or of what reads one
	targets targetList
}

// role says what a registered name is for.
type role string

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

// an returns a role with its article.
func an(role role) string {
	switch {
	case role == roleTargets:
		return "a list of targets"
	case strings.IndexAny(string(role), "aeiou") == 0:
		return "an " + string(role)
	}
	return "a " + string(role)
}

func newRegistry(agent reflect.Type) registry {
	r := registry{
		agent: accessTo(agent), entries: map[string]*entry{}, types: map[string]*varType{}, typesOf: map[reflect.Type]*varType{},
		variables: map[string]*variable{}, methods: map[method]bool{}, about: map[string]string{},
	}
	addType[bool](&r, "bool")
	addType[int](&r, "int")
	addType[float64](&r, "number")
	addType[string](&r, "text")
	addType[time.Duration](&r, "duration")
	addType[float32](&r, "float32")
	addType[int64](&r, "int64")
	return r
}

func (r *registry) wrong(format string, args ...any) {
	r.mistakes = append(r.mistakes, &brain.Error{Source: "registry", Err: fmt.Errorf(format, args...)})
}

// add registers an entry, unless what it needs is missing.
func (r *registry) add(name string, missing bool, e entry) {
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
	if e.template.IsValid() {
		r.checkTags(name, e.template.Type(), map[reflect.Type]bool{})
	}
}

// checkTags reports the load tags that mean nothing among an entry's parameters.
func (r *registry) checkTags(name string, t reflect.Type, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		r.checkTags(name, t.Elem(), seen)
	case reflect.Struct:
		for _, m := range parametersOf(t) {
			tag := m.Field.Tag.Get("load")
			if _, option, _ := strings.Cut(tag, ","); option != "" && option != "required" && option != "optional" {
				r.wrong("the field %s of %q has the tag load:%q; after the comma, use required or optional", m.Field.Name, name, tag)
			}
			r.checkTags(name, m.Type, seen)
		}
	}
}

// addWith is add for an entry with parameters. Defaults points to a struct of them.
func (r *registry) addWith(name string, missing bool, defaults any, e entry) {
	if e.template = reflect.ValueOf(defaults); e.template.Elem().Kind() != reflect.Struct {
		r.wrong("the parameters of %q have type %v; give a struct, with a field for each", name, e.template.Elem().Type())
		return
	}
	r.add(name, missing, e)
}

func leaf(behaviour erased.Behaviour) entry {
	return entry{role: roleAction, behaviour: func(arguments, []erased.Behaviour) erased.Behaviour { return behaviour }}
}

func effectEntry(do func(*erased.Context)) entry {
	return entry{role: roleEffect, effect: func(arguments) func(*erased.Context) { return do }}
}

// conditionEntry takes the zero Value for a condition that only a condition can call.
func conditionEntry(cond erased.Condition, value formula.Value) entry {
	return entry{role: roleCondition, condition: func(arguments) erased.Condition { return cond }, value: value}
}

func inputEntry(input func(*erased.Context) float64) entry {
	return entry{role: roleInput, input: input, value: formula.OfFloat(func(f formula.Frame) float64 { return input(contextOf(f)) })}
}

func (r *registry) describe(name, help string) {
	if name = syntax.Compose(name); r.entries[name] == nil {
		r.wrong("Describe: %q is not registered; register it first", name)
	}
	r.about[name] = help
}

// names lists the entries that have one of the roles, or all if none is given.
func (r *registry) names(roles ...role) []string {
	return slices.DeleteFunc(sortedKeys(r.entries), func(name string) bool {
		return roles != nil && !slices.Contains(roles, r.entries[name].role)
	})
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
