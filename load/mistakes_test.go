package load_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/load"
)

func state(keys string) string { return "brain: {machine: {states: {a: {" + keys + "}}}}" }
func option(keys string) string {
	return "variables: {v: }\nbrain: {reasoner: {options: {a: {do: idle, " + keys + "}}}}"
}

func action(keys string) string {
	return "brain: {planner: {facts: {b: false, n: 0, e: {values: [low, high]}}, goals: {g: {wants: b}}, actions: {a: {do: idle, " + keys + "}}}}"
}

// wrongFiles each have one mistake, which must give one error.
var wrongFiles = map[string]string{
	"brain: raor":                            `b.yaml:2:8: raor: no action "raor"; did you mean "roar"?`,
	"brain: {sequnce: [roar]}":               `did you mean "sequence"?`,
	"brain: {timout: 1s, do: roar}":          `did you mean "timeout"?`,
	"brain: wait":                            `is a keyword, and needs a value`,
	"brain: wait:1s":                         `put a space after the colon`,
	"brain: hp < 3":                          `write "check:" before it`,
	"brain: $nothing":                        `is not a constant or a parameter`,
	"brain: nerve":                           `registered as an input`,
	"brain: {name: x}":                       `nothing here says which behaviour`,
	"brain: [roar, null]":                    `the behaviour is nothing`,
	"brain: {name: '', wait: 1s}":            `the name is empty`,
	"brain: {sequence: []}":                  `b.yaml:2:8: sequence: it has no children`,
	"brain: {repeat: -1, do: roar}":          `b.yaml:2:8: repeat: the number of`,
	"brain: {repeat: 2}":                     `needs the key "do"`,
	"brain: {repeat: 2, od: roar, do: roar}": `b.yaml:2:20: repeat: "repeat" has no key "od"; did you mean "do"?`,
	"brain: {repeat: 2, Do: roar, do: roar}": `the key "do" is given twice`,
	"brain: {wait: 1s, forever: roar}":       `begin a new item`,
	"brain: {wait: }":                        `"wait" has no value`,
	"brain: {commit: true}":                  `commit wraps a behaviour`,
	"brain: {roar: , do: idle}":              `takes no children`,
	"brain: twice":                           `has no children`,
	"brain: {switch: [roar]}":                `a case is "roar" here`,
	"brain: roar\nbrain: idle":               `b.yaml:3:1: the key "brain" is given twice`,
	"brian: roar":                            `did you mean "brain"?`,
	"brain: {wait: 2}":                       `"2" has no unit`,
	"brain: {wait: soon}":                    `is not a duration`,
	"brain:\n  wait: 1,5s":                   `has a comma`,
	"brain: {chance: 0,5, do: roar}":         `a comma splits this number`,
	"brain: {chance: 50%, do: roar}":         `is a percentage`,
	"brain: {repeat: 1.5, do: roar}":         `is not a whole number`,
	"brain: {repeat: [1], do: roar}":         `a list is not a whole number`,
	"brain: {repeat: {n}, do: roar}":         `write $n`,
	"brain: {limit: $ammo, do: idle}":        `fixed when the file loads`,
	"brain: {random wait: [1s]}":             `give a list of 2`,
	"brain:\n\twait: 1s":                     `b.yaml:3:1: the line is indented with a tab`,
	"brain:\n  check: !stunned":              `takes a leading ! for a tag`,
	"brain:\n  check: !stunned && hurt":      `b.yaml:3:10: YAML takes a leading !`,
	"brain: {swing: {damge: 1}}":             `no parameter "damge"; did you mean "damage"?`,
	"brain: {swing: {for: 1s, For: 2s}}":     `is given twice`,
	"brain: {swing: 3}":                      `give its parameters by name`,
	"brain: {roar: 3}":                       `has no parameters`,
	"brain: say":                             `needs the parameter "text"`,
	"brain: aim":                             `needs the parameter "at"`,
	"brain: {show: {secret: 1}}":             `no parameter "secret"`,
	"brain: {show: {small: 200}}":            `out of range`,
	"brain: {show: {small: $(100 * 2)}}":     `is 200, which is out of range`,
	"brain: {show: {big: $(1 - 2)}}":         `is -1, which is out of range`,
	"brain: {machine: {states: {a: {transitions: [{on: x, to: a}]}}}}": `no key "to"; did you mean "go to"?`,
	"brain: {show: {big: -1}}":                      `out of range`,
	"brain: {show: {loud: maybe}}":                  `neither true nor false`,
	"brain: {show: {mood: sad}}":                    `use calm or angry`,
	"brain: {show: {to: 3}}":                        `give a mapping, and use one of "x", "y"`,
	"brain: {show: {route: 3}}":                     `give a list`,
	"brain: {show: {prices: 3}}":                    `give a mapping`,
	"brain: {show: {small: $hp}}":                   `is a number, and a whole number is needed`,
	"brain: {roars: $ammo}":                         `fixed when the file loads`,
	"brain: {aim: [1]}":                             `a variable is needed here`,
	"brain: {check: hp < 1 && stuned}":              `b.yaml:2:26: check: no field, variable, constant, condition or input "stuned"; did you mean "stunned"?`,
	"brain: {check: is hrut}":                       `did you mean "is hurt"?`,
	"brain: {check: hp}":                            `compare it with something`,
	"brain: {check: fire()}":                        `have the game call load.Methods[load_test.boss](registry, "Fire")`,
	"brain: {check: weakness > 1}":                  `is read for each target`,
	"brain: {check: {witin: 3}}":                    `did you mean "within"?`,
	"brain: {check: {roar: 3}}":                     `a condition is needed`,
	"brain: {check: {in state: x}}":                 `no state "x"`,
	"brain: {tell: \"$(late ? 1 : 2)\"}":            `part of another condition only`,
	"constants: {d: 1s}\nbrain: {wait: d}":          `write $d`,
	"constants: {a: $b, b: $a}\nbrain: {wait: $a}":  `defined by way of itself`,
	"constants: {a: {x: 1}}\nbrain: {check: a > 1}": `which an expression cannot use`,
	"constants: {a: }\nbrain: {wait: $a}":           `has no value`,
	"constants: {a: 1, a: 2}\nbrain: roar":          `given twice among the constants`,
	"constants: {$a: 1}\nbrain: roar":               `no leading $`,
	"constants: 3\nbrain: roar":                     `give a mapping`,

	"constants: {a: 1}\nvariables: {a: 1}\nbrain: roar":                                                             `already defined`,
	"variables: {rage: 0}\nbrain: {clear: rag}":                                                                     `did you mean "rage"?`,
	"variables: {a: {type: nmber}}\nbrain: roar":                                                                    `did you mean "number"?`,
	"variables: {a: {type: int}}\nbrain: {aim: $a}":                                                                 `is of type int, and foe is needed`,
	"variables: {a: {type: int}}\nbrain: {check: {is empty: a}}":                                                    `a list is needed`,
	"variables: {a: 1, b: 1s}\nbrain: {set: a, to: $b}":                                                             `do not go together`,
	"variables: {a: {shared: true, value: 1}}\nbrain: roar":                                                         `belongs to the game's board`,
	"conditions: {a: b, b: a}\nbrain: a":                                                                            `cycle, "a" -> "b" -> "a"`,
	"subtrees: {X: [roar, Y], Y: X}\nbrain: X":                                                                      `the subtrees go round in a cycle, "X" -> "Y" -> "X"`,
	"subtrees: {x: {parameters: {p: }, do: $p}}\nbrain: x":                                                          `needs the parameter "p"`,
	"subtrees: {x: {parameters: {p: }, do: [$p, raor]}}\nbrain: roar":                                               `x/raor: no action`,
	"subtrees: {x: raor}\nbrain: [x, x, x]":                                                                         `b.yaml:2:15: x: no action`,
	"subtrees: {x: {parameters: {p: 1}, variables: {p: 1}, do: roar}}\nbrain: x":                                    `given twice`,
	"variables: {n: 1}\nsubtrees: {x: {parameters: {p: }, variables: {n: 2}, do: $p}}\nbrain: {x: {p: {tell: $n}}}": `hides the one that is meant`,

	state("transitions: {on: e, go to: aa}"):                                              `a: no state "aa" in this machine; did you mean "a"?`,
	state("transitions: {on: e}"):                                                         `the transition does nothing`,
	state("transitions: {go to: a}"):                                                      `nothing makes the transition fire`,
	state("transitions: {on: e, when: hurt, go to: a}"):                                   `write "if" in place of "when"`,
	state("transitions: {on: e, do: roar, restart: true}"):                                `only an interruption can restart`,
	state("do: idle, transitions: {after: sucess, goto: a}"):                              `did you mean "success"?`,
	state("final: success, history: deep"):                                                `cannot have both`,
	state("final: success, do: roar"):                                                     `b.yaml:2:28: a: a final state has no behaviour`,
	state("enter: idle"):                                                                  `cannot be a hook`,
	state("enter: raor"):                                                                  `no effect "raor"; did you mean "roar"?`,
	state("sequence: [roar]"):                                                             `put a behaviour under "do"`,
	state("transitions: {on: e, go to: x}, states: {p: {states: [x]}, q: {states: [x]}}"): `as in "a/p/x" or "a/q/x"`,

	option("consider: place"):                                            `a number is needed`,
	option("consider: {input: hp, curve: {bel: 1}}"):                     `did you mean "bell"?`,
	option("consider: {input: [hp]}"):                                    `an expression is needed`,
	option("rank: 0.5"):                                                  `is not a whole number`,
	option("weight: -1"):                                                 `b.yaml:3:30: a: `,
	option("for each: v"):                                                `needs both`,
	option("for each: v, in: fose"):                                      `did you mean "foes"?`,
	option("for each: v, in: foes, where: v.hp"):                         `a condition is needed`,
	option("for each: v, in: foes, consider: {input: hp, weight: v.hp}"): `cannot depend on the target`,
	strings.Replace(action("gives: b"), "b: false", "b: hrut", 1):        `did you mean "hurt"?`,
	action("gives: [b, bb]"):                                             `no fact "bb"`,
	action("gives: [b, n > 1]"):                                          `"n += 1"`,
	action("gives: b, needs: e > 1"):                                     `"e == value"`,
	action("gives: b, needs: e == lwo"):                                  `did you mean "low"?`,
	strings.Replace(action("gives: b"), "n: 0", "n: hp", 1):              `a whole number, as int() gives`,
}

