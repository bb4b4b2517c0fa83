package brain_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func jsonOf(t require.TestingT, save brain.Save) string {
	text, err := save.MarshalJSON()
	require.NoError(t, err)
	return string(text)
}

func goldenBrains(t require.TestingT) map[string]*raidBrain {
	suspended := campaignDefinition(t).New(1)
	march(t, suspended, 5)
	require.NoError(t, suspended.Send(nil, "halt"))
	require.NoError(t, suspended.Suspend(nil))
	return map[string]*raidBrain{"held": midCampaign(t), "suspended": suspended}
}

func TestGoldenSaves(t *testing.T) {
	for name, mind := range goldenBrains(t) {
		save := saveOf(t, mind)
		binary, err := save.MarshalBinary()
		require.NoError(t, err)
		text, err := json.MarshalIndent(save, "", "  ")
		require.NoError(t, err)
		for file, want := range map[string][]byte{"testdata/v1-" + name + ".save": binary, "testdata/v1-" + name + ".json": append(text, '\n')} {
			golden, err := os.ReadFile(file)
			require.NoError(t, err)
			assert.Equal(t, string(golden), string(want), file)

			var read brain.Save
			if strings.HasSuffix(file, ".json") {
				require.NoError(t, json.Unmarshal(golden, &read))
			} else {
				require.NoError(t, read.UnmarshalBinary(golden))
			}
			clear(golden)
			assert.Equal(t, save, read, file)
			loaded := mind.Definition().New(9)
			require.NoError(t, loaded.Load(read, villageCodec))
			assert.Nil(t, brain.Compare(snapshotOf(t, mind), snapshotOf(t, loaded)))
		}
	}
}

func TestASaveSurvivesAToolThatSortsKeysAndHasOnlyFloats(t *testing.T) {
	mind := midCampaign(t)
	var loose any
	require.NoError(t, json.Unmarshal([]byte(jsonOf(t, saveOf(t, mind))), &loose))
	text, err := json.Marshal(loose)
	require.NoError(t, err)
	var save brain.Save
	require.NoError(t, save.UnmarshalJSON(text))
	loaded := mind.Definition().New(9)
	require.NoError(t, loaded.Load(save, villageCodec))
	assert.Equal(t, checksumOf(t, mind), checksumOf(t, loaded))
}

func TestWhatCannotBeSavedIsNamed(t *testing.T) {
	_, err := marched(t, 1, inTurn(brain.Task("pillage", &pillage{})), loot, route, prey).Save()
	require.ErrorContains(t, err, "brain: Save: pillage: task.at: this *brain_test.village is a reference; pass a codec")
	var placed *brain.Error
	require.ErrorAs(t, err, &placed)
	assert.Equal(t, "pillage", placed.Path)

	onDone := brain.NewKey[func()]("on done")
	_, err = marched(t, 0, strikes("a", 1), onDone.Is(func() {})).Save()
	require.NoError(t, err, "the definition has it")
	mind := marched(t, 0, strikes("a", 1), onDone)
	onDone.Set(mind, func() {})
	_, err = mind.Save()
	require.ErrorContains(t, err, "$on done: this func() is a setting")
}

// fickle changes its settings as it starts.
type fickle struct {
	Cry    func()
	Home   *village `wits:"shared"`
	Odds   float64  `wits:"shared"`
	Change string
}

func (f *fickle) Start(*raidContext) {
	switch f.Change {
	case "Cry":
		f.Cry = func() { f.Change = "" }
	case "Home":
		f.Home = &village{"Ash"}
	}
}

func (*fickle) Update(*raidContext) brain.Status { return brain.Running }

func TestASettingThatARunHasChangedIsNotLostInSilence(t *testing.T) {
	for _, template := range []fickle{{Change: "Cry"}, {Change: "Cry", Cry: func() {}}, {Change: "Home"}, {Change: "Home", Home: &village{"Elm"}}} {
		_, err := marched(t, 1, brain.Task("roam", &template)).Save()
		assert.ErrorContains(t, err, "roam: task."+template.Change+": this ")
		assert.ErrorContains(t, err, "is a setting, which is never saved")
	}

	living := func(at string) *brain.Definition[*raider] {
		return raidDefinition(t, brain.Task("roam", &fickle{Cry: func() { t.Log(at) }, Home: &village{at}, Odds: math.NaN()}))
	}
	mind := living("Elm").New(1)
	require.NoError(t, mind.Start(nil))
	saveOf(t, mind)

	_, err := mind.Reload(nil, living("Oak"))
	require.NoError(t, err)
	var snapshot brain.Snapshot
	require.NoError(t, mind.Snapshot(&snapshot))
	twin := mind.Definition().New(2)
	require.NoError(t, twin.Restore(&snapshot))
	assert.Equal(t, saveOf(t, mind), saveOf(t, twin), "the run has the old definition's settings")

	_, err = mind.Reload(nil, raidDefinition(t, brain.Task("roam", &fickle{Change: "Cry"})))
	require.NoError(t, err)
	require.NoError(t, mind.Start(nil))
	_, err = mind.Save()
	assert.ErrorContains(t, err, "is a setting", "a new run is checked again")
}

