package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parse(name, text string) (*Node, error) {
	return Parse(File{Name: name, Label: name, Data: []byte(text)})
}

func compact(n *Node) string { return strings.Join(strings.Fields(string(n.JSON())), "") }

func TestReading(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 `null`,
		"# nothing":                        `null`,
		"on: no\nnull: ~\nn: '1'\nx: 1.50": `{"on":"no","null":null,"n":"1","x":1.50}`,
		"a: b && ! c # ! d\ne: '! f'":      `{"a":"b&&!c","e":"!f"}`,
		`a: "e\u0301"`:                     `{"a":"é"}`,
		"a: 1\na: 2":                       `{"a":1,"a":2}`,
		"a: |\n  x\nb: !!str 1":            `{"a":"x","b":"1"}`,
		"a: &a {x: 1, y: 2}\nb: {<<: [*a], x: 3}":                  `{"a":{"x":1,"y":2},"b":{"x":3,"y":2}}`,
		"\ufeff- a \t\r\n\t\r\n- []\r\x1a":                         `["a",[]]`,
		"\xff\xfe-\x00 \x00\x2f\x04":                               `["Я"]`,
		"\xfe\xff\x00-\x00 \x00e\x03\x01":                          `["é"]`,
		"{\t\"a\\/\": [true, null, 1e3, \"\\ud83d\\ude00<\", {}]}": `{"a/":[true,null,1e3,"😀<",{}]}`,
	} {
		n, err := parse("f", text)
		if assert.NoError(t, err, text) {
			assert.Equal(t, want, compact(n), text)
		}
	}
}

func TestPositionsCountCharacters(t *testing.T) {
	for _, name := range []string{"f.json", "f.yaml"} {
		text := "{\"я\": 1,\n \"Go To\": [\"é\", 2]}"
		if name == "f.yaml" {
			text += " # not JSON"
		}
		n, err := parse(name, text)
		require.NoError(t, err)
		assert.Equal(t, name+":2:17", n.Get("go_to").Items[1].Source())
		assert.Equal(t, Pos{name, 1, 7}, n.Get("Я").Pos)
		assert.Nil(t, n.Get("x"))
	}
}

func TestMistakes(t *testing.T) {
	bomb := "a0: &a0 [x, x]"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("\na%d: &a%d [*a%d, *a%d]", i, i, i-1, i-1)
	}
	nest := func(n int, inside string) string { return strings.Repeat("[", n) + inside + strings.Repeat("]", n) }
	for _, c := range [][3]string{
		{"f", "a: caf\xe9", "f:1:7: the byte 0xE9 is not UTF-8"},
		{"f", "a: b\x00", "control character"},
		{"f", "\xff\xfe\x00\x00", "UTF-32"},
		{"f", "a\x00:\x00", "f:1:2: there is a control character, U+0000, as in UTF-32 or in UTF-16 with no byte-order mark"},
		{"f", "\xff\xfea", "half a character"},
		{"f", strings.Repeat(" ", MaxBytes+1), "larger than"},
		{"f", "a:\n  b: 1\n  c:\n\td: 2", "f:4:1: the line is indented with a tab"},
		{"f", "a:\n\u00a0 b: 1", "f:2:1: the line is indented with a non-breaking"},
		{"f", "a:\n  - x\n  - y\n  z: 1\nb: 2", "f:4:3: this is not YAML"},
		{"f", "a: x ? y : z", "in quotation marks"},
		{"f", "a:\u00a01", "f:1:3: a non-breaking space follows"},
		{"f", "```yaml\na: 1\n```", "Markdown"},
		{"f.json", "```json\n1\n```", "Markdown"},
		{"f", "a: *x", "define the anchor"},
		{"f", "a: !x", "leading !"},
		{"f", "a: !x && y", "f:1:4: YAML takes a leading !"},
		{"f", "é: ! x", "f:1:4: YAML takes a leading !"},
		{"f", "a: b ! c\nd: [e, ! (f)]", "f:2:8: YAML takes a leading !"},
		{"f", "a: &a ! x", "f:1:4: YAML takes a leading !"},
		{"f", "a: 'x\u2028y'\nb: ! x", "YAML takes a leading !"},
		{"f", "a: !\n  - x", "f:1:4: YAML takes a leading !"},
		{"f", "a: !!x y", "f:1:4: YAML takes a leading !"},
		{"f", "\xff\xfea\x00\x00\xd8", "half a character"},
		{"f", "a: 1\n---\nb: 2", "f:3:1: a second YAML document"},
		{"f", "a: &a [*a]", "inside what it stands for"},
		{"f", "[a]: 1", "the key is a list"},
		{"f", "<<: 1", "merges mappings"},
		{"f", "{a: 1,5}", "f:1:7: a comma splits"},
		{"f", bomb, "each use of an alias"},
		{"f", nest(20_000, "x"), "nests more than"},
		{"f", "a: &a " + nest(600, "x") + "\nb: " + nest(600, "*a"), "nests more than"},
		{"f.json", nest(2000, ""), "nests more than"},
		{"f.json", nest(20_000, ""), "nests more than"},
		{"f.json", `{"a": [1`, "ends too soon"},
		{"f.json", "{\n  // x\n}", "f.json:2:3: JSON has no comments"},
		{"f.json", `[1,]`, "no comma before"},
		{"f.json", `{"a": 1,5}`, "a comma splits"},
		{"f.json", `{'a': 1}`, "straight double"},
		{"f.json", `{a: 1}`, "this is not JSON"},
	} {
		n, err := parse(c[0], c[1])
		assert.ErrorContains(t, err, c[2])
		assert.Nil(t, n)
	}
}

