package utility_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/utility"
)

// Every test has this one type of agent, since each further one is slow to compile.
type agent = *Guard

// A fixture is what the tests add to the Guard of the examples.
type fixture struct {
	facts facts
	vector
}

// facts are all that most tests need of an agent: numbers by name.
type facts map[string]float64

func (f facts) agent() agent { return &Guard{fixture: fixture{facts: f}} }

type (
	option    = utility.Option[agent]
	reasoning = utility.ReasonerBehaviour[agent]
	context   = brain.Context[agent]
)

func read(name string) func(agent) float64 { return func(g agent) float64 { return g.facts[name] } }

func input(name string) utility.Consideration[agent] { return utility.Consider(name, read(name)) }

func flag(name string) brain.Condition[agent] {
	return brain.If(name, func(g agent) bool { return g.facts[name] != 0 })
}

// A rig runs one reasoner, and keeps what its leaves and an observer were told.
type rig struct {
	*braintest.Stepper[agent]
	log     braintest.Log[agent]
	records []brain.Record
}

// option returns an option that scores the fact of its name, and follows a script.
func (r *rig) option(name, script string) *option {
	return utility.NewOption(name, r.log.Leaf(name, script), input(name))
}

func (r *rig) start(t *testing.T, f facts, root brain.Behaviour[agent]) {
	t.Helper()
	r.Stepper = braintest.New(t, f.agent(), root)
	r.Brain.Observe(r)
}

func (r *rig) Observe(record brain.Record) { r.records = append(r.records, record) }

func (r *rig) calls() string { return strings.Join(r.log.Take(), ", ") }

// frame changes some facts, runs a frame and returns its calls.
func (r *rig) frame(changes facts) string {
	for name, x := range changes {
		r.Agent.facts[name] = x
	}
	r.records = nil
	r.Step()
	return r.calls()
}

// told returns the last frame's records of a kind about an option.
func (r *rig) told(kind brain.Kind, name string) (found []brain.Record) {
	for _, record := range r.records {
		if record.Kind == kind && record.Outline.Nodes[record.Node].Name == name {
			found = append(found, record)
		}
	}
	return found
}

// why returns the label and the text of the last frame's last reason against an option.
func (r *rig) why(name string) string {
	found := r.told(brain.Declined, name)
	if len(found) == 0 {
		return ""
	}
	return found[len(found)-1].Label + ": " + found[len(found)-1].Text
}

func chooser(t testing.TB, r *reasoning, variables ...brain.Variable) *utility.Chooser[agent] {
	t.Helper()
	ch, err := utility.NewChooser(r, 1, variables...)
	require.NoError(t, err)
	return ch
}

func scores(t testing.TB, r *reasoning, f facts) []utility.Score {
	t.Helper()
	all, err := chooser(t, r).Scores(f.agent())
	require.NoError(t, err)
	return all
}

// bare returns an option with no behaviour, for a Chooser.
func bare(name string, considerations ...utility.Consideration[agent]) *option {
	return utility.NewOption(name, nil, considerations...)
}

var idle = brain.Action("idle", func(*context) brain.Status { return brain.Running })
