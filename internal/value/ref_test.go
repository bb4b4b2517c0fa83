package value

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIntsOfAnySize(t *testing.T) {
	small := [2]int16{0, 7}
	RefTo(&small[0]).SetInt(-3)
	assert.Equal(t, [2]int16{-3, 7}, small)
	assert.Equal(t, int64(-3), RefTo(&small[0]).Int())
	assert.Panics(t, func() { RefTo(new(string)).SetInt(1) })
}

func TestCloneCopiesDeeplyAndSetDoesNot(t *testing.T) {
	from := []int{1}
	clone, err := RefTo(&from).Clone()
	require.NoError(t, err)
	var assigned []int
	RefTo(&assigned).Set(RefTo(&from))
	from[0] = 2
	assert.Equal(t, []int{1}, clone.Box(Box[[]int]))
	assert.Equal(t, []int{2}, assigned)

	var to *int
	pointer := &from[0]
	RefTo(&to).Set(RefTo(&pointer))
	assert.Same(t, pointer, to)

	cycle := []any{nil}
	cycle[0] = cycle
	_, err = RefTo(&cycle).Clone()
	assert.ErrorIs(t, err, ErrTooDeep)
}

func TestAStackOfAnyTypeGrowsAndLetsGoOfWhatIsCutOff(t *testing.T) {
	var stack []string
	r := RefTo(&stack)
	for _, item := range []string{"a", "b", "c"} {
		*Pointer[string](r.Extend()) = item
	}
	assert.Equal(t, 3, r.Len())
	assert.Equal(t, "b", *Pointer[string](r.Item(1)))
	whole := stack
	r.Truncate(1)
	r.Truncate(2)
	assert.Equal(t, []string{"a"}, stack)
	assert.Equal(t, []string{"a", "", ""}, whole)

	assert.Same(t, For[string](), r.Type().Items())
	assert.Nil(t, For[[1]string]().Items())
}

func TestItemsOfNoSizeCanBeStacked(t *testing.T) {
	var stack []struct{}
	assert.False(t, RefTo(&stack).Extend().IsNil())
	assert.Len(t, stack, 1)
}

func TestZeroKeepsNoArrayForReuse(t *testing.T) {
	type buffer struct {
		items []int `wits:"reuse"`
	}
	b := buffer{[]int{1}}
	RefTo(&b).Zero()
	assert.Nil(t, b.items)
}

func TestARefCannotBeUsedAsAnotherType(t *testing.T) {
	number, text, list := RefTo(new(int)), RefTo(new(string)), RefTo(&[]int{1})
	for name, misuse := range map[string]func(){
		"pointer": func() { Pointer[string](number) },
		"set":     func() { number.Set(text) },
		"copy":    func() { _ = number.Copy(text) },
		"diff":    func() { number.Diff(text) },
		"length":  func() { text.Len() },
		"item":    func() { list.Item(1) },
		"field":   func() { number.Field(0) },
	} {
		assert.Panics(t, misuse, name)
	}
}
