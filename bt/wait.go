package bt

import (
	"fmt"
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Wait succeeds once d of game time has passed. It counts none of the frame in
// which it starts, and stands still while it is suspended.
func Wait[A any](d time.Duration) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](waiting{erased.Fixed(d)})
}

// WaitFrom is [Wait] for a time that it reads as each run starts. Here and in every
// node whose name ends in From, a negative amount counts as zero.
func WaitFrom[A any](d brain.Amount[A, time.Duration]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](waiting{erased.From(d)})
}

type waiting struct {
	d duration
}

func (w waiting) Build(b *erased.Builder) erased.Node {
	timer := brain.Reserve[brain.Timer](b, "timer")
	d, params := durationOf(b, "duration", w.d)
	return claim(b, run.Claims{NeverFails: true, Finishes: true}, erased.Node{
		Kind: "wait", Params: params,
		Update:  func(c *erased.Context) brain.Status { return succeedIf(c.Elapsed(*timer.Get(c)) >= d.Get(c)) },
		IdleFor: func(c *erased.Context) time.Duration { return d.Left(c, c.Elapsed(*timer.Get(c))) },
	})
}

// RandomWait is a [Wait] for a time between least and most, both included, which
// it draws from the brain's generator at the start of each run.
func RandomWait[A any](least, most time.Duration) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](randomWait{least, most})
}

type randomWait struct {
	least, most time.Duration
}

func (r randomWait) Build(b *erased.Builder) erased.Node {
	params := []brain.Param{durationParam(b, "minimum", r.least), durationParam(b, "maximum", r.most)}
	if r.most < r.least {
		b.Errorf("the minimum, %v, is more than the maximum, %v; swap them", r.least, r.most)
	}
	timer, drawn := brain.Reserve[brain.Timer](b, "timer"), brain.Reserve[time.Duration](b, "duration")
	return claim(b, run.Claims{NeverFails: true, Finishes: true}, erased.Node{
		Kind: "random wait", Params: params,
		Start: func(c *erased.Context) {
			// The min keeps the number of choices in the widest range within an int64.
			*drawn.Get(c) = run.Between(run.Of(c), r.least, r.least+min(r.most-r.least, math.MaxInt64-1))
		},
		Update:  func(c *erased.Context) brain.Status { return succeedIf(c.Elapsed(*timer.Get(c)) >= *drawn.Get(c)) },
		IdleFor: func(c *erased.Context) time.Duration { return *drawn.Get(c) - c.Elapsed(*timer.Get(c)) },
		Check: func(c *erased.Context) error {
			d := drawn.Get(c)
			if patched(c) {
				*d = min(max(*d, r.least), r.most)
			}
			if *d < r.least || *d > r.most {
				return fmt.Errorf("it is waiting for %v, which is not between %v and %v", *d, r.least, r.most)
			}
			return nil
		},
	})
}

// WaitUntil tests cond each frame, from its first, and succeeds when that holds.
func WaitUntil[A any](cond brain.Condition[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](waitUntil{erased.ConditionOf(cond)})
}

type waitUntil struct {
	cond erased.Condition
}

func (w waitUntil) Build(b *erased.Builder) erased.Node {
	test := b.Add(w.cond)
	return claim(b, run.Claims{NeverFails: true}, erased.Node{
		Kind:    "wait until",
		Update:  func(c *erased.Context) brain.Status { return succeedIf(c.Run(test) == brain.Success) },
		IdleFor: polling,
	})
}

func succeedIf(done bool) brain.Status {
	if done {
		return brain.Success
	}
	return brain.Running
}
