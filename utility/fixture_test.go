package utility_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/utility"
)

// facts is the agent of most tests: numbers by name.
type facts map[string]float64

type (
	option    = utility.Option[facts]
	reasoning = utility.ReasonerBehaviour[facts]
	context   = brain.Context[facts]
)

func read(name string) func(facts) float64 { return func(f facts) float64 { return f[name] } }

func input(name string) utility.Consideration[facts] { return utility.Consider(name, read(name)) }

func flag(name string) brain.Condition[facts] {
	return brain.If(name, func(f facts) bool { return f[name] != 0 })
}

// A rig runs one reasoner, and keeps what its leaves and an observer were told.
type rig struct {
	*braintest.Stepper[facts]
	log     braintest.Log[facts]
	records []brain.Record
}

// option returns an option that scores the fact of its name, and follows a script.
func (r *rig) option(name, script string) *option {
	return utility.NewOption(name, r.log.Leaf(name, script), input(name))
}

func (r *rig) start(t *testing.T, f facts, root brain.Behaviour[facts]) {
	t.Helper()
	r.Stepper = braintest.New(t, f, root)
	r.Brain.Observe(r)
}

func (r *rig) Observe(record brain.Record) { r.records = append(r.records, record) }

func (r *rig) calls() string { return strings.Join(r.log.Take(), ", ") }

// frame changes some facts, runs a frame and returns its calls.
func (r *rig) frame(changes facts) string {
	for name, x := range changes {
		r.Agent[name] = x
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

func chooser(t testing.TB, r *reasoning, variables ...brain.Variable) *utility.Chooser[facts] {
	t.Helper()
	ch, err := utility.NewChooser(r, 1, variables...)
	require.NoError(t, err)
	return ch
}

func scores(t testing.TB, r *reasoning, f facts) []utility.Score {
	t.Helper()
	all, err := chooser(t, r).Scores(f)
	require.NoError(t, err)
	return all
}

// bare returns an option with no behaviour, for a Chooser.
func bare(name string, considerations ...utility.Consideration[facts]) *option {
	return utility.NewOption(name, nil, considerations...)
}

var idle = brain.Action("idle", func(*context) brain.Status { return brain.Running })
