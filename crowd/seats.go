package crowd

import (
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
