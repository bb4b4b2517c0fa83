package bt

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// What the nodes of this package remember from run to run has types of its own,
// by which ResetOnLeaving knows it.
type (
	bookmark struct{ Child brain.Child }
	spent    int32
	verdict  brain.Status
)

var memories = []*value.Type{value.For[bookmark](), value.For[spent](), value.For[verdict](), value.For[deadline]()}

// MemorySequence is a [Sequence] that remembers its place when a child fails or
// is aborted. Its next run starts at that child, so the steps that have succeeded
// are not done again. It forgets its place when the last child succeeds.
func MemorySequence[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	children = slices.Clone(children)
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		steps, place := addAll(b, children), brain.Remember[bookmark](b, "place")
		warnShadowed(b, steps, brain.Success)
		return claim(b, anyOrder(b, steps, brain.Success), brain.Node[A]{
			Kind: "memory sequence",
			Update: func(c *brain.Context[A]) brain.Status {
				at := place.Get(c)
				i, ok := slices.BinarySearch(steps, c.Current())
				if !ok {
					if i, ok = slices.BinarySearch(steps, at.Child); !ok {
						i = 0
					}
				}
				for _, step := range steps[i:] {
					at.Child = step
					if status := c.Run(step); status != brain.Success {
						return status
					}
				}
				at.Child = 0
				return brain.Success
			},
			Check: func(c *brain.Context[A]) error { return checkOneRuns(c, steps) },
		})
	})
}

// Once runs child until that has finished one run. From then on it gives the same
// result at once, without running child. A run that is aborted does not count.
func Once[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		body, kept := b.Add(child), brain.Remember[verdict](b, "result")
		return claim(b, outcomes(b, body), brain.Node[A]{
			Kind: "once",
			Update: func(c *brain.Context[A]) brain.Status {
				if result := brain.Status(*kept.Get(c)); finished(result) {
					decline(c, "has had its one run")
					return result
				}
				status := c.Run(body)
				if status != brain.Running {
					*kept.Get(c) = verdict(status)
				}
				return status
			},
			Check: func(c *brain.Context[A]) error { return checkResult(brain.Status(*kept.Get(c))) },
		})
	})
}

// Limit lets child start n times in all, and gives its results. After that it
// fails without running child. A run counts however it ends.
func Limit[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		params := []brain.Param{countParam(b, "runs", n, "remove the Limit")}
		body, runs := b.Add(child), brain.Remember[spent](b, "runs")
		why := "has reached its limit of " + strconv.Itoa(n)
		return claim(b, refusing(b, body), brain.Node[A]{
			Kind: "limit", Params: params,
			Update: func(c *brain.Context[A]) brain.Status {
				if count := runs.Get(c); entering(c, body) {
					if int(*count) >= n {
						decline(c, why)
						return brain.Failure
					}
					*count++
				}
				return c.Run(body)
			},
			Check: func(c *brain.Context[A]) error {
				// A count past n is sound: it outlasts a patch that lowers n between runs.
				if count := *runs.Get(c); count < 0 {
					return fmt.Errorf("its count is %d, and cannot be negative", count)
				}
				return nil
			},
		})
	})
}

// ResetOnLeaving runs branch, and gives its result. When that run ends, however
// it does, every cooldown, [Once], [Limit] and [MemorySequence] in branch forgets
// what it remembers. Put it round the behaviour of a state, for moves that are
// ready whenever the state is entered.
func ResetOnLeaving[A any](branch brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		draft := run.DraftOf(b)
		before := len(draft.Slots)
		body := b.Add(branch)
		var slots []*run.Slot
		for _, slot := range draft.Slots[before:] {
			if slices.Contains(memories, slot.Type) {
				slots = append(slots, slot)
			}
		}
		return claim(b, outcomes(b, body), brain.Node[A]{
			Kind:   "reset on leaving",
			Update: func(c *brain.Context[A]) brain.Status { return c.Run(body) },
			End: func(c *brain.Context[A], _ brain.Status) {
				for _, slot := range slots {
					slot.Reset(run.Of(c).At(slot.Offset))
				}
			},
		})
	})
}
