package load_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
)

const base = `wits: 1
constants: {damage: 10, pause: 1s}
conditions: {weak: hp < 0.5}
subtrees:
  opening: [roar, {wait: $pause}]
  moves:
    reasoner:
      options:
        jab: {weight: 2, cooldown: 1s, if: late, do: {swing: {damage: $damage}}}
        rest: {do: idle}
brain:
  machine:
    states:
      fight:
        transitions: [{on: hit, interrupt: opening}, {when: weak, go to: flee}]
        states:
          calm: moves
          rest: idle
      flee:
        enter: roar
        do: {planner: {facts: {far: distance > 5}, actions: {run: {gives: far, do: approach}}, goals: {safe: {wants: far, score: 2}}}}
`

// variant reads a file that includes another, which includes the base.
func variant(middle, text string) *load.Document {
	doc, _ := load.Reader{FS: files(
		"base.yaml", base, "middle.yaml", "wits: 1\ninclude: base.yaml\n"+middle, "v.yaml", "wits: 1\ninclude: middle.yaml\n"+text,
	)}.Read("v.yaml")
	return doc
}

func assertMeans(t *testing.T, doc *load.Document, replacements ...string) {
	t.Helper()
	want := strings.NewReplacer(replacements...).Replace(base)
	require.NotEqual(t, base, want)
	for _, r := range []*load.Registry[*boss]{registry(), load.NewRegistry[*boss]().Stub()} {
		d, err := r.Diff(read(t, want), doc, "")
		require.NoError(t, err)
		assert.Empty(t, d.Changes)
	}
}

func TestAVariantMeansWhatItWouldRestate(t *testing.T) {
	for text, replacements := range map[string][]string{
		"patch: {jab: {weight: 3}}":                                     {"weight: 2", "weight: 3"},
		"patch: {fight/calm/jab: {Cool_Down: , rank: 1}}":               {"cooldown: 1s", "rank: 1"},
		"patch: {jab: {add: {if: weak, do: roar}}}":                     {"if: late", "if: [late, weak]", "{swing: {damage: $damage}}", "[{swing: {damage: $damage}}, roar]"},
		"patch: {moves/rest: {remove: true}}":                           {"        rest: {do: idle}\n", ""},
		"patch: {/fight/rest: {remove: true}}":                          {"          rest: idle\n", ""},
		"patch: {/fight/rest: {enter: roar}}":                           {"rest: idle", "rest: {do: idle, enter: roar}"},
		"patch: {flee: {add first: {enter: {tell: 1}}}}":                {"enter: roar", "enter: [{tell: 1}, roar]"},
		"patch: {fight: {add: {states: {mad: roar}}, initial: mad}}":    {"rest: idle", "rest: idle\n          mad: roar\n        initial: mad"},
		"patch: {calm/reasoner: {add: {options: {kick: {do: swing}}}}}": {"rest: {do: idle}", "rest: {do: idle}\n        kick: {do: swing}"},
		"patch: {on hit: {restart: true}}":                              {"interrupt: opening", "interrupt: opening, restart: true"},
		"patch: {fight/to flee: {remove: true}}":                        {", {when: weak, go to: flee}", ""},
		"patch: {machine: {initial: flee}}":                             {"  machine:", "  machine:\n    initial: flee"},
		"patch: {far: {sense: distance > 9}, run: {cost: 4}}":           {"> 5", "> 9", "do: approach", "do: approach, cost: 4"},
		"patch: {planner: {finishes: true}, safe: {priority: 1}}":       {"{facts", "{finishes: true, facts", "score: 2", "score: 2, priority: 1"},

		"constants: {damage: $(damage * 1.1), pause: $(pause / 2)}": {"damage: 10", "damage: 11", "pause: 1s", "pause: 500ms"},
		"conditions: {weak: weak and not stunned}":                  {"hp < 0.5", "hp < 0.5 and not stunned"},
		"conditions: {weak: {any: [weak, late]}}":                   {"hp < 0.5", "hp < 0.5 or late"},
		"subtrees: {opening: [approach, opening]}":                  {"[roar, {wait: $pause}]", "[approach, {name: opening, sequence: [roar, {wait: $pause}]}]"},
	} {
		t.Run(text, func(t *testing.T) {
			assertMeans(t, variant("", text), replacements...)
			assertMeans(t, variant(text, ""), replacements...)
			converted, err := variant("", text).JSON()
			require.NoError(t, err)
			doc, err := load.Reader{FS: files("middle.yaml", base, "v.json", string(converted))}.Read("v.json")
			require.NoError(t, err)
			assertMeans(t, doc, replacements...)
		})
	}
}

func TestVariantsOfVariantsApplyInOrder(t *testing.T) {
	doc := variant(
		"constants: {damage: $(damage + 2)}\npatch: {jab: {weight: 3, rank: 1}, reasoner: {add: {options: {kick: {do: idle}}}}}",
		"constants: {damage: $(damage * 2)}\npatch: {jab: {weight: 4}, kick: {do: swing}}")
	doc, err := doc.WithConstant(load.NewValue("flag", "damage"), load.NewValue("flag", "$(damage + 1)"))
	require.NoError(t, err)
	assertMeans(t, doc, "damage: 10", "damage: 25", "weight: 2", "weight: 4, rank: 1", "rest: {do: idle}", "rest: {do: idle}\n        kick: {do: swing}")
}

