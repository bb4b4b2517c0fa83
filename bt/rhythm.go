package bt

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// RepeatEvery starts child at once and then on every beat of a period, whatever its
// results, until it is aborted. The beats keep time, so a period of 100 ms gives 600
// a minute at any frame rate of 10 Hz or more. They stand still while it is suspended.
//
// It starts child at most once a frame. After a hitch, or a run that outlasts the
// period, it starts child once for all the beats that have passed, and the next
// beat comes when it would have anyway. A period of zero is every frame.
func RepeatEvery[A any](period time.Duration, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](rhythm{erased.Fixed(period), erased.BehaviourOf(child)})
}

// RepeatEveryFrom is [RepeatEvery] with a period that it reads on each beat, for the next.
func RepeatEveryFrom[A any](period brain.Amount[A, time.Duration], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](rhythm{erased.From(period), erased.BehaviourOf(child)})
}

type rhythm struct {
	period duration
	child  erased.Behaviour
}

func (r rhythm) Build(b *erased.Builder) erased.Node {
	period, params := durationOf(b, "period", r.period)
	body := b.Add(r.child)
	if !infoOf(b, body).Windowed {
		warnOfPauses(b, false)
	}
	timer := brain.Reserve[brain.Timer](b, "timer")
	digestLast(b, func(c *erased.Context) time.Duration {
		elapsed, d := c.Elapsed(*timer.Get(c)), period.Peek(c)
		return min(elapsed, d+elapsed%max(d, 1)) // a beat that is late is late by any number of periods
	})
	begun := brain.Reserve[bool](b, "begun")
	// onBeat reports whether a beat has come, and if so moves the timer on to the latest.
	onBeat := func(c *erased.Context) bool {
		if *begun.Get(c) {
			elapsed, d := c.Elapsed(*timer.Get(c)), period.Get(c)
			if elapsed < d {
				return false
			}
			if c.Restart(timer.Get(c)); d > 0 {
				*erased.MarkOf(timer.Get(c)) -= elapsed % d
				if missed := elapsed/d - 1; missed > 0 && c.Observed() {
					c.Report(0, brain.Record{Kind: brain.Noted, Label: "beats", Text: fmt.Sprintf("it was late, and left out %d", missed)})
				}
			}
		}
		*begun.Get(c) = true
		period.Forget(c)
		period.Get(c)
		return true
	}
	return claim(b, endless, erased.Node{
		Kind: "repeat every", Params: params,
		IdleFor: func(c *erased.Context) time.Duration {
			return max(erased.WhileChildRuns(c), min(erased.IdleIf(*begun.Get(c)), period.Left(c, c.Elapsed(*timer.Get(c)))))
		},
		Update: func(c *erased.Context) brain.Status {
			if !entering(c, body) {
				if started := c.Running(body); c.Run(body) == brain.Running || !started {
					return brain.Running
				}
			}
			if onBeat(c) {
				c.Run(body)
			}
			return brain.Running
		},
	})
}
