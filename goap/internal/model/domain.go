// Package model holds a planner's domain with the agent's type erased. It checks and
// compiles one, describes it in words, and reads its sensors and costs.
package model

import (
	"errors"
	"time"

	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/retry"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/target"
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
	Lists   []*List
}

// DeclareList adds a list of targets.
func (d *Domain) DeclareList(name string, list target.Callback) *List {
	l := &List{name, len(d.Lists), list}
	d.Lists = append(d.Lists, l)
	return l
}

// A BackOff is how long something sits out after failures in a row.
type BackOff struct {
	First, Most time.Duration
	Given       bool
}

// Delay returns the wait after so many, which may come from a damaged save.
func (b BackOff) Delay(failures int64) time.Duration {
	return retry.Delay(b.First, b.Most, int(min(max(1, failures), 64)))
}

func (b BackOff) String() string { return Either(b.Given, b.First.String()+" to "+b.Most.String(), "") }

// Wait returns how long an action is avoided after so many failures in a row.
func (a *Action) Wait(failures int64) time.Duration {
	if a.BackOff.Given {
		return a.BackOff.Delay(failures)
	}
	return a.Avoid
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
	BackOff   BackOff

	Over    *List           // its targets, or nil
	Target  target.Callback // has their key
	Pricing *Pricing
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
	BackOff  BackOff

	// The rest is set in a model's copy.
	Conds    []search.Cond // those that have nothing to do with targets
	Task     *search.Task  // nil if its search has to do with targets
	Actions  []int         // that can matter to it
	Computed bool          // whether any action that matters to it has a computed cost

	rule rule
	// With no Task, these say by fact whether those actions change it, and whether they or the goal read it.
	changes, tested []bool
}

// A Condition is the inside of a goap.Condition.
type Condition struct {
	Fact  *Fact
	Cond  search.Cond
	Err   error
	Other Term // that the fact is compared with
	All   bool
}

// An Effect is the inside of a goap.Effect.
type Effect struct {
	Fact   *Fact
	Effect search.Effect
	Err    error
	From   Term // that the fact takes
	All    bool
}

// The errors of package goap, which describes them.
var (
	ErrCost          = errors.New("bad cost")
	ErrUnknownFact   = errors.New("unknown fact")
	ErrContradiction = errors.New("contradiction")
	ErrOverflow      = errors.New("counter overflow")
)
