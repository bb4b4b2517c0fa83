package crowd

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
)

// Save is all that a [Snapshot] would hold, in a form that can leave the process.
// Its binary form is the same bytes on every platform, and at most 1 GiB. Like a
// [brain.Save] it never changes, so it can be copied, and loaded any number of
// times.
type Save struct{ file *file }

var errEmptySave = errors.New("the save is empty; get one from Save, or unmarshal one")

// MarshalBinary returns the binary form, which has a checksum of its own.
func (s Save) MarshalBinary() ([]byte, error) {
	if s.file == nil {
		return nil, failed("MarshalBinary", errEmptySave)
	}
	data, err := s.file.encode()
	return data, failed("MarshalBinary", err)
}

// UnmarshalBinary reads the binary form. Data that is cut short, damaged, too
// large or from a newer version is an error, and leaves s as it was.
func (s *Save) UnmarshalBinary(data []byte) error {
	f, err := decode(data)
	if err != nil {
		return fmt.Errorf("crowd: cannot read the save: %w", err)
	}
	s.file = f
	return nil
}

// MarshalJSON returns the binary form as a string in base64, or null for the zero
// Save, so that a Save can be a field of the game's own JSON.
func (s Save) MarshalJSON() ([]byte, error) {
	if s.file == nil {
		return []byte("null"), nil
	}
	data, err := s.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// UnmarshalJSON reads what MarshalJSON wrote. An error leaves s as it was, and so
// does null.
func (s *Save) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return fmt.Errorf("crowd: cannot read the save: %w; pass the string that Save.MarshalJSON wrote", err)
	}
	if data == nil {
		return nil
	}
	return s.UnmarshalBinary(data)
}

// Save returns the crowd's state, between frames. The codecs are as for
// [brain.Brain.Save]; a [Handle] needs none. What cannot be saved is an error
// that names the member, the node and the field.
func (c *Crowd[A]) Save(codecs ...brain.Codec) (Save, error) { return c.core.Save(codecs...) }

func (c *core) Save(codecs ...brain.Codec) (Save, error) {
	if err := c.readyToCopy(); err != nil {
		return Save{}, failed("Save", err)
	}
	c.catchUp()
	defer c.sleepOn()
	c.doing = calling // codecs are the game's code
	defer func() { c.doing = idle }()
	f, err := c.save(newValueCodec(codecs))
	return Save{f}, failed("Save", err)
}

func (c *core) save(p *valueCodec) (*file, error) {
	f := &file{frame: c.frame, seats: make([]fileSeat, c.used), queue: c.appendQueue(nil)}
	for index := range f.seats {
		seat := c.at(index).seat()
		f.seats[index] = fileSeat{generation: seat.generation, schedule: seat.schedule}
	}
	err := c.each(func(m member) error {
		mind, err := m.checkedBrain()
		if err == nil {
			f.seats[m.lane.First+m.i].brain, err = p.marshal(mind.Save(p.codecs...))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.post.Lock()
	events := slices.Clone(c.post.waiting)
	c.post.Unlock()
	if len(events) > maxWaiting {
		return nil, fmt.Errorf("%d events are waiting, and a save holds %d; send fewer in one frame", len(events), maxWaiting)
	}
	for _, l := range events {
		value, err := p.encode(l.Value)
		if err != nil {
			return nil, l.wrap(err)
		}
		f.events = append(f.events, fileEvent{l.to, l.Name, value})
	}
	return f, nil
}

// Load replaces the crowd's state with a save's, as [Crowd.Restore] does with a
// snapshot's, so saved handles are good again. Each brain must fit as for
// [brain.Brain.Load]. An error leaves the crowd as it was.
func (c *Crowd[A]) Load(save Save, codecs ...brain.Codec) error { return c.core.Load(save, codecs...) }

func (c *core) Load(save Save, codecs ...brain.Codec) error {
	var loaded Snapshot
	_, err := c.read(&loaded, save, false, codecs)
	if err == nil {
		c.restore(&loaded)
	}
	return failed("Load", err)
}

// Migrate is [Crowd.Load] for a save from before a patch, with each brain fitted
// as by [brain.Brain.Migrate]. It returns, in the members' order, one report for
// each of which something starts fresh, or whose waiting event has a value that no
// longer fits and is dropped.
func (c *Crowd[A]) Migrate(save Save, codecs ...brain.Codec) ([]Report, error) {
	return c.core.Migrate(save, codecs...)
}

func (c *core) Migrate(save Save, codecs ...brain.Codec) ([]Report, error) {
	var loaded Snapshot
	reports, err := c.read(&loaded, save, true, codecs)
	if err != nil {
		return nil, failed("Migrate", err)
	}
	c.restore(&loaded)
	return reports, nil
}
