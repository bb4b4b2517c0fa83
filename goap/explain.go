package goap

import (
	"fmt"
	"strings"

	"github.com/wits/wits/goap/internal/model"
	"github.com/wits/wits/goap/internal/search"
)

// An Explanation says why no plan exists.
type Explanation struct {
	Goal string
	// Chain starts at a condition of the goal that never holds. Each later link
	// is a precondition, which never holds either, of the action before it.
	// It is empty if the goal's own conditions are in [Conflict].
	Chain []Link
	// Cause is what stands at the end of the chain.
	Cause Cause
	// Together lists the conditions of a [Conflict].
	Together []string
}

// A Link is a condition that never holds, such as "ammo >= 1", and an action
// that might have brought it about. In the last link Action may be empty.
type Link struct{ Condition, Action string }

// A Cause is the root of an [Explanation].
type Cause uint8

// The causes.
const (
	// NoAction means that no action brings about the last condition.
	NoAction = Cause(search.NoAction)
	// Unusable means that the last action is unusable, or avoided, for now.
	Unusable = Cause(search.Unusable)
	// Cycle means that the last condition is needed to bring itself about.
	Cycle = Cause(search.Cycle)
	// Conflict means that the preconditions of the last action, or with no
	// chain the goal's conditions, never all hold at once.
	Conflict = Cause(search.Conflict)
	// Shortfall means that the last action can run, but never takes its counter
	// to a value that meets the last condition.
	Shortfall = Cause(search.Shortfall)
)

// String returns the cause in words, such as "no action".
func (c Cause) String() string {
	if c < NoAction || c > Shortfall {
		return "invalid"
	}
	return [...]string{"no action", "unusable", "cycle", "conflict", "shortfall"}[c-NoAction]
}

// String returns the explanation as one sentence.
func (e Explanation) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "no plan: %q", e.Goal)
	for i, l := range e.Chain {
		if i > 0 {
			b.WriteString(", which")
		}
		fmt.Fprintf(&b, " needs [%s]", l.Condition)
		if l.Action != "" {
			fmt.Fprintf(&b, " from %q", l.Action)
		}
	}
	switch e.Cause {
	case NoAction:
		b.WriteString(", which no action brings about")
	case Unusable:
		b.WriteString(", which is unusable for now")
	case Cycle:
		b.WriteString(", and so goes in a circle")
	case Shortfall:
		b.WriteString(", which never takes it there")
	case Conflict:
		if len(e.Chain) > 0 {
			b.WriteString(", which")
		}
		fmt.Fprintf(&b, " needs [%s], which no sequence of actions makes true at once", strings.Join(e.Together, ", "))
	}
	return b.String()
}

func explain(g *model.Goal, o model.Obstacle) Explanation {
	e := Explanation{Goal: g.Name, Cause: Cause(o.Cause), Together: o.Together}
	for _, l := range o.Chain {
		e.Chain = append(e.Chain, Link(l))
	}
	return e
}
