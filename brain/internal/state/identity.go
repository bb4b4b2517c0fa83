package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/internal/value"
)

// identity tells a node from all others, in any version of a definition. It is
// short enough for any JSON reader to hold, and zero for no node.
type identity uint64

const maxIdentity = 1<<53 - 1

// identify gives each node a hash of its parent's identity and its own step. For
// a named node that is its name and which of that name it is. For another it is
// its position, and the whole list that it is in.
func (sc *Schema) identify() {
	infos := sc.def.Nodes
	sc.nodes, sc.byID = make([]nodeInfo, len(infos)), make(map[identity]int32, len(infos))
	if len(infos) > 0 {
		sc.identifyChildren(0, []int{0})
	}
	for i := range infos {
		sc.nodes[i].shape = sc.identifyChildren(sc.nodes[i].id, infos[i].Children)
	}
}

func (sc *Schema) identifyChildren(parent identity, children []int) (shape uint32) {
	return eachIdentity(sc.def.Nodes, parent, children, func(child int, next func() identity) {
		n := &sc.nodes[child]
		for taken := true; taken || n.id == 0; _, taken = sc.byID[n.id] {
			n.id = next()
		}
		sc.byID[n.id] = int32(child)
	})
}

// eachIdentity visits the children of a node, each with a function that gives its
// identity, and then others in case that is taken. It returns a hash of the list.
func eachIdentity(nodes []Node, parent identity, children []int, visit func(child int, next func() identity)) (shape uint32) {
	var list, h value.Hash
	for _, child := range children {
		list.Text(nodes[child].Kind)
		list.Text(nodes[child].Name)
	}
	next := func() identity {
		id := identity(h.Sum() & maxIdentity)
		h.Uint(0)
		return id
	}
	seen := map[string]uint64{}
	for position, child := range children {
		info := &nodes[child]
		h = value.Hash{}
		h.Uint(uint64(parent))
		h.Text(info.Kind)
		if h.Text(info.Name); info.Name == "" {
			h.Uint(list.Sum())
			h.Uint(uint64(position))
		} else {
			h.Uint(seen[info.Name])
			seen[info.Name]++
		}
		visit(child, next)
	}
	return uint32(list.Sum())
}

// identityOf returns what a slot's reference to a node is saved as.
func (sc *Schema) identityOf(child int32) (identity, error) {
	switch {
	case child == 0:
		return 0, nil
	case child < 0 || child >= sc.end():
		return 0, fmt.Errorf("there is no node %d; keep only what Add returned", child)
	}
	return sc.nodes[child].id, nil
}

// codecSet is the codecs that have been given, behind the one that saves a reference to
// a node as its identity. It outlasts a save or a load, since the next is likely to be given the same.
type codecSet struct {
	child value.Codec
	all   value.Codecs // empty unless they have been checked
}

// use makes the set that of some codecs.
func (c *codecSet) use(sc *Schema, given value.Codecs) error {
	if len(c.all) > 0 && slices.Equal(c.given(), given) {
		return nil
	}
	c.child.Name, c.child.Type, c.child.As = "wits.Child", sc.def.Child, value.For[identity]()
	c.all = append(value.Codecs{&c.child}, given...)
	err := c.all.Check()
	if err != nil {
		c.all = nil
	}
	return err
}

func (c *codecSet) given() value.Codecs { return c.all[1:] }

// JoinPath joins steps that lead up to a root. It keeps even an unnamed one
// above a child of its label, which would otherwise have the root's own path.
func JoinPath(steps []string, unnamedRoot bool) string {
	slices.Reverse(steps)
	if unnamedRoot && len(steps) > 1 && steps[1] != steps[0] && !strings.HasPrefix(steps[1], steps[0]+"[") {
		steps = steps[1:]
	}
	return strings.Join(steps, "/")
}
