package brain_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
)

// imp is the agent of the core's tests, whose hosts use only the public API.
type imp struct {
	alarmed, stunned bool
	count            int
}

type (
	impContext   = brain.Context[*imp]
	impBuilder   = brain.Builder[*imp]
	impNode      = brain.Node[*imp]
	impBehaviour = brain.Behaviour[*imp]
	impLog       = braintest.Log[*imp]
)

const impFrame = 100 * time.Millisecond

type hostFunc[A any] func(*brain.Builder[A]) brain.Node[A]

func (f hostFunc[A]) Build(b *brain.Builder[A]) brain.Node[A] { return f(b) }

type built = hostFunc[*imp]

func keepsRunning(*impContext) brain.Status { return brain.Running }

func idling() impBehaviour { return brain.Action("idle", keepsRunning) }

// altered is a behaviour with some of its node's fields changed.
func altered(behaviour impBehaviour, change func(*impNode)) impBehaviour {
	return built(func(b *impBuilder) impNode {
		n := b.Inline(behaviour)
		change(&n)
		return n
	})
}

func adopt[A any](b *brain.Builder[A], behaviours []brain.Behaviour[A]) (children []brain.Child) {
	for _, behaviour := range behaviours {
		children = append(children, b.Add(behaviour))
	}
	return children
}

// oneByOne runs its children one after another, until one fails.
func oneByOne(behaviours ...impBehaviour) impBehaviour {
	return built(func(b *impBuilder) impNode {
		children := adopt(b, behaviours)
		return impNode{Kind: "one by one", Update: func(c *impContext) brain.Status {
			from := c.Current()
			for _, child := range children {
				if child >= from {
					if status := c.Run(child); status != brain.Success {
						return status
					}
				}
			}
			return brain.Success
		}}
	})
}

// atOnce runs all of its children each frame, until one finishes.
func atOnce(behaviours ...impBehaviour) impBehaviour {
	return built(func(b *impBuilder) impNode {
		children := adopt(b, behaviours)
		return impNode{Kind: "at once", Update: func(c *impContext) brain.Status {
			for _, child := range children {
				if status := c.Run(child); status != brain.Running {
					return status
				}
			}
			return brain.Running
		}}
	})
}

// onAlarm runs urgent in place of calm while the agent is alarmed, once calm's
// windows allow.
func onAlarm(urgent, calm impBehaviour) impBehaviour {
	return built(func(b *impBuilder) impNode {
		first, second := b.Add(urgent), b.Add(calm)
		return impNode{Kind: "on alarm", Update: func(c *impContext) brain.Status {
			if c.Agent.alarmed && c.TryAbort(second) {
				return c.Run(first)
			}
			c.Abort(first)
			return c.Run(second)
		}}
	})
}

// stunnable suspends its child while the agent is stunned.
func stunnable(behaviour impBehaviour) impBehaviour {
	return built(func(b *impBuilder) impNode {
		child := b.Add(behaviour)
		return impNode{Kind: "stunnable", Update: func(c *impContext) brain.Status {
			if c.Agent.stunned {
				c.Suspend(child)
			} else {
				c.Resume(child)
			}
			return c.Run(child)
		}}
	})
}

// traced logs the start, the end, the suspensions and the resumptions of a host.
func traced(log *impLog, name string, host impBehaviour) impBehaviour {
	return altered(host, func(n *impNode) {
		n.Name, n.Start = name, log.Hook("start "+name)
		n.Suspend, n.Resume = log.Hook("suspend "+name), log.Hook("resume "+name)
		n.End = func(c *impContext, how brain.Status) { log.Hook(fmt.Sprint(name, " ends: ", how))(c) }
	})
}

func stepping(t *testing.T, root impBehaviour, variables ...brain.Variable) *braintest.Stepper[*imp] {
	t.Helper()
	return braintest.New(t, new(imp), root, variables...)
}

// updateFault runs a frame that must fault, and returns the message.
func updateFault(t *testing.T, s *braintest.Stepper[*imp]) string {
	t.Helper()
	_, err := s.Brain.Update(s.Agent, s.Delta)
	require.Error(t, err)
	return err.Error()
}

// compileMistake compiles something that must not compile, and returns the message.
func compileMistake(t *testing.T, root impBehaviour, variables ...brain.Variable) string {
	t.Helper()
	def, err := brain.Compile(root, variables...)
	require.Error(t, err)
	require.Nil(t, def)
	return err.Error()
}

// diary is an observer that keeps a line for each record.
type diary struct{ lines []string }

func (d *diary) Observe(r brain.Record) {
	line := r.Kind.String()
	switch r.Kind {
	case brain.Synced, brain.FrameStarted, brain.FrameEnded, brain.Sent, brain.Dropped, brain.Written, brain.Tested:
	default:
		line += " " + r.Outline.Nodes[r.Node].Label()
	}
	for _, part := range []string{r.Label, r.Text} {
		if part != "" {
			line += " " + part
		}
	}
	if r.Status != 0 {
		line += ": " + r.Status.String()
	}
	d.lines = append(d.lines, line)
}

func (d *diary) take() []string {
	lines := d.lines
	d.lines = nil
	return lines
}

func watch(mind *brain.Brain[*imp]) *diary {
	d := new(diary)
	mind.Observe(d)
	d.take()
	return d
}

// watchedOrNot runs a test on the plain path and on the one that observers take.
func watchedOrNot(t *testing.T, test func(t *testing.T, start func(impBehaviour) *braintest.Stepper[*imp])) {
	t.Helper()
	for _, name := range []string{"plain", "watched"} {
		t.Run(name, func(t *testing.T) {
			test(t, func(root impBehaviour) *braintest.Stepper[*imp] {
				s := stepping(t, root)
				if name == "watched" {
					watch(s.Brain)
				}
				return s
			})
		})
	}
}
