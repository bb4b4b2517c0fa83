package build

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/registry"
)

// stub stands in for one of the game's actions, composites or decorators.
func stub(e *registry.Entry, params []brain.Param, lookalike string, times map[string]time.Duration, children []erased.Behaviour) erased.Behaviour {
	takes, timed := times[e.Name]
	if timed && e.Is(catalogue.Action) {
		params = append(slices.Clip(params), brain.Param{Name: "takes", Value: takes.String()})
	}
	return erased.BuildFunc(func(b *erased.Builder) (n erased.Node) {
		switch {
		case !e.Is(catalogue.Action):
			n = stubHost(b, children)
		case timed:
			n = b.Inline(bt.Wait[erased.Agent](takes))
			run.DraftOf(b).Self().NeverFails = false // the game's action may
		default:
			n = b.Inline(brain.Task("", &stubTask{}))
		}
		if e.Is(catalogue.Action) {
			letFail(&n)
		}
		if lookalike != "" {
			b.Warnf("%q is taken for one of the game's names; did you mean %q?", e.Name, lookalike)
		}
		n.Kind, n.Params = string(e.Role), params
		return n
	})
}

// letFail has a [run.Guide] decide the result of a stub that has taken its time.
func letFail(n *erased.Node) {
	update, idleFor := n.Update, n.IdleFor
	n.Update = func(c *erased.Context) brain.Status {
		if status := update(c); status != brain.Success {
			return status
		}
		return brain.Status(run.StubResult(run.Of(c)))
	}
	if idleFor != nil { // a wrapper that kept the same one would lose it
		n.IdleFor = func(c *erased.Context) time.Duration { return idleFor(c) }
	}
}

type stubTask struct{ waited bool }

func (t *stubTask) Update(*erased.Context) brain.Status {
	if t.waited {
		return brain.Success
	}
	t.waited = true
	return brain.Running
}

// stubHost is not a [bt.Sequence], whose warnings would be wrong of the game's own node.
func stubHost(b *erased.Builder, behaviours []erased.Behaviour) erased.Node {
	if len(behaviours) == 0 {
		return b.Inline(bt.Sequence[erased.Agent]())
	}
	children := make([]brain.Child, len(behaviours))
	for i, behaviour := range behaviours {
		children[i] = b.Add(behaviour)
	}
	return erased.Node{Update: func(c *erased.Context) brain.Status {
		for _, child := range children[max(slices.Index(children, c.Current()), 0):] {
			if status := c.Run(child); status != brain.Success {
				return status
			}
		}
		return brain.Success
	}}
}
