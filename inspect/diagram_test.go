package inspect_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/inspect"
)

func TestDiagrams(t *testing.T) {
	o := compile(t, hybrid()).Outline()
	golden(t, "hybrid.txt", inspect.Text(o))
	golden(t, "hybrid.mmd", inspect.Mermaid(o))
	golden(t, "hybrid.dot", inspect.DOT(o))
	assert.Empty(t, inspect.Text(new(brain.Outline)))
}

func TestNamesStayText(t *testing.T) {
	const name = "a\"]\n<script>\\N&amp;`$$|\x1b[0m\u202eя"
	a := fsm.NewState[*boss](name, nil)
	a.When(brain.If(name, func(*boss) bool { return false })).Do(func(*context) {})
	o := compile(t, fsm.New(a)).Outline()

	text, mermaid, dot := inspect.Text(o), inspect.Mermaid(o), inspect.DOT(o)
	golden(t, "names.txt", text)
	golden(t, "names.mmd", mermaid)
	golden(t, "names.dot", dot)
	assert.Equal(t, 3, strings.Count(text, "\n"))
	assert.NotContains(t, mermaid, "<script")
	assert.Equal(t, 6, strings.Count(mermaid, `"`))
	for _, diagram := range []string{text, mermaid, dot} {
		assert.False(t, strings.ContainsAny(diagram, "\x1b\u202e"))
		assert.Contains(t, diagram, "я")
	}
	assert.Contains(t, inspect.Text(compile(t, endless("👩\u200d🔧")).Outline()), "👩\u200d🔧")
}
