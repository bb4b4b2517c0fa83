package machine

import (
	"fmt"

	"github.com/wits/wits/internal/run"
)

// behaviourPurpose lets a state's behaviour carry on when reactions or states are added beside it.
var behaviourPurpose = &run.Purpose{Role: "behaviour", IfUnnamed: true}

// reactionPurpose ties a reaction to its trigger, whose numbers may be tuned.
func reactionPurpose(t *transition) *run.Purpose {
	role := t.label
	if t.trigger == After {
		role = "after " + t.condition
	}
	return &run.Purpose{Role: run.Untuned(role), Structure: t.label}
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
			p.Period = t.delay
		}
	}
	return p
}
