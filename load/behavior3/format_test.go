package behavior3_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/behavior3"
	"github.com/wits/wits/load/btcpp"
)

// node is a node's name, any more keys as JSON, and its children.
type node struct {
	name, more string
	children   []node
}

func leaf(name string, more ...string) node { return node{name: name, more: strings.Join(more, ",")} }
func (n node) over(children ...node) node   { n.children = children; return n }
func with(key, value string) string         { return `"properties":{"` + key + `":` + value + `}` }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// tree returns a tree as the editor exports it, with any more keys.
func tree(root node, more ...string) string {
	var nodes []string
	var add func(n node) string
	add = func(n node) string {
		keys, children := []string{`"name":` + quote(n.name)}, []string{}
		for _, child := range n.children {
			children = append(children, add(child))
		}
		if keys = append(keys, `"children":[`+strings.Join(children, ",")+`]`); n.more != "" {
			keys = append(keys, n.more)
		}
		id := quote(strconv.Itoa(len(nodes)))
		nodes = append(nodes, id+":{"+strings.Join(keys, ",")+"}")
		return id
	}
	more = append(more, `"root":`+add(root), `"nodes":{`+strings.Join(nodes, ",")+`}`)
	return "{" + strings.Join(more, ",") + "}"
}

func titled(id, title string, root node) string {
	return tree(root, `"id":`+quote(id), `"title":`+quote(title))
}

func project(selected string, trees ...string) string {
	return `{"selectedTree":` + quote(selected) + `,"trees":[` + strings.Join(trees, ",") + `]}`
}

func read(name, text string) (*load.Document, error) {
	return load.Reader{FS: fstest.MapFS{name: {Data: []byte(text)}}, Formats: []load.Format{behavior3.Format()}}.Read(name)
}

func stubs() *load.Registry[*Monster] { return load.NewRegistry[*Monster]().Stub() }

func compile(text string) (*brain.Definition[*Monster], error) {
	doc, _ := read("t.json", text)
	return stubs().Compile(doc)
}

type testingT interface {
	require.TestingT
	Helper()
}

// convert returns a file as YAML, and checks that this is the same brain.
func convert(t testingT, name, text string) string {
	t.Helper()
	doc, err := read(name, text)
	require.NoError(t, err)
	before, err := stubs().Compile(doc)
	require.NoError(t, err)
	converted, err := doc.YAML()
	require.NoError(t, err)
	after, err := stubs().Load(fstest.MapFS{"t.yaml": {Data: converted}}, "t.yaml")
	require.NoError(t, err, "%s", converted)
	require.Equal(t, inspect.Text(before.Outline()), inspect.Text(after.Outline()))
	return string(converted)
}

// assertBecomes checks a file's translation, apart from its version.
func assertBecomes(t *testing.T, want, text string) {
	t.Helper()
	var expected yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte("{wits: 1, "+want+"}"), &expected), want)
	wanted, err := yaml.Marshal(&expected)
	require.NoError(t, err)
	assert.YAMLEq(t, string(wanted), convert(t, "t.json", text))
}

func monster(t testing.TB) string {
	data, err := os.ReadFile("testdata/monster.b3")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

const monsterYAML = `wits: 1
subtrees:
  Monster:
    reactive selector:
      - name: When hurt
        reactive sequence:
          - about: Below 30 hit points.
            check: IsHurt
          - Retreat
      - MoveTo:
          place: gate
  Retreat:
    about: Go home and rest.
    do:
      sequence:
        - limit finished: 3
          do:
            Log:
              info: ouch
        - MoveTo:
            place: den
            steps: 2
        - wait: 1.5s
brain: Monster
`

func TestAProjectReadsTheSameHoweverItIsSaved(t *testing.T) {
	text := monster(t)
	var file struct{ Data json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(text), &file))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for name, saved := range map[string]string{
		"a.b3": text, "A.B3": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "wide.json": wide, "exported.json": string(file.Data), "no extension": text,
		"old.json":      strings.NewReplacer(`"category": "tree",`, "", `"category": "composite",`, "", `"category": "decorator",`, "").Replace(text),
		"capitals.json": strings.NewReplacer(`"nodes"`, `"Nodes"`, `"root"`, `"Root"`, `"name"`, `"Name"`).Replace(text),
		"lua.json":      strings.ReplaceAll(text, `"properties": {}`, `"properties": []`),
		"quoted.json":   strings.NewReplacer(": 1500", `: " 1500"`, `"maxLoop": 3`, `"maxLoop": 3.0`).Replace(text),
	} {
		assert.Equal(t, monsterYAML, convert(t, name, saved), name)
	}
}

