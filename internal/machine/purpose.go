package machine

import (
	"fmt"

	"github.com/wits/wits/internal/run"
)

// behaviourPurpose lets a state's behaviour carry on when reactions or states are added beside it.
var behaviourPurpose = &run.Purpose{Role: "behaviour"}

// reactionPurpose ties a reaction to its trigger. A delay and its guard, further events
// and the numbers in a condition may change, and so may all of it if the reaction has a name.
func reactionPurpose(t *transition, events []string) *run.Purpose {
	p := &run.Purpose{Role: "after", RoleIfNamed: "reaction", Structure: run.Untuned(t.label), Settings: t.label}
	switch {
	case len(events) > 0:
		p.Role = "on " + events[0]
	case t.trigger == After:
		p.Structure = run.Untuned(t.condition)
	default:
		p.Role = p.Structure
	}
	return p
}

// timerPurpose describes the timer of an After by what becomes of its state, then by
// where it leads, and last by its delay.
func timerPurpose(t *transition) *run.Purpose {
	p := &run.Purpose{Role: "leaves", Structure: run.Untuned(t.condition), Settings: t.label}
	for _, target := range t.targets {
		p.Structure += fmt.Sprintf(" to %q in %q", target.name, target.parent.name)
	}
	switch {
	case t.interruption != 0:
		p.Role = "interrupts"
	case t.domain == t.source:
		p.Role = "stays"
	case t.domain == nil:
		if p.Role = "acts"; t.guard == nil {
			p.Period = t.delay.Fixed
		}
	}
	return p
}
