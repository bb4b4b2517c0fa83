package hybrid

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/internal/run"
)

// moods are the variables that name guests. The game sets them from the world.
var (
	moods     = []brain.Key[string]{brain.NewKey[string]("mood"), brain.NewKey[string]("whim")}
	moodNames = []string{"x", "x", "x", "y", "y", "y", "x", ""}
)

// inviting draws a sketch in which some behaviours have become a choice of two guests.
func (k *sketcher) inviting() *sketch {
	root := k.root()
	all := slices.DeleteFunc(root.all(), (*sketch).isState)
	wrap := func(kind string, others ...*sketch) *sketch {
		s, inner := pick(k.t, all), new(sketch)
		*inner = *s
		*s = *k.blank(kind)
		s.children, all = append([]*sketch{inner}, others...), append(all, inner)
		return s
	}
	for range 1 + below(k.t, 3) {
		wrap("guest", k.behaviour(1))
	}
	for range below(k.t, 3) {
		wrap("given").given = pick(k.t, []func(time.Duration, behaviour) behaviour{keeping, echoing})
	}
	return root
}

// keeping keeps events, and listens for them itself so that all are worth keeping.
func keeping(_ time.Duration, child behaviour) behaviour {
	return bt.KeepEvents(hearing{child}, "a", "b")
}

func echoing(d time.Duration, child behaviour) behaviour {
	return bt.Finally(child, func(c *context) { c.SendAfter(d, brain.Event{Name: "b"}) })
}

// hosting is how the guests of a sketch are built.
type hosting func(node string, mood brain.Key[string], x, y behaviour) behaviour

func compileWith(t require.TestingT, root *sketch, how hosting) *brain.Definition[*agent] {
	for _, s := range root.all() {
		s.hosting = how
	}
	def, err := brain.Compile(build(root, nil), count.Is(1), item, stack.Is([]int{1, 2}), moods[0], moods[1])
	require.NoError(t, err)
	return def
}

// fromLibraries gives each node a library of its own. Building a node again replaces its guests.
func fromLibraries(t require.TestingT) hosting {
	libraries := map[string]*guest.Library[*agent]{}
	return func(node string, mood brain.Key[string], x, y behaviour) behaviour {
		if libraries[node] == nil {
			libraries[node] = new(guest.Library[*agent])
		}
		require.NoError(t, libraries[node].Add("x", x))
		require.NoError(t, libraries[node].Add("y", y))
		return hearing{guest.Run(libraries[node], mood)}
	}
}

func compiledIn(_ string, mood brain.Key[string], x, y behaviour) behaviour {
	return hearing{choice{mood, x, y}}
}

// hearing counts as listening for every event. Otherwise an instant reaction would be
// run early for the sake of a branch that is compiled in, and not for a guest that is not running.
type hearing struct{ inner behaviour }

func (h hearing) Build(b *brain.Builder[*agent]) brain.Node[*agent] {
	child := b.Add(h.inner)
	return brain.Node[*agent]{
		Update:  func(c *context) brain.Status { return c.Run(child) },
		Refuses: func(c *context) bool { return c.Refuses(child) },
		Hear:    func(*context, brain.Event) bool { return false },
	}
}

// choice does what guest.Run is documented to, with children of its own.
type choice struct {
	mood brain.Key[string]
	x, y behaviour
}

func (ch choice) Build(b *brain.Builder[*agent]) brain.Node[*agent] {
	children := map[string]brain.Child{"x": b.Add(bt.Subtree("x", ch.x)), "y": b.Add(bt.Subtree("y", ch.y))}
	run.DraftOf(b).Self().Windowed = true
	return brain.Node[*agent]{
		Kind:    "guest",
		Refuses: func(c *context) bool { return ch.mood.Get(c) == "" || c.Refuses(children[ch.mood.Get(c)]) },
		Update: func(c *context) brain.Status {
			next, current := children[ch.mood.Get(c)], c.Current()
			if current != 0 && current != next && (c.Held() || !c.TryAbort(current)) {
				next = current
			}
			if next == 0 {
				return brain.Failure
			}
			return c.Run(next)
		},
	}
}

