package brain

import (
	"reflect"
	"strconv"

	"github.com/wits/wits/brain/internal/state"
)

// Outline describes a definition in terms that belong to no paradigm, for
// diagrams, explanations and debuggers. It is shared, and must not be changed.
type Outline struct {
	// Nodes are in preorder: the root is 0, and a subtree is a range. In the outline of a
	// brain that has run guests, theirs follow: see [Brain.Outline].
	Nodes     []NodeInfo
	Variables []VariableInfo
	// Warnings are things that are allowed but probably not meant.
	Warnings []*Error
}

// NodeInfo describes one node. See [Node] for the fields that they share.
type NodeInfo struct {
	call any // first, for erased.OriginOf

	Kind, Name, Source string
	Params             []Param
	Edges              []Edge
	Window             bool
	Role               Role

	Parent   int // -1 for the root
	Children []int
	// Occurrence counts the earlier siblings that have the same Label.
	Occurrence int

	Conditions    []string // the names of those that it tests
	Reads, Writes []int    // indexes into Variables
}

// Label returns the node's name, or its kind if it has none.
func (n *NodeInfo) Label() string {
	if n.Name == "" {
		return n.Kind
	}
	return n.Name
}

// VariableInfo describes one variable of the blackboard.
type VariableInfo struct {
	Name   string
	Type   reflect.Type
	Scope  int  // the node whose own it is, or -1
	Shared bool // it lives on a [Board]
	// First is its first value, as people should see it, or nil if it starts not set.
	First *string
}

// Path returns the labels from the root down to a node, as in
// "fight/phase 2/sequence/rod[2]". A number tells apart siblings of one label,
// from the second on. A root with no name is left out of longer paths, unless
// the next step has its label.
func (o *Outline) Path(node int) string {
	var steps []string
	for id := node; id >= 0; id = o.Nodes[id].Parent {
		steps = append(steps, o.Nodes[id].step())
	}
	return state.JoinPath(steps, node > 0 && o.Nodes[0].Name == "")
}

// step returns the node's own part of a path.
func (n *NodeInfo) step() string {
	if n.Occurrence == 0 {
		return n.Label()
	}
	return n.Label() + "[" + strconv.Itoa(n.Occurrence+1) + "]"
}

// errorAt places err at a node, or at no node if that is negative.
func (o *Outline) errorAt(node int, err error) *Error {
	e := &Error{Path: o.Path(node), Err: err}
	for id := node; id >= 0 && e.Source == ""; id = o.Nodes[id].Parent {
		e.Source = o.Nodes[id].Source
	}
	return e
}

func (o *Outline) countOccurrences() {
	for i := range o.Nodes {
		children := o.Nodes[i].Children
		if len(children) < 2 {
			continue
		}
		seen := make(map[string]int, len(children))
		for _, id := range children {
			child := &o.Nodes[id]
			child.Occurrence = seen[child.Label()]
			seen[child.Label()]++
		}
	}
}
