package zone

import (
	"errors"
	"fmt"
	"sync"

	"github.com/wits/wits/brain"
)

// Send posts an event to an agent, wherever in the realm it is. The agent hears it once, after
// what this zone has sent it before, at the start of a frame. An event for an id that has no
// agent is dropped. Any goroutine may call Send at any time, and so may the crowd's callbacks.
//
// It returns [ErrFull], and sends nothing, while too many events wait to be stored.
func (z *Zone) Send(id, name string) error { return z.SendValue(id, name, nil) }

// SendValue is [Zone.Send] with a value, which is saved at once, by the rules for an
// event's value in a brain's save.
func (z *Zone) SendValue(id, name string, value any) error {
	s, err := z.accepting(id)
	if err != nil {
		return failed("Send", err)
	}
	if name == "" {
		return &Error{id, errors.New("the event has no name; give one")}
	}
	e := event{name: name}
	if e.value, err = z.values.encode(value, z.options.Codecs); err != nil {
		return &Error{id, fmt.Errorf("the event %q: %w", name, err)}
	}
	data := e.appendTo(nil)
	if len(data) > z.maxEvents {
		return &Error{id, fmt.Errorf("the event %.40q takes %d bytes, and the limit is %d; send less", name, len(data), z.maxEvents)}
	}
	// Either Close waits for this event, or it is refused here.
	s.unsettled.Add(1)
	defer s.unsettled.Add(-1)
	if z.current.Load() == nil {
		return failed("Send", errClosed)
	}
	if !s.reserve(&s.sending, 1) {
		return &Error{id, fmt.Errorf("%w: %d events wait to be stored; send %q later", ErrFull, z.options.Queue, name)}
	}
	s.enqueue(&write{kind: events, entry: &entry{id: id}, data: data})
	return nil
}

// deliver posts to the crowd the events that have come for its members.
func (z *Zone) deliver(s *session) {
	for _, l := range s.mail.unread() {
		a := z.byID[l.to]
		if a == nil || l.place <= a.heard {
			continue
		}
		a.heard = l.place
		events, err := decodeEvents(l.data)
		if err != nil {
			z.fail(l.to, fmt.Errorf("message %d of the stream of events is skipped: %w", l.place, err))
		}
		for _, e := range events {
			value, err := z.values.decode(e.value, z.options.Codecs)
			if err == nil {
				err = z.crowd.SendValue(a.handle, e.name, value)
			}
			if err != nil {
				z.fail(l.to, fmt.Errorf("the event %q is skipped: %w", e.name, err))
				continue
			}
			z.counts.heard.Add(1)
		}
	}
}

// values saves and loads the values of events, by putting each on a board of one variable.
type values struct {
	mu    sync.Mutex
	board *brain.Board
}

var valueKey = brain.NewSharedKey[any]("value")

func (v *values) encode(value any, codecs []brain.Codec) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	valueKey.Edit(v.board, func(to *any) { *to = value })
	save, err := v.board.Save(codecs...)
	if err != nil {
		return nil, err
	}
	return save.MarshalBinary()
}

// decode migrates a value, since the sender may be of another build.
func (v *values) decode(data []byte, codecs []brain.Codec) (_ any, err error) {
	defer catch(&err)
	if len(data) == 0 {
		return nil, nil
	}
	var save brain.Save
	if err := save.UnmarshalBinary(data); err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	report, err := v.board.Migrate(save, codecs...)
	if err == nil && len(report.Fresh) > 0 {
		err = errors.New(report.Fresh[0].Note)
	}
	return valueKey.Get(v.board), err
}
