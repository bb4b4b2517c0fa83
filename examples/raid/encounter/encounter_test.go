package encounter_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/examples/raid/brains"
	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/examples/raid/keep"
	"github.com/wits/wits/inspect"
	_ "github.com/wits/wits/internal/seeded"
	"github.com/wits/wits/world"
)

// begin returns a raid that is closed, and checked for leaks, when the test ends.
func begin(t *testing.T, o encounter.Options) *encounter.Encounter {
	t.Helper()
	e, err := encounter.New(o)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, e.Close())
		assert.Zero(t, e.Claims(), "claims leaked")
		assert.Zero(t, e.Paths.Stats().Pending, "jobs leaked")
	})
	return e
}

// playUntil plays at least a frame. It fails the test if the raid ends first.
func playUntil(t *testing.T, e *encounter.Encounter, done func() bool) {
	t.Helper()
	for {
		require.NoError(t, e.Step(keep.Order{}))
		if done() {
			return
		}
		require.Empty(t, e.Keep.Winner, "it never happened")
	}
}

// edited returns the brains with some text of one file replaced.
func edited(t *testing.T, file, old, with string) fs.FS {
	t.Helper()
	files := fstest.MapFS{}
	for _, pattern := range []string{"*.yaml", "uses/*"} {
		names, err := fs.Glob(brains.Files, pattern)
		require.NoError(t, err)
		for _, name := range names {
			data, err := brains.Files.ReadFile(name)
			require.NoError(t, err)
			files[name] = &fstest.MapFile{Data: data}
		}
	}
	text := strings.ReplaceAll(string(files[file].Data), "\r\n", "\n")
	require.Contains(t, text, old)
	files[file].Data = []byte(strings.Replace(text, old, with, 1))
	return files
}

func TestTheBrainsHaveNoWarnings(t *testing.T) {
	e := begin(t, encounter.Options{})
	assert.Empty(t, inspect.Lint(e.Boss.Definition().Outline()))
	for _, b := range e.Bands() {
		assert.Empty(t, inspect.Lint(b.Definition().Outline()))
	}
}

func TestAMistakeInABrainIsReportedAtItsPlace(t *testing.T) {
	_, err := encounter.New(encounter.Options{Brains: edited(t, "uses/anvil.yaml", "hammer", "hamer")})
	assert.ErrorContains(t, err, "uses/anvil.yaml:")
	assert.ErrorContains(t, err, `no clip "hamer"`)
}

