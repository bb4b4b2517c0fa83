package bt

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Timeout runs child for at most d of game time. When time is up, it aborts
// child and fails, without waiting for a window and without updating child in
// that frame. Its time stands still while it is suspended.
func Timeout[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](timeout{erased.Fixed(d), erased.BehaviourOf(child)})
}

// TimeoutFrom is [Timeout] for a time that it reads as each run starts.
func TimeoutFrom[A any](d brain.Amount[A, time.Duration], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](timeout{erased.From(d), erased.BehaviourOf(child)})
}

type timeout struct {
	d     duration
	child erased.Behaviour
}

func (t timeout) Build(b *erased.Builder) erased.Node {
	d, params := durationOf(b, "duration", t.d)
	body, timer := b.Add(t.child), brain.Reserve[brain.Timer](b, "timer")
	claims := refusing(b, body)
	claims.Finishes = true
	return claim(b, skipsWith(b, body, passing(b, body, claims)), erased.Node{
		Kind: "timeout", Params: params,
		Refuses: func(c *erased.Context) bool { return d.Is(0) || c.Refuses(body) },
		IdleFor: func(c *erased.Context) time.Duration {
			return min(erased.WhileChildRuns(c), d.Left(c, c.Elapsed(*timer.Get(c))))
		},
		Update: func(c *erased.Context) brain.Status {
			if most := d.Get(c); c.Elapsed(*timer.Get(c)) >= most {
				if c.Observed() {
					decline(c, "timed out after "+most.String())
				}
				return brain.Failure
			}
			return c.Run(body)
		},
	})
}

// Delay waits for d of game time, as [Wait] does, and starts child in the frame
// in which that ends. It gives child's result.
func Delay[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](delay{erased.Fixed(d), erased.BehaviourOf(child)})
}

// DelayFrom is [Delay] for a time that it reads as each run starts.
func DelayFrom[A any](d brain.Amount[A, time.Duration], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](delay{erased.From(d), erased.BehaviourOf(child)})
}

type delay struct {
	d     duration
	child erased.Behaviour
}

func (w delay) Build(b *erased.Builder) erased.Node {
	d, params := durationOf(b, "duration", w.d)
	body, timer := b.Add(w.child), brain.Reserve[brain.Timer](b, "timer")
	digestLast(b, func(c *erased.Context) time.Duration { return min(c.Elapsed(*timer.Get(c)), d.Peek(c)) })
	return claim(b, skipsWith(b, body, outcomes(b, body)), erased.Node{
		Kind: "delay", Params: params,
		Refuses: func(c *erased.Context) bool { return d.Is(0) && c.Refuses(body) },
		IdleFor: func(c *erased.Context) time.Duration {
			return max(erased.WhileChildRuns(c), d.Left(c, c.Elapsed(*timer.Get(c))))
		},
		Update: func(c *erased.Context) brain.Status {
			if entering(c, body) && c.Elapsed(*timer.Get(c)) < d.Get(c) {
				return brain.Running
			}
			return c.Run(body)
		},
	})
}

// digestLast gives the slot that was reserved last a [run.Slot.Digest] of one time.
func digestLast(b *erased.Builder, read func(*erased.Context) time.Duration) {
	run.DraftOf(b).Last().Digest = func(s *run.State, d *run.Digest) { d.Time(read(erased.ContextOf(s)), run.Forever) }
}

// Unpaused has the timers of one node go on while it is suspended: those of a [Wait], a
// [Delay], a [Timeout], a [RepeatEvery] or a task. The node still acts only once it has
// resumed, and the nodes beneath it are as they were.
//
//	bt.Unpaused(bt.Delay(3*time.Minute, enrage))
func Unpaused[A any](node brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](unpaused{erased.BehaviourOf(node)})
}

type unpaused struct{ node erased.Behaviour }

func (u unpaused) Build(b *erased.Builder) erased.Node {
	draft := run.DraftOf(b)
	before, timed := len(draft.Slots), false
	n := b.Inline(u.node)
	for _, slot := range draft.Slots[before:] {
		if timers, _ := slot.Type.Find(value.For[brain.Timer]()); slot.Host == draft.Node && slot.Life == run.PerRun && len(timers) > 0 {
			slot.Unpaused, timed = true, true
		}
	}
	if !timed || draft.Self().Latches {
		b.Errorf("it is unpaused, and is no node with a timer of its own; put that directly round a wait, a delay or a timeout, or on a transition")
	}
	n.Params = append(n.Params, brain.Param{Name: "timers", Value: "unpaused"})
	return n
}

// Service runs child, and gives its result. Alongside it runs work: first on
// entry, before child, and then whenever interval has passed since work last
// started. An interval of zero means every frame.
//
// The result of work is ignored. If it takes several frames, it goes on beside
// child and is not started again meanwhile. When child finishes, work is
// aborted; if it has an open window, the result waits for that to close.
func Service[A any](interval time.Duration, work, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](service{interval, erased.BehaviourOf(work), erased.BehaviourOf(child)})
}

type service struct {
	interval time.Duration
	work     erased.Behaviour
	child    erased.Behaviour
}

func (s service) Build(b *erased.Builder) erased.Node {
	params := []brain.Param{durationParam(b, "interval", s.interval)}
	side, body := b.Add(s.work), b.Add(s.child)
	infoOf(b, side).Concurrent = true
	warnOfPauses(b, infoOf(b, body).Windowed)
	timer := brain.Reserve[brain.Timer](b, "timer")
	digestLast(b, func(c *erased.Context) time.Duration { return min(c.Elapsed(*timer.Get(c)), s.interval) })
	outcome := brain.Reserve[brain.Status](b, "outcome")
	return claim(b, outcomes(b, body), erased.Node{
		Kind: "service", Params: params,
		Update: func(c *erased.Context) brain.Status {
			result, since := outcome.Get(c), timer.Get(c)
			switch {
			case *result != 0:
				if c.Hold(side) {
					c.Run(side)
				}
			case c.Running(side):
				c.Run(side)
			case entering(c, body) || !entering(c, side) || c.Elapsed(*since) >= s.interval:
				c.Restart(since)
				c.Run(side)
			}
			if *result == 0 {
				status := c.Run(body)
				if status == brain.Running {
					return status
				}
				*result = status
			}
			if !c.TryAbort(side) {
				return brain.Running
			}
			return *result
		},
		Check: func(c *erased.Context) error { return checkResult(*outcome.Get(c)) },
		IdleFor: func(c *erased.Context) time.Duration {
			if *outcome.Get(c) != 0 || !c.Running(body) {
				return 0
			}
			return max(erased.IdleIf(c.Running(side)), s.interval-c.Elapsed(*timer.Get(c)))
		},
	})
}
