// Package keyword describes the file format: each keyword, the keys that go with
// it, and the shapes of their values. Resolving, building, the schema and the
// exporters all read these tables.
//
// To add a node of package bt to the format, give it a row in [Behaviours].
package keyword

import (
	"maps"
	"slices"
	"time"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/syntax"
)

// Keyword is a sort of behaviour, condition, effect or curve.
type Keyword struct {
	Help string
	// Form lists its keys. The first names it.
	Form Form
	// Added marks one that the first release lacked. It gives way to a name of the game's or the file's.
	Added bool

	// The rest are for behaviours.

	// Build makes the node. It is nil where that takes more than the values of
	// the keys, as for a machine, and package build has code of its own.
	Build func(Parts) erased.Behaviour
	// Kinds are what an outline calls the nodes that it can make. Nil means its name.
	Kinds []string
	// Wraps says that it and its child are one node.
	Wraps bool
	// XML says how its nodes are exported, and Tag is BehaviorTree.CPP's node for the same job, if any.
	XML Export
	Tag string
	// Also holds other libraries' names for it, folded, with spaces between them.
	Also string
}

// Name returns the usual spelling.
func (k *Keyword) Name() string { return k.Form[0].Key }

// Export is a way to write a node as XML. The zero Export is no decision, which a test forbids.
type Export uint8

// The ways.
const (
	AsTag     Export = iota + 1 // its Tag, around its children
	Rewritten                   // by code of its own in package btcpp
	Refused
)

// Parts gives the values of a keyword's keys. One that is missing or wrong has
// been reported, and gives something harmless so that building can go on.
type Parts interface {
	Has(key string) bool
	Child(key string) erased.Behaviour
	Children(key string) []erased.Behaviour
	Condition(key string) erased.Condition
	// Items returns the mappings in a list.
	Items(key string) []Parts
	Variable(key string) erased.Key
	Text(key string) string
	Texts(key string) []string
	Flag(key string) bool
	Count(key string) int
	Endless(key string) bool
	Number(key string) float64
	Duration(key string) time.Duration
	Durations(key string) (least, most time.Duration)
	// Varies reports whether a Time or some Turns are to be read as these, and not as a Duration or a Count.
	Varies(key string) bool
	Time(key string) erased.Duration
	Times(key string) erased.Count
	// Effects returns one callback that does them all.
	Effects(key string) func(*erased.Context)
}

// Own stands for the keyword itself among the keys of [Parts].
const Own = ""

// Given reads an optional value, and passes it to a method that sets an option.
func Given[T, R any](p Parts, key string, read func(string) T, set func(T) R) {
	if p.Has(key) {
		set(read(key))
	}
}

// Table holds keywords by their folded names.
type Table map[string]*Keyword

func table(lists ...[]Keyword) Table {
	t, words := Table{}, slices.Concat(lists...)
	for i := range words {
		t[syntax.Fold(words[i].Name())] = &words[i]
	}
	return t
}

// All returns the keywords, in order of their names.
func (t Table) All() (words []*Keyword) {
	for _, folded := range slices.Sorted(maps.Keys(t)) {
		words = append(words, t[folded])
	}
	return words
}

// Names returns the usual spellings, in order.
func (t Table) Names() (names []string) {
	for _, word := range t.All() {
		names = append(names, word.Name())
	}
	return names
}

// OfKind returns the keyword that makes nodes of a kind, or nil for a kind of the game's own.
func OfKind(kind string) *Keyword {
	for _, word := range Behaviours {
		if word.Kinds == nil && word.Name() == kind || slices.Contains(word.Kinds, kind) {
			return word
		}
	}
	return nil
}
