package main

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/cmd/wits/internal/measure"
)

func summaryOf(t *testing.T, line string, more ...string) map[string]measure.Row {
	t.Helper()
	var s measure.Summary
	require.NoError(t, json.Unmarshal([]byte(succeeds(t, "run --stub --summary --json "+line, more...)), &s))
	rows := map[string]measure.Row{}
	for _, r := range s.Rows {
		rows[r.Kind+" "+r.Name] = r
	}
	return rows
}

func TestASummaryCountsWhatEachRunPrints(t *testing.T) {
	inFolder(t, files{"s.yaml": "length: 10s\nsteps: [{at: 0s, set: {hp: 1, distance: 6}}, {at: 2s, send: stunned}, {at: 7.9s, set: {hp: 0}}]"})
	rows, story := summaryOf(t, "witch.yaml -s s.yaml --seed 7 --seeds 5"), ""
	for seed := range 5 {
		story += succeeds(t, fmt.Sprint("run --stub witch.yaml -s s.yaml --seed ", 7+seed))
	}
	shares := 0.0
	for _, name := range []string{"claw", "bolt", "hex"} {
		assert.EqualValues(t, strings.Count(story, "choose  fight/"+name+"\n"), rows["option "+name].Picks, name)
		shares += rows["option "+name].Share
	}
	assert.InDelta(t, 1, shares, 1e-9)
	assert.InDelta(t, 0.21, rows["state flee"].Time, 1e-9)
	assert.InDelta(t, 5*2.1, rows["state flee"].Seconds, 1e-9)
	assert.InDelta(t, 0.79, rows["state fight"].Time+rows["state fight"].Suspended, 1e-9)
	assert.Equal(t, 5, rows["reaction stun"].Runs)
	assert.Positive(t, rows["option bolt"].Suspended+rows["option hex"].Suspended)
	assert.Contains(t, succeeds(t, "run --stub witch.yaml -s s.yaml --summary --seed 7 --seeds 5"), "suspended")

	assert.Zero(t, summaryOf(t, "witch.yaml -s s.yaml --seeds 5", "--constant", "hex weight=0")["option hex"].Picks)
	rows = summaryOf(t, "guard.yaml -s ambush.yaml --seeds 2")
	assert.EqualValues(t, 2, rows["goal kill"].Picks)
	assert.EqualValues(t, 6, rows["action chase"].Picks, "its result is given")
}

const dice = "wits: 1\nconstants: {p: 0.5, n: 1, t: 1s, move: a}\nbrain: [{selector: [{chance: $p, do: $move}, b]}, {repeat: $n, do: {wait: $t}}]"

func TestASweepFindsAKnownChance(t *testing.T) {
	inFolder(t, files{"dice.yaml": dice})
	const line = "sweep --stub dice.yaml --constant t=0s --constant p=0..1 --length 20s --seeds 20"
	table, err := csv.NewReader(strings.NewReader(succeeds(t, line+" -f csv"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, table, 12)
	assert.Equal(t, []string{"p", "a", "b"}, table[0])
	for _, row := range table[1:] {
		p, _ := strconv.ParseFloat(row[0], 64)
		share, _ := strconv.ParseFloat(row[1], 64)
		assert.InDelta(t, 100*p, share, 4)
	}
	assert.Regexp(t, `\na is 35.0% where p is about 0.3[3-6]\d?\n$`, succeeds(t, line+" --step 0.5 --node a --aim 35%"))

	succeeds(t, line+" --step 0.5 -o p.svg")
	var plot struct {
		Lines []struct{} `xml:"polyline"`
	}
	require.NoError(t, xml.Unmarshal([]byte(read(t, "p.svg")), &plot))
	assert.Len(t, plot.Lines, 2)
}

func TestWhatCanBeSwept(t *testing.T) {
	inFolder(t, files{"dice.yaml": dice})
	column := func(flags string) (values []string) {
		for _, row := range strings.Fields(succeeds(t, "sweep --stub --seeds 2 -m picks -f csv "+flags))[1:] {
			values = append(values, strings.Split(row, ",")[0])
		}
		return values
	}
	assert.Equal(t, []string{"1", "2", "3"}, column("dice.yaml --constant n=1..3"), "a count is whole")
	assert.Equal(t, []string{"0.5", "1.25", "2"}, column("dice.yaml --constant t=500ms..2s --step 750ms"))
	assert.Equal(t, []string{"x", "y"}, column("dice.yaml --constant move=x,y"))
	assert.Equal(t, []string{"2", "9"}, column("witch.yaml --set hp=1 --set distance=2,9"))
	assert.Contains(t, succeeds(t, "sweep --stub dice.yaml --constant move=x,y --json"), `"value": "y"`)

	const still = "sweep --stub witch.yaml --set hp=1 --constant wounded=0.1,0.2 --seeds 2"
	assert.Contains(t, wits(still).err, "warning: it makes no difference")
	assert.Equal(t, []int{0, 1}, []int{wits(still).code, wits(still + " --strict").code})
}

func TestMistakesInMeasuring(t *testing.T) {
	inFolder(t, files{"dice.yaml": dice, "nan.yaml": "wits: 1\nbrain: {reasoner: {options: {a: {weight: hp / hp, do: a}}}}"})
	for flags, says := range map[string]string{
		"":                                           "nothing to sweep",
		"--constant p=0..1 --constant n=1,2":         "one at a time",
		"--constant q=0..1":                          `no constant "q"`,
		"--constant p=1..0":                          "does not rise",
		"--constant p=0..2":                          "that is with p = 2",
		"--constant p=0..1 --node c":                 `no state, option, goal or action "c"`,
		"--constant p=0..1 --aim 0.3":                "give a percentage",
		"--constant p=0..1 -o p.png":                 "only SVG",
		"--constant p=0..1 -o dice.yaml":             "a file that is being read",
		"--constant p=0..1 --seeds 0":                "at least 1",
		"--constant p=0..1 --seeds 9999 --length 9h": "frames in all",
	} {
		refuses(t, "sweep --stub dice.yaml "+flags, says)
	}
	for flags, says := range map[string]string{
		"--constant p": "NAME=VALUE", "--constant t=3": `"3" has no unit`, "--seeds 2": "add --summary",
		"--summary --why 1": "together", "--summary --record r": "together", "--why soon": "neither a frame nor a time", "--why 1m": "the run ends at 5s",
	} {
		refuses(t, "run --stub dice.yaml "+flags, says)
	}
	refuses(t, "run --stub nan.yaml --summary --seed 4", "with seed 4, in frame 1")
}
