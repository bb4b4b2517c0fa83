package claim

import (
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

// Targets returns the items of a pool as the targets of a reasoner, the chosen one of
// which goes in key. See [Among].
func Targets[A any, T comparable](pool Items[T], key brain.Key[T]) utility.Targets[A, T] {
	return Among(pool, utility.NewTargetsContext(key, func(c *brain.Context[A]) []T { return pool.All(c) }))
}

// Among narrows targets to those that are free items of a pool, and has each of their
// options hold the one that it chooses, with [Chosen]. For other settings, such as Yield,
// give the option a Chosen of your own for the same pool and key.
//
// Of the members of a crowd that choose one target in a frame, one gets it. The rest
// choose again in the next, with no cooldown or back-off for the attempt, and may have
// that target as soon as it is free.
func Among[A any, T comparable](pool Items[T], targets utility.Targets[A, T]) utility.Targets[A, T] {
	return targets.Reserve(reservations[A, T]{pool})
}

type reservations[A any, T comparable] struct{ pool Items[T] }

func (r reservations[A, T]) IsFree(c *brain.Context[A], target T) bool {
	return r.pool.IsFree(c, target)
}

func (r reservations[A, T]) WhyNot(c *brain.Context[A], target T) string {
	if k, t, _ := r.pool.typed(c); k != nil {
		if item, _ := k.Item(t.ids[target]); item != nil && !item.Gone {
			return k.whyNot(item.ID)
		}
	}
	return fmt.Sprintf("it is not in %q", r.pool)
}

func (r reservations[A, T]) Hold(key brain.Key[T], behaviour brain.Behaviour[A]) brain.Behaviour[A] {
	if own, ok := behaviour.(*Behaviour[A]); ok && own != nil && own.spec.chooses(r.pool.pool, key.String()) {
		return own
	}
	return Chosen(r.pool, key, behaviour)
}

func (p *spec) chooses(from pool, key string) bool {
	return p.wants == chosenItem && p.pool.String() == from.String() && p.key.String() == key
}