func TestWritingYAML(t *testing.T) {
	var at Pos
	n := NewMap(at).Put("range", NewList(at, NewScalar(at, "0"), NewScalar(at, "1.5"))).Put("when", NewScalar(at, "!a")).
		Put("do", NewList(at, NewScalar(at, "a\nb"), NewMap(at).Put("x", NewNull(at))))
	text, err := n.YAML()
	require.NoError(t, err)
	assert.Equal(t, "range: [0, 1.5]\nwhen: '!a'\ndo:\n  - \"a\\nb\"\n  - x:\n", string(text))
}

func TestMessagesStayShortAndPlain(t *testing.T) {
	assert.Less(t, len(Quote(strings.Repeat("x", 1000))), 130)
	assert.Equal(t, `"a\nb"`, Pos{File: "a\nb"}.String())
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"a: [1, b, {c: ~}]\nd: '2'", `{"<<": ["a: b", " x", "null", "1,5", "\u0085"]}`, "- &a {x: 1s}\n- {<<: *a}\n- [1s, ~]", "a: ! b\nc: '! d'"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := parse("f", text)
		if err != nil {
			require.Regexp(t, `^f:\d+:\d+: `, err.Error())
			return
		}
		asYAML, err := n.YAML()
		require.NoError(t, err)
		for _, written := range []string{string(asYAML), string(n.JSON())} {
			again, err := parse("f", written)
			require.NoError(t, err, written)
			require.Equal(t, string(n.JSON()), string(again.JSON()), written)
		}
	})
}

func TestMergedKeysStandWhereTheyFirstAppear(t *testing.T) {
	const anchors = "- &a {p: 1, q: 1}\n- &b {r: 2, p: 2}\n- &c {<<: *a, s: 3}\n- "
	for text, want := range map[string]string{
		"{<<: *a, z: 0}":             `{"p":1,"q":1,"z":0}`,
		"{z: 0, <<: *a}":             `{"z":0,"p":1,"q":1}`,
		"{<<: *a, q: 0}":             `{"p":1,"q":0}`,
		"{<<: *a, z: 0, p: 0}":       `{"p":0,"q":1,"z":0}`,
		"{q: 0, <<: *a}":             `{"q":0,"p":1}`,
		"{y: 0, <<: [*b, *a], z: 0}": `{"y":0,"r":2,"p":2,"q":1,"z":0}`,
		"{<<: *a, z: 0, <<: *b}":     `{"p":1,"q":1,"z":0,"r":2}`,
		"{<<: *c, z: 0}":             `{"p":1,"q":1,"s":3,"z":0}`,
		"{<<: *a, p: 8, p: 9}":       `{"p":8,"q":1,"p":9}`,
	} {
		n, err := parse("f", anchors+text)
		require.NoError(t, err, text)
		assert.Equal(t, want, compact(n.Items[3]), text)
	}
}

func TestAVersionDirectiveIsAllowed(t *testing.T) {
	for _, head := range []string{"%YAML 1.2\n---\n\n", "%YAML 1.1\n---\n\n", "%YAML 1.2\n\n\n", "# a\n%YAML  1.2 # b\n---\n", "%TAG !e! x\n%YAML 1.2\n---\n"} {
		n, err := parse("f", head+"a: |\n  %YAML 1.2\n...")
		require.NoError(t, err, head)
		assert.Equal(t, "%YAML 1.2", n.Get("a").Text)
		assert.Equal(t, 4, n.Get("a").Line)
	}
	_, err := parse("f", "%YAML 2.0\n---\na: 1")
	assert.ErrorContains(t, err, "f:1:1: this version of YAML is not known")
}
