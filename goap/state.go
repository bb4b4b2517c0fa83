package goap

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// state is a planner's run. The goal being pursued, and whether the step at
// done has started, are told by which children are running.
type state struct {
	steps  []brain.Child `wits:"reuse"`
	done   int
	search searchState
	// failing says that an action has failed since the last whole plan for the present
	// goal, and since says when the first did. No avoidance runs out for that goal meanwhile,
	// or two ways that are slow to fail would take turns, and hide a third.
	failing bool
	since   time.Duration
}

// A searchState is a search that has not ended, or whose plan waits for a window to
// close. It is all that is needed to run the search again to the same point.
type searchState struct {
	goal      brain.Child // zero if there is no search
	signature uint64
	start     []int64   `wits:"reuse"`
	costs     []float64 `wits:"reuse"` // for each action that can matter to the goal
	expanded  int
}

// A failedSearch is a search that gave no plan. The zero value is none.
type failedSearch struct {
	inputs  uint64 // a hash of the facts and the usable actions that it began from
	outcome Outcome
}

func (s *state) rest() []brain.Child { return s.steps[s.done:] }

func (s *state) forgetPlan() { s.steps, s.done = s.steps[:0], 0 }

func (s *state) forgetFailures() { s.failing, s.since = false, 0 }

func (f *searchState) forget() { *f = searchState{start: f.start[:0], costs: f.costs[:0]} }

// check refuses a state that no run could have reached. One from another
// definition is mended instead, by forgetting what no longer makes sense; the
// next frame then plans again.
func (p *planner) check(s *run.State) error {
	st := p.state.In(s)
	patched := s.Flags&run.Patched != 0
	for _, k := range p.kept {
		if _, err := k.load(s); err != nil {
			if !patched {
				return err
			}
			k.store(s, p.initial[k.index])
		}
	}
	if running(s, p.goalIDs...) > 1 || running(s, p.actionIDs...)+running(s, p.fallback) > 1 {
		return errors.New("the planner is running two goals or two actions at once")
	}
	if err := p.checkPlan(s, st); err != nil {
		if !patched {
			return err
		}
		st.forgetPlan()
	}
	if err := p.checkSearch(&st.search); err != nil {
		if !patched {
			return err
		}
		st.search.forget()
	}
	return nil
}

func running(s *run.State, children ...brain.Child) (n int) {
	for _, child := range children {
		if child != 0 && s.Started(int32(child)) {
			n++
		}
	}
	return n
}

// checkPlan allows a running action with no plan, which is how mending leaves
// one, and a save may be made before the next frame.
func (p *planner) checkPlan(s *run.State, st *state) error {
	if st.done < 0 || st.done > len(st.steps) {
		return fmt.Errorf("the plan has %s, and the number done is %d", counted(len(st.steps), "step"), st.done)
	}
	// A step that is done may be one that a patch has removed.
	for i, step := range st.rest() {
		if indexOf(p.actionIDs, step) < 0 {
			return fmt.Errorf("step %d of the plan is not one of the planner's actions", st.done+i+1)
		}
	}
	busy := erased.ContextOf(s).Current()
	if rest := st.rest(); len(rest) > 0 && busy != 0 && busy < p.goalIDs[0] && busy != rest[0] {
		return errors.New("what is running is not the plan's next step")
	}
	return nil
}

func (p *planner) checkSearch(f *searchState) error {
	if f.goal == 0 && f.signature == 0 {
		return nil
	}
	i := indexOf(p.goalIDs, f.goal)
	if i < 0 {
		return errors.New("the search is not for one of the planner's goals")
	}
	if f.signature != p.goalNodes[i].signature {
		// Only settings differ, which need not make it another definition.
		f.forget()
		return nil
	}
	switch g := &p.goals[i]; {
	case f.expanded < 0 || f.expanded > g.limits.Budget:
		return fmt.Errorf("the search has expanded %s, with a budget of %d", counted(f.expanded, "state"), g.limits.Budget)
	case len(f.start) != len(p.schema) || len(f.costs) != len(g.task.Actions()):
		return errors.New("the search has the wrong number of facts or costs")
	case slices.ContainsFunc(f.costs, func(cost float64) bool { return !(cost >= 0) }):
		return fmt.Errorf("%w: the search has one that is negative or NaN", ErrCost)
	}
	for i, x := range f.start {
		if lo, hi := p.schema[i].bounds(); x < lo || x > hi {
			return fmt.Errorf("the search starts with %q at %d, which is not one of its values", p.schema[i].name, x)
		}
	}
	return nil
}
