package btcpp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load"
	"github.com/wits/wits/load/btcpp"
)

func library(parts string) string { return `<root BTCPP_format="4">` + parts + `</root>` }

func TestATreeIsFoundInASibling(t *testing.T) {
	files := folder(
		"ai/main.xml", v4(`<SubTree ID="A"/>`, tree("Own", `<Say text="own"/>`)),
		// Its own Main, and its tree that nothing uses, are left where they are.
		"ai/a.XML", v4(no, `<include path="deep/c.xml"/>`, tree("A", sequence(`<Say/><SubTree ID="B"/><SubTree ID="C"/><SubTree ID="Own"/>`)),
			tree("Unused", `<SubTree ID="Nowhere"/>`), model(`<Action ID="Say"><input_port name="text" default="a"/></Action>`)),
		"ai/deep/c.xml", library(tree("C", `<Say text="c"/>`)),
		"ai/package.xml", "<package", "ai/other.xml", library(tree("D", yes)),
		"lib/b.xml", library(tree("B", `<Say text="b"/>`)),
	)
	reader := load.Reader{FS: files, Formats: []load.Format{btcpp.Format()}}
	_, err := reader.Read("ai/main.xml")
	assert.ErrorContains(t, err, `no tree "B"`)

	reader.Siblings = []string{"lib/b.xml", "ai/a.XML", "lib/gone.xml"}
	doc, err := reader.Read("ai/main.xml")
	require.NoError(t, err)
	assert.Equal(t, []string{"ai/main.xml", "ai/a.XML", "ai/deep/c.xml", "lib/b.xml"}, doc.Files())
	def, err := game().Compile(doc)
	require.NoError(t, err)
	assert.Equal(t, "say a, say b, say c, say own =S", play(t, def, 1))
}

func TestTheMainTreeCanBeInASibling(t *testing.T) {
	def, err := game().Load(folder("t.xml", `<root main_tree_to_execute="A"/>`, "a.xml", library(tree("A", yes))), "t.xml", btcpp.Format())
	require.NoError(t, err)
	assert.Equal(t, "S =S", play(t, def, 1))
}

func TestMistakesInSiblings(t *testing.T) {
	main, a := v4(`<SubTree ID="A"/>`), library(tree("A", yes))
	_, err := game().Load(folder("t.xml", main, "a.xml", a, "b.xml", a), "t.xml", btcpp.Format())
	assert.EqualError(t, err, `t.xml:2:14: the tree "A" is in both a.xml and b.xml; include the one that is meant`)
	_, err = game().Load(folder("t.xml", main, "a.xml", library(`<include path="gone.xml"/>`+tree("A", yes))), "t.xml", btcpp.Format())
	assert.ErrorContains(t, err, `a.xml:1:39: cannot include "gone.xml"`)
}
