// Package tree is the resolved tree: a brain with each use of a subtree written
// out, and each name tied to what it means. Every node keeps what was written and
// where, so nothing that affects behaviour is lost.
//
// Package resolve makes it, package check adds the types, and package build reads it.
package tree

import (
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
)

// Tree is a brain, or one subtree of it.
type Tree struct {
	// Env is that of the top of the file.
	*eval.Env
	// Variables are the declarations of the game's variables, and then of the file's.
	Variables []*Node
	Root      *Node
	// Unused has a part for each subtree of the first file that nothing uses, and maybe others. Those are
	// checked and not built. It is nil if only one subtree was asked for.
	Unused *Node
	// Conditions are those that a tool has added, to test between frames.
	Conditions []*Node
	// Planners are the mappings of those under Root, in the order that they were met.
	Planners []*Node
}

// Kind is a sort of node.
type Kind uint8

// The kinds.
const (
	Mistake     Kind = iota // what could not be resolved, with any children that could
	Keyword                 // a use of Word
	Call                    // a use of the game's Entry, with its arguments under "with"
	Subtree                 // a use of a subtree: its variables, and its body under "do"
	Declaration             // of Variable, which is another name for Outer if that is set
	Expression              // a condition that is an expression
	Mapping                 // one of keyword.Forms, such as a state or a goal
	Value                   // a literal, an input or a name, as its Shape says
)

// Node is a behaviour, a condition, an effect, or a part of one.
type Node struct {
	Kind  Kind
	Shape keyword.Shape
	// Syntax is what was written, and Env says where. For a Call it is the name.
	Syntax *syntax.Node
	Env    *eval.Env
	// Fields are the keys of a mapping, as written.
	Fields keyword.Fields
	// Parts are resolved from the fields, in the order in which types are inferred. A list
	// gives a part for each item. Key is the field of its Parent that a node came from.
	Parts  []*Node
	Parent *Node
	Key    string

	// Name is the one that the file gives the node. Callee is that of the subtree, the
	// condition, the list of targets or the game's entry that it uses.
	Name, Callee    string
	Word            *keyword.Keyword
	Entry           *registry.Entry
	Variable, Outer *eval.Variable
	State           *Node // that a state's name means
	// Lookalike is what the name of a stub may be a slip for.
	Lookalike string
	// Implicit is as in [syntax.Node].
	Implicit bool
	// Flawed says that resolving a transition, or an action's targets, found a mistake.
	Flawed bool
	// Condition resolves a name that an Expression turns out to test. Which of its
	// words are such names is known only once it has been parsed.
	Condition func(env *eval.Env, name *syntax.Node) *Node

	Typed
}

// Typed is what package check works out for a node, and so all that depends on types.
type Typed struct {
	// Failed says that it has a mistake which keeps it from being built.
	Failed bool
	// Omitted says that a Declaration is left for the nodes that use its variable to make.
	Omitted bool

	// A value is a Literal, or comes From a variable, or is Computed, or is an Input.
	Literal  reflect.Value
	From     *eval.Variable
	Computed *registry.Computed
	Input    *eval.Input
	// Shown is how a node that is named after what was written spells that.
	Shown string
	// Params describe a computed value for the outline, or a Call for the exporters.
	Params []brain.Param

	Arguments *registry.Arguments // of a Call
	Exact     *eval.Variable      // stands in for a condition with just these arguments, and From for any
	Tests     []*Node             // the conditions that an Expression calls
	Targets   registry.TargetList // of an option, or of an action or a fact

	// A fact is of the kind Bool, Int or Text, and one of text has Choices.
	FactKind formula.Kind
	Choices  []string
	// A clause applies an Operator and its Literal to a Fact.
	Fact     *Node
	Operator string
	// With targets, it may be ForAll of them, and have a Term in place of a Literal. The
	// Terms of a cost are those that it reads, each in a Field of its Planned.
	ForAll  bool
	Terms   []Term
	Planned *registry.Planned
	// Subject is the target for which a trial assumes a fact's value.
	Subject reflect.Value
}

// A Term is a fact that holds a target, or with no Fact the action's own.
type Term struct {
	Fact  *Node
	Field int
}

// SplitFact returns the parts of text such as "has(item)", or else all of it and nothing.
func SplitFact(text string) (name, target string) {
	if open := strings.IndexByte(text, '('); open > 0 && strings.HasSuffix(text, ")") {
		return strings.TrimSpace(text[:open]), strings.TrimSpace(text[open+1 : len(text)-1])
	}
	return text, ""
}

// Add appends a part.
func (n *Node) Add(key string, part *Node) {
	part.Parent, part.Key, n.Parts = n, key, append(n.Parts, part)
}

var missing Node

// Part returns the first part under a key, or a zero node, which is a Mistake and must not be changed.
func (n *Node) Part(key string) *Node {
	if i := slices.IndexFunc(n.Parts, func(p *Node) bool { return p.Key == key }); i >= 0 {
		return n.Parts[i]
	}
	return &missing
}

// All returns the parts under a key.
func (n *Node) All(key string) (parts []*Node) {
	for _, p := range n.Parts {
		if p.Key == key {
			parts = append(parts, p)
		}
	}
	return parts
}

// Source returns the place of the behaviour, state, option, action or goal that the node is or is in.
func (n *Node) Source() string { return n.Env.Site.At.String() }

// LiteralOr returns a node's literal, or otherwise if that is missing or wrong.
func LiteralOr[T any](n *Node, otherwise T) T {
	if !n.Literal.IsValid() {
		return otherwise
	}
	return n.Literal.Interface().(T)
}
