package brain_test

import (
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

type looping struct{ child impBehaviour }

func (l *looping) Build(b *impBuilder) impNode { return b.Inline(oneByOne(l.child)) }

func TestCompileReportsEveryMistakeWithItsPath(t *testing.T) {
	loop := new(looping)
	loop.child = loop
	root := altered(oneByOne(
		nil,
		(*looping)(nil),
		brain.Named("fight", oneByOne(brain.Action[*imp]("hit", nil), brain.Do[*imp]("hit", nil))),
		brain.Named("", idling()),
		altered(idling(), func(n *impNode) { n.Name, n.Update, n.Source = "lazy", nil, "imp.yaml:3:1" }),
		altered(idling(), func(n *impNode) { n.Name, n.Edges = "map", []brain.Edge{{To: 1, Label: "out"}} }),
		loop,
	), func(n *impNode) { n.Name = "imp" })
	assert.Equal(t, []string{
		"imp/behaviour: the behaviour is nil; give one, or remove it",
		"imp/behaviour[2]: the behaviour is nil; give one, or remove it",
		"imp/fight/hit: the action has no function; give one",
		"imp/fight/hit[2]: the action has no function; give one",
		"imp/action: the name is empty; give one, or leave out Named",
		"imp.yaml:3:1: imp/lazy: the node has no Update; its Build must set one",
		`imp/map: the edge "out" joins a node that is not beneath this one; use what Add returned`,
		"imp/one by one/behaviour: the behaviour contains itself; loop with a transition or a repeat",
	}, strings.Split(compileMistake(t, root), "\n"))
	assert.Contains(t, compileMistake(t, nil), "the behaviour is nil")
}

func TestAMistakeKeepsItsCause(t *testing.T) {
	cause := errors.New("cause")
	_, err := brain.Compile(brain.Named("n", built(func(b *impBuilder) impNode {
		b.Errorf("wrapped %w", cause)
		return b.Inline(idling())
	})))
	var mistake *brain.Error
	require.ErrorAs(t, err, &mistake)
	assert.Equal(t, "n", mistake.Path)
	assert.ErrorIs(t, err, cause)
}

func TestCompileCountsTheMistakesThatItDoesNotSpellOut(t *testing.T) {
	lines := strings.Split(compileMistake(t, oneByOne(make([]impBehaviour, 230)...)), "\n")
	assert.Equal(t, []string{"and 30 more mistakes"}, lines[200:])
}

func TestCompileRefusesWhatIsPastALimitInOneShortLine(t *testing.T) {
	var endless built
	endless = func(b *impBuilder) impNode { return b.Inline(oneByOne(endless, endless)) }
	var circular brain.Condition[*imp]
	circular = brain.BuildCondition("circular", func(b *impBuilder) func(*impContext) bool { return b.Test(circular) })
	wide, doubled := idling(), brain.IfContext("x", func(*impContext) bool { return true })
	for range 60 {
		wide, doubled = oneByOne(wide, wide), brain.And(doubled, doubled)
	}
	for want, root := range map[string]impBehaviour{
		"behaviours nest more than 1000 deep": endless,
		"a condition contains itself":         circular,
		"more than 250000 nodes":              wide,
		"more than 1000000 conditions":        doubled,
	} {
		mistake := compileMistake(t, root)
		assert.Contains(t, mistake, want)
		assert.NotContains(t, mistake, "\n")
		assert.Less(t, len(mistake), 1200)
	}
}

func TestADefinitionMayNestToTheLimit(t *testing.T) {
	log := new(impLog)
	root := log.Leaf("a", "R")
	for range 999 {
		root = oneByOne(root)
	}
	s := stepping(t, root)
	s.Step()
	assert.Len(t, s.Brain.Active(), 1000)
	s.Stop()
	assert.Equal(t, []string{"start a", "update a", "abort a"}, log.Take())
	assert.Contains(t, compileMistake(t, oneByOne(root)), "1000 deep")
}

func TestTheOutlineDescribesTheDefinition(t *testing.T) {
	params := []brain.Param{{Name: "speed", Value: "2"}}
	root := altered(oneByOne(idling(), brain.Commit(idling())), func(n *impNode) { n.Params = params })
	o := stepping(t, root).Brain.Definition().Outline()
	params[0].Value = "changed"
	assert.Equal(t, []brain.NodeInfo{
		{Kind: "one by one", Parent: -1, Children: []int{1, 2}, Params: []brain.Param{{Name: "speed", Value: "2"}}},
		{Kind: "action", Name: "idle"},
		{Kind: "action", Name: "idle", Occurrence: 1, Window: true},
	}, o.Nodes)
	assert.Equal(t, []string{"one by one", "idle", "idle[2]"}, []string{o.Path(0), o.Path(1), o.Path(2)})
}

func TestNoTwoNodesHaveOnePath(t *testing.T) {
	s := stepping(t, oneByOne(oneByOne(idling()), oneByOne(idling()), idling()))
	o := s.Brain.Definition().Outline()
	var paths []string
	for id := range o.Nodes {
		paths = append(paths, o.Path(id))
	}
	assert.Equal(t, []string{
		"one by one",
		"one by one/one by one", "one by one/one by one/idle",
		"one by one/one by one[2]", "one by one/one by one[2]/idle",
		"idle",
	}, paths)

	s.Step()
	report, err := s.Brain.Reload(s.Agent, s.Brain.Definition())
	require.NoError(t, err)
	assert.Equal(t, "kept  "+strings.Join(paths[:3], "\nkept  ")+"\n", report.String())
}

type hoarding struct {
	Seed  []int
	prize *[64]int
	label string
}

func (h *hoarding) Start(c *impContext) {
	h.prize, h.label = &[64]int{63: c.Agent.count}, strings.Repeat("x", c.Agent.count)
	h.Seed[0] += c.Agent.count
}

func (h *hoarding) Update(c *impContext) brain.Status {
	if n := c.Agent.count; h.prize[63] != n || h.label != strings.Repeat("x", n) || h.Seed[0] != 1+n {
		return brain.Failure
	}
	return brain.Running
}

func TestBrainsOfOneDefinitionRunSideBySideThroughCollections(t *testing.T) {
	litter := brain.Action("litter", func(c *impContext) brain.Status {
		runtime.GC()
		for range 200 {
			runtime.KeepAlive(append([]int(nil), make([]int, 64+c.Rand().IntN(1))...))
		}
		return brain.Running
	})
	def, err := brain.Compile(atOnce(brain.Task("hoard", &hoarding{Seed: []int{1}}), litter))
	require.NoError(t, err)
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			mind, agent := def.New(1), &imp{count: 40 + i}
			for range 4 {
				status, err := mind.Update(agent, impFrame)
				assert.NoError(t, err)
				assert.Equal(t, brain.Running, status)
			}
		}()
	}
	wg.Wait()
}
