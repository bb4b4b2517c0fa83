package editor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThePlannerAtAPlaceIsAskedForItsPlan(t *testing.T) {
	d := open(t, map[string]string{"boss.yaml": `wits: 1
brain:
  - planner: {facts: {x: false}, actions: {a: {gives: x, do: a}}, goals: {other: {wants: x}}}
  - planner:
      facts: {near: false, armed: true, won: false}
      actions:
        close in: {gives: near, cost: 2, do: approach}
        strike: {needs: [near, armed], gives: won, do: swing}
      goals: {win: {wants: won}}
`})
	request := planRequest{Sources: []string{"boss.yaml:4:5"}}
	assert.Equal(t, answer{Facts: map[string]string{"near": "false", "armed": "true", "won": "false"}, Goal: "win", Steps: []string{"close in", "strike"}, Cost: 3}, ask[answer](d, "plan", request))

	request.Facts = map[string]string{"armed": "false"}
	a := ask[answer](d, "plan", request)
	assert.Empty(t, a.Steps)
	assert.Contains(t, a.Declined[0][1], "armed")

	request.Facts = map[string]string{"armd": "false"}
	assert.Contains(t, post(d, "plan", request).Body.String(), `did you mean "armed"`)
	assert.Contains(t, post(d, "plan", planRequest{Sources: []string{"boss.yaml:1:1"}}).Body.String(), "does not use this planner")
	assert.Contains(t, post(d, "plan", planRequest{Subtree: "none"}).Body.String(), `no subtree "none"`)
}
