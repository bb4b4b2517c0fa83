package bt

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Repeat runs child until it has succeeded n times, and then succeeds. It fails
// when child fails.
//
// Like every loop, it starts its child at most once a frame: when a child from
// an earlier frame finishes, the next starts in that same frame. The loop
// finishes on the frame of the last result.
func Repeat[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](counted{"repeat", "times", "use Forever or UntilFailure", brain.Success, erased.Fixed(n), erased.BehaviourOf(child)})
}

// RepeatFrom is [Repeat] for a count that it reads as each run starts.
func RepeatFrom[A any](n brain.Amount[A, int], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](counted{"repeat", "times", "", brain.Success, erased.From(n), erased.BehaviourOf(child)})
}

// Retry runs child until it succeeds, and then succeeds. It fails when child has
// failed n times. It is paced as [Repeat] is.
func Retry[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](counted{"retry", "attempts", "use UntilSuccess", brain.Failure, erased.Fixed(n), erased.BehaviourOf(child)})
}

// RetryFrom is [Retry] for a count that it reads as each run starts.
func RetryFrom[A any](n brain.Amount[A, int], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](counted{"retry", "attempts", "", brain.Failure, erased.From(n), erased.BehaviourOf(child)})
}

// Forever runs child again and again, whatever its results, until it is aborted.
// It is paced as [Repeat] is.
func Forever[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](until{"forever", 0, erased.BehaviourOf(child)})
}

// UntilFailure runs child again and again until it fails, and then succeeds.
// It is paced as [Repeat] is.
func UntilFailure[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](until{"until failure", brain.Failure, erased.BehaviourOf(child)})
}

// UntilSuccess runs child again and again until it succeeds, and then succeeds.
// It is paced as [Repeat] is.
func UntilSuccess[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](until{"until success", brain.Success, erased.BehaviourOf(child)})
}

// KeepRunning keeps running when child succeeds, and starts it again on the next
// frame. It fails when child fails. It is BehaviorTree.CPP's
// KeepRunningUntilFailure.
func KeepRunning[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](keepRunning{erased.BehaviourOf(child)})
}

type keepRunning struct {
	child erased.Behaviour
}

func (k keepRunning) Build(b *erased.Builder) erased.Node {
	body := b.Add(k.child)
	return claim(b, passing(b, body, run.Claims{NeverSucceeds: true, NeverFails: outcomes(b, body).NeverFails}), erased.Node{
		Kind: "keep running", Refuses: refusesWith(body), IdleFor: erased.WhileChildRuns,
		Update: func(c *erased.Context) brain.Status {
			if c.Run(body) == brain.Failure {
				return brain.Failure
			}
			return brain.Running
		},
	})
}

// until is a loop that succeeds when its child gives last.
type until struct {
	kind  string
	last  brain.Status
	child erased.Behaviour
}

func (u until) Build(b *erased.Builder) erased.Node {
	body := b.Add(u.child)
	if !infoOf(b, body).Windowed {
		warnOfPauses(b, false)
	}
	claims := run.Claims{NeverFails: true, NeverSucceeds: u.last == 0 || never(outcomes(b, body), u.last)}
	var flag skipFlag
	if u.last != 0 {
		flag = skipFlagOf(b, body)
	}
	return claim(b, flag.claims(claims), erased.Node{
		Kind: u.kind, IdleFor: erased.WhileChildRuns,
		Update: func(c *erased.Context) brain.Status {
			for again := c.Running(body); ; again = false {
				flag.lower(c)
				switch status := c.Run(body); {
				case flag.raised(c, status):
					return status
				case status == u.last:
					return brain.Success
				case status == brain.Running || !again:
					return brain.Running
				}
			}
		},
	})
}

// counted is a loop that gives its child's result, unless that is onward and
// has come fewer than n times.
type counted struct {
	kind    string
	unit    string // of n
	endless string // the remedy for an n that is out of range
	onward  brain.Status
	n       count
	child   erased.Behaviour
}

func (loop counted) Build(b *erased.Builder) erased.Node {
	n, params := loop.n.Compile(b), []brain.Param{countParam(b, loop.unit, loop.n.Fixed, loop.endless)}
	body, turns, most := b.Add(loop.child), brain.Reserve[int32](b, "count"), int32(n.Fixed)
	if n.Varies {
		params[0].Value, most = n.Amount.String(), math.MaxInt32
	}
	claims := outcomes(b, body)
	if n.Fixed == 0 {
		allow(&claims, loop.onward)
	}
	flag := skipFlagOf(b, body)
	return claim(b, flag.claims(claims), erased.Node{
		Kind: loop.kind, Params: params,
		IdleFor: func(c *erased.Context) time.Duration {
			return erased.IdleIf(c.Running(body) && n.Left(c, int(*turns.Get(c))) > 0)
		},
		Refuses: func(c *erased.Context) bool {
			if loop.onward == brain.Success {
				return n.Fixed > 0 && c.Refuses(body)
			}
			return n.Is(0) || n.Is(1) && c.Refuses(body)
		},
		Update: func(c *erased.Context) brain.Status {
			done, limit := turns.Get(c), int32(min(n.Get(c), math.MaxInt32))
			for again := c.Running(body); *done < limit; again = false {
				flag.lower(c)
				if status := c.Run(body); status != loop.onward || flag.raised(c, status) {
					return status
				}
				if *done++; *done < limit && !again {
					return brain.Running
				}
			}
			return loop.onward
		},
		// After a patch to a lower limit, the run under way becomes the last.
		Check: func(c *erased.Context) error { return checkCount(c, turns.Get(c), max(most-1, 0)) },
	})
}
