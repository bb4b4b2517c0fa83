package load_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

func TestAStubTakesItsTime(t *testing.T) {
	for takes, frames := range map[time.Duration]int{0: 1, time.Millisecond: 2, 800 * time.Millisecond: 9} {
		def, err := compile(load.NewRegistry[*boss]().Stub().StubTime("cast", takes), "brain: {selector: [{cast: {kind: hex}, name: curse}, flee]}")
		require.NoError(t, err)
		assert.Empty(t, def.Outline().Warnings, "the game's action may fail")
		assert.Equal(t, []brain.Param{{Name: "run", Value: "cast"}, {Name: "kind", Value: "hex"}, {Name: "takes", Value: takes.String()}}, def.Outline().Nodes[1].Params)
		mind := def.New(1)
		for frame := 1; frame <= frames; frame++ {
			status, err := mind.Update(nil, 100*time.Millisecond)
			require.NoError(t, err)
			assert.Equal(t, frame == frames, status == brain.Success, "frame %d of %v", frame, takes)
		}
	}
	_, err := compile(load.NewRegistry[*boss]().Stub().StubTime("cast", -1), "brain: cast")
	assert.ErrorContains(t, err, `StubTime: "cast" is to take -1ns; give zero or more`)
}

func TestAStubbedConditionIsSetForEachOfItsParameters(t *testing.T) {
	def, err := compile(load.NewRegistry[*boss]().Stub().StubByParameters(), "brain: {check: {all: [{within: {range: 20}}, {not: {within: {range: 2}}}]}}")
	require.NoError(t, err)
	holds := func(values, overrides map[string]bool) bool {
		mind := def.New(1)
		for name, value := range values {
			i := slices.IndexFunc(def.Outline().Variables, func(v brain.VariableInfo) bool { return v.Name == name })
			require.NoError(t, mind.SetVariable(i, value))
		}
		require.NoError(t, mind.Override(brain.Overrides{Conditions: overrides}))
		status, err := mind.Update(nil, 0)
		require.NoError(t, err)
		return status == brain.Success
	}
	assert.False(t, holds(nil, nil))
	assert.False(t, holds(map[string]bool{"within": true}, nil))
	for _, answers := range []map[string]bool{{"within(range: 20)": true}, {"within": true, "within(range: 2)": false}} {
		assert.True(t, holds(answers, nil), answers)
		assert.True(t, holds(nil, answers), answers)
	}
}

func TestANodeThatIsNamedForSomethingElseSaysWhatItRuns(t *testing.T) {
	for text, want := range map[string]string{
		"brain: bite":                                 "",
		"brain: {bite: , name: bite}":                 "",
		"brain: {bite: , name: finisher}":             "bite",
		"subtrees: {end: {commit: bite}}\nbrain: end": "bite",
		"subtrees: {end: bite}\nbrain: end":           "bite",
		"brain: {check: near, with: {r: 1}}":          "",
		"brain: {check: near, with: {}, name: by}":    "near",
	} {
		def, err := compile(load.NewRegistry[*boss]().Stub(), text)
		require.NoError(t, err)
		got := ""
		for _, p := range def.Outline().Nodes[0].Params {
			if p.Name == "run" {
				got = p.Value
			}
		}
		assert.Equal(t, want, got, text)
	}
}
