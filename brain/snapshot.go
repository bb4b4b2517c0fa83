package brain

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Snapshot is a copy in memory of all that a brain or a board holds, for going
// back to it. The agent is not in it. The zero Snapshot is empty and ready to
// use; once filled, it must not be copied.
//
// Taking another into the same Snapshot reuses its memory, and allocates only
// for maps, for slices that have grown and for slices inside an interface. It can
// be restored any number of times, to any brain of its definition, and from
// several goroutines at once.
type Snapshot struct {
	plan *plan // nil while it is empty
	s    run.State
	// These are as in extension.
	outdated bool
	told     int
}

var (
	errNoSnapshot    = errors.New("the snapshot is nil; pass the address of a Snapshot")
	errEmptySnapshot = errors.New("the snapshot is empty; fill it with Snapshot first")

	offerType = value.For[run.Offer]()
)

// Snapshot copies the brain's state into a snapshot, between frames. If a value
// contains itself, it returns an error and leaves the snapshot empty.
func (m *Brain[A]) Snapshot(into *Snapshot) error { return m.c.core.Snapshot(into) }

func (c *core) Snapshot(into *Snapshot) error {
	if err := c.ready("Snapshot"); err != nil {
		return err
	}
	if err := into.take(c.def.plan(), &c.s); err != nil {
		return failed("Snapshot", err)
	}
	if into.outdated, into.told = c.outdated(), 0; c.Observed() {
		into.told = c.ext.told
	}
	return nil
}

// Restore puts the brain back as it was at a snapshot. It calls nothing: runs in
// progress get no End, and those restored no Start, so restore the agent too.
// It mends a brain whose callback has panicked. Observers, overrides and boards
// stay attached. A snapshot of another definition is an error, and changes nothing.
func (m *Brain[A]) Restore(from *Snapshot) error { return m.c.core.Restore(from) }

func (c *core) Restore(from *Snapshot) error {
	if err := c.readyToReplace("Restore"); err != nil {
		return err
	}
	if err := from.usable(); err != nil {
		return failed("Restore", err)
	}
	if from.plan != c.def.plan() {
		return failed("Restore", errors.New("the snapshot is of another definition; only a save can cross from one to another"))
	}
	from.plan.restore(&c.s, &from.s)
	if c.setOutdated(from.outdated); c.Observed() {
		c.ext.told = from.told
		c.syncWith(Record{Kind: Synced, Label: "restored", Input: float64(from.told)})
	}
	return nil
}

// readyToReplace is ready for a method that leaves nothing of a panic.
func (c *core) readyToReplace(method string) error {
	if err := c.ready(method); !errors.Is(err, ErrPanicked) {
		return err
	}
	return nil
}

func failed(method string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("brain: %s: %w", method, err)
}

func (s *Snapshot) usable() error {
	switch {
	case s == nil:
		return errNoSnapshot
	case s.plan == nil:
		return errEmptySnapshot
	}
	return nil
}

func (s *Snapshot) take(p *plan, from *run.State) error {
	if s == nil {
		return errNoSnapshot
	}
	if s.plan != p {
		s.s = run.State{Mem: p.prog.Alloc(1), Prog: p.prog}
	}
	s.plan = nil
	if err := p.copy(&s.s, from, (*value.Type).Overwrite); err != nil {
		return err
	}
	s.plan = p
	return nil
}

// attachments are the flags that say nothing of a brain's state.
const attachments = run.Observed | run.Overridden | run.Faulted

// restore replaces a brain's state in place, with one that has been copied
// before and so can be again. Scratch slots keep their memory, so they may
// describe another moment.
func (p *plan) restore(to, from *run.State) {
	for _, slot := range p.boxed {
		if slot.live(to) && !slot.live(from) {
			slot.Type.Clear(to.At(slot.Offset))
		}
	}
	// A run's slice may be one that the game gave it, so it is not written over.
	_ = p.copy(to, from, (*value.Type).Copy)
}

type copyFunc func(t *value.Type, dst, src unsafe.Pointer) error

func (p *plan) copy(to, from *run.State, copyValue copyFunc) error {
	to.Now, to.Frame, to.Rand, to.Pauses = from.Now, from.Frame, from.Rand, from.Pauses
	to.Flags = to.Flags&attachments | from.Flags&(run.Suspending|run.Awaiting)
	copy(unsafe.Slice((*byte)(to.Mem), p.flatSize), unsafe.Slice((*byte)(from.Mem), p.flatSize))
	for _, slot := range p.boxed {
		if !slot.live(from) {
			continue
		}
		if err := copyValue(slot.Type, to.At(slot.Offset), from.At(slot.Offset)); err != nil {
			return p.errorIn(slot, &value.Error{Err: err})
		}
	}
	return copyMail(to, from)
}

func copyMail(to, from *run.State) error {
	to.DropQueue()
	to.DropHeld()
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
	if err := offerType.Copy(unsafe.Pointer(to), unsafe.Pointer(from)); err != nil {
		return fmt.Errorf("the event %q: %w", from.Name, err)
	}
	return nil
}

func mailOf(s *run.State) (queue []run.Offer, held []run.Held) {
	if s.Mail == nil {
		return nil, nil
	}
	return s.Mail.Queue[s.Mail.Head:], s.Mail.Held
}
