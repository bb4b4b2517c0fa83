package bt

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
)

// Cooldown runs child and gives its result. For d after child succeeds, it fails
// without running child. A failure or an abort does not arm it.
//
// It keeps a deadline on the agent's clock, so it cools whether or not its
// branch runs, and while the agent is suspended. See [ResetOnLeaving] for one
// that is ready whenever its branch is entered.
func Cooldown[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return cooldown("cooldown", brain.Success, d, child)
}

// CooldownOnFailure is a [Cooldown] that is armed when child fails instead: a
// blacklist, which keeps a selector from trying a locked door on every frame.
func CooldownOnFailure[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return cooldown("cooldown on failure", brain.Failure, d, child)
}

// CooldownOnEnd is a [Cooldown] that is armed however child's run ends, an abort
// included, so that a move that was cut short is not tried again at once.
func CooldownOnEnd[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return cooldown("cooldown on end", 0, d, child)
}

// deadline is the time on the agent's clock from which a cooldown is ready.
type deadline time.Duration

// cooldown makes one that is armed by a result, or by any end if that is zero.
func cooldown[A any](kind string, armedBy brain.Status, d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		params := []brain.Param{durationParam(b, "duration", d)}
		body, ready := b.Add(child), brain.Remember[deadline](b, "ready at")
		fromNow := func(c *brain.Context[A]) deadline { return deadline(c.Now() + min(d, math.MaxInt64-c.Now())) }
		n := brain.Node[A]{
			Kind: kind, Params: params,
			Update: func(c *brain.Context[A]) brain.Status {
				at := ready.Get(c)
				if *at > deadline(c.Now()) && entering(c, body) {
					*at = min(*at, fromNow(c)) // a reload may have shortened d
					if c.Observed() {
						decline(c, "cooling down, with "+(time.Duration(*at)-c.Now()).String()+" left")
					}
					return brain.Failure
				}
				status := c.Run(body)
				if status == armedBy || armedBy == 0 && status != brain.Running {
					*at = fromNow(c)
				}
				return status
			},
		}
		if armedBy == 0 {
			n.Unwind = func(c *brain.Context[A]) {
				if c.Running(body) {
					*ready.Get(c) = fromNow(c)
				}
			}
		}
		return claim(b, refusing(b, body), n)
	})
}
