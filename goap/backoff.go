package goap

import (
	"fmt"
	"math"
	"time"
)

// after returns the time when d has passed.
func (f *frame) after(d time.Duration) time.Duration {
	return f.core.Now + min(d, math.MaxInt64-f.core.Now)
}

// count returns the number of failures in a row after one more.
func count(failures int64) int64 { return min(max(failures, 0), math.MaxInt32-1) + 1 }

// goalFailed makes the goal being pursued sit out, if it backs off.
func (f *frame) goalFailed() {
	if b := f.Goals[f.goal].BackOff; b.Given {
		x := f.goalNodes[f.goal].failure.In(f.core)
		x.InARow = count(x.InARow)
		x.Until = f.after(b.Delay(x.InARow))
	}
}

func (f *frame) goalSucceeded(goal int) {
	if goal >= 0 && f.Goals[goal].BackOff.Given {
		*f.goalNodes[goal].failure.In(f.core) = failure{}
	}
}

// backsOff reports whether a goal that has BackOff is sitting out, and tells observers.
func (f *frame) backsOff(goal int) bool {
	x := f.goalNodes[goal].failure.In(f.core)
	if x.Until <= f.core.Now {
		return false
	}
	if f.observed() {
		f.decline(f.goalIDs[goal], "backing off", fmt.Sprintf("it backs off for %v more, after failure %d in a row", x.Until-f.core.Now, x.InARow))
	}
	return true
}