func TestEachMistakeGivesOneError(t *testing.T) {
	for text, want := range wrongFiles {
		_, err := compile(registry(), text)
		if assert.ErrorContains(t, err, want, text) {
			assert.Regexp(t, `^b\.yaml:\d+:\d+: [^\n]+; [^\n]+$`, err.Error(), text)
			assert.ErrorAs(t, err, new(*brain.Error))
		}
	}
}

func TestAllMistakesComeAtOnce(t *testing.T) {
	text, err := os.ReadFile("testdata/warden.yaml")
	require.NoError(t, err)
	broken := strings.NewReplacer("margin: 0.1", "margin: -1", "do: approach", "do: aproach", "go to: phase 3", "go to: phase3",
		"!stunned", "!stunnd", "variables:", "variables:\n  rage: 1").Replace(string(text))
	_, err = registry().Load(files("b.yaml", broken), "b.yaml")
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 5, err)
	for i, want := range []string{
		`b.yaml:10:3: "rage" is given twice`,
		`b.yaml:13:28: fight/phase 2: no field, variable, constant, condition or input "stunnd"; did you mean "stunned"?`,
		`b.yaml:42:15: fight/phase 2/reasoner: `,
		`b.yaml:57:24: fight/phase 2: no state "phase3" in this machine; did you mean "phase 3"?`,
		`b.yaml:67:25: fight/phase 3/planner/close in/aproach: no action "aproach"; did you mean "approach"?`,
	} {
		assert.True(t, strings.HasPrefix(lines[i], want), "%s\nshould begin\n%s", lines[i], want)
	}
}

