package world_test

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/job"
	"github.com/wits/wits/world"
)

type ctx = brain.Context[*Orc]

var (
	loot    = brain.NewSharedKey[int]("loot")
	step    = brain.NewKey[int]("step")
	thinker = job.New[int, int]("think")
	marcher = compile(bt.Sequence(
		job.Run(thinker, func(c *ctx) int { return c.Agent.X + c.Rand().IntN(9) }, step).After(3, time.Minute),
		brain.Do("march", func(c *ctx) {
			c.Agent.X += step.Get(c) + loot.Get(c)%2
			loot.Edit(c, func(n *int) { *n++ })
		}),
	))
)

func compile(root brain.Behaviour[*Orc]) *brain.Definition[*Orc] {
	def, err := brain.Compile(root, loot, step)
	orExit(err)
	return def
}

// counter is a keeper that spoils itself when it cannot read its data.
type counter struct{ n uint64 }

func (c *counter) Snapshot(into *uint64) { *into = c.n }
func (c *counter) Restore(from *uint64)  { c.n = *from }
func (c *counter) Checksum() uint64      { return c.n }

func (c *counter) MarshalBinary() ([]byte, error) { return binary.AppendUvarint(nil, c.n), nil }

func (c *counter) UnmarshalBinary(data []byte) error {
	if c.n, _ = binary.Uvarint(data); c.n == 666 {
		return errors.New("unlucky")
	}
	return nil
}

type terrain struct{ name string }

type state struct {
	camp    Camp
	terrain *terrain `wits:"shared"`
	tuned   func() int
}

type game struct {
	*world.World
	t      require.TestingT
	state  state
	frames counter
	board  *brain.Board
	chief  *brain.Brain[*Orc]
	orcs   *crowd.Crowd[*Orc]
	pool   *job.Pool
	parts  []world.Part
}

func newGame(t require.TestingT, orcs int) *game {
	g := &game{t: t, chief: marcher.New(1), state: state{Camp{Orcs: make([]Orc, orcs)}, &terrain{"hills"}, func() int { return 1 }}}
	var errs [3]error
	g.board, errs[0] = brain.NewBoard(loot.Is(0))
	g.pool, errs[1] = job.NewPool(job.Options{}, thinker.Handle(func(_ context.Context, n int) (int, error) { return n%5 + 1, nil }))
	g.orcs, errs[2] = crowd.New(marcher, func(h crowd.Handle) *Orc { return &g.state.camp.Orcs[h.Index()] }, crowd.Options[*Orc]{Workers: 2})
	require.NoError(t, errors.Join(errs[:]...))
	require.NoError(t, errors.Join(g.chief.Share(g.board, g.pool.Board()), g.orcs.Share(g.board, g.pool.Board())))
	for seed := range orcs {
		_, err := g.orcs.Spawn(uint64(seed))
		require.NoError(t, err)
	}
	// The minds come first, and are still loaded last.
	return g.of(world.Brain("chief", g.chief), world.Crowd("orcs", g.orcs), world.Board("squad", g.board),
		world.State("state", &g.state), world.Custom("frames", &g.frames))
}

func (g *game) of(parts ...world.Part) *game {
	w, err := world.New(parts...)
	require.NoError(g.t, err)
	g.World, g.parts = w, parts
	return g
}

func (g *game) play(frames int) *game {
	for range frames {
		_, err := g.chief.Update(&g.state.camp.Chief, time.Second)
		require.NoError(g.t, errors.Join(err, g.orcs.Update(time.Second)))
		g.frames.n++
	}
	return g
}

func (g *game) sum() uint64 {
	sum, err := g.Checksum()
	require.NoError(g.t, err)
	return sum
}

func (g *game) saved() world.Save {
	save, err := g.Save()
	require.NoError(g.t, err)
	return save
}

func TestARollbackAndALoadElsewherePlayTheSameWithJobsInFlight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		orcs, before, after := rapid.IntRange(0, 70).Draw(t, "orcs"), rapid.IntRange(0, 9).Draw(t, "before"), rapid.IntRange(1, 9).Draw(t, "after")
		g := newGame(t, orcs).play(before)
		var past world.Snapshot
		require.NoError(t, g.Snapshot(&past))
		then := g.sum()
		text, err := json.Marshal(g.saved())
		require.NoError(t, err)
		want := g.play(after).sum()

		require.NoError(t, g.Restore(&past))
		require.Equal(t, then, g.sum())
		require.Equal(t, want, g.play(after).sum())

		var save world.Save
		require.NoError(t, json.Unmarshal(text, &save))
		other := newGame(t, rapid.IntRange(0, 3).Draw(t, "others")).play(rapid.IntRange(0, 3).Draw(t, "played"))
		slices.Reverse(other.parts)
		hills := other.state.terrain
		require.NoError(t, other.of(other.parts...).Load(save))
		require.Equal(t, want, other.play(after).sum())
		require.Same(t, hills, other.state.terrain)
		require.NotNil(t, other.state.tuned)
	})
}

