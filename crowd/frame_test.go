package crowd_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/internal/run"
)

var (
	rumour = brain.NewSharedKey[uint64]("rumour")
	jobs   = brain.NewSharedKey[[]uint64]("jobs")
	friend = brain.NewKey[crowd.Handle]("friend")
)

// hive is a colony whose members use every feature, at random.
type hive struct {
	*colony
	board *brain.Board
}

func newHive(t require.TestingT, n, workers int) *hive {
	h := &hive{board: newBoard(t, rumour, jobs)}
	mix := func(c *context, n uint64) { c.Agent.acc = c.Agent.acc*31 + n }
	root := bt.Parallel(bt.Forever(bt.RandomWait[*ant](0, 5*tick)), script{
		hear: func(c *context, e brain.Event) {
			if from, ok := e.Value.(crowd.Handle); ok {
				friend.Set(c, from)
				mix(c, uint64(from))
			}
		},
		end: func(c *context) { crowd.Send(c, friend.Get(c), "farewell") },
		update: func(c *context) {
			mix(c, uint64(c.Delta())+rumour.Get(c))
			self, acc := crowd.Self(c), c.Agent.acc
			switch c.Rand().IntN(16) {
			case 0:
				crowd.Spawn(c, acc, h.born)
			case 1:
				crowd.Remove(c, friend.Get(c), nil)
			case 2:
				rumour.Edit(c, func(r *uint64) { *r = *r*31 + acc })
			case 3:
				brain.Push(c, jobs, acc)
			case 4:
				job, _ := brain.Pop(c, jobs)
				mix(c, job)
			case 5:
				crowd.Later(c, func() { _ = h.SetInterval(self, 1+int(acc%5)) })
			case 6, 7:
				run.Of(c).Spend(run.Of(c).Allowance(), true)
			case 8, 9, 10:
				crowd.SendValue(c, 1<<32|crowd.Handle(c.Rand().IntN(n)), "hello", self)
			}
			mix(c, uint64(run.Of(c).Allowance()))
		},
	}.task())
	h.colony = newColony(t, compile(t, root, rumour, jobs, friend), n, options{Workers: workers, Expansions: 50})
	require.NoError(t, h.Share(nil, h.board))
	return h
}

// outcome describes the crowd, the board and the agents.
func (h *hive) outcome() string {
	board, err := h.board.Checksum()
	require.NoError(h.t, err)
	return fmt.Sprint(h.checksum(), board, h.members(), h.ants)
}

func TestResultsDoNotDependOnTheNumberOfWorkers(t *testing.T) {
	var want string
	for _, workers := range []int{1, 2, 3, 8, 1000} {
		h := newHive(t, 1000, workers)
		h.run(40)
		if workers == 1 {
			want = h.outcome()
			require.NotEqual(t, 1000, h.Len())
		}
		require.True(t, want == h.outcome(), "%d workers", workers)
	}
}

func TestWorkersRunAtOnceAndDoNotOutliveTheFrame(t *testing.T) {
	var met sync.WaitGroup
	met.Add(3)
	before := runtime.NumGoroutine()
	c := newColony(t, compile(t, script{update: func(c *context) {
		if c.Agent.id%64 == 0 {
			met.Done()
			met.Wait()
		}
	}}.task()), 3*64, options{Workers: 3})
	c.run(1)
	for deadline := time.Now().Add(2 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "a worker is still there")
	}
}

func TestAMembersTurnIsBeforeEventsUpdateAfter(t *testing.T) {
	c := newColony(t, compile(t, script{
		hear:   func(c *context, e brain.Event) { c.Agent.note(e.Name) },
		update: func(c *context) { c.Agent.note("update") },
	}.task()), 1, options{
		Before: func(a *ant, dt time.Duration) { a.note("before ", dt) },
		After:  func(a *ant, status brain.Status) { a.note("after ", status) },
	})
	require.NoError(t, c.Send(c.handles[0], "event"))
	require.ErrorContains(t, c.Update(-1), "time cannot go back")
	c.run(1)
	assert.Equal(t, []string{"before 10ms", "event", "update", "after running"}, c.ants[0].notes)
	assert.Len(t, memberErrors(t, c.Update(math.MaxInt64)), 1)
	assert.Len(t, c.ants[0].notes, 5, "an update that is refused has no result")
}

