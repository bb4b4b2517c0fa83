package utility

import (
	"fmt"
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/failed"
	"github.com/wits/wits/utility/internal/tournament"
)

const (
	// manyFailed is how many of an option's targets must fail for it to need a targetIndex.
	manyFailed = failed.Few + 1
	// maxUnlisted is how far the failed targets may outnumber the listed ones
	// before they are all let back, so that an endless supply takes bounded memory.
	maxUnlisted = 1024
)

// A targetIndex keeps an option of many failed targets from taking quadratic time.
type targetIndex[T comparable] struct {
	failed.Index[T] // of laterFailed

	// The rest holds for one update of the reasoner.
	listed  int // how many targets there were
	inFrame int // how many have been added to laterFailed
	// Once many have failed in the frame, the rest are scored once, and tried in that
	// order. Those that are listed later wait for the next frame, so that this one ends.
	queued bool
	list   []T
	queue  tournament.Tree
}

func (a *typedTargets[T]) failures(s *run.State) int {
	return int(a.firstFailed.In(s).Count) + len(a.laterFailed.In(s).Targets)
}

func (a *typedTargets[T]) markFailed(s *run.State) {
	if later, target := a.laterFailed.In(s), *a.picked.In(s); !a.firstFailed.In(s).Add(target) {
		a.indexOf(s).inFrame++
		later.Targets = append(later.Targets, target)
	}
}

func (a *typedTargets[T]) clearFailures(s *run.State) {
	later := a.laterFailed.In(s)
	clear(later.Targets)
	*a.firstFailed.In(s), later.Targets = failed.First[T]{}, later.Targets[:0]
}

func (a *typedTargets[T]) newFrame(s *run.State) {
	if x := *a.index.Get(erased.ContextOf(s)); x != nil {
		clear(x.list)
		x.inFrame, x.queued = 0, false
	}
}

func (a *typedTargets[T]) check(s *run.State) error {
	if n := a.firstFailed.In(s).Count; n >= manyFailed {
		return fmt.Errorf("%d targets of %q sit out in a list that has room for %d", n, a.entry.name, manyFailed-1)
	}
	return nil
}

func (a *typedTargets[T]) indexOf(s *run.State) *targetIndex[T] {
	x := a.index.Get(erased.ContextOf(s))
	if *x == nil {
		*x = new(targetIndex[T])
	}
	return *x
}

// indexFailures returns an index that agrees with laterFailed, or nil if that is
// empty or the decision ignores failures.
func (a *typedTargets[T]) indexFailures(s *run.State, b constraints) *targetIndex[T] {
	later := a.laterFailed.In(s).Targets
	if !b.failures || len(later) == 0 {
		return nil
	}
	x := a.indexOf(s)
	// A queue lasts for one update, so no restore can have come since the last comparison.
	x.Update(later, x.queued)
	return x
}

// indexStreaks reports whether any target may be backing off in a decision, and if so
// brings their index up to date.
func (a *typedTargets[T]) indexStreaks(s *run.State, b constraints) bool {
	if a.streaks.Slot == nil || !b.cooldowns || len(a.streaks.In(s).Targets) == 0 {
		return false
	}
	a.streakIndex.In(s).Update(a.streaks.In(s).Targets, false)
	return true
}

func (a *typedTargets[T]) backingOff(s *run.State, target T) bool {
	return a.streaks.In(s).Of(target, a.streakIndex.In(s)).Left(a.entry.retry, a.entry.most, s.Now) > 0
}

func (a *typedTargets[T]) sitsOut(s *run.State, x *targetIndex[T], target T) bool {
	if x != nil {
		if _, ok := x.Find(target); ok {
			return true
		}
	}
	return a.firstFailed.In(s).Has(target)
}

// nextTarget is score for an option of which many targets have failed in this frame.
func (a *typedTargets[T]) nextTarget(s *run.State, x *targetIndex[T], backsOff bool, w *worksheet, list []T) (best float64, fault error) {
	rate := func(target T, i int) candidate {
		if i < 0 || a.sitsOut(s, x, target) || backsOff && a.backingOff(s, target) {
			return candidate{}
		}
		return candidate{Score: a.scoreTarget(s, w, target, i, least, &fault), Index: i}
	}
	if !x.queued {
		x.queued, x.list = true, append(x.list[:0], list...)
		x.queue.Reset(len(list))
		for i, target := range list {
			x.queue.Row[i] = rate(target, i)
		}
		x.queue.Build()
	}
	for tries := 0; ; tries++ {
		was, place := x.queue.Best()
		if place < 0 {
			return 0, fault
		}
		// What has failed since may have changed the list, or the score.
		target, i := x.list[place], was.Index
		if i >= len(list) || list[i] != target {
			i = slices.Index(list, target)
		}
		now := rate(target, i)
		if now.Score == was.Score || now.Score > 0 && tries >= len(x.list) { // an input may never settle
			*a.picked.In(s) = target
			return now.Score, fault
		}
		x.queue.Set(place, candidate{Score: now.Score, Index: place})
	}
}
