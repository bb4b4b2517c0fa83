package load_test

import (
	"encoding/binary"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/internal/syntax"
	"github.com/wits/wits/load"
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
		"UTF-16 BE":       wide(binary.BigEndian, clean),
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
