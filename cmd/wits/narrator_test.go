package main

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/utility"
)

type (
	conduct = brain.Behaviour[int]
	ownNode = brain.Node[int]
)

// own is a node that a game has written. Its kinds are none of the library's.
type own func(*brain.Builder[int]) ownNode

func (o own) Build(b *brain.Builder[int]) ownNode { return o(b) }

func ownPart(b *brain.Builder[int], n ownNode, inner conduct) brain.Child {
	return b.Add(own(func(b *brain.Builder[int]) ownNode {
		n.Update = func(*brain.Context[int]) brain.Status { return brain.Running }
		if inner != nil {
			child := b.Add(inner)
			n.Update = func(c *brain.Context[int]) brain.Status { return c.Run(child) }
		}
		return n
	}))
}

func forEver(name string) conduct {
	return brain.Action(name, func(*brain.Context[int]) brain.Status { return brain.Running })
}

// The agent is the number of the frame.
var alarmed = brain.If("alarmed", func(frame int) bool { return frame > 2 })

func ownMachine(calm, alert conduct) own {
	return func(b *brain.Builder[int]) ownNode {
		test := b.Test(alarmed)
		from := ownPart(b, ownNode{Kind: "mood", Name: "calm", Role: brain.RoleState}, calm)
		to := ownPart(b, ownNode{Kind: "mood", Name: "alert", Role: brain.RoleState}, alert)
		edge := brain.Edge{From: from, To: to, Label: "when alarmed"}
		return ownNode{Kind: "temper", Edges: []brain.Edge{edge}, Update: func(c *brain.Context[int]) brain.Status {
			if c.Running(from) && test(c) {
				c.Report(to, brain.Record{Kind: brain.Chosen, Other: int(from), Label: edge.Label})
				c.Abort(from)
				return c.Run(to)
			}
			if c.Running(from) {
				c.Report(to, brain.Record{Kind: brain.Declined, Other: int(from), Label: edge.Label, Text: "its condition does not hold"})
			}
			return c.Run(max(from, c.Current()))
		}}
	}
}

func ownChooser(b *brain.Builder[int]) ownNode {
	plot := brain.Plot{Label: "need", To: 1}
	for i := range 33 {
		plot.Values = append(plot.Values, math.Round(float64(i)/32*1000)/1000)
	}
	wish := func(name string) brain.Child {
		return ownPart(b, ownNode{Kind: "wish", Name: name, Role: brain.RoleOption, Params: []brain.Param{plot.Param()}}, forEver(name+"ing"))
	}
	eat, sleep := wish("eat"), wish("sleep")
	return ownNode{Kind: "whim", Update: func(c *brain.Context[int]) brain.Status {
		score := func(option brain.Child, x float64) {
			c.Report(option, brain.Record{Kind: brain.Measured, Label: "need", Input: x, Value: x})
			c.Report(option, brain.Record{Kind: brain.Scored, Value: x})
		}
		score(eat, 0.75)
		score(sleep, 0.25)
		c.Report(sleep, brain.Record{Kind: brain.Declined, Other: int(eat), Outscored: true, Text: `scores 0.25, below the 0.75 of "eat"`})
		c.Report(eat, brain.Record{Kind: brain.Chosen, Text: map[bool]string{false: "is the best", true: "goes on running"}[c.Running(eat)]})
		return c.Run(eat)
	}}
}

func ownPlanner(b *brain.Builder[int]) ownNode {
	step := ownPart(b, ownNode{Kind: "errand", Name: "aim, [slowly]", Role: brain.RoleStep}, forEver("track"))
	goal := ownPart(b, ownNode{Kind: "end", Name: "win", Role: brain.RoleGoal}, nil)
	return ownNode{Kind: "scheme", Update: func(c *brain.Context[int]) brain.Status {
		c.Report(0, brain.Record{Kind: brain.Measured, Label: "won", Text: "false"})
		first := !c.Running(goal)
		c.Report(goal, brain.Record{Kind: brain.Scored, Value: 1})
		if first {
			c.Report(goal, brain.Record{Kind: brain.Chosen, Text: "the best goal with a plan: aim, [slowly], costing 1"})
		}
		c.Run(goal)
		c.Report(0, brain.NewPlan(goal, 0, brain.Step{Node: step, Name: "aim, [slowly]"}).Record())
		if first {
			c.Report(step, brain.Record{Kind: brain.Chosen, Other: int(goal), Text: `step 1 of 1 towards "win"`})
		}
		return c.Run(step)
	}}
}

