package load_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func TestMisspeltEventsAreWarnedOf(t *testing.T) {
	game := registry()
	game.Events("stunned", "hit.heavy")
	listening := func(on, enter string) string {
		return "wits: 1\nbrain: {machine: {states: {calm: {" + enter + "transitions: [{on: " + on + ", go to: alert}]}, alert: {}}}}"
	}
	for text, want := range map[string]string{
		listening("[stunned, hit, hit.heavy, '*', done.state.calm]", ""): "",
		listening("spotted", "enter: {send: spotted.far}, "):             "",
		listening("stunend", ""):                                         `calm: it listens for "stunend", which neither the game nor the brain sends; did you mean "stunned"?`,
		listening("hit.light", ""):                                       `calm: it listens for "hit.light", which neither the game nor the brain sends; have the game list it with Events`,
		listening("stunned", "enter: {send: stuned}, "):                  `b.yaml:2:49: machine: it sends "stuned", which nothing in the brain listens for; did you mean "stunned"?`,
		"wits: 1\nbrain: [{send: go}, {wait for event: go}]":             "",
		"wits: 1\nbrain: {send: go, value: 2}":                           `it sends "go", which nothing in the brain listens for; listen for it, or remove it`,
		"wits: 1\nbrain: {wait for event: stuned}":                       `did you mean "stunned"?`,
	} {
		for _, r := range withItsCatalogue(t, game) {
			def, err := r.Compile(read(t, text))
			require.NoError(t, err, text)
			if warnings := def.Outline().Warnings; want == "" {
				assert.Empty(t, warnings, text)
			} else if assert.Len(t, warnings, 1, text) {
				assert.ErrorContains(t, warnings[0], want)
			}
		}
	}

	def, err := registry().Compile(read(t, listening("stunend", "")))
	require.NoError(t, err)
	assert.Empty(t, def.Outline().Warnings, "the game has listed no events")
	game.Events("")
	assert.ErrorContains(t, game.Check(read(t, "wits: 1")), "an event has no name")
}

type drops []string

func (d *drops) Observe(r brain.Record) {
	if r.Kind == brain.Dropped {
		*d = append(*d, r.Text)
	}
}

func TestADroppedEventThatNothingListensForGetsANearName(t *testing.T) {
	mind := mustCompile(t, "brain: [idle, {wait for event: stunned}]").New(1)
	var hints drops
	mind.Observe(&hints)
	for _, event := range []string{"stuned", "stunned", "rain"} {
		require.NoError(t, mind.Send(&boss{}, event))
	}
	assert.Equal(t, drops{`did you mean "stunned"?`, "what waits for it was not running; to have it wait, keep events in a state, or in a branch that is running by then", ""}, hints)
}
