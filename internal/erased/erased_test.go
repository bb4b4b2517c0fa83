package erased_test

import (
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/utility"
)

type entity struct {
	small int8
	name  string
	world *[2]int
}

func TestEveryCallbackGetsTheAgentWhateverItsType(t *testing.T) {
	t.Run("pointer", func(t *testing.T) { getsTheAgent(t, &entity{}) })
	t.Run("struct", func(t *testing.T) { getsTheAgent(t, entity{7, "orc", new([2]int)}) })
}

// checker is a node of the game's own, whose Check is given a Context of no brain.
type checker[A any] func(A)

func (saw checker[A]) Build(*brain.Builder[A]) brain.Node[A] {
	return brain.Node[A]{
		Update: func(*brain.Context[A]) brain.Status { return brain.Running },
		Check:  func(c *brain.Context[A]) error { saw(c.Agent); return nil },
	}
}

func getsTheAgent[A comparable](t *testing.T, agent A) {
	got := map[string]A{}
	saw := func(who string, a A) bool {
		runtime.GC()
		got[who] = a
		return true
	}
	is := func(who string) brain.Condition[A] { return brain.If(who, func(a A) bool { return saw(who, a) }) }
	do := func(who string) func(*brain.Context[A]) { return func(c *brain.Context[A]) { saw(who, c.Agent) } }
	idle := checker[A](func(a A) { saw("check", a) })

	domain := goap.NewDomain[A]()
	done := domain.Bool("done").Sense(func(a A) bool { return !saw("sensor", a) })
	domain.Action("work").Gives(done.Set()).If(is("usable")).Runs(idle)
	input := utility.Consider("input", func(a A) float64 { saw("input", a); return 1 })
	busy := fsm.NewState("busy", bt.Sequence(is("leaf"), brain.Do("effect", do("effect")), utility.Reasoner(
		utility.NewOption("plan", goap.Planner(domain, domain.Goal("finish", done.True())), input),
	))).OnEnter(do("hook"))
	first := fsm.NewState[A]("first", nil)
	first.When(is("guard")).GoTo(busy)

	def, err := brain.Compile(fsm.New(first, busy))
	require.NoError(t, err)
	mind := def.New(1)
	_, err = mind.Update(agent, time.Second)
	require.NoError(t, err)
	save, err := mind.Save()
	require.NoError(t, err)
	require.NoError(t, mind.Load(save))

	var nobody A
	assert.Equal(t, map[string]A{
		"guard": agent, "hook": agent, "leaf": agent, "effect": agent, "input": agent, "sensor": agent, "usable": agent, "check": nobody,
	}, got)
}

func TestConvertingBackAndForthAddsNothing(t *testing.T) {
	inner := bt.Wait[erased.Agent](time.Second)
	assert.Equal(t, erased.BehaviourOf(inner), erased.BehaviourOf(erased.TypedBehaviour[*entity](erased.BehaviourOf(inner))))
	assert.Nil(t, erased.BehaviourOf[*entity](nil))
	assert.Nil(t, erased.OfAgent[*entity, int](nil))
	assert.Nil(t, erased.OfContext[*entity, int](nil))
}

func TestAKeyKeepsItsNameAndType(t *testing.T) {
	path := brain.NewKey[[]int]("path")
	for _, key := range []erased.Key{erased.KeyOf(path), erased.KeyIn(path)} {
		assert.Equal(t, "path", key.String())
		assert.Equal(t, "path", key.Stack().String())
		assert.Equal(t, "[]int", key.Type().String())
	}
	assert.Nil(t, erased.KeyOf(brain.Key[int]{}).Key)
}

func TestNothingConvertsToThatOfAnotherType(t *testing.T) {
	others := carriers[entity, string]()
	for i, mine := range carriers[*entity, int]() {
		assert.False(t, mine.ConvertibleTo(others[i]), "%v", mine)
	}
	assert.False(t, reflect.TypeFor[brain.Slot[entity, int]]().ConvertibleTo(reflect.TypeFor[brain.Slot[entity, string]]()))
}

// carriers returns the types that hold code for an A, or the place of a T, with that type erased.
func carriers[A any, T comparable]() []reflect.Type {
	return []reflect.Type{
		reflect.TypeFor[brain.Key[T]](), reflect.TypeFor[brain.Slot[A, int]](), reflect.TypeFor[brain.Condition[A]](),
		reflect.TypeFor[brain.Builder[A]](), reflect.TypeFor[brain.Definition[A]](), reflect.TypeOf(brain.Do[A]("", nil)),
		reflect.TypeOf(bt.Wait[A](0)), reflect.TypeFor[bt.ParallelBehaviour[A]](), reflect.TypeFor[bt.InterruptBehaviour[A]](),
		reflect.TypeFor[fsm.State[A]](), reflect.TypeFor[fsm.Transition[A]](),
		reflect.TypeFor[utility.Option[A]](), reflect.TypeFor[utility.Consideration[A]](),
		reflect.TypeFor[goap.Domain[A]](), reflect.TypeFor[goap.Action[A]](), reflect.TypeFor[goap.Goal[A]](), reflect.TypeFor[goap.Bool[A]](),
	}
}
