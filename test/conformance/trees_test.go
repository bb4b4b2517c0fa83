package conformance_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

type treeCase struct {
	Tree   treeNode
	XML    string
	Frames []struct {
		Status string
		Abort  bool
		Calls  []string
	}
}

type treeNode struct {
	Node, Name, Results        string
	Times, Successes, Failures int
	Children                   []treeNode
}

// treeAgent records the calls that a case's leaves get.
type treeAgent struct {
	frame int
	calls []string
}

var treeStatuses = map[byte]brain.Status{'R': brain.Running, 'S': brain.Success, 'F': brain.Failure}

// treeAction is a case's Action, which gives Results[k] in frame k.
type treeAction struct{ Name, Results string }

func (a *treeAction) Start(c *brain.Context[*treeAgent]) {
	c.Agent.calls = append(c.Agent.calls, "start "+a.Name)
}

func (a *treeAction) Update(c *brain.Context[*treeAgent]) brain.Status {
	c.Agent.calls = append(c.Agent.calls, "update "+a.Name)
	return treeStatuses[a.Results[c.Agent.frame]]
}

func (a *treeAction) End(c *brain.Context[*treeAgent], how brain.Status) {
	if how == brain.Aborted {
		c.Agent.calls = append(c.Agent.calls, "abort "+a.Name)
	}
}

type treeWatcher struct{}

func (treeWatcher) Observe(brain.Record) {}

func TestTrees(t *testing.T) {
	cases(t, "trees", func(t *testing.T, data []byte) {
		var c treeCase
		require.NoError(t, json.Unmarshal(data, &c))
		def, err := brain.Compile(c.Tree.describe(t))
		require.NoError(t, err)
		c.play(t, def)
	})
}

// play checks a definition against the case's frames twice, because a brain that
// is observed goes through every composite, and one that is not jumps over them.
func (c *treeCase) play(t *testing.T, def *brain.Definition[*treeAgent]) {
	t.Helper()
	require.NotEmpty(t, c.Frames)
	for _, observed := range []bool{false, true} {
		mind := def.New(1)
		if observed {
			mind.Observe(treeWatcher{})
		}
		for k, frame := range c.Frames {
			agent := &treeAgent{frame: k}
			if frame.Abort {
				require.NoError(t, mind.Stop(agent))
			} else {
				status, err := mind.Update(agent, 0)
				require.NoError(t, err)
				require.Equal(t, treeStatuses[frame.Status[0]], status, "frame %d, observed %v", k, observed)
			}
			require.Equal(t, strings.Join(frame.Calls, ", "), strings.Join(agent.calls, ", "), "frame %d, observed %v", k, observed)
		}
	}
}

func (n *treeNode) describe(t *testing.T) brain.Behaviour[*treeAgent] {
	var children []brain.Behaviour[*treeAgent]
	for i := range n.Children {
		children = append(children, n.Children[i].describe(t))
	}
	only := func() brain.Behaviour[*treeAgent] {
		require.Len(t, children, 1, n.Node)
		return children[0]
	}
	switch n.Node {
	case "Action":
		return brain.Task(n.Name, &treeAction{n.Name, n.Results})
	case "Condition":
		return brain.If(n.Name, func(a *treeAgent) bool {
			a.calls = append(a.calls, "test "+n.Name)
			return n.Results[a.frame] == 'S'
		})
	case "Sequence":
		return bt.Sequence(children...)
	case "Fallback":
		return bt.Selector(children...)
	case "ReactiveSequence":
		return bt.ReactiveSequence(children...)
	case "ReactiveFallback":
		return bt.ReactiveSelector(children...)
	case "Parallel":
		return bt.Parallel(children...).SucceedAt(n.Successes).FailAt(n.Failures)
	case "IfThenElse":
		require.Len(t, children, 3)
		return bt.IfThenElse(children[0], children[1], children[2])
	case "WhileDoElse":
		require.Len(t, children, 3)
		return bt.WhileDoElse(children[0], children[1], children[2])
	case "Inverter":
		return bt.Invert(only())
	case "ForceSuccess":
		return bt.Succeed(only())
	case "ForceFailure":
		return bt.Fail(only())
	case "KeepRunningUntilFailure":
		return bt.KeepRunning(only())
	case "Repeat":
		if n.Times == -1 {
			return bt.Invert(bt.UntilFailure(only()))
		}
		return bt.Repeat(n.Times, only())
	case "RetryUntilSuccessful":
		if n.Times == -1 {
			return bt.UntilSuccess(only())
		}
		return bt.Retry(n.Times, only())
	}
	require.FailNow(t, "no such node", n.Node)
	return nil
}
