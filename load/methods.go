package load

import (
	"reflect"

	"github.com/wits/wits/load/internal/formula"
)

// Methods lets expressions call the named methods of T, which is the agent's
// type or one that it leads to; T and *T mean the same. Each must have one
// result, other than an error, and must change nothing. Expressions can call no
// other method, so that a file cannot give a condition a side effect.
func Methods[T, A any](r *Registry[A], names ...string) { r.core.expose(reflect.TypeFor[T](), names) }

func (r *registry) expose(t reflect.Type, names []string) {
	for _, name := range names {
		if m, ok := formula.Find(formula.Members(t), name); ok && m.IsMethod() {
			r.methods[methodOf(t, m.Name)] = true
		} else {
			r.wrong("Methods: %v has no exported method %q with one result that is not an error; remove it", t, name)
		}
	}
}

// method names a method as files spell it, by a type that is not a pointer.
type method struct {
	of   reflect.Type
	name string
}

func methodOf(t reflect.Type, name string) method {
	for t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	return method{t, name}
}

func (r *registry) exposes(t reflect.Type, name string) bool { return r.methods[methodOf(t, name)] }

// members returns what expressions can read of a type.
func (r *registry) members(t reflect.Type) (list []formula.Member) {
	for _, m := range formula.Members(t) {
		if !m.IsMethod() || r.exposes(t, m.Name) {
			list = append(list, m)
		}
	}
	return list
}
