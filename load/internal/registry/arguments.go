package registry

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// Arguments are what a file has given one use of a registered name.
type Arguments struct {
	// Value points to a copy of the template, with the literals in it.
	Value reflect.Value
	// Shown are the arguments under the names of the parameters.
	Shown []brain.Param
	Agent Agent
	bound []boundField
}

// boundField is a parameter that is read from a variable or an expression.
type boundField struct {
	offset uintptr
	store  formula.Store
	shown  brain.Param
}

// Bind has a parameter read at each start or call. The store must be one for its type.
func (a *Arguments) Bind(m formula.Member, store formula.Store, shown string) {
	offset, _ := offsetOf(a.Value.Type().Elem(), m.Field.Index)
	a.bound = append(a.bound, boundField{offset, store, brain.Param{Name: m.Field.Name, Value: shown}})
}

// Fixed returns the parameters with only their literals.
func Fixed[P any](args Arguments) P { return *args.Value.Interface().(*P) }

// Bound returns a task whose bound fields are read before each Start.
func Bound(task erased.Behaviour, args Arguments) erased.Behaviour {
	if args.bound == nil {
		return task
	}
	return erased.BuildFunc(func(b *erased.Builder) erased.Node {
		draft := run.DraftOf(b)
		first := len(draft.Slots)
		n := b.Inline(task)
		if len(draft.Slots) == first {
			return n // the definition is past a limit
		}
		n.Start = args.readInto(draft.Slots[first], n.Start)
		for _, f := range args.bound {
			n.Params = append(slices.DeleteFunc(n.Params, func(p brain.Param) bool { return p.Name == f.shown.Name }), f.shown)
		}
		return n
	})
}

// pool lends addresses to values that would otherwise escape to the heap.
type pool[T any] struct{ pool sync.Pool }

func (s *pool[T]) lend(v T) *T {
	p, ok := s.pool.Get().(*T)
	if !ok {
		p = new(T)
	}
	*p = v
	return p
}

func (s *pool[T]) reclaim(p *T) (v T) {
	v, *p = *p, v
	s.pool.Put(p)
	return v
}

// Title returns a name with the arguments, as in "within(range: 3)".
func (a Arguments) Title(name string) string {
	if a.Shown == nil {
		return name
	}
	parts := make([]string, len(a.Shown))
	for i, p := range a.Shown {
		parts[i] = p.Name + ": " + p.Value
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
}

// ParametersOf lists the fields of a struct that a file can give.
func ParametersOf(t reflect.Type) []formula.Member {
	return slices.DeleteFunc(slices.Clone(formula.Members(t)), func(m formula.Member) bool {
		if m.IsMethod() || m.Type.Kind() == reflect.Func || m.Type.Kind() == reflect.Chan {
			return true
		}
		_, direct := offsetOf(t, m.Field.Index)
		return !direct || m.Field.Anonymous && m.Type.Kind() == reflect.Struct && KeyType(m.Type) == nil
	})
}

// Bindable reports whether a parameter can be read from a variable at each start.
// A setting cannot, since saves leave it out; a key is one.
func (e *Entry) Bindable(m formula.Member) bool { return e.Live && !value.IsSetting(m.Field) }

// offsetOf reports false for a field that is promoted through a pointer.
func offsetOf(t reflect.Type, index []int) (offset uintptr, direct bool) {
	for _, i := range index {
		if t.Kind() != reflect.Struct {
			return 0, false
		}
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	return offset, true
}

// Required reports whether a file must give a field of the template.
func Required(template reflect.Value, m formula.Member) bool {
	_, option, _ := strings.Cut(m.Field.Tag.Get("load"), ",")
	return option == "required" || option != "optional" && KeyType(m.Type) != nil && template.FieldByIndex(m.Field.Index).IsZero()
}

// KeyType returns T if t is a brain.Key[T], and otherwise nil.
func KeyType(t reflect.Type) reflect.Type {
	if t.PkgPath() != reflect.TypeFor[brain.Status]().PkgPath() || !strings.HasPrefix(t.Name(), "Key[") {
		return nil
	}
	get, _ := t.MethodByName("Get")
	return get.Type.Out(0)
}

// TakesKey reports whether the parameter that a file means by a name is a [brain.Key].
func (e *Entry) TakesKey(name string) bool {
	switch {
	case e == nil:
	case e.Described != nil:
		i := syntax.IndexFolded(catalogue.Names(e.Described.Parameters), name)
		return i >= 0 && e.Described.Parameters[i].Key
	case e.Template.IsValid():
		list := ParametersOf(e.Template.Type().Elem())
		i := syntax.IndexFolded(formula.Names(list), name)
		return i >= 0 && KeyType(list[i].Type) != nil
	}
	return false
}
