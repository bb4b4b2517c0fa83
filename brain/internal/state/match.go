package state

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/internal/run"
)

var errAmbiguous = errors.New("it has siblings like it, and the change leaves no telling which of them it is")

// matching says which node of a definition each node of an image is.
type matching struct {
	schema    *Schema
	im        *image
	describes bool // see [image.describes]

	nodes []match // for each node of the image
	// moves has the nodes of the image whose identities no longer lead to them, or -1
	// for those that match none.
	moves map[identity]int32

	pairings map[groupIn]pairing
	// formerIDs has, for each parent that has moved, the identities that its children would have had.
	formerIDs map[int32]map[identity]int32
}

type match struct {
	node      int32 // -1 for none
	ambiguous bool  // that is because of its twins
	reordered bool  // some of its children have changed places with their twins
}

// groupIn is a group of twins among the children of one of the image's nodes.
type groupIn struct {
	parent int32
	key    uint32
}

// pairing is what became of a group.
type pairing struct {
	places   []int // see [twins.pairWith]
	leftOver bool  // the group now has members that are no pair with any
}

// matchNodes matches parents before their children. It is an error if the image's
// account of its twins is not whole.
func matchNodes(sc *Schema, im *image) (*matching, error) {
	m := &matching{schema: sc, im: im, describes: im.describes(), nodes: make([]match, len(im.nodes))}
	for i := range im.nodes {
		n, to := &im.nodes[i], match{node: -1}
		switch _, parentMoved := m.moves[im.parentID(n)]; {
		case (parentMoved || n.twin != nil) && m.nodes[n.parent].node < 0:
		case n.twin != nil:
			var whole bool
			if to, whole = m.amongTwins(n); !whole {
				return nil, damaged(sc.def.ErrorIn(im.path(int32(i)), errors.New(`its "place" is not among its "twins"`)))
			}
		case parentMoved:
			to = m.byIdentity(n, m.formerChildren(n.parent))
		default:
			to = m.byIdentity(n, sc.byID)
		}
		if id, ok := sc.byID[n.id]; n.id != 0 && (!ok || id != to.node) {
			m.moves = with(m.moves, n.id, to.node)
		}
		m.nodes[i] = to
	}
	return m, nil
}

func with[K comparable, V any](m map[K]V, key K, v V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = v
	return m
}

// amongTwins matches a node that the image describes, and reports whether it does so soundly.
func (m *matching) amongTwins(n *imageNode) (to match, whole bool) {
	parent, at := &m.nodes[n.parent], groupIn{n.parent, n.twin.group}
	group := m.schema.nodes[parent.node].childGroups[at.key]
	if group != nil && n.twin.place == 0 && len(group.members) == 1 && len(n.twin.likenesses) == 1 {
		return match{node: group.members[0]}, true
	}
	pairs, known := m.pairings[at]
	if !known {
		var moved bool
		pairs.places, moved = group.pairWith(n.twin.likenesses)
		paired := slices.DeleteFunc(slices.Clone(pairs.places), func(place int) bool { return place < 0 })
		pairs.leftOver = group != nil && len(group.members) > len(paired)
		m.pairings, parent.reordered = with(m.pairings, at, pairs), parent.reordered || moved
	}
	switch place := int(n.twin.place); {
	case place >= len(pairs.places):
		return to, false
	case pairs.places[place] < 0:
		return match{node: -1, ambiguous: pairs.leftOver}, true
	default:
		return match{node: group.members[pairs.places[place]]}, true
	}
}

// byIdentity matches a node that the image does not describe. If it describes any, it
// is of a version that would have described this one had it had a role.
func (m *matching) byIdentity(n *imageNode, nodes map[identity]int32) match {
	found, ok := nodes[n.id]
	if !ok || m.describes && m.schema.roleOf(found) != "" {
		return match{node: -1}
	}
	// An ancestor that has no identity in the image has had no such test of its own.
	for id := found; id > 0; id, n = m.schema.prog.Nodes[id].Parent, &m.im.nodes[n.parent] {
		if m.hasGainedTwins(id) {
			return match{node: -1, ambiguous: true}
		}
		if n.parent < 0 || m.im.parentID(n) != 0 {
			break
		}
	}
	return match{node: found}
}

