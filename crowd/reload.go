package crowd

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Report says what became of one member's state when it was moved to a changed
// definition.
type Report struct {
	Handle Handle
	brain.Report
}

// Reload moves every member onto another definition, in order, as
// [brain.Brain.Reload] does one. It returns a report for each member of which
// something starts fresh. Handles, intervals and waiting events are kept.
//
// If it returns [Errors], the reload has been done all the same. A member that
// panics is stopped, and keeps only what outlives its runs; if it cannot even be
// stopped, it gets a new brain.
func (c *Crowd[A]) Reload(def *brain.Definition[A]) ([]Report, error) {
	return c.core.Reload(erased.DefinitionOf(def))
}

func (c *core) Reload(def *erased.Definition) ([]Report, error) {
	err := c.readyToReplace()
	if err == nil {
		err = checkDefinition(def)
	}
	if err != nil {
		return nil, failed("Reload", err)
	}
	c.wakeAll()
	c.doing, c.blank = calling, *def.New(0)
	for _, b := range c.blocks {
		b.mem = run.Memory{} // each brain keeps the old memory alive until it has moved
	}
	var reports []Report
	_ = c.each(func(m member) error { // errors go to c.troubles
		if report := m.reload(def); len(report.Fresh) > 0 {
			reports = append(reports, Report{m.handle(), report})
		}
		return nil
	})
	c.grant()
	return reports, c.troubles.take(0)
}

func (m member) reload(def *erased.Definition) (report brain.Report) {
	c, h, s := m.crowd, m.handle(), m.state()
	m.lane.Reloading = s
	defer func() { m.lane.Reloading = nil }()
	reload := func() (err error) {
		report, err = c.host.reload(m, def)
		return err
	}
	if m.mend(&c.troubles); !c.troubles.try(h, reload) && s.Flags&run.Panicked != 0 {
		if m.stop(&c.troubles); m.brain().Definition() != def {
			c.troubles.try(h, reload)
		}
	}
	if m.brain().Definition() != def {
		run.Vacate(s)
		m.resetBrain(s.Rand)
		return brain.Report{Fresh: []brain.Fate{{Note: "the member could not be reloaded, and has a new brain", Running: true}}}
	}
	if home := m.memory(); s.Mem != home {
		s.Prog.Move(home, s.Mem)
		s.Prog.Recycle(s.Mem)
		s.Mem = home
	}
	return report
}
