package crowd_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

func (c *colony) save(codecs ...brain.Codec) crowd.Save {
	save, err := c.Save(codecs...)
	require.NoError(c.t, err)
	return save
}

func (c *colony) bytes() []byte {
	data, err := c.save().MarshalBinary()
	require.NoError(c.t, err)
	return data
}

func (c *colony) loadBytes(data []byte) error {
	var save crowd.Save
	if err := save.UnmarshalBinary(data); err != nil {
		return err
	}
	return c.Load(save)
}

func TestASaveIsAValueLikeABrains(t *testing.T) {
	c := sample(t)
	before, data := c.checksum(), c.bytes()
	var game, read struct{ Horde, None crowd.Save }
	require.NoError(t, game.Horde.UnmarshalBinary(data))
	clear(data)
	require.Error(t, game.Horde.UnmarshalBinary(data))
	text, err := json.Marshal(game)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &read))
	require.ErrorContains(t, json.Unmarshal([]byte(`{"Horde":{}}`), &read), "cannot read the save")
	for range 2 {
		c.run(3)
		require.NoError(t, c.Load(read.Horde))
		assert.Equal(t, before, c.checksum())
	}
	assert.ErrorContains(t, c.Load(read.None), "the save is empty")
	_, err = read.None.MarshalBinary()
	assert.ErrorContains(t, err, "the save is empty")
}

func TestALoadedCrowdGoesOnAsTheSavedOneDoes(t *testing.T) {
	saved, loaded := newHive(t, 300, 1), newHive(t, 300, 3)
	saved.run(15)
	loaded.run(40)
	board, err := saved.board.Save()
	require.NoError(t, err)
	require.NoError(t, loaded.board.Load(board))
	require.NoError(t, loaded.loadBytes(saved.bytes()))
	loaded.ants = slices.Clone(saved.ants)
	require.True(t, slices.Equal(saved.bytes(), loaded.bytes()))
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

func TestMigrateGivesOneReportForEachMemberInOrder(t *testing.T) {
	old := newColony(t, compile(t, noting("old")), 3, options{})
	for _, i := range []int{2, 0, 1, 2} {
		require.NoError(t, old.SendValue(old.handles[i], "post", parcel{i}))
	}
	require.NoError(t, old.Remove(old.handles[1]))
	require.NoError(t, old.brain(old.handles[2]).Start(&old.ants[2]))

	c := newColony(t, compile(t, noting("new")), 0, options{})
	reports, err := c.Migrate(old.save(brain.PlainCodec[parcel]("parcel")), brain.PlainCodec[[]string]("parcel"))
	require.NoError(t, err)
	var lost []string
	for _, r := range reports {
		text := r.Handle.String()
		for _, fate := range r.Fresh {
			text += ", " + fate.Path
		}
		lost = append(lost, text)
	}
	assert.Equal(t, []string{"0#1, event post", "2#1, old, event post, event post"}, lost)
}

func TestLoadedEventsShareNoMemory(t *testing.T) {
	c := newColony(t, compile(t, noting("work")), 1, options{})
	lists := brain.PlainCodec[[]int]("list")
	for i := range 2 {
		require.NoError(t, c.SendValue(c.handles[0], "list", []int{i}))
	}
	require.NoError(t, c.Load(c.save(lists), lists))
	c.run(1)
	assert.Equal(t, []string{"start work", "list [0]", "list [1]"}, c.ants[0].notes)
}

// A Check may read a board, and the brain that is checked is a stand-in.
func TestLoadChecksAMemberWithItsOwnBoards(t *testing.T) {
	c := newColony(t, compile(t, wary{}, rumour), 1, options{})
	require.NoError(t, c.brain(c.handles[0]).Share(newBoard(t, rumour)))
	c.run(1)
	assert.NoError(t, c.Load(c.save()))
}

type wary struct{}

func (wary) Build(b *brain.Builder[*ant]) brain.Node[*ant] {
	n := b.Inline(script{}.task())
	n.Check = func(c *context) error { rumour.Get(c); return nil }
	return n
}
