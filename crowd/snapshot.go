package crowd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Snapshot is a copy in memory of a whole crowd: who is in it, their brains and
// intervals, the events on their way and the queue for expansions. Agents and
// boards are not in it. The zero Snapshot is empty and ready to use; once filled,
// it must not be copied. Taking another into it reuses its memory.
type Snapshot struct {
	prog   *run.Program // nil while it is empty
	frame  uint64
	seats  []savedSeat
	queue  []Handle
	events []queuedEvent
}

type savedSeat struct {
	generation uint32
	schedule   schedule // zero if the seat is free
	brain      brain.Snapshot
	boards     []*brain.Board
}

func (s *savedSeat) taken() bool { return s.schedule.interval > 0 }

var (
	errNoSnapshot    = errors.New("the snapshot is nil; pass the address of a Snapshot")
	errRequests      = errors.New("a callback has called Spawn, Remove or Later since the last frame; call Update first, or send events through the crowd")
	errOwnDefinition = errors.New("its brain was reloaded on its own; reload the whole crowd")
)

// readyToCopy returns the reason why the crowd's state cannot be read whole, if
// there is one.
func (c *core) readyToCopy() error {
	if err := c.ready(idle); err != nil {
		return err
	}
	if len(c.requests) > 0 {
		return errRequests
	}
	return nil
}

// checkedBrain returns a member's brain, provided that it runs the crowd's definition.
func (m member) checkedBrain() (*erased.Brain, error) {
	if m.brain().Definition() != m.crowd.Definition() {
		return nil, errOwnDefinition
	}
	return m.brain(), nil
}

// Snapshot copies the crowd's state into a snapshot, between frames. An error
// leaves the snapshot empty.
func (c *Crowd[A]) Snapshot(into *Snapshot) error { return c.core.Snapshot(into) }

func (c *core) Snapshot(into *Snapshot) error {
	if into == nil {
		return failed("Snapshot", errNoSnapshot)
	}
	into.prog = nil
	if err := c.readyToCopy(); err != nil {
		return failed("Snapshot", err)
	}
	c.catchUp()
	defer c.sleepOn()
	into.frame, into.queue = c.frame, c.appendQueue(into.queue[:0])
	into.seats = slices.Grow(into.seats[:0], c.used)[:c.used]
	for index := range into.seats {
		seat, saved := c.at(index).seat(), &into.seats[index]
		saved.generation, saved.schedule = seat.generation, seat.schedule
	}
	err := c.each(func(m member) error {
		mind, err := m.checkedBrain()
		if err != nil {
			return err
		}
		saved := &into.seats[m.lane.First+m.i]
		saved.boards = boardsOf(run.OfBrain(mind))
		return mind.Snapshot(&saved.brain)
	})
	if err == nil {
		c.post.Lock()
		into.events, err = copyEvents(into.events, c.post.waiting)
		c.post.Unlock()
	}
	if err == nil {
		into.prog = c.program()
	}
	return failed("Snapshot", err)
}

// appendQueue appends the members that wait for expansions, less those that have been removed.
func (c *core) appendQueue(to []Handle) []Handle {
	for _, h := range c.budget.queue {
		if c.Has(h) {
			to = append(to, h)
		}
	}
	return to
}

func copyEvents(to, from []queuedEvent) ([]queuedEvent, error) {
	to = append(emptied(to), from...)
	for i := range to {
		if err := value.RefTo(&to[i].Value).Copy(value.RefTo(&from[i].Value)); err != nil {
			return to, from[i].wrap(err)
		}
	}
	return to, nil
}

func (l *queuedEvent) wrap(err error) error {
	return fmt.Errorf("the event %q for member %v: %w", l.Name, l.to, err)
}

// Restore puts the crowd back as it was at a snapshot of it, or of another crowd
// of its definition. Like [brain.Brain.Restore] it calls nothing, so restore the
// agents too. Members spawned since vanish, and their handles will be given out
// again. Members removed since come back, with their own boards but with no
// observers or overrides. An error changes nothing.
func (c *Crowd[A]) Restore(from *Snapshot) error { return c.core.Restore(from) }

