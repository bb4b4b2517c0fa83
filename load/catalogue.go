package load

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/internal/formula"
)

// Catalogue describes what a registry offers, with none of the game's code. It
// is made to be saved as JSON, so that files can be checked where the game is
// not: see [Registry.Import]. Its lists are in a stable order.
type Catalogue struct {
	// Version is that of the file format.
	Version int     `json:"wits"`
	Entries []Entry `json:"entries"`
	// Agent lists the fields and methods that expressions can read.
	Agent []Field `json:"agent"`
	// Variables lists the game's own.
	Variables []Field    `json:"variables"`
	Types     []TypeInfo `json:"types"`
}

// Entry describes a registered name.
type Entry struct {
	Name       string  `json:"name"`
	Role       Role    `json:"role"`
	Help       string  `json:"help,omitempty"`
	Parameters []Field `json:"parameters,omitempty"`
	// Type is that of the targets, for the roles that have them.
	Type string `json:"type,omitempty"`
	// Plain marks a condition that any expression can use, and not only another condition.
	Plain bool `json:"plain,omitempty"`

	open  bool   // it takes any parameters
	doubt string // the name that it may be a slip for
}

// Field describes a parameter, a variable, or a field or a method of a type.
type Field struct {
	Name string `json:"name"`
	// Type names one of the catalogue's types.
	Type string `json:"type"`
	// Default is the value of a parameter that is left out, as people should see it.
	Default  string `json:"default,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Key says that it takes a variable of the type, and Bindable that it can.
	Key      bool `json:"key,omitempty"`
	Bindable bool `json:"bindable,omitempty"`
	// ReadOnly marks what an expression can read and a literal cannot give, such as a method.
	ReadOnly bool `json:"readOnly,omitempty"`
}

// TypeInfo describes a type.
type TypeInfo struct {
	Name string `json:"name"`
	// Kind is bool, int, number, duration, text, list, map, object or any.
	Kind string `json:"kind"`
	// Width is how Go stores a whole number, as in "uint8".
	Width string `json:"width,omitempty"`
	// Item is the type in a list or a map, and Keys says that each is a variable of that type.
	Item   string  `json:"item,omitempty"`
	Keys   bool    `json:"keys,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Text says that the game reads it from text of its own, and Nullable that it can be null.
	Text     bool `json:"text,omitempty"`
	Nullable bool `json:"nullable,omitempty"`
	// Variable says that variables can be of this type.
	Variable bool `json:"variable,omitempty"`
	// Same names the type that this is a second name for.
	Same string `json:"same,omitempty"`
}

func (t TypeInfo) parameters() []Field {
	return slices.DeleteFunc(slices.Clone(t.Fields), func(f Field) bool { return f.ReadOnly })
}

// storage returns the type to check a literal with, given that of the type's kind.
func (t TypeInfo) storage(ofKind reflect.Type) reflect.Type {
	for _, sample := range []any{int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0)} {
		if sized := reflect.TypeOf(sample); sized.Name() == t.Width {
			return sized
		}
	}
	return ofKind
}

