package value

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCloneCopiesDeeplyAndAssignDoesNot(t *testing.T) {
	of, from := For[[]int](), []int{1}
	clone, err := of.Clone(unsafe.Pointer(&from))
	require.NoError(t, err)
	var assigned []int
	of.Assign(unsafe.Pointer(&assigned), unsafe.Pointer(&from))
	from[0] = 2
	assert.Equal(t, []int{1}, Box[[]int](clone))
	assert.Equal(t, []int{2}, assigned)

	var to *int
	pointer := &from[0]
	For[*int]().Assign(unsafe.Pointer(&to), unsafe.Pointer(&pointer))
	assert.Same(t, pointer, to)

	cycle := []any{nil}
	cycle[0] = cycle
	_, err = For[[]any]().Clone(unsafe.Pointer(&cycle))
	assert.ErrorIs(t, err, ErrTooDeep)
}

func TestAStackOfAnyTypeGrowsAndLetsGoOfWhatIsCutOff(t *testing.T) {
	var stack []string
	of, p := For[[]string](), unsafe.Pointer(&stack)
	for _, item := range []string{"a", "b", "c"} {
		*(*string)(of.Extend(p)) = item
	}
	assert.Equal(t, 3, Length(p))
	assert.Equal(t, "b", *(*string)(of.Item(p, 1)))
	whole := stack
	of.Truncate(p, 1)
	of.Truncate(p, 2)
	assert.Equal(t, []string{"a"}, stack)
	assert.Equal(t, []string{"a", "", ""}, whole)

	assert.Same(t, For[string](), of.Items())
	assert.Nil(t, For[[1]string]().Items())
}

func TestItemsOfNoSizeCanBeStacked(t *testing.T) {
	var stack []struct{}
	assert.NotNil(t, For[[]struct{}]().Extend(unsafe.Pointer(&stack)))
	assert.Len(t, stack, 1)
}

func TestZeroKeepsNoArrayForReuse(t *testing.T) {
	type buffer struct {
		items []int `wits:"reuse"`
	}
	b := buffer{[]int{1}}
	For[buffer]().Zero(unsafe.Pointer(&b))
	assert.Nil(t, b.items)
}