func TestBuiltInNodes(t *testing.T) {
	x, y := leaf("x"), leaf("y")
	for want, root := range map[string]node{
		"{reactive sequence: [x, y]}": leaf("Sequence").over(x, y), "{reactive selector: [x]}": leaf("Priority").over(x),
		"{sequence: [x, y]}": leaf("MemSequence").over(x, y), "{selector: [x, y]}": leaf("MemPriority").over(x, y),
		"{invert: x}":                  leaf("Inverter").over(x),
		"{loop at once: 2, do: x}":     leaf("Repeater", with("maxLoop", "2")).over(x),
		"{loop at once: 4, do: x}":     leaf("Repeater", `"parameters":{"maxLoop":4}`).over(x),
		"{retry at once: 1000, do: x}": leaf("RepeatUntilSuccess", with("maxLoop", "1e3"), `"parameters":{"maxLoop":4}`).over(x),
		"{repeat at once: 1, do: x}":   leaf("RepeatUntilFailure", with("maxLoop", `"1"`)).over(x),
		"{forever: x}":                 leaf("Repeater", with("maxLoop", "-1")).over(x),
		"{until success: x}":           leaf("RepeatUntilSuccess").over(x),
		"{invert: {until failure: x}}": leaf("RepeatUntilFailure", with("maxLoop", "-1")).over(x),
		"{limit finished: 2, do: x}":   leaf("Limiter", with("maxLoop", "2")).over(x),
		"{timeout: 1m0s, do: x}":       leaf("MaxTime", with("maxTime", "60000")).over(x),
		"{wait: 16.7ms}":               leaf("Wait", with("milliseconds", "16.7")), "{wait: 0s}": leaf("Wait"),
		"{check: true}": leaf("Succeeder"), "{check: false}": leaf("Failer"), "{wait until: false}": leaf("Runner"),
	} {
		assertBecomes(t, "brain: "+want, tree(root))
	}
}

func TestTheGamesNodes(t *testing.T) {
	const condition = `"category":"condition"`
	for want, root := range map[string]node{
		"Bite":          leaf("Bite", with("unset", "null"), `"title":"bite"`, `"description":"Bite"`),
		"{run: Send}":   leaf("Send"),
		"{run: 'a: b'}": leaf("a: b"),

		"{Say: {text: $$5, more: [$$a, {b: 1.5}]}}": leaf("Say", `"properties":{"text":"$5","more":["$a",{"b":1.5}],"":1}`),
		"{name: Bite for 3 <x>, Bite: {hp: 3}}":     leaf("Bite", with("hp", "3"), `"title":"Bite for <hp>\n<x>"`),
		"{name: nip, about: two lines, run: Bite}":  leaf("Bite", `"title":"nip"`, `"description":"two\nlines"`),
		"{check: Near}":                                    leaf("Near", condition),
		"{check: Near, with: {range: 2}}":                  leaf("Near", condition, with("range", "2")),
		"{check: hp<3, with: {}}":                          leaf("hp<3", condition),
		"{check: 'True', with: {}}":                        leaf("True", condition),
		"{run: Parallel, with: {needs: 1}, do: [Bite]}":    leaf("Parallel", with("needs", "1")).over(leaf("Bite")),
		"{run: Twice, do: Bite}":                           leaf("Twice", `"category":"decorator"`).over(leaf("Bite")),
		"{sequence: [{about: own, run: Bite}, {run: Do}]}": leaf("MemSequence").over(leaf("Bite", `"description":"own"`), leaf("Do")),
	} {
		assertBecomes(t, "brain: "+want, tree(root))
	}
	const custom = `"custom_nodes":[{"name":"Near","category":"condition","description":"close by"},{"name":"Wait"},7]`
	near := leaf("Near", `"description":"close by"`)
	assertBecomes(t, "brain: {sequence: [{about: close by, check: Near}, {check: Near}, {run: Wait, with: {ticks: 2}}]}",
		tree(leaf("MemSequence").over(near, near, leaf("Wait", with("ticks", "2"))), custom))
}

