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
		if lookalike != "" {
			b.Warnf("%q is taken for one of the game's names; did you mean %q?", e.Name, lookalike)
		}
		n.Kind, n.Params = string(e.Role), params
		return n
	})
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
