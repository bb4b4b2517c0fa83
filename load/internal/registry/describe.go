package registry

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

// Catalogue describes the registry, and returns any mistakes in registering.
func (r *Registry) Catalogue() (*catalogue.Contents, error) {
	var wrong syntax.Report
	wrong.Add(errors.Join(r.Mistakes...))
	if err := wrong.Err(); err != nil {
		return nil, err
	}
	if r.Imported != nil {
		return r.Imported, nil
	}
	s := &describer{Registry: r, met: map[reflect.Type]string{}, taken: map[string]bool{}}
	c := &catalogue.Contents{Version: keyword.Version, Entries: []catalogue.Entry{}, Agent: []catalogue.Field{}, Variables: []catalogue.Field{}, Events: slices.Clone(r.Events)}
	for _, name := range SortedKeys(r.Types) {
		s.name(r.Types[name].GoType, 0)
	}
	for _, name := range r.Names() {
		c.Entries = append(c.Entries, s.entry(r.Entries[name]))
	}
	for _, m := range r.members(r.Agent.Type) {
		c.Agent = append(c.Agent, catalogue.Field{Name: m.Name, Type: s.name(m.Type, 0), ReadOnly: m.IsMethod()})
	}
	for _, name := range SortedKeys(r.Variables) {
		c.Variables = append(c.Variables, catalogue.Field{Name: name, Type: r.Variables[name].Type.Name, Shared: r.Variables[name].Shared})
	}
	for i := 0; i < len(s.queue); i++ {
		c.Types = append(c.Types, s.describe(s.queue[i].of, s.queue[i].depth))
	}
	for _, name := range SortedKeys(r.Types) {
		if t := r.Types[name]; t.Name != name {
			alias := c.TypeNamed(t.Name)
			alias.Name, alias.Same = name, t.Name
			c.Types = append(c.Types, alias)
		}
	}
	slices.SortFunc(c.Types, func(a, b catalogue.Type) int { return strings.Compare(a.Name, b.Name) })
	return c, nil
}

// describer finds the types that a registry mentions, nearest first.
type describer struct {
	*Registry
	met   map[reflect.Type]string
	taken map[string]bool
	queue []pendingType
}

type pendingType struct {
	of    reflect.Type
	depth int
}

// maxFieldDepth is how far fields are followed. An agent may lead to the whole game.
const maxFieldDepth = 4

func (s *describer) name(t reflect.Type, depth int) string {
	if s.met[t] == "" {
		name := t.String()
		if registered := s.TypesOf[t]; registered != nil {
			name = registered.Name
		}
		for s.taken[name] {
			name += "'"
		}
		s.met[t], s.taken[name], s.queue = name, true, append(s.queue, pendingType{t, depth})
	}
	return s.met[t]
}

func (s *describer) entry(e *Entry) catalogue.Entry {
	described := catalogue.Entry{Name: e.Name, Role: e.Role, Help: s.help[e.Name], Plain: e.Role == catalogue.Condition && e.Value.Kind == formula.Bool}
	if e.Target != nil {
		described.Type = s.name(e.Target, 0)
	}
	if e.Template.IsValid() {
		template := e.Template.Elem()
		for _, m := range ParametersOf(template.Type()) {
			f := s.field(template, m, 0)
			f.Bindable = e.Bindable(m)
			if v := template.FieldByIndex(m.Field.Index); !v.IsZero() && (f.Key || formula.KindOf(m.Type) != formula.Other) {
				f.Default = fmt.Sprint(v)
			}
			described.Parameters = append(described.Parameters, f)
		}
	}
	return described
}

func (s *describer) field(of reflect.Value, m formula.Member, depth int) catalogue.Field {
	f := catalogue.Field{Name: m.Name, Required: Required(of, m)}
	f.Type, f.Key = s.nameOrKey(m.Type, depth)
	return f
}

func (s *describer) nameOrKey(t reflect.Type, depth int) (name string, key bool) {
	if of := KeyType(t); of != nil {
		return s.name(of, depth), true
	}
	return s.name(t, depth), false
}

func (s *describer) describe(t reflect.Type, depth int) catalogue.Type {
	info := catalogue.Type{Name: s.met[t], Kind: "any", Variable: s.TypesOf[t] != nil}
	info.Nullable = slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, t.Kind())
	for t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	info.Text = reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	switch kind := formula.KindOf(t); {
	case kind != formula.Other && !info.Nullable:
		if info.Kind = kindNames[kind]; kind == formula.Int {
			info.Width = t.Kind().String()
		}
	case depth > maxFieldDepth:
		return info
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		info.Kind = "list"
		info.Item, info.Keys = s.nameOrKey(t.Elem(), depth)
	case t.Kind() == reflect.Map:
		info.Kind = "map"
		info.Item, info.Keys = s.nameOrKey(t.Elem(), depth)
	case t.Kind() == reflect.Struct:
		info.Kind = "object"
	}
	writable := formula.Names(ParametersOf(t))
	for _, m := range s.members(t) {
		if slices.Contains(writable, m.Name) && !m.IsMethod() {
			info.Fields = append(info.Fields, s.field(reflect.New(t).Elem(), m, depth+1))
		} else if depth <= maxFieldDepth {
			info.Fields = append(info.Fields, catalogue.Field{Name: m.Name, Type: s.name(m.Type, depth+1), ReadOnly: true})
		}
	}
	return info
}
