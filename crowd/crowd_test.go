package crowd_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

// ant is the agent of these tests. It is the examples', since each type of agent
// costs time to compile.
type ant = Zombie

func (a *ant) note(parts ...any) { a.notes = append(a.notes, fmt.Sprint(parts...)) }

type (
	context   = brain.Context[*ant]
	behaviour = brain.Behaviour[*ant]
	options   = crowd.Options[*ant]
)

const tick = 10 * time.Millisecond

// script is a task that runs for ever, and calls whichever functions it has.
type script struct {
	start, update, end func(*context)
	hear               func(*context, brain.Event)
}

func call(f func(*context), c *context) {
	if f != nil {
		f(c)
	}
}

func (s *script) Start(c *context)               { call(s.start, c) }
func (s *script) End(c *context, _ brain.Status) { call(s.end, c) }
func (s *script) Update(c *context) brain.Status { call(s.update, c); return brain.Running }

func (s *script) Hear(c *context, e brain.Event) bool {
	if s.hear != nil {
		s.hear(c, e)
	}
	return true
}

func (s script) task() behaviour { return brain.Task("script", &s) }

// colony is a crowd and its agents.
type colony struct {
	*crowd.Crowd[*ant]
	t       require.TestingT
	ants    []ant
	handles []crowd.Handle // of the first members
}

func compile(t require.TestingT, root behaviour, variables ...brain.Variable) *brain.Definition[*ant] {
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def
}

func newColony(t require.TestingT, def *brain.Definition[*ant], n int, o options) *colony {
	c := &colony{t: t}
	var err error
	c.Crowd, err = crowd.New(def, func(h crowd.Handle) *ant { return &c.ants[h.Index()] }, o)
	require.NoError(t, err)
	for range n {
		c.handles = append(c.handles, c.spawn())
	}
	return c
}

func (c *colony) spawn() crowd.Handle {
	h, err := c.Spawn(uint64(c.Len()))
	require.NoError(c.t, err)
	c.born(h)
	return h
}

func (c *colony) born(h crowd.Handle) {
	if h.Index() == len(c.ants) {
		c.ants = append(c.ants, ant{})
	}
	c.ants[h.Index()] = ant{id: h.Index()}
}

func (c *colony) run(frames int) {
	for range frames {
		if err := c.Update(tick); err != nil {
			require.NoError(c.t, err)
		}
	}
}

func (c *colony) brain(h crowd.Handle) *brain.Brain[*ant] {
	mind, err := c.Brain(h)
	require.NoError(c.t, err)
	return mind
}

func (c *colony) checksum() uint64 {
	sum, err := c.Checksum()
	require.NoError(c.t, err)
	return sum
}

func (c *colony) members() []crowd.Handle { return slices.Collect(c.All()) }

func memberErrors(t *testing.T, err error) crowd.Errors {
	t.Helper()
	var errs crowd.Errors
	require.ErrorAs(t, err, &errs)
	return errs
}

func newBoard(t require.TestingT, variables ...brain.Variable) *brain.Board {
	board, err := brain.NewBoard(variables...)
	require.NoError(t, err)
	return board
}

func TestNewReportsEveryMistake(t *testing.T) {
	for _, def := range []*brain.Definition[*ant]{nil, {}} {
		_, err := crowd.New(def, nil, options{Workers: -1, Expansions: -2})
		for _, want := range []string{"the definition is nil or zero", "agents is nil", "Workers is -1", "Expansions is -2"} {
			assert.ErrorContains(t, err, want)
		}
	}
}

// everyMethod calls each method that a callback must not.
func everyMethod(c *crowd.Crowd[*ant], h crowd.Handle) []error {
	second := func(_ any, err error) error { return err }
	return []error{
		second(c.Spawn(1)), c.Remove(h), second(c.Brain(h)), c.SetInterval(h, 2), c.Share(), c.Update(0), second(c.Reload(c.Definition())),
		c.Snapshot(new(crowd.Snapshot)), c.Restore(nil), second(c.Checksum()), second(c.Save()), c.Load(crowd.Save{}), second(c.Migrate(crowd.Save{})),
		second(c.SaveMember(h)), c.Drop(h),
	}
}

func TestTheZeroCrowdSaysHowToMakeOne(t *testing.T) {
	for _, err := range everyMethod(new(crowd.Crowd[*ant]), 0) {
		assert.ErrorContains(t, err, "crowd.New")
	}
}

func TestCallbacksOnAnyWorkerAreRefusedTheCrowdsMethods(t *testing.T) {
	var c *colony
	meddle := func(ctx *context) {
		for _, err := range everyMethod(c.Crowd, crowd.Self(ctx)) {
			if errors.Is(err, crowd.ErrBusy) && c.Has(crowd.Self(ctx)) {
				ctx.Agent.acc++
			}
		}
	}
	c = newColony(t, compile(t, script{update: meddle, end: meddle}.task()), 200, options{Workers: 3})
	c.run(1)
	require.NoError(t, c.Remove(c.handles[0]))
	assert.EqualValues(t, 30, c.ants[0].acc)
	assert.EqualValues(t, 15, c.ants[199].acc)
}

func TestACallToOneBrainCannotHaveTheGroundTakenFromUnderIt(t *testing.T) {
	var c *colony
	var snapshot crowd.Snapshot
	c = newColony(t, compile(t, script{hear: func(ctx *context, _ brain.Event) {
		assert.ErrorIs(t, c.Remove(c.handles[0]), crowd.ErrBusy)
		assert.ErrorIs(t, c.Restore(&snapshot), brain.ErrBusy)
		crowd.Remove(ctx, c.handles[0], nil)
		assert.ErrorIs(t, c.Update(0), crowd.ErrBusy)
	}}.task()), 1, options{})
	require.NoError(t, c.Snapshot(&snapshot))
	require.NoError(t, c.brain(c.handles[0]).Send(&c.ants[0], "poke"))
	assert.Equal(t, 1, c.Len())
}
