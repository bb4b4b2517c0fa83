package run

import (
	"slices"
	"sync"
	"time"
)

// While a brain is Asleep, its Now and Frame are what must be added to those of its
// crowd's [Clock]. So it keeps time untouched, and needs no memory for that.

// Clock counts the frames that a crowd has finished, and has the alarms of its sleepers.
// Restoring the crowd leaves it alone. It refers to no member, so a job that has an
// [Alarm] does not keep a crowd from being collected.
type Clock struct {
	Now   time.Duration
	Frame int64

	mu     sync.Mutex
	alarms []alarm
}

type alarm struct {
	member int
	frame  int64
}

// TakeAlarms visits the members whose alarms ring in the frame that is beginning.
func (c *Clock) TakeAlarms(visit func(member int)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alarms = slices.DeleteFunc(c.alarms, func(a alarm) bool {
		rings := a.frame <= c.Frame+1
		if rings {
			visit(a.member)
		}
		return rings
	})
}

// Alarm has a member of a crowd updated, whether or not it is asleep. Any goroutine may use one.
type Alarm struct {
	Clock  *Clock // nil if the brain cannot sleep
	member int
}

// Alarm returns the brain's.
func (s *State) Alarm() Alarm {
	if l := s.Lane; l != nil && l.Clock != nil {
		return Alarm{l.Clock, l.First + l.Brains.IndexOf(s)}
	}
	return Alarm{}
}

// RingAt sets it for a frame of its Clock, or for the next if that has begun.
func (a Alarm) RingAt(frame int64) {
	if c := a.Clock; c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.alarms = append(c.alarms, alarm{a.member, frame})
	}
}

// Wake has a brain that is asleep catch up, and be updated in the next frame. It comes
// before anything reads the clock, or changes what a node is waiting for.
func (s *State) Wake() {
	if s.Flags&Asleep != 0 && s.Lane != nil { // without a lane, the bit is Patched
		CatchUp(s)
		s.Alarm().RingAt(0)
	}
}

// Sleep makes an idle brain follow its crowd's clock, from a time and a frame of that.
func Sleep(s *State, now time.Duration, frame int64) {
	s.Now, s.Frame, s.Flags = s.Now-now, s.Frame-frame, s.Flags|Asleep
}

// CatchUp leaves a brain that is asleep as the frames that it has missed would have.
func CatchUp(s *State) {
	clock := s.Lane.Clock
	s.Now, s.Frame, s.Flags = s.Now+clock.Now, s.Frame+clock.Frame, s.Flags&^Asleep
	if s.Prog.CatchUps != nil || s.Prog.Sites != nil {
		EachRunning(s, catchUpRuns)
	}
}

// OnCatchUp is for a node whose Update notes the frame even while it is idle. [CatchUp]
// calls it, with no agent, if it is running and not suspended.
func (d *Draft) OnCatchUp(call func(*State)) {
	hook := Hook{d.Node, call}
	d.Finish = append(d.Finish, func(p *Program) { p.CatchUps = append(p.CatchUps, hook) })
}

func catchUpRuns(s *State) {
	for _, hook := range s.Prog.CatchUps {
		if s.Started(hook.Node) && !s.Suspended(hook.Node) {
			callAs(s, hook.Node, hook.Call)
		}
	}
}
