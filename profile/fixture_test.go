package profile

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/race"
)

const (
	tick = time.Second / 60
	µs   = time.Microsecond
)

type agent struct{ id int }

type (
	behaviour = brain.Behaviour[*agent]
	context   = brain.Context[*agent]
	mind      = brain.Brain[*agent]
)

func spin(d time.Duration) {
	for began, spent := now(), time.Duration(0); spent < d; {
		spent = now() - began
	}
}

func burn(d time.Duration) func(*context) { return func(*context) { spin(d) } }

func do(name string) behaviour { return brain.Do(name, func(*context) {}) }

func busy(name string) behaviour {
	return brain.Action(name, func(*context) brain.Status { return brain.Running })
}

func slowly(name string, d time.Duration, holds bool) brain.Condition[*agent] {
	return brain.If(name, func(*agent) bool { spin(d); return holds })
}

func compile(t testing.TB, root behaviour, variables ...brain.Variable) *brain.Definition[*agent] {
	t.Helper()
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def
}

func profiler(t testing.TB, every int) *Profiler {
	t.Helper()
	p, err := New(Options{Every: every})
	require.NoError(t, err)
	return p
}

func spawn(def *brain.Definition[*agent], n int) (minds []*mind) {
	for i := range n {
		minds = append(minds, def.New(uint64(i)))
	}
	return minds
}

// play runs frames of plain brains.
func play(t testing.TB, p *Profiler, minds []*mind, frames int) *Profile {
	t.Helper()
	var a agent
	for range frames {
		Frame(p, minds, func() {
			for i, m := range minds {
				a.id = i
				if _, err := m.Update(&a, tick); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
	return p.Profile()
}

func muster(t testing.TB, def *brain.Definition[*agent], n int, options crowd.Options[*agent]) (*crowd.Crowd[*agent], []crowd.Handle) {
	t.Helper()
	agents := make([]agent, n)
	c, err := crowd.New(def, func(h crowd.Handle) *agent { return &agents[h.Index()] }, options)
	require.NoError(t, err)
	for i := range agents {
		agents[i].id = i
		_, err := c.Spawn(uint64(i))
		require.NoError(t, err)
	}
	return c, slices.Collect(c.All())
}

func march(t testing.TB, p *Profiler, c *crowd.Crowd[*agent], frames int) *Profile {
	t.Helper()
	for range frames {
		require.NoError(t, Update(p, c, tick))
	}
	return p.Profile()
}

// at returns the node of a path that is not gone, or the zero Node.
func (p *Profile) at(path string) Node {
	if i := slices.IndexFunc(p.Nodes, func(n Node) bool { return n.Path == path && !n.Gone }); i >= 0 {
		return p.Nodes[i]
	}
	return Node{}
}

// calls returns those of each node by its path, which for one that is gone ends in " (gone)".
func (p *Profile) calls() map[string]int64 {
	calls := map[string]int64{}
	for _, n := range p.Nodes {
		if n.Gone {
			n.Path += " (gone)"
		}
		calls[n.Path] = n.Calls
	}
	return calls
}

// requireCosts checks each node's own time for one brain's frame. A node that is not listed
// may have only a little. A bias fails every try, and a disturbed machine only some.
func requireCosts(t *testing.T, brains int, want map[string]time.Duration, measure func() *Profile) {
	t.Helper()
	if race.Enabled {
		t.Skip("the race detector has costs of its own")
	}
	var all time.Duration
	for _, d := range want {
		all += d
	}
	var p *Profile
	right := func() bool {
		each := func(d time.Duration) time.Duration { return d / time.Duration(p.Frames) / time.Duration(brains) }
		var rest time.Duration
		for _, n := range p.Nodes {
			if want[n.Path] == 0 {
				rest += each(n.Self)
			}
		}
		for path, d := range want {
			if (each(p.at(path).Self) - d).Abs() > d/6+300*time.Nanosecond {
				return false
			}
		}
		return rest < all/10
	}
	for range 5 {
		if p = measure(); right() {
			t.Logf("\n%v", p)
			return
		}
	}
	t.Fatalf("want %v for each of %d brains, got\n%v", want, brains, p)
}
