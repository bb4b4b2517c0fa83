package load_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// withItsCatalogue returns a game's registry, and one that stands in for it.
func withItsCatalogue(t *testing.T, game *load.Registry[*boss]) []*load.Registry[*boss] {
	t.Helper()
	catalogue, err := game.Catalogue()
	require.NoError(t, err)
	return []*load.Registry[*boss]{game, load.NewRegistry[*boss]().Import(catalogue)}
}

func TestExpressionsThatCannotMeanWhatTheySayAreWarnedOf(t *testing.T) {
	game := registry()
	load.Variable(game, brain.NewKey[string]("place"))
	for text, want := range map[string]string{
		"variables: {hp: 1.0}\nbrain: {check: hp <= 0}":                                                                         `b.yaml:3:16: hp <= 0: "hp" is the file's own, which hides the agent's of that name; rename it`,
		"constants: {Distance: 3}\nbrain: {check: Distance > 2}":                                                                `"Distance" is the file's own`,
		"subtrees: {s: {variables: {ammo: 1}, do: {check: ammo > 0}}}\nbrain: [s, s]":                                           `"ammo" is the file's own`,
		"subtrees: {s: {parameters: {ammo: 1}, do: {check: ammo > 0}}}\nbrain: [s, s]":                                          "",
		"variables: {hp: 1.0}\nbrain: {set: hp, to: 2}":                                                                         "",
		"variables: {place: gate}\nbrain: {check: place == 'keep'}":                                                             "",
		"brain: {check: ammo < 0.33}":                                                                                           `b.yaml:2:21: ammo < 0.33: this compares a whole number with 0.33; use a whole number, or divide`,
		"brain: {check: 2.5 == ammo}":                                                                                           "a whole number with 2.5",
		"brain: {check: ammo / 10 < 0.33 && ammo < 2.5 && ammo == 2.0 && hp < 0.33}":                                            "",
		"variables: {job: gate, next: }\nbrain: {set: next, to: job}":                                                           `b.yaml:3:24: set: "job" is taken as text; for the variable, write $job`,
		"variables: {job: gate}\nsubtrees: {go: {parameters: {to: }, do: {say: $to}}}\nbrain: {go: job}":                        `"job" is taken as text`,
		"variables: {job: gate, alarm: true}\nbrain: [{say: 'job'}, {say: alarm}, {say: $job}]":                                 "",
		"constants: {n: 1}\nsubtrees: {a: {tell: $n}, b: {parameters: {n: 5}, do: a}}\nbrain: b":                                `"n" here is the parameter of "b", which hides the constant`,
		"constants: {n: 1}\nsubtrees: {a: {parameters: {n: }, do: {tell: $n}}, b: {parameters: {n: 5}, do: {a: $n}}}\nbrain: b": "",
		"constants: {n: 1}\nsubtrees: {a: {tell: $n}, b: {parameters: {n: $n}, do: a}}\nbrain: b":                               "",
		"variables: {rage: 0}\nbrain: [{check: rage > 0.5}, {set: rage, to: 0.6}]":                                              "",
	} {
		for _, r := range withItsCatalogue(t, game) {
			def, err := compile(r, text)
			require.NoError(t, err, text)
			if warnings := def.Outline().Warnings; want == "" {
				assert.Empty(t, warnings, text)
			} else if assert.Len(t, warnings, 1, text) {
				assert.ErrorContains(t, warnings[0], want)
			}
		}
	}
}

func TestACatalogueRefusesTheVariablesThatTheGameDoes(t *testing.T) {
	game := registry()
	load.Variable(game, brain.NewSharedKey[bool]("alarm"))
	load.Variable(game, score)
	for text, want := range map[string]string{
		"variables: {alarm: false}\nbrain: roar":          "b.yaml:2:20: a shared variable belongs to the game's board, so it has no first value",
		"variables: {alarm: {value: true}}\nbrain: roar":  "so it has no first value",
		"variables: {score: {shared: true}}\nbrain: roar": `the game has "score" as each agent's own; remove "shared"`,
		"brain: {set: hp, to: 1}":                         `"hp" is the agent's, which a file can only read; have the game register an effect that changes it`,
		"variables: {alarm: {shared: true}}\nbrain: roar": "",
	} {
		for _, r := range withItsCatalogue(t, game) {
			if _, err := compile(r, text); want == "" {
				assert.NoError(t, err, text)
			} else {
				assert.ErrorContains(t, err, want)
			}
		}
	}
}