// playWithMoods is play, after the game has chosen the guests.
func (s step) playWithMoods(m *mind, a *audit) []string {
	for i, mood := range moods {
		mood.Set(m, moodNames[s.world>>(10+3*i)&7])
	}
	return s.play(m, a)
}

// drawHost returns a sketch with guests, and a function that compiles it and replaces them all.
func drawHost(t *rapid.T) (k *sketcher, root *sketch, again func() *brain.Definition[*agent]) {
	k = &sketcher{t: t}
	root, how := k.inviting(), fromLibraries(t)
	t.Logf("%#v", root)
	return k, root, func() *brain.Definition[*agent] { return compileWith(t, root, how) }
}

func checksumOf(t require.TestingT, m *mind) uint64 {
	sum, err := m.Checksum()
	require.NoError(t, err)
	return sum
}

func TestAGuestMakesTheCallsThatItWouldCompiledIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, root, again := drawHost(t)
		dynamic, static := again().New(7), compileWith(t, root, compiledIn).New(7)
		var past, pastOfStatic brain.Snapshot
		for i, s := range slices.Concat(drawScript(t), drawScript(t)) {
			require.Equal(t, s.playWithMoods(static, nil), s.playWithMoods(dynamic, nil), "step %d, %#v", i, s)

			sum, what := checksumOf(t, dynamic), below(t, 16)
			switch what {
			case 0, 1:
				require.NoError(t, dynamic.Snapshot(&past))
				require.NoError(t, static.Snapshot(&pastOfStatic))
				require.Equal(t, sum, past.Checksum())
			case 2:
				if static.Restore(&pastOfStatic) == nil {
					require.NoError(t, dynamic.Restore(&past))
					sum = past.Checksum()
				}
			case 3, 4:
				dynamic = throughSave(t, dynamic, what == 4)
			case 5:
				again()
			case 6:
				report, err := dynamic.Reload(new(agent), again())
				require.NoError(t, err)
				require.Empty(t, report.Fresh)
				past, pastOfStatic = brain.Snapshot{}, brain.Snapshot{}
			}
			require.Equal(t, sum, checksumOf(t, dynamic), "after step %d and change %d", i, what)
		}
	})
}

// throughSave returns a new brain that has loaded a save of m.
func throughSave(t require.TestingT, m *mind, asJSON bool) *mind {
	save, err := m.Save()
	require.NoError(t, err)
	if asJSON {
		text, err := save.MarshalJSON()
		require.NoError(t, err)
		require.NoError(t, save.UnmarshalJSON(text))
	}
	loaded := m.Definition().New(0)
	require.NoError(t, loaded.Load(save))
	return loaded
}

// transcript keeps records by path, so that outlines that are numbered differently compare equal.
type transcript struct{ lines []string }

func (tr *transcript) Observe(r brain.Record) {
	o, other := r.Outline, ""
	switch {
	case o.Nodes[r.Node].Kind == "guest" && r.Kind == brain.Declined, r.Kind == brain.Chosen && o.Nodes[max(0, o.Nodes[r.Node].Parent)].Kind == "guest":
		return // only the real one says why
	case r.Label == run.Missed:
		return // a guest that is not running misses nothing
	case r.Kind == brain.Dropped:
		r.Text = ""
	case r.Kind == brain.Written:
		other = o.Variables[r.Other].Name + " of " + o.Path(o.Variables[r.Other].Scope)
	case r.Text != "kept from starting by a hold" && r.Kind != brain.Held: // any of several may be named
		other = o.Path(r.Other)
	}
	for step := range r.Plan.Steps() {
		other += ", " + o.Path(int(step.Node))
	}
	tr.lines = append(tr.lines, fmt.Sprint(r.Kind, " ", o.Path(r.Node), " (", other, ") ", r.Status, r.Label, r.Text, r.Value))
}