func builtIn() conduct {
	option := func(name string, need float64) *utility.Option[int] {
		return utility.NewOption(name, forEver(name+"ing"), utility.Consider("need", func(int) float64 { return need }))
	}
	d := goap.NewDomain[int]()
	won := d.Bool("won")
	d.Action("aim, [slowly]").Gives(won.Set()).Runs(forEver("track"))
	calm := fsm.NewState("calm", brain.Named[int]("choice", utility.Reasoner(option("eat", 0.75), option("sleep", 0.25))))
	alert := fsm.NewState("alert", brain.Named[int]("plot", goap.Planner(d, d.Goal("win", won.True()))))
	calm.When(alarmed).GoTo(alert)
	return fsm.New(calm, alert)
}

// toldOf returns what each tool says of a brain, by way of a file.
func toldOf(t *testing.T, root conduct) map[string]string {
	def, err := brain.Compile(brain.Named("mind", root))
	require.NoError(t, err)
	var file, story strings.Builder
	mind, writer := def.New(1), inspect.NewWriter(&file)
	mind.Observe(writer, newNarrator(&console{stdout: &story}))
	for frame := 1; frame <= 4; frame++ {
		_, err := mind.Update(frame, time.Second)
		require.NoError(t, err)
	}
	require.NoError(t, writer.Flush())
	recording, err := inspect.Read(strings.NewReader(file.String()))
	require.NoError(t, err)

	// A diagram shows kinds and settings, which are each author's own.
	bare := &brain.Outline{Nodes: slices.Clone(def.Outline().Nodes)}
	for id := range bare.Nodes {
		bare.Nodes[id].Kind, bare.Nodes[id].Params = "node", nil
	}
	told := map[string]string{"narration": story.String(), "diagrams": inspect.Text(bare) + inspect.Mermaid(bare) + inspect.DOT(bare)}

	dbg := debugger.New(debugger.Options{})
	dbg.Show("agent", recording)
	ask := func(path string) []byte {
		w := httptest.NewRecorder()
		dbg.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost/_wits/"+path, nil))
		return w.Body.Bytes()
	}
	told["timeline"] = string(ask("timeline"))
	for _, frame := range []int64{2, 4} {
		moment, err := recording.At(frame)
		require.NoError(t, err)
		for _, id := range moment.Doing() {
			told["why"] += moment.Why(id).String()
		}
		var state struct {
			Moment struct {
				Readings json.RawMessage
				Outline  struct {
					Nodes []struct{ Role, State, Move, Plots json.RawMessage }
					Edges json.RawMessage
				}
			}
		}
		require.NoError(t, json.Unmarshal(ask(fmt.Sprint("state?frame=", frame)), &state))
		told["panels"] += fmt.Sprintf("%s\n", state)
	}
	return told
}

func TestToolsTellOfAGamesOwnParadigmsAsOfOurs(t *testing.T) {
	want := toldOf(t, builtIn())
	got := toldOf(t, ownMachine(brain.Named("choice", own(ownChooser)), brain.Named("plot", own(ownPlanner))))
	for tool, sign := range map[string]string{
		"narration": "go to   mind/alert: when alarmed", "diagrams": "initial", "timeline": `"moves"`,
		"why": `it beat "sleep", which scored 0.25` + "\n", "panels": `"steps":["aim, [slowly]"]`,
	} {
		assert.Contains(t, want[tool], sign)
		assert.Equal(t, want[tool], got[tool], tool)
	}
}
