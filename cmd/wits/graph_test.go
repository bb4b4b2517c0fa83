package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGraphFormats(t *testing.T) {
	inFolder(t, nil)
	assert.Regexp(t, "^machine\n", succeeds(t, "graph --stub guard.yaml"))
	assert.Regexp(t, "^flowchart", succeeds(t, "graph --stub guard.yaml -f mermaid"))
	succeeds(t, "graph --stub guard.yaml -o g.DOT")
	assert.Regexp(t, "^digraph", read(t, "g.DOT"))
	refuses(t, "graph --stub guard.yaml -o g.svg", "Graphviz")
	refuses(t, "graph --stub guard.yaml -o guard.yaml", "being read")
	refuses(t, "graph --stub guard.yaml --subtree atack", `did you mean "attack"?`)

	var g graph
	require.NoError(t, json.Unmarshal([]byte(succeeds(t, "graph --stub guard.yaml --json")), &g))
	edge := g.Edges[0]
	assert.Equal(t, []string{"calm", "when sees player", "hunting"}, []string{g.Nodes[edge.From].Path, edge.Label, g.Nodes[edge.To].Path})
	assert.Equal(t, "guard.yaml:12:7", g.Nodes[edge.From].Source)
}

func TestAFileWithNoBrainIsDrawn(t *testing.T) {
	inFolder(t, files{"none.yaml": "wits: 1", "parts.yaml": `wits: 1
subtrees:
  nap: {wait: 1s}
  hunt: {parameters: {prey: }, do: {aim: {at: $prey}}}
  blink: {machine: {states: {a: {transitions: {on: x, go to: b}}, b: {final: success}}}}
`})
	assert.Equal(t, `file "parts.yaml" (holds = 3 subtrees and no brain)
├─ wait "nap" (duration = 1s)
├─ subtree "hunt" (not drawn = it needs what a caller gives it)
└─ machine "blink"
   ├─ state "a"
   │     → "b" on x
   └─ final "b"
`, succeeds(t, "graph --stub parts.yaml"))
	assert.Contains(t, succeeds(t, "graph none.yaml"), "0 subtrees")
	refuses(t, "run --stub parts.yaml", `--subtree "nap"`)
}
