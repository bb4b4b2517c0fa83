package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wits/wits/brain"
)

// player takes a brain through a scenario.
type player struct {
	*scenario
	mind  *brain.Brain[agent]
	next  int // the first step that has not been done
	frame int64
	now   time.Duration
}

func newPlayer(def *brain.Definition[agent], s *scenario) *player {
	return &player{scenario: s, mind: def.New(s.seed)}
}

// advance runs a frame, and then the steps that its time has reached.
func (p *player) advance() (brain.Status, error) {
	status, err := p.mind.Update(agent{}, p.dt)
	p.frame, p.now = p.frame+1, p.now+p.dt
	return status, errors.Join(err, p.catchUp())
}

// catchUp does the steps that are due.
func (p *player) catchUp() error {
	var faults []error
	for ; p.next < len(p.steps) && p.steps[p.next].at <= p.now; p.next++ {
		s := p.steps[p.next]
		for _, c := range s.changes {
			faults = append(faults, p.apply(c))
		}
		if len(s.results) > 0 {
			faults = append(faults, p.force(s.results))
		}
		if s.event.Name != "" {
			faults = append(faults, p.mind.SendValue(agent{}, s.event.Name, s.event.Value))
		}
	}
	return errors.Join(faults...)
}

func (p *player) apply(c change) error {
	done := false
	for i, v := range p.mind.Definition().Outline().Variables {
		value, meant := c.values[i]
		if meant && (v.Scope < 0 || slices.Contains(p.mind.Active(), v.Scope)) {
			if err := p.mind.SetVariable(i, value); err != nil {
				return c.name.Errorf("%w", err)
			}
			done = true
		}
	}
	if !done {
		return c.name.Errorf("the variable belongs to a subtree that is not running at %v; set it while that runs", p.now)
	}
	return nil
}

func (p *player) force(results map[int]brain.Status) error {
	o := p.mind.Overrides()
	if o.Results == nil {
		o.Results = map[int]brain.Status{}
	}
	maps.Copy(o.Results, results)
	maps.DeleteFunc(o.Results, func(_ int, s brain.Status) bool { return s == 0 })
	return p.mind.Override(o)
}

// faultLog reports each fault once, since most come again in every frame.
type faultLog map[string]bool

func (seen faultLog) report(c *console, frame int64, err error) {
	for _, e := range split(err) {
		if !seen[e.Error()] && len(seen) < 200 {
			seen[e.Error()] = true
			c.report(&brain.Error{Source: e.Source, Path: e.Path, Err: fmt.Errorf("in frame %d: %w", frame, e.Err)})
		}
	}
}