func TestAnEnumerationCanBeAPlannersFact(t *testing.T) {
	planner := func(values string) string {
		return "brain: {planner: {facts: {mood: {sense: mood, values: " + values + "}}, " +
			"actions: {vent: {gives: mood = calm, do: roar}}, goals: {rest: {wants: mood == calm}}}}"
	}
	def, err := compile(registry(), planner("[calm, angry]"))
	require.NoError(t, err)
	assert.Empty(t, play(t, def, &boss{Mood: 0}, 1))
	assert.Equal(t, []string{"roar"}, play(t, def, &boss{Mood: 1}, 1))
	_, err = def.New(1).Update(&boss{Mood: 7}, 0)
	assert.ErrorContains(t, err, `"7"`)

	_, err = compile(registry(), planner("[calm, angyr]"))
	assert.ErrorContains(t, err, `"angyr" is not of type load_test.mood (use calm or angry)`)
}

func TestAMisspeltTagIsAMistake(t *testing.T) {
	type aiming struct {
		At *struct {
			X int `load:"x,requried"`
		}
	}
	r := load.NewRegistry[*boss]()
	load.DoWith(r, "aim", aiming{}, func(*ctx, aiming) {})
	_, err := r.Catalogue()
	assert.ErrorContains(t, err, `the field X of "aim" has the tag load:"x,requried"; after the comma, use required or optional`)
}

func TestAMisspeltOverrideIsWarnedOf(t *testing.T) {
	const base = "wits: 1\nconstants: {wounded at: 1}\nsubtrees: {rest: roar}\nbrain: [rest, {tell: $wounded at}]"
	warnings := func(variant string) string {
		def, err := registry().Load(files("base.yaml", base, "b.yaml", "wits: 1\ninclude: base.yaml\n"+variant), "b.yaml")
		require.NoError(t, err)
		return fmt.Sprint(def.Outline().Warnings)
	}
	assert.Equal(t, "[]", warnings("constants: {wounded at: 2, spare: 3}\nsubtrees: {rest: rests, rests: idle}"))
	got := warnings("constants: {wounded_at: 2}\nsubtrees: {Rest: idle}")
	assert.Contains(t, got, `b.yaml:3:13: sequence: nothing uses "wounded_at", and it replaces nothing that is included; did you mean "wounded at"?`)
	assert.Contains(t, got, `did you mean "rest"?`)
}

func TestWhatIsReadOnceForAllTargetsCannotNameOne(t *testing.T) {
	for _, part := range []string{"if: victim.hp > 0", "weight: victim.hp", "rank: int(victim.hp)"} {
		for _, r := range withItsCatalogue(t, registry()) {
			_, err := compile(r, "variables: {victim: }\nbrain: {reasoner: {options: {hit: {for each: victim, in: foes, "+part+", do: roar}}}}")
			assert.ErrorContains(t, err, `"victim" would be the last target chosen, since this is read once for them all; use it in "where" or "consider"`, part)
		}
	}
}

func TestAConstantIsAFactsFirstValueWithOrWithoutItsSign(t *testing.T) {
	for _, first := range []string{"start", "$start"} {
		def, err := compile(registry(), "constants: {start: 1}\nbrain: {planner: {facts: {wood: "+first+"}, "+
			"actions: {chop: {gives: wood += 1, do: roar}}, goals: {stock: {wants: wood >= 3}}}}")
		require.NoError(t, err)
		assert.Equal(t, []string{"roar", "roar"}, play(t, def, newBoss(), 6), first)
	}
}

func TestAStandInForAnEnumerationBeginsAtItsFirstValue(t *testing.T) {
	def, err := compile(load.NewRegistry[*boss]().Stub(), "brain: {planner: {facts: {tool: {sense: held, values: [none, axe]}}, "+
		"actions: {fetch: {gives: tool = axe, do: walk}}, goals: {armed: {wants: tool == axe}}}}")
	require.NoError(t, err)
	mind := def.New(1)
	_, err = mind.Update(newBoss(), 0)
	require.NoError(t, err)
	assert.True(t, mind.Running("fetch"))
}
