package erased_test

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

func TestAnErasedNodeReachesTheAgentAndItsOwnSlot(t *testing.T) {
	agent, counts := new(entity), []int{}
	root := erased.BuildFunc(func(b *erased.Builder) erased.Node {
		count := run.ReserveFor[int](run.DraftOf(b), run.Lasting, "count")
		return erased.Instant(b, "count", func(c *erased.Context) {
			assert.Equal(t, unsafe.Pointer(agent), erased.Pointer(c))
			assert.Same(t, agent, erased.TypedContext[*entity](c).Agent)
			assert.Same(t, c, erased.ContextOf(run.Of(c)))
			*count.In(run.Of(c))++
			counts = append(counts, *count.In(run.Of(c)))
		}, brain.Param{Name: "by", Value: "1"})
	})
	def, err := brain.Compile(erased.TypedBehaviours[*entity]([]erased.Behaviour{root})[0])
	require.NoError(t, err)
	assert.Equal(t, "count", def.Outline().Nodes[0].Kind)
	assert.Equal(t, []brain.Param{{Name: "by", Value: "1"}}, def.Outline().Nodes[0].Params)

	first, second := def.New(1), def.New(1)
	for _, mind := range []*brain.Brain[*entity]{first, first, second} {
		status, err := mind.Update(agent, 0)
		require.NoError(t, err)
		assert.Equal(t, brain.Success, status)
	}
	assert.Equal(t, []int{1, 2, 1}, counts)
}

func TestErasingHidesNoMistakeAndAddsNoDepth(t *testing.T) {
	var missing *bt.ParallelBehaviour[*entity]
	_, err := brain.Compile(bt.Sequence[*entity](missing, erased.TypedCondition[*entity](erased.Condition{})))
	require.ErrorContains(t, err, "the behaviour is nil")
	require.ErrorContains(t, err, "the condition is missing")

	deep := bt.Wait[*entity](0)
	for range 333 {
		deep = bt.Succeed(brain.Named("n", brain.Commit(deep)))
	}
	_, err = brain.Compile(deep)
	require.NoError(t, err)
	_, err = brain.Compile(bt.Succeed(deep))
	assert.ErrorContains(t, err, "more than 1000 deep")
}
