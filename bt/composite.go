package bt

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// Sequence runs its children in order, until one fails. It succeeds when all
// have succeeded. Each frame it resumes at the child that is running.
func Sequence[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "sequence", onward: brain.Success}, children...)
}

// Selector runs its children in order, until one succeeds. It fails when all
// have failed. Each frame it resumes at the child that is running.
func Selector[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "selector", onward: brain.Failure}, children...)
}

// ReactiveSequence is a [Sequence] that starts from its first child each frame.
// When a child fails or keeps running, a later one that was running is aborted
// after that child's Update.
//
// While a child has an open window (see [brain.Commit]), only that child runs.
// The earlier children have their turn again before another window can open.
func ReactiveSequence[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "reactive sequence", onward: brain.Success, reactive: true}, children...)
}

// ReactiveSelector is a [Selector] that starts from its first child each frame.
// When a child succeeds or keeps running, a later one that was running is
// aborted after that child's Update; to have it aborted before, make the child
// a [Guard]. It treats windows as [ReactiveSequence] does.
func ReactiveSelector[A any](children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "reactive selector", onward: brain.Failure, reactive: true}, children...)
}

// Guard runs child while cond holds. It tests cond first each frame, and when
// that does not hold it aborts child and fails. While child has an open window,
// cond is not tested.
//
// Directly under a [ReactiveSelector], a Guard whose cond holds aborts the later
// branch that is running before child starts, so that the old branch's clean-up
// cannot undo the new one's set-up. It leaves that branch alone if child would
// refuse, as one does whose every move is cooling down. See [brain.Node.Refuses].
func Guard[A any](cond brain.Condition[A], child brain.Behaviour[A]) brain.Behaviour[A] {
	return compose[A](shape{kind: "guard", onward: brain.Success, reactive: true, guard: true}, cond, child)
}

// IfThenElse runs test once in each run, and then the branch for its result:
// then on success, otherwise on failure. It gives that branch's result.
func IfThenElse[A any](test, then, otherwise brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "if then else", forks: true}, test, then, otherwise)
}

// Invert fails when child succeeds, and succeeds when it fails.
func Invert[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "invert", onSuccess: brain.Failure, onFailure: brain.Success}, child)
}

// Succeed succeeds when child finishes, whatever the result.
func Succeed[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "succeed", onFailure: brain.Success}, child)
}

// Fail fails when child finishes, whatever the result.
func Fail[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return compose(shape{kind: "fail", onSuccess: brain.Failure}, child)
}

func compose[A any](sh shape, children ...brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](composite{sh, erased.BehavioursOf(children)})
}

// composite describes a [plain].
type composite struct {
	shape
	children []erased.Behaviour
}

func (spec composite) Build(b *erased.Builder) erased.Node {
	return buildPlain(b, spec.shape, spec.children)
}
