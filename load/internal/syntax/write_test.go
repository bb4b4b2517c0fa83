package syntax_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load/internal/syntax"
)

func TestYAMLKeepsWhatIsNotTextUnquoted(t *testing.T) {
	const text = "a: True\nb: .5\nc: 0x10\nd: +3\ne: \"5\"\n"
	root, err := syntax.Parse(syntax.File{Data: []byte(text)})
	require.NoError(t, err)
	written, err := root.YAML()
	require.NoError(t, err)
	assert.Equal(t, text, string(written))
}
