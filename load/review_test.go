package load_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
)

func everything(t testing.TB) string {
	text, err := os.ReadFile("testdata/everything.yaml")
	require.NoError(t, err)
	return string(text)
}

// changes compares two files whose versions are left out, and gives a line for each change.
func changes(t *testing.T, r *load.Registry[*boss], old, now string) (lines []string) {
	t.Helper()
	d, err := r.Diff(read(t, "wits: 1\n"+old), read(t, "wits: 1\n"+now), "")
	require.NoError(t, err)
	for _, c := range d.Changes {
		lines = append(lines, strings.Join([]string{c.Kind, c.Path, c.Subject, c.Key, c.Old, c.New}, "|"))
	}
	return lines
}

var (
	editable = regexp.MustCompile(`\b(\d+|true|roar|idle|approach|success|deep|minimum|up|foes|hp|n)\b|\d+s\b`)
	editedTo = map[string]string{
		"true": "false", "roar": "idle", "idle": "roar", "approach": "idle", "success": "failure", "deep": "shallow", "minimum": "sum",
		"up": "down", "hp": "nerve", "n": "m",
	}
)

// edits returns a text with each of its values changed in turn.
func edits(text string) (all []string) {
	for _, at := range editable.FindAllStringIndex(text, -1) {
		word := strings.TrimSuffix(text[at[0]:at[1]], "s")
		other := editedTo[text[at[0]:at[1]]]
		if n, err := strconv.Atoi(word); err == nil {
			other = strconv.Itoa(n+1) + text[at[0]+len(word):at[1]]
		}
		if other != "" {
			all = append(all, text[:at[0]]+other+text[at[1]:])
		}
	}
	return all
}

func firstDifference(old, now string) string {
	before, after := strings.Split(old, "\n"), strings.Split(now, "\n")
	return after[slices.IndexFunc(after, func(line string) bool { return !slices.Contains(before, line) })]
}

func TestEachEditShowsInTheDiffAndInTheOutline(t *testing.T) {
	texts := []string{everything(t)}
	for text := range twins() {
		if !strings.HasPrefix(text, "{run: first") { // which drops a child
			texts = append(texts, "wits: 1\n"+twinVariables+"brain: "+text)
		}
	}
	r, count := registry(), 0
	for _, text := range texts {
		doc := read(t, text)
		drawn, err := r.Outline(doc, "")
		require.NoError(t, err)
		for _, edited := range edits(text) {
			line := firstDifference(text, edited)
			if strings.HasPrefix(line, "variables: {n") || strings.HasPrefix(line, "    parameters") {
				continue // the twins all have these, and each use overrides the defaults
			}
			now := read(t, edited)
			d, err := r.Diff(doc, now, "")
			if err != nil {
				continue
			}
			count++
			assert.NotEmpty(t, d.Changes, line)
			after, err := r.Outline(now, "")
			require.NoError(t, err)
			assert.True(t, inspect.Text(drawn) != inspect.Text(after), "the outline is the same after %s", line)
		}
	}
	assert.Greater(t, count, 300)
}

func TestAFileDoesNotDifferFromItself(t *testing.T) {
	r := load.NewRegistry[*boss]().Stub()
	for _, text := range append(goodFiles(t), errands) {
		if doc := read(t, text); r.Check(doc) == nil {
			d, err := r.Diff(doc, doc, "")
			require.NoError(t, err)
			assert.Equal(t, load.Difference{Loads: true}, d, text)
		}
	}
}

func TestConvertingAFileChangesNothing(t *testing.T) {
	doc := read(t, everything(t))
	for _, write := range []func() ([]byte, error){doc.YAML, doc.JSON} {
		text, err := write()
		require.NoError(t, err)
		for _, r := range []*load.Registry[*boss]{registry(), load.NewRegistry[*boss]().Stub(), load.NewRegistry[*boss]().Import(exported(t))} {
			d, err := r.Diff(doc, read(t, string(text)), "")
			require.NoError(t, err)
			assert.Equal(t, load.Difference{Loads: true}, d)
		}
	}
}

