package load_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/load"
	"github.com/wits/wits/utility"
)

const ms = time.Millisecond

// wardenInGo is testdata/warden.yaml.
func wardenInGo(t testing.TB) *brain.Definition[*boss] {
	rage := brain.NewKey[int]("rage")
	hit := func(damage int, d time.Duration) behaviour {
		return brain.Task("swing", &swing{Damage: damage, For: d})
	}
	combo := func(blows, damage int) behaviour {
		return brain.Named("combo", bt.Sequence(bt.Wait[*boss](100*ms), bt.Repeat(blows, brain.Commit(hit(damage, 50*ms)))))
	}
	d := goap.NewDomain[*boss]()
	near, blows := d.Bool("near").Sense(func(b *boss) bool { return b.Distance < 5 }), d.Int("blows")
	d.Action("close in").Gives(near.Set()).Runs(brain.Action("approach", approach))
	d.Action("strike").Needs(near.True()).Gives(blows.Add(1)).Runs(hit(20, 30*ms))

	p1 := fsm.NewState("phase 1", bt.Forever(bt.RandomSelector(combo(2, 5), combo(3, 2))))
	p2 := fsm.NewState[*boss]("phase 2", utility.Reasoner(
		utility.NewOption("lunge", hit(9, 80*ms),
			utility.Consider("distance", func(b *boss) float64 { return b.Distance }).Range(10, 0).Curve(utility.Polynomial(2))),
		utility.NewOption("taunt", bt.Sequence(brain.Do("roar", roar), bt.Wait[*boss](60*ms))).Weight(0.3),
	).Margin(0.1)).OnEnter(roar).OnEnter(func(c *ctx) { rage.Set(c, rage.Get(c)+1) })
	p3 := fsm.NewState[*boss]("phase 3", goap.Planner(d, d.Goal("finish it", blows.AtLeast(3))))
	fight, dead := hfsm.Group("fight", p1, p2, p3), hfsm.Final[*boss]("dead").OnEnter(roar)
	p1.When(brain.If("hp < wounded_at", func(b *boss) bool { return b.HP < 0.66 })).GoTo(p2)
	p2.When(brain.If("desperate", func(b *boss) bool { return b.HP < 0.33 && !b.Stunned })).GoTo(p3)
	fight.On("heavy hit").Interrupt(bt.Wait[*boss](200 * ms))
	fight.On("killed").Force().GoTo(dead)
	def, err := brain.Compile[*boss](hfsm.New(fight, dead), rage.Is(0))
	require.NoError(t, err)
	return def
}

func warden(t testing.TB) *brain.Definition[*boss] {
	def, err := registry().Load(os.DirFS("testdata"), "warden.yaml")
	require.NoError(t, err)
	return def
}

// fightFrame plays frame i of a fight that lasts 600.
func fightFrame(mind *brain.Brain[*boss], b *boss, i int) (err error) {
	b.HP, b.Stunned = 1-float64(i)/600, i%50 < 10
	if i < 400 {
		b.Distance = float64(i % 12)
	}
	switch {
	case i == 599:
		return mind.Send(b, "killed")
	case i%97 == 0:
		return mind.Send(b, "heavy hit")
	}
	_, err = mind.Update(b, 16*ms)
	return err
}

func TestFileRunsAsGoDoes(t *testing.T) {
	fromFile, fromGo := warden(t), wardenInGo(t)
	for seed := range uint64(5) {
		a, b, mindA, mindB := new(boss), new(boss), fromFile.New(seed), fromGo.New(seed)
		for i := range 600 {
			require.NoError(t, fightFrame(mindA, a, i))
			require.NoError(t, fightFrame(mindB, b, i))
			require.Equal(t, mindB.Active(), mindA.Active(), "frame %d", i)
			require.Equal(t, b, a, "frame %d", i)
		}
		assert.Greater(t, a.dealt, 200)
	}
	assert.Empty(t, fromFile.Outline().Warnings)
	for i, n := range fromFile.Outline().Nodes {
		assert.Equal(t, fromGo.Outline().Path(i), fromFile.Outline().Path(i))
		assert.Regexp(t, `^warden\.yaml:\d+:\d+$`, n.Source, fromFile.Outline().Path(i))
	}
}

func BenchmarkFight(b *testing.B) {
	for _, c := range []struct {
		name string
		def  *brain.Definition[*boss]
	}{{"go", wardenInGo(b)}, {"file", warden(b)}} {
		b.Run(c.name, func(b *testing.B) {
			agent, mind := &boss{quiet: true}, c.def.New(1)
			b.ReportAllocs()
			for i := range b.N {
				if i%600 == 0 {
					require.NoError(b, mind.Stop(agent))
				}
				if err := fightFrame(mind, agent, i%600); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	r := registry()
	for range b.N {
		if _, err := r.Load(os.DirFS("testdata"), "warden.yaml"); err != nil {
			b.Fatal(err)
		}
	}
}

func TestBuildOneSubtree(t *testing.T) {
	doc, err := load.Reader{FS: files("b.yaml", `
wits: 1
variables: {n: 4}
subtrees:
  count: {parameters: {by: 2}, do: {tell: $(n + by)}}
  needy: {parameters: {what: }, do: $what}
  broken: wavw
`)}.Read("b.yaml")
	require.NoError(t, err)
	assert.Equal(t, []string{"count", "needy", "broken"}, doc.Subtrees())
	assert.False(t, doc.HasBrain())

	count, variables, err := registry().Build(doc, "count")
	require.NoError(t, err)
	def, err := brain.Compile(bt.Sequence(count, brain.Do("roar", roar), count), variables...)
	require.NoError(t, err)
	assert.Equal(t, []string{"6", "roar", "6"}, play(t, def, new(boss), 1))

	for name, want := range map[string]string{
		"cuont": `no subtree "cuont"; did you mean "count"?`, "needy": `needs the parameter "what"`, "": "has no brain",
	} {
		_, _, err = registry().Build(doc, name)
		assert.ErrorContains(t, err, want)
	}
	assert.EqualError(t, registry().Check(doc), `b.yaml:7:11: broken: no action "wavw"; did you mean "wait"?`)
	assert.NoError(t, registry().Stub().Check(doc))
}

func TestZeroValuesAreRefused(t *testing.T) {
	_, err := new(load.Registry[*boss]).Load(files(), "b.yaml")
	assert.ErrorContains(t, err, "NewRegistry")
	_, err = registry().Load(nil, "b.yaml")
	assert.ErrorContains(t, err, "no file system")
	for _, doc := range []*load.Document{nil, {}} {
		_, err = registry().Compile(doc)
		assert.ErrorContains(t, err, "Reader.Read")
	}
}
