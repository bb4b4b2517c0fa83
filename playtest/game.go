package playtest

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// Game is what tests are run against.
//
// A step that sets a name changes the first of these that there is: a variable, what Set has for
// it, an exported field of the agent such as "hp" or "target.hp", or the answer of a condition.
type Game[A any] struct {
	// Registry returns a new one for each file, since a file gives its stubs their times.
	Registry func() *load.Registry[A]
	// Formats adds foreign formats of brain file, for [Check].
	Formats []load.Format
	// Tune, if it is set, changes the brain's file once that is read, as with [load.Document.WithConstant].
	Tune func(*load.Document) (*load.Document, error)
	// New returns the agent for one run, and may share boards with its brain. If it is
	// nil, the agent is the zero A, or for a pointer a new zero value.
	New func(mind *brain.Brain[A], seed uint64) A
	// Tick, if it is set, moves the game's world on before each frame.
	Tick func(agent A, dt time.Duration)
	// Set has a function for each name that the game works out, such as a registered input.
	// It decodes the value, which is the zero Value to clear it.
	Set map[string]func(agent A, to load.Value) error
}

func (g *Game[A]) agentFor(mind *brain.Brain[A], seed uint64) (agent A) {
	if g.New != nil {
		return g.New(mind, seed)
	}
	if v := reflect.ValueOf(&agent).Elem(); v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return agent
}

// reach is what steps can set besides variables.
type reach struct {
	agent   reflect.Type
	setters map[string]func(agent any, to load.Value) error
	// real says that the agent has fields, and so that there may be more than stubs.
	real bool
}

func (g *Game[A]) reach() *reach {
	r := &reach{agent: reflect.TypeFor[A](), setters: map[string]func(any, load.Value) error{}}
	for name, set := range g.Set {
		r.setters[name] = func(agent any, to load.Value) error { return set(*agent.(*A), to) }
	}
	r.real = r.agent.Size() > 0
	return r
}

func (r *reach) names() []string {
	names := slices.Sorted(maps.Keys(r.setters))
	for _, f := range fieldsOf(r.agent) {
		names = append(names, strings.ToLower(f.Name))
	}
	return names
}

// has reports whether a name is the game's, whatever the brain.
func (r *reach) has(name string) bool {
	_, t := pathTo(r.agent, name)
	return t != nil || r.setters[name] != nil
}

// change fills in one of something that is the game's, and reports whether it is.
func (r *reach) change(b *binder, c *change, to load.Value) bool {
	if set := r.setters[c.name]; set != nil {
		c.ofGame = func(s *subject) error { return set(s.agent, to) }
		return true
	}
	if path, t := pathTo(r.agent, c.name); t != nil {
		if given(to) {
			b.ok(to.Decode(reflect.New(t).Interface()))
		}
		c.ofGame = func(s *subject) error { return setField(reflect.ValueOf(s.agent), path, to) }
		return true
	}
	if !r.real || !slices.ContainsFunc(b.outline.Nodes, func(n brain.NodeInfo) bool { return slices.Contains(n.Conditions, c.name) }) {
		return false
	}
	var answer bool
	if given(to) {
		b.ok(to.Decode(&answer))
	}
	name := c.name
	c.inOverrides, c.ofGame = true, func(s *subject) error {
		o := s.mind.Overrides()
		if o.Conditions == nil {
			o.Conditions = map[string]bool{}
		}
		if o.Conditions[name] = answer; !given(to) {
			delete(o.Conditions, name)
		}
		return s.mind.Override(o)
	}
	return true
}

// fieldsOf returns the fields that expressions can read, each under the name that its tag gives it.
func fieldsOf(t reflect.Type) (fields []reflect.StructField) {
	for depth := 0; t.Kind() == reflect.Pointer && depth < 4; depth++ {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("load"), ","); f.IsExported() && name != "-" {
			if name != "" {
				f.Name = name
			}
			fields = append(fields, f)
		}
	}
	return fields
}

// pathTo returns the indexes of the fields that lead to a name such as "target.hp", and its type, or else nil.
func pathTo(t reflect.Type, name string) (path []int, to reflect.Type) {
	for step := range strings.SplitSeq(name, ".") {
		fields := fieldsOf(t)
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return sameField(f.Name, step) })
		if i < 0 {
			return nil, nil
		}
		path, t = append(path, fields[i].Index...), fields[i].Type
	}
	return path, t
}

// setField makes whatever is nil on the way.
func setField(v reflect.Value, path []int, to load.Value) error {
	for _, i := range path {
		for ; v.Kind() == reflect.Pointer; v = v.Elem() {
			if v.IsNil() && !v.CanSet() {
				return errors.New("the field is behind a nil pointer that is not exported; have Game.New make that")
			} else if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
		}
		v = v.Field(i)
	}
	if v.SetZero(); !given(to) {
		return nil
	}
	return to.Decode(v.Addr().Interface())
}
