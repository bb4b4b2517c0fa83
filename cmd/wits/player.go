package main

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/playtest"
)

// player takes a new brain through a scenario.
type player struct {
	*scenario
	mind  *brain.Brain[agent]
	steps *playtest.Player
	frame int64
	now   time.Duration
}

func newPlayer(def *brain.Definition[agent], s *scenario) *player {
	mind := def.New(s.seed)
	return &player{scenario: s, mind: mind, steps: playtest.NewPlayer(s.Scenario, mind, agent{})}
}

// advance runs a frame, and then the steps that its time has reached.
func (p *player) advance() (brain.Status, error) {
	status, err := p.steps.Advance()
	p.frame, p.now = p.steps.Frame, p.steps.Now
	return status, err
}

// catchUp does the steps that are due.
func (p *player) catchUp() error { return p.steps.CatchUp() }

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