func TestOddNamesStayOnOneLine(t *testing.T) {
	_, err := compile(registry(), `brain: {name: "a\nb\e[31m", sequence: ["x\ny", {repeat: -1, do: roar}]}`)
	require.Error(t, err)
	assert.Equal(t, 1, strings.Count(err.Error(), "\n"), err)
	assert.NotContains(t, err.Error(), "\x1b")
}

func TestMistakesInRegistering(t *testing.T) {
	r := registry()
	r.Do("roar", roar)
	r.Action("nil", nil)
	r.If("$x", (*boss).Hurt)
	r.Describe("nobody", "")
	load.Methods[boss](r, "Nothing")
	load.Type[int](r, "vec")
	load.Variable(r, brain.Key[int]{})
	load.DoWith(r, "plain", 3, func(*ctx, int) {})
	r.Import(nil)
	_, err := compile(r, "brain: roar")
	require.Error(t, err)
	assert.Equal(t, 9, strings.Count(err.Error(), "registry: "), err)
	_, again := r.Catalogue()
	assert.EqualError(t, again, err.Error())

	bare := load.NewRegistry[*boss]()
	load.Task(bare, "aim", &aim{})
	_, err = compile(bare, "variables: {v: }\nbrain: {aim: $v}")
	assert.ErrorContains(t, err, "register it with load.Type")
}

