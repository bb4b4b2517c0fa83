package build

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/registry"
)

// stub stands in for one of the game's actions, composites or decorators.
func stub(e *registry.Entry, params []brain.Param, lookalike string, children []erased.Behaviour) erased.Behaviour {
	return erased.BuildFunc(func(b *erased.Builder) (n erased.Node) {
		if e.Is(catalogue.Action) {
			n = b.Inline(brain.Task("", &stubTask{}))
		} else {
			n = stubHost(b, children)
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
