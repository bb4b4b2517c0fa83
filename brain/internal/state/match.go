package state

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/wits/wits/internal/run"
)

var errAmbiguous = errors.New("it has siblings like it, and the change leaves no telling which of them it is")

// matching says which node of a definition each node of an image is.
type matching struct {
	schema *Schema
	im     *image

	nodes []match // for each node of the image
	// moves has the nodes of the image whose identities no longer lead to them, or -1
	// for those that match none.
	moves map[identity]int32

	pairings map[groupIn]*pairing
	// formerIDs has, for each parent that has moved, the identities that its children would have had.
	formerIDs map[int32]map[identity]int32

	// These are for the work of [matching.matchTimers].
	timers     []*imageSlot
	likenesses []likeness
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

// emptied returns the memory of a matching that is finished with.
func (m *matching) emptied() matching {
	return matching{nodes: m.nodes[:0], moves: cleared(m.moves), pairings: cleared(m.pairings), timers: m.timers, likenesses: m.likenesses}
}

// matchNodes matches parents before their children. It is an error if the image's
// account of its twins is not whole.
func (m *matching) matchNodes(sc *Schema, im *image) error {
	m.schema, m.im = sc, im
	for i := range im.nodes {
		n, to := &im.nodes[i], match{node: -1}
		switch _, parentMoved := m.moves[im.parentID(n)]; {
		case (parentMoved || n.twin != nil) && m.nodes[n.parent].node < 0:
		case n.twin != nil:
			var whole bool
			if to, whole = m.amongTwins(n); !whole {
				return damaged(sc.def.ErrorIn(im.path(int32(i)), errors.New(`its "place" is not among its "twins"`)))
			}
		case parentMoved:
			to = m.byIdentity(n, m.formerChildren(n.parent))
		default:
			to = m.byIdentity(n, sc.byID)
		}
		if n.id != 0 && (to.node < 0 || sc.nodes[to.node].id != n.id) {
			m.moves = with(m.moves, n.id, to.node)
		}
		m.nodes = append(m.nodes, to)
	}
	return nil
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
	pairs := m.pairings[at]
	if pairs == nil {
		pairs = group.pairWith(n.twin.likenesses)
		m.pairings, parent.reordered = with(m.pairings, at, pairs), parent.reordered || pairs.moved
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
	if !ok || m.im.describes && m.schema.roleOf(found) != "" {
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

// matchSlots gives each of an image's slots the one of a node that it is, if any.
func (m *matching) matchSlots(owner int32, slots []imageSlot) {
	var undescribed []*imageSlot // timers from a save that does not say what they are for
	for i := range slots {
		if slot := &slots[i]; slot.group != 0 {
			m.timers = append(m.timers, slot)
		} else if slot.match = m.schema.slotOf(owner, slot.key); m.mayBeTwin(owner, slot.key) {
			undescribed = append(undescribed, slot)
		}
	}
	if len(m.timers) > 0 {
		m.matchTimers(&m.schema.nodes[owner], m.timers)
		m.timers = emptied(m.timers)
	}
	if undescribed != nil {
		m.matchByElimination(owner, undescribed)
	}
}

// matchTimers matches slots among their twins, a group at a time.
func (m *matching) matchTimers(owner *nodeInfo, timers []*imageSlot) {
	slices.SortStableFunc(timers, func(a, b *imageSlot) int { return cmp.Compare(a.group, b.group) })
	for ; len(timers) > 0; timers = timers[len(m.likenesses):] {
		m.likenesses = m.likenesses[:0]
		for i := 0; i < len(timers) && timers[i].group == timers[0].group; i++ {
			m.likenesses = append(m.likenesses, timers[i].likeness)
		}
		now := owner.slotGroups[timers[0].group]
		for i, place := range now.pairWith(m.likenesses).places {
			if place >= 0 {
				timers[i].match = owner.owned[now.members[place]]
			}
		}
	}
}

// mayBeTwin reports whether a key is that of a node's slots that have a purpose, but for its number.
func (m *matching) mayBeTwin(owner int32, key []byte) bool {
	if owner == run.Blackboard || m.schema.nodes[owner].slotGroups == nil {
		return false
	}
	unnumbered, _, _ := bytes.Cut(key, []byte("#"))
	first := m.schema.slotOf(owner, unnumbered)
	return first != nil && first.Purpose != nil
}

// matchByElimination mends the matches of undescribed timers, which have gone by their
// numbers. If there are now more or fewer, one matches only the sole timer that could
// have counted as much.
func (m *matching) matchByElimination(owner int32, undescribed []*imageSlot) {
	timers := slices.DeleteFunc(slices.Clone(m.schema.nodes[owner].owned), func(s *slotInfo) bool { return s.Purpose == nil })
	if len(timers) == len(undescribed) {
		return
	}
	claims := map[*slotInfo]int{}
	for _, slot := range undescribed {
		saved := slot.saved
		mark, _ := saved.Int(-1<<63, 1<<63-1) // decoding it reports any error
		elapsed := (&run.State{Now: m.im.now}).Elapsed(time.Duration(mark))
		fit := slices.DeleteFunc(slices.Clone(timers), func(s *slotInfo) bool { return s.Purpose.Period != 0 && elapsed >= s.Purpose.Period })
		if slot.match = nil; len(fit) == 1 {
			slot.match = fit[0]
			claims[fit[0]]++
		}
	}
	for _, slot := range undescribed {
		if claims[slot.match] > 1 {
			slot.match = nil
		}
	}
}