func TestAPanicInBeforeLosesNoEvent(t *testing.T) {
	c := newColony(t, compile(t, script{hear: func(c *context, e brain.Event) { c.Agent.note(e.Name) }}.task()), 1, options{
		Before: func(*ant, time.Duration) { panic("blind") },
	})
	require.NoError(t, c.Send(c.handles[0], "killed"))
	assert.Len(t, memberErrors(t, c.Update(tick)), 1)
	assert.Equal(t, []string{"killed"}, c.ants[0].notes)
}

func TestOneMembersPanicOrFaultIsReportedAndTheRestGoOn(t *testing.T) {
	odd := errors.New("odd")
	c := newColony(t, compile(t, script{
		start: func(c *context) { c.Agent.note("start") },
		end:   func(c *context) { c.Agent.note("end") },
		hear:  func(_ *context, e brain.Event) { panic(e.Name) },
		update: func(c *context) {
			switch id := c.Agent.id; {
			case c.Frame() > 1:
			case id == 3:
				c.Fault(odd)
			case id == 63 || id >= 130:
				panic(odd)
			}
			c.Agent.note("update")
		},
	}.task()), 140, options{Workers: 2})
	require.NoError(t, c.Send(c.handles[70], "deaf"))
	err := c.Update(tick)
	errs := memberErrors(t, err)
	require.Len(t, errs, 13)
	assert.Equal(t, &crowd.Error{Handle: c.handles[3], Err: &brain.Error{Path: "script", Err: odd}}, errs[0])
	assert.Equal(t, odd, errs[1].Panic)
	assert.ErrorIs(t, errs[1], odd)
	assert.Contains(t, string(errs[1].Stack), "frame_test.go")
	assert.Regexp(t, `^crowd: member 3#1: script: odd\ncrowd: member 63#1: panic: odd\ncrowd: member 70#1: panic: deaf\n(.*\n){7}crowd: and 3 more errors$`, err.Error())

	c.run(1)
	assert.Equal(t, []string{"start", "end", "start", "update"}, c.ants[63].notes)
	assert.Equal(t, []string{"start", "update", "update"}, c.ants[64].notes)
	assert.Equal(t, []string{"start", "end", "start", "update", "update"}, c.ants[70].notes)
}

func TestOneErrorTooManyIsShownAndNotCounted(t *testing.T) {
	c := newColony(t, compile(t, script{update: func(*context) { panic("odd") }}.task()), 11, options{})
	assert.Regexp(t, `\ncrowd: member 10#1: panic: odd$`, c.Update(tick).Error())
}

func TestAMissingAgentIsReportedAndItsTimeCarried(t *testing.T) {
	c := newColony(t, compile(t, script{update: func(c *context) { c.Agent.note(c.Now()) }}.task()), 2, options{})
	c.ants = c.ants[:1]
	errs := memberErrors(t, c.Update(tick))
	assert.Equal(t, c.handles[1], errs[0].Handle)
	c.ants = c.ants[:2]
	c.run(1)
	assert.Equal(t, []string{"20ms"}, c.ants[1].notes)
}

func TestAWorkerThatExitsDoesNotHangTheFrame(t *testing.T) {
	var met sync.WaitGroup
	met.Add(2)
	onHelper := func() bool {
		stack := make([]byte, 1<<16)
		return !bytes.Contains(stack[:runtime.Stack(stack, false)], []byte("testing.tRunner"))
	}
	c := newColony(t, compile(t, script{update: func(c *context) {
		if c.Agent.id%64 == 0 {
			met.Done()
			if met.Wait(); onHelper() {
				runtime.Goexit()
			}
		}
	}}.task()), 128, options{Workers: 2})
	assert.ErrorContains(t, c.Update(tick), "ended its goroutine")
}

func TestWritesToABoardApplyAtTheFramesEndInOrder(t *testing.T) {
	board := newBoard(t, rumour.Is(7), jobs)
	c := newColony(t, compile(t, script{update: func(c *context) {
		id := uint64(c.Agent.id)
		rumour.Set(c, id)
		brain.Push(c, jobs, id)
		c.Agent.acc = rumour.Get(c)
		if id == 5 {
			jobs.Edit(c, func(*[]uint64) { panic("clumsy") })
		}
	}}.task(), rumour, jobs), 300, options{Workers: 4})
	require.NoError(t, c.Share(board))
	require.EqualError(t, c.Update(tick), "crowd: member 5#1: panic: clumsy")
	assert.EqualValues(t, 7, c.ants[299].acc)
	assert.EqualValues(t, 299, rumour.Get(board))
	assert.Len(t, jobs.Get(board), 300)
	assert.True(t, slices.IsSorted(jobs.Get(board)))

	rumour.Set(c.brain(c.handles[0]), 1)
	assert.EqualValues(t, 1, rumour.Get(board), "between frames a write is not put off")
}

