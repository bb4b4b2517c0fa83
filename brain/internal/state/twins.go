package state

import (
	"slices"
	"sync/atomic"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Twins are siblings that their kind, name and role do not tell apart: two unnamed
// cooldowns, three steps called "walk", or the timers of one state. Their identities
// go by position, so a patch that reorders them would swap their state. They are
// matched by their likenesses instead.

// likeness is a hash of a twin's structure in its high bits, and of its settings in the low.
type likeness uint64

const (
	settingsBits = 26
	maxLikeness  = 1<<(2*settingsBits) - 1
)

func likenessOf(structure, settings uint64) likeness {
	return likeness(structure<<settingsBits|settings&(1<<settingsBits-1)) & maxLikeness
}

// twins is a group of them, in order. It may have only one member.
type twins struct {
	key        uint32 // a hash of what they have in common; never zero
	likenesses []likeness
	members    []int32 // nodes, or indexes into the slots that a node owns
	// latest is the last pairing that was asked for. Each member of a crowd asks for the same.
	latest atomic.Pointer[pairing]
}

// pairing is what became of an older group. It never changes.
type pairing struct {
	old      []likeness
	places   []int // for each of those, the place of its twin in the present group, or -1
	moved    bool  // some of those are not the places that they had
	leftOver bool  // the group now has members that are no pair with any
}

// twin says which of its twins a node is. In an image, only the first of a group
// need have their likenesses.
type twin struct {
	group, place uint32
	likenesses   []likeness
}

// groupsOfTwins has all the groups among one node's children, or among its slots.
type groupsOfTwins map[uint32]*twins

// add puts a member at the end of its group, and returns the group.
func (groups *groupsOfTwins) add(key uint32, l likeness, member int32) *twins {
	group := (*groups)[key]
	if group == nil {
		if group = (&twins{key: key}); *groups == nil {
			*groups = groupsOfTwins{}
		}
		(*groups)[key] = group
	}
	group.likenesses, group.members = append(group.likenesses, l), append(group.members, member)
	return group
}

// byRole is the bit of a group's key that says that its members have a role.
const byRole = 1

func groupKey(h *value.Hash, hasRole bool) uint32 {
	key := max(2, uint32(h.Sum())&^byRole)
	if hasRole {
		key |= byRole
	}
	return key
}

// pairWith returns what became of an older group in this one, which may be nil.
func (group *twins) pairWith(old []likeness) *pairing {
	if group == nil {
		return &pairing{places: slices.Repeat([]int{-1}, len(old))}
	}
	p := group.latest.Load()
	if p == nil || !slices.Equal(p.old, old) {
		p = &pairing{old: slices.Clone(old)}
		p.places, p.moved = pair(old, group.likenesses)
		p.leftOver = len(group.members) > len(slices.DeleteFunc(slices.Clone(p.places), func(place int) bool { return place < 0 }))
		group.latest.Store(p)
	}
	return p
}

func pair(old, now []likeness) (places []int, moved bool) {
	places = slices.Repeat([]int{-1}, len(old))
	after := byStructure(now)
	for structure, from := range byStructure(old) {
		pairAlike(old, now, from, after[structure], places)
	}
	for from, to := range places {
		moved = moved || to >= 0 && to != from
	}
	if !moved && len(old) == len(now) {
		for i := range places {
			places[i] = i // those whose structure has been edited
		}
	}
	return places, moved
}

// byStructure returns the places in a list that have each structure.
func byStructure(list []likeness) map[likeness][]int {
	places := map[likeness][]int{}
	for i, l := range list {
		places[l>>settingsBits] = append(places[l>>settingsBits], i)
	}
	return places
}

// pairAlike fills in places for the twins of one structure, which were at from and are now at to.
//
// Tuning can give one twin the settings that another had. So settings count only if they
// account for the whole change: some twins have traded places, or been added or removed.
// Otherwise the same number go in order, and a different number are ambiguous.
func pairAlike(old, now []likeness, from, to, places []int) {
	before, after := map[likeness]int{}, map[likeness][]int{}
	for _, i := range from {
		before[old[i]]++
	}
	for _, i := range to {
		after[now[i]] = append(after[now[i]], i)
	}
	kept := func(l likeness) bool { return before[l] == len(after[l]) }

	bySettings, inOrder := true, len(from) <= len(to)
	for j := range min(len(from), len(to)) {
		was, is := old[from[j]], now[to[j]]
		switch {
		case len(from) == len(to):
			bySettings = bySettings && kept(was) == kept(is)
		case len(from) < len(to):
			bySettings, inOrder = bySettings && before[was] <= len(after[was]), inOrder && was == is
		default:
			bySettings = bySettings && before[is] >= len(after[is])
		}
	}
	paired := map[likeness]int{}
	for j, i := range from {
		if l := old[i]; bySettings && kept(l) {
			places[i] = after[l][paired[l]]
			paired[l]++
		} else if inOrder {
			places[i] = to[j]
		}
	}
}

// groupTwins puts each node but the root in a group, and each slot that has a purpose.
func (sc *Schema) groupTwins() {
	// A node's likeness covers its descendants, which come after it.
	hashes := make([]struct{ structure, settings value.Hash }, len(sc.nodes))
	for id := sc.end() - 1; id >= 0; id-- {
		n, info, h := &sc.nodes[id], &sc.def.Nodes[id], &hashes[id]
		sc.describe(id, &h.structure, &h.settings)
		for _, child := range info.Children {
			structure, settings := hashes[child].structure.Sum(), hashes[child].settings.Sum()
			h.structure.Uint(structure)
			h.settings.Uint(settings)
			group := n.childGroups.add(sc.keyOf(int32(child)), likenessOf(structure, settings), int32(child))
			sc.nodes[child].twin = twin{group: group.key, place: uint32(len(group.members) - 1)}
		}
		for i, slot := range n.owned {
			if purpose := slot.Purpose; purpose != nil {
				role, structure, settings := hashOf(purpose.Role), hashOf(purpose.Structure), hashOf(purpose.Settings)
				slot.likeness = likenessOf(structure.Sum(), settings.Sum())
				slot.group = n.slotGroups.add(groupKey(role, true), slot.likeness, int32(i)).key
			}
		}
	}
	for id := int32(1); id < sc.end(); id++ {
		n, parent := &sc.nodes[id], &sc.nodes[sc.prog.Nodes[id].Parent]
		n.twin.likenesses = parent.childGroups[n.twin.group].likenesses
		n.described = len(n.twin.likenesses) > 1 || sc.roleOf(id) != ""
		n.movable = n.described || parent.movable
	}
}

func hashOf(text string) *value.Hash {
	h := new(value.Hash)
	h.Text(text)
	return h
}

// roleOf returns the role that a node is matched by, if any.
func (sc *Schema) roleOf(id int32) string {
	switch purpose := sc.prog.Purposes[id]; {
	case purpose == nil:
		return ""
	case sc.def.Nodes[id].Name != "":
		return purpose.RoleIfNamed
	default:
		return purpose.Role
	}
}

// keyOf returns the key of a node's group. With neither a name nor a role, a node
// matches only in an unchanged list of siblings.
func (sc *Schema) keyOf(id int32) uint32 {
	info, role := &sc.def.Nodes[id], sc.roleOf(id)
	h := hashOf(info.Kind)
	h.Text(info.Name)
	if h.Text(role); info.Name == "" && role == "" {
		h.Uint(uint64(sc.nodes[sc.prog.Nodes[id].Parent].shape))
	}
	return groupKey(h, role != "")
}

// describe hashes what is known of a node itself.
func (sc *Schema) describe(id int32, structure, settings *value.Hash) {
	info := &sc.def.Nodes[id]
	structure.Text(info.Kind)
	for _, name := range append([]string{info.Name}, info.Conditions...) {
		structure.Text(run.Untuned(name))
		settings.Text(name)
	}
	if purpose := sc.prog.Purposes[id]; purpose != nil {
		structure.Text(purpose.Structure)
		settings.Text(purpose.Settings)
	}
	for _, setting := range info.Settings {
		settings.Text(setting)
	}
	for _, slot := range sc.nodes[id].owned {
		if slot.Host == id && slot.Life == run.PerRun {
			settings.Uint(slot.freshHash) // which covers the unexported fields of a task
		}
	}
}