func fieldNames(fields []Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// typeNamed returns a type that takes anything if c is nil or has no such type.
func (c *Catalogue) typeNamed(name string) TypeInfo {
	if c != nil {
		if i := slices.IndexFunc(c.Types, func(t TypeInfo) bool { return t.Name == name }); i >= 0 {
			return c.Types[i]
		}
	}
	return TypeInfo{Name: name, Kind: "any"}
}

// Catalogue describes the registry, and returns any mistakes in registering.
func (r *Registry[A]) Catalogue() (*Catalogue, error) {
	var wrong mistakes
	for _, err := range r.mistakes {
		wrong.add(err)
	}
	if err := wrong.join(); err != nil {
		return nil, err
	}
	if r.imported != nil {
		return r.imported.clone(), nil
	}
	s := &survey[A]{Registry: r, met: map[reflect.Type]string{}, taken: map[string]bool{}}
	c := &Catalogue{Version: version, Entries: []Entry{}, Agent: []Field{}, Variables: []Field{}}
	for _, name := range sortedKeys(r.types) {
		s.name(r.types[name].goType, 0)
	}
	for _, name := range r.names() {
		c.Entries = append(c.Entries, s.entry(r.entries[name]))
	}
	for _, m := range formula.Members(reflect.TypeFor[A]()) {
		if !r.hidden[m.Name] {
			c.Agent = append(c.Agent, Field{Name: m.Name, Type: s.name(m.Type, 0), ReadOnly: m.IsMethod()})
		}
	}
	for _, name := range sortedKeys(r.variables) {
		c.Variables = append(c.Variables, Field{Name: name, Type: r.variables[name].firm.name})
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
	slices.SortFunc(c.Types, func(a, b TypeInfo) int { return strings.Compare(a.Name, b.Name) })
	return c, nil
}

// survey finds the types that a registry mentions, nearest first.
type survey[A any] struct {
	*Registry[A]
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

func (s *survey[A]) name(t reflect.Type, depth int) string {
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

func (s *survey[A]) entry(e *entry[A]) Entry {
	described := Entry{Name: e.name, Role: e.role, Help: s.about[e.name], Plain: e.role == RoleCondition && e.value.Kind == formula.Bool}
	if e.target != nil {
		described.Type = s.name(e.target, 0)
	}
	if e.template.IsValid() {
		template := e.template.Elem()
		for _, m := range parametersOf(template.Type()) {
			f := s.field(template, m, 0)
			f.Bindable = e.live && !f.Key
			if v := template.FieldByIndex(m.Field.Index); !v.IsZero() && (f.Key || formula.KindOf(m.Type) != formula.Other) {
				f.Default = fmt.Sprint(v)
			}
			described.Parameters = append(described.Parameters, f)
		}
	}
	return described
}

func (s *survey[A]) field(of reflect.Value, m formula.Member, depth int) Field {
	f := Field{Name: m.Name, Required: required(of, m)}
	f.Type, f.Key = s.nameOrKey(m.Type, depth)
	return f
}

func (s *survey[A]) nameOrKey(t reflect.Type, depth int) (name string, key bool) {
	if of := keyType(t); of != nil {
		return s.name(of, depth), true
	}
	return s.name(t, depth), false
}

func (s *survey[A]) describe(t reflect.Type, depth int) TypeInfo {
	info := TypeInfo{Name: s.met[t], Kind: "any", Variable: s.typesOf[t] != nil}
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
	for _, m := range formula.Members(t) {
		if slices.Contains(writable, m.Name) && !m.IsMethod() {
			info.Fields = append(info.Fields, s.field(reflect.New(t).Elem(), m, depth+1))
		} else if depth <= surveyDepth {
			info.Fields = append(info.Fields, Field{Name: m.Name, Type: s.name(m.Type, depth+1), ReadOnly: true})
		}
	}
	return info
}

func (c *Catalogue) clone() *Catalogue {
	own := &Catalogue{c.Version, slices.Clone(c.Entries), slices.Clone(c.Agent), slices.Clone(c.Variables), slices.Clone(c.Types)}
	for i := range own.Entries {
		own.Entries[i].Parameters = slices.Clone(own.Entries[i].Parameters)
	}
	for i := range own.Types {
		own.Types[i].Fields = slices.Clone(own.Types[i].Fields)
	}
	return own
}

// Import registers a stand-in for everything in a catalogue, and returns r.
// Files are then checked against the game's real names, parameters and types,
// and run as they do under [Registry.Stub]. A registry can import one catalogue.
func (r *Registry[A]) Import(c *Catalogue) *Registry[A] {
	if c == nil || c.Version != version || r.imported != nil {
		r.wrong("Import: the catalogue is missing, is not of version %d, or is a second one; export one with Registry.Catalogue", version)
		return r
	}
	c = c.clone()
	r.imported = c
	for _, t := range c.Types {
		if !t.Variable || r.types[t.Name] != nil || t.Same != "" || strings.HasPrefix(t.Name, listOf) {
			continue
		}
		like, plain := r.types[t.Kind], true
		if like == nil || t.Text {
			like, plain = r.types["text"], false
		}
		r.types[t.Name] = like.renamed(t.Name, !plain)
		r.types[listOf+t.Name] = r.types[t.Name].list
	}
	for _, t := range c.Types {
		if same := r.types[t.Same]; same != nil {
			r.types[t.Name] = same
		}
	}
	roles := []Role{RoleAction, RoleEffect, RoleCondition, RoleComposite, RoleDecorator, RoleInput, RoleTargets, RoleTargetInput, RoleTargetCondition}
	for i, e := range c.Entries {
		if !slices.Contains(roles, e.Role) || e.Role == RoleTargets && r.types[e.Type] == nil {
			r.wrong("Import: %q has an unknown role or type; export the catalogue again", e.Name)
		}
		r.add(e.Name, false, standIn[A](&c.Entries[i]))
	}
	for _, v := range c.Variables {
		if t := r.types[v.Type]; t != nil && v.Name != "" {
			r.variables[v.Name] = &variable[A]{name: v.Name, key: t.newKey(v.Name, false), inference: &inference[A]{firm: t}}
		} else {
			r.wrong("Import: the variable %q has no name or an unknown type; export the catalogue again", v.Name)
		}
	}
	return r
}
