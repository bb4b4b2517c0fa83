// Package syntax is the tree that every brain file is read into, whatever its
// format: scalars, lists and mappings, each with its place in the file. It
// reads and writes YAML and JSON, and knows nothing of behaviours.
package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/wits/wits/brain"
)

// The limits on a tree, after its aliases have been expanded.
const (
	MaxBytes = 2 << 20
	MaxNodes = 500_000
	MaxDepth = 1000
)

// Kind is a sort of node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Pos is a place in a file. Lines and columns count characters, from 1.
type Pos struct {
	File         string
	Line, Column int
}

// String returns "file:line:column", or the file alone if there is no line.
func (p Pos) String() string {
	if p.Line == 0 {
		return Printable(p.File)
	}
	return Printable(p.File) + ":" + strconv.Itoa(p.Line) + ":" + strconv.Itoa(p.Column)
}

// Errorf returns a mistake at p.
func (p Pos) Errorf(format string, args ...any) *brain.Error {
	return &brain.Error{Source: p.String(), Err: fmt.Errorf(format, args...)}
}

// Node is one value. Aliases share nodes, so a tree must not be changed once
// it has been read.
type Node struct {
	Pos
	Kind Kind
	// Text is a scalar as it was written. What it means is for its reader to say.
	Text string
	// Quoted says that a scalar is text even if it looks like a number, a
	// truth value or null.
	Quoted bool
	// Output says that a foreign format has the game write the variable that it names.
	Output bool
	// Converts, on a reference, says that its format turns a number or a truth into the type that is needed.
	Converts bool
	// Optional, on the name of a parameter, says that an editor's model gave it, and the game may not have it.
	Optional bool
	// BuiltIn, on the name of one of the game's nodes, holds the built-in nodes of a
	// foreign format that the name might be a slip for, each with its keyword if it has one.
	BuiltIn map[string]string
	// Implicit says that the behaviour's parent was added in translating a foreign format.
	// Nobody wrote that parent, so it gives no warning if the behaviour always ends one way.
	Implicit bool
	// Fixed says that a count must not vary, since its format gives -1 a meaning that ours does not.
	Fixed bool
	Items []*Node
	// Pairs are in the order written, duplicates included.
	Pairs []Pair
	// NoBrain, on the root of a translated file that has no brain, says how its format gives one.
	NoBrain string
	// Warnings, on a behaviour, are those of the foreign format that it was translated from.
	Warnings []Warning
}

// Warning is something doubtful in a file that loads.
type Warning struct {
	At   Pos
	Text string
	// Unless, if set, names a variable. There is no doubt if the game has that.
	Unless string
}

// Warnf leaves a warning with a translated behaviour, which gives it wherever that is used.
func (n *Node) Warnf(at Pos, format string, args ...any) {
	if len(n.Warnings) < MaxMistakes {
		n.Warnings = append(n.Warnings, Warning{At: at, Text: fmt.Sprintf(format, args...)})
	}
}

// Pair is an entry of a mapping. Its key is a scalar.
type Pair struct{ Key, Value *Node }

// NewNull returns a node with no value.
func NewNull(at Pos) *Node { return &Node{Pos: at} }

// NewScalar returns a scalar that is not quoted.
func NewScalar(at Pos, text string) *Node { return &Node{Pos: at, Kind: Scalar, Text: text} }

// NewText returns a quoted scalar that a brain file reads as just that text: a
// leading $, which would make it a reference, is doubled.
func NewText(at Pos, text string) *Node {
	if strings.HasPrefix(text, "$") {
		text = "$" + text
	}
	return &Node{Pos: at, Kind: Scalar, Text: text, Quoted: true}
}

// NewList returns a list.
func NewList(at Pos, items ...*Node) *Node { return &Node{Pos: at, Kind: List, Items: items} }

// NewMap returns an empty mapping.
func NewMap(at Pos) *Node { return &Node{Pos: at, Kind: Map} }

// Put adds an entry to a mapping, with the key at the value's place, and
// returns the mapping.
func (n *Node) Put(key string, value *Node) *Node {
	n.Pairs = append(n.Pairs, Pair{NewScalar(value.Pos, key), value})
	return n
}

// Get returns the value of the first key that folds to the same as key, or nil.
func (n *Node) Get(key string) *Node {
	key = Fold(key)
	for _, p := range n.Pairs {
		if Fold(p.Key.Text) == key {
			return p.Value
		}
	}
	return nil
}

// Source returns the node's place, as [brain.Node] has it.
func (n *Node) Source() string { return n.String() }

// Describe says what a node is, for a message.
func (n *Node) Describe() string {
	return [...]string{"nothing", Quote(n.Text), "a list", "a mapping"}[n.Kind]
}

// Fold returns a word without the case, spaces, underscores and hyphens that
// keywords may differ in.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 'a' && r <= 'z':
			return r
		case r == '_' || r == '-' || unicode.IsSpace(r):
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// Quote quotes text for a message, cut short if it is long.
func Quote(text string) string {
	const longest = 120
	count := 0
	for i := range text {
		if count++; count > longest {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}

// Printable returns text as it is, or quoted if it would disturb a terminal.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}
