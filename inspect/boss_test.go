package inspect_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/utility"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

type (
	boss      = Guard // each type of agent costs seconds of compiling
	behaviour = brain.Behaviour[*boss]
	context   = brain.Context[*boss]
)

var (
	rage  = brain.NewKey[int]("rage")
	sees  = brain.If("sees player", func(b *boss) bool { return b.sees })
	near  = brain.If("near", func(b *boss) bool { return b.distance < 3 })
	hurt  = brain.If("hp below 66%", func(b *boss) bool { return b.hp < 0.66 })
	dying = brain.If("hp below 33%", func(b *boss) bool { return b.hp < 0.33 })
)

func endless(name string) behaviour {
	return brain.Action(name, func(*context) brain.Status { return brain.Running })
}

func lasting(name string, d time.Duration) behaviour { return brain.Named(name, bt.Wait[*boss](d)) }

// hybrid has a tree, a reasoner and a planner as the phases of a machine.
func hybrid(extra ...behaviour) behaviour {
	distance := utility.Consider("distance", func(b *boss) float64 { return b.distance })
	d := goap.NewDomain[*boss]()
	armed := d.Bool("armed").Sense(func(b *boss) bool { return b.armed })
	blade := d.Bool("has blade").Sense(func(b *boss) bool { return b.blade })
	beaten := d.Bool("player beaten")
	d.Action("arm").Gives(armed.Set()).Runs(endless("reach"))
	d.Action("strike").Needs(armed.True()).Gives(beaten.Set()).Runs(endless("blow"))
	d.Action("slash").Needs(blade.True()).Gives(beaten.Set()).Runs(endless("cut"))

	p1 := fsm.NewState("phase 1", brain.Named("tactics", bt.ReactiveSelector(append(extra,
		brain.Named("melee", bt.Guard(brain.And(sees, near), bt.Cooldown(5*time.Second, brain.Commit(lasting("swing", 300*time.Millisecond))))),
		brain.Named("pursuit", bt.ReactiveSequence(sees, endless("chase"))),
		endless("patrol"),
	)...)))
	p2 := fsm.NewState("phase 2", utility.Reasoner(
		utility.NewOption("rod", endless("thrust"), distance.Range(4, 0)),
		utility.NewOption("wave", endless("cast"), distance.Range(0, 10)),
	)).OnEnter(func(c *context) { rage.Set(c, 1) })
	p3 := fsm.NewState("phase 3", goap.Planner(d, d.Goal("win", beaten.True())))
	dead := hfsm.Final[*boss]("dead")
	fight := hfsm.Group("fight", p1, p2, p3)
	p1.When(hurt).GoTo(p2)
	p2.When(dying).GoTo(p3)
	fight.On("killed").Force().GoTo(dead)
	return hfsm.New(fight, dead)
}

// watched is a brain with a recorder, which steps 100 ms at a time.
type watched struct {
	*braintest.Stepper[*boss]
	t   testing.TB
	rec *inspect.Recorder
}

func watch(t testing.TB, root behaviour, others ...brain.Observer) *watched {
	w := &watched{braintest.New(t, &boss{hp: 1, distance: 8}, root, rage), t, new(inspect.Recorder)}
	w.Brain.Observe(append(others, w.rec)...)
	return w
}

func (w *watched) now() *inspect.Moment { return latest(w.t, w.rec.Recording()) }

func (w *watched) why(path string) inspect.Explanation { return why(w.t, w.now(), path) }

// explains checks the text of an explanation, which is given indented by tabs.
func (w *watched) explains(path, want string) {
	w.t.Helper()
	assert.Equal(w.t, strings.TrimSpace(strings.ReplaceAll(want, "\t", ""))+"\n", w.why(path).String())
}

// fight plays through the three phases in 30 frames.
func (w *watched) fight(eachFrame func()) {
	for frame := 1; frame <= 30; frame++ {
		b := w.Agent
		b.sees, b.hp, b.distance = frame > 2, 1-float64(frame)/33, []float64{8, 2, 6}[frame/5%3]
		w.Step()
		if eachFrame != nil {
			eachFrame()
		}
	}
}

func latest(t testing.TB, r *inspect.Recording) *inspect.Moment {
	t.Helper()
	_, last := r.Frames()
	m, err := r.At(last)
	require.NoError(t, err)
	return m
}

func find(t testing.TB, o *brain.Outline, path string) int {
	t.Helper()
	node, err := inspect.Find(o, path)
	require.NoError(t, err)
	return node
}

func why(t testing.TB, m *inspect.Moment, path string) inspect.Explanation {
	t.Helper()
	return m.Why(find(t, m.Outline, path))
}

func compile(t testing.TB, root behaviour) *brain.Definition[*boss] {
	t.Helper()
	def, err := brain.Compile(root, rage)
	require.NoError(t, err)
	return def
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), got)
}

// custom is a game's own behaviour.
type custom func(*brain.Builder[*boss]) brain.Node[*boss]

func (f custom) Build(b *brain.Builder[*boss]) brain.Node[*boss] { return f(b) }
