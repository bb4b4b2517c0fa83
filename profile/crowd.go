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
		if _, _, err := seats.Seats(); err == nil { // or else Update has the same error
			seats.SampleBy((*sampler)(p))
			defer seats.SampleBy(nil)
			defer p.end(p.begin())
		}
	}
	return c.Update(dt)
}

// sampler is a Profiler as a crowd sees it.
type sampler Profiler

// Pick implements [part.Sampler].
func (s *sampler) Pick(n int, seats part.Seats) { (*Profiler)(s).attach(n, seats.DueAt) }
