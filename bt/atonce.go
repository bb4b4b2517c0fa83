package bt

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// RepeatAtOnce is a [Repeat] that does not wait for the next frame between turns.
// It is Running only while child is, or when a frame has had too many turns:
// in one Update, it and the loops of this sort beneath it start their children
// again at most 1,000 times in all, and then each goes on in the next frame.
func RepeatAtOnce[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](atOnce{"repeat at once", "times", brain.Failure, n, erased.BehaviourOf(child)})
}

// RetryAtOnce is a [Retry] that is paced as [RepeatAtOnce] is.
func RetryAtOnce[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](atOnce{"retry at once", "attempts", brain.Success, n, erased.BehaviourOf(child)})
}

// LoopAtOnce runs child n times, whatever its results, and gives the last of them,
// or Success if n is 0. It is paced as [RepeatAtOnce] is.
func LoopAtOnce[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](atOnce{"loop at once", "times", 0, n, erased.BehaviourOf(child)})
}

// maxRestarts is shared by nested loops, so that their counts cannot multiply a frame's work.
const maxRestarts = 1000

// restarts counts against maxRestarts. The outermost loop leaves it for those beneath to find.
type restarts struct {
	brain.Slot[erased.Agent, int32]
}

// atOnce is a loop that gives its child's result, if that is last or is the nth.
type atOnce struct {
	kind  string
	unit  string // of n
	last  brain.Status
	n     int
	child erased.Behaviour
}

func (loop atOnce) Build(b *erased.Builder) erased.Node {
	params := []brain.Param{countParam(b, loop.unit, loop.n, "use a loop with no count")}
	body, shared, outermost := addLoopBody(b, loop.child)
	turns, n := brain.Reserve[int32](b, "count"), int32(loop.n)
	claims, noTurns := outcomes(b, body), brain.Success
	if loop.last != 0 {
		noTurns = opposite(loop.last)
	}
	if n == 0 {
		allow(&claims, noTurns)
	}
	flag := skipFlagOf(b, body)
	return claim(b, flag.claims(claims), erased.Node{
		Kind: loop.kind, Params: params, IdleFor: erased.WhileChildRuns,
		Refuses: func(c *erased.Context) bool {
			if n == 0 {
				return noTurns == brain.Failure
			}
			// A child that refuses one turn may take the next, as when that has a draw of its own.
			return (n == 1 || loop.last == brain.Failure) && c.Refuses(body)
		},
		Update: func(c *erased.Context) brain.Status {
			if n == 0 && entering(c, body) {
				return noTurns
			}
			done, used := turns.Get(c), shared.Get(c)
			if outermost {
				*used = 0
			}
			for {
				status := flag.run(c, body)
				if !finished(status) || status == loop.last {
					return flag.give(c, status)
				}
				if *done++; *done >= n {
					return status
				}
				if *used >= maxRestarts {
					return brain.Running
				}
				*used++
			}
		},
		// After a patch to a lower count, the run under way becomes the last.
		Check: func(c *erased.Context) error { return checkCount(c, turns.Get(c), max(n-1, 0)) },
	})
}

// addLoopBody adds the child of an atOnce, and returns the count that the loop shares.
func addLoopBody(b *erased.Builder, child erased.Behaviour) (body brain.Child, shared restarts, outermost bool) {
	draft := run.DraftOf(b)
	for _, left := range draft.Enclosing {
		if shared, ok := left.(restarts); ok {
			return b.Add(child), shared, false
		}
	}
	shared = restarts{brain.Scratch[int32](b, "restarts")}
	draft.Enclosing = append(draft.Enclosing, shared)
	body = b.Add(child)
	draft.Enclosing = draft.Enclosing[:len(draft.Enclosing)-1]
	return body, shared, true
}
