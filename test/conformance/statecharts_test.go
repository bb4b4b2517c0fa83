package conformance_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

type chartCase struct {
	Chart        json.RawMessage
	Initial      []string
	InitialCalls []string `json:"initial_calls"`
	Steps        []struct {
		Event         string
		Active, Calls []string
	}
}

type chartState struct {
	ID, Kind, Initial string
	InitialRaise      []string `json:"initial_raise"`
	Entry, Exit       []string
	States            []chartState
	Transitions       []chartTransition
}

type chartTransition struct {
	ID, In                 string
	NotIn                  string `json:"not_in"`
	Events, Targets, Raise []string
	Internal               bool
}

type (
	chartAgent struct{}
	chartNode  = fsm.State[chartAgent]
)

// chartBuilder turns a case's chart into a machine.
type chartBuilder struct {
	t      *testing.T
	log    braintest.Log[chartAgent]
	states map[string]*chartNode
	leaves []string
}

func TestStatecharts(t *testing.T) {
	cases(t, "statecharts", func(t *testing.T, data []byte) {
		var c chartCase
		require.NoError(t, json.Unmarshal(data, &c))
		var root chartState
		strict := json.NewDecoder(bytes.NewReader(c.Chart))
		strict.DisallowUnknownFields()
		require.NoError(t, strict.Decode(&root))

		b := &chartBuilder{t: t, states: map[string]*chartNode{}}
		machine := hfsm.New(b.children(root)...)
		b.states[root.ID] = machine.Any()
		b.connect(root)

		// An observer keeps the engine off its fast path, so both are checked.
		for _, observers := range [][]brain.Observer{nil, {chartWatcher{}}} {
			s := braintest.New[chartAgent](t, chartAgent{}, machine)
			s.Brain.Observe(observers...)
			require.NoError(t, s.Brain.Start(s.Agent))
			b.expect(s.Brain, "at the start", c.Initial, c.InitialCalls)
			for _, step := range c.Steps {
				s.Send(step.Event)
				b.expect(s.Brain, "after "+step.Event, step.Active, step.Calls)
			}
		}
	})
}

type chartWatcher struct{}

func (chartWatcher) Observe(brain.Record) {}

func (b *chartBuilder) expect(mind *brain.Brain[chartAgent], when string, active, calls []string) {
	var got []string
	for _, leaf := range b.leaves {
		if mind.Running(leaf) {
			got = append(got, leaf)
		}
	}
	assert.ElementsMatch(b.t, active, got, when)
	if made := b.log.Take(); calls != nil {
		assert.Equal(b.t, calls, append([]string{}, made...), when)
	}
}

func (b *chartBuilder) children(parent chartState) (nodes []*chartNode) {
	for _, s := range parent.States {
		var node *chartNode
		switch inner := b.children(s); {
		case s.Kind == "history":
			node = hfsm.History[chartAgent](s.ID)
		case s.Kind == "deep-history":
			node = hfsm.DeepHistory[chartAgent](s.ID)
		case s.Kind == "final":
			node = hfsm.Final[chartAgent](s.ID)
		case s.Kind != "state" && s.Kind != "parallel":
			b.t.Fatalf("unknown kind %q", s.Kind)
		case inner == nil:
			node = fsm.NewState[chartAgent](s.ID, nil)
		case s.Kind == "parallel":
			node = hfsm.Parallel(s.ID, inner...)
		default:
			node = hfsm.Group(s.ID, inner...)
		}
		if !strings.HasSuffix(s.Kind, "history") {
			node.OnEnter(b.log.Hook("enter " + s.ID)).OnEnter(raise(s.Entry))
			node.OnExit(b.log.Hook("exit " + s.ID)).OnExit(raise(s.Exit))
			if s.States == nil {
				b.leaves = append(b.leaves, s.ID)
			}
		}
		b.states[s.ID] = node
		nodes = append(nodes, node)
	}
	return nodes
}

func (b *chartBuilder) connect(s chartState) {
	node := b.states[s.ID]
	if s.Initial != "" {
		hfsm.Initial(node).GoTo(b.named(strings.Fields(s.Initial))...).Do(raise(s.InitialRaise))
	} else if s.InitialRaise != nil {
		hfsm.Initial(node).GoTo(b.states[s.States[0].ID]).Do(raise(s.InitialRaise))
	}
	for _, from := range s.Transitions {
		var t *fsm.Transition[chartAgent]
		switch {
		case strings.HasSuffix(s.Kind, "history"):
			t = hfsm.Initial(node)
		case from.Events == nil:
			t = hfsm.Eventless(node)
		default:
			t = node.On(from.Events...)
		}
		if from.ID != "" {
			t.Do(b.log.Hook("effect " + from.ID))
		}
		t.GoTo(b.named(from.Targets)...).Do(raise(from.Raise))
		if from.In != "" {
			t.If(hfsm.In(b.states[from.In]))
		}
		if from.NotIn != "" {
			t.If(brain.Not(hfsm.In(b.states[from.NotIn])))
		}
		if from.Internal {
			t.Internal()
		}
	}
	for _, child := range s.States {
		b.connect(child)
	}
}

func (b *chartBuilder) named(ids []string) (nodes []*chartNode) {
	for _, id := range ids {
		nodes = append(nodes, b.states[id])
	}
	return nodes
}

func raise(events []string) func(*brain.Context[chartAgent]) {
	return func(c *brain.Context[chartAgent]) {
		for _, event := range events {
			c.Send(event)
		}
	}
}
