package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Branch is one of the ways that a [Switch] can go. Make one with [Case] or [Default].
type Branch[A any] struct {
	test, child brain.Behaviour[A] // test is nil in a Default
}

// Case is a branch that a [Switch] takes while cond holds.
func Case[A any](cond brain.Condition[A], child brain.Behaviour[A]) Branch[A] {
	return Branch[A]{cond, child}
}

// Default is the last branch of a [Switch], taken while no [Case] holds.
func Default[A any](child brain.Behaviour[A]) Branch[A] { return Branch[A]{child: child} }

// Switch tests its cases in order each frame, runs the first that holds, and
// gives that child's result: unlike a selector, it does not go on to another
// when the child fails. If none holds and there is no [Default], it fails.
//
// When the choice changes, the old branch is aborted before the new one starts.
// While a branch has an open window, nothing is tested.
func Switch[A any](branches ...Branch[A]) brain.Behaviour[A] {
	s := switchSpec{kind: "switch"}
	for _, b := range branches {
		s.branches = append(s.branches, branch{erased.BehaviourOf(b.test), erased.BehaviourOf(b.child)})
	}
	return erased.TypedBehaviour[A](s)
}

// WhileDoElse runs test each frame, and then do if it succeeded or otherwise if
// it failed. It gives that branch's result, and changes branch as [Switch] does.
// While test itself keeps running, neither branch is updated.
func WhileDoElse[A any](test, do, otherwise brain.Behaviour[A]) brain.Behaviour[A] {
	if test == nil {
		test = brain.Condition[A]{} // a mistake for Compile to report, and not a Default
	}
	return erased.TypedBehaviour[A](switchSpec{"while do else", []branch{{erased.BehaviourOf(test), erased.BehaviourOf(do)}, {child: erased.BehaviourOf(otherwise)}}})
}

type switchSpec struct {
	kind     string
	branches []branch
}

type branch struct{ test, child erased.Behaviour }

func (s switchSpec) Build(b *erased.Builder) erased.Node {
	branches := s.branches
	if len(branches) == 0 {
		b.Errorf("it has no branches; give it at least one Case, or remove it")
	}
	sw := new(switcher)
	claims := run.Claims{NeverSucceeds: true, NeverFails: true, Finishes: true}
	for i, branch := range branches {
		if branch.test != nil {
			sw.tests = append(sw.tests, b.Add(branch.test))
			claims.Finishes = claims.Finishes && trivial(infoOf(b, sw.tests[len(sw.tests)-1]))
		} else if i != len(branches)-1 {
			b.Errorf("branch %d of %d is a Default, so those after it could never run; move it to the end", i+1, len(branches))
		}
		sw.bodies = append(sw.bodies, b.Add(branch.child))
		known := outcomes(b, sw.bodies[i])
		claims.NeverSucceeds = claims.NeverSucceeds && known.NeverSucceeds
		claims.NeverFails = claims.NeverFails && known.NeverFails
		claims.Finishes = claims.Finishes && known.Finishes
	}
	claims.NeverFails = claims.NeverFails && len(sw.tests) < len(sw.bodies)
	onlyLooks := !slices.ContainsFunc(sw.tests, func(test brain.Child) bool { return !infoOf(b, test).Test })
	run.DraftOf(b).Self().Reactive = true
	sw.skips = skipsOf(b, slices.Concat(sw.bodies, sw.tests))
	return claim(b, sw.skips.claims(claims), erased.Node{
		Kind: s.kind, Update: sw.update, IdleFor: polling,
		Refuses: func(c *erased.Context) bool { return onlyLooks && allRefuse(c, sw.bodies) },
		Check:   func(c *erased.Context) error { return checkOneRuns(c, sw.bodies) },
	})
}

// switcher has a test for each of its bodies, except perhaps the last.
type switcher struct {
	tests, bodies []brain.Child
	skips         *skips // of the bodies, and then of the tests
}

func (sw *switcher) run(c *erased.Context, i int) brain.Status {
	return sw.skips.give(c, sw.skips.run(c, i, sw.bodies[i]))
}

func (sw *switcher) update(c *erased.Context) brain.Status {
	var current brain.Child
	var place int
	for i, body := range sw.bodies {
		if !entering(c, body) {
			current, place = body, i
		}
	}
	// Only a WhileDoElse can have a test that is running, and that may be a window.
	testing := len(sw.tests) > 0 && c.Hold(sw.tests[0])
	if current != 0 && !testing && (c.Held() || c.Hold(current)) {
		return sw.run(c, place)
	}
	for i, body := range sw.bodies {
		if i < len(sw.tests) {
			switch sw.skips.run(c, len(sw.bodies)+i, sw.tests[i]) {
			case skipped:
				return sw.skips.give(c, skipped)
			case brain.Running:
				return brain.Running
			case brain.Failure:
				continue
			}
		}
		if body != current {
			c.Abort(current)
		}
		return sw.run(c, i)
	}
	decline(c, "no case holds")
	return brain.Failure
}