// formerChildren returns the present children of one of the image's nodes, by the
// identities that they would have if it had not moved.
func (m *matching) formerChildren(parent int32) map[identity]int32 {
	if m.formerIDs[parent] == nil {
		children, nodes := map[identity]int32{}, m.schema.def.Nodes
		eachIdentity(nodes, m.im.nodes[parent].id, nodes[m.nodes[parent].node].Children, func(child int, next func() identity) {
			children[next()] = int32(child)
		})
		m.formerIDs = with(m.formerIDs, parent, children)
	}
	return m.formerIDs[parent]
}

// hasGainedTwins reports whether a saved node, which may have been the only one of
// its name, could now be any of several that differ.
func (m *matching) hasGainedTwins(id int32) bool {
	t := &m.schema.nodes[id].twin
	return m.im.fingerprint != m.schema.fingerprint && m.schema.def.Nodes[id].Name != "" && t.place == 0 &&
		slices.ContainsFunc(t.likenesses, func(l likeness) bool { return l != t.likenesses[0] })
}

// find returns the node that had an identity in the image's definition.
func (m *matching) find(id identity) (node int32, ok bool) {
	if node, ok = m.moves[id]; ok {
		return max(node, 0), node >= 0
	}
	node, ok = m.schema.byID[id]
	return node, ok
}

// matchSlots puts in slots the one of a node that each of an image's slots is, if any.
func (m *matching) matchSlots(owner int32, from []imageSlot, slots []*slotInfo) {
	var old groupsOfTwins
	var undescribed []int // timers from a save that does not say what they are for
	for i, slot := range from {
		if slot.group != 0 {
			old.add(slot.group, slot.likeness, int32(i))
		} else if slots[i] = m.schema.byName[slotName{owner, slot.name}]; m.mayBeTwin(owner, slot.name) {
			undescribed = append(undescribed, i)
		}
	}
	for key, group := range old {
		now := m.schema.nodes[owner].slotGroups[key]
		places, _ := now.pairWith(group.likenesses)
		for i, place := range places {
			if place >= 0 {
				slots[group.members[i]] = m.schema.nodes[owner].owned[now.members[place]]
			}
		}
	}
	if undescribed != nil {
		m.matchByElimination(owner, from, undescribed, slots)
	}
}

// mayBeTwin reports whether a name is that of a node's slots that have a purpose, but for its number.
func (m *matching) mayBeTwin(owner int32, name string) bool {
	unnumbered, _, _ := strings.Cut(name, "#")
	first := m.schema.byName[slotName{owner, unnumbered}]
	return first != nil && first.Purpose != nil
}

// matchByElimination mends the matches of undescribed timers, which have gone by their
// numbers. If there are now more or fewer, one matches only the sole timer that could
// have counted as much.
func (m *matching) matchByElimination(owner int32, from []imageSlot, undescribed []int, slots []*slotInfo) {
	timers := slices.DeleteFunc(slices.Clone(m.schema.nodes[owner].owned), func(s *slotInfo) bool { return s.Purpose == nil })
	if len(timers) == len(undescribed) {
		return
	}
	claims := map[*slotInfo]int{}
	for _, i := range undescribed {
		saved := from[i].saved
		mark, _ := saved.Int(-1<<63, 1<<63-1) // decoding it reports any error
		elapsed := (&run.State{Now: m.im.now}).Elapsed(time.Duration(mark))
		fit := slices.DeleteFunc(slices.Clone(timers), func(s *slotInfo) bool { return s.Purpose.Period != 0 && elapsed >= s.Purpose.Period })
		if slots[i] = nil; len(fit) == 1 {
			slots[i] = fit[0]
			claims[fit[0]]++
		}
	}
	for _, i := range undescribed {
		if claims[slots[i]] > 1 {
			slots[i] = nil
		}
	}
}