func TestEachMemberPopsTheStackAsItWas(t *testing.T) {
	rows := brain.NewSharedKey[[][]int]("rows")
	board := newBoard(t, rows.Is([][]int{{1}, {2}, {2}}))
	c := newColony(t, compile(t, script{update: func(c *context) {
		for range c.Agent.acc {
			if row, ok := brain.Pop(c, rows); ok {
				c.Agent.note(row)
				row[0] = -1
			}
			brain.Push(c, rows, []int{2 + c.Agent.id})
		}
	}}.task(), rows), 3, options{})
	require.NoError(t, c.Share(board))
	c.ants[0].acc, c.ants[1].acc = 1, 2
	c.run(1)
	assert.Equal(t, []string{"[2]", "[2]"}, c.ants[1].notes)
	assert.Equal(t, [][]int{{1}, {2}, {3}, {3}}, rows.Get(board))

	c.ants[0].acc, c.ants[1].acc, c.ants[2].acc = 0, 0, 6
	c.run(1)
	assert.Equal(t, []string{"[3]", "[3]", "[2]", "[1]"}, c.ants[2].notes)
}

type observer func(brain.Record)

func (o observer) Observe(r brain.Record) { o(r) }

func TestAMembersOwnBoardComesFirstAndItsObserverSeesTheWrite(t *testing.T) {
	world, squad := newBoard(t, rumour), newBoard(t, rumour)
	c := newColony(t, compile(t, script{update: func(c *context) { rumour.Set(c, uint64(10+c.Agent.id)) }}.task(), rumour), 2, options{})
	require.NoError(t, c.Share(world))
	mind := c.brain(c.handles[1])
	require.NoError(t, mind.Share(squad))
	var written []string
	mind.Observe(observer(func(r brain.Record) {
		if r.Kind == brain.Written {
			written = append(written, r.Text)
		}
	}))
	c.run(1)
	assert.Equal(t, []uint64{10, 11}, []uint64{rumour.Get(world), rumour.Get(squad)})
	assert.Equal(t, []string{"11"}, written)
}

func TestAnOwnVariableThatHidesABoardsIsAFault(t *testing.T) {
	const hidden = `the key "rumour" is each agent's own, and hides the one on a board`
	forgetful := compile(t, noting("gossip"), brain.NewKey[uint64]("rumour"))
	c := newColony(t, forgetful, 2, options{})
	require.ErrorContains(t, c.Share(newBoard(t, rumour)), hidden)
	_, err := c.Reload(compile(t, noting("gossip"), rumour))
	require.NoError(t, err)
	_, err = c.Reload(forgetful)
	require.ErrorContains(t, err, hidden)
	c.run(1)
}

func TestASteadyFrameDoesNotAllocate(t *testing.T) {
	for _, workers := range []int{1, 4} {
		var c *colony
		born := func(h crowd.Handle) { c.handles[h.Index()] = h }
		c = newColony(t, compile(t, script{update: func(ctx *context) {
			crowd.Send(ctx, c.handles[ctx.Agent.id/2], "hello")
			rumour.Set(ctx, rumour.Get(ctx)+1000)
			rumour.Edit(ctx, func(r *uint64) { *r++ })
			brain.Pop(ctx, jobs)
			run.Of(ctx).Spend(0, true)
			if ctx.Agent.id == 100 {
				brain.Push(ctx, jobs, 1000)
				crowd.Remove(ctx, crowd.Self(ctx), nil)
				crowd.Spawn(ctx, 1, born)
			}
		}}.task(), rumour, jobs), 500, options{Workers: workers, Expansions: 100})
		require.NoError(t, c.Share(newBoard(t, rumour, jobs)))
		require.NoError(t, c.SetInterval(c.handles[499], 3))
		c.run(200)
		assert.Zero(t, testing.AllocsPerRun(50, func() { c.run(1) }), "%d workers", workers)
		assert.Equal(t, "100#252", c.handles[100].String())
	}
}
