package brain

import (
	"errors"

	"github.com/wits/wits/internal/run"

	"github.com/wits/wits/brain/internal/state"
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
	schema   *state.Schema // nil while it is empty
	s        run.State
	outdated bool   // see [run.Extra]
	resets   uint32 // see [run.Ties]
	told     int    // see [extension]
}

var (
	errNoSnapshot    = errors.New("the snapshot is nil; pass the address of a Snapshot")
	errEmptySnapshot = errors.New("the snapshot is empty; fill it with Snapshot first")
)

// Snapshot copies the brain's state into a snapshot, between frames. If a value
// contains itself, it returns an error and leaves the snapshot empty.
func (m *Brain[A]) Snapshot(into *Snapshot) error { return m.c.core.Snapshot(into) }

func (c *core) Snapshot(into *Snapshot) error {
	if err := c.ready("Snapshot"); err != nil {
		return err
	}
	if err := into.take(c.def.schema(), &c.s); err != nil {
		return failed("Snapshot", err)
	}
	if into.outdated, into.told = c.outdated(), 0; c.Observed() {
		into.told = c.ext().told
	}
	into.resets = 0
	if ties := run.TiesOf(&c.s, false); ties != nil {
		into.resets = ties.Resets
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
	if from.schema != c.def.schema() {
		return failed("Restore", errors.New("the snapshot is of another definition; only a save can cross from one to another"))
	}
	from.schema.Restore(&c.s, &from.s)
	if ties := run.TiesOf(&c.s, from.resets != 0); ties != nil {
		ties.Resets = from.resets
	}
	run.Rejoin(&c.s)
	if c.setOutdated(from.outdated); c.Observed() {
		c.ext().told = from.told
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

func (s *Snapshot) usable() error {
	switch {
	case s == nil:
		return errNoSnapshot
	case s.schema == nil:
		return errEmptySnapshot
	}
	return nil
}

func (s *Snapshot) take(schema *state.Schema, from *run.State) error {
	if s == nil {
		return errNoSnapshot
	}
	if s.schema != schema {
		s.s = schema.Blank()
	}
	s.schema = nil
	if err := schema.Overwrite(&s.s, from); err != nil {
		return err
	}
	s.schema = schema
	return nil
}
