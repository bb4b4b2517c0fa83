// Package model holds a planner's domain with the agent's type erased. It checks and
// compiles one, describes it in words, and reads its sensors and costs.
package model

import (
	"errors"
	"time"

	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// The defaults of RetryAfter and Budget.
const (
	DefaultAvoid  = time.Second
	DefaultBudget = 100_000
)

// A Domain is the part of a goap.Domain that does not depend on the agent's type.
type Domain struct {
	Sensors []*Sensor
	Assumed []Effect
	Actions []*Action
}

// Declare adds a fact, whose sensor is s.
func (d *Domain) Declare(s *Sensor, f Fact) {
	f.Index = len(d.Sensors)
	s.Fact = &f
	d.Sensors = append(d.Sensors, s)
}

// An Action is the part of a goap.Action that does not depend on the agent's type.
type Action struct {
	Name      string
	Avoid     time.Duration
	Needs     []Condition
	Gives     []Effect
	Cost      float64
	Computed  Source[float64]
	Usable    []erased.Condition
	Behaviour erased.Behaviour
	Origin    *run.Origin
}

// A Goal is the part of a goap.Goal that does not depend on the agent's type.
type Goal struct {
	Name     string
	Wants    []Condition
	Priority int
	Score    Source[float64]
	Limits   search.Limits
	Wanted   []erased.Condition
	Origin   *run.Origin

	// The rest is set in a model's copy.
	Conds    []search.Cond
	Task     *search.Task
	Computed bool // whether any action that matters to it has a computed cost
}

// A Condition is the inside of a goap.Condition.
type Condition struct {
	Fact *Fact
	Cond search.Cond
	Err  error
}

// An Effect is the inside of a goap.Effect.
type Effect struct {
	Fact   *Fact
	Effect search.Effect
	Err    error
}

// The errors of package goap, which describes them.
var (
	ErrCost          = errors.New("bad cost")
	ErrUnknownFact   = errors.New("unknown fact")
	ErrContradiction = errors.New("contradiction")
	ErrOverflow      = errors.New("counter overflow")
)
