package async

import (
	"runtime"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// ticket returns that of the run, or nil.
func (n *node) ticket(s *run.State) *ticket {
	client, life := clientOf(s)
	return client.find(id{life, *n.header.In(s)})
}

// idleFor sets an alarm for the frame on which the result can arrive.
func (n *node) idleFor(c *erased.Context) time.Duration {
	s := run.Of(c)
	alarm := s.Alarm()
	if alarm.Clock == nil {
		return s.Restless("only a crowd that sleeps can be told when its job is done", "")
	}
	t := n.ticket(s)
	switch {
	case t == nil || !n.suits(t.handler) || !t.admitted || t.putOff || t.attempt.abandoned():
		return 0
	case runtime.GOARCH == "wasm":
		return s.Restless("it lets its job have the one thread in every frame", "")
	case !n.Fixed:
		return erased.IdleIf(t.arrived == 0 && t.attempt.ringWhenFinished(alarm))
	}
	left := t.Asked + int64(n.Frames) - s.Frame
	if left <= 0 {
		return 0 // its alarm rang while it was suspended
	}
	// In a frame the brain has counted it, and the crowd has not.
	at := alarm.Clock.Frame + left
	if s.Lane.Postponing {
		at++
	}
	if t.alarmAt != at {
		t.alarmAt = at
		alarm.RingAt(at)
	}
	return brain.UntilEvent
}

// catchUp notes that the frames which a brain has slept through found no result.
func (n *node) catchUp(s *run.State) {
	if t := n.ticket(s); t != nil {
		t.seen = max(t.seen, s.Frame)
	}
}

// ringWhenFinished reports false if the attempt has finished already.
func (a *attempt) ringWhenFinished(alarm run.Alarm) bool {
	p := a.handler.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	a.alarm = alarm
	return !a.finished()
}
