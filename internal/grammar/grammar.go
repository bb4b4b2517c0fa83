// Package grammar hands load's table of keywords to the editor, as plain data.
package grammar

// Grammar describes the file format. Its maps are by shape.
type Grammar struct {
	// Words has the keywords that can lead a behaviour, a condition, an effect and a curve.
	Words map[string][]Word `json:"words"`
	// Forms are the mappings that no keyword leads.
	Forms map[string][]Field `json:"forms"`
	// Items and Entries give the shape of what is in a list, and in a mapping of named things.
	Items   map[string]string `json:"items"`
	Entries map[string]string `json:"entries"`
	// Choices has the shapes that are one of a few words.
	Choices map[string][]string `json:"choices"`
	// Functions are those of expressions.
	Functions []string `json:"functions"`
}

// Word is a keyword. The first key of its form names it.
type Word struct {
	Help string  `json:"help"`
	Form []Field `json:"form"`
	// Also holds other libraries' names for it.
	Also string `json:"also,omitempty"`
	// Yields says that it gives way to a name of the game's or the file's.
	Yields bool `json:"yields,omitempty"`
	// Wraps says that it and its child are one node of an outline.
	Wraps bool `json:"wraps,omitempty"`
}

// Field is a key of a mapping.
type Field struct {
	Key      string `json:"key"`
	Shape    string `json:"shape"`
	Required bool   `json:"required,omitempty"`
}

// Describe is set by package load, which keeps the table to itself.
var Describe func() Grammar
