package encounter_test

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/examples/raid/brains"
	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/examples/raid/keep"
)

// duel is the boss, at some share of his health, against one raider whom the test plays.
type duel struct {
	*encounter.Encounter
	t            *testing.T
	boss, raider *keep.Unit
}

func newDuel(t *testing.T, files fs.FS, id keep.ID, health float64) duel {
	t.Helper()
	e := begin(t, encounter.Options{Brains: files})
	for other := range keep.ID(len(e.Keep.Units)) {
		if other != id && other != keep.Boss {
			e.Keep.Units[other].HP = 0
		}
	}
	d := duel{e, t, &e.Keep.Units[keep.Boss], &e.Keep.Units[id]}
	d.boss.HP = int(health * float64(d.boss.MaxHP))
	d.raider.At, d.raider.HP, d.raider.MaxHP = d.boss.At.Plus(keep.Vec{X: -1}), 1e6, 1e6
	d.step(keep.Order{})
	d.step(keep.Order{Attack: true})
	return d
}

func (d duel) step(o keep.Order) {
	d.t.Helper()
	o.Raider = d.raider.ID
	require.NoError(d.t, d.Step(o))
}

// wait reports whether something comes to hold within ten seconds.
func (d duel) wait(holds func() bool) bool {
	for range 10 * keep.Rate {
		if d.step(keep.Order{}); holds() {
			return true
		}
	}
	return false
}

func (d duel) plays(clip keep.Clip) func() bool {
	return func() bool { return d.boss.Anim.Clip == clip }
}

func TestAKickCancelsTheInferno(t *testing.T) {
	for _, kicks := range []bool{false, true} {
		d := newDuel(t, nil, keep.Rogue, 0.3)
		require.True(t, d.wait(func() bool { return d.boss.Anim.Clip == keep.Inferno && d.boss.Anim.Progress() > 0.9 }))
		d.step(keep.Order{Special: kicks})
		burnt := false
		require.True(t, d.wait(func() bool {
			burnt = burnt || slices.Contains(d.Keep.News, "Nobody stops the inferno")
			return d.plays(keep.Cleave)() || d.plays(keep.Slam)()
		}), "he goes on to another move")
		assert.Equal(t, !kicks, burnt)
	}
}

func TestAStunOnTheFrameOfAHitOnlyPutsItOff(t *testing.T) {
	lands := func(files fs.FS) bool {
		d := newDuel(t, files, keep.Tank, 1)
		require.True(t, d.wait(func() bool { return d.boss.Anim.Clip == keep.Cleave && d.boss.Anim.Progress() > 0.97 }))
		hp := d.raider.HP
		d.step(keep.Order{Special: true})
		require.Equal(t, []string{"hurt", "stunned", "anim.hit"}, d.boss.Events)
		require.True(t, d.wait(d.plays(keep.Cleave)))
		require.Equal(t, hp, d.raider.HP)
		return d.wait(func() bool { return d.raider.HP < hp })
	}
	assert.True(t, lands(nil))
	assert.False(t, lands(edited(t, "common.yaml", "keep events: [anim]", "repeat: 1")), "unless the event is not kept")
}

func TestStunsDoNotPutOffTheEnrage(t *testing.T) {
	d := newDuel(t, nil, keep.Tank, 1)
	stunned := 0
	for !d.Keep.Enraged && d.Keep.Frame < 200*keep.Rate {
		if d.step(keep.Order{Special: d.Keep.Frame < 80*keep.Rate}); d.boss.Anim.Clip == keep.Stunned {
			stunned++
		}
	}
	assert.Greater(t, stunned, 5*keep.Rate)
	assert.InDelta(t, 90*keep.Rate, d.Keep.Frame-d.Keep.Woke, 3)
}

func TestANewVictimNeedsATenthMoreThreat(t *testing.T) {
	victim := brain.NewKey[keep.ID]("victim")
	d := newDuel(t, nil, keep.Tank, 1)
	require.True(t, d.wait(d.plays(keep.Cleave)))
	turns := func(threat int) bool {
		d.Keep.Raiders[keep.Tank].Threat, d.Keep.Raiders[keep.Mage].Threat = 1000, threat
		return d.wait(func() bool { return victim.Get(d.Boss) == keep.Mage })
	}
	assert.False(t, turns(1090), "even after a slam")
	assert.True(t, turns(1110))
}

func TestGuardsShareAnAlarmAndSearchWhereTheyLastSawARaider(t *testing.T) {
	e := begin(t, encounter.Options{Seed: 1})
	k := e.Keep
	guards := []keep.ID{keep.FirstGuard, keep.FirstGuard + 1, keep.FirstGuard + 2}
	var last keep.Vec
	witnesses := map[keep.ID]bool{}
	playUntil(t, e, func() bool {
		for _, id := range guards {
			if k.Units[id].Seen == keep.Rogue {
				last, witnesses[id] = k.Units[keep.Rogue].At, true
			}
		}
		return k.Raiders[keep.Rogue].Hidden > 0
	})
	require.Less(t, len(witnesses), keep.Guards, "one has only the alarm to go by")
	assert.Equal(t, last, brains.Alarm.Get(e.Board))

	searched := map[keep.ID]bool{}
	playUntil(t, e, func() bool {
		for _, id := range guards {
			if u := &k.Units[id]; e.Mind(id).Running("search") && u.Anim.Clip == keep.Look && u.At.Distance(last) < 2 {
				searched[id] = true
			}
		}
		return !slices.ContainsFunc(guards, func(id keep.ID) bool { return !e.Mind(id).Running("patrol") })
	})
	assert.Len(t, searched, keep.Guards)
	_, raised := brains.Alarm.Lookup(e.Board)
	assert.False(t, raised)
}

func TestAVillagerLeavesAnAnvilThatIsSmashed(t *testing.T) {
	e := begin(t, encounter.Options{Seed: 1})
	k := e.Keep
	k.Units[keep.Rogue].HP = 0 // so that the test does the smashing
	hammering := func() bool {
		return slices.ContainsFunc(k.Units[:], func(u keep.Unit) bool {
			return u.Anim.Clip == keep.Hammer && u.At.Distance(keep.Places[0].At) < 1
		})
	}
	playUntil(t, e, hammering)
	k.Smashed[0] = true
	for range 10 * keep.Rate {
		require.NoError(t, e.Step(keep.Order{}))
		require.False(t, hammering())
	}
}

func TestAPlaceBringsWhateverItsFileSays(t *testing.T) {
	e := begin(t, encounter.Options{Seed: 1, Brains: edited(t, "uses/bed.yaml", "{pose: {as: sleep, for: 12s}}", "{say: Goodnight.}")})
	playUntil(t, e, func() bool {
		return slices.ContainsFunc(e.Keep.Flashes, func(f keep.Flash) bool { return f.By.IsVillager() && f.Text == "Goodnight." })
	})
}
