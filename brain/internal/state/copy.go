package state

import (
	"fmt"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Blank returns a state that holds nothing yet, for [Schema.Overwrite].
func (sc *Schema) Blank() run.State { return run.State{Mem: sc.prog.Alloc(1), Prog: sc.prog} }

// Attachments are the flags that say nothing of a brain's state.
const Attachments = run.Observed | run.Overridden | run.Faulted

// Restore replaces a brain's state in place, with one that has been copied
// before and so can be again. Scratch slots keep their memory, so they may
// describe another moment.
func (sc *Schema) Restore(to, from *run.State) {
	for _, slot := range sc.boxed {
		if slot.live(to) && !slot.live(from) {
			to.Ref(slot.Slot).Clear()
		}
	}
	// A run's slice may be one that the game gave it, so it is not written over.
	_ = sc.copy(to, from, value.Ref.Copy)
}

// Overwrite copies a state into one that owns all of its slices, and so reuses them.
func (sc *Schema) Overwrite(to, from *run.State) error { return sc.copy(to, from, value.Ref.Overwrite) }

func (sc *Schema) copy(to, from *run.State, copyValue func(dst, src value.Ref) error) error {
	to.Now, to.Frame, to.Rand, to.Pauses = from.Now, from.Frame, from.Rand, from.Pauses
	to.Flags = to.Flags&Attachments | from.Flags&(run.Suspending|run.Awaiting)
	sc.prog.CopyFlat(to.Mem, from.Mem)
	for _, slot := range sc.boxed {
		if !slot.live(from) {
			continue
		}
		if err := copyValue(to.Ref(slot.Slot), from.Ref(slot.Slot)); err != nil {
			return sc.errorIn(slot, &value.Error{Err: err})
		}
	}
	return copyMail(to, from)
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
		if err := copyOffer(&to.Mail.Queue[i], &queue[i]); err != nil {
			return err
		}
	}
	for i := range held {
		m := to.Post()
		m.Held = append(m.Held, held[i])
		to.Flags |= run.Deferred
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

func mailOf(s *run.State) (queue []run.Offer, held []run.Held) {
	if s.Mail == nil {
		return nil, nil
	}
	return s.Mail.Queue[s.Mail.Head:], s.Mail.Held
}
