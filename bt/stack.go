package bt

import (
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// Push puts the value of a variable on the top of a stack, which is the end of
// the slice, and succeeds. It fails if from is not set.
func Push[A, T any](stack brain.Key[[]T], from brain.Key[T]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		b.Writes(stack)
		return withValue(b, "push", from, func(c *brain.Context[A], v T) { brain.Push(c, stack, v) }, keyParam("stack", stack))
	})
}

// Pop moves the top item of a stack to a variable, and succeeds. It fails, and
// changes nothing, if the stack is empty or not set.
func Pop[A, T any](stack brain.Key[[]T], to brain.Key[T]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		b.Reads(stack)
		b.Writes(stack, to)
		why := stack.String() + " is empty"
		return claim(b, run.Claims{Finishes: true}, brain.Node[A]{
			Kind: "pop", Params: []brain.Param{keyParam("stack", stack), keyParam("to", to)},
			Update: func(c *brain.Context[A]) brain.Status {
				item, ok := brain.Pop(c, stack)
				if !ok {
					decline(c, why)
					return brain.Failure
				}
				to.Set(c, item)
				return brain.Success
			},
		})
	})
}

// IsEmpty holds when a stack has no items, or is not set.
func IsEmpty[A, T any](stack brain.Key[[]T]) brain.Condition[A] {
	return reading[A](stack.String()+" is empty", stack, func(items []T, _ bool) bool { return len(items) == 0 })
}

// ForEach runs child once for each item of a stack, from the top down, with the
// item in a variable. It leaves the stack as it is. It succeeds after the bottom
// item, or at once if there is none, and fails when child fails. It is paced as
// [Repeat] is.
//
// It goes by position, so items pushed meanwhile are not visited, and those
// popped before their turn are skipped.
func ForEach[A, T any](stack brain.Key[[]T], item brain.Key[T], child brain.Behaviour[A]) brain.Behaviour[A] {
	return builder[A](func(b *brain.Builder[A]) brain.Node[A] {
		b.Reads(stack)
		b.Writes(item)
		// The items at positions below left have yet to have their turn.
		body, left := b.Add(child), brain.Reserve[int64](b, "left")
		claims := outcomes(b, body)
		claims.NeverSucceeds = false
		return claim(b, claims, brain.Node[A]{
			Kind: "for each", Params: []brain.Param{keyParam("stack", stack), keyParam("item", item)},
			Start: func(c *brain.Context[A]) { *left.Get(c) = int64(len(stack.Get(c))) },
			Update: func(c *brain.Context[A]) brain.Status {
				at, started := left.Get(c), false
				for {
					if entering(c, body) {
						items := stack.Get(c)
						switch *at = min(*at, int64(len(items))); {
						case *at == 0:
							return brain.Success
						case started:
							return brain.Running
						}
						*at--
						item.Set(c, items[*at])
					}
					started = !c.Running(body)
					if status := c.Run(body); status != brain.Success {
						return status
					}
				}
			},
			Check: func(c *brain.Context[A]) error {
				if at := *left.Get(c); at < 0 {
					return fmt.Errorf("it has %d items left", at)
				}
				return nil
			},
		})
	})
}
