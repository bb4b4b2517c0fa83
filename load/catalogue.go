package load

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Catalogue describes what a registry offers, with none of the game's code. It
// is made to be saved as JSON, so that files can be checked where the game is
// not: see [Registry.Import]. One registry always gives the same JSON.
type Catalogue struct{ contents contents }

// MarshalJSON returns the catalogue as JSON.
func (c Catalogue) MarshalJSON() ([]byte, error) { return json.Marshal(c.contents) }

// UnmarshalJSON replaces the catalogue with a saved one. [Value.Decode] does
// too, and gives each mistake its place.
func (c *Catalogue) UnmarshalJSON(data []byte) error {
	var read contents // a registry may have imported the old lists
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	c.contents = read
	return nil
}

// contents is a catalogue as it is saved. It never changes.
type contents struct {
	// Version is that of the file format.
	Version int         `json:"wits"`
	Entries []entryInfo `json:"entries"`
	// Agent lists the fields and methods that expressions can read.
	Agent []fieldInfo `json:"agent"`
	// Variables and Events list the game's own.
	Variables []fieldInfo `json:"variables"`
	Events    []string    `json:"events,omitempty"`
	Types     []typeInfo  `json:"types"`
}

// entryInfo describes a registered name.
type entryInfo struct {
	Name       string      `json:"name"`
	Role       role        `json:"role"`
	Help       string      `json:"help,omitempty"`
	Parameters []fieldInfo `json:"parameters,omitempty"`
	// Type is that of the targets, for the roles that have them.
	Type string `json:"type,omitempty"`
	// Plain marks a condition that any expression can use, and not only another condition.
	Plain bool `json:"plain,omitempty"`

	open  bool   // it takes any parameters
	doubt string // the name that it may be a slip for
}

// fieldInfo describes a parameter, a variable, or a field or a method of a type.
type fieldInfo struct {
	Name string `json:"name"`
	// Type names one of the catalogue's types.
	Type string `json:"type"`
	// Default is the value of a parameter that is left out, as people should see it.
	Default  string `json:"default,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Key says that it takes a variable of the type, and Bindable that it can.
	Key      bool `json:"key,omitempty"`
	Bindable bool `json:"bindable,omitempty"`
	// Shared marks a variable that lives on a board.
	Shared bool `json:"shared,omitempty"`
	// ReadOnly marks what an expression can read and a literal cannot give, such as a method.
	ReadOnly bool `json:"readOnly,omitempty"`
}

// typeInfo describes a type.
type typeInfo struct {
	Name string `json:"name"`
	// Kind is bool, int, number, duration, text, list, map, object or any.
	Kind string `json:"kind"`
	// Width is how Go stores a whole number, as in "uint8".
	Width string `json:"width,omitempty"`
	// Item is the type in a list or a map, and Keys says that each is a variable of that type.
	Item   string      `json:"item,omitempty"`
	Keys   bool        `json:"keys,omitempty"`
	Fields []fieldInfo `json:"fields,omitempty"`
	// Text says that the game reads it from text of its own, and Nullable that it can be null.
	Text     bool `json:"text,omitempty"`
	Nullable bool `json:"nullable,omitempty"`
	// Variable says that variables can be of this type.
	Variable bool `json:"variable,omitempty"`
	// Same names the type that this is a second name for.
	Same string `json:"same,omitempty"`
}

func (t typeInfo) parameters() []fieldInfo {
	return slices.DeleteFunc(slices.Clone(t.Fields), func(f fieldInfo) bool { return f.ReadOnly })
}

// storage returns the type to check a literal with, given that of the type's kind.
func (t typeInfo) storage(ofKind reflect.Type) reflect.Type {
	for _, sample := range []any{int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0)} {
		if sized := reflect.TypeOf(sample); sized.Name() == t.Width {
			return sized
		}
	}
	return ofKind
}

func fieldNames(fields []fieldInfo) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// typeNamed returns a type that takes anything if c is nil or has no such type.
func (c *contents) typeNamed(name string) typeInfo {
	if c != nil {
		if i := slices.IndexFunc(c.Types, func(t typeInfo) bool { return t.Name == name }); i >= 0 {
			return c.Types[i]
		}
	}
	return typeInfo{Name: name, Kind: "any"}
}

// Import registers a stand-in for everything in a catalogue, and returns r.
// Files are then checked against the game's real names, parameters and types,
// and run as they do under [Registry.Stub]. A registry can import one catalogue.
func (r *Registry[A]) Import(catalogue *Catalogue) *Registry[A] {
	r.core.adopt(catalogue)
	return r
}

func (r *registry) adopt(catalogue *Catalogue) {
	if catalogue == nil || catalogue.contents.Version != version || r.imported != nil {
		r.wrong("Import: the catalogue is missing, is not of version %d, or is a second one; export one with Registry.Catalogue", version)
		return
	}
	c := catalogue.contents
	r.imported = &c
	r.addEvents(c.Events)
	own := maps.Clone(r.types)
	for _, t := range c.Types {
		if !t.Variable || r.types[t.Name] != nil || t.Same != "" || strings.HasPrefix(t.Name, listOf) {
			continue
		}
		like, plain := r.types[t.Kind], true
		if like == nil || like.list == nil || t.Text {
			like, plain = r.types["text"], false
		}
		r.types[t.Name] = like.renamed(t.Name, !plain)
		r.types[listOf+t.Name] = r.types[t.Name].list
	}
	for _, t := range c.Types {
		if same := r.types[t.Same]; same != nil && own[t.Name] == nil {
			r.types[t.Name] = same
		}
	}
	roles := []role{roleAction, roleEffect, roleCondition, roleComposite, roleDecorator, roleInput, roleTargets, roleTargetInput, roleTargetCondition}
	for i, e := range c.Entries {
		if !slices.Contains(roles, e.Role) || e.Role == roleTargets && r.types[e.Type] == nil {
			r.wrong("Import: %q has an unknown role or type; export the catalogue again", e.Name)
		}
		r.add(e.Name, false, standIn(&c.Entries[i]))
	}
	for _, v := range c.Variables {
		if t := r.types[v.Type]; t != nil && v.Name != "" {
			r.variables[v.Name] = &variable{name: v.Name, key: t.newKey(v.Name, false), shared: v.Shared, inference: &inference{firm: t}}
		} else {
			r.wrong("Import: the variable %q has no name or an unknown type; export the catalogue again", v.Name)
		}
	}
}
