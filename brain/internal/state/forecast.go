package state

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/internal/run"
)

// Forecast returns what [Schema.Carry] could not carry over from an older definition, whatever
// state that was in, short of what a node's Check may refuse. It leaves out what is beneath a node
// that is lost, and the nodes that cannot run. Alike says that they have the same nodes, slots and names of variables.
func (sc *Schema) Forecast(old *Schema, runs func(node int32) bool) (lost []Fate, alike bool) {
	im := &image{from: old, fingerprint: old.fingerprint, describes: true}
	for id := range old.end() {
		n, info := &old.nodes[id], &old.def.Nodes[id]
		im.nodes = append(im.nodes, imageNode{
			parent: old.prog.Nodes[id].Parent, node: id, id: n.id, unnamed: info.Name == "",
			tracksChildren: n.tracksChildren, shape: n.shape, slots: everySlot(n.owned),
		})
		if id > 0 {
			im.nodes[id].twin = &n.twin
		}
	}
	f := &forecast{Restorer: Restorer{schema: sc, im: im}, alike: sc.fingerprint == old.fingerprint}
	_ = f.matches.matchNodes(sc, im) // only a save can be damaged
	for i := range im.nodes {
		n, id := &im.nodes[i], f.matched(i)
		var why error
		switch {
		case id < 0 && n.parent >= 0 && f.matched(int(n.parent)) < 0:
		case id < 0:
			why = f.whyUnmatched(i)
		default:
			why = f.slots(int32(i), id, n.slots, sc.nodes[id].owned)
			if n.tracksChildren && !f.checks(id) && (n.shape != sc.nodes[id].shape || f.matches.nodes[i].reordered) {
				why = errors.New("its list of children has changed")
			}
		}
		if why != nil && runs(int32(i)) {
			f.lost = append(f.lost, Fate{Path: f.path(int32(i)), Note: why.Error(), Running: true})
		}
	}
	_ = f.slots(run.Blackboard, run.Blackboard, everySlot(old.variables), nil)
	return f.lost, f.alike
}

type forecast struct {
	Restorer
	lost  []Fate
	alike bool
}

func everySlot(slots []*slotInfo) (all []imageSlot) {
	for _, slot := range slots {
		all = append(all, imageSlot{key: slot.key, slot: slot, at: slot.fresh, group: slot.group, likeness: slot.likeness})
	}
	return all
}

// slots notes those of a node that would be lost, and says why if its run would go with them.
func (f *forecast) slots(node, owner int32, old []imageSlot, now []*slotInfo) (refusal error) {
	f.matches.matchSlots(owner, old)
	for _, from := range old {
		name, why := from.name(node), errGone
		switch to := from.match; {
		case to != nil && to.Type == from.slot.Type:
			continue
		case to != nil:
			why = errors.New("its type has changed")
		case from.group != 0:
			why = errors.New("its transition is gone, or there is no telling which it is")
		}
		switch f.alike = f.alike && node == run.Blackboard; {
		case node == run.Blackboard:
			f.lost = append(f.lost, Fate{Path: name, Note: why.Error()})
		case !from.slot.private() || from.group != 0 && f.checks(owner):
			f.lost = append(f.lost, Fate{Path: f.path(node), Note: name + ": " + why.Error()})
		case from.match != nil || !f.checks(owner):
			refusal = fmt.Errorf("%s: %w", name, why)
		}
	}
	for _, slot := range now {
		if slot.private() && slot.Type.Size() > 0 && !slices.ContainsFunc(old, func(from imageSlot) bool { return from.match == slot }) {
			if f.alike = false; !f.checks(slot.Host) {
				refusal = fmt.Errorf("it has gained %s", slot.Name)
			}
		}
	}
	return refusal
}
