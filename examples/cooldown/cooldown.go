// Package cooldown is a decorator written as a game would write one, with public
// packages alone. It makes the same calls as bt.Cooldown.
package cooldown

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

// Cooldown runs Child, and for Time after that succeeds it fails without running it.
type Cooldown[A any] struct {
	Time  time.Duration
	Child brain.Behaviour[A]
}

// Build gives each agent its own deadline, which is kept from run to run.
func (d Cooldown[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	child, readyAt := b.Add(d.Child), bt.Resettable[time.Duration](b, "ready at")
	left := func(c *brain.Context[A]) time.Duration { return *readyAt.Get(c) - c.Now() }
	return brain.Node[A]{
		Kind:    "cooldown",
		Params:  []brain.Param{{Name: "duration", Value: d.Time.String()}},
		Refuses: func(c *brain.Context[A]) bool { return left(c) > 0 || c.Refuses(child) },
		Update: func(c *brain.Context[A]) brain.Status {
			if left(c) > 0 && c.Current() != child {
				*readyAt.Get(c) = c.Now() + min(left(c), d.Time) // a reload may have shortened it
				if c.Observed() {
					c.Report(0, brain.Record{Kind: brain.Declined, Text: fmt.Sprintf("cooling down, with %v left", left(c))})
				}
				return brain.Failure
			}
			status := c.Run(child)
			if status == brain.Success {
				*readyAt.Get(c) = c.Now() + d.Time
			}
			return status
		},
	}
}
