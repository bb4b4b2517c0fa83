package crowd

import (
	"time"

	"github.com/wits/wits/internal/part"
	"github.com/wits/wits/internal/run"
)

func init() { part.SeatsOf = func(crowd any) part.Seats { return asSeats{crowd.(anyCrowd).erased()} } }

// asSeats is a crowd as package profile sees it.
type asSeats struct{ c *core }

func (s asSeats) Seats() (n int, prog *run.Program, err error) {
	if err := s.c.ready(runningRequests); err != nil {
		return 0, nil, err
	}
	return s.c.used, s.c.program(), nil
}

func (s asSeats) StateAt(index int) *run.State {
	if m := s.c.at(index); m.in(m.live) {
		return m.state()
	}
	return nil
}

func (s asSeats) HandleAt(index int) uint64 { return uint64(s.c.at(index).handle()) }

func (s asSeats) SampleBy(sampler part.Sampler) { s.c.sampler = sampler }

func (s asSeats) DueAt(index int) *run.State {
	if z := &s.c.sleep; z.clock != nil && z.due[index/blockSize][index%blockSize] > z.clock.Now+s.c.shift.dt {
		return nil
	}
	return s.StateAt(index)
}

// offerSamples comes when it is known who is due in a frame, and before any has its turn.
func (c *core) offerSamples(dt time.Duration) {
	if c.sampler != nil {
		c.shift.dt = dt
		c.sampler.Pick(c.used, asSeats{c})
	}
}
