package load_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/internal/grammar"
	"github.com/wits/wits/load"
)

func TestConditionsFromElsewhereReadTheDocumentsNames(t *testing.T) {
	type ogre struct{ HP float64 }
	reader := load.Reader{FS: fstest.MapFS{
		"ogre.yaml":   {Data: []byte("wits: 1\nconstants: {wounded: 0.5}\nbrain: {wait: 1s}\n")},
		"claims.yaml": {Data: []byte("[hp < wounded, hp < woundd]")},
	}}
	doc, err := reader.Read("ogre.yaml")
	require.NoError(t, err)
	list, err := reader.Value("claims.yaml")
	require.NoError(t, err)
	var claims []load.Value
	require.NoError(t, list.Decode(&claims))

	def, holds, err := load.NewRegistry[*ogre]().CompileWith(doc, "", claims[:1])
	require.NoError(t, err)
	assert.True(t, holds(def.New(1), &ogre{HP: 0.4}, 0))
	assert.False(t, holds(def.New(1), &ogre{HP: 0.6}, 0))

	_, _, err = load.NewRegistry[*ogre]().CompileWith(doc, "", claims)
	assert.ErrorContains(t, err, "claims.yaml:1:")
}

func TestTheGrammarForToolsDescribesEachKeyword(t *testing.T) {
	g := grammar.Describe()
	for shape, words := range g.Words {
		require.NotEmpty(t, words, shape)
		for _, w := range words {
			require.NotEmpty(t, w.Form, "a keyword of %s has no key", shape)
			assert.NotEmpty(t, w.Help, w.Form[0].Key)
		}
	}
	assert.Len(t, g.Words, 4)
	assert.Contains(t, g.Functions, "clamp")
}
