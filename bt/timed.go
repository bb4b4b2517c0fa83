package bt

import (
	"time"

	"github.com/wits/wits/brain"
)

// Timeout runs child for at most d of game time. When time is up, it aborts
// child and fails, without waiting for a window and without updating child in
// that frame. Its time stands still while it is suspended.
func Timeout[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		params := []brain.Param{durationParam(b, "duration", d)}
		body, timer := b.Add(child), brain.Reserve[brain.Timer](b, "timer")
		claims, why := refusing(b, body), "timed out after "+d.String()
		claims.Finishes = true
		return claim(b, claims, brain.Node[A]{
			Kind: "timeout", Params: params,
			Update: func(c *brain.Context[A]) brain.Status {
				if c.Elapsed(*timer.Get(c)) >= d {
					decline(c, why)
					return brain.Failure
				}
				return c.Run(body)
			},
		})
	})
}

// Delay waits for d of game time, as [Wait] does, and starts child in the frame
// in which that ends. It gives child's result.
func Delay[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		params := []brain.Param{durationParam(b, "duration", d)}
		body, timer := b.Add(child), brain.Reserve[brain.Timer](b, "timer")
		return claim(b, outcomes(b, body), brain.Node[A]{
			Kind: "delay", Params: params,
			Update: func(c *brain.Context[A]) brain.Status {
				if entering(c, body) && c.Elapsed(*timer.Get(c)) < d {
					return brain.Running
				}
				return c.Run(body)
			},
		})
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
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		params := []brain.Param{durationParam(b, "interval", interval)}
		side, body := b.Add(work), b.Add(child)
		timer, outcome := brain.Reserve[brain.Timer](b, "timer"), brain.Reserve[brain.Status](b, "outcome")
		return claim(b, outcomes(b, body), brain.Node[A]{
			Kind: "service", Params: params,
			Update: func(c *brain.Context[A]) brain.Status {
				result, since := outcome.Get(c), timer.Get(c)
				switch {
				case *result != 0:
					if c.Hold(side) {
						c.Run(side)
					}
				case c.Running(side):
					c.Run(side)
				case entering(c, body) || !entering(c, side) || c.Elapsed(*since) >= interval:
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
			Check: func(c *brain.Context[A]) error { return checkResult(*outcome.Get(c)) },
		})
	})
}
