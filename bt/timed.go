package bt

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// Timeout runs child for at most d of game time. When time is up, it aborts
// child and fails, without waiting for a window and without updating child in
// that frame. Its time stands still while it is suspended.
func Timeout[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](timeout{d, erased.BehaviourOf(child)})
}

type timeout struct {
	d     time.Duration
	child erased.Behaviour
}

func (t timeout) Build(b *erased.Builder) erased.Node {
	params := []brain.Param{durationParam(b, "duration", t.d)}
	body, timer := b.Add(t.child), brain.Reserve[brain.Timer](b, "timer")
	claims, why := refusing(b, body), "timed out after "+t.d.String()
	claims.Finishes = true
	return claim(b, passing(b, body, claims), erased.Node{
		Kind: "timeout", Params: params,
		Refuses: func(c *erased.Context) bool { return t.d == 0 || c.Refuses(body) },
		Update: func(c *erased.Context) brain.Status {
			if c.Elapsed(*timer.Get(c)) >= t.d {
				decline(c, why)
				return brain.Failure
			}
			return c.Run(body)
		},
	})
}

// Delay waits for d of game time, as [Wait] does, and starts child in the frame
// in which that ends. It gives child's result.
func Delay[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](delay{d, erased.BehaviourOf(child)})
}

type delay struct {
	d     time.Duration
	child erased.Behaviour
}

func (w delay) Build(b *erased.Builder) erased.Node {
	params := []brain.Param{durationParam(b, "duration", w.d)}
	body, timer := b.Add(w.child), brain.Reserve[brain.Timer](b, "timer")
	return claim(b, outcomes(b, body), erased.Node{
		Kind: "delay", Params: params,
		Refuses: func(c *erased.Context) bool { return w.d == 0 && c.Refuses(body) },
		Update: func(c *erased.Context) brain.Status {
			if entering(c, body) && c.Elapsed(*timer.Get(c)) < w.d {
				return brain.Running
			}
			return c.Run(body)
		},
	})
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
	timer, outcome := brain.Reserve[brain.Timer](b, "timer"), brain.Reserve[brain.Status](b, "outcome")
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
	})
}