// strolling has a setting, and no pointer.
type strolling struct {
	Speed float64 `wits:"shared"`
	steps int
}

func (p *strolling) Update(*raidContext) brain.Status { p.steps++; return brain.Running }

func TestARunThatAReloadHasRetunedCanBeSaved(t *testing.T) {
	mind := marched(t, 1, brain.Task("pace", &strolling{Speed: 1}))
	_, err := mind.Reload(nil, raidDefinition(t, brain.Task("pace", &strolling{Speed: 2})))
	require.NoError(t, err)
	saveOf(t, mind)
}

func TestAnEventsValueNeedsItsTypeNamed(t *testing.T) {
	mind := marched(t, 1, obeying(brain.Commit(strikes("a", 2))))
	require.NoError(t, mind.SendValue(nil, "burn", village{"Ash"}))
	_, err := mind.Save()
	require.ErrorContains(t, err, `the event "burn": value: type brain_test.village is held in an interface`)

	codec := brain.PlainCodec[village]("place")
	save, err := mind.Save(codec)
	require.NoError(t, err)
	loaded := mind.Definition().New(1)
	require.ErrorContains(t, loaded.Load(save), `no codec is named "place"`)
	require.NoError(t, loaded.Load(save, codec))
	assert.Equal(t, []string{"a 2/2 1s", "success a"}, march(t, loaded, 1))
}

func TestBadCodecs(t *testing.T) {
	mind := midCampaign(t)
	save := saveOf(t, mind)
	for want, codec := range map[string]brain.Codec{
		"has a nil function": brain.NewCodec[int, int]("x", nil, nil),
		"has no name":        brain.PlainCodec[village](""),
		"are both for":       brain.PlainCodec[*village]("other"),
		"is given to both":   brain.PlainCodec[village]("village"),
	} {
		_, err := mind.Save(villageCodec, codec)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, mind.Load(save, villageCodec, codec), want)
	}
	_, err := mind.Save(brain.NewCodec("village",
		func(*village) (int, error) { return 0, mind.Stop(nil) }, func(int) (*village, error) { return villages[0], nil }))
	require.ErrorIs(t, err, brain.ErrBusy)
}

func TestTheZeroSave(t *testing.T) {
	var game struct{ Boss brain.Save }
	text, err := json.Marshal(game)
	require.NoError(t, err)
	assert.JSONEq(t, `{"Boss":null}`, string(text))
	require.NoError(t, json.Unmarshal(text, &game))
	_, err = game.Boss.MarshalBinary()
	require.ErrorContains(t, err, "the save is empty")
	require.ErrorContains(t, midCampaign(t).Load(game.Boss), "the save is empty")
}

func TestBytesThatAreNoSaveLeaveItAsItWas(t *testing.T) {
	want := saveOf(t, midCampaign(t))
	binary, _ := want.MarshalBinary()
	save := want
	for i := range binary {
		require.Error(t, save.UnmarshalBinary(binary[:i]))
	}
	newer := bytes.Clone(binary)
	newer[4]++
	require.ErrorContains(t, save.UnmarshalBinary(newer), "load it with a newer build")
	for text, message := range map[string]string{
		`[]`:                                          "it is not a save",
		`{"format":"other","version":1}`:              "it is not a save",
		`{"format":"wits brain"}`:                     `no "version"`,
		`{"format":"wits brain","version":"1"}`:       `"version": found "1"`,
		`{"new":0,"version":2,"format":"wits brain"}`: "it has format version 2",
	} {
		require.ErrorContains(t, save.UnmarshalJSON([]byte(text)), message)
	}
	assert.Equal(t, want, save)
}

func TestTheDeepestDefinitionSaves(t *testing.T) {
	root := strikes("a", 5)
	for range 998 {
		root = inTurn(root)
	}
	mind := marched(t, 1, root)
	text, err := json.Marshal(saveOf(t, mind))
	require.NoError(t, err)
	assert.Less(t, len(text), 100_000)
	var save brain.Save
	require.NoError(t, json.Unmarshal(text, &save))
	loaded := mind.Definition().New(1)
	report, err := loaded.Migrate(save)
	require.NoError(t, err)
	assert.Regexp(t, `^…/in turn/.*/a$`, report.Kept[998].Path)
	assert.Equal(t, []string{"a 2/5 1s"}, march(t, loaded, 1))
}

func BenchmarkState(b *testing.B) {
	mind := raidDefinition(b, obeying(byHandle(strikes("a", 1), inTurn(strikes("b", 9)))), loot.Is(1)).New(1)
	march(b, mind, 2)
	s, save := snapshotOf(b, mind), saveOf(b, mind)
	for _, c := range []struct {
		name string
		do   func() error
	}{
		{"snapshot", func() error { return mind.Snapshot(s) }},
		{"restore", func() error { return mind.Restore(s) }},
		{"checksum", func() error { _, err := mind.Checksum(); return err }},
		{"save", func() error { _, err := mind.Save(); return err }},
		{"load", func() error { return mind.Load(save) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for range b.N {
				if err := c.do(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
