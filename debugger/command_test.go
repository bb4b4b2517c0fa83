package debugger

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSwitchingOffAndForcing(t *testing.T) {
	g := open(t)
	g.do(command{Do: "condition", Name: "near", Value: word("true")})
	g.ticks(1)
	assert.True(t, g.mind.Running("swing"))

	g.do(command{Do: "result", Node: g.key("melee"), Value: word("failure")})
	g.ticks(1)
	assert.True(t, g.mind.Running("stalk"))
	agent := g.state("").Agent
	assert.Equal(t, map[string]string{g.key("melee"): "failure"}, agent.Results)
	assert.Equal(t, map[string]bool{"near": true}, agent.Conditions)

	g.do(command{Do: "result", Node: g.key("melee")})
	g.ticks(1)
	assert.True(t, g.mind.Running("swing"))
	g.do(command{Do: "reset"})
	g.ticks(1)
	assert.True(t, g.mind.Running("stalk"))
}

func TestEventsAndVariables(t *testing.T) {
	g := open(t)
	g.do(command{Do: "send", Name: "say", Value: word("2.5")})
	assert.Equal(t, 2.5, g.boss.heard)
	g.do(command{Do: "send", Name: "next"})
	assert.True(t, g.mind.Running("reasoner"))

	g.do(command{Do: "set", Name: "rage", Value: word("7")})
	assert.Equal(t, 7, rage.Get(g.mind))
	assert.Equal(t, []*string{word("7")}, g.state("").Moment.Variables)
	g.do(command{Do: "set", Name: "rage"})
	assert.Equal(t, []*string{nil}, g.state("").Moment.Variables)
}

func TestBadCommandsChangeNothing(t *testing.T) {
	g := open(t)
	melee := g.key("melee")
	for want, c := range map[string]command{
		`no command "fly"`:           {Do: "fly"},
		"no longer attached":         {Do: "reset", Agent: 9},
		"not in the agent's present": {Do: "break", Node: "?", Name: "start", Value: word("on")},
		"cannot break on":            {Do: "break", Node: melee, Name: "fire"},
		"that node is not":           {Do: "result", Node: "?"},
		"use success or failure":     {Do: "result", Node: melee, Value: word("running")},
		"has no result to override":  {Do: "result", Node: g.key("tree"), Value: word("failure")},
		"has no condition":           {Do: "condition", Name: "far", Value: word("true")},
		"use true or false":          {Do: "condition", Name: "near", Value: word("yes")},
		"has no name":                {Do: "send"},
		"has gone or moved":          {Do: "set", Name: "calm"},
		"rage: \"1,5\" is not":       {Do: "set", Name: "rage", Value: word("1,5")},
		"too large":                  {Do: "send", Name: strings.Repeat("x", maxCommand)},
	} {
		assert.Contains(t, g.try(c), want)
	}
	assert.Equal(t, http.StatusBadRequest, g.ask(http.MethodPost, "command", `{"do":"pause","extra":1}`).Code)
	assert.Equal(t, http.StatusUnsupportedMediaType, request(g, http.MethodPost, "/_wits/command", `{"do":"pause"}`, "Content-Type", "text/plain").Code)
	assert.Zero(t, g.mind.Overrides())
	assert.Empty(t, g.entry.breakpoints)
	assert.True(t, g.Proceed())
}

const next = `{"do":"send","agent":1,"name":"next"}`

func TestAChangeWaitsForProceed(t *testing.T) {
	g := open(t)
	status := make(chan int)
	for range maxJobs {
		go func() { status <- request(g, http.MethodPost, "/_wits/command", next).Code }()
	}
	assert.Eventually(t, func() bool { return g.waiting() == maxJobs }, time.Minute, time.Millisecond)
	assert.Equal(t, http.StatusServiceUnavailable, request(g, http.MethodPost, "/_wits/command", next).Code, "the queue is bounded")
	assert.True(t, g.mind.Running("tree"))
	g.Proceed()
	assert.True(t, g.mind.Running("planner"))
	for range maxJobs {
		assert.Equal(t, http.StatusNoContent, <-status)
	}
}

func TestAChangeThatIsGivenUpIsNeverMade(t *testing.T) {
	g := newGame(t, Options{Patience: 10 * time.Millisecond})
	assert.Contains(t, request(g, http.MethodPost, "/_wits/command", next).Body.String(), "did not call Debugger.Proceed")
	g.ticks(1)
	assert.True(t, g.mind.Running("tree"))
}

func TestAPanicReachesTheGameAndThePageIsTold(t *testing.T) {
	g := open(t)
	answer := make(chan string)
	go func() {
		answer <- request(g, http.MethodPost, "/_wits/command", `{"do":"send","agent":1,"name":"boom"}`).Body.String()
	}()
	assert.Eventually(t, func() bool { return g.waiting() == 1 }, time.Minute, time.Millisecond)
	assert.PanicsWithValue(t, "boom", func() { g.Proceed() })
	assert.Contains(t, <-answer, "the game panicked")
	assert.True(t, g.Proceed())
}
