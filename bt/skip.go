package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// SkipIf tests cond as each run starts. If that holds it is skipped, and otherwise
// it runs child and gives its result.
//
// A sequence or a selector goes on past a child that is skipped, and is skipped itself
// if all of its children were. [Parallel] tries the child again on the next frame. The branching
// nodes, the loops that count turns or wait for a result, and the decorators that only wrap their child
// or change its result are skipped with it. To any other node, and to the game, a skip is a success.
func SkipIf[A any](cond brain.Condition[A], child brain.Behaviour[A]) brain.Behaviour[A] {
	return compose[A](shape{kind: "skip if", skipOn: brain.Success}, cond, child)
}

// OnlyWhile is a [Guard] that is skipped, as [SkipIf] is, where a Guard would fail.
func OnlyWhile[A any](cond brain.Condition[A], child brain.Behaviour[A]) brain.Behaviour[A] {
	return compose[A](shape{kind: "only while", skipOn: brain.Failure, reactive: true}, cond, child)
}

// skipped stands for a skip inside this package. No child can give it as a status.
const skipped = brain.Aborted

// skipFlag is raised by a node to say that the success which it gives is a skip. Its host
// lowers it before each Update and reads it straight after, so it is no part of the brain's state.
// A decorator shares its child's. The zero skipFlag is that of a node that never skips.
type skipFlag struct{ slot run.SlotOf[bool] }

func newSkipFlag(b *erased.Builder) skipFlag {
	return skipFlag{run.ReserveFor[bool](run.DraftOf(b), run.Scratch, "skipped")}
}

func skipFlagOf(b *erased.Builder, child brain.Child) skipFlag {
	return skipFlag{infoOf(b, child).Skipped}
}

func (f skipFlag) exists() bool { return f.slot.Slot != nil }

func (f skipFlag) lower(c *erased.Context) {
	if f.exists() {
		*f.slot.In(run.Of(c)) = false
	}
}

// raised reports whether the status that the node has just given is a skip.
func (f skipFlag) raised(c *erased.Context, status brain.Status) bool {
	return f.exists() && status == brain.Success && *f.slot.In(run.Of(c))
}

// run runs the child whose flag it is, and may return [skipped].
func (f skipFlag) run(c *erased.Context, child brain.Child) brain.Status {
	f.lower(c)
	status := c.Run(child)
	if f.raised(c, status) {
		return skipped
	}
	return status
}

// give turns a status that may be [skipped] into one for an Update to return.
func (f skipFlag) give(c *erased.Context, status brain.Status) brain.Status {
	if status != skipped {
		return status
	}
	*f.slot.In(run.Of(c)) = true
	decline(c, "is skipped")
	return brain.Success
}

// claims adds the flag to what is known of a node. A skip is no result, so
// nothing is then known of how the node's host goes on.
func (f skipFlag) claims(known run.Claims) run.Claims {
	if !f.exists() {
		return known
	}
	return run.Claims{Skipped: f.slot, Test: known.Test, Instant: known.Instant, Finishes: known.Finishes}
}

// skipsWith adds to what is known of a decorator that it is skipped when its child is.
func skipsWith(b *erased.Builder, child brain.Child, known run.Claims) run.Claims {
	return skipFlagOf(b, child).claims(known)
}

// skips holds the flags of a composite and of its children. It is nil if none has one.
type skips struct {
	own      skipFlag
	children []skipFlag
	// acted says that a child has given a result in this run. Only a sequence or a
	// selector all of whose children may skip has it.
	acted run.SlotOf[bool]
}

// skipsOf returns the flags of a composite that is skipped when any one child is.
func skipsOf(b *erased.Builder, children []brain.Child) *skips {
	k := childSkips(b, children)
	if k != nil {
		k.own = newSkipFlag(b)
	}
	return k
}

// skipsOfAll returns the flags of a composite that is skipped when all of its children are.
func skipsOfAll(b *erased.Builder, children []brain.Child) *skips {
	k := childSkips(b, children)
	if k != nil && !slices.Contains(k.children, skipFlag{}) {
		k.own, k.acted = newSkipFlag(b), run.ReserveFor[bool](run.DraftOf(b), run.PerRun, "acted")
	}
	return k
}

func childSkips(b *erased.Builder, children []brain.Child) *skips {
	if !slices.ContainsFunc(children, func(child brain.Child) bool { return skipFlagOf(b, child).exists() }) {
		return nil
	}
	k := new(skips)
	for _, child := range children {
		k.children = append(k.children, skipFlagOf(b, child))
	}
	return k
}

// run runs child i, and may return [skipped].
func (k *skips) run(c *erased.Context, i int, child brain.Child) brain.Status {
	if k == nil {
		return c.Run(child)
	}
	status := k.children[i].run(c, child)
	if finished(status) {
		k.setActed(c, true)
	}
	return status
}

func (k *skips) setActed(c *erased.Context, acted bool) {
	if k != nil && k.acted.Slot != nil {
		*k.acted.In(run.Of(c)) = acted
	}
}

// through returns the status of a sequence or a selector that has gone past its last child.
func (k *skips) through(c *erased.Context, onward brain.Status) brain.Status {
	if k != nil && k.acted.Slot != nil && !*k.acted.In(run.Of(c)) {
		return k.own.give(c, skipped)
	}
	return onward
}

func (k *skips) give(c *erased.Context, status brain.Status) brain.Status {
	if k == nil {
		return status
	}
	return k.own.give(c, status)
}

// claims corrects what is known of a composite from its children's results alone.
func (k *skips) claims(known run.Claims) run.Claims {
	if k == nil {
		return known
	}
	return run.Claims{Skipped: k.own.slot, Test: known.Test, Instant: known.Instant}
}