func TestTheChecksumCoversEveryPart(t *testing.T) {
	g := newGame(t, 2)
	for name, change := range map[string]func(){
		"state":  func() { g.state.camp.Orcs[1].X++ },
		"custom": func() { g.frames.n++ },
		"board":  func() { loot.Set(g.board, 5) },
		"brain":  func() { step.Set(g.chief, 5) },
		"crowd":  func() { _, _ = g.orcs.Spawn(9) },
	} {
		before := g.sum()
		change()
		assert.NotEqual(t, before, g.sum(), name)
	}
}

func TestSnapshotsReuseTheirMemory(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	g := newGame(t, 100).play(2)
	for g.pool.Stats().Done < 101 {
		time.Sleep(time.Millisecond)
	}
	var past world.Snapshot
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, err := g.Checksum()
		orExit(err)
		orExit(g.Snapshot(&past))
		orExit(g.Restore(&past))
	}))
}

type records []brain.Record

func (r *records) Observe(record brain.Record) { *r = append(*r, record) }

func TestALoadThatFailsInAnyPartChangesNothing(t *testing.T) {
	other := compile(bt.Wait[*Orc](time.Second))
	for want, spoil := range map[string]func(*game){
		`the custom part "frames": unlucky`: func(g *game) { g.frames.n = 666 },
		`the brain "chief"`:                 func(g *game) { _, _ = g.chief.Reload(nil, other) },
		`the crowd "orcs"`:                  func(g *game) { _, _ = g.orcs.Reload(other) },
		`the board "squad"`:                 func(g *game) { g.parts[2] = world.Board("squad", new(brain.Board)) },
		`the state "state"`:                 func(g *game) { g.parts[3] = world.State("state", new(string)) },
		`"frames": the world has a custom`:  func(g *game) { g.parts = g.parts[:4] },
		`"squad": the save has a state`:     func(g *game) { g.parts[2] = world.State("squad", new(int)) },
	} {
		from := newGame(t, 3).play(6)
		spoil(from)
		g, heard := newGame(t, 2).play(1), new(records)
		g.chief.Observe(heard)
		*heard = nil
		sum, first := g.sum(), &g.state.camp.Orcs[0]

		err := g.Load(from.of(from.parts...).saved())
		require.ErrorContains(t, err, "world: Load: "+want)
		assert.Equal(t, from.frames.n != 666, errors.Is(err, brain.ErrChanged), want)
		assert.Equal(t, sum, g.sum(), want)
		assert.Same(t, first, &g.state.camp.Orcs[0])
		assert.Empty(t, *heard)
		assert.EqualValues(t, 3, g.pool.Stats().Started)
		assert.Equal(t, 3, g.pool.Stats().Pending)
	}
}

func TestCodecsFindTheLoadedStateAndOneThatPanicsChangesNothing(t *testing.T) {
	target := brain.NewKey[*Orc]("target")
	def, err := brain.Compile(bt.Wait[*Orc](time.Second), target)
	require.NoError(t, err)
	camp, mind, heard := Camp{Orcs: []Orc{{1}, {2}}}, def.New(1), new(records)
	w, err := world.New(world.Brain("mind", mind), world.State("camp", &camp))
	require.NoError(t, err)
	codec := func(load func(int) (*Orc, error)) brain.Codec {
		return brain.NewCodec("orc", func(o *Orc) (int, error) { return o.X - 1, nil }, load)
	}
	sound := codec(func(i int) (*Orc, error) { return &camp.Orcs[i], nil })
	target.Set(mind, &camp.Orcs[1])
	_, err = w.Save()
	require.ErrorContains(t, err, `world: Save: the brain "mind"`)
	save, err := w.Save(sound)
	require.NoError(t, err)

	camp.Orcs = nil
	assert.Panics(t, func() { _ = w.Load(save, codec(func(int) (*Orc, error) { panic("oops") })) })
	assert.Nil(t, camp.Orcs)

	mind.Observe(heard)
	*heard = nil
	require.NoError(t, w.Load(save, sound))
	assert.Same(t, &camp.Orcs[1], target.Get(mind))
	_, rewound := (*heard)[0].Restored()
	assert.True(t, (*heard)[0].Kind == brain.Synced && !rewound)
}

