package crowd

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// read makes a snapshot of a save, and changes nothing.
func (c *core) read(into *Snapshot, save Save, migrating bool, codecs []brain.Codec) (reports []Report, err error) {
	if err := c.readyToReplace(); err != nil {
		return nil, err
	}
	f := save.file
	if f == nil {
		return nil, errEmptySave
	}
	c.doing = calling
	defer func() { c.doing = idle }()

	p := newValueCodec(codecs)
	p.migrating = migrating
	fill := func(h Handle, mind *erased.Brain, from brain.Save) error {
		if !migrating {
			return mind.Load(from, p.codecs...)
		}
		report, err := mind.Migrate(from, p.codecs...)
		if report.Fresh = append(report.Fresh, p.dropped[h]...); len(report.Fresh) > 0 {
			reports = append(reports, Report{h, report})
		}
		return err
	}
	// An error in the events is returned last, since a brain's ErrChanged tells the game to migrate.
	events, unread := p.decodeEvents(f.events)
	*into = Snapshot{prog: c.program(), frame: f.frame, seats: make([]savedSeat, len(f.seats)), queue: f.queue, events: events}
	spare := c.Definition().New(0)
	_ = spare.Share(c.boards...) // which gives it ties; the game heard of any fault when it shared them
	var shared []*brain.Board    // those that it has beside the crowd's
	if ties := run.TiesOf(run.OfBrain(spare), true); ties != nil {
		ties.Spare = true
	}
	for index, seat := range f.seats {
		saved, h := &into.seats[index], makeHandle(index, seat.generation)
		if saved.generation, saved.schedule = seat.generation, seat.schedule; !saved.taken() {
			continue
		}
		var own []*brain.Board // which a node's Check may read
		if m, ok := c.lookUp(h); ok {
			own = boardsOf(m.state())
		}
		if !slices.Equal(own, shared) {
			shared, _ = own, spare.Share(slices.Concat(own, c.boards)...)
		}
		var mind brain.Save
		err := mind.UnmarshalBinary(seat.brain)
		if err == nil {
			err = fill(h, spare, mind)
		}
		if err == nil {
			err = spare.Snapshot(&saved.brain)
		}
		if err != nil {
			return nil, &Error{Handle: h, Err: err}
		}
	}
	return reports, unread
}
