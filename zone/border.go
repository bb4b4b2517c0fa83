package zone

import (
	"fmt"
	"math"

	"github.com/wits/wits/crowd"
)

// depart stops and offers up to so many of the agents that are to be handed off.
func (z *Zone) depart(s *session, most int) {
	n := min(most, len(z.leavers))
	leavers := z.leavers[:n]
	z.leavers = z.leavers[n:]
	for _, a := range leavers {
		if z.byID[a.id] != a || !z.present(s, a) {
			s.leaving.Add(-1)
			continue
		}
		data, err := z.save(s, a)
		if err != nil {
			a.target = ""
			s.leaving.Add(-1)
			z.fail(a.id, fmt.Errorf("%w, since it cannot be saved: %w", ErrRefused, err))
			continue
		}
		z.evict(a)
		z.counts.departures.Add(1)
		s.enqueue(&write{kind: offer, entry: a.entry, peer: a.target, data: data})
	}
}

// admit makes members of some of the agents whose records the session has claimed.
func (z *Zone) admit(s *session) {
	claims := s.arrivals.take(batch)
	if len(claims) == 0 {
		return
	}
	s.arriving.Add(int64(-len(claims)))
	earliest := uint64(math.MaxUint64)
	for _, w := range claims {
		if w.cause == Returned {
			z.fail(w.id, refused(w.peer, w.refusal))
		}
		if a, err := z.arrive(s, w); err != nil {
			z.refuse(s, w, err)
		} else {
			earliest = min(earliest, a.heard)
		}
	}
	if read, _ := s.mail.places(); s.mail.rewind(earliest) {
		// The mailbox no longer says how far the others have heard.
		for _, a := range z.seats {
			if a != nil && a.arrived != z.frame {
				a.heard = max(a.heard, read)
			}
		}
	}
}

func (z *Zone) arrive(s *session, w *write) (*agent, error) {
	r, err := decodeRecord(w.data)
	if err != nil {
		return nil, err
	}
	h, err := z.crowd.Spawn(r.seed)
	if err != nil {
		return nil, err
	}
	a := &agent{entry: w.entry, handle: h, heard: r.heard, arrived: z.frame}
	z.seat(s, a) // first, so that its brain can refer to itself
	if err := z.load(Arrival{ID: w.id, Handle: h, Data: r.data, Cause: w.cause, From: w.peer}, r.member); err != nil {
		z.unseat(a)
		return nil, err
	}
	return a, nil
}

// load gives a new member its saved brain, if it has one, and has the game make its agent.
func (z *Zone) load(arrival Arrival, saved []byte) (err error) {
	defer catch(&err)
	var member crowd.Save
	if len(saved) == 0 {
		arrival.Cause = Spawned
	} else if err = member.UnmarshalBinary(saved); err == nil {
		arrival.Report, err = z.crowd.LoadMember(arrival.Handle, member, z.codecs...)
	}
	if err == nil {
		err = z.game.Arrive(arrival)
	}
	if err == nil {
		z.counts.arrivals[arrival.Cause].Add(1)
	}
	return err
}

// refuse disposes of an agent that the session owns and cannot run.
func (z *Zone) refuse(s *session, w *write, why error) {
	switch w.cause {
	case Spawned:
		z.fail(w.id, fmt.Errorf("it is not spawned: %w", why))
		s.enqueue(&write{kind: removal, entry: w.entry})
	case HandedOff:
		refusal := "it refused: " + why.Error()
		s.leaving.Add(1)
		s.enqueue(&write{kind: offer, entry: w.entry, peer: w.peer, data: w.data, refusal: refusal[:min(len(refusal), maxRefusal)]})
	default:
		z.setAside(w.id, why)
		s.enqueue(&write{kind: release, entry: w.entry, data: w.data})
	}
}

func (z *Zone) seat(s *session, a *agent) {
	i := a.handle.Index()
	for len(z.seats) <= i {
		z.seats = append(z.seats, nil)
	}
	if old := z.seats[i]; old != nil {
		z.present(s, old) // it is not
	}
	if old := z.byID[a.id]; old != nil {
		z.evict(old) // its record was changed from outside, and this is what that made of it
	}
	z.seats[i], z.byID[a.id] = a, a
	z.counts.agents.Add(1)
}

// unseat forgets an agent, and drops its member if it has one.
func (z *Zone) unseat(a *agent) {
	if z.crowd.Has(a.handle) {
		z.errs.add(z.crowd.Drop(a.handle))
	}
	if z.byID[a.id] == a {
		z.seats[a.handle.Index()] = nil
		delete(z.byID, a.id)
		z.counts.agents.Add(-1)
	}
}

// present reports whether an agent is still in the crowd. If the game has removed it, so is its record.
func (z *Zone) present(s *session, a *agent) bool {
	if z.crowd.Has(a.handle) {
		return true
	}
	z.unseat(a)
	s.enqueue(&write{kind: removal, entry: a.entry})
	return false
}

// evict has an agent leave.
func (z *Zone) evict(a *agent) {
	if err := z.leave(a.handle); err != nil {
		z.fail(a.id, err)
	}
	z.unseat(a)
}

func (z *Zone) leave(h crowd.Handle) (err error) {
	defer catch(&err)
	if z.crowd.Has(h) {
		z.game.Leave(h)
	}
	return nil
}

func (z *Zone) evictAll() (n int) {
	n = len(z.byID)
	for i := 0; len(z.byID) > 0; i++ {
		if a := z.seats[i]; a != nil {
			z.evict(a)
		}
	}
	z.leavers = nil
	return n
}
