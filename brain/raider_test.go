package brain_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// raider is the agent of the tests of snapshots, saves and reloads.
type raider struct {
	calls []string
	hook  func()
}

type (
	raid        = brain.Behaviour[*raider]
	raidContext = brain.Context[*raider]
	raidNode    = brain.Node[*raider]
	raidBuilder = brain.Builder[*raider]
	raidBrain   = brain.Brain[*raider]
)

func (r *raider) logf(format string, args ...any) {
	r.calls = append(r.calls, fmt.Sprintf(format, args...))
}

func (r *raider) take() (calls []string) {
	calls, r.calls = r.calls, nil
	return calls
}

type village struct{ name string }

var (
	villages = []*village{{"Ash"}, {"Birch"}}

	villageCodec = brain.NewCodec("village",
		func(v *village) (string, error) { return v.name, nil },
		func(name string) (*village, error) {
			if i := slices.IndexFunc(villages, func(v *village) bool { return v.name == name }); i >= 0 {
				return villages[i], nil
			}
			return nil, errors.New("it has burnt down")
		})

	loot  = brain.NewKey[int]("loot")
	route = brain.NewKey[[]string]("route")
	prey  = brain.NewKey[*village]("prey")
)

// strike lasts for Frames frames.
type strike struct {
	Label  string
	Frames int
	done   int
	timer  brain.Timer
}

func (s *strike) Start(c *raidContext) { c.Agent.logf("start %s", s.Label) }

func (s *strike) Update(c *raidContext) brain.Status {
	s.done++
	c.Agent.logf("%s %d/%d %v", s.Label, s.done, s.Frames, c.Elapsed(s.timer))
	if c.Agent.hook != nil {
		c.Agent.hook()
	}
	if s.done < s.Frames {
		return brain.Running
	}
	return brain.Success
}

func (s *strike) End(c *raidContext, how brain.Status) { c.Agent.logf("%v %s", how, s.Label) }

func strikes(name string, frames int) raid {
	return brain.Task(name, &strike{Label: name, Frames: frames})
}

// pillage uses slices, maps, references, the blackboard and the generator.
type pillage struct {
	seen   []int
	counts map[string]int
	at     *village
}

func (p *pillage) Update(c *raidContext) brain.Status {
	n := c.Rand().IntN(100)
	if p.counts == nil {
		p.counts = map[string]int{}
	}
	p.seen, p.at = append(p.seen, n), villages[n%2]
	p.counts[p.at.name]++
	loot.Set(c, loot.Get(c)+n)
	brain.Push(c, route, p.at.name)
	prey.Set(c, p.at)
	c.Agent.logf("pillage %v %v %d %v", p.seen, p.counts, loot.Get(c), route.Get(c))
	if len(p.seen) < 3 {
		return brain.Running
	}
	return brain.Success
}

type raidHost = hostFunc[*raider]

// inTurn is a sequence with no state of its own.
func inTurn(children ...raid) raid {
	return raidHost(func(b *raidBuilder) raidNode {
		all := adopt(b, children)
		return raidNode{Kind: "in turn", Update: func(c *raidContext) brain.Status {
			for _, child := range all[max(0, slices.Index(all, c.Current())):] {
				if status := c.Run(child); status != brain.Success {
					return status
				}
			}
			return brain.Success
		}}
	})
}

// byIndex is a sequence that keeps an index, and has no Check.
func byIndex(children ...raid) raid {
	return raidHost(func(b *raidBuilder) raidNode {
		all, at := adopt(b, children), brain.Reserve[uint](b, "at")
		return raidNode{Kind: "by index", Update: func(c *raidContext) brain.Status {
			for i := at.Get(c); *i < uint(len(all)); *i++ {
				if status := c.Run(all[*i]); status != brain.Success {
					return status
				}
			}
			return brain.Success
		}}
	})
}

