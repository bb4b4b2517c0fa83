package editor

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/load"
)

func (d desk) verdict(text, subtree string) verdict {
	return ask[verdict](d, "check", checkRequest{drafts{"boss.yaml": text}, subtree})
}

func TestADraftIsCheckedAgainstTheGame(t *testing.T) {
	registry := load.NewRegistry[struct{}]()
	registry.Action("patrol", func(*brain.Context[struct{}]) brain.Status { panic("the editor ran the game's code") })
	d := openWith(t, registry, "boss.yaml", Options{}, map[string]string{"moves.yaml": "wits: 1\nsubtrees: {nap: {wait: 3}}\n"})
	v := d.verdict("wits: 1\ninclude: moves.yaml\nbrain: [partol, nap]\n", "")
	assert.Equal(t, []string{"boss.yaml", "moves.yaml"}, v.Files)
	assert.ElementsMatch(t, []problem{
		{Source: "boss.yaml:3:9", Text: `no action "partol"; did you mean "patrol"?`},
		{Source: "moves.yaml:2:24", Text: `"3" has no unit; write a duration as 1.5s or 1500ms`},
	}, v.Problems)
	assert.Empty(t, d.verdict(guard, "").Problems)
	assert.Equal(t, []problem{{Text: "plain"}}, problemsOf(errors.New("plain")))
}

func TestLintIsGivenOnceForASubtreeWithOrWithoutABrain(t *testing.T) {
	const parts = "wits: 1\nsubtrees:\n  m: {machine: {states: {a: {}, lost: {}}}}\n  needy: {parameters: {n: }, do: {repeat: $n, do: x}}\n"
	d := open(t, nil)
	for _, text := range []string{parts, parts + "brain: {parallel: [m, m, needy: 2]}\n"} {
		problems := d.verdict(text, "").Problems
		require.Len(t, problems, 1, text)
		assert.Equal(t, "boss.yaml:3:33", problems[0].Source)
		assert.True(t, problems[0].Warning)
	}
	assert.False(t, d.verdict(parts+"  bad: {wait: 3}\n", "").Problems[0].Warning)
}

func TestThePreviewKeepsTheLastDraftThatLoaded(t *testing.T) {
	d, dbg := open(t, nil), debugger.New(debugger.Options{})
	assert.Contains(t, post(d, "restart", struct{}{}).Body.String(), "only the game can restart it")
	p := new(preview) // which is stepped here, and not by a clock
	d.preview = p
	defer func() { d.preview = nil }()
	running := func() (names []string) {
		p.step(dbg)
		for _, id := range p.mind.Active() {
			if name := p.mind.Outline().Nodes[id].Name; name != "" {
				names = append(names, name)
			}
		}
		return names
	}
	const text = "wits: 1\nsubtrees: {nap: {wait: 1h}}\nbrain: [{name: first, wait: 100ms}, {name: second, wait: 1h}]\n"
	d.verdict("wits: 1\n", "")
	p.step(dbg)
	assert.Nil(t, p.mind)
	d.verdict(text, "")
	assert.Equal(t, []string{"first"}, running())
	assert.Equal(t, []string{"second"}, running())
	d.verdict(text+"oops: [", "")
	assert.Equal(t, []string{"second"}, running())
	d.verdict(strings.Replace(text, "100ms", "2h", 1), "")
	assert.Equal(t, []string{"second"}, running(), "an edit does not start it again")
	ask[struct{}](d, "restart", struct{}{})
	assert.Equal(t, []string{"first"}, running())
	d.verdict(text, "nap")
	assert.Equal(t, []string{"nap"}, running())
}

func TestWithNoDebuggerTheEditorRunsTheBrain(t *testing.T) {
	d := openWith(t, stubs(), "boss.yaml", Options{}, nil)
	d.verdict("wits: 1\nbrain: {name: dozing, wait: 1h}\n", "")
	assert.Eventually(t, func() bool {
		return strings.Contains(serve(d, http.MethodGet, "/_wits/agents", nil).Body.String(), `"doing":"dozing"`)
	}, time.Minute, 10*time.Millisecond)
}
