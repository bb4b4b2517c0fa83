package crowd

import (
	"errors"
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// only is the handle of the member in a save of one.
var only = makeHandle(0, 1)

// SaveMember returns one member's brain, interval and waiting events, between frames,
// as the save of a crowd that has no other. A [Handle] in those is saved as it is, and so
// means nothing in another crowd unless a codec translates it. As an event's value it needs one.
func (c *Crowd[A]) SaveMember(h Handle, codecs ...brain.Codec) (Save, error) {
	return c.core.SaveMember(h, codecs)
}

func (c *core) SaveMember(h Handle, codecs []brain.Codec) (Save, error) {
	f := &file{}
	err := c.withMember(h, func(m member) error {
		mind, err := m.checkedBrain()
		if err != nil {
			return err
		}
		p := valueCodec{codecs: codecs}
		f.seats = []fileSeat{{generation: only.generation(), schedule: m.seat().schedule}}
		if f.seats[0].brain, err = p.marshal(mind.Save(codecs...)); err != nil {
			return err
		}
		for _, l := range c.waitingFor(h) {
			value, err := p.encode(l.Value)
			if err != nil {
				return fmt.Errorf("the waiting event %q: %w", l.Name, err)
			}
			f.events = append(f.events, fileEvent{only, l.Name, value})
		}
		return nil
	})
	if err != nil {
		return Save{}, failed("SaveMember", err)
	}
	return Save{f}, nil
}

func (c *core) waitingFor(h Handle) (events []queuedEvent) {
	c.post.Lock()
	defer c.post.Unlock()
	for i := range c.post.waiting {
		if l := &c.post.waiting[i]; l.to == h {
			events = append(events, *l)
		}
	}
	return events
}

// LoadMember gives a member, such as one just spawned, what [Crowd.SaveMember] saved, and
// posts the saved events to it. It starts and ends nothing. A brain that no longer fits is
// migrated, as by [brain.Brain.Migrate], and the report then says what became of it.
// An error changes nothing.
func (c *Crowd[A]) LoadMember(h Handle, save Save, codecs ...brain.Codec) (brain.Report, error) {
	return c.core.LoadMember(h, save, codecs)
}

func (c *core) LoadMember(h Handle, save Save, codecs []brain.Codec) (report brain.Report, err error) {
	f := save.file
	if f == nil || len(f.seats) != 1 || f.seats[0].schedule.interval == 0 {
		return report, failed("LoadMember", errors.New("the save is not of one member; get one from SaveMember"))
	}
	err = c.withMember(h, func(m member) error {
		p := valueCodec{codecs: codecs, migrating: true}
		events, err := p.decodeEvents(f.events)
		if err != nil {
			return err
		}
		var mind brain.Save
		if err := mind.UnmarshalBinary(f.seats[0].brain); err != nil {
			return err
		}
		if err = m.brain().Load(mind, codecs...); errors.Is(err, brain.ErrChanged) {
			report, err = m.brain().Migrate(mind, codecs...)
		}
		if err != nil {
			return err
		}
		saved, now := f.seats[0].schedule, &m.seat().schedule
		report.Fresh = append(report.Fresh, p.dropped[only]...)
		now.owed, now.skipped = saved.owed, saved.skipped
		m.setInterval(saved.interval)
		m.noteSchedule()
		c.post.Lock()
		defer c.post.Unlock()
		for _, l := range events {
			l.to = h
			c.post.waiting = append(c.post.waiting, l)
		}
		return nil
	})
	return report, failed("LoadMember", err)
}

// Drop is [Crowd.Remove] for a member that goes on elsewhere: its runs get no End.
// Its claims are given up and its jobs are cancelled.
func (c *Crowd[A]) Drop(h Handle) error { return c.core.Drop(h) }

func (c *core) Drop(h Handle) error {
	return failed("Drop", c.withMember(h, func(m member) error {
		m.vacate()
		return nil
	}))
}

// withMember does some work on a member that is in no call, while the crowd takes no
// other call, since codecs are the game's code.
func (c *core) withMember(h Handle, work func(member) error) error {
	m, err := c.find(h)
	if err != nil {
		return err
	}
	if m.state().Flags&run.Busy != 0 {
		return ErrBusy
	}
	defer func(was activity) { c.doing = was }(c.doing)
	c.doing = calling
	if err := work(m); err != nil {
		return &Error{Handle: h, Err: err}
	}
	return nil
}
