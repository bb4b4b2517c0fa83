package fsm_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
)

type biped struct {
	steps   int
	landing func(*brain.Context[*biped])
}

// gait puts one foot down on each step.
func gait() *fsm.Machine[*biped] {
	left, right := fsm.NewState[*biped]("left", nil), fsm.NewState[*biped]("right", nil)
	land := func(c *brain.Context[*biped]) {
		if c.Agent.steps++; c.Agent.landing != nil {
			c.Agent.landing(c)
		}
	}
	left.On("step").GoTo(right).Do(land)
	right.On("step").GoTo(left).Do(land)
	return fsm.New(left, right)
}

func ExampleMachine_signal() {
	def, err := brain.Compile(gait())
	if err != nil {
		panic(err)
	}
	mind, walker := def.New(1), new(biped)

	step := brain.NewSignal("step")
	for range 3 {
		if err := mind.SendSignal(walker, step); err != nil {
			panic(err)
		}
	}
	fmt.Println(step, walker.steps, mind.Running("right"))
	// Output: step 3 true
}

var stepSignal = brain.NewSignal("step")

// walking returns a brain that has started, on its left foot.
func walking(t *testing.T, root brain.Behaviour[*biped]) *brain.Brain[*biped] {
	def, err := brain.Compile(root)
	require.NoError(t, err)
	mind := def.New(1)
	require.NoError(t, mind.Start(new(biped)))
	return mind
}

func TestASignalAllocatesNothing(t *testing.T) {
	mind, walker := walking(t, gait()), new(biped)
	assert.Zero(t, testing.AllocsPerRun(9, func() { _ = mind.SendSignal(walker, stepSignal) }))
	assert.Equal(t, 10, walker.steps)
}

func TestASignalOutlastsAReload(t *testing.T) {
	mind, walker := walking(t, gait()), new(biped)
	require.NoError(t, mind.SendSignal(walker, stepSignal))
	_, err := mind.Reload(walker, walking(t, gait()).Definition())
	require.NoError(t, err)
	require.NoError(t, mind.SendSignal(walker, stepSignal))
	assert.True(t, mind.Running("left"))
	assert.Equal(t, 2, walker.steps)
}

func TestASignalFromACallbackIsQueued(t *testing.T) {
	mind, walker := walking(t, gait()), new(biped)
	var calls []string
	walker.landing = func(c *brain.Context[*biped]) {
		if walker.steps == 1 {
			require.NoError(t, mind.SendSignal(walker, stepSignal))
		}
		calls = append(calls, fmt.Sprint(c.Event().Name, walker.steps))
	}
	require.NoError(t, mind.SendSignal(walker, stepSignal))
	assert.Equal(t, []string{"step1", "step2"}, calls)
}

func TestASignalReportsFaultsAndSurvivesAPanic(t *testing.T) {
	mind, walker := walking(t, gait()), new(biped)
	walker.landing = func(c *brain.Context[*biped]) { c.Fault(assert.AnError) }
	require.ErrorIs(t, mind.SendSignal(walker, stepSignal), assert.AnError)

	walker.landing = func(*brain.Context[*biped]) { panic("tripped") }
	assert.PanicsWithValue(t, "tripped", func() { _ = mind.SendSignal(walker, stepSignal) })
	require.ErrorIs(t, mind.SendSignal(walker, stepSignal), brain.ErrPanicked)
	walker.landing = nil
	require.NoError(t, mind.Stop(walker))
	require.NoError(t, mind.SendSignal(walker, stepSignal))
	assert.True(t, mind.Running("right"))
}

func TestASignalNeedsANameAndABrain(t *testing.T) {
	idle, alert := fsm.NewState[*biped]("idle", nil), fsm.NewState[*biped]("alert", nil)
	idle.On("*").GoTo(alert)
	mind := walking(t, fsm.New(idle, alert))
	for _, nameless := range []brain.Signal{{}, brain.NewSignal("")} {
		require.ErrorContains(t, mind.SendSignal(nil, nameless), "the event has no name")
	}
	assert.True(t, mind.Running("idle"))
	assert.ErrorContains(t, new(brain.Brain[*biped]).SendSignal(nil, stepSignal), "no definition")
}

// deafened is a machine in a node that lets it hear nothing.
type deafened struct{ brain.Behaviour[*biped] }

func (d deafened) Build(b *brain.Builder[*biped]) brain.Node[*biped] {
	n := b.Inline(d.Behaviour)
	n.Hear = func(*brain.Context[*biped], brain.Event) bool { return false }
	return n
}

func TestASignalGoesThroughANodeThatWrapsTheMachine(t *testing.T) {
	mind, walker := walking(t, deafened{gait()}), new(biped)
	for range 2 {
		_, err := mind.Update(walker, 1)
		require.NoError(t, err)
		require.NoError(t, mind.SendSignal(walker, stepSignal))
	}
	assert.Zero(t, walker.steps)
}