func TestAPropertyCanNameAVariable(t *testing.T) {
	type properties struct {
		Key   brain.Key[int]
		Value int
		Sync  bool
	}
	reg, goal, synced := load.NewRegistry[*Monster](), brain.NewKey[int]("goal"), false
	load.Variable(reg, goal)
	load.DoWith(reg, "SetBoard", properties{}, func(c *brain.Context[*Monster], p properties) { p.Key.Set(c, p.Value); synced = p.Sync })
	reg.Do("Read", func(c *brain.Context[*Monster]) { c.Agent.HP = goal.Get(c) })
	doc, err := read("t.json", tree(leaf("Sequence").over(leaf("SetBoard", `"properties":{"key":"goal","value":"7","sync":"true"}`), leaf("Read"))))
	require.NoError(t, err)
	def, err := reg.Compile(doc)
	require.NoError(t, err)
	var m Monster
	_, err = def.New(1).Update(&m, 0)
	require.NoError(t, err)
	assert.Equal(t, 7, m.HP)
	assert.True(t, synced)
}

func TestTreesAreNamedByTheirTitles(t *testing.T) {
	bite := leaf("Bite")
	assertBecomes(t, "subtrees: {Bite 2: {sequence: [Bite 3, wait tree, tree, cost]}, Bite 3: Bite, wait tree: Bite, tree: Bite, cost: Bite}, brain: Bite 2", project("a",
		titled("a", "Bite", leaf("MemSequence").over(leaf("b"), leaf("c"), leaf("d"), leaf("e"))),
		titled("b", "Bite", bite), titled("c", "wait", bite), titled("d", " ", bite), titled("e", "$cost", bite)))
	assertBecomes(t, "brain: Bite", titled("a", "A behavior\u00a0tree ", bite))
	assertBecomes(t, "subtrees: {Only: Bite}, brain: Only", project("stale", titled("a", "Only", bite)))

	for _, text := range []string{project("stale", titled("a", "A", bite), titled("b", "B", bite)), "[" + titled("a", "A", bite) + "," + titled("b", "B", bite) + "]"} {
		doc, err := read("t.json", text)
		require.NoError(t, err)
		assert.Equal(t, []string{"A", "B"}, doc.Subtrees())
		_, err = stubs().Compile(doc)
		assert.ErrorContains(t, err, "the file has no brain; select the tree to run in the editor")
	}
}

func TestYAMLCanIncludeAProject(t *testing.T) {
	files := fstest.MapFS{"monster.b3": {Data: []byte(monster(t))}, "boss.yaml": {Data: []byte("wits: 1\ninclude: monster.b3\nbrain: {forever: Retreat}")}}
	def, err := stubs().Load(files, "boss.yaml", behavior3.Format())
	require.NoError(t, err)
	assert.Equal(t, "Retreat", def.Outline().Nodes[1].Name)

	_, err = btcpp.Export(def.Outline())
	assert.ErrorContains(t, err, `no equivalent of "limit finished"`)
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for _, text := range []string{`{"wits": 1, "brain": {"grow": {"root": 1, "nodes": 2}}}`, `{wits: 1, brain: {grow: {"root": 1, "nodes": 2}}}`, "wits: 1\nbrain: grow"} {
		assert.Contains(t, convert(t, "t", text), "grow")
	}
	_, err := stubs().Load(fstest.MapFS{"t.json": {Data: []byte(tree(leaf("x")))}}, "t.json")
	assert.EqualError(t, err, "t.json:1:1: this looks like behavior3; pass behavior3.Format() to the loader, or convert it to YAML")
}

