package bt

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Repeat runs child until it has succeeded n times, and then succeeds. It fails
// when child fails.
//
// Like every loop, it starts its child at most once a frame: when a child from
// an earlier frame finishes, the next starts in that same frame. The loop
// finishes on the frame of the last result.
func Repeat[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return counted("repeat", "times", "use Forever or UntilFailure", brain.Success, n, child)
}

// Retry runs child until it succeeds, and then succeeds. It fails when child has
// failed n times. It is paced as [Repeat] is.
func Retry[A any](n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return counted("retry", "attempts", "use UntilSuccess", brain.Failure, n, child)
}

// Forever runs child again and again, whatever its results, until it is aborted.
// It is paced as [Repeat] is.
func Forever[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return until("forever", 0, child)
}

// UntilFailure runs child again and again until it fails, and then succeeds.
// It is paced as [Repeat] is.
func UntilFailure[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return until("until failure", brain.Failure, child)
}

// UntilSuccess runs child again and again until it succeeds, and then succeeds.
// It is paced as [Repeat] is.
func UntilSuccess[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return until("until success", brain.Success, child)
}

// KeepRunning keeps running when child succeeds, and starts it again on the next
// frame. It fails when child fails. It is BehaviorTree.CPP's
// KeepRunningUntilFailure.
func KeepRunning[A any](child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		body := b.Add(child)
		return claim(b, run.Claims{NeverSucceeds: true, NeverFails: outcomes(b, body).NeverFails}, brain.Node[A]{
			Kind: "keep running",
			Update: func(c *brain.Context[A]) brain.Status {
				if c.Run(body) == brain.Failure {
					return brain.Failure
				}
				return brain.Running
			},
		})
	})
}

// until makes a loop that succeeds when its child gives last.
func until[A any](kind string, last brain.Status, child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		body := b.Add(child)
		claims := run.Claims{NeverFails: true, NeverSucceeds: last == 0 || never(outcomes(b, body), last)}
		return claim(b, claims, brain.Node[A]{
			Kind: kind,
			Update: func(c *brain.Context[A]) brain.Status {
				for again := c.Running(body); ; again = false {
					switch status := c.Run(body); {
					case status == last:
						return brain.Success
					case status == brain.Running || !again:
						return brain.Running
					}
				}
			},
		})
	})
}

// counted makes a loop that gives its child's result, unless that is onward and
// has come fewer than n times.
func counted[A any](kind, unit, endless string, onward brain.Status, n int, child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		params := []brain.Param{countParam(b, unit, n, endless)}
		body, count, limit := b.Add(child), brain.Reserve[int32](b, "count"), int32(n)
		claims := outcomes(b, body)
		if n == 0 {
			allow(&claims, onward)
		}
		return claim(b, claims, brain.Node[A]{
			Kind: kind, Params: params,
			Update: func(c *brain.Context[A]) brain.Status {
				done := count.Get(c)
				for again := c.Running(body); *done < limit; again = false {
					if status := c.Run(body); status != onward {
						return status
					}
					if *done++; *done < limit && !again {
						return brain.Running
					}
				}
				return onward
			},
			// After a patch to a lower limit, the run under way becomes the last.
			Check: func(c *brain.Context[A]) error { return checkCount(c, count.Get(c), max(limit-1, 0)) },
		})
	})
}
