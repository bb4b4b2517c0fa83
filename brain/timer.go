package brain

import (
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Timer counts game time for a run. Make it a field of a task, or keep it in a
// slot from [Reserve]: it starts with the run, and stands still while the run
// is suspended. It counts none of the frame in which it starts or resumes, except
// after an interruption whose reaction finished at once, which costs it no time.
//
// Time is summed as integers, so sixty frames of time.Second/60 are 40 ns short
// of a second, and a wait of one second ends on the sixty-first.
type Timer struct {
	mark run.Mark
}

var timerType = value.For[Timer]()

// Elapsed returns the time that a timer has counted.
func (c *Context[A]) Elapsed(t Timer) time.Duration { return c.core.s.Elapsed(t.mark) }

// Restart sets one of the current node's timers back to zero.
func (c *Context[A]) Restart(t *Timer) { t.mark = c.core.s.Zero(c.core.s.Node) }