func TestLeftoversAreWarnings(t *testing.T) {
	x := leaf("x")
	for text, want := range map[string]string{
		`{"root":"a","nodes":{"a":{"name":"x"},"b":{"name":"Inverter","child":"c"},"c":{"name":"MaxTime","child":"gone"}}}`: `t.json:1:43: "Inverter" is not joined to the root`,

		project("a", titled("a", "A", x), `{"id":"b","title":"Later","root":null,"nodes":{}}`): `the tree "Later" has nothing joined to its root`,
		project("a", titled("a", "A", leaf("b", with("hp", "1"))), titled("b", "B", x)):        `a subtree has no use for the property "hp"`,
		tree(x, with("hp", "1")):                              `a tree has no use for the property "hp"`,
		tree(leaf("Wait", with("ms", "1"), `"title":"rest"`)): `Wait has no use for the property "ms"`,
		tree(leaf("MemSequence")):                             "MemSequence has no children, so it always succeeds",
		tree(leaf("Priority")):                                "Priority has no children, so it always fails",
		tree(leaf("Repeater")):                                "Repeater has no children, so it always fails",
		tree(leaf("Error")):                                   "there is no status for an error",
		tree(leaf("Succeder")):                                `did you mean "Succeeder"?`,
		tree(leaf("Selector").over(x)):                        `did you mean "MemPriority"?`,
	} {
		def, err := compile(text)
		require.NoError(t, err, text)
		if warnings := inspect.Lint(def.Outline()); assert.Len(t, warnings, 1, text) {
			assert.Contains(t, fmt.Sprint(warnings[0].Source, ": ", warnings[0].Err), want)
		}
	}
	def, err := compile(tree(leaf("Attack"), `"title":"attack"`, `"custom_nodes":[{"name":"Attack"}]`))
	require.NoError(t, err)
	assert.Empty(t, inspect.Lint(def.Outline()), "a node that is declared is no slip")
}

