package load

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/formula"
)

// Catalogue describes the registry, and returns any mistakes in registering.
func (r *Registry[A]) Catalogue() (*Catalogue, error) { return r.core.catalogue() }

func (r *registry) catalogue() (*Catalogue, error) {
	var wrong mistakes
	for _, err := range r.mistakes {
		wrong.add(err)
	}
	if err := wrong.join(); err != nil {
		return nil, err
	}
	if r.imported != nil {
		return &Catalogue{*r.imported}, nil
	}
	s := &survey{registry: r, met: map[reflect.Type]string{}, taken: map[string]bool{}}
	c := &contents{Version: version, Entries: []entryInfo{}, Agent: []fieldInfo{}, Variables: []fieldInfo{}, Events: slices.Clone(r.events)}
	for _, name := range sortedKeys(r.types) {
		s.name(r.types[name].goType, 0)
	}
	for _, name := range r.names() {
		c.Entries = append(c.Entries, s.entry(r.entries[name]))
	}
	for _, m := range r.members(r.agent.of) {
		c.Agent = append(c.Agent, fieldInfo{Name: m.Name, Type: s.name(m.Type, 0), ReadOnly: m.IsMethod()})
	}
	for _, name := range sortedKeys(r.variables) {
		c.Variables = append(c.Variables, fieldInfo{Name: name, Type: r.variables[name].firm.name, Shared: r.variables[name].shared})
	}
	for i := 0; i < len(s.queue); i++ {
		c.Types = append(c.Types, s.describe(s.queue[i].of, s.queue[i].depth))
	}
	for _, name := range sortedKeys(r.types) {
		if t := r.types[name]; t.name != name {
			alias := c.typeNamed(t.name)
			alias.Name, alias.Same = name, t.name
			c.Types = append(c.Types, alias)
		}
	}
	slices.SortFunc(c.Types, func(a, b typeInfo) int { return strings.Compare(a.Name, b.Name) })
	return &Catalogue{*c}, nil
}

// survey finds the types that a registry mentions, nearest first.
type survey struct {
	*registry
	met   map[reflect.Type]string
	taken map[string]bool
	queue []found
}

type found struct {
	of    reflect.Type
	depth int
}

// surveyDepth is how far fields are followed. An agent may lead to the whole game.
const surveyDepth = 4

func (s *survey) name(t reflect.Type, depth int) string {
	if s.met[t] == "" {
		name := t.String()
		if registered := s.typesOf[t]; registered != nil {
			name = registered.name
		}
		for s.taken[name] {
			name += "'"
		}
		s.met[t], s.taken[name], s.queue = name, true, append(s.queue, found{t, depth})
	}
	return s.met[t]
}

func (s *survey) entry(e *entry) entryInfo {
	described := entryInfo{Name: e.name, Role: e.role, Help: s.about[e.name], Plain: e.role == roleCondition && e.value.Kind == formula.Bool}
	if e.target != nil {
		described.Type = s.name(e.target, 0)
	}
	if e.template.IsValid() {
		template := e.template.Elem()
		for _, m := range parametersOf(template.Type()) {
			f := s.field(template, m, 0)
			f.Bindable = e.bindable(m)
			if v := template.FieldByIndex(m.Field.Index); !v.IsZero() && (f.Key || formula.KindOf(m.Type) != formula.Other) {
				f.Default = fmt.Sprint(v)
			}
			described.Parameters = append(described.Parameters, f)
		}
	}
	return described
}

func (s *survey) field(of reflect.Value, m formula.Member, depth int) fieldInfo {
	f := fieldInfo{Name: m.Name, Required: required(of, m)}
	f.Type, f.Key = s.nameOrKey(m.Type, depth)
	return f
}

func (s *survey) nameOrKey(t reflect.Type, depth int) (name string, key bool) {
	if of := keyType(t); of != nil {
		return s.name(of, depth), true
	}
	return s.name(t, depth), false
}

func (s *survey) describe(t reflect.Type, depth int) typeInfo {
	info := typeInfo{Name: s.met[t], Kind: "any", Variable: s.typesOf[t] != nil}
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
	case depth > surveyDepth:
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
	writable := formula.Names(parametersOf(t))
	for _, m := range s.members(t) {
		if slices.Contains(writable, m.Name) && !m.IsMethod() {
			info.Fields = append(info.Fields, s.field(reflect.New(t).Elem(), m, depth+1))
		} else if depth <= surveyDepth {
			info.Fields = append(info.Fields, fieldInfo{Name: m.Name, Type: s.name(m.Type, depth+1), ReadOnly: true})
		}
	}
	return info
}