func TestMigrateReportsEachPartThatChanged(t *testing.T) {
	old := newGame(t, 1).play(2)
	type wider struct {
		camp  Camp
		added int
	}
	g, now, extra := newGame(t, 0), wider{added: 4}, 8
	other := compile(bt.Wait[*Orc](time.Second))
	_, _ = g.chief.Reload(nil, other)
	_, _ = g.orcs.Reload(other)
	g.of(append(g.parts[:3], world.State("state", &now), world.State("extra", &extra))...)

	reports, err := g.Migrate(old.saved())
	require.NoError(t, err)
	var where []string
	for _, r := range reports {
		assert.NotEmpty(t, r.Fresh)
		where = append(where, r.Part+" "+r.Handle.String())
	}
	assert.Equal(t, []string{"frames 0#0", "extra 0#0", "chief 0#0", "orcs 0#1"}, where)
	assert.Equal(t, wider{old.state.camp, 4}, now)
	assert.Equal(t, 8, extra)
	assert.Equal(t, 1, g.orcs.Len())
}

func TestARestoreThatAnyPartRefusesChangesNothing(t *testing.T) {
	again := compile(bt.Wait[*Orc](time.Second))
	for want, reload := range map[string]func(*game){
		`the brain "chief": the brain has been reloaded`: func(g *game) { _, _ = g.chief.Reload(nil, again) },
		`the crowd "orcs": the crowd has been reloaded`:  func(g *game) { _, _ = g.orcs.Reload(again) },
	} {
		g := newGame(t, 2)
		slices.Reverse(g.parts)
		var past world.Snapshot
		require.NoError(t, g.of(g.parts...).Snapshot(&past))
		reload(g.play(5))
		sum := g.sum()
		assert.ErrorContains(t, g.Restore(&past), want)
		assert.Equal(t, sum, g.sum())
	}
}

func TestCallbacksAreRefusedAndAPanicIsMended(t *testing.T) {
	var inside func()
	def := compile(brain.Do("call", func(*ctx) { inside() }))
	n, mind := 0, def.New(1)
	orcs, err := crowd.New(def, func(crowd.Handle) *Orc { return nil }, crowd.Options[*Orc]{})
	require.NoError(t, err)
	_, _ = orcs.Spawn(1)
	w, err := world.New(world.State("n", &n), world.Brain("mind", mind), world.Crowd("orcs", orcs))
	require.NoError(t, err)
	var past, spoilt world.Snapshot
	require.NoError(t, errors.Join(w.Snapshot(&past), w.Snapshot(&spoilt)))
	save, err := w.Save()
	require.NoError(t, err)

	inside = func() {
		n++
		_, err := w.Checksum()
		for _, err := range []error{err, w.Restore(&past), w.Load(save), w.Snapshot(&spoilt)} {
			assert.True(t, errors.Is(err, brain.ErrBusy) || errors.Is(err, crowd.ErrBusy), "%v", err)
		}
	}
	_, err = mind.Update(nil, 0)
	require.NoError(t, errors.Join(err, orcs.Update(0)))
	assert.Equal(t, 2, n)
	assert.ErrorContains(t, w.Restore(&spoilt), "the snapshot is empty")

	inside = func() { panic("oops") }
	for _, mend := range []func() error{func() error { return w.Restore(&past) }, func() error { return w.Load(save) }} {
		assert.Panics(t, func() { _, _ = mind.Update(nil, 0) })
		require.NoError(t, mend())
		_, err = w.Checksum()
		assert.NoError(t, err)
	}
}

func TestMistakes(t *testing.T) {
	g := newGame(t, 1)
	member, _ := g.orcs.Brain(slices.Collect(g.orcs.All())[0])
	type roster struct {
		Since time.Time
		Orcs  []*Orc
	}
	_, err := world.New(world.Part{}, g.parts[0], g.parts[0], world.State("roster", new(roster)), world.Brain("member", member),
		world.State[int]("a", nil), world.Board("b", nil), world.Brain("c", new(brain.Brain[int])), world.Crowd("d", new(crowd.Crowd[int])),
		world.Custom("e", (*counter)(nil)), world.State("f", new(struct{ All []state })))
	for _, want := range []string{
		"part 1 has no name", `two parts are called "chief"`, "roster.Orcs[] is a *world_test.Orc", "pass the crowd",
		`"a": it is nil`, `"b": it is nil`, `"c": it is nil`, `"d": it is nil`, `"e": it is nil`, ".All has items with a function",
	} {
		assert.ErrorContains(t, err, want)
	}
	_, err = world.New()
	assert.ErrorContains(t, err, "there are 0 parts")

	var past world.Snapshot
	require.NoError(t, newGame(t, 1).Snapshot(&past))
	assert.ErrorContains(t, g.Restore(&past), "of another world")
	assert.ErrorContains(t, g.Restore(nil), "the snapshot is nil")
	assert.ErrorContains(t, g.Snapshot(nil), "the snapshot is nil")
	assert.ErrorContains(t, g.Load(world.Save{}), "the save is empty")
	_, err = json.Marshal(g.World)
	assert.ErrorContains(t, err, "no JSON form")
	_, err = json.Marshal(past)
	assert.ErrorContains(t, err, "stays in memory")

	var zero world.World
	_, sumErr := zero.Checksum()
	_, saveErr := zero.Save()
	for _, err := range []error{sumErr, saveErr, zero.Snapshot(&past), zero.Load(g.saved())} {
		assert.ErrorContains(t, err, "make one with world.New")
	}
}

