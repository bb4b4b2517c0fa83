package zone

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// A hand-off is one write. The source stops the agent, and sends the target its record and the
// revision that is stored. The target claims it by a write that expects that revision. A source that
// does not hear so claims it back in the same way, and JetStream lets just one of the two land.
// So the stored record always names a zone that answers for the agent, whoever dies and when.

// offers is a session's part in hand-offs.
type offers struct {
	sub *nats.Subscription

	mu     sync.Mutex
	failed map[string]failure // by the target's name
}

// failure is why an offer came to nothing. Until it is old, more agents are not stopped to try the same.
type failure struct {
	err   error
	until time.Time
}

// blocked returns the reason not to hand agents to a zone just now, or nil.
func (o *offers) blocked(to string) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if f, ok := o.failed[to]; ok && time.Now().Before(f.until) {
		return f.err
	}
	return nil
}

func (o *offers) block(to string, f failure) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.failed == nil {
		o.failed = map[string]failure{}
	}
	now := time.Now()
	maps.DeleteFunc(o.failed, func(_ string, old failure) bool { return now.After(old.until) })
	o.failed[to] = f
}

func refused(by, why string) error { return fmt.Errorf("%w: zone %q: %s", ErrRefused, by, why) }

// sendOffers begins to offer agents to their targets, several to a message.
func (s *session) sendOffers(writes []*write) {
	byTarget := map[string][]*write{}
	for _, w := range writes {
		byTarget[w.peer] = append(byTarget[w.peer], w)
	}
	for to, rest := range byTarget {
		for len(rest) > 0 {
			n, size := 1, offerSize(rest[0])
			for ; n < min(len(rest), batch, s.options.Queue) && size+offerSize(rest[n]) <= s.maxRecord; n++ {
				size += offerSize(rest[n])
			}
			some := rest[:n]
			s.tasks.Go(func() { s.sendOffer(to, some, size) })
			rest = rest[n:]
		}
	}
}

func (s *session) sendOffer(to string, writes []*write, size int) {
	ctx, cancel := context.WithTimeout(s.ctx, s.options.Lease/4)
	defer cancel()
	var why string
	switch reply, err := s.conn.RequestWithContext(ctx, s.offer+to, encodeOffer(s.options.Name, writes, size)); {
	case errors.Is(err, nats.ErrNoResponders):
		why = "no zone of that name is connected"
	case err != nil:
		why = "it did not answer: " + err.Error()
	default:
		why = string(reply.Data)
	}
	if why != "" {
		s.offers.block(to, failure{refused(to, why), time.Now().Add(s.options.beat())})
		s.arriving.Add(int64(len(writes))) // their own zone always has room for them
		for _, w := range writes {
			w.kind, w.cause, w.refusal = claim, Returned, why
		}
		if !s.commit(writes) {
			return
		}
	}
	s.leaving.Add(int64(-len(writes)))
	s.unsettled.Add(int64(-len(writes)))
}

// acceptOffers claims what other zones offer. The answer is empty if no agent is still the source's.
func (s *session) acceptOffers() {
	defer s.unsettled.Add(-1)
	defer func() { _ = s.offers.sub.Unsubscribe() }() // it fails only if that is done already
	for {
		msg, err := s.offers.sub.NextMsgWithContext(s.ctx)
		if errors.Is(err, nats.ErrSlowConsumer) {
			continue // the sources of what was dropped take it back
		} else if err != nil {
			return
		}
		answer := func(why string) { _ = msg.Respond([]byte(why)) } // the source copes with none
		switch claims, err := decodeOffer(msg.Data); {
		case err != nil:
			answer("it cannot read the offer: " + err.Error())
		case !s.holds():
			answer("it does not hold its lease")
		case !s.reserve(&s.arriving, len(claims)):
			answer("its queue of arrivals is full")
		default:
			s.unsettled.Add(1)
			s.tasks.Go(func() {
				defer s.unsettled.Add(-1)
				if !s.commit(claims) {
					return
				}
				for _, w := range claims {
					if w.err != nil && !errors.Is(w.err, errLost) {
						answer(w.err.Error())
						return
					}
				}
				answer("")
			})
		}
	}
}
