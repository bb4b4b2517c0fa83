package inspect_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
)

// asVersion1 takes out of a file all that version 1 lacked.
func asVersion1(file string) string {
	added := regexp.MustCompile(`,"role":"\w+"|,"(initial|outscored)":true|,"plan":\{[^[}]*(\[.*?\])?\}`)
	return added.ReplaceAllString(strings.Replace(file, `"version":2`, `"version":1`, 1), "")
}

// records keeps what it is told, without the outlines.
type records []brain.Record

func (all *records) Observe(r brain.Record) {
	r.Outline = nil
	*all = append(*all, r)
}

func recordsOf(r *inspect.Recording) (all records) {
	r.Replay(&all)
	return all
}

func TestPlansAndScoresAreReadFromEitherVersion(t *testing.T) {
	live, file := recorded(t)
	want := recordsOf(live)
	require.True(t, slices.ContainsFunc(want, func(r brain.Record) bool { return r.Outscored }))
	require.True(t, slices.ContainsFunc(want, func(r brain.Record) bool { return r.Plan.Goal() > 0 }))
	assert.NotRegexp(t, `"role"|"steps"|"outscored"`, asVersion1(file))
	for _, version := range []string{file, asVersion1(file)} {
		assert.Equal(t, want, recordsOf(read(t, version)))
		assert.Equal(t, story(t, live), story(t, read(t, version)))
	}
}

func TestRolesAreReadFromEitherVersion(t *testing.T) {
	first, second := fsm.NewState("first", hybrid()), fsm.NewState[*boss]("second", bt.Parallel(lasting("hum", 1)))
	group := hfsm.Group("group", first, second, hfsm.History[*boss]("back"), hfsm.DeepHistory[*boss]("far back"), hfsm.Final[*boss]("over"))
	hfsm.Initial(group).GoTo(second)
	var file strings.Builder
	out := inspect.NewWriter(&file)
	want := watch(t, hfsm.New(hfsm.Parallel("both", group)), out).Brain.Definition().Outline()
	require.NoError(t, out.Flush())

	assert.Equal(t, brain.RoleParallel, want.Nodes[find(t, want, "both")].Role)
	assert.Equal(t, brain.RoleHistory, want.Nodes[find(t, want, "far back")].Role)
	assert.Zero(t, want.Nodes[find(t, want, "second/parallel")].Role)
	assert.True(t, want.Nodes[0].Edges[0].Initial)
	for _, version := range []string{file.String(), asVersion1(file.String())} {
		for id, got := range latest(t, read(t, version)).Outline.Nodes {
			assert.Equal(t, want.Nodes[id].Role, got.Role, want.Path(id))
			assert.Equal(t, want.Nodes[id].Edges, got.Edges, want.Path(id))
		}
	}
}

func TestAPlanThatIsNotedOnlyAsTextGetsItsSteps(t *testing.T) {
	o := &brain.Outline{Nodes: []brain.NodeInfo{{Parent: -1, Children: []int{1, 2}}, {Name: "aim"}, {Name: "aim, [slowly]"}}}
	rec := new(inspect.Recorder)
	rec.Observe(brain.Record{Kind: brain.Noted, Outline: o, Label: "plan", Text: "aim, [slowly], aim, [fire], run", Input: 2})
	want := brain.NewPlan(0, 2, brain.Step{Node: 2, Name: "aim, [slowly]"}, brain.Step{Node: 1, Name: "aim"}, brain.Step{Name: "fire"}, brain.Step{Name: "run"})
	assert.Equal(t, want, recordsOf(rec.Recording())[0].Plan)
}
