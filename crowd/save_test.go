package crowd_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func (c *colony) save(codecs ...brain.Codec) []byte {
	save, err := c.Save(codecs...)
	require.NoError(c.t, err)
	return save
}

func TestALoadedCrowdGoesOnAsTheSavedOneDoes(t *testing.T) {
	saved, loaded := newHive(t, 300, 1), newHive(t, 300, 3)
	saved.run(15)
	loaded.run(40)
	board, err := saved.board.Save()
	require.NoError(t, err)
	require.NoError(t, loaded.board.Load(board))
	require.NoError(t, loaded.Load(saved.save()))
	loaded.ants = slices.Clone(saved.ants)
	require.True(t, slices.Equal(saved.save(), loaded.save()))
	saved.run(20)
	loaded.run(20)
	assert.True(t, saved.outcome() == loaded.outcome())
}

type parcel struct{ Weight int }

func TestWhatCannotBeSavedOrLoadedIsNamedAndNothingChanges(t *testing.T) {
	prey := brain.NewKey[*ant]("prey")
	c := newColony(t, compile(t, noting("work"), prey), 2, options{})
	ants := brain.NewCodec("ant", func(a *ant) (int, error) { return a.id, nil }, func(id int) (*ant, error) { return &c.ants[id], nil })
	parcels := brain.PlainCodec[parcel]("parcel")
	prey.Set(c.brain(c.handles[1]), &c.ants[0])
	require.NoError(t, c.SendValue(c.handles[0], "post", parcel{3}))
	_, err := c.Save(parcels)
	require.ErrorContains(t, err, "member 1#1: brain: Save: $prey")
	_, err = c.Save(ants)
	require.ErrorContains(t, err, `the event "post" for member 0#1`)

	save := c.save(ants, parcels)
	c.run(1)
	before := c.checksum()
	require.ErrorContains(t, c.Load(save, parcels), "member 1#1")
	require.ErrorContains(t, c.Load(save, ants), `the event "post"`)
	require.Equal(t, before, c.checksum())
	require.NoError(t, c.Load(save, ants, parcels))
	c.run(1)
	assert.Equal(t, []string{"start work", "post {3}", "start work", "post {3}"}, c.ants[0].notes)
	assert.Same(t, &c.ants[0], prey.Get(c.brain(c.handles[1])))
}

func TestMigrateKeepsWhatMatchesAndReportsTheRest(t *testing.T) {
	old := newColony(t, compile(t, noting("old"), friend), 1, options{})
	old.run(1)
	young := old.spawn()
	friend.Set(old.brain(young), old.handles[0])
	require.NoError(t, old.SendValue(young, "post", parcel{3}))
	require.NoError(t, old.SendValue(young, "plain", 4))
	save := old.save(brain.PlainCodec[parcel]("parcel"))

	c := newColony(t, compile(t, noting("new"), friend), 2, options{})
	require.ErrorIs(t, c.Load(save), brain.ErrChanged)
	reports, err := c.Migrate(save, brain.PlainCodec[[]string]("parcel"))
	require.NoError(t, err)
	require.Len(t, reports, 2)
	assert.Equal(t, old.handles[0], reports[0].Handle)
	assert.Contains(t, reports[0].String(), "fresh old")
	assert.Contains(t, reports[1].String(), "fresh event post")
	assert.Equal(t, old.handles[0], friend.Get(c.brain(young)))
	c.run(1)
	assert.Equal(t, []string{"start new", "plain 4"}, c.ants[1].notes)
}
