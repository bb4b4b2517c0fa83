package bt

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Cooldown runs child and gives its result. For d after child succeeds, it fails
// without running child. A failure or an abort does not arm it.
//
// It keeps a deadline on the agent's clock, so it cools whether or not its
// branch runs, and while the agent is suspended. See [ResetOnLeaving] for one
// that is ready whenever its branch is entered.
func Cooldown[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](cooldown{"cooldown", brain.Success, erased.Fixed(d), erased.BehaviourOf(child)})
}

// CooldownOnFailure is a [Cooldown] that is armed when child fails instead: a
// blacklist, which keeps a selector from trying a locked door on every frame.
func CooldownOnFailure[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](cooldown{"cooldown on failure", brain.Failure, erased.Fixed(d), erased.BehaviourOf(child)})
}

// CooldownOnEnd is a [Cooldown] that is armed however child's run ends, an abort
// included, so that a move that was cut short is not tried again at once.
func CooldownOnEnd[A any](d time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](cooldown{"cooldown on end", 0, erased.Fixed(d), erased.BehaviourOf(child)})
}

// CooldownFrom is [Cooldown] for a time that it reads as child starts.
func CooldownFrom[A any](d brain.Amount[A, time.Duration], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](cooldown{"cooldown", brain.Success, erased.From(d), erased.BehaviourOf(child)})
}

// CooldownOnFailureFrom is [CooldownOnFailure] for a time that it reads as child starts.
func CooldownOnFailureFrom[A any](d brain.Amount[A, time.Duration], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](cooldown{"cooldown on failure", brain.Failure, erased.From(d), erased.BehaviourOf(child)})
}

// CooldownOnEndFrom is [CooldownOnEnd] for a time that it reads as child starts.
func CooldownOnEndFrom[A any](d brain.Amount[A, time.Duration], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](cooldown{"cooldown on end", 0, erased.From(d), erased.BehaviourOf(child)})
}

// deadline is the time on the agent's clock from which a cooldown is ready.
type deadline time.Duration

// cooldown is armed by a result, or by any end if that is zero.
type cooldown struct {
	kind    string
	armedBy brain.Status
	d       duration
	child   erased.Behaviour
}

func (cool cooldown) Build(b *erased.Builder) erased.Node {
	d, params := durationOf(b, "duration", cool.d)
	body, ready := b.Add(cool.child), Resettable[deadline](b, "ready at")
	digestLast(b, func(c *erased.Context) time.Duration { return time.Duration(*ready.Get(c)) - run.Of(c).Now })
	fromNow := func(c *erased.Context) deadline {
		now := run.Of(c).Now
		return deadline(now + min(d.Get(c), math.MaxInt64-now))
	}
	n := erased.Node{
		Kind: cool.kind, Params: params,
		IdleFor: func(c *erased.Context) time.Duration { return erased.IdleIf(c.Running(body) && d.Known(c)) },
		Update: func(c *erased.Context) brain.Status {
			at := ready.Get(c)
			if *at > deadline(run.Of(c).Now) && entering(c, body) {
				if !d.Varies {
					*at = min(*at, fromNow(c)) // a reload may have shortened d
				}
				if c.Observed() {
					decline(c, "cooling down, with "+(time.Duration(*at)-run.Of(c).Now).String()+" left")
				}
				return brain.Failure
			}
			d.Get(c)
			status := c.Run(body)
			if status == cool.armedBy || cool.armedBy == 0 && status != brain.Running {
				*at = fromNow(c)
			}
			return status
		},
	}
	if cool.armedBy == 0 {
		n.Unwind = func(c *erased.Context) {
			if c.Running(body) {
				*ready.Get(c) = fromNow(c)
			}
		}
	}
	n.Refuses = func(c *erased.Context) bool { return *ready.Get(c) > deadline(run.Of(c).Now) || c.Refuses(body) }
	return claim(b, passing(b, body, refusing(b, body)), n)
}
