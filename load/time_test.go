package load_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

// roarsAt plays a brain for twelve frames of 100 ms, and returns those on which it roared, from zero.
func roarsAt(t *testing.T, text string, b *boss, events map[int][]string) (frames []int) {
	t.Helper()
	def := mustCompile(t, text)
	require.Empty(t, def.Outline().Warnings, text)
	mind := def.New(1)
	for frame := range 12 {
		for _, event := range events[frame] {
			require.NoError(t, mind.Send(b, event))
		}
		_, err := mind.Update(b, 100*time.Millisecond)
		require.NoError(t, err)
		for range b.calls {
			frames = append(frames, frame)
		}
		b.calls = nil
	}
	return frames
}

func TestTimesAndCountsInFilesCanVary(t *testing.T) {
	const state = "brain: {machine: {states: {fight: {do: idle, "
	for text, want := range map[string][]int{
		"brain: [{wait: $rested}, roar, idle]":                                                                                          {3},
		"brain: [{wait: $(rested / ammo)}, roar, idle]":                                                                                 {2},
		"variables: {v: 400ms}\nbrain: [{delay: $v, do: roar}, idle]":                                                                   {4},
		"brain: [{wait: [$rested, 300ms]}, roar, idle]":                                                                                 {3},
		"brain: [{repeat: $(ammo + 1), do: roar}, idle]":                                                                                {0, 1, 2},
		"brain: {cooldown: $(rested * 2), do: roar}":                                                                                    {0, 6},
		"brain: {repeat every: $(rested + 150ms), do: roar}":                                                                            {0, 5, 9},
		"brain: {reasoner: {options: {a: {cooldown: $(rested * 3), do: roar}}, fallback: idle}}":                                        {0, 9},
		state + "transitions: {after: $(rested + 200ms), do: roar}}}}}":                                                                 {5, 10},
		state + `transitions: {when: 'time_in("fight") >= 1s', do: roar}}}}}`:                                                           {10, 11},
		state + "transitions: {when: {held: ammo > 1, for: 900ms}, do: roar}}}}}":                                                       {10, 11},
		`brain: [{name: hunt, sequence: [{wait until: 'time_in("hunt") > 1s'}, roar]}, idle]`:                                           {11},
		state + "enter: {send: x, after: $rested}, transitions: {on: x, do: roar}}}}}":                                                  {3},
		state + "enter: [{send: x, after: 1s}, {cancel send: x}], transitions: {on: x, do: roar}}}}}":                                   nil,
		"variables: {n: 0}\nbrain: [{send: x, value: $ammo, after: 200ms}, {wait for event: x, into: n}, {repeat: $n, do: roar}, idle]": {2, 3},
		"brain: [{succeed: {timeout: 200ms, do: {finally: [roar, roar], do: idle}}}, idle]":                                             {2, 2},
	} {
		assert.Equal(t, want, roarsAt(t, text, &boss{Rested: 300 * time.Millisecond, Ammo: 2}, nil), text)
	}
}

func TestFilesKeepEventsAndCountThroughStuns(t *testing.T) {
	const waits = "[{wait for event: a.hit}, {wait for event: a.end}, roar, idle]"
	const stun = "{on: stun, interrupt: {wait: 300ms}}"
	for text, want := range map[string][]int{
		"brain: {keep events: a, do: {interrupt: " + waits + ", on: stun, with: {wait: 300ms}}}":                   {6},
		"brain: {machine: {states: {s: {keep events: [a], do: " + waits + ", transitions: " + stun + "}}}}":        {6},
		"brain: {machine: {states: {s: {transitions: [" + stun + ", {after: 700ms, unpaused: true, do: roar}]}}}}": {7},
		"brain: {interrupt: [{unpaused: {wait: 700ms}}, roar, idle], on: stun, with: {wait: 300ms}}":               {7},
	} {
		assert.Equal(t, want, roarsAt(t, text, &boss{}, map[int][]string{1: {"stun", "a.hit", "a.end"}}), text)
	}
}

