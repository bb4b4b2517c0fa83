package registry

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// ListOf begins the name of a type of list.
const ListOf = "list of "

// Type is a type that variables can have.
type Type struct {
	Name   string
	GoType reflect.Type
	typedKeys
	// Item is set on a list. List is set on a type that has lists.
	Item, List *Type
	// Opaque marks a type of the game's that is stood in for.
	Opaque bool
}

// Variable is one of the game's own.
type Variable struct {
	Key    brain.Variable
	Type   *Type
	Shared bool
}

// AddVariable declares a key in every brain that is loaded.
func (r *Registry) AddVariable(name string, key brain.Variable, t *Type) {
	if name == "" || r.Variables[name] != nil {
		r.Errorf("the variable %q has no name, or is registered twice; give each key once", name)
		return
	}
	r.Variables[name] = &Variable{key, t, erased.KeyIn(key).Shared()}
}

var kindNames = [...]string{formula.Bool: "bool", formula.Int: "int", formula.Float: "number", formula.Duration: "duration", formula.Text: "text", formula.Other: ""}

// TypeOfKind returns nil for a kind that has no one type.
func (r *Registry) TypeOfKind(k formula.Kind) *Type { return r.Types[kindNames[k]] }

// AddType registers T, and lists of it, under a name.
func AddType[T any](r *Registry, name string) {
	r.addType(name, reflect.TypeFor[T](), typedFor[T](), typedFor[[]T]())
}

func (r *Registry) addType(name string, t reflect.Type, onItem, onList typedKeys) {
	name = syntax.Compose(name)
	if other := r.Types[name]; name == "" || other != nil && other.GoType != t {
		r.Errorf("the type %v is registered as %q, which is empty or taken; give it a name of its own", t, name)
		return
	}
	item := &Type{Name: name, GoType: t, typedKeys: onItem}
	list := &Type{Name: ListOf + name, GoType: reflect.SliceOf(t), typedKeys: onList}
	item.List, list.Item = list, item
	for _, vt := range []*Type{item, list} {
		// A second name for a type means the same type. The first is the one shown.
		if known := r.TypesOf[vt.GoType]; known == nil {
			r.TypesOf[vt.GoType] = vt
		} else if known.List == nil && vt.List != nil {
			known.List, list.Item = list, known
		} else if known.Item == nil {
			known.Item = vt.Item
		}
		r.Types[vt.Name] = r.TypesOf[vt.GoType]
	}
}

// EnsureType registers T under its name in Go, unless it has one.
func EnsureType[T any](r *Registry) *Type {
	t := reflect.TypeFor[T]()
	if r.TypesOf[t] == nil {
		AddType[T](r, t.String())
	}
	return r.TypesOf[t]
}

// Renamed returns a distinct type, with its list, that is stored as t is.
func (t *Type) Renamed(name string, opaque bool) *Type {
	item, list := *t, *t.List
	item.Name, item.Opaque, item.List = name, opaque, &list
	list.Name, list.Opaque, list.Item = ListOf+name, opaque, &item
	return &item
}

func newKey[T any](name string, shared bool) brain.Variable {
	if shared {
		return brain.NewSharedKey[T](name)
	}
	return brain.NewKey[T](name)
}

func firstValue[T any](key brain.Variable, v reflect.Value) brain.Variable {
	return keyOf[T](key).Is(*v.Addr().Interface().(*T))
}

func setTo[T any](key brain.Variable, v reflect.Value) erased.Behaviour {
	return bt.Set[erased.Agent](keyOf[T](key), *v.Addr().Interface().(*T))
}

func keyOf[T any](key brain.Variable) brain.Key[T] { return key.(brain.Key[T]) }