func TestSpellingIsNoChange(t *testing.T) {
	option := func(keys string) string { return "brain: {reasoner: {options: {a: {do: idle, " + keys + "}}}}" }
	for _, same := range [][]string{
		{"brain: {wait: 1.5s}", "brain: {WAIT: 1500ms, about: a pause} # why", "constants: {t: 3s}\nbrain: [{wait: $(t / 2)}]", "constants: {u: 1.5 seconds, unused: 1}\nbrain: {wait: $u}"},
		{"brain: [roar, idle]", "brain: {sequence: [{run: roar}, {idle: , name: idle}]}", "subtrees: {spare: roar}\nbrain: [roar, idle]"},
		{"brain: {swing: {damage: 2, for: 1s}}", "brain: {swing: {For: 1000ms, Damage: 2.0}}", "constants: {d: 1}\nbrain: {run: swing, with: {damage: $(d * 2), for: 1s}}"},
		{
			"brain: {check: hp < 0.5 and not stunned}", "brain: {check: (hp<.50)&&!stunned}", "brain: {check: [hp < 0.5, {not: stunned}]}",
			"constants: {low: 0.5}\nconditions: {weak: hp < low}\nbrain: {check: weak AND not stunned}",
		},
		{"brain: {check: rested > 90s}", "brain: {check: rested > 1m30s}"},
		{option("about: x"), option("weight: 1.0, rank: 0, combine: product"), option("consider: ")},
		{option("consider: hp"), option("consider: [{input: hp, range: [0, 1], curve: linear}]"), option("consider: {input: hp, curve: {linear: {slope: 1}}}")},
		{
			"brain: {machine: {states: {a: idle, b: idle}, transitions: {on: [x, y], go to: b}}}",
			"brain: {machine: {initial: a, states: [a: {do: idle}, b: [idle]], transitions: [{GoTo: [b], on: [y, x], force: false}]}}",
		},
		{
			"brain: {planner: {facts: {a: false, b: 0}, actions: {x: {needs: [not a, b < 2], gives: a, do: idle}}, goals: {g: {wants: a}}}}",
			"brain: {planner: {facts: {a: {value: false}, b: {value: 0}}, actions: {x: {needs: [b<2, a == false], gives: a = true, cost: 1, do: idle}}, goals: {g: {wants: a != false, priority: 0}}}}",
		},
		{"variables: {a: 1, b: x}\nbrain: idle", "variables: {b: {type: text, value: x}, a: 1}\nbrain: idle"},
	} {
		for _, r := range []*load.Registry[*boss]{registry(), load.NewRegistry[*boss]().Stub(), load.NewRegistry[*boss]().Import(exported(t))} {
			for _, other := range same[1:] {
				assert.Empty(t, changes(t, r, same[0], other), other)
			}
		}
	}
	known := load.NewRegistry[*boss]().Import(exported(t))
	assert.Empty(t, changes(t, known, "brain: [swing, {tell: 2}, {check: hp > 0}]", "brain: [{swing: {damage: 1}}, {tell: {n: 2}}, {check: HP > 0}]"))
	assert.NotEmpty(t, changes(t, known, "brain: {say: 1.0}", "brain: {say: 1}"), "they are text")
	assert.NotEmpty(t, changes(t, known, "brain: {check: hp - (distance - 1) > 0}", "brain: {check: hp - distance - 1 > 0}"))
	assert.NotEmpty(t, changes(t, known, "brain: {check: [{any: [stunned, late]}, is hurt]}", "brain: {check: {any: [stunned, [late, is hurt]]}}"))
}

func TestAChangeIsPutInTheBrainsOwnTerms(t *testing.T) {
	machine := func(states string) string { return "brain: {machine: {states: {" + states + "}}}" }
	const a, b = "a: {do: idle, transitions: {on: hit, go to: b}}", "b: {enter: roar, do: approach}"
	for _, c := range []struct {
		old, now string
		want     []string
	}{
		{"brain: [roar, roar, idle]", "brain: [roar, approach, roar, idle]", []string{`added||action "approach"|before roar||approach`}},
		{"brain: [roar, {wait: 1s}, idle]", "brain: [roar, idle]", []string{`removed||wait||wait 1s|`}},
		{"brain: [roar, idle]", "brain: [idle, roar]", []string{`reordered||sequence|children|roar, idle|idle, roar`}},
		{"brain: [roar, idle]", "brain: {selector: [roar, idle]}", []string{`changed||selector|kind|sequence|selector`}},
		{"brain: [roar, idle]", "brain: [roar, approach]", []string{`replaced||action "idle"||idle|approach`}},
		{"brain: [roar, idle]", "brain: [{cooldown: 2s, do: roar}, idle]", []string{`replaced||action "roar"||roar|cooldown 2s [roar]`}},
		{"brain: {commit: [roar, idle]}", "brain: [roar, idle]", []string{`replaced||commit||commit [sequence [roar, idle]]|sequence [roar, idle]`}},
		{"brain: {if: late, then: roar, else: idle}", "brain: {if: late, then: idle, else: idle}", []string{`replaced||action "roar"||roar|idle`}},
		{machine(a + ", " + b), machine(strings.ReplaceAll(a+", "+b, "b", "c")), []string{`changed||state "c"|name|b|c`}},
		{machine(a + ", " + b), machine(b + ", " + a), []string{`changed||machine|initial|a|b`, `reordered||machine|states|a, b|b, a`}},
		{machine(a + ", " + b), machine(strings.Replace(a, "hit", "hurt", 1) + ", " + b), []string{`changed|a|transition on hurt|on|hit|hurt`}},
		{"variables: {x: 1}\nbrain: idle", "variables: {x: 1.5}\nbrain: idle", []string{`changed||variable "x"|type|int|number`, `changed||variable "x"|value|1|1.5`}},
		{"constants: {low: 1}\nbrain: {check: hp < low}", "constants: {low: 2}\nbrain: {check: hp < low}", []string{`changed||constant "low"|value|1|2`, `changed||check|check|hp < 1|hp < 2`}},
		{
			"constants: {k: 1}\nconditions: {weak: hp < 1}\nsubtrees: {s: {parameters: {t: , f: roar}, do: [{wait: $t}, $f]}}",
			"constants: {k: 2}\nconditions: {weak: hp < 2}\nsubtrees: {s: {parameters: {t: , f: idle}, do: [{wait: $(t * 2)}, $f]}}",
			[]string{
				`changed||constant "k"|value|1|2`, `changed||subtree "s"|parameter f|roar|idle`, `changed|s|wait|wait|$t|t * 2`,
				`replaced|s|action "roar"||roar|idle`, `changed||condition "weak"|holds|hp < 1|hp < 2`,
			},
		},
	} {
		assert.Equal(t, c.want, changes(t, registry(), c.old, c.now), c.now)
	}
	_, err := registry().Diff(read(t, "wits: 1\nbrain: idel"), read(t, "wits: 1\nbrain: raor"), "")
	assert.ErrorContains(t, err, `no action "idel"`)
	assert.ErrorContains(t, err, `no action "raor"`)
}

