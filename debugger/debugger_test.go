package debugger

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

func TestWithNoPageNothingIsDone(t *testing.T) {
	g := newGame(t, Options{})
	assert.Equal(t, 3, g.ticks(3))
	assert.Zero(t, g.finds)
	assert.Empty(t, g.mind.Observers())
	assert.Zero(t, testing.AllocsPerRun(10, func() { g.Proceed() }))
}

func TestTheNilDebuggerProceeds(t *testing.T) {
	var d *Debugger
	Attach[*boss](d, "x", nil).Watch().Detach()
	assert.Nil(t, d.Show("x", nil))
	assert.True(t, d.Proceed())
	assert.Equal(t, http.StatusNotFound, request(d, http.MethodGet, "/", "").Code)
}

func TestPauseStepAndResume(t *testing.T) {
	g := open(t)
	g.do(command{Do: "pause"})
	assert.Zero(t, g.ticks(5))
	assert.True(t, g.state("").Paused)
	g.do(command{Do: "step"})
	g.do(command{Do: "step"})
	assert.Equal(t, 2, g.ticks(5))
	g.do(command{Do: "resume"})
	assert.Equal(t, 5, g.ticks(5))
}

func TestAClosedPageLetsGoOfEverything(t *testing.T) {
	g := open(t)
	g.do(command{Do: "break", Node: g.key("swing"), Name: "start", Value: word("on")})
	g.do(command{Do: "pause"})
	g.leave()
	g.boss.near = true
	assert.Equal(t, 10, g.ticks(10))
	assert.Empty(t, g.mind.Observers())
	assert.Nil(t, g.entry.observer)
	assert.False(t, g.hasWork.Load())
}

// stuck is a page that reads nothing until it is released.
type stuck struct {
	http.ResponseWriter
	writing, release chan struct{}
}

func (s stuck) Write([]byte) (int, error) {
	close(s.writing)
	<-s.release
	return 0, http.ErrAbortHandler
}

func TestAStuckPageDoesNotHoldTheGame(t *testing.T) {
	g := newGame(t, Options{Frames: 10, Patience: time.Minute})
	g.entry.Watch()
	g.ticks(1)
	for _, name := range []string{"state", "timeline", "recording"} {
		page := stuck{writing: make(chan struct{}), release: make(chan struct{})}
		go request(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			g.ServeHTTP(stuck{w, page.writing, page.release}, r)
		}), http.MethodGet, "/_wits/"+name, "")
		<-page.writing
		assert.Equal(t, 100, g.ticks(100))
		close(page.release)
	}
	m := g.state("").Moment
	assert.Equal(t, []int64{292, 301}, []int64{m.First, m.Last})
}

func TestPagesAndACrowdAtOnce(t *testing.T) {
	bosses := make([]boss, 600)
	mob, err := crowd.New(hybrid(t), func(h crowd.Handle) *boss { return &bosses[h.Index()] }, crowd.Options[*boss]{Workers: 2})
	require.NoError(t, err)
	d := New(Options{Frames: 8})
	for i := range bosses {
		h, err := mob.Spawn(1)
		require.NoError(t, err)
		Attach(d, fmt.Sprint("boss ", i), func() (*brain.Brain[*boss], *boss) {
			mind, _ := mob.Brain(h)
			return mind, &bosses[h.Index()]
		})
	}
	var pages sync.WaitGroup
	for _, id := range []int{1, 600} {
		pages.Add(1)
		go func() {
			defer pages.Done()
			for i := range 5 {
				for _, name := range []string{"state", "timeline", "agents"} {
					assert.Equal(t, http.StatusOK, request(d, http.MethodGet, fmt.Sprintf("/_wits/%s?agent=%d", name, id), "").Code)
				}
				say := fmt.Sprintf(`{"do":"send","agent":%d,"name":"say","value":"%d"}`, id, i)
				assert.Empty(t, request(d, http.MethodPost, "/_wits/command", say).Body.String())
			}
		}()
	}
	done := make(chan struct{})
	go func() { pages.Wait(); close(done) }()
	for {
		select {
		case <-done:
			assert.Equal(t, []any{4, nil, 4}, []any{bosses[0].heard, bosses[1].heard, bosses[599].heard})
			return
		case <-time.After(time.Millisecond):
			require.True(t, d.Proceed())
			require.NoError(t, mob.Update(time.Second))
		}
	}
}