func TestAPatchKeepsItsOrderInJSON(t *testing.T) {
	text, err := variant("", "patch: {fight: {add: {states: {z: idle, a: idle}}}}").JSON()
	require.NoError(t, err)
	assert.Regexp(t, `"states": \[`, string(text))
}

func TestWithConstant(t *testing.T) {
	doc := variant("", "")
	ranged, err := doc.WithConstant(load.NewValue("flag", "pause"), load.NewValue("flag", "[1s, 2s]"))
	require.NoError(t, err)
	assertMeans(t, ranged, "pause: 1s", "pause: [1s, 2s]")
	d, err := registry().Diff(read(t, base), doc, "")
	require.NoError(t, err)
	assert.Empty(t, d.Changes, "the document itself is as it was")

	_, err = doc.WithConstant(load.NewValue("flag", "damge"), load.NewValue("flag", "1"))
	assert.EqualError(t, err, `flag: no constant "damge"; did you mean "damage"?`)
	_, err = read(t, "wits: 1\nbrain: idle").WithConstant(load.NewValue("flag", "x"), load.NewValue("flag", "1"))
	assert.ErrorContains(t, err, "nor any other in this brain")
	_, err = doc.WithConstant(load.NewValue("flag", "pause"), load.NewValue("flag", "[1s"))
	assert.ErrorContains(t, err, "flag:1:")
}

func TestMistakesInAVariant(t *testing.T) {
	for text, want := range map[string]string{
		"patch: {jba: {weight: 3}}":                               `v.yaml:3:9: nothing that is included is called "jba"; did you mean "fight/calm/moves/jab"?`,
		"patch: {flee/jab: {weight: 3}}":                          `did you mean "fight/calm/moves/jab"?`,
		"patch: {rest: {do: roar}}":                               `"rest" could be the one at base.yaml:18:11 or the one at base.yaml:10:9; say which, as in "/fight/calm/moves/rest"`,
		"patch: {jab: {wieght: 3}}":                               `v.yaml:3:15: fight/calm/moves/jab: an option has no key "wieght"; did you mean "weight"?`,
		"patch: {jab: {do: }}":                                    `an option needs the key "do"`,
		"patch: {jab: 3}":                                         `the patch of "jab" is "3"; give the keys that change`,
		"patch: {jab: {}}":                                        `the patch of "jab" is empty`,
		"patch: {jab: {weight: 1}, calm/jab: {rank: 1}}":          `"calm/jab" is patched already, as "jab"`,
		"patch: {jab: {remove: true, weight: 1}}":                 "its other keys would do nothing",
		"patch: {reasoner: {remove: true}}":                       "a reasoner cannot be removed",
		"patch: {flee: {remove: true}}":                           `no state "flee" in this machine`,
		"patch: {jab: {add: {weight: 1}}}":                        `what is added to an option has no key "weight"`,
		"patch: {calm: {add: {options: {kick: {do: swing}}}}}":    `patch the reasoner inside it, as in "calm/reasoner"`,
		"patch: {reasoner: {add: {options: {jab: {do: swing}}}}}": `"jab" is given twice among the options`,
		"patch: {a: {do: roar}}\nbrain: {machine: {states: [a]}}": `"a" is in this file, so change it where it is written`,
		"constants: {damage: $(damage * 1.25)}":                   "a whole number is needed",
		"constants: {damage: $more, more: $damage}":               "is defined by way of itself",
	} {
		assert.ErrorContains(t, registry().Check(variant("", text)), want, text)
	}
	def, err := registry().Compile(variant("patch: {jab: {weight: 3}}", "subtrees: {moves: idle}"))
	require.NoError(t, err)
	require.NotEmpty(t, def.Outline().Warnings)
	assert.ErrorContains(t, def.Outline().Warnings[0], `middle.yaml:3:9`)
}

func TestAPatchedGoalCanBeTried(t *testing.T) {
	def, err := registry().Try(variant("", "patch: {safe: {score: 0, budget: 7}}"), load.Trial{Goal: "safe", Budget: 9})
	require.NoError(t, err)
	assert.Equal(t, "approach", def.Outline().Nodes[2].Name)
	b := &boss{Distance: 1}
	_, err = def.New(1).Update(b, 0)
	require.NoError(t, err)
	assert.Zero(t, b.Distance, "it is wanted whatever its score")
}

// A variant is refused with a place, or else it can be drawn, and compared with its base and with itself.
func FuzzVariant(f *testing.F) {
	f.Add("patch: {jab: {weight: 3, add first: {if: weak}}, on hit: {remove: true}, /fight/rest: {do: }, far: {sense: }}")
	f.Add("constants: {damage: $(damage * 2)}\nconditions: {weak: not weak}\nsubtrees: {opening: [opening, moves]}")
	f.Add(strings.Replace(everything(f), "wits: 1", "", 1))
	registries, old := []*load.Registry[*boss]{registry(), load.NewRegistry[*boss]().Stub()}, variant("", "")
	f.Fuzz(func(t *testing.T, text string) {
		doc := variant("", text)
		for _, r := range registries {
			if _, err := r.Outline(doc, ""); err != nil {
				require.Regexp(t, `^\w+\.yaml:\d+:\d+: `, err.Error())
				continue
			}
			_, err := r.Diff(old, doc, "")
			require.NoError(t, err)
			d, err := r.Diff(doc, doc, "")
			require.NoError(t, err)
			require.Equal(t, load.Difference{Loads: true}, d)
		}
	})
}