func TestTheManualQuotesTheBrains(t *testing.T) {
	squeeze := func(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
	page, err := os.ReadFile("../../../docs/raid.md")
	require.NoError(t, err)
	quotes := regexp.MustCompile("(?s)```yaml\\s+# (\\S+)(.*?)```").FindAllSubmatch(page, -1)
	require.Len(t, quotes, strings.Count(string(page), "```yaml"))
	for _, quote := range quotes {
		file, err := brains.Files.ReadFile(string(quote[1]))
		require.NoError(t, err)
		assert.Contains(t, squeeze(file), squeeze(quote[2]))
	}
}

func TestTheRulesHoldOnEveryFrame(t *testing.T) {
	spot := brain.NewKey[keep.Spot]("spot")
	e := begin(t, encounter.Options{Seed: 5, Workers: 3})
	k, played := e.Keep, map[keep.Clip]bool{}
	clawed := map[keep.ID]bool{}
	var mostAdds, bends, fewestSpots, idle = 0, 0, keep.Spots, 0
	playUntil(t, e, func() bool {
		sides, places := map[keep.Spot]bool{}, map[keep.Place]bool{}
		for id := keep.Tank; int(id) < len(k.Units); id++ {
			u := &k.Units[id]
			if !u.Alive() {
				continue
			}
			if played[u.Anim.Clip] = true; !keep.Fits(u.At) {
				t.Fatalf("frame %d: %v is in an obstacle", k.Frame, id)
			}
			if id.IsAdd() && len(u.Path) > 1 {
				bends++
			}
			if u.Anim.Clip == keep.Claw {
				side := spot.Get(e.Mind(id))
				require.False(t, sides[side], "frame %d: two imps attack from one side", k.Frame)
				sides[side], clawed[id] = true, true
			}
			if id.IsVillager() && u.Anim.Clip != keep.Still {
				place := placeAt(t, u.At)
				require.False(t, places[place], "frame %d: two villagers use %v", k.Frame, place)
				require.Equal(t, map[string]keep.Clip{"anvil": keep.Hammer, "bed": keep.Sleep, "well": keep.Drinking}[place.Kind], u.Anim.Clip)
				places[place] = true
			}
		}
		require.LessOrEqual(t, len(sides), 2, "frame %d", k.Frame)
		if boss := &k.Units[keep.Boss]; k.Woke == 0 || boss.Anim.Clip != keep.Still || boss.Velocity != (keep.Vec{}) {
			idle = 0
		} else if idle++; idle > keep.Rate {
			t.Fatalf("frame %d: the boss has done nothing for a second", k.Frame)
		}
		if mostAdds = max(mostAdds, e.Adds.Len()); e.Adds.Len() > 0 {
			fewestSpots = min(fewestSpots, len(brains.Spots.All(e.Board)))
		}
		return k.Winner != ""
	})
	assert.Len(t, played, int(keep.Drinking)+1, "every clip is played")
	assert.Equal(t, keep.Adds, mostAdds)
	assert.GreaterOrEqual(t, len(clawed), keep.Adds-1, "the imps take turns, though the first may die before it has one")
	assert.Positive(t, bends, "imps go round obstacles")
	assert.Less(t, fewestSpots, keep.Spots, "obstacles take spots away")
	assert.Positive(t, k.Blades)
}

func placeAt(t *testing.T, at keep.Vec) keep.Place {
	t.Helper()
	for _, p := range keep.Places {
		if p.At.Distance(at) < 0.5 {
			return p
		}
	}
	t.Fatalf("there is no place at %v", at)
	return keep.Place{}
}

// The counts come from the game, so they show it when a brain breaks the rule.
func TestWithMoreTokensMoreImpsAttack(t *testing.T) {
	e := begin(t, encounter.Options{Seed: 1})
	brains.Attackers.Set(e.Board, 6)
	playUntil(t, e, func() bool { return e.Keep.MostAttackers > 2 })
	assert.Greater(t, e.Claims(), 6)
}

// A person's input is guessed wrongly, and arrives late.
func TestARollbackLeavesNoTraceOfAWrongGuess(t *testing.T) {
	straight, rolled := begin(t, encounter.Options{Seed: 2, Workers: 1}), begin(t, encounter.Options{Workers: 4})
	playUntil(t, straight, func() bool { return straight.Adds.Len() > 0 })
	summoned, err := straight.Save()
	require.NoError(t, err)
	order := rapid.Custom(func(t *rapid.T) keep.Order {
		axis := rapid.SampledFrom([]float64{-1, 0, 1})
		return keep.Order{
			Raider: rapid.SampledFrom([]keep.ID{keep.Healer, keep.Mage, keep.Tank}).Draw(t, "raider"),
			Move:   keep.Vec{X: axis.Draw(t, "x"), Y: axis.Draw(t, "y")},
			Attack: true, Special: rapid.Bool().Draw(t, "special"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		play := func(e *encounter.Encounter, o keep.Order, frames int) {
			for range frames {
				require.NoError(t, e.Step(o))
			}
		}
		// The trials go on from one another, so that together they cover the fight.
		if straight.Keep.Winner != "" || rolled.Keep.Frame != straight.Keep.Frame {
			require.NoError(t, straight.Load(summoned))
			require.NoError(t, rolled.Load(summoned))
		}
		var past world.Snapshot
		require.NoError(t, rolled.Snapshot(&past))
		play(rolled, order.Draw(t, "guess"), rapid.IntRange(1, 40).Draw(t, "lag"))
		require.NoError(t, rolled.Restore(&past))

		truth, frames := order.Draw(t, "truth"), rapid.IntRange(1, 60).Draw(t, "frames")
		play(straight, truth, frames)
		play(rolled, truth, frames)
		want, err := straight.Checksum()
		require.NoError(t, err)
		got, err := rolled.Checksum()
		require.NoError(t, err)
		require.Equal(t, want, got)
		require.LessOrEqual(t, rolled.Keep.MostAttackers, 2)
	})
}
