package profile

import (
	"sync"
	"time"
)

const (
	// maxReading is more than reading the clock takes, unless the thread is interrupted.
	maxReading = 2 * time.Microsecond
	// minAbsence is the least time for which a thread is suspected of having stood still.
	minAbsence = 10 * time.Microsecond
)

var epoch = time.Now()

// now reads the monotonic clock alone, and so costs half of what time.Now does.
func now() time.Duration { return time.Since(epoch) }

// A threadClock tells for how long a thread has been kept from running. Asking the system
// is slow, and slows the code that follows. So calls that come hard on each other's heels
// share one answer, and only a call that was long needs a second.
type threadClock struct {
	wall, cpu time.Duration // as last read together
	lastUsed  time.Duration
}

// threadClocks gives a goroutine the clock that its processor last put back. If that was
// a moment ago, the thread is the same too.
var threadClocks = sync.Pool{New: func() any { return new(threadClock) }}

// startThreadClock needs a goroutine that stays on its thread until stop.
func startThreadClock() *threadClock {
	c := threadClocks.Get().(*threadClock)
	if t := now(); t-c.lastUsed > minAbsence || t-c.wall > 50*minAbsence {
		c.cpu, c.wall = threadTime(), now()
	}
	return c
}

// stop returns for how much of a call the thread did not run.
func (c *threadClock) stop(began, ended time.Duration) (absence time.Duration) {
	if c.lastUsed = ended; hasThreadTime && ended-began > minAbsence {
		cpu := threadTime()
		absence = ended - c.wall - (cpu - c.cpu)
		c.cpu, c.wall = cpu, now()
		if c.wall-ended > minAbsence {
			c.lastUsed = 0 // the two readings are not of one moment
		}
	}
	threadClocks.Put(c)
	return absence
}
