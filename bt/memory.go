package bt

import (
	"fmt"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Resettable is [brain.Remember] for a value that a [ResetOnLeaving] above the node
// sets back to zero, as it does a cooldown's deadline.
func Resettable[T, A any](b *brain.Builder[A], name string) brain.Slot[A, T] {
	slot, draft := brain.Remember[T](b, name), run.DraftOf(b)
	draft.Slots[len(draft.Slots)-1].Resettable = true
	return slot
}

// These are what the nodes below remember. A reload keeps a slot only if its type is the same.
type (
	bookmark struct{ Child brain.Child } // where a MemorySequence goes on
	spent    int32                       // the runs that a Limit has allowed
	verdict  brain.Status                // the result of a Once
)

// MemorySequence is a [Sequence] that remembers its place when a child fails or
// is aborted. Its next run starts at that child, so the steps that have succeeded
// are not done again. It forgets its place when the last child succeeds.
func MemorySequence[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](memorySequence{erased.BehavioursOf(children)})
}

type memorySequence struct {
	children []erased.Behaviour
}

func (m memorySequence) Build(b *erased.Builder) erased.Node {
	steps, place := addAll(b, m.children), Resettable[bookmark](b, "place")
	warnShadowed(b, steps, brain.Success)
	skips := skipsOfAll(b, steps)
	return claim(b, skips.claims(anyOrder(b, steps, brain.Success)), erased.Node{
		Kind: "memory sequence",
		IdleFor: func(c *erased.Context) time.Duration {
			return erased.IdleIf(c.Current() != 0 && c.Current() == place.Get(c).Child)
		},
		Refuses: func(c *erased.Context) bool {
			return c.Refuses(steps[placeAmong(steps, 0, place.Get(c).Child)])
		},
		Update: func(c *erased.Context) brain.Status {
			at := place.Get(c)
			i := placeAmong(steps, c.Current(), at.Child)
			if i > 0 && c.Current() == 0 {
				skips.setActed(c, true) // in an earlier run
			}
			for ; i < len(steps); i++ {
				at.Child = steps[i]
				if status := skips.run(c, i, steps[i]); status != brain.Success && status != skipped {
					return status
				}
			}
			at.Child = 0
			return skips.through(c, brain.Success)
		},
		Check: func(c *erased.Context) error { return checkOneRuns(c, steps) },
	})
}

// Once runs child until that has finished one run. From then on it gives the same
// result at once, without running child. A run that is aborted or skipped does not count.
func Once[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](once{"once", false, erased.BehaviourOf(child)})
}

// OnceThenSkip is a [Once] that is skipped from then on, as [SkipIf] is.
func OnceThenSkip[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](once{"once then skip", true, erased.BehaviourOf(child)})
}

type once struct {
	kind      string
	thenSkips bool
	child     erased.Behaviour
}

func (o once) Build(b *erased.Builder) erased.Node {
	body, kept := b.Add(o.child), Resettable[verdict](b, "result")
	flag := skipFlagOf(b, body)
	if o.thenSkips && !flag.exists() {
		flag = newSkipFlag(b)
	}
	return claim(b, flag.claims(outcomes(b, body)), erased.Node{
		Kind: o.kind,
		IdleFor: func(c *erased.Context) time.Duration {
			return erased.IdleIf(c.Running(body) && !finished(brain.Status(*kept.Get(c))))
		},
		Refuses: func(c *erased.Context) bool {
			result := brain.Status(*kept.Get(c))
			return result == brain.Failure && !o.thenSkips || !finished(result) && c.Refuses(body)
		},
		Update: func(c *erased.Context) brain.Status {
			if result := brain.Status(*kept.Get(c)); finished(result) && o.thenSkips {
				return flag.give(c, skipped)
			} else if finished(result) {
				decline(c, "has had its one run")
				return result
			}
			status := flag.run(c, body)
			if finished(status) {
				*kept.Get(c) = verdict(status)
			}
			return flag.give(c, status)
		},
		Check: func(c *erased.Context) error { return checkResult(brain.Status(*kept.Get(c))) },
	})
}

// Limit lets child start n times in all, and gives its results. After that it
// fails without running child. A run counts however it ends.
func Limit[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](limit{"limit", false, n, erased.BehaviourOf(child)})
}

// LimitFinished is a [Limit] for which a run counts only if it succeeds or fails,
// and not if it is aborted.
func LimitFinished[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](limit{"limit finished", true, n, erased.BehaviourOf(child)})
}

type limit struct {
	kind     string
	onResult bool // a run is counted as it finishes, and not as it starts
	n        int
	child    erased.Behaviour
}

func (l limit) Build(b *erased.Builder) erased.Node {
	params := []brain.Param{countParam(b, "runs", l.n, "remove the Limit")}
	body, runs := b.Add(l.child), Resettable[spent](b, "runs")
	why := "has reached its limit of " + strconv.Itoa(l.n)
	return claim(b, passing(b, body, refusing(b, body)), erased.Node{
		Kind: l.kind, Params: params, IdleFor: erased.WhileChildRuns,
		Refuses: func(c *erased.Context) bool { return int(*runs.Get(c)) >= l.n || c.Refuses(body) },
		Update: func(c *erased.Context) brain.Status {
			if count := runs.Get(c); entering(c, body) {
				if int(*count) >= l.n {
					decline(c, why)
					return brain.Failure
				}
				if !l.onResult {
					*count++
				}
			}
			status := c.Run(body)
			if l.onResult && finished(status) {
				*runs.Get(c)++
			}
			return status
		},
		Check: func(c *erased.Context) error {
			// A count past n is sound: it outlasts a patch that lowers n between runs.
			if count := *runs.Get(c); count < 0 {
				return fmt.Errorf("its count is %d, and cannot be negative", count)
			}
			return nil
		},
	})
}

// ResetOnLeaving runs branch, and gives its result. When that run ends, however
// it does, every cooldown, [Once], [Limit] and [MemorySequence] in branch forgets
// what it remembers, and so does any [Resettable] slot. Put it round the behaviour of a state, for moves that are
// ready whenever the state is entered.
func ResetOnLeaving[A any](branch brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](resetOnLeaving{erased.BehaviourOf(branch)})
}

type resetOnLeaving struct {
	branch erased.Behaviour
}

func (r resetOnLeaving) Build(b *erased.Builder) erased.Node {
	draft := run.DraftOf(b)
	before := len(draft.Slots)
	body, update := erased.Host(b, r.branch)
	var slots []*run.Slot
	for _, slot := range draft.Slots[before:] {
		if slot.Resettable {
			slots = append(slots, slot)
		}
	}
	return claim(b, skipsWith(b, body, passing(b, body, outcomes(b, body))), erased.Node{
		Kind:   "reset on leaving",
		Update: update, Refuses: refusesWith(body), IdleFor: erased.WhileChildRuns,
		End: func(c *erased.Context, _ brain.Status) {
			for _, slot := range slots {
				run.Of(c).Reset(slot)
			}
		},
	})
}
