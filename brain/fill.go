package brain

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// fill gives the slots of a graft the values that the image has for them.
func (g *graft) fill() error {
	for i := range g.im.nodes {
		if err := g.fillSlots(int32(i), g.im.nodes[i].slots); err != nil {
			return err
		}
	}
	if err := g.fillSlots(run.Blackboard, g.im.variables); err != nil {
		return err
	}
	for _, slot := range g.plan.slots {
		if !g.filled[slot] && slot.Type.Size() > 0 && slot.live(g.s) {
			if err := g.unfilled(slot); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillSlots fills those of one of the image's nodes, or of the blackboard.
func (g *graft) fillSlots(node int32, slots []imageSlot) error {
	owner, matched := int32(run.Blackboard), make([]*planSlot, len(slots))
	if node >= 0 {
		owner = g.matched(int(node))
	}
	if node < 0 || owner >= 0 {
		g.matches.matchSlots(owner, slots, matched)
	}
	for i, from := range slots {
		var err error
		if matched[i] == nil {
			err = g.homeless(node, owner, from)
		} else {
			err = g.fillSlot(node, matched[i], from)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// outcome reports on a variable, or on what a node remembers between runs.
func (g *graft) outcome(kept bool, node int32, name, note string) {
	if g.fit == exact {
		return
	}
	if node == run.Blackboard {
		g.others.add(kept, Fate{Path: name, Note: note})
		return
	}
	g.others.add(kept, Fate{Path: g.im.path(node), Note: strings.TrimSuffix(name+": "+note, ": ")})
}

func isVariable(name string) bool { return strings.HasPrefix(name, "$") }

// homeless deals with a value that the definition has no slot for.
func (g *graft) homeless(node, owner int32, from imageSlot) error {
	running := node >= 0 && g.im.nodes[node].started()
	switch {
	case g.fit == exact:
		return g.plan.outline.errorAt(int(owner), fmt.Errorf("%s is gone: %w", from.name, ErrChanged))
	case running && owner < 0, from.slot != nil && from.slot.private() && !running:
		// The outcome of the run says it all.
	case running && !isVariable(from.name) && !g.checks(owner) && (from.slot == nil || from.slot.private()):
		return g.refuse(owner, fmt.Errorf("it no longer has %s", from.name))
	case node >= 0 && g.matches.nodes[node].ambiguous:
		g.outcome(false, node, from.name, errAmbiguous.Error())
	case owner >= 0 && g.matches.mayBeTwin(owner, from.name):
		g.outcome(false, node, from.name, "its transition is gone, or there is no telling which it is")
	default:
		g.outcome(false, node, from.name, errGone.Error())
	}
	return nil
}

// unfilled deals with a slot that the image has no value for.
func (g *graft) unfilled(slot *planSlot) error {
	switch {
	case slot.Life == run.Lasting && slot.variable == nil:
	case g.fit == exact:
		return g.plan.outline.errorAt(int(slot.Owner), fmt.Errorf("%s is new: %w", slot.Name, ErrChanged))
	case slot.Owner == run.Blackboard:
		g.outcome(false, run.Blackboard, slot.Name, "it is new")
	case slot.private() && !g.checks(slot.Host):
		return g.refuse(slot.Host, fmt.Errorf("it has gained %s", slot.Name))
	}
	return nil
}

func (g *graft) fillSlot(node int32, slot *planSlot, from imageSlot) error {
	if !slot.live(g.s) {
		if g.fit == exact {
			return damaged(g.plan.outline.errorAt(int(slot.Owner), fmt.Errorf("it has %s, and is not running", slot.Name)))
		}
		return nil
	}
	g.filled[slot], g.decoder.Changed = true, nil
	at := g.s.At(slot.Offset)
	err := g.transfer(slot, at, from)
	if err == nil && slot.hasChildren && slot.Host >= 0 {
		err = g.checkChildren(slot, at)
	}
	switch {
	case err == nil && slot.Life == run.PerRun:
		if from.slot != nil && slot.private() && from.slot.freshHash != slot.freshHash {
			g.decoder.Changed = append(g.decoder.Changed, "its settings have changed, and it keeps the old ones until its next run")
		}
		if g.decoder.Changed != nil {
			if g.notes == nil {
				g.notes = map[int32][]string{}
			}
			g.notes[slot.Host] = append(g.notes[slot.Host], g.decoder.Changed...)
		}
	case err == nil:
		g.outcome(true, node, slot.Name, strings.Join(g.decoder.Changed, "; "))
	case g.fatal(err):
		return g.plan.errorIn(slot, err)
	case g.fit == exact:
		return misfit(g.plan.errorIn(slot, err))
	case slot.private():
		return g.refuse(slot.Host, fmt.Errorf("%s%s: %w", slot.Name, err.Field, err.Err))
	default:
		slot.Reset(at)
		g.outcome(false, node, slot.Name, err.Error())
	}
	return nil
}

func (g *graft) transfer(slot *planSlot, at unsafe.Pointer, from imageSlot) *value.Error {
	switch {
	case from.slot != nil:
		return g.copyOver(slot, at, from)
	case slot.variable == nil:
		return g.decoder.Decode(from.saved, slot.Type, at)
	}
	r := from.saved
	if r.Null() {
		slot.Type.Clear(at)
		return nil
	}
	if r.Object() == nil && r.More() && string(r.Text()) == "value" {
		if saved := r.Skip(); !r.More() {
			*(*bool)(at) = true
			return g.decoder.Decode(saved, slot.variable, unsafe.Add(at, slot.valueAt))
		}
	}
	return &value.Error{Err: from.saved.Unexpected(`null, or an object with the one key "value"`)}
}

func (g *graft) copyOver(slot *planSlot, at unsafe.Pointer, from imageSlot) *value.Error {
	if was, is := from.slot.Type, slot.Type; was != is {
		if from.slot.variable != nil && slot.variable != nil {
			was, is = from.slot.variable, slot.variable
		}
		return &value.Error{Err: fmt.Errorf("its type was %s, and is now %s", was, is)}
	}
	if err := slot.Type.Copy(at, from.at); err != nil {
		return &value.Error{Err: err}
	}
	if slot.hasChildren {
		slot.Type.Rewrite(at, childType, func(p unsafe.Pointer) {
			id, _ := g.im.from.identityOf(*(*Child)(p)) // what was no node becomes none
			node, _ := g.matches.find(id)
			*(*Child)(p) = Child(node)
		})
	}
	return nil
}

// child returns the node that has an identity. After a patch, one that is gone
// becomes none.
func (g *graft) child(id identity) (Child, error) {
	node, ok := g.matches.find(id)
	if !ok && id != 0 && g.fit == exact {
		return 0, errors.New("the definition has no such node")
	}
	return Child(node), nil
}

func (g *graft) checkChildren(slot *planSlot, at unsafe.Pointer) (err *value.Error) {
	slot.Type.Rewrite(at, childType, func(p unsafe.Pointer) {
		if child := int32(*(*Child)(p)); child != 0 && !g.plan.prog.Within(child, slot.Host) {
			err = &value.Error{Err: errors.New("it refers to a node that is not beneath its host")}
		}
	})
	return err
}
