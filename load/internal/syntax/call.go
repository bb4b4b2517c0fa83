package syntax

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// Call is a file's use of a name that the game registered. It lets a tool write
// that use again, whatever the game built from it and whatever the node is named.
type Call struct {
	Name string
	// Params are as the file gave them: "$name" is a variable, and "[1, 2]" a
	// value.List. Text that begins with a square bracket or a quotation mark is
	// quoted, as in Go, and text that begins with $ has a second one.
	Params []brain.Param
	// Children are the nodes of the behaviours that the file gave it. Each is
	// the node itself if that was inlined, and zero if it was not used.
	Children []brain.Child
}

// Origin is what a file used to make a node.
type Origin struct {
	// Call is set if the node is itself a use of a registered name.
	Call *Call
	// Tests are the conditions with no parts that the node tests, by their names in
	// the outline, and under each name in order. One with no parameters may be nil.
	Tests map[string][]*Call
}

// Callee returns the name of the Call, or "".
func (o Origin) Callee() string {
	if o.Call == nil {
		return ""
	}
	return o.Call.Name
}

// OriginOf returns what a file used to make a node, which is nothing if it was built in Go.
func OriginOf(n *brain.NodeInfo) Origin {
	origin, _ := erased.OriginOf(n).(Origin)
	return origin
}

// CallOf returns the Call that made a node, or nil.
func CallOf(n *brain.NodeInfo) *Call { return OriginOf(n).Call }
