package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// AsyncSequence is a [Sequence] that waits for the next frame before it goes on from a child
// that succeeded in its first Update, so that a reactive node above can cut in between any two.
// It does not wait after a child that was skipped.
func AsyncSequence[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](async{"async sequence", brain.Success, erased.BehavioursOf(children)})
}

// AsyncSelector is a [Selector] that waits between children as [AsyncSequence] does.
func AsyncSelector[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](async{"async selector", brain.Failure, erased.BehavioursOf(children)})
}

type async struct {
	kind     string
	onward   brain.Status
	children []erased.Behaviour
}

func (a async) Build(b *erased.Builder) erased.Node {
	steps := addAll(b, a.children)
	warnShadowed(b, steps, a.onward)
	skips, next := skipsOfAll(b, steps), brain.Reserve[bookmark](b, "next")
	return claim(b, skips.claims(anyOrder(b, steps, a.onward)), erased.Node{
		Kind: a.kind, IdleFor: erased.WhileChildRuns,
		Refuses: func(c *erased.Context) bool {
			return (a.onward == brain.Success || len(steps) == 1) && c.Refuses(steps[0])
		},
		Update: func(c *erased.Context) brain.Status {
			for i := placeAmong(steps, c.Current(), next.Get(c).Child); i < len(steps); i++ {
				next.Get(c).Child = steps[i]
				fresh := !c.Running(steps[i])
				switch status := skips.run(c, i, steps[i]); {
				case status == skipped:
				case status != a.onward:
					return status
				case fresh && i+1 < len(steps):
					next.Get(c).Child = steps[i+1]
					return brain.Running
				}
			}
			return skips.through(c, a.onward)
		},
		Check: func(c *erased.Context) error { return checkOneRuns(c, steps) },
	})
}

// placeAmong returns the index of the child that is running, or else of the one that was noted, or else 0.
func placeAmong(children []brain.Child, running, noted brain.Child) int {
	for _, child := range [...]brain.Child{running, noted} {
		if i, ok := slices.BinarySearch(children, child); ok {
			return i
		}
	}
	return 0
}
