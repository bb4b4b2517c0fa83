package run

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// Forever is how long a node is idle that only an event can give something to do.
const Forever time.Duration = math.MaxInt64

// Unrest is what keeps a brain from being idle: a node, if that is not negative, and why.
type Unrest struct {
	In   *Guest
	Node int32
	Why  error
}

// Restless returns zero, for the IdleFor of the current node, and gives the reason
// if anyone is asking for that. The format takes the name, unless that is empty.
func (s *State) Restless(format, name string) time.Duration {
	if x := s.Extra; x != nil && x.Unrest != nil && x.Unrest.Why == nil {
		if *x.Unrest = (Unrest{s.Guest(), s.Node, errors.New(format)}); name != "" {
			x.Unrest.Why = fmt.Errorf(format, name)
		}
	}
	return 0
}

// IdleFor returns for how long Updates would only advance the clock and count frames.
// It is a call by the game, whose caller must defer [Leave].
func IdleFor(s *State) (d time.Duration) {
	s.Flags |= Busy
	if d = Forever; s.Flags != Busy || !s.Running(0) {
		s.Node = -1
		d = engineIdleFor(s)
	}
	lane := s.Lane
	if lane != nil {
		lane.ReadBoard = false
	}
	if d > 0 {
		d = min(d, nodesIdleFor(s))
	}
	if s.Node = -1; lane != nil && lane.ReadBoard {
		d = s.Restless("an IdleFor reads a shared variable or a pool, which could change while it slept", "")
	}
	if s.Node, s.Flags = 0, s.Flags&^Busy; s.Flags&(Faulted|Queued|StopAsked) != 0 {
		return 0
	}
	return d
}

// WhyAwake returns what keeps a brain from sleeping, if anything does.
func WhyAwake(s *State) (unrest Unrest) {
	s.Extend().Unrest = &unrest
	defer func() { s.Extra.Unrest = nil }()
	defer Leave(s)
	if IdleFor(s) > 0 && s.Lane != nil {
		if why := s.Lane.Block.(Namer).WhyAwake(s); why != "" {
			return Unrest{Node: -1, Why: errors.New(why)}
		}
	}
	return unrest
}

// engineIdleFor answers for what the engine does in a frame, apart from running nodes.
func engineIdleFor(s *State) time.Duration {
	switch {
	case !s.Running(0):
		return s.Restless("its root is not running, and starts on the next update", "")
	case s.Flags&Observed != 0:
		return s.Restless("it has an observer, which is told of every frame", "")
	case s.Flags&Overridden != 0:
		return s.Restless("it has overrides", "")
	case s.Flags&(Faulted|Panicked) != 0:
		return s.Restless("it has a fault to report", "")
	case s.Flags&Awaiting != 0:
		return s.Restless("a node is waiting for a window to close", "")
	case s.Flags&Deferred != 0:
		if i := slices.IndexFunc(s.Mail.Held, s.mayBeOffered); i >= 0 {
			return s.Restless("the event %q is waiting for a window or a guard", s.Mail.Held[i].Name)
		}
	}
	if m := s.Mail; m != nil && len(m.Delayed) > 0 {
		if m.Delayed[0].Due <= s.Now {
			return s.Restless("the event %q is due", m.Delayed[0].Name)
		}
		return m.Delayed[0].Due - s.Now
	}
	return Forever
}

func (s *State) mayBeOffered(h Held) bool {
	defer s.Switch(s.Enter(h.In))
	return h.On != Kept || canHear(s, s.Prog.Keepers[h.By].Inside, h.Name)
}

// nodesIdleFor answers for the nodes of the current program, and for its guests.
func nodesIdleFor(s *State) time.Duration {
	prog, least := s.Prog, Forever
	for _, w := range prog.Watches {
		if s.Node = w.Node; w.Within.Slot == nil || s.Started(w.Within.Node) || *w.Since.In(s) != 0 {
			return s.Restless("it times a condition, which is tested in every frame", "")
		}
	}
	end := int32(len(prog.Nodes))
	for id := s.Next(0, end); id >= 0; id = s.Next(id+1, end) {
		s.Node = id
		switch idleFor := prog.Callbacks[id].IdleFor; {
		case s.Suspended(id):
			if prog.PollsSuspended.Has(id) && !prog.Guests.Has(id) {
				return s.Restless("it tests its forced transitions while it is suspended", "")
			}
		case idleFor == nil:
			return s.Restless("it does not say when it is next due", "")
		default:
			rand, flags := s.Rand, s.Flags
			if least = min(least, idleFor(s)); s.Rand != rand || s.Flags&^flags&Queued != 0 {
				return meddled(s, rand)
			} else if least <= 0 {
				return s.Restless("it has something to do in the next frame", "")
			}
		}
		if prog.Guests != nil {
			if inGuest(s, id, func() { least = min(least, nodesIdleFor(s)) }); least <= 0 {
				return 0
			}
		}
	}
	return least
}

// meddled reports an IdleFor that has drawn or sent, which a brain that is never asked would not have.
func meddled(s *State, rand uint64) time.Duration {
	did := "sent an event"
	if s.Rand != rand {
		did, s.Rand = "drew a random number", rand
	}
	faultf(s, "its IdleFor %s, and must change nothing; do that in Start or Update", did)
	return s.Restless("it has a fault to report", "")
}
