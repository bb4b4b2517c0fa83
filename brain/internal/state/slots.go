package state

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// restoreSlots gives the slots the values that the image has for them.
func (r *Restorer) restoreSlots() error {
	for i := range r.im.nodes {
		if slots := r.im.nodes[i].slots; len(slots) > 0 {
			if err := r.restoreSlotsOf(int32(i), slots); err != nil {
				return err
			}
		}
	}
	if err := r.restoreSlotsOf(run.Blackboard, r.im.variables); err != nil {
		return err
	}
	for _, slot := range r.schema.slots {
		if !r.filled.Has(slot.index) && slot.live(r.s) && slot.Type.Bytes() > 0 {
			if err := r.missing(slot); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreSlotsOf restores those of one of the image's nodes, or of the blackboard.
func (r *Restorer) restoreSlotsOf(node int32, slots []imageSlot) error {
	owner := int32(run.Blackboard)
	if node >= 0 {
		owner = r.matched(int(node))
	}
	if node < 0 || owner >= 0 {
		r.matches.matchSlots(owner, slots)
	}
	for i := range slots {
		var err error
		if from := &slots[i]; from.match == nil {
			err = r.surplus(node, owner, from)
		} else {
			err = r.restoreSlot(node, from.match, from)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// outcome reports on a variable, or on what a node remembers between runs.
func (r *Restorer) outcome(kept bool, node int32, name, note string) {
	if r.mode == Exact {
		return
	}
	if node == run.Blackboard && r.guest == nil {
		r.others.add(kept, Fate{Path: name, Note: note})
		return
	}
	if note != "" {
		name = strings.TrimSuffix(name+": "+note, ": ")
	}
	r.others.add(kept, Fate{Path: r.path(node), Note: name})
}

func isVariable(name string) bool { return strings.HasPrefix(name, "$") }

// surplus deals with a value that the definition has no slot for.
func (r *Restorer) surplus(node, owner int32, from *imageSlot) error {
	name, running := from.name(node), node >= 0 && r.im.nodes[node].started()
	switch {
	case r.mode == Exact:
		return r.schema.def.ErrorAt(owner, fmt.Errorf("%s is gone: %w", name, value.ErrChanged))
	case running && owner < 0, from.slot != nil && from.slot.private() && !running:
		// The outcome of the run says it all.
	case running && !isVariable(name) && !r.checks(owner) && (from.slot == nil || from.slot.private()):
		return r.refuse(owner, fmt.Errorf("it no longer has %s", name))
	case node >= 0 && r.matches.nodes[node].ambiguous:
		r.outcome(false, node, name, errAmbiguous.Error())
	case owner >= 0 && r.matches.mayBeTwin(owner, from.key):
		r.outcome(false, node, name, "its transition is gone, or there is no telling which it is")
	default:
		r.outcome(false, node, name, errGone.Error())
	}
	return nil
}

// missing deals with a slot that the image has no value for.
func (r *Restorer) missing(slot *slotInfo) error {
	switch {
	case slot.Life == run.Lasting && !slot.Variable:
	case r.mode == Exact:
		return r.schema.def.ErrorAt(slot.Owner, fmt.Errorf("%s is new: %w", slot.Name, value.ErrChanged))
	case slot.Owner == run.Blackboard:
		r.outcome(false, run.Blackboard, slot.Name, "it is new")
	case slot.private() && !r.checks(slot.Host):
		return r.refuse(slot.Host, fmt.Errorf("it has gained %s", slot.Name))
	}
	return nil
}

func (r *Restorer) restoreSlot(node int32, slot *slotInfo, from *imageSlot) error {
	if !slot.live(r.s) {
		if r.mode == Exact {
			return damaged(r.schema.def.ErrorAt(slot.Owner, fmt.Errorf("it has %s, and is not running", slot.Name)))
		}
		return nil
	}
	r.filled.Set(slot.index)
	r.decoder.Changed = nil
	at := r.s.Ref(slot.Slot)
	err := r.transfer(slot, at, from)
	if err == nil && slot.hasChildren && slot.Host >= 0 {
		err = r.checkChildren(slot, at)
	}
	switch {
	case err == nil && slot.Life == run.PerRun:
		for _, note := range r.decoder.Changed {
			r.note(slot.Host, note)
		}
		if from.slot != nil && slot.private() && from.slot.freshHash != slot.freshHash {
			r.note(slot.Host, "its settings have changed, and it keeps the old ones until its next run")
		}
	case err == nil:
		r.outcome(true, node, slot.Name, strings.Join(r.decoder.Changed, "; "))
	case r.fatal(err):
		return r.schema.errorIn(slot, err)
	case r.mode == Exact:
		return misfit(r.schema.errorIn(slot, err))
	case slot.private():
		return r.refuse(slot.Host, fmt.Errorf("%s%s: %w", slot.Name, err.Field, err.Err))
	default:
		r.s.Reset(slot.Slot)
		r.outcome(false, node, slot.Name, err.Error())
	}
	return nil
}

// note adds to what the report says of a run that is kept.
func (r *Restorer) note(id int32, text string) {
	if earlier := r.notes[id]; earlier != "" {
		text = earlier + "; " + text
	}
	r.notes = with(r.notes, id, text)
}

func (r *Restorer) transfer(slot *slotInfo, at value.Ref, from *imageSlot) *value.Error {
	switch {
	case from.slot != nil:
		return r.copyOver(slot, at, from)
	case !slot.Variable:
		return at.Decode(&r.decoder, from.saved)
	}
	in := from.saved
	if in.Null() {
		at.Clear()
		return nil
	}
	if in.Object() == nil && in.More() && string(in.Text()) == "value" {
		if saved := in.Skip(); !in.More() {
			*isSet(at) = true
			return valueIn(at).Decode(&r.decoder, saved)
		}
	}
	return &value.Error{Err: from.saved.Unexpected(`null, or an object with the one key "value"`)}
}

func (r *Restorer) copyOver(slot *slotInfo, at value.Ref, from *imageSlot) *value.Error {
	if was, is := from.slot.Type, slot.Type; was != is {
		if from.slot.Variable && slot.Variable {
			was, is = valueIn(from.at).Type(), valueIn(at).Type()
		}
		return &value.Error{Err: fmt.Errorf("its type was %s, and is now %s", was, is)}
	}
	if err := at.Copy(from.at); err != nil {
		return &value.Error{Err: err}
	}
	if slot.hasChildren {
		r.schema.eachChild(at, func(child int32) int32 {
			id, _ := r.im.from.identityOf(child) // what was no node becomes none
			node, _ := r.matches.find(id)
			return node
		})
	}
	return nil
}

// loadChild turns an identity into the node that has it. After a patch, one that is gone
// becomes none.
func (r *Restorer) loadChild(dst, src value.Ref) error {
	id := *value.Pointer[identity](src)
	node, ok := r.matches.find(id)
	if dst.SetInt(int64(node)); !ok && id != 0 && r.mode == Exact {
		return errors.New("the definition has no such node")
	}
	return nil
}

func (r *Restorer) checkChildren(slot *slotInfo, at value.Ref) (err *value.Error) {
	r.schema.eachChild(at, func(child int32) int32 {
		if child != 0 && !r.schema.prog.Within(child, slot.Host) {
			err = &value.Error{Err: errors.New("it refers to a node that is not beneath its host")}
		}
		return child
	})
	return err
}