// byHandle is a sequence that keeps a Child, and remembers the last to finish.
func byHandle(children ...raid) raid {
	return raidHost(func(b *raidBuilder) raidNode {
		all, at, last := adopt(b, children), brain.Reserve[brain.Child](b, "at"), brain.Remember[brain.Child](b, "last")
		return raidNode{
			Kind:  "by handle",
			Start: func(c *raidContext) { *at.Get(c) = all[0] },
			Update: func(c *raidContext) brain.Status {
				for _, child := range all[slices.Index(all, *at.Get(c)):] {
					*at.Get(c) = child
					if status := c.Run(child); status != brain.Success {
						return status
					}
					*last.Get(c) = child
				}
				return brain.Success
			},
			Check: func(c *raidContext) error {
				if !slices.Contains(all, *at.Get(c)) {
					return errors.New("it has lost its place")
				}
				return nil
			},
		}
	})
}

// obeying suspends its child on "halt" and resumes it on "march". Any other event
// aborts the child, or is held while that has an open window.
func obeying(child raid) raid {
	return raidHost(func(b *raidBuilder) raidNode {
		id := b.Add(child)
		return raidNode{
			Kind:   "obeying",
			Update: func(c *raidContext) brain.Status { return c.Run(id) },
			Hear: func(c *raidContext, e brain.Event) bool {
				switch s := run.Of(c); {
				case e.Name == "halt":
					c.Suspend(id)
				case e.Name == "march":
					c.Resume(id)
				case c.TryAbort(id):
					c.Agent.logf("heard %s %v", e.Name, e.Value)
				default:
					s.Defer(s.Node, s.Node, int32(id), false)
				}
				return true
			},
		}
	})
}

// campaign has state of every kind.
func campaign() raid {
	return brain.Named("campaign", obeying(byHandle(
		strikes("scout", 2),
		brain.Commit(strikes("charge", 3)),
		byIndex(brain.Task("pillage", &pillage{}), strikes("leave", 2)),
	)))
}

func raidDefinition(t require.TestingT, root raid, variables ...brain.Variable) *brain.Definition[*raider] {
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def
}

func campaignDefinition(t require.TestingT) *brain.Definition[*raider] {
	return raidDefinition(t, campaign(), loot.Is(5), route, prey)
}

// march runs frames of a second, and returns the calls.
func march(t require.TestingT, mind *raidBrain, frames int) []string {
	r := new(raider)
	for range frames {
		_, err := mind.Update(r, time.Second)
		require.NoError(t, err)
	}
	return r.calls
}

// marched returns a brain of a behaviour after some frames.
func marched(t *testing.T, frames int, root raid, variables ...brain.Variable) *raidBrain {
	t.Helper()
	mind := raidDefinition(t, root, variables...).New(1)
	march(t, mind, frames)
	return mind
}

// midCampaign returns a brain in its window, with an event held.
func midCampaign(t require.TestingT) *raidBrain {
	mind := campaignDefinition(t).New(1)
	march(t, mind, 9)
	require.True(t, mind.Running("charge"))
	require.NoError(t, mind.SendValue(new(raider), "retreat", []int{1, 2}))
	return mind
}

func checksumOf(t require.TestingT, of interface{ Checksum() (uint64, error) }) uint64 {
	sum, err := of.Checksum()
	require.NoError(t, err)
	return sum
}

func snapshotOf(t require.TestingT, of interface{ Snapshot(*brain.Snapshot) error }) *brain.Snapshot {
	s := new(brain.Snapshot)
	require.NoError(t, of.Snapshot(s))
	return s
}

func saveOf(t require.TestingT, mind *raidBrain) brain.Save {
	save, err := mind.Save(villageCodec)
	require.NoError(t, err)
	return save
}

type syncLog []string

func (l *syncLog) Observe(r brain.Record) {
	if r.Kind == brain.Synced || r.Kind == brain.Present {
		*l = append(*l, r.Kind.String()+" "+r.Outline.Nodes[r.Node].Label())
	}
}