func TestNewRefusesWhatWouldNotRollBack(t *testing.T) {
	g := newGame(t, 1)
	beds, err := brain.NewBoard(brain.NewSharedKey[int]("hour"), claim.NewTokens("beds").Is(1))
	require.NoError(t, errors.Join(err, g.chief.Share(g.board, beds), g.orcs.Share(beds, g.pool.Board())))
	for want, parts := range map[string][]world.Part{
		`"chief": it shares a board that is not a part, so claims on the pool "beds"`: g.parts,
		`the crowd "orcs": it shares a board that is not a part`:                      g.parts,
		`"orcs" and "imps" are the same crowd`:                                        {g.parts[1], world.Crowd("imps", g.orcs)},
		`"state" and "again" are the same state`:                                      {g.parts[3], world.State("again", &g.state)},
		"brain.Board, which cannot be in a State; pass it to world.Board":             {world.State("a", beds)},
		"job.Pool, which cannot be in a State; leave it out":                          {world.State("a", g.pool)},
		"Library[int], which cannot be in a State; leave it out":                      {world.State("a", new(guest.Library[int]))},
		".Orcs is a *crowd.Crowd[int], which cannot be in a State; pass it":           {world.State("a", new(struct{ Orcs *crowd.Crowd[int] }))},
	} {
		_, err := world.New(parts...)
		assert.ErrorContains(t, err, want)
	}
	// A board with no pool may be one that never changes.
	_, err = world.New(g.parts[0], g.parts[1], world.Board("beds", beds))
	assert.NoError(t, err)
}

func TestAPoolThatIsSharedAfterNewMustBeAPartToo(t *testing.T) {
	g := newGame(t, 1)
	w, err := world.New(g.parts...)
	require.NoError(t, err)
	beds, err := brain.NewBoard(claim.NewTokens("beds").Is(1))
	require.NoError(t, errors.Join(err, g.orcs.Share(g.board, beds)))

	const want = `the crowd "orcs": it shares a board that is not a part, so claims on the pool "beds"`
	_, err = w.Save()
	require.ErrorContains(t, err, "world: Save: "+want)
	assert.ErrorContains(t, w.Snapshot(new(world.Snapshot)), "world: Snapshot: "+want)
}

func TestADamagedSaveIsAnErrorThatChangesNothing(t *testing.T) {
	data, err := newGame(t, 2).play(6).saved().MarshalBinary()
	require.NoError(t, err)
	g := newGame(t, 1).play(1)
	sum := g.sum()
	var save world.Save
	for i := range len(data) - 4 {
		require.Error(t, save.UnmarshalBinary(data[:i]))
		bad := slices.Clone(data)
		bad[i] ^= 0x41
		require.Error(t, save.UnmarshalBinary(bad))

		// With the sum mended, each part must see to itself. The last byte is the keeper's, which any value suits.
		binary.LittleEndian.PutUint32(bad[len(bad)-4:], crc32.ChecksumIEEE(bad[:len(bad)-4]))
		if i < len(data)-5 && save.UnmarshalBinary(bad) == nil {
			require.Error(t, g.Load(save), "byte %d", i)
			require.Equal(t, sum, g.sum())
		}
	}
	assert.ErrorContains(t, save.UnmarshalBinary([]byte("wits world\n\x02")), "upgrade wits")
	twice := []byte("wits world\n\x01\x01a\x00\x00\x01a\x00\x00")
	assert.ErrorContains(t, save.UnmarshalBinary(binary.LittleEndian.AppendUint32(twice, crc32.ChecksumIEEE(twice))), `two parts are called "a"`)
	assert.ErrorContains(t, save.UnmarshalBinary([]byte(`"d2l0cw=="`)), "read JSON with json.Unmarshal")
	assert.ErrorContains(t, json.Unmarshal([]byte("{}"), &save), "pass the string")

	text, err := json.Marshal(world.Save{})
	require.NoError(t, errors.Join(err, json.Unmarshal(text, &save)))
	assert.Equal(t, "null", string(text))
}
