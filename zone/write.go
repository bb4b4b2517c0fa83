package zone

import (
	"sync/atomic"
	"time"
)

// batch is how many writes are in flight together, and how many agents arrive or leave in one frame.
const batch = 256

// entry is a session's hold on an agent's record.
type entry struct {
	id string
	// revision is that of the record, which the next write expects. Frames never touch it.
	revision uint64
	queued   atomic.Bool // a checkpoint is on its way
	lost     atomic.Bool // another has written the record
}

// write is something for the network to do.
type write struct {
	*entry // of an event, only its id is used
	kind   kind
	data   []byte
	at     time.Duration // when it was queued, since the zone began

	cause   Cause  // of a claim
	peer    string // the zone that a claim is from, or that an offer is for
	refusal string // why the agent is going back

	tag        string // tells this write from every other, however often it is tried
	conflicts  int
	unanswered bool  // a try of it may yet land
	err        error // why it has failed for good
}

type kind uint8

const (
	claim      kind = iota // makes the session the owner, and then the agent arrives
	checkpoint             // stores the agent
	release                // leaves the record with no owner
	removal                // leaves no record
	offer                  // asks another zone to claim it
	events
)

func (s *session) enqueue(w *write) {
	w.at = time.Since(s.began)
	s.unsettled.Add(1)
	s.writes.push(w)
}

// writeAll does what frames have queued, in waves, each of which is stored before the next begins.
func (s *session) writeAll() {
	for s.ctx.Err() == nil {
		writes := s.writes.take(4 * batch)
		for len(writes) > 0 && s.ctx.Err() == nil {
			s.oldest.Store(int64(writes[0].at))
			writes = writes[s.wave(writes):]
			s.oldest.Store(0)
			s.writes.push() // look again
		}
		select {
		case <-s.writes.ready:
		case <-s.ctx.Done():
		}
	}
}

// wave does the first of some writes, and returns how many.
//
// It has at most one message for each subject, so one that is tried again cannot be overtaken.
// Its events go first, so an agent is neither stored nor handed over before what it has sent.
func (s *session) wave(writes []*write) (n int) {
	var letters, records, offers []*write
	letterFor, hasRecord, sent := map[string]*write{}, map[string]bool{}, 0
	for _, w := range writes {
		if w.kind == events {
			letter := letterFor[w.id]
			if letter == nil {
				letter = &write{kind: events, entry: w.entry, data: begin(eventsMagic, len(w.data))}
				letterFor[w.id], letters = letter, append(letters, letter)
			} else if len(letter.data)+len(w.data) > s.maxEvents {
				break
			}
			letter.data = append(letter.data, w.data...)
			sent++
		} else if hasRecord[w.id] {
			break
		} else if hasRecord[w.id] = true; w.kind == offer {
			offers = append(offers, w)
		} else {
			records = append(records, w)
		}
		n++
	}
	for _, letter := range letters {
		letter.data = seal(letter.data)
	}
	if !s.commit(letters) {
		return n
	}
	s.sending.Add(int64(-sent))
	s.counts.sent.Add(int64(sent))
	s.sendOffers(offers)
	if s.commit(records) {
		s.unsettled.Add(int64(len(offers) - n))
	}
	return n
}
