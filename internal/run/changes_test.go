package run

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/internal/value"
)

func TestChangesApplyInOrderWithoutAllocating(t *testing.T) {
	var list Changes
	var by State
	n, number := new(int), value.For[int]()
	add := func(by *State, x int) {
		spare := list.Spare(number)
		*value.Pointer[int](spare) = x
		list.Add(Change{By: by, Cell: value.RefTo(n), Value: spare, Apply: func(c *Change) { *value.Pointer[int](c.Cell) += *value.Pointer[int](c.Value) }})
	}
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		*n = 0
		add(&by, 1000)
		list.Add(Change{By: &by, Cell: value.RefTo(n), Apply: func(c *Change) { *value.Pointer[int](c.Cell) *= 2 }})
		add(&by, 3)
		for i := range list.Len() {
			list.Apply(i)
		}
		list.Reset()
	}))
	assert.Equal(t, 2003, *n)
}

func TestLatestFindsOnlyTheBrainsOwnChange(t *testing.T) {
	var list Changes
	var first, second State
	cell, other := value.RefTo(new(int)), value.RefTo(new(int))
	list.Add(Change{By: &first, Cell: other, Height: 1})
	list.Add(Change{By: &second, Cell: cell, Height: 2})
	list.Add(Change{By: &second, Cell: cell, Height: 3})
	assert.Equal(t, 3, list.Latest(&second, cell).Height)
	assert.Nil(t, list.Latest(&second, other))
	assert.Same(t, &first, list.By(0))
}

func TestResetLetsGoOfWhatSpareValuesReferTo(t *testing.T) {
	var list Changes
	spare := value.Pointer[*int](list.Spare(value.For[*int]()))
	*spare = new(int)
	list.Reset()
	assert.Nil(t, *spare)
}