func TestMistakesAboutTimeInFiles(t *testing.T) {
	for text, want := range map[string]string{
		"{wait: $ammo}":                    `b.yaml:2:15: wait: "$ammo" is a whole number, and a duration is needed`,
		"{repeat: $hp, do: roar}":          "is a number, and a whole number is needed",
		"{wait: [2s, 1s]}":                 "the range is 2s to 1s; give zero or more, and the lesser first",
		"{wait: [1s, 2s, 3s]}":             "is not a duration",
		`{check: 'time_in("fihgt") > 1s'}`: `it needs the time in "fihgt"`,
		"{wait: rested}":                   "write $rested",
		"{machine: {states: {s: {transitions: {after: rested, do: roar}}}}}": "write $rested",
		"{check: 'time_in(fight) > 1s'}":                                     `write time_in("fight")`,
		"{wait: 1s, unpaused: true}":                                         "it wraps a behaviour",
		"{unpaused: [roar, idle]}":                                           "no node with a timer of its own",
		"{finally: idle, do: idle}":                                          "cannot be a hook or an effect",
		"{check: {held: is hurt, for: $rested}}":                             "fixed when the file loads",
	} {
		_, err := compile(registry(), "brain: "+text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestStubsTakeTheTypesThatATimeNeeds(t *testing.T) {
	for _, text := range []string{"$(wind_up * 2)", "$(2 * wind_up)", "$(wind_up / haste)", "$(haste * 1s)", "$(1s / haste + 1s)", "$(min(wind_up * slow, 2s))"} {
		_, err := compile(load.NewRegistry[*boss]().Stub(), "brain: {wait: '"+text+"'}")
		assert.NoError(t, err, text)
	}
}

func TestWithStubsAKeywordThatLacksAKeyGetsAWarning(t *testing.T) {
	for _, text := range []string{"{repeat every: 1s}", "{finally: [roar]}", "{check: {held: sees}}", "{claim: beds}"} {
		def, err := compile(load.NewRegistry[*boss]().Stub(), "brain: "+text)
		require.NoError(t, err, text)
		require.NotEmpty(t, def.Outline().Warnings, text)
		assert.ErrorContains(t, def.Outline().Warnings[0], "since the keyword needs", text)
	}
}

func TestXMLRefusesWhatVaries(t *testing.T) {
	for _, text := range []string{"{wait: $rested}", "{repeat: $ammo, do: idle}", "{retry: [1, 2], do: idle}", "{unpaused: {wait: 1s}}"} {
		_, err := btcpp.Export(mustCompile(t, "brain: "+text).Outline())
		assert.Error(t, err, text)
	}
}

func TestANameOfTheGameOrTheFileWinsOverANewKeyword(t *testing.T) {
	type one struct{ N int }
	for _, name := range []string{"claim", "job", "guest", "finally", "unpaused", "repeat every", "keep events", "cancel send",
		"skip if", "only while", "step through", "loop at once", "repeat at once", "retry at once", "limit finished", "with hooks", "async sequence", "async selector"} {
		r := load.NewRegistry[*boss]()
		load.DoWith(r, name, one{}, func(c *ctx, p one) { c.Agent.say("%d", p.N) })
		def, err := compile(r, "brain: {"+name+": 3}")
		require.NoError(t, err, name)
		assert.Equal(t, []string{"3"}, play(t, def, &boss{}, 1))

		def = mustCompile(t, "subtrees: {"+name+": {parameters: {n: 1}, do: {tell: $n}}}\nbrain: {"+name+": 4}")
		assert.Equal(t, []string{"4"}, play(t, def, &boss{}, 1))
		if name == "unpaused" || name == "with hooks" || strings.HasPrefix(name, "async") {
			continue // its value can be a mapping too
		}
		def, err = compile(load.NewRegistry[*boss]().Stub(), "brain: ["+name+", {"+name+": {n: 1}}]")
		require.NoError(t, err, name)
		assert.Empty(t, def.Outline().Warnings, name)
		assert.Equal(t, "action", def.Outline().Nodes[2].Kind, name)
	}
	r := registry()
	r.Condition(brain.If("held", (*boss).Hurt))
	_, err := compile(r, "brain: {check: {held: }}")
	assert.NoError(t, err)
}

func TestANewFunctionOrKeyLeavesTheGamesNamesAlone(t *testing.T) {
	for _, text := range []string{"BitAnd(flags) > 0", "BitOr(flags, 2)", "String(1, 2)", "bitand(6, 3) == 2"} {
		_, err := compile(load.NewRegistry[*boss]().Stub(), "brain: {check: '"+text+"'}")
		assert.NoError(t, err, text)
	}

	type loadout struct{ DefaultType string }
	r, key := registry(), brain.NewKey[loadout]("loadout")
	load.Variable(r, key)
	def, err := compile(r, "variables: {loadout: {default type: axe}}\nbrain: idle")
	require.NoError(t, err)
	assert.Equal(t, loadout{"axe"}, key.Get(def.New(1)))
}