func TestMistakes(t *testing.T) {
	x := leaf("x")
	for text, want := range map[string]string{
		`{"root":"a","nodes":{"a":{"name":"x"},}}`:                           "t.b3:1:39: JSON allows no comma before a closing bracket",
		`{"root":"b","nodes":{"a":{"name":"x"}}}`:                            `t.b3:1:9: the tree has no node with the id "b"`,
		`{"root":"a","nodes":{"a":{"name":"Inverter","child":"a"}}}`:         `t.b3:1:53: the node "a", on line 1, is already joined to the tree`,
		`{"root":"a","nodes":{"a":{"name":"x"},"a":{"name":"y"}}}`:           `has the id "a" too`,
		`{"root":"a","nodes":{"a":{"name":"x","Name":"y"}}}`:                 `the key "Name" is given twice`,
		`{"root":"a","nodes":{"a":{"name":"x","properties":{"p":1,"p":2}}}}`: `the property "p" is given twice`,
		`{"root":"a","nodes":{"a":{"name":"x","children":[{}]}}}`:            "a child is a mapping; give the id",
		`{"root":"a","nodes":[{"id":"a"}]}`:                                  `"nodes" is a list; give an object`,
		`{"root":"a","nodes":{"a":3}}`:                                       `a node is "3"; give an object`,
		`{"root":"a","nodes":{"a":{}}}`:                                      `the node has no "name"`,
		`{"root":null,"nodes":{}}`:                                           "the file has no tree with a root",
		`{"name":"game"}`:                                                    `the file has no "trees" and no "nodes"`,
		``:                                                                   `the file has no "trees" and no "nodes"`,

		project("a", titled("a", "A", x), titled("a", "B", x)):                 `the tree on line 1 has the id "a" too`,
		project("a", titled("a", "A", leaf("b")), `{"id":"b","title":"B"}`):    `the subtree "B" has nothing joined to its root`,
		project("a", titled("a", "A", leaf("b")), titled("b", "B", leaf("a"))): "the subtrees go round in a cycle",
		project("a", titled("a", "A", leaf("b").over(x)), titled("b", "B", x)): `"B" is a leaf, and has children`,
		tree(leaf("Inverter").over(leaf("a")), `"id":"a"`):                     "the subtrees go round in a cycle",
		tree(leaf("b", `"category":"tree"`, `"title":"Flee"`)):                 `the subtree "Flee" is not in this file; export the whole project`,
		tree(leaf("0f86ffdd-0000-45d8-9376-ba68309d56d3")):                     "is not in this file",
		tree(leaf("Inverter").over(x, x)):                                      "Inverter takes one child, and has 2",
		tree(leaf("Failer").over(x)):                                           "Failer takes no children, and has 1",
		tree(leaf("Limiter").over(x)):                                          `Limiter needs the property "maxLoop"`,
		tree(leaf("Limiter", with("maxLoop", "-1")).over(x)):                   `maxLoop is "-1"; give a whole number from 1`,
		tree(leaf("Repeater", with("maxLoop", "0")).over(x)):                   "or -1 for no limit",
		tree(leaf("Repeater", with("maxLoop", "2.5")).over(x)):                 `maxLoop is "2.5"`,
		tree(leaf("Repeater", with("maxLoop", `"many"`)).over(x)):              `maxLoop is "many"`,
		tree(leaf("MaxTime", with("maxTime", "0")).over(x)):                    `maxTime is "0"; give a number of milliseconds from 1`,
		tree(leaf("Wait", with("milliseconds", `"1,5"`))):                      `milliseconds is "1,5"`,
		tree(leaf("Wait", with("milliseconds", "1e300"))):                      `milliseconds is "1e300"`,
	} {
		doc, _ := read("t.b3", text)
		_, err := stubs().Compile(doc)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAConditionMustBeRegisteredAsOne(t *testing.T) {
	reg := load.NewRegistry[*Monster]()
	load.Task(reg, "Near", &MoveTo{})
	doc, err := read("t.json", tree(leaf("Near", `"category":"condition"`)))
	require.NoError(t, err)
	assert.ErrorContains(t, reg.Check(doc), `"Near" is registered as an action`)
}

func TestLimits(t *testing.T) {
	deep := leaf("x")
	for range 10_000 {
		deep = leaf("Inverter").over(deep)
	}
	_, err := compile(tree(deep))
	assert.ErrorContains(t, err, "the tree nests more than 200 deep")

	chain := func(length int, body func(next node) node) string {
		trees := []string{titled(strconv.Itoa(length), "t", leaf("x"))}
		for i := range length {
			trees = append(trees, titled(strconv.Itoa(i), "t", body(leaf(strconv.Itoa(i+1)))))
		}
		return project("0", trees...)
	}
	_, err = compile(chain(60, func(next node) node { return leaf("Sequence").over(next, next) }))
	assert.ErrorContains(t, err, "more than 50000 nodes, counting each use of a subtree")
	_, err = compile(chain(5000, func(next node) node { return next }))
	assert.ErrorContains(t, err, "more than 200 deep")

	long := leaf("x", with("p", quote(strings.Repeat("v", 100_000))), `"title":`+quote(strings.Repeat("<p>", 100_000)))
	def, err := compile(tree(long))
	require.NoError(t, err)
	assert.Len(t, def.Outline().Nodes[0].Name, 300_000, "a title does not multiply a property")
}

// FuzzFormat checks that nothing panics, and that whatever loads is the same brain as YAML.
func FuzzFormat(f *testing.F) {
	f.Add(project("a", titled("a", "A", leaf("Priority").over(leaf("b", `"title":"t"`), leaf("Near", `"category":"condition"`), leaf("Say", with("text", `"hi"`)))),
		titled("b", "B", leaf("Repeater", with("maxLoop", "2")).over(leaf("Wait", with("milliseconds", "5"))))))
	f.Add(`{"data":` + tree(leaf("Both", `"description":"d"`).over(leaf("Runner"), leaf("x", with("p", "[1,{}]"))), `"custom_nodes":[{"name":"x"}]`) + "}")
	f.Fuzz(func(t *testing.T, text string) {
		doc, _ := read("t.b3", text)
		def, err := stubs().Compile(doc)
		if err != nil {
			return
		}
		_, err = def.New(1).Update(&Monster{}, 0)
		require.NoError(t, err)
		convert(t, "t.b3", text)
	})
}
