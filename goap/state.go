package goap

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/retry"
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

// moreState is the rest of a planner's run. A save must have each field of state, so
// what the first release's lack is here, in a slot that may be missing.
type moreState struct {
	// open says that state.search has yet to end.
	open   bool
	memory footprint
	// interrupted outlives a run that is aborted.
	interrupted []interrupted `wits:"reuse"`
	// grace keeps the actions that have failed since graceSince from coming back too soon.
	grace      retry.Grace
	graceSince time.Duration
	// spent is how much of the slice has gone on runs that have finished. It outlives them.
	spent budget.Tally
}

// start clears what belongs to a run but is in lasting slots, since a migration may drop
// a run without ending it. It also checks the work that earlier runs have left, which
// may have come through a save or a patch since.
func (p *planner) start(s *run.State) {
	more := p.more.In(s)
	more.forgetRun()
	for i := len(more.interrupted) - 1; i >= 0; i-- {
		if x := &more.interrupted[i]; x.expired(s.Frame) || p.checkInterrupted(more.interrupted, i, 0) != nil {
			more.forget(i)
		} else {
			x.inherited = true
		}
	}
}

// end sets aside the search of a run that is aborted, as if a better goal had come.
func (p *planner) end(c *erased.Context, how brain.Status) {
	s := run.Of(c)
	more := p.more.In(s)
	if p.state.In(s).search.goal != 0 || len(more.interrupted) > 0 {
		var f frame
		f.init(p, c)
		if f.setAside(); how != brain.Aborted {
			more.interrupted = more.interrupted[:0]
		}
		f.account()
	}
	more.forgetRun()
}

// A footprint is the memory of a search: what it holds, and the most that it has held.
type footprint struct{ bytes, peak int64 }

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

// forgetRun clears the fields that do not outlive a run.
func (m *moreState) forgetRun() {
	m.open, m.memory, m.grace, m.graceSince = false, footprint{}, retry.Grace{}, 0
}

func (f *searchState) forget() { *f = searchState{start: f.start[:0], costs: f.costs[:0]} }

// check refuses a state that no run could have reached. One from another
// definition is mended instead, by forgetting what no longer makes sense, and the
// report says what; the next frame then plans again.
func (p *planner) check(s *run.State) error {
	if running(s, p.goalIDs...) > 1 || running(s, p.actionIDs...)+running(s, p.fallback) > 1 {
		return errors.New("the planner is running two goals or two actions at once")
	}
	st, more, patched := p.state.In(s), p.more.In(s), s.Flags&run.Patched != 0
	var refusal error
	var mended run.Mended
	mend := func(err error, what string) bool {
		if err != nil && patched {
			mended = append(mended, what+": "+err.Error())
		} else if refusal == nil && !errors.Is(err, errDomainChanged) { // Load accepts changed settings
			refusal = err
		}
		return err != nil && (patched || refusal == nil)
	}
	for _, k := range p.kept {
		if _, err := k.Load(s); mend(err, "fact "+k.Name) {
			k.Store(s, p.Initial[k.Index])
		}
	}
	if mend(p.checkPlan(s, st), "plan") {
		st.forgetPlan()
	}
	if mend(p.checkSearch(&st.search), "search") {
		st.search.forget()
		more.open, more.memory = false, footprint{}
	}
	for i := len(more.interrupted) - 1; i >= 0; i-- {
		if mend(p.checkInterrupted(more.interrupted, i, st.search.goal), "interrupted search") {
			more.forget(i)
		}
	}
	if patched && p.pursued(s) < 0 {
		st.forgetFailures() // they were those of a goal that is gone
	}
	if len(mended) > 0 {
		return mended
	}
	return refusal
}

var errDomainChanged = errors.New("its facts, actions or goal have changed")

func (p *planner) checkInterrupted(all []interrupted, i int, searching brain.Child) error {
	x := &all[i]
	repeated := slices.ContainsFunc(all[:i], func(other interrupted) bool { return other.goal == x.goal })
	switch {
	case indexOf(p.goalIDs, x.goal) < 0 || x.search.goal != 0 && x.search.goal != x.goal:
		return errors.New("the search is not for one of the planner's goals")
	case repeated || x.search.goal != 0 && x.search.goal == searching:
		return errors.New("a goal has two searches")
	case slices.ContainsFunc(x.spare, func(step brain.Child) bool { return indexOf(p.actionIDs, step) < 0 }):
		return errors.New("a step of a spare plan is not one of the planner's actions")
	}
	return p.checkSearch(&x.search)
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
		return fmt.Errorf("the plan has %s, and the number done is %d", model.Counted(len(st.steps), "step"), st.done)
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
		return errDomainChanged
	}
	g := &p.Goals[i]
	if f.expanded < 0 || f.expanded > g.Limits.Budget {
		return fmt.Errorf("the search has expanded %s, with a budget of %d", model.Counted(f.expanded, "state"), g.Limits.Budget)
	}
	return p.CheckStart(g, f.start, f.costs)
}
