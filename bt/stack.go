package bt

import (
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Push puts the value of a variable on the top of a stack, which is the end of
// the slice, and succeeds. It fails if from is not set.
func Push[A, T any](stack brain.Key[[]T], from brain.Key[T]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](pushing{erased.KeyOf(stack), erased.KeyOf(from)})
}

type pushing struct{ stack, from erased.Key }

func (p pushing) Build(b *erased.Builder) erased.Node {
	b.Writes(p.stack.Declared)
	return withValue(b, "push", p.from, func(c *erased.Context, v value.Ref) { p.stack.Append(run.Of(c), v) }, keyParam("stack", p.stack))
}

// Pop moves the top item of a stack to a variable, and succeeds. It fails, and
// changes nothing, if the stack is empty or not set.
func Pop[A, T any](stack brain.Key[[]T], to brain.Key[T]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](popping{erased.KeyOf(stack), erased.KeyOf(to)})
}

type popping struct{ stack, to erased.Key }

func (p popping) Build(b *erased.Builder) erased.Node {
	b.Reads(p.stack.Declared)
	b.Writes(p.stack.Declared, p.to.Declared)
	if p.stack.Key != nil && p.stack.Shared() {
		b.Warnf("the stack %q is shared, so in a crowd all the members that pop it in one frame get the same item; to give each its own, claim and consume the items of a pool", p.stack)
	}
	why := p.stack.String() + " is empty"
	return claim(b, run.Claims{Instant: true, Finishes: true}, erased.Node{
		Kind: "pop", Params: []brain.Param{keyParam("stack", p.stack), keyParam("to", p.to)},
		Update: func(c *erased.Context) brain.Status {
			if !p.stack.Pop(run.Of(c), p.to.Key) {
				decline(c, why)
				return brain.Failure
			}
			return brain.Success
		},
	})
}

// IsEmpty holds when a stack has no items, or is not set.
func IsEmpty[A, T any](stack brain.Key[[]T]) brain.Condition[A] {
	return erased.TypedCondition[A](reading(stack.String()+" is empty", erased.KeyOf(stack), isEmpty))
}

func isEmpty(stack value.Ref) bool { return height(stack) == 0 }

// height takes nil for a stack that is not set.
func height(stack value.Ref) int64 {
	if stack.IsNil() {
		return 0
	}
	return int64(stack.Len())
}

// ForEach runs child once for each item of a stack, from the top down, with the
// item in a variable. It leaves the stack as it is. It succeeds after the bottom
// item, or at once if there is none, and fails when child fails. It is paced as
// [Repeat] is.
//
// It goes by position, so items pushed meanwhile are not visited, and those
// popped before their turn are skipped.
func ForEach[A, T any](stack brain.Key[[]T], item brain.Key[T], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](forEach{erased.KeyOf(stack), erased.KeyOf(item), erased.BehaviourOf(child)})
}

type forEach struct {
	stack, item erased.Key
	child       erased.Behaviour
}

func (f forEach) Build(b *erased.Builder) erased.Node {
	stack, item := f.stack, f.item
	b.Reads(stack.Declared)
	b.Writes(item.Declared)
	// The items at positions below left have yet to have their turn.
	body, left := b.Add(f.child), brain.Reserve[int64](b, "left")
	claims := outcomes(b, body)
	claims.NeverSucceeds = false
	return claim(b, claims, erased.Node{
		Kind: "for each", Params: []brain.Param{keyParam("stack", stack), keyParam("item", item)},
		IdleFor: erased.WhileChildRuns,
		Start:   func(c *erased.Context) { *left.Get(c) = height(stack.Read(run.Of(c))) },
		Update: func(c *erased.Context) brain.Status {
			at, started := left.Get(c), false
			for {
				if entering(c, body) {
					items := stack.Read(run.Of(c))
					switch *at = min(*at, height(items)); {
					case *at == 0:
						return brain.Success
					case started:
						return brain.Running
					}
					*at--
					item.Write(run.Of(c), items.Item(int(*at)))
				}
				started = !c.Running(body)
				if status := c.Run(body); status != brain.Success {
					return status
				}
			}
		},
		Check: func(c *erased.Context) error {
			if at := *left.Get(c); at < 0 {
				return fmt.Errorf("it has %d items left", at)
			}
			return nil
		},
	})
}

// StepThrough runs child once for each item of a list, from the first, with the item in a
// variable. It leaves the list as it is, and visits the items that are added meanwhile. It fails
// when child fails.
//
// Each turn begins in the frame after the last one ended, and so does its own success. With
// no items, it succeeds at once.
func StepThrough[A, T any](list brain.Key[[]T], item brain.Key[T], child brain.Behaviour[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](stepThrough{erased.KeyOf(list), erased.KeyOf(item), erased.BehaviourOf(child)})
}

type stepThrough struct {
	list, item erased.Key
	child      erased.Behaviour
}

func (s stepThrough) Build(b *erased.Builder) erased.Node {
	b.Reads(s.list.Declared)
	b.Writes(s.item.Declared)
	body, taken := b.Add(s.child), brain.Reserve[int64](b, "taken")
	claims := outcomes(b, body)
	claims.NeverSucceeds = false
	return claim(b, claims, erased.Node{
		Kind: "step through", Params: []brain.Param{keyParam("list", s.list), keyParam("item", s.item)},
		IdleFor: erased.WhileChildRuns,
		Update: func(c *erased.Context) brain.Status {
			if entering(c, body) {
				at, items := taken.Get(c), s.list.Read(run.Of(c))
				if *at >= height(items) {
					return brain.Success
				}
				s.item.Write(run.Of(c), items.Item(int(*at)))
				*at++
			}
			if c.Run(body) == brain.Failure {
				return brain.Failure
			}
			return brain.Running
		},
		Check: func(c *erased.Context) error {
			if at := *taken.Get(c); at < 0 {
				return fmt.Errorf("it has taken %d items", at)
			}
			return nil
		},
	})
}
