package crowd

import (
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
)

// Save returns all that a [Snapshot] would hold, between frames, as at most
// 1 GiB of bytes that are the same on every platform. The codecs are as for
// [brain.Brain.Save]; a [Handle] needs none. What cannot be saved is an error
// that names the member, the node and the field.
func (c *Crowd[A]) Save(codecs ...brain.Codec) ([]byte, error) {
	if err := c.settled(); err != nil {
		return nil, failed("Save", err)
	}
	c.doing = calling // codecs are the game's code
	defer func() { c.doing = idle }()
	data, err := c.save(newPacker(codecs))
	return data, failed("Save", err)
}

func (c *Crowd[A]) save(p *packer) ([]byte, error) {
	f := file{frame: c.frame, seats: make([]fileSeat, c.used), queue: c.appendQueue(nil)}
	for index := range f.seats {
		seat := c.at(index).seat()
		f.seats[index] = fileSeat{generation: seat.generation, pace: seat.pace}
	}
	err := c.each(func(m member[A]) error {
		mind, err := m.own()
		if err == nil {
			f.seats[m.first+m.i].brain, err = p.marshal(mind.Save(p.codecs...))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.post.Lock()
	letters := slices.Clone(c.post.waiting)
	c.post.Unlock()
	if len(letters) > maxWaiting {
		return nil, fmt.Errorf("%d events are waiting, and a save holds %d; send fewer in one frame", len(letters), maxWaiting)
	}
	for _, l := range letters {
		value, err := p.pack(l.Value)
		if err != nil {
			return nil, l.wrap(err)
		}
		f.letters = append(f.letters, fileLetter{l.to, l.Name, value})
	}
	return f.encode()
}

// Load replaces the crowd's state with a save's, as [Crowd.Restore] does with a
// snapshot's, so saved handles are good again. Each brain must fit as for
// [brain.Brain.Load]. An error leaves the crowd as it was.
func (c *Crowd[A]) Load(save []byte, codecs ...brain.Codec) error {
	p := newPacker(codecs)
	return failed("Load", c.load(save, p, func(_ Handle, into *brain.Brain[A], from brain.Save) error {
		return into.Load(from, p.codecs...)
	}))
}

// Migrate is [Crowd.Load] for a save from before a patch, with each brain fitted
// as by [brain.Brain.Migrate]. It returns a report for each member of which
// something starts fresh, or whose waiting event has a value that no longer fits
// and is dropped.
func (c *Crowd[A]) Migrate(save []byte, codecs ...brain.Codec) ([]Report, error) {
	p := newPacker(codecs)
	p.lenient = true
	var reports []Report
	err := c.load(save, p, func(h Handle, into *brain.Brain[A], from brain.Save) error {
		report, err := into.Migrate(from, p.codecs...)
		if len(report.Fresh) > 0 {
			reports = append(reports, Report{h, report})
		}
		return err
	})
	if err != nil {
		return nil, failed("Migrate", err)
	}
	return append(reports, p.dropped...), nil
}

// load makes a snapshot of a save, and restores that only once all is well.
func (c *Crowd[A]) load(data []byte, p *packer, fill func(Handle, *brain.Brain[A], brain.Save) error) error {
	if err := c.quiet(); err != nil {
		return err
	}
	f, err := decode(data)
	if err != nil {
		return err
	}
	c.doing = calling
	defer func() { c.doing = idle }()

	loaded := Snapshot{frame: f.frame, seats: make([]savedSeat, len(f.seats)), queue: f.queue}
	spare := c.Definition().New(0)
	spare.Share(c.boards...)
	for index, seat := range f.seats {
		saved, h := &loaded.seats[index], makeHandle(index, seat.generation)
		if saved.generation, saved.pace = seat.generation, seat.pace; !saved.taken() {
			continue
		}
		var save brain.Save
		if err = save.UnmarshalBinary(seat.brain); err == nil {
			err = fill(h, spare, save)
		}
		if err == nil {
			err = spare.Snapshot(&saved.brain)
		}
		if err != nil {
			return &Error{Handle: h, Err: err}
		}
	}
	if loaded.letters, err = p.unpackAll(f.letters); err != nil {
		return err
	}
	c.restore(&loaded)
	return nil
}

// packer saves and loads the values of events, each as a board that has only it.
type packer struct {
	codecs  []brain.Codec
	board   *brain.Board
	size    int // of all that has been marshalled
	lenient bool
	dropped []Report
}

var valueKey = brain.NewSharedKey[any]("value")

func newPacker(codecs []brain.Codec) *packer {
	board, _ := brain.NewBoard(valueKey) // the key is sound
	return &packer{codecs: append(slices.Clone(codecs), brain.PlainCodec[Handle]("wits.Handle")), board: board}
}

func (p *packer) marshal(save brain.Save, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	data, err := save.MarshalBinary()
	if p.size += len(data); p.size > maxSave {
		return nil, errTooLarge
	}
	return data, err
}

func (p *packer) pack(value any) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	valueKey.Edit(p.board, func(to *any) { *to = value })
	return p.marshal(p.board.Save(p.codecs...))
}

func (p *packer) unpackAll(saved []fileLetter) (letters []letter, err error) {
	for _, from := range saved {
		l := letter{to: from.to, Event: brain.Event{Name: from.name}}
		switch lost, err := p.unpack(from.value, &l.Value); {
		case err != nil:
			return nil, l.wrap(err)
		case len(lost) > 0:
			lost[0].Path = "event " + l.Name
			p.dropped = append(p.dropped, Report{l.to, brain.Report{Fresh: lost[:1]}})
		default:
			letters = append(letters, l)
		}
	}
	return letters, nil
}

func (p *packer) unpack(data []byte, into *any) (lost []brain.Fate, err error) {
	if len(data) == 0 {
		return nil, nil
	}
	var save brain.Save
	if err := save.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	var report brain.Report
	if p.lenient {
		report, err = p.board.Migrate(save, p.codecs...)
	} else {
		err = p.board.Load(save, p.codecs...)
	}
	*into = valueKey.Get(p.board)
	return report.Fresh, err
}
