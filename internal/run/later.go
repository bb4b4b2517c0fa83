package run

import (
	"math"
	"slices"
	"sort"
	"time"
)

// Delayed is an event that is to be sent at a time on the agent's clock.
type Delayed struct {
	Offer
	Due time.Duration
}

// SendAfter is brain.Context.SendAfter.
func (s *State) SendAfter(d time.Duration, e Event) {
	m := s.Post()
	switch {
	case e.Name == "":
		s.Fault(s.Node, ErrNoEventName)
	case len(m.Delayed) >= MaxEvents:
		faultf(s, "cannot send %q: %d delayed events are waiting already; cancel one before sending it again", e.Name, MaxEvents)
	default:
		s.Schedule(Delayed{Offer{Name: e.Name, Value: e.Value, Scope: Everywhere}, s.Now + min(max(d, 0), math.MaxInt64-s.Now)})
	}
}

// Schedule adds a delayed event, behind those that are due no later.
func (s *State) Schedule(e Delayed) {
	m := s.Post()
	m.Delayed = slices.Insert(m.Delayed, sort.Search(len(m.Delayed), func(i int) bool { return m.Delayed[i].Due > e.Due }), e)
	s.Flags |= Timed
}

// CancelSend is brain.Context.CancelSend.
func (s *State) CancelSend(pattern string) {
	prefix, ok := Prefix(pattern)
	switch {
	case pattern == "":
		s.Fault(s.Node, ErrNoEventName)
	case !ok:
		faultf(s, "cannot cancel %q, which has a * inside; %s", pattern, PatternRemedy)
	case s.Mail != nil:
		s.Mail.Delayed = slices.DeleteFunc(s.Mail.Delayed, func(e Delayed) bool { return Matches(prefix, e.Name) })
		s.recountTimed()
		// One that has come due may be waiting for a window, or be kept.
		for i, h := range slices.Backward(s.Mail.Held) {
			if Matches(prefix, h.Name) {
				s.removeHeld(i)
			}
		}
	}
}

// DropDelayed forgets the delayed events.
func (s *State) DropDelayed() {
	if m := s.Mail; m != nil {
		clear(m.Delayed)
		m.Delayed = m.Delayed[:0]
	}
	s.recountTimed()
}

func (s *State) recountTimed() {
	if s.Flags &^= Timed; s.Prog.Watches != nil || s.Mail != nil && len(s.Mail.Delayed) > 0 {
		s.Flags |= Timed
	} else if s.Prog.Sites != nil || s.Prog.Entry != nil {
		was := s.Home()
		EachRunning(s, StartWatches)
		s.Switch(was)
	}
}

// sendDue delivers the delayed events that are due as a frame begins, each with all
// that it causes, so that one can cancel the next. Those that they send with no delay
// come behind them, and wait for the next frame.
func sendDue(s *State) {
	m := s.Mail
	if m == nil {
		return
	}
	due := sort.Search(len(m.Delayed), func(i int) bool { return m.Delayed[i].Due > s.Now })
	for ; due > 0 && len(m.Delayed) > 0 && m.Delayed[0].Due <= s.Now && s.Flags&StopAsked == 0; due-- {
		e := m.Delayed[0]
		m.Delayed = slices.Delete(m.Delayed, 0, 1)
		s.recountTimed()
		Receive(s, Event{e.Name, e.Value})
		drain(s)
	}
}
