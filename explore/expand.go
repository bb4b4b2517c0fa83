package explore

import (
	"fmt"
	"slices"

	"github.com/wits/wits/internal/run"
)

// maxWays is how many ways through one frame, event or move are tried.
const maxWays = 100_000

// outcome is what came of one way through one step.
type outcome struct {
	happening int
	fault     error
	// lost says that there is no state to go on from, and crowded that it has too many events waiting.
	lost, crowded bool
	key           key
	never         []int  // the claims that hold
	reached       uint64 // a bit for each of those that must stay reachable
}

// stepper runs steps.
type stepper struct {
	*keyer
	steps   []Step // by happening
	outcome outcome
	// started has each node that has been seen to.
	started run.Marks
	// cut says that some step had too many ways through it.
	cut bool
}

// eachWay runs each step from a state in each way, and calls visit with the world as that leaves it.
// It reports whether that was all that could happen.
func (st *stepper) eachWay(from *saved, visit func(*outcome)) (whole bool) {
	whole = true
	for happening := range st.steps {
		st.way = st.way[:0]
		for ways := 1; ; ways++ {
			st.restore(from)
			st.run(happening)
			visit(&st.outcome)
			if whole = whole && !st.sampled && !st.outcome.lost; !st.advance() {
				break
			}
			if ways == maxWays {
				whole, st.cut = false, true
				break
			}
		}
	}
	return whole
}

// run takes one way through a step.
func (st *stepper) run(happening int) {
	o, s := &st.outcome, st.state
	*o = outcome{happening: happening, never: o.never[:0]}
	if st.notes != nil {
		*st.notes = st.steps[happening]
	}
	before := waiting(s)
	st.begin()
	if st.call(happening); o.lost {
		return
	}
	if after := waiting(s); happening != frame && after > before && after > st.mostWaiting {
		o.crowded = true
		return
	}
	for i, word := range st.moment.at.Begun {
		st.started[i] |= word
	}
	for i := range st.never {
		if st.never[i].Holds(&st.moment) {
			o.never = append(o.never, i)
		}
	}
	for i := range st.reachable {
		if st.reachable[i].Holds(&st.moment) {
			o.reached |= 1 << i
		}
	}
	if st.after != nil {
		st.after(&st.moment)
	}
	o.key = st.key()
}

func (st *stepper) call(happening int) {
	defer func() {
		if cause := recover(); cause != nil {
			st.outcome.fault, st.outcome.lost = fmt.Errorf("panic: %v", cause), true
		}
	}()
	if event := st.steps[happening].Event.Name; event != "" && st.before != nil {
		st.moment.at.Begin(event, 0)
		st.before(&st.moment)
	}
	st.outcome.fault = st.do(&st.steps[happening], &st.moment.at)
}

func waiting(s *run.State) int {
	if s.Mail == nil {
		return 0
	}
	return len(s.Mail.Held)
}

// quiet reports whether the last run was of a frame in which nothing started.
func (st *stepper) quiet() bool {
	return st.outcome.happening == frame && !slices.ContainsFunc(st.moment.at.Begun, func(word uint64) bool { return word != 0 })
}
