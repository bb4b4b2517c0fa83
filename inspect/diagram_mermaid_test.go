package inspect_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/inspect"
)

var (
	mermaidBox    = regexp.MustCompile(`(?m)^  (n\d+)[\[({]`)
	mermaidEdge   = regexp.MustCompile(`(?m)^  (n\d+) (?:---|-\.->|==>).* (n\d+)$`)
	mermaidHidden = regexp.MustCompile(`(\d+) not shown`)
)

// withinLimits returns a diagram that Mermaid takes, and the number of its edges.
func withinLimits(t *testing.T, o *brain.Outline) (diagram string, edges int) {
	t.Helper()
	diagram = inspect.Mermaid(o)
	assert.LessOrEqual(t, len(utf16.Encode([]rune(diagram))), 50_000)
	boxes := map[string]bool{}
	for _, box := range mermaidBox.FindAllStringSubmatch(diagram, -1) {
		boxes[box[1]] = true
	}
	for _, edge := range mermaidEdge.FindAllStringSubmatch(diagram, -1) {
		require.True(t, boxes[edge[1]] && boxes[edge[2]], edge[0])
		edges++
	}
	assert.LessOrEqual(t, edges, 500)
	return diagram, edges
}

// forest is a selector of sequences of leaves, named "leaf0" and so on.
func forest(t *testing.T, sequences, leaves int) *brain.Outline {
	var outer []brain.Behaviour[*boss]
	for i := range sequences {
		var inner []brain.Behaviour[*boss]
		for j := range leaves {
			inner = append(inner, endless(fmt.Sprint("leaf", i*leaves+j)))
		}
		outer = append(outer, bt.Sequence(inner...))
	}
	return compile(t, bt.Selector(outer...)).Outline()
}

func numbered(diagram, prefix string) (numbers []int) {
	for _, match := range regexp.MustCompile(prefix+`(\d+)`).FindAllStringSubmatch(diagram, -1) {
		n, _ := strconv.Atoi(match[1])
		numbers = append(numbers, n)
	}
	return numbers
}

func upTo(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i)
	}
	return numbers
}

func TestMermaidListsTheNodesThatItHasNoEdgesFor(t *testing.T) {
	for _, c := range []struct{ sequences, leaves, edges int }{{1, 499, 500}, {1, 500, 1}, {60, 9, 492}, {600, 1, 0}} {
		diagram, edges := withinLimits(t, forest(t, c.sequences, c.leaves))
		assert.Equal(t, c.edges, edges, c)
		assert.Equal(t, upTo(c.sequences*c.leaves), numbered(diagram, "leaf"), c)
	}
}

func TestMermaidListsTheTransitionsThatItHasNoEdgesFor(t *testing.T) {
	for _, c := range []struct{ states, each int }{{1, 600}, {20, 30}, {300, 1}, {600, 1}} {
		var states []*fsm.State[*boss]
		for i := range c.states {
			states = append(states, fsm.NewState[*boss](fmt.Sprint("s", i), nil))
		}
		for i := range c.states * c.each {
			states[i%c.states].On(fmt.Sprint("event", i)).GoTo(states[(i+1)%c.states])
		}
		diagram, _ := withinLimits(t, compile(t, fsm.New(states...)).Outline())
		assert.ElementsMatch(t, upTo(c.states*c.each), numbered(diagram, "event"), c)
		assert.Equal(t, 1, strings.Count(diagram, "initial"), c)
	}
}

func TestMermaidCountsTheNodesThatItHasNoRoomFor(t *testing.T) {
	for _, o := range []*brain.Outline{forest(t, 100, 50), forest(t, 5000, 1), compile(t, endless(strings.Repeat("leaf", 20_000))).Outline()} {
		diagram, _ := withinLimits(t, o)
		nodes := len(regexp.MustCompile(`selector|sequence|leaf`).FindAllString(diagram, -1))
		for _, hidden := range mermaidHidden.FindAllStringSubmatch(diagram, -1) {
			n, _ := strconv.Atoi(hidden[1])
			nodes += n
		}
		assert.Equal(t, len(o.Nodes), nodes)
		if nodes > 1 {
			assert.Greater(t, len(diagram), 49_000, "it uses the room that there is")
		}
	}
	assert.Equal(t, "flowchart LR\n", inspect.Mermaid(new(brain.Outline)))
}

func TestMermaidTakesNoNameForAStatementOrAMark(t *testing.T) {
	for name, want := range map[string]string{
		"direction LR":       "direction#32;LR",
		"redirection  TB":    "redirection#32; TB",
		"direction\u00a0TD":  "direction#160;TD",
		"directions to town": "directions to town",
		"fa:fa-car":          "fa#58;#8288;fa#45;car",
		"$$$":                "#36;#8288;#36;#8288;#36;",
		`C:\new`:             "C#58;#92;#8288;new",
		"ﬂ°lt¶ß":             "ﬂ#8288;°lt¶#8288;ß",
	} {
		a := fsm.NewState[*boss](name, nil)
		a.When(brain.If(name, func(*boss) bool { return false })).GoTo(a)
		diagram := inspect.Mermaid(compile(t, fsm.New(a)).Outline())
		assert.Contains(t, diagram, `"state `+want+`<br>`)
		assert.Contains(t, diagram, `|"when `+want+`"|`)
	}
}
