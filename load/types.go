package load

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/syntax"
)

const listOf = "list of "

// Type lets files have variables of type T, and of []T as "list of" and the
// name. The built-in types are bool, int, number (a float64), text, duration,
// float32 and int64.
func Type[T, A any](r *Registry[A], name string) { addType[T](&r.core, name) }

func addType[T any](r *registry, name string) {
	r.addType(name, reflect.TypeFor[T](), typedFor[T](), typedFor[[]T]())
}

func (r *registry) addType(name string, t reflect.Type, onItem, onList typedKeys) {
	name = syntax.Compose(name)
	if other := r.types[name]; name == "" || other != nil && other.goType != t {
		r.wrong("the type %v is registered as %q, which is empty or taken; give it a name of its own", t, name)
		return
	}
	item := &varType{name: name, goType: t, typedKeys: onItem}
	list := &varType{name: listOf + name, goType: reflect.SliceOf(t), typedKeys: onList}
	item.list, list.item = list, item
	for _, vt := range []*varType{item, list} {
		// A second name for a type means the same type. The first is the one shown.
		if known := r.typesOf[vt.goType]; known == nil {
			r.typesOf[vt.goType] = vt
		} else if known.list == nil && vt.list != nil {
			known.list, list.item = list, known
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
	r.variables[name] = &variable{name: name, key: key, shared: erased.KeyIn(key).Shared(), inference: &inference{firm: t}}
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
	typedKeys
	// item is set on a list. List is set on a type that has lists.
	item, list *varType
	// opaque marks a type of the game's that is stood in for.
	opaque bool
}
