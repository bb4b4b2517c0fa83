// Package catalogue describes what a game offers to its files as plain data, which
// can be saved as JSON and turned into a JSON Schema.
package catalogue

import (
	"reflect"
	"slices"
	"strings"
)

// Contents is a catalogue as it is saved. It never changes.
type Contents struct {
	// Version is that of the file format.
	Version int     `json:"wits"`
	Entries []Entry `json:"entries"`
	// Agent lists the fields and methods that expressions can read.
	Agent []Field `json:"agent"`
	// Variables and Events list the game's own.
	Variables []Field  `json:"variables"`
	Events    []string `json:"events,omitempty"`
	Types     []Type   `json:"types"`
}

// Entry describes a registered name.
type Entry struct {
	Name       string  `json:"name"`
	Role       Role    `json:"role"`
	Help       string  `json:"help,omitempty"`
	Parameters []Field `json:"parameters,omitempty"`
	// Type is that of the targets, of a pool's items or of a job's result.
	Type string `json:"type,omitempty"`
	// Plain marks a condition that any expression can use, and not only another condition.
	Plain bool `json:"plain,omitempty"`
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
	// Shared marks a variable that lives on a board.
	Shared bool `json:"shared,omitempty"`
	// ReadOnly marks what an expression can read and a literal cannot give, such as a method.
	ReadOnly bool `json:"readOnly,omitempty"`
}

// Type describes a type.
type Type struct {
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

// Parameters returns the fields that a literal can give.
func (t Type) Parameters() []Field {
	return slices.DeleteFunc(slices.Clone(t.Fields), func(f Field) bool { return f.ReadOnly })
}

// Storage returns the type to check a literal with, given that of the type's kind.
func (t Type) Storage(ofKind reflect.Type) reflect.Type {
	for _, sample := range []any{int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0)} {
		if sized := reflect.TypeOf(sample); sized.Name() == t.Width {
			return sized
		}
	}
	return ofKind
}

// Names returns the names of the fields.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// TypeNamed returns a type that takes anything if c is nil or has no such type.
func (c *Contents) TypeNamed(name string) Type {
	if c != nil {
		if i := slices.IndexFunc(c.Types, func(t Type) bool { return t.Name == name }); i >= 0 {
			return c.Types[i]
		}
	}
	return Type{Name: name, Kind: "any"}
}

// Role says what a registered name is for.
type Role string

// The roles.
const (
	Action          Role = "action"
	Effect          Role = "effect" // an action that is done at once, and can be a hook
	Condition       Role = "condition"
	Composite       Role = "composite"
	Decorator       Role = "decorator"
	Input           Role = "input"
	Targets         Role = "targets"
	TargetInput     Role = "target input"
	TargetCondition Role = "target condition"
	Job             Role = "job"
	Pool            Role = "pool" // of items if it has a Type, and otherwise of tokens
	Library         Role = "library"
)

// An returns the role with its article.
func (r Role) An() string {
	switch {
	case r == Targets:
		return "a list of targets"
	case strings.IndexAny(string(r), "aeiou") == 0:
		return "an " + string(r)
	}
	return "a " + string(r)
}
