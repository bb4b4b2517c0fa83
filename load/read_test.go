package load_test

import (
	"encoding/binary"
	"encoding/json"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/syntax"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	data, err := os.ReadFile("testdata/warden.yaml")
	require.NoError(t, err)
	clean, want := string(data), outline(warden(t))
	wide := func(order binary.AppendByteOrder, text string) string {
		var out []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			out = order.AppendUint16(out, unit)
		}
		return string(out)
	}
	doc, err := load.Reader{FS: os.DirFS("testdata")}.Read("warden.yaml")
	require.NoError(t, err)
	asJSON, err := doc.JSON()
	require.NoError(t, err)
	asYAML, err := doc.YAML()
	require.NoError(t, err)
	keywords := regexp.MustCompile(`\b(wits|brain|machine|states|transitions|when|on|do|go to|force|random selector|true|success|100ms)\b([:\n])`)
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"UTF-16 LE":       wide(binary.LittleEndian, "\ufeff"+clean),
		"UTF-16 BE":       wide(binary.BigEndian, "\ufeff"+clean),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"trailing blanks": strings.ReplaceAll(clean, "\n", " \t\n"),
		"markers":         "---\n" + clean + "---\n",
		"upper case":      keywords.ReplaceAllStringFunc(clean, strings.ToUpper),
		"underscores":     strings.NewReplacer("go to", "go_to", "random selector", "RandomSelector").Replace(clean),
		"durations":       strings.NewReplacer("100ms", "0.1 s", "0.2s", "200ms").Replace(clean),
		"quoted numbers":  strings.NewReplacer("0.66", `"0.66"`, "blows: 0", `blows: "0"`, "blows: 2", `blows: "2"`).Replace(clean),
		"points":          strings.NewReplacer("blows: 0", "blows: 0.0", "blows: 2", "blows: 2.0").Replace(clean),
		"padded name":     strings.Replace(clean, "- combo\n", "- ' combo '\n", 1),
		"JSON":            string(asJSON),
		"JSON with tabs":  strings.ReplaceAll(string(asJSON), "  ", "\t"),
		"tidy YAML":       string(asYAML),
	} {
		def, err := registry().Load(files("b.yaml", text), "b.yaml")
		if assert.NoError(t, err, name) {
			assert.Equal(t, want, outline(def), name)
		}
	}
}

func TestNamesInAnyScript(t *testing.T) {
	r := registry()
	r.Do("café", roar)
	def, err := compile(r, "variables: {ярость: 2}\nsubtrees: {攻撃: [{check: ярость > 1}, cafe\u0301]}\nbrain: 攻撃")
	require.NoError(t, err)
	assert.Equal(t, "攻撃/café", def.Outline().Path(2))
	assert.Equal(t, []string{"roar"}, play(t, def, new(boss), 1))
}

func TestIncludes(t *testing.T) {
	fsys := files(
		"hard/main.yaml", "wits: 1\ninclude: ['..\\base.yaml', ../lib/b.json]\nconstants: {n: 9}\nvariables: {v: }",
		"base.yaml", "wits: 1\ninclude: lib/b.json\nconstants: {n: 1}\nvariables: {v: 3}\nbrain: [{tell: $n}, part]",
		"lib/b.json", `{"wits": 1, "variables": {"v": 3}, "subtrees": {"part": {"tell": "$v"}, "for another game": "fly"}, "brain": "idle"}`,
	)
	doc, err := load.Reader{FS: fsys, Label: func(name string) string { return "/" + name }}.Read("./hard/main.yaml")
	require.NoError(t, err)
	assert.Equal(t, []string{"hard/main.yaml", "base.yaml", "lib/b.json"}, doc.Files())
	def, err := registry().Compile(doc)
	require.NoError(t, err)
	assert.Equal(t, []string{"9", "3"}, play(t, def, new(boss), 1))
	assert.Equal(t, "/lib/b.json:1:57", def.Outline().Nodes[2].Source)
}

