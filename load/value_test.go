package load_test

import (
	"encoding/json"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
)

func decodeFile(text string, into any) error {
	v, err := load.Reader{FS: fstest.MapFS{"v": {Data: []byte(text)}}}.Value("v")
	if err != nil {
		return err
	}
	return v.Decode(into)
}

type toolInput struct {
	Wait  time.Duration `json:"wait for"`
	Sizes []int
	Any   []any
	Named [][2]load.Value
}

func TestAValueIsReadAsABrainFileIs(t *testing.T) {
	var in toolInput
	require.NoError(t, decodeFile("\ufeffWait_For: 2 seconds\r\nsizes: 3\r\nany: [1, 0.5, true, 1s, '2']\r\nnamed: {b: 1, a: 2}", &in))
	assert.Equal(t, 2*time.Second, in.Wait)
	assert.Equal(t, []int{3}, in.Sizes)
	assert.Equal(t, []any{1, 0.5, true, time.Second, "2"}, in.Any)
	i, err := in.Named[0][0].Among("letter", []string{"a", "b"})
	require.NoError(t, err)
	assert.Equal(t, 1, i)
	assert.EqualError(t, in.Named[1][1].Errorf("odd"), "v:4:18: odd")
}

func TestAValueReportsEveryMistakeInPlace(t *testing.T) {
	assert.EqualError(t, decodeFile("wait for: 1,5\nsize: 1\nsizes: [[]]\nany: [{}]", new(toolInput)),
		`v:1:11: "1,5" has a comma, which could be a decimal point or separate thousands; write 1.5 or 1500
v:2:1: this mapping has no key "size"; did you mean "sizes"?
v:3:9: the value is a list; give a whole number
v:4:7: the value is a mapping; give a number, a duration, true, false or text`)
	assert.ErrorContains(t, decodeFile("a:\n\tb: 1", new(toolInput)), "v:2:1: the line is indented with a tab")
	assert.ErrorContains(t, decodeFile("1", 0), "pass a pointer")
	_, err := load.Reader{FS: fstest.MapFS{}}.Value("v")
	assert.ErrorContains(t, err, "v: file does not exist")
	_, err = load.NewValue("--set", "rgae").Among("variable", []string{"rage"})
	assert.EqualError(t, err, `--set: no variable "rgae"; did you mean "rage"?`)
	_, err = load.Value{}.Among("variable", []string{""})
	assert.ErrorContains(t, err, "give a name")
}

func TestASavedCatalogueDecodes(t *testing.T) {
	want, err := registry().Catalogue()
	require.NoError(t, err)
	saved, err := json.Marshal(want)
	require.NoError(t, err)
	var got load.Catalogue
	require.NoError(t, decodeFile(string(saved), &got))
	again, err := json.Marshal(got)
	require.NoError(t, err)
	assert.JSONEq(t, string(saved), string(again))
	assert.ErrorContains(t, decodeFile("wits: 1", &got), "not a catalogue")
}

func TestLocateFindsIncludes(t *testing.T) {
	doc, err := load.Reader{
		FS:     fstest.MapFS{"a": {Data: []byte("wits: 1\ninclude: ../b")}, "far/b": {Data: []byte("wits: 1")}},
		Locate: func(from, include string) string { return map[string]string{"a ../b": "far/b"}[from+" "+include] },
	}.Read("a")
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "far/b"}, doc.Files())
}
