package btcpp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

func TestIncludes(t *testing.T) {
	files := folder(
		"a/main.xml", v4(`<Sequence><SubTree ID="B"/><C p="x"/></Sequence>`, `<include path="..\b\b.xml"/><include path="../c.xml"/>`),
		"b/b.xml", `<root main_tree_to_execute="B"><include path="../c.xml"/>`+tree("B", `<SubTree ID="C" p="literal"/>`)+`</root>`,
		"c.xml", `<root>`+tree("C", `<Say text="{p}"/>`)+`</root>`,
		"d.xml", `<root BTCPP_format="4"><include path="c.xml"/>`+tree("D", `<C p="d"/>`)+`</root>`,
		"e.xml", `<root BTCPP_format="4"><include path="c.xml"/>`+tree("E", `<C p="e"/>`)+tree("F", yes)+`</root>`,
		"game.btproj", `<root BTCPP_format="4" project_name="Game"><include path="e.xml"/><include path="b/b.xml"/></root>`,
		"hybrid.yaml", "wits: 1\ninclude: [d.xml, e.xml]\nbrain: [D, F, {C: {p: yaml}}]",
	)
	for name, want := range map[string]string{
		"a/main.xml": "say literal, say x =S", "d.xml": "say d =S", "game.btproj": "say literal =S", "hybrid.yaml": "say d, S, say yaml =S",
	} {
		def, err := game().Load(files, name, btcpp.Format())
		require.NoError(t, err, name)
		assert.Equal(t, want, play(t, def, 1), name)
	}
	doc, err := load.Reader{FS: files, Formats: []load.Format{btcpp.Format()}}.Read("a/main.xml")
	require.NoError(t, err)
	assert.Equal(t, []string{"a/main.xml", "b/b.xml", "c.xml"}, doc.Files())

	yaml, err := doc.YAML()
	require.NoError(t, err)
	def, err := game().Load(folder("main.yaml", string(yaml)), "main.yaml")
	require.NoError(t, err, string(yaml))
	assert.Equal(t, "say literal, say x =S", play(t, def, 1))
}

func TestTheMainTree(t *testing.T) {
	plays(t, map[string]string{
		`<root><BehaviorTree>` + yes + `</BehaviorTree></root>`:                                       "S =S",
		`<root xmlns:xsi="x" xsi:y="z">` + tree("A", no) + tree("B", `<SubTree ID="A"/>`) + `</root>`: "F =F",
		`<root main_tree_to_execute="B">` + tree("A", no) + tree("B", yes) + `</root>`:                "S =S",
	})
	library := `<root>` + tree("A", `<Say text="{@g}"/>`) + tree("B", yes) + `</root>`
	refuses(t, map[string]string{library: `1:1: the file has no brain; name the tree to run with main_tree_to_execute`})
	doc, err := load.Reader{FS: folder("t.xml", library), Formats: []load.Format{btcpp.Format()}}.Read("t.xml")
	require.NoError(t, err)
	assert.NoError(t, game().Check(doc))
}

func TestMistakesInAProject(t *testing.T) {
	refuses(t, map[string]string{
		v4(`<X/>`, tree("X", `<Y/>`), tree("Y", `<SubTree ID="X"/>`)):         `4:22: the subtrees go round in a cycle, "X" -> "Y" -> "X"`,
		v4(yes, "\n"+`<include path="t.xml"/>`):                               `4:16: the includes go round in a cycle, "t.xml" -> "t.xml"`,
		v4(yes, "\n"+`<include path="../x.xml"/>`):                            `4:16: cannot include "../x.xml": the path leaves the folder`,
		v4(yes, "\n"+`<include path="tt.xml"/>`):                              `4:16: cannot include "tt.xml": file does not exist; did you mean "t.xml"?`,
		v4(yes, "\n"+`<include path="x" ros_pkg="y"/>`):                       `4:19: ros_pkg is not supported`,
		v4(yes, "\n"+`<include/>`):                                            `4:1: <include> takes a path`,
		v4(yes, "\n"+tree("Main", no)):                                        `4:1: the tree "Main" is already defined, at t.xml:1:52`,
		v4(yes + no):                                                          `1:52: Main: the tree has 2 top nodes`,
		tree("A", yes):                                                        `1:1: the top element is <BehaviorTree>`,
		`<root BTCPP_format="5"/>`:                                            `1:21: the format is "5"`,
		`<root main_tree_to_execute="Man">` + tree("Main", yes) + `</root>`:   `1:29: no tree "Man"; did you mean "Main"?`,
		`<root><BehaviorTree ID="A" id="B">` + yes + `</BehaviorTree></root>`: `1:28: the attribute "id" is given twice`,
	})
}

func TestAnotherToolsXMLIsNamed(t *testing.T) {
	refuses(t, map[string]string{`<scxml><state id="a"><onentry>x</state></scxml>`: "1:1: this looks like SCXML", `<behavior name="a"/>`: "1:1: this looks like behaviac"})
}

func TestAFileThatManyIncludeIsNotReadForEver(t *testing.T) {
	files := []string{"big.xml", "<root><!--" + strings.Repeat("x", 1<<20) + "--></root>"}
	main := "wits: 1\nbrain: Say\ninclude:"
	for i := range 900 {
		name := fmt.Sprint(i, ".xml")
		files, main = append(files, name, `<root><include path="big.xml"/></root>`), main+"\n  - "+name
	}
	_, err := game().Load(folder(append(files, "b.yaml", main)...), "b.yaml", btcpp.Format())
	assert.ErrorContains(t, err, "so many files include it")
}
