package inspect_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
)

func TestDiagrams(t *testing.T) {
	o := compile(t, hybrid()).Outline()
	golden(t, "hybrid.txt", inspect.Text(o))
	golden(t, "hybrid.mmd", inspect.Mermaid(o))
	golden(t, "hybrid.dot", inspect.DOT(o))
	assert.Empty(t, inspect.Text(new(brain.Outline)))
}

func TestDiagramsTellTheInitialStateFromAnyState(t *testing.T) {
	state := func(name string) *fsm.State[*boss] { return fsm.NewState[*boss](name, nil) }
	b := state("b")
	late := hfsm.Group("late", state("a"), b)
	hfsm.Initial(late).GoTo(b)
	both := hfsm.Parallel("both", hfsm.Group("early", hfsm.History[*boss]("h"), state("c"), state("d")), late)
	machine := hfsm.New(both)
	machine.Any().On("reset").GoTo(b)
	o := compile(t, machine).Outline()

	for _, diagram := range []string{strings.ReplaceAll(inspect.Mermaid(o), "<br>", `\n`), inspect.DOT(o)} {
		assert.Equal(t, []string{`both\ninitial`, `c\ninitial`, `"initial`}, regexp.MustCompile(`(\w+\\n|")initial`).FindAllString(diagram, -1))
		assert.Equal(t, 1, strings.Count(diagram, "anywhere"))
		assert.Contains(t, diagram, "from anywhere inside on reset")
	}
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
