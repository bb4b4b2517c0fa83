package main

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/examples/megaera/arena"
	"github.com/wits/wits/inspect"
)

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, run(args, &out, io.Discard))
	return out.String()
}

func resultOf(t *testing.T, args ...string) (r Result) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(output(t, append(args, "-json")...)), &r))
	return r
}

func compiled(t testing.TB, phases ...string) *brain.Definition[*Boss] {
	t.Helper()
	def, err := brain.Compile(megaera([3]string(phases)))
	require.NoError(t, err)
	return def
}

func everyCombination() (all [][]string) {
	names := []string{"bt", "utility", "goap"}
	for i := range 27 {
		all = append(all, []string{names[i/9], names[i/3%3], names[i%3]})
	}
	return all
}

func TestTheDefaultFight(t *testing.T) {
	r := resultOf(t)
	assert.Equal(t, r, resultOf(t, "-seed", "1"))
	assert.NotEqual(t, r.Checksum, resultOf(t, "-seed", "2").Checksum)
	require.Len(t, r.Phases, 3)
	for i, want := range []struct {
		paradigm string
		below    float64
	}{{"bt", 1}, {"utility", 0.66}, {"goap", 0.33}} {
		assert.Equal(t, want.paradigm, r.Phases[i].Paradigm)
		assert.Less(t, r.Phases[i].HP, want.below)
		assert.Greater(t, r.Phases[i].HP, want.below-0.15)
	}

	story := output(t)
	for _, want := range []string{"waits", "enrages", "transforms", "dashes to cover", "staggers", ", resumed", r.Checksum} {
		assert.Contains(t, story, want)
	}
}

func TestEitherSideCanWin(t *testing.T) {
	var b Balance
	require.NoError(t, json.Unmarshal([]byte(output(t, "-fights", "20", "-json")), &b))
	assert.Equal(t, 20, b.PlayerWins+b.MegaeraWins)
	assert.GreaterOrEqual(t, min(b.PlayerWins, b.MegaeraWins), 4)

	one := resultOf(t, "-seed", "7")
	require.NoError(t, json.Unmarshal([]byte(output(t, "-fights", "1", "-seed", "7", "-json")), &b))
	assert.Equal(t, one.Frames, b.Frames.Median)
	assert.Equal(t, one.Moves, b.Moves)
	assert.Contains(t, output(t, "-fights", "1", "-phases", "goap,goap,goap"), "Never taken\n  fight/")
}

func TestEveryCombinationKeepsTheRulesOfTheFight(t *testing.T) {
	for i, phases := range everyCombination() {
		def := compiled(t, phases...)
		assert.Empty(t, inspect.Lint(def.Outline()), phases)
		f, phase := newFight(def, uint64(i)), ""
		require.NoError(t, f.play(-1, func() error {
			boss := &f.World.Boss
			attacking := f.mind.Running("strike") && !f.mind.Running("stagger")
			require.True(t, attacking || boss.Attack == arena.Attack{}, "%v: a hitbox outlives its attack in frame %d", phases, f.World.Frame)
			require.Equal(t, boss.HP == 1, f.mind.Running("waiting"))
			require.Equal(t, boss.HP == 0, f.mind.Running("dead"))
			if now := f.phase().Name; boss.HP > 0 {
				require.GreaterOrEqual(t, now, phase, "phases never go back")
				phase = now
			}
			return nil
		}))
	}
}

func TestTreesRunTheirPatternsSoManyTimes(t *testing.T) {
	repeat := func(n int, opening, pattern string) []string {
		return strings.Fields(opening + strings.Repeat(pattern+" ", n) + "rests " + pattern)
	}
	f := newFight(compiled(t, "bt", "bt", "bt"), 1)
	for _, phase := range []struct {
		hp   float64
		want []string
	}{
		{0.9, repeat(3, "", "rod tail wave")},
		{0.6, repeat(2, "transforms ", "wave rod tail")},
		{0.3, repeat(5, "dashes ", "tail wave rod")},
	} {
		boss := &f.World.Boss
		boss.HP = phase.hp
		require.NoError(t, f.mind.Send(boss, "hit.light"))
		var got []string
		for reached, last := len(f.Reached), ""; len(got) < len(phase.want); last = boss.Doing {
			f.World.Player.HP = 1
			require.NoError(t, f.step(arena.Input{}))
			if word := strings.Fields(boss.Doing)[0]; len(f.Reached) > reached && boss.Doing != last && word != "closes" {
				got = append(got, word)
			}
		}
		assert.Equal(t, phase.want, got)
	}
}

func TestAStunFreezesAnAttackAndDeathEndsIt(t *testing.T) {
	f := newFight(compiled(t, "bt", "bt", "bt"), 1)
	boss := &f.World.Boss
	until := func(done func() bool) {
		for !done() {
			require.NoError(t, f.step(arena.Input{}))
		}
	}
	require.NoError(t, f.mind.Send(boss, "hit.light"))
	until(func() bool { return boss.Attack.Stage == arena.Hit })
	before, hp := boss.Attack, f.World.Player.HP

	require.NoError(t, f.mind.Send(boss, "hit.heavy"))
	assert.Zero(t, boss.Attack)
	until(func() bool { return boss.Attack.Stage != "" })
	assert.Equal(t, before.Left-arena.Tick, boss.Attack.Left)
	assert.Equal(t, arena.Hit, boss.Attack.Stage)
	assert.Equal(t, hp, f.World.Player.HP, "an attack lands once")

	require.NoError(t, f.mind.Send(boss, "killed"))
	assert.Zero(t, boss.Attack)
	assert.True(t, f.mind.Running("dead"))
}

func TestWhy(t *testing.T) {
	assert.Contains(t, output(t, "-why", "600"), `"hp < 0.66" was false`)
	var all []inspect.Explanation
	require.NoError(t, json.Unmarshal([]byte(output(t, "-why", "600", "-json")), &all))
	assert.True(t, slices.ContainsFunc(all, func(e inspect.Explanation) bool { return e.Running }))
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"-phases bt,bt":          "is not three paradigms",
		"-phases bt,bt,htn":      `no paradigm "htn"`,
		"-seed -1":               "invalid value",
		"-save x":                "-save and -at go together",
		"-save= -at 3":           "-save is empty",
		"-save x -at -1":         "-at is -1",
		"-rollback -1":           "-rollback is -1",
		"-fights 0":              "-fights is 0",
		"-why 0":                 "-why is 0",
		"-why 999999":            "the fight ends at frame",
		"-load x -seed 2":        "do not go together",
		"-load no-such-file.sav": "no-such-file.sav",
		"stray":                  "unexpected argument",
	} {
		assert.ErrorContains(t, run(strings.Fields(args), io.Discard, io.Discard), want)
	}
}