func TestTooManyIncludesAreRefused(t *testing.T) {
	var all, names []string
	for i := range 1500 {
		names = append(names, fmt.Sprint(i, ".yaml"))
		all = append(all, names[i], "wits: 1")
	}
	all = append(all, "b.yaml", "wits: 1\nbrain: roar\ninclude: ["+strings.Join(names, ", ")+"]")
	_, err := registry().Load(files(all...), "b.yaml")
	assert.ErrorContains(t, err, "1000 files")
}

func TestLimitsAreMetQuickly(t *testing.T) {
	if race.Enabled {
		t.Skip("it is timed")
	}
	chain := func(head, first, link, tail string, n int) string {
		var text strings.Builder
		text.WriteString(head + "\n  n0: " + first + "\n")
		for i := 1; i <= n; i++ {
			fmt.Fprintf(&text, "  n%d: %s\n", i, strings.NewReplacer("@", fmt.Sprint("n", i-1), "#", fmt.Sprint("n", i)).Replace(link))
		}
		return text.String() + strings.ReplaceAll(tail, "@", fmt.Sprint("n", n))
	}
	for name, c := range map[string][2]string{
		"subtrees":    {chain("subtrees:", "roar", "[@, @]", "brain: @", 40), "split it"},
		"aliases":     {chain("constants:", "&n0 roar", "&# [*@, *@]", "brain: *@", 40), "each use of an alias"},
		"constants":   {chain("constants:", "1", "$(@ + @)", "brain: {tell: $@}", 40), "too large"},
		"lists":       {chain("constants:", "x", "[$@, $@]", "brain: {show: {extra: $@}}", 40), "too large"},
		"conditions":  {chain("conditions:", "hurt", "hurt && @ && @", "brain: @", 40), "too large"},
		"depth":       {chain("subtrees:", "roar", "{invert: @}", "brain: @", 500), "nests more than 200"},
		"brackets":    {"brain: " + strings.Repeat("[", 100_000), "nests more than"},
		"size":        {"#" + strings.Repeat("x", 3<<20), "2 MiB"},
		"expression":  {"brain: {check: " + strings.Repeat("(", 5000) + "}", "longer than"},
		"nodes":       {"brain: [" + strings.Repeat("roar,", 400_000) + "]", "split it"},
		"values":      {"brain: [" + strings.Repeat("x,", 1_000_000) + "]", "values"},
		"long name":   {chain("subtrees:", strings.Repeat("x", 1<<20), "[@, @]", "brain: @", 14), "too large"},
		"near names":  {chain("subtrees:", "x", "x", "", 0) + longNames(), "no action"},
		"many errors": {"brain: [" + strings.Repeat("x, ", 5000) + "]", "more than these 200"},
	} {
		began := time.Now()
		_, err := compile(registry(), c[0])
		assert.ErrorContains(t, err, c[1], name)
		t.Log(name, time.Since(began))
		// The bound is loose, for busy machines. A missing limit takes years.
		assert.Less(t, time.Since(began), 20*time.Second, name)
	}
}

// longNames is many subtrees whose names are dear to compare, and a brain that misses them all.
func longNames() string {
	var text strings.Builder
	for i := range 15_000 {
		fmt.Fprintf(&text, "  a%099d: roar\n", i)
	}
	text.WriteString("brain:\n")
	for i := range 200 {
		fmt.Fprintf(&text, "  - b%099d\n", i)
	}
	return text.String()
}

// The type of n is int, then number, and then int again, which the key of "show" insists on.
func TestAUseIsCheckedAgainIfItsTypeChangesBack(t *testing.T) {
	for _, use := range []string{"{set: n, to: 0.5}", "{check: {equal: n, to: 0.5}}"} {
		_, err := compile(registry(), "variables: {n: 1}\nbrain: [{check: n > 0}, "+use+", {show: {counter: n}}]")
		assert.ErrorContains(t, err, `"0.5" is not a whole number`, use)
	}
}
