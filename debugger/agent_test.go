package debugger

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/inspect"
)

func TestTheGamesObserversAreKept(t *testing.T) {
	g := newGame(t, Options{})
	first, second := new(inspect.Recorder), new(inspect.Recorder)
	g.mind.Observe(first)
	g.state("")
	g.ticks(1)
	assert.Len(t, g.mind.Observers(), 2)

	g.mind.Observe(second)
	g.ticks(1)
	assert.Equal(t, int64(2), g.state("").Moment.Frame, "the debugger comes back")
	g.leave()
	g.ticks(1)
	assert.Equal(t, []brain.Observer{second}, g.mind.Observers())
}

func TestAWatchedAgentIsRecordedWithNoPage(t *testing.T) {
	g := newGame(t, Options{})
	g.entry.Watch()
	g.ticks(5)
	assert.Equal(t, int64(2), g.state("frame=2").Moment.Frame)

	g.entry.Detach()
	g.entry.Detach()
	finds := g.finds
	g.ticks(1)
	assert.Equal(t, finds, g.finds)
	assert.Empty(t, g.mind.Observers())
	assert.Equal(t, stateView{Revision: g.revision.Load()}, g.state(""))
	assert.Equal(t, http.StatusNotFound, g.ask(http.MethodGet, "timeline", "").Code)
	assert.Equal(t, http.StatusNotFound, g.ask(http.MethodGet, "recording", "").Code)
}

func TestABrainThatIsReplaced(t *testing.T) {
	g := open(t)
	g.ticks(9)
	old := g.mind
	g.mind = nil
	g.Proceed()
	assert.Empty(t, old.Observers())
	assert.Contains(t, g.try(command{Do: "reset"}), "no brain at present")

	g.mind = old.Definition().New(2)
	g.ticks(2)
	assert.Equal(t, int64(2), g.state("").Moment.Last)
}

func TestOnlyAFewOfThousandsAreObserved(t *testing.T) {
	g := newGame(t, Options{Patience: time.Minute})
	def, err := brain.Compile(brain.Named("rest", bt.Wait[*boss](time.Hour)))
	require.NoError(t, err)
	var rats []*brain.Brain[*boss]
	var entries []*Agent
	for i := range 5000 {
		rat := def.New(1)
		require.NoError(t, rat.Start(nil))
		rats = append(rats, rat)
		entries = append(entries, Attach(g.Debugger, fmt.Sprint("Rat ", i), func() (*brain.Brain[*boss], *boss) { return rat, nil }))
	}
	list := get[agentList](g, "agents?filter=rAT+49&offset=100")
	assert.Equal(t, 111, list.Matches)
	assert.Len(t, list.Rows, 11)
	assert.Equal(t, row{ID: 5001, Name: "Rat 4999", Doing: "rest"}, list.Rows[10])
	assert.Len(t, get[agentList](g, "agents").Rows, rowsPerPage)

	for id := 2; id < 200; id++ {
		g.state(fmt.Sprint("agent=", id))
	}
	g.ticks(1)
	observed := 0
	for _, rat := range rats {
		observed += len(rat.Observers())
	}
	assert.Equal(t, maxViewed, observed)

	for _, a := range entries[:4999] {
		a.Detach()
	}
	assert.Less(t, len(g.agents), 5)
	assert.Equal(t, "Rat 4999", g.state("agent=5001").Agent.Name)
	assert.Nil(t, g.state("agent=5000").Agent)
}

func TestARecordingNeedsNoGame(t *testing.T) {
	live := open(t)
	live.ticks(4)
	recording, err := inspect.Read(live.ask(http.MethodGet, "recording", "").Body)
	require.NoError(t, err)

	g := &game{Debugger: New(Options{}), t: t}
	g.entry = g.Show("file", recording).Watch()
	g.Show("nothing", nil)
	s := g.state("")
	assert.False(t, s.Agent.Live)
	assert.Equal(t, live.state("").Moment.Why, s.Moment.Why)
	assert.Equal(t, "recording", get[agentList](g, "agents").Rows[0].Doing)
	assert.Contains(t, g.try(command{Do: "send", Name: "next"}), "a recording cannot be changed")
	assert.Nil(t, g.state("agent=2").Moment)
	assert.Empty(t, get[timeline](g, "timeline?agent=2").Lanes)
}

func TestAnAgentThatGoesKeepsItsFramesAndTakesNoCommand(t *testing.T) {
	g := open(t)
	g.ticks(4)
	g.entry.Detach()
	for i := range 3 * maxDeparted {
		other := Attach(g.Debugger, "rat", func() (*brain.Brain[*boss], *boss) { return nil, nil })
		g.state(fmt.Sprint("agent=", other.id))
		g.Proceed()
		assert.True(t, g.state(fmt.Sprint("agent=", other.id)).Agent.Gone, "it has no brain")
		other.Detach()
		s := g.state("agent=1&frame=2")
		require.NotNil(t, s.Agent, i)
		assert.True(t, s.Agent.Gone && !s.Agent.Live)
		assert.Equal(t, int64(2), s.Moment.Frame)
	}
	assert.Len(t, g.departed, maxDeparted)
	assert.Contains(t, g.try(command{Do: "send", Name: "next"}), "no longer attached")
	recording, err := inspect.Read(g.ask(http.MethodGet, "recording?agent=1", "").Body)
	require.NoError(t, err)
	_, last := recording.Frames()
	assert.Equal(t, int64(5), last)
}