// Each brain is played, and moved to the next version at each frame.
func TestTheDiffForeseesWhatAReloadLoses(t *testing.T) {
	const text = `wits: 1
variables: {n: 1, m: 2}
brain:
  machine:
    states:
      a:
        do: [{cooldown: 9s, do: swing}, {wait: 200ms}, {name: x, wait: 200ms}]
        transitions: [{after: 600ms, go to: b}, {after: 300ms, interrupt: {wait: 100ms}}]
      b:
        do: {reasoner: {options: {p: {cooldown: 5s, do: {wait: 100ms}}, q: {weight: 0.5, do: idle}}}}
        transitions: {after: 400ms, go to: c}
      c:
        do: {planner: {facts: {f: false, k: 0}, actions: {go: {gives: [f, k += 1], do: {wait: 100ms}}}, goals: {g: {wants: [f, k >= 3]}}}}
`
	for _, edit := range [][2]string{
		{"200ms}, {name", "300ms}, {name"}, {"{wait: 200ms}, ", "roar, {wait: 200ms}, "}, {"name: x", "name: y"}, {"m: 2", "m: two"}, {", m: 2", ""}, {"m: 2", "m: 2, o: 3"},
		{"{after: 300ms, interrupt: {wait: 100ms}}", "{on: hit, go to: c}"}, {"p: {", "r: {"}, {"cooldown: 5s, ", ""}, {"      a:", "      d:"}, {"go: {", "walk: {"},
		{"{cooldown: 9s, do: swing}", "swing"}, {"q: {", "z: {do: idle}, q: {"}, {"do: idle}}", "do: approach}}"}, {"k", "j"}, {"g: {", "h: {"},
	} {
		edited := strings.ReplaceAll(text, edit[0], edit[1])
		d, err := registry().Diff(read(t, text), read(t, edited), "")
		require.NoError(t, err)
		old, err := registry().Compile(read(t, text))
		require.NoError(t, err)
		now, err := registry().Compile(read(t, edited))
		require.NoError(t, err)

		lost, loads := map[string]string{}, true
		for frames := range 30 {
			mind, b := old.New(1), &boss{}
			for range frames {
				_, err := mind.Update(b, 100*time.Millisecond)
				require.NoError(t, err)
			}
			save, err := mind.Save()
			require.NoError(t, err)
			loads = loads && now.New(1).Load(save) == nil
			report, err := mind.Reload(b, now)
			require.NoError(t, err)
			for _, f := range report.Fresh {
				if f.Note != "it is new" && !strings.HasPrefix(f.Note, "plan: ") { // which is made again
					lost[f.Path] = f.Note
				}
			}
		}
		about := fmt.Sprint(edit, lost, d.Lost)
		assert.Equal(t, loads, d.Loads, about)
		assert.Equal(t, len(lost) == 0, len(d.Lost) == 0, about)
		for path := range lost {
			assert.True(t, slices.ContainsFunc(d.Lost, func(f brain.Fate) bool { return strings.HasPrefix(path, f.Path) }), "%s: %s", path, about)
		}
	}
}

func TestAStubIsNothingToLose(t *testing.T) {
	guard := func(test string) *load.Document {
		return read(t, "wits: 1\nbrain: {machine: {states: {a: idle}, transitions: {when: "+test+", do: roar}}}")
	}
	d, err := load.NewRegistry[*boss]().Stub().Diff(guard("sees and vigour"), guard("hears and vigour > 1"), "")
	require.NoError(t, err)
	assert.Len(t, d.Changes, 1)
	assert.Empty(t, d.Lost)
	assert.True(t, d.Loads)
}
