package state

import (
	"fmt"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Blank returns a state that holds nothing yet, for [Schema.Overwrite].
func (sc *Schema) Blank() run.State { return run.State{Mem: sc.prog.Alloc(1), Prog: sc.prog} }

// Attachments are the flags that say nothing of a brain's state.
const Attachments = run.Observed | run.Overridden | run.Faulted | run.Sampled

// Restore replaces a brain's state in place, with one that has been copied
// before and so can be again. Scratch slots keep their memory, so they may
// describe another moment.
func (sc *Schema) Restore(to, from *run.State) { _ = sc.copy(to, from, true) }

// Overwrite copies a state into one that owns all of its slices, and so reuses them.
func (sc *Schema) Overwrite(to, from *run.State) error { return sc.copy(to, from, false) }

func (sc *Schema) copy(to, from *run.State, restoring bool) error {
	to.Now, to.Frame, to.Rand, to.Pauses = from.Now, from.Frame, from.Rand, from.Pauses
	if err := sc.copyMemory(to, from, restoring); err != nil {
		return err
	}
	to.Flags = to.Flags&Attachments | from.Flags&(run.Suspending|run.Awaiting)
	if to.Mail == nil && from.Mail == nil {
		to.Flags |= from.Flags & run.Timed
		return nil
	}
	return copyMail(to, from)
}

// copyMemory copies the marks and the slots of one program, and its guests.
func (sc *Schema) copyMemory(to, from *run.State, restoring bool) error {
	copyValue := value.Ref.Overwrite
	if restoring {
		// A run's slice may be one that the game gave it, so it is not written over.
		copyValue = value.Ref.Copy
		for _, slot := range sc.boxed {
			if slot.live(to) && !slot.live(from) {
				to.Ref(slot.Slot).Clear()
			}
		}
	}
	sc.prog.CopyFlat(to.Mem, from.Mem)
	for _, slot := range sc.boxed {
		if !slot.live(from) {
			continue
		}
		if err := copyValue(to.Ref(slot.Slot), from.Ref(slot.Slot)); err != nil {
			return sc.errorIn(slot, &value.Error{Err: err})
		}
	}
	for _, site := range sc.prog.Sites {
		if err := sc.copyGuests(site, to, from, restoring); err != nil {
			return sc.def.ErrorAt(site.Node, err)
		}
	}
	return nil
}

func copyMail(to, from *run.State) error {
	to.DropQueue()
	to.DropHeld()
	to.DropDelayed()
	for i, e := range delayedIn(from) {
		to.Schedule(e)
		if err := copyOffer(&to.Mail.Delayed[i].Offer, &from.Mail.Delayed[i].Offer); err != nil {
			return err
		}
	}
	queue, held := mailOf(from)
	for i := range queue {
		to.Enqueue(run.Offer{})
		to.Mail.Queue[i].In = counterpart(to, queue[i].In)
		if err := copyOffer(&to.Mail.Queue[i].Offer, &queue[i].Offer); err != nil {
			return err
		}
	}
	for i := range held {
		m := to.Post()
		m.Held = append(m.Held, held[i])
		m.Held[i].In, to.Flags = counterpart(to, held[i].In), to.Flags|run.Deferred
		if err := copyOffer(&m.Held[i].Offer, &held[i].Offer); err != nil {
			return err
		}
	}
	return nil
}

func copyOffer(to, from *run.Offer) error {
	if err := value.RefTo(to).Copy(value.RefTo(from)); err != nil {
		return fmt.Errorf("the event %q: %w", from.Name, err)
	}
	return nil
}

func delayedIn(s *run.State) []run.Delayed {
	if s.Mail == nil {
		return nil
	}
	return s.Mail.Delayed
}

func mailOf(s *run.State) (queue []run.Letter, held []run.Held) {
	if s.Mail == nil {
		return nil, nil
	}
	return s.Mail.Queue[s.Mail.Head:], s.Mail.Held
}
