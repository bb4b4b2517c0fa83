package registry

import (
	"reflect"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// Expose lets expressions call some methods of a type.
func (r *Registry) Expose(t reflect.Type, names []string) {
	for _, name := range names {
		if m, ok := formula.Find(formula.Members(t), name); ok && m.IsMethod() {
			r.methods[methodOf(t, m.Name)] = true
		} else {
			r.Errorf("Methods: %v has no exported method %q with one result that is not an error; remove it", t, name)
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

// Exposes reports whether expressions may call a method.
func (r *Registry) Exposes(t reflect.Type, name string) bool { return r.methods[methodOf(t, name)] }

// members returns what expressions can read of a type.
func (r *Registry) members(t reflect.Type) (list []formula.Member) {
	for _, m := range formula.Members(t) {
		if !m.IsMethod() || r.Exposes(t, m.Name) {
			list = append(list, m)
		}
	}
	return list
}

// AgentHas reports whether expressions could read a field or a method of the agent by a name.
func (r *Registry) AgentHas(name string) bool {
	if r.Imported != nil {
		return syntax.IndexFolded(catalogue.Names(r.Imported.Agent), name) >= 0
	}
	m, ok := formula.Find(formula.Members(r.Agent.Type), name)
	return ok && (!m.IsMethod() || r.Exposes(r.Agent.Type, m.Name))
}