func TestAGuestGivesTheRecordsThatItWouldCompiledIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, root, again := drawHost(t)
		dynamic, static := again().New(7), compileWith(t, root, compiledIn).New(7)
		var got, want transcript
		w, a := new(watcher), newAudit()
		dynamic.Observe(&got, w)
		static.Observe(&want)
		for i, s := range drawScript(t) {
			require.Equal(t, s.playWithMoods(static, nil), s.playWithMoods(dynamic, a), "step %d, %#v", i, s)
			require.Equal(t, want.lines, got.lines, "step %d, %#v", i, s)
			got.lines, want.lines = nil, nil
		}
		require.Empty(t, w.breaches)
		require.Empty(t, a.breaches)
	})
}

func TestPatchingGuestsKeepsTheLifecycleAndTheRecordingWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, root, again := drawHost(t)
		m, calls, w := again().New(7), newAudit(), new(watcher)
		var file bytes.Buffer
		writer := inspect.NewWriter(&file)
		m.Observe(w, writer)
		for _, s := range drawScript(t) {
			if k.oneIn(4) {
				for range 1 + below(t, 4) {
					k.edit(root)
				}
				t.Logf("patched to %#v", root)
				if def := again(); k.oneIn(3) {
					_, err := m.Reload(&agent{fuel: 4, audit: calls}, def)
					require.NoError(t, err)
				}
			}
			throughSave(t, m, false)
			require.NotContains(t, fmt.Sprint(s.playWithMoods(m, calls)), "fault")
		}

		require.NoError(t, writer.Flush())
		recording, err := inspect.Read(&file)
		require.NoError(t, err)
		moment, err := recording.At(run.OfBrain(m).Frame)
		require.NoError(t, err)
		for id := range moment.Outline.Nodes {
			require.Equal(t, w.running[id], moment.Why(id).Running, moment.Outline.Path(id))
		}
		require.NoError(t, m.Stop(&agent{audit: calls}))
		require.Empty(t, slices.Concat(calls.breaches, w.breaches))
		require.Empty(t, calls.open)
	})
}

func TestStopMendsAPanicInAGuestOrItsObserver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, _, again := drawHost(t)
		m, calls, fuse, fuseOfCalls := again().New(7), newAudit(), &fused{6 + below(t, 60)}, 0
		if k.oneIn(2) {
			m.Observe(fuse)
		} else {
			calls, fuseOfCalls = nil, 1+below(t, 12)
		}
		func() {
			defer func() { require.Contains(t, []any{nil, errFuse}, recover()) }()
			for _, s := range drawScript(t) {
				s.fuse = fuseOfCalls
				s.playWithMoods(m, calls)
			}
		}()
		fuse.left = 0
		require.NoError(t, m.Stop(&agent{audit: calls}))
		require.False(t, m.Running("x") || m.Running("y"))
		require.True(t, calls == nil || len(calls.open)+len(calls.breaches) == 0, "%v", calls)
		require.Equal(t, checksumOf(t, m), checksumOf(t, throughSave(t, m, false)))
	})
}

func TestASaveOfGuestsWithAValueChangedIsRefusedOrHarmless(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, _, again := drawHost(t)
		m, after := again().New(7), drawScript(t)
		for _, s := range drawScript(t) {
			s.playWithMoods(m, nil)
		}
		text := jsonOf(t, m)
		values := savedValue.FindAllSubmatchIndex(text, -1)
		for range 5 {
			at, other := pick(t, values[2:]), pick(t, values)
			with := pick(t, []string{string(text[other[2]:other[3]]), "0", "1", "-1", "true", `"waiting"`, `"running","suspended":true`})
			requireRefusedOrHarmless(t, m.Definition(), slices.Concat(text[:at[2]], []byte(with), text[at[3]:]), after)
		}
	})
}
