package bt

import (
	"errors"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// ParallelBehaviour is what [Parallel] returns: a behaviour with thresholds to set.
// Its methods change it and return it.
type ParallelBehaviour[A any] struct {
	_    [0]*A
	spec parallelSpec
}

type parallelSpec struct {
	children            []erased.Behaviour
	successes, failures *int
	skipsSucceed        bool
}

// Parallel runs all of its children each frame, in order, leaving out those that
// have finished in this run. By default it succeeds when all have succeeded, and
// fails as soon as one fails.
//
// It checks its thresholds after each child, so the children after the one that
// decides get no Update in that frame. Those still running are aborted. If any
// has an open window, the result waits until none has; meanwhile the running
// children go on, and nothing starts outside an open window.
func Parallel[A any](children ...brain.Behaviour[A]) *ParallelBehaviour[A] {
	return &ParallelBehaviour[A]{spec: parallelSpec{children: erased.BehavioursOf(children)}}
}

// SucceedAt makes it succeed once n children have succeeded. It fails once so
// many have failed that this is out of reach.
func (p *ParallelBehaviour[A]) SucceedAt(n int) *ParallelBehaviour[A] {
	p.spec.successes = &n
	return p
}

// FailAt makes it fail once n children have failed, even if success is still in
// reach. SucceedAt(1).FailAt(1) is a race, which the first to finish decides.
func (p *ParallelBehaviour[A]) FailAt(n int) *ParallelBehaviour[A] {
	p.spec.failures = &n
	return p
}

// SkipsSucceed counts each child that is skipped as a success, for that frame. That is so
// anyway unless SucceedAt is given. Otherwise a Parallel is skipped when all of its children are.
func (p *ParallelBehaviour[A]) SkipsSucceed() *ParallelBehaviour[A] {
	p.spec.skipsSucceed = true
	return p
}

// Build implements [brain.Behaviour].
func (p *ParallelBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	return erased.TypedNode[A](p.spec.build(erased.BuilderOf(b)))
}

func (spec *parallelSpec) build(b *erased.Builder) erased.Node {
	n := len(spec.children)
	threshold := func(method string, given *int, otherwise int) int {
		if given == nil {
			return otherwise
		}
		if n > 0 && (*given < 1 || *given > n) {
			b.Errorf("%s is %d; give 1 to %d, which is the number of its children", method, *given, n)
		}
		return *given
	}
	successes := threshold("SucceedAt", spec.successes, n)
	failures := threshold("FailAt", spec.failures, n-successes+1)

	if spec.successes == nil && failures > 1 && failures <= n {
		b.Warnf("FailAt is %d, but it needs every child to succeed, and so fails with the first; give SucceedAt too", failures)
	}

	node := &parallel{
		children: addAll(b, spec.children), successes: successes, failures: min(failures, n-successes+1),
		outcome: brain.Reserve[brain.Status](b, "outcome"),
	}
	for _, child := range node.children {
		infoOf(b, child).Concurrent, node.tests = true, append(node.tests, infoOf(b, child).Test)
	}
	node.results = reserveEach[brain.Status](b, node.children, "result in parallel")
	params := []brain.Param{{Name: "successes", Value: strconv.Itoa(successes)}, {Name: "failures", Value: strconv.Itoa(failures)}}
	if node.skipsSucceed = spec.skipsSucceed || spec.successes == nil; !node.skipsSucceed {
		node.skips = skipsOf(b, node.children)
	} else if node.skips = childSkips(b, node.children); node.skips != nil {
		params = append(params, brain.Param{Name: "skips", Value: "succeed"})
	}
	return claim(b, node.skips.claims(node.claims(b)), erased.Node{
		Kind: "parallel", Params: params,
		Update: node.update, Check: node.check, Refuses: node.refuses, IdleFor: node.idleFor,
	})
}

type parallel struct {
	children            []brain.Child
	tests               []bool // for each child, whether it only looks
	successes, failures int
	results             perChild[brain.Status]
	outcome             brain.Slot[erased.Agent, brain.Status] // set once it is decided
	skips               *skips
	skipsSucceed        bool
}

func (p *parallel) update(c *erased.Context) brain.Status {
	s, outcome := run.Of(c), p.outcome.Get(c)
	var tally [brain.Aborted]int
	for i := range p.children {
		tally[*p.results.at(s, i)]++
	}
	// A reload can leave it decided before any child has run.
	if *outcome == 0 {
		*outcome = p.decide(tally[brain.Success], tally[brain.Failure])
	}
	if *outcome != 0 && !holdAll(c, p.children) {
		return *outcome
	}
	passed := 0 // the children skipped in this frame
	for i, child := range p.children {
		result := p.results.at(s, i)
		if *result != 0 || *outcome != 0 && !c.Running(child) {
			continue
		}
		switch status := p.skips.run(c, i, child); {
		case finished(status):
			*result = status
			tally[status]++
		case status != skipped:
		case p.skipsSucceed:
			tally[brain.Success]++
		default:
			passed++
		}
		if *outcome == 0 {
			if *outcome = p.decide(tally[brain.Success], tally[brain.Failure]); *outcome != 0 && !holdAll(c, p.children) {
				return *outcome
			}
		} else if s.Window(s.Node+1, s.Prog.Nodes[s.Node].End) < 0 {
			return *outcome
		}
	}
	if passed == len(p.children) {
		return p.skips.give(c, skipped)
	}
	return brain.Running
}

func (p *parallel) idleFor(c *erased.Context) time.Duration {
	var tally [brain.Aborted]int
	for i, child := range p.children {
		result := *p.results.at(run.Of(c), i)
		if tally[result]++; result == 0 && !c.Running(child) {
			return 0
		}
	}
	return erased.IdleIf(*p.outcome.Get(c) == 0 && p.decide(tally[brain.Success], tally[brain.Failure]) == 0)
}

func (p *parallel) decide(successes, failures int) brain.Status {
	switch {
	case successes >= p.successes:
		return brain.Success
	case failures >= p.failures:
		return brain.Failure
	}
	return 0
}

// refuses reports whether it would fail before it came to an action, even if every condition held.
func (p *parallel) refuses(c *erased.Context) bool {
	successes, failures := 0, 0
	for i, child := range p.children {
		switch {
		case p.tests[i]:
			successes++
		case c.Refuses(child):
			failures++
		default:
			return false
		}
		if outcome := p.decide(successes, failures); outcome != 0 {
			return outcome == brain.Failure
		}
	}
	return false
}

// holdAll reports whether any of the children has an open window, and if so
// holds them all, so that none can open another meanwhile.
func holdAll(c *erased.Context, children []brain.Child) (held bool) {
	for _, child := range children {
		held = c.Hold(child) || held
	}
	for _, child := range children {
		if held && c.Running(child) {
			run.Of(c).Hold(int32(child))
		}
	}
	return held
}

func (p *parallel) check(c *erased.Context) error {
	for i, child := range p.children {
		result := *p.results.at(run.Of(c), i)
		if err := checkResult(result); err != nil {
			return err
		}
		if result != 0 && !entering(c, child) {
			return errors.New("a child that has given its result is still running")
		}
	}
	return checkResult(*p.outcome.Get(c))
}

func (p *parallel) claims(b *erased.Builder) run.Claims {
	var maySucceed, mayFail, willSucceed, willFail, willFinish int
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	for _, child := range p.children {
		known := outcomes(b, child)
		count(&maySucceed, !known.NeverSucceeds)
		count(&mayFail, !known.NeverFails)
		count(&willFinish, known.Finishes)
		count(&willSucceed, known.Finishes && known.NeverFails)
		count(&willFail, known.Finishes && known.NeverSucceeds)
	}
	return run.Claims{
		NeverSucceeds: maySucceed < p.successes,
		NeverFails:    mayFail < p.failures,
		Finishes:      willFinish >= p.successes+p.failures-1 || p.decide(willSucceed, willFail) != 0,
	}
}

// perChild is a value for each child of a composite, which lasts for one run of
// the composite and follows its child through a reload.
type perChild[T any] []run.SlotOf[T]

func reserveEach[T any](b *erased.Builder, children []brain.Child, name string) perChild[T] {
	slots := make(perChild[T], len(children))
	for i, child := range children {
		slots[i] = run.ReserveFor[T](run.DraftOf(b), run.PerRun, name)
		slots[i].Owner = int32(child)
	}
	return slots
}

func (slots perChild[T]) at(s *run.State, i int) *T { return slots[i].In(s) }
