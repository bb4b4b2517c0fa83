package bt

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Wait succeeds once d of game time has passed. It counts none of the frame in
// which it starts, and stands still while it is suspended.
func Wait[A any](d time.Duration) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		timer := brain.Reserve[brain.Timer](b, "timer")
		return claim(b, run.Claims{NeverFails: true, Finishes: true}, brain.Node[A]{
			Kind: "wait", Params: []brain.Param{durationParam(b, "duration", d)},
			Update: func(c *brain.Context[A]) brain.Status { return succeedIf(c.Elapsed(*timer.Get(c)) >= d) },
		})
	})
}

// RandomWait is a [Wait] for a time between least and most, both included, which
// it draws from the brain's generator at the start of each run.
func RandomWait[A any](least, most time.Duration) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		params := []brain.Param{durationParam(b, "minimum", least), durationParam(b, "maximum", most)}
		if most < least {
			b.Errorf("the minimum, %v, is more than the maximum, %v; swap them", least, most)
		}
		timer, drawn := brain.Reserve[brain.Timer](b, "timer"), brain.Reserve[time.Duration](b, "duration")
		return claim(b, run.Claims{NeverFails: true, Finishes: true}, brain.Node[A]{
			Kind: "random wait", Params: params,
			Start: func(c *brain.Context[A]) {
				// The max keeps the widest range of all from overflowing.
				choices := int64(max(most-least, most-least+1))
				*drawn.Get(c) = least + time.Duration(c.Rand().Int64N(choices))
			},
			Update: func(c *brain.Context[A]) brain.Status { return succeedIf(c.Elapsed(*timer.Get(c)) >= *drawn.Get(c)) },
			Check: func(c *brain.Context[A]) error {
				d := drawn.Get(c)
				if patched(c) {
					*d = min(max(*d, least), most)
				}
				if *d < least || *d > most {
					return fmt.Errorf("it is waiting for %v, which is not between %v and %v; if those have changed, use Migrate", *d, least, most)
				}
				return nil
			},
		})
	})
}

// WaitUntil tests cond each frame, from its first, and succeeds when that holds.
func WaitUntil[A any](cond brain.Condition[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		test := b.Add(cond)
		return claim(b, run.Claims{NeverFails: true}, brain.Node[A]{
			Kind:   "wait until",
			Update: func(c *brain.Context[A]) brain.Status { return succeedIf(c.Run(test) == brain.Success) },
		})
	})
}

func succeedIf(done bool) brain.Status {
	if done {
		return brain.Success
	}
	return brain.Running
}
