package brain

import (
	"time"

	"github.com/wits/wits/internal/run"
)

// UntilEvent is how long something is idle that waits for no time, but only for an event.
const UntilEvent = run.Forever

// IdleFor returns for how long Updates would only advance the clock, for a game that has
// its own scheduler. Zero means that the next is needed. Ask again after any other call.
func (m *Brain[A]) IdleFor() time.Duration { return m.c.core.IdleFor() }

func (c *core) IdleFor() time.Duration {
	if c.ready("IdleFor") != nil {
		return 0
	}
	defer run.Leave(&c.s)
	return run.IdleFor(&c.s)
}

// WhyAwake says what needs the brain's next Update, with the path of the node if it is
// one. It returns nothing for a brain that is idle, or a member that is asleep.
func (m *Brain[A]) WhyAwake() string { return m.c.core.WhyAwake() }

func (c *core) WhyAwake() string {
	if c.s.Flags&run.Asleep != 0 {
		return ""
	} else if err := c.ready("WhyAwake"); err != nil {
		return err.Error()
	}
	unrest := run.WhyAwake(&c.s)
	if unrest.Why == nil {
		return ""
	}
	return c.def.errorIn(unrest.In, unrest.Node, unrest.Why).Error()
}
