package profile

import (
	"time"

	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/part"
)

// Update calls the crowd's Update, samples its members' updates and events meanwhile, and
// returns its error. If p is nil, it only calls Update.
func Update[A any](p *Profiler, c *crowd.Crowd[A], dt time.Duration) error {
	if p != nil {
		seats := part.SeatsOf(c)
		if n, _, err := seats.Seats(); err == nil { // or else Update has the same error
			defer p.end(p.begin(n, seats.StateAt))
		}
	}
	return c.Update(dt)
}
