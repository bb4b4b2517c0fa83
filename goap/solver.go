package goap

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// An Outcome is a search's answer. The zero Outcome comes only with an error.
type Outcome uint8

// The outcomes.
const (
	// Searching means that [Solver.Continue] has more to do.
	Searching = Outcome(search.Open)
	// Found means that there is a plan, of at least one step.
	Found = Outcome(search.Found)
	// Satisfied means that the goal holds already.
	Satisfied = Outcome(search.Satisfied)
	// NoPlan means that no plan exists. [Solver.Explain] says why.
	NoPlan = Outcome(search.NoPlan)
	// OutOfBudget means that the search gave up: a plan may or may not exist.
	OutOfBudget = Outcome(search.OutOfBudget)
)

// String returns the outcome in words, such as "no plan".
func (o Outcome) String() string {
	if o < Searching || o > OutOfBudget {
		return "invalid"
	}
	return [...]string{"searching", "found", "already satisfied", "no plan", "out of budget"}[o-Searching]
}

// A Result is how a search stands.
type Result struct {
	Outcome Outcome
	// Steps names the plan's actions, in order. The Solver reuses its memory
	// for the next search, so copy what you keep. [Targets.Step] gives their targets.
	Steps []string
	// Cost is the sum of the steps' costs.
	Cost float64
	// Expanded counts the states expanded since the search began.
	Expanded int
}

// A Solver finds plans with no brain, and leaves running them to the caller. It
// reuses its buffers, so once they have grown it allocates nothing. It serves
// any number of agents, but one goroutine at a time.
type Solver[A any] struct {
	solver solver
	given  []*Goal[A]
	c      brain.Context[A] // of no brain: it only carries the agent to the callbacks
}

// A solver is the part of a Solver that does not depend on the agent's type.
type solver struct {
	*model.Model
	values []int64
	trial  []int64
	start  []int64 // values, with those of the targets
	costs  []float64
	steps  []string
	search model.Search
	view   *model.View // nil if the domain has no targets
	goal   *model.Goal // of the latest search, unless it failed to begin
}

// NewSolver compiles a domain for the goals, and reports every mistake in them.
// A Solver has no Context, so it refuses sensors, costs and an action's If that
// need one. It ignores behaviours, and the goals' Priority, ScoreFrom and If.
func NewSolver[A any](d *Domain[A], goals ...*Goal[A]) (*Solver[A], error) {
	m, mistakes := compile(d, goals)
	if err := refuse(m, mistakes); err != nil {
		return nil, err
	}
	return &Solver[A]{solver: fresh(m), given: slices.Clone(goals)}, nil
}

// Fork returns a new Solver of the same domain and goals, for another goroutine.
// It has no search, and its facts are as [Domain.Assume] left them. It costs far
// less than NewSolver.
func (s *Solver[A]) Fork() *Solver[A] {
	return &Solver[A]{solver: fresh(s.solver.Model), given: s.given}
}

// fresh returns a solver that has no search, and the first values of the facts.
func fresh(m *model.Model) solver {
	return solver{Model: m, values: slices.Clone(m.Initial), view: m.NewView(nil)}
}

// refuse returns all that keeps what was compiled from making a Solver.
func refuse(m *model.Model, mistakes []model.Mistake) error {
	var errs []error
	for _, mistake := range mistakes {
		errs = append(errs, mistake.Placed())
	}
	if m != nil {
		errs = append(errs, m.NeedContext()...)
	}
	return errors.Join(errs...)
}

// Set changes facts that have no sensor, for the searches that begin later. On
// an error it changes none.
func (s *Solver[A]) Set(effects ...Effect) error { return s.solver.set(effects) }

func (s *solver) set(effects []Effect) error {
	s.trial = append(s.trial[:0], s.values...)
	for _, e := range effects {
		if err := s.Assign(s.trial, e.def); err != nil {
			return err
		}
	}
	s.values, s.trial = s.trial, s.values
	return nil
}

// Plan is Begin, and then Continue to the end.
func (s *Solver[A]) Plan(agent A, g *Goal[A]) (Result, error) {
	if err := s.Begin(agent, g); err != nil {
		return Result{}, err
	}
	return s.solver.run(math.MaxInt)
}

// Begin drops any search in progress and starts one for g, which is one of the
// Solver's goals. It reads the agent's sensors and costs, and does not read them
// again: later changes to the world do not affect the search.
func (s *Solver[A]) Begin(agent A, g *Goal[A]) error {
	var nobody A
	s.c.Agent = agent
	err := s.solver.begin(run.Of(&s.c), slices.Index(s.given, g))
	s.c.Agent = nobody
	return err
}

func (s *solver) begin(core *run.State, i int) error {
	s.goal = nil
	if i < 0 {
		return errors.New("goap: the Solver does not have this goal; pass it to NewSolver")
	}
	if err := s.Sense(core, s.values); err != nil {
		return err
	}
	goal := &s.Goals[i]
	values, costs := s.values, []float64(nil)
	if s.view != nil {
		var err error
		if s.start, err = s.view.Read(core, append(s.start[:0], s.values...)); err != nil {
			return err
		}
		if values, err = s.start, s.view.CheckSize(goal); err != nil {
			return err
		}
	}
	if goal.Computed || goal.Task == nil {
		s.costs = s.costs[:0]
		for _, a := range goal.Actions {
			cost, err := s.Actions[a].Price(core)
			if goal.Task != nil {
				s.costs = append(s.costs, cost)
			} else if err == nil {
				s.costs, err = s.view.AppendCosts(s.costs, core, a, cost, values)
			}
			if err != nil {
				return fmt.Errorf("action %q: %w", s.Actions[a].Name, err)
			}
		}
		costs = s.costs
	}
	s.goal = goal
	s.search.Begin(s.Model, goal, values, costs)
	return nil
}

// Continue expands at most that many more states, and calls nothing of the
// agent's. However a search is divided, it ends with the same Result; after
// that, Continue returns it again.
func (s *Solver[A]) Continue(expansions int) (Result, error) { return s.solver.run(expansions) }

func (s *solver) run(expansions int) (Result, error) {
	if s.goal == nil {
		return Result{}, errors.New("goap: no search has begun; call Begin first")
	}
	status := s.search.Run(expansions)
	if status == search.Overflow {
		action, fact := s.search.Fault()
		return Result{}, s.Overflow(s.Actions[action].Name, fact)
	}
	s.steps = s.steps[:0]
	for _, a := range s.search.Plan() {
		s.steps = append(s.steps, s.Actions[a].Name)
	}
	return Result{Outcome(status), s.steps, s.search.Cost(), s.search.Expanded()}, nil
}

// Explain says why the latest search ended in [NoPlan], and reports false if it
// did not. It allocates, and may search again within the goal's budget.
func (s *Solver[A]) Explain() (Explanation, bool) { return s.solver.why() }

func (s *solver) why() (Explanation, bool) {
	if s.goal == nil || s.search.Run(0) != search.NoPlan {
		return Explanation{}, false
	}
	return explain(s.goal, s.search.Explain(s.Model, s.view)), true
}

// target returns that of a step of the latest plan, or nil if it is not of the list.
func (s *solver) target(list *model.List, step int) value.Ref {
	if s.goal == nil || step < 0 || step >= len(s.search.Plan()) || s.Actions[s.search.Plan()[step]].Over != list || list == nil {
		return value.Ref{}
	}
	return s.view.Target(list, s.search.Target(step))
}
