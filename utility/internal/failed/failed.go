// Package failed keeps the records of what keeps failing in a reasoner.
package failed

import (
	"math"
	"slices"
	"time"

	"github.com/wits/wits/internal/retry"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Few is how many targets a First has room for.
const Few = 7

// First has the first of an option's targets that sit out, and needs no allocation.
type First[T comparable] struct {
	Count   uint8
	Targets [Few]T
}

// Add adds a target, and reports whether there was room.
func (f *First[T]) Add(target T) bool {
	if f.Count >= Few {
		return false
	}
	f.Targets[f.Count] = target
	f.Count++
	return true
}

// Has reports whether a target is among them.
func (f *First[T]) Has(target T) bool { return slices.Contains(f.Targets[:min(f.Count, Few)], target) }

// Later has the rest.
type Later[T comparable] struct {
	Targets []T `wits:"reuse"`
}

// A Streak is the failures of an option or a target since its last success. It holds
// an end and not a deadline, so that a reloaded back-off applies at once.
type Streak struct {
	Failures uint8
	Last     time.Duration
}

// Extend counts a failure.
func (k *Streak) Extend(now time.Duration) {
	k.Failures, k.Last = min(k.Failures, math.MaxUint8-1)+1, now
}

// Left returns how much longer it sits out.
func (k Streak) Left(first, most, now time.Duration) time.Duration {
	if k.Failures == 0 || k.Last < 0 || k.Last > now {
		return 0
	}
	return max(0, retry.Delay(first, most, int(k.Failures))-(now-k.Last))
}

// Digest is its [run.Slot.Digest]. The failures count by the wait that one more would bring.
func (k *Streak) Digest(d *run.Digest, first, most, now time.Duration) {
	d.Time(k.Left(first, most, now), run.Forever)
	d.Time(retry.Delay(first, most, int(k.Failures)+1), run.Forever)
}

// MaxStreaks is how many targets' streaks are kept, so that an endless supply takes
// bounded memory. Past it, the half that began earliest are forgotten.
const MaxStreaks = 1024

// Streaks has a Streak for each target whose last result was a failure.
type Streaks[T comparable] struct {
	Targets []T      `wits:"reuse"`
	Streaks []Streak `wits:"reuse"`
}

// Of returns a target's streak. The index must be up to date with Targets.
func (l *Streaks[T]) Of(target T, x *Index[T]) Streak {
	if i, ok := x.Find(target); ok && i < len(l.Streaks) {
		return l.Streaks[i]
	}
	return Streak{}
}

// Extend counts a target's failure.
func (l *Streaks[T]) Extend(target T, now time.Duration) {
	l.even()
	i := slices.Index(l.Targets, target)
	if i < 0 {
		if len(l.Targets) >= MaxStreaks {
			l.forget(0, len(l.Targets)-MaxStreaks/2)
		}
		i, l.Targets, l.Streaks = len(l.Targets), append(l.Targets, target), append(l.Streaks, Streak{})
	}
	l.Streaks[i].Extend(now)
}

// End forgets the streak of a target that has succeeded.
func (l *Streaks[T]) End(target T) {
	l.even()
	if i := slices.Index(l.Targets, target); i >= 0 {
		l.forget(i, i+1)
	}
}

// Digest is as [Streak.Digest].
func (l *Streaks[T]) Digest(d *run.Digest, first, most, now time.Duration) {
	for i := range min(len(l.Targets), len(l.Streaks)) {
		value.RefTo(&l.Targets[i]).AddTo(&d.Hash)
		l.Streaks[i].Digest(d, first, most, now)
	}
}

// even mends lists of different lengths, which only a damaged save can bring.
func (l *Streaks[T]) even() {
	n := min(len(l.Targets), len(l.Streaks))
	l.Targets, l.Streaks = l.Targets[:n], l.Streaks[:n]
}

func (l *Streaks[T]) forget(from, to int) {
	l.Targets, l.Streaks = slices.Delete(l.Targets, from, to), slices.Delete(l.Streaks, from, to)
}

// An Index finds the targets of a list in constant time. It is not state: a restore
// leaves it as it was, so it is brought up to date before use.
type Index[T comparable] struct {
	list   []T // a copy
	places map[T]int
}

// Update makes it an index of list. If grown is set, the list is known to have changed
// only at its end, or to have become shorter.
func (x *Index[T]) Update(list []T, grown bool) {
	if len(x.list) > len(list) || !grown && !slices.Equal(x.list, list[:len(x.list)]) {
		clear(x.places)
		clear(x.list)
		x.list = x.list[:0]
	}
	for _, target := range list[len(x.list):] {
		if x.places == nil {
			x.places = map[T]int{}
		}
		x.places[target], x.list = len(x.list), append(x.list, target)
	}
}

// Find returns a target's place in the list.
func (x *Index[T]) Find(target T) (place int, ok bool) {
	place, ok = x.places[target]
	return place, ok
}