func TestWrongFiles(t *testing.T) {
	others := []string{
		"x.yaml", "wits: 1\ninclude: y.yaml", "y.yaml", "wits: 1\ninclude: x.yaml", "dir/z.yaml", "",
		"p.yaml", "wits: 1\nconstants: {n: 1}\nbrain: roar", "q.yaml", "wits: 1\nconstants: {n: 2}", "r.yaml", "wits: 1\nbrain: idle",
	}
	for text, want := range map[string]string{
		"":                                   `b.yaml:1:1: the file holds nothing`,
		"brain: roar":                        `no format version`,
		"wits: 2\nnovelty: 1":                `reads version 1`,
		"<root/>":                            `the file is XML`,
		"wits: 1\ninclude: x.yaml":           `y.yaml:2:10: the includes go round in a cycle, "x.yaml" -> "y.yaml" -> "x.yaml"`,
		"wits: 1\ninclude: ../b.yaml":        `leaves the folder`,
		"wits: 1\ninclude: /etc/b.yaml":      `is absolute`,
		"wits: 1\ninclude: dir":              `is a folder`,
		"wits: 1\ninclude: [[x]]":            `give the path of a file`,
		"wits: 1\ninclude: P.yml":            `did you mean "p.yaml"?`,
		"wits: 1\ninclude: [p.yaml, q.yaml]": `"n" is already defined, at p.yaml:2:13`,
		"wits: 1\ninclude: [p.yaml, r.yaml]": `includes several`,
	} {
		_, err := registry().Load(files(append(others, "b.yaml", text)...), "b.yaml")
		if assert.ErrorContains(t, err, want, text) {
			assert.NotContains(t, err.Error(), "\n")
		}
	}
	doc, err := load.Reader{FS: files("b.yaml", "wits: 1\ninclude: gone.yaml")}.Read("b.yaml")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.Equal(t, []string{"b.yaml", "gone.yaml"}, doc.Files())
	_, err = doc.YAML()
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = doc.JSON()
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestForeignFormat(t *testing.T) {
	lines := load.Format{
		Claims: func(f syntax.File) bool { return strings.HasSuffix(f.Name, ".txt") },
		Translate: func(f syntax.File) (*syntax.Node, error) {
			top := syntax.Pos{File: f.Label, Line: 1, Column: 1}
			steps := syntax.NewList(top)
			for i, line := range strings.Split(string(f.Data), "\n") {
				steps.Items = append(steps.Items, syntax.NewScalar(syntax.Pos{File: f.Label, Line: i + 1, Column: 1}, line))
			}
			return syntax.NewMap(top).Put("wits", syntax.NewScalar(top, "1")).Put("brain", steps), nil
		},
	}
	_, err := registry().Load(files("b.yaml", "wits: 1\ninclude: a.txt", "a.txt", "roar\nidel"), "b.yaml", lines)
	assert.EqualError(t, err, `a.txt:2:1: idel: no action "idel"; did you mean "idle"?`)
}

func TestOtherToolsFilesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"<?xml version='1.0'?>\n<!-- a -->\n<scxml initial='a'><state id='a'/></scxml>":  "SCXML",
		`<behavior name="a" agenttype="B"><node class="Sequence" id="0"/></behavior>`:    "behaviac",
		`{"behavior": {"name": "a", "agenttype": "B"}}`:                                  "behaviac",
		"# dog\nimport bark:\"a.Bark\"\n\nroot\n  selector\n    bark times:2":            "gdx-ai",
		"root\n  sequence\n    a.Bark":                                                   "gdx-ai",
		`{"id": "light", "initial": "red", "states": {"red": {"on": {"GO": "green"}}}}`:  "XState",
		"import { createMachine } from 'xstate';\nconst m = createMachine({ id: 'a' });": "XState",
		"root {\n  sequence {\n    action [Walk]\n  }\n}":                                "mistreevous",
		`[{"type": "root", "child": {"type": "action", "call": "Walk"}}]`:                "mistreevous",
		"const definition = `root {\n  action [Walk]\n}`;":                               "mistreevous",
	} {
		for _, name := range []string{"b", "b.json"} {
			_, err := registry().Load(files(name, text), name)
			assert.EqualError(t, err, name+":1:1: this looks like "+want+", which wits does not read; write the brain again in YAML, as docs/file-format.md describes")
		}
	}
	for _, text := range []string{`{"brain": {"machine": {"initial": "a", "states": {"a": "roar"}}}}`, "wits: 1 # from createMachine()\nbrain: ["} {
		_, err := registry().Load(files("b", text), "b")
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "looks like")
	}
}

func TestSortingTheKeysOfJSONChangesNothing(t *testing.T) {
	const states = "{states: {z: roar, a: {regions: {y: {states: {x: idle, b: idle}}, c: idle}}}}"
	texts := []string{
		"constants: {m: " + states + "}\nbrain: {machine: $m}",
		"constants: {m: {machine: " + states + "}}\nbrain: {twice: $m}",
		"subtrees: {s: {parameters: {m: " + states + "}, do: {machine: $m}}}\nbrain: [s, {s: {m: " + states + "}}, {run: s, with: {m: " + states + "}}]",
		"subtrees: {machine: {MACHINE: " + states + "}}\nbrain: {in turn: [{run: machine}]}",
		"brain: {machine: {states: [{z: roar, a: idle}, b]}}",
		"brain: {reasoner: {options: {z: {do: {machine: " + states + "}}, a: {do: roar}}}}",
		"brain: {planner: {facts: {z: false, a: false}, actions: {y: {gives: z, do: roar}, b: {gives: a, do: roar}}, goals: {x: {wants: z}, c: {wants: a}}}}",
		"brain: {show: {prices: {states: 1, options: 2}}}",
		twinVariables + "brain:" + twinMachine, twinVariables + "brain:" + twinReasoner, twinVariables + "brain:" + twinPlanner,
	}
	for _, text := range texts {
		written, err := read(t, "wits: 1\n"+text).JSON()
		require.NoError(t, err)
		var tree map[string]any
		require.NoError(t, json.Unmarshal(written, &tree))
		sorted, err := json.Marshal(tree)
		require.NoError(t, err)
		def, err := registry().Compile(read(t, string(sorted)))
		require.NoError(t, err, text)
		assert.Equal(t, outline(mustCompile(t, text)), outline(def), text)
	}

	written, err := read(t, "wits: 1\nbrain: {patrol: {regions: {z: 1, a: 2}, states: {z: 1, a: 2}}}").JSON()
	require.NoError(t, err)
	assert.NotContains(t, string(written), "[", "the game's parameters are left as they are")
}