func (c *core) Restore(from *Snapshot) error {
	switch err := c.readyToReplace(); {
	case err != nil:
		return failed("Restore", err)
	case from == nil:
		return failed("Restore", errNoSnapshot)
	case from.prog == nil:
		return failed("Restore", errors.New("the snapshot is empty; fill it with Snapshot first"))
	case from.prog != c.program():
		return failed("Restore", errors.New("the snapshot is of another definition; only a save can cross from one to another"))
	}
	c.restore(from)
	return nil
}

func (c *core) restore(from *Snapshot) {
	c.wakeAll()
	c.doing = calling // observers are told
	defer func() { c.doing = idle }()
	for len(c.blocks)*blockSize < len(from.seats) {
		c.addBlock()
	}
	for index := len(from.seats); index < c.used; index++ {
		c.at(index).restore(&savedSeat{})
	}
	c.used, c.frame, c.requests = len(from.seats), from.frame, emptied(c.requests)
	for index := range from.seats {
		c.at(index).restore(&from.seats[index])
	}

	c.budget.queue, c.budget.prog = c.budget.queue[:0], nil
	for _, h := range from.queue {
		if m := c.at(h.Index()); c.options.Expansions > 0 {
			c.budget.queue, m.queued, m.starved = append(c.budget.queue, h), m.queued|m.bit(), m.starved|m.bit()
		} else {
			m.seat().idle = 0
		}
	}
	c.post.Lock()
	defer c.post.Unlock()
	c.post.waiting, _ = copyEvents(c.post.waiting, from.events) // they have been copied before
}

func (m member) restore(saved *savedSeat) {
	seat := m.seat()
	if m.in(m.live) {
		if _, err := m.checkedBrain(); err != nil || !saved.taken() || saved.generation != seat.generation {
			m.vacate()
		}
	}
	if seat.generation = saved.generation; !saved.taken() {
		return
	}
	if !m.in(m.live) {
		if m.occupy(0); len(saved.boards) > 0 {
			_ = m.brain().Share(saved.boards...) // the game heard of any fault when it shared them
		}
	}
	m.crowd.phases.remove(seat.schedule)
	m.crowd.phases.add(saved.schedule)
	seat.schedule = saved.schedule
	m.noteSchedule()
	m.queued &^= m.bit()
	m.starved &^= m.bit()
	_ = m.brain().Restore(&saved.brain) // it is not busy, and the definition is the same
}

// Checksum returns a hash of all that a [Snapshot] would hold, between frames. It
// is the same on every platform and for any number of workers.
func (c *Crowd[A]) Checksum() (uint64, error) { return c.core.Checksum() }

func (c *core) Checksum() (uint64, error) {
	if err := c.readyToCopy(); err != nil {
		return 0, failed("Checksum", err)
	}
	c.catchUp()
	defer c.sleepOn()
	var h value.Hash
	h.Uint(c.frame)
	h.Uint(uint64(c.used))
	for index := range c.used {
		seat := c.at(index).seat()
		h.Uint(uint64(seat.generation))
		h.Uint(uint64(seat.idle)<<48 | uint64(seat.interval)<<32 | uint64(seat.phase)<<16 | uint64(seat.skipped))
		h.Uint(uint64(seat.owed))
	}
	err := c.each(func(m member) error {
		sum, err := m.brain().Checksum()
		h.Uint(sum)
		return err
	})
	if err != nil {
		return 0, failed("Checksum", err)
	}
	for _, waiter := range c.budget.queue {
		if c.Has(waiter) {
			h.Uint(uint64(waiter))
		}
	}
	h.Uint(0)
	c.post.Lock()
	defer c.post.Unlock()
	for i := range c.post.waiting {
		l := &c.post.waiting[i]
		h.Uint(uint64(l.to))
		h.Text(l.Name)
		if value.RefTo(&l.Value).AddTo(&h); h.Err() != nil {
			return 0, failed("Checksum", l.wrap(h.Err()))
		}
	}
	return h.Sum(), nil
}
