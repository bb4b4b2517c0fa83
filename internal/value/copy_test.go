package value

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestCopyAndOverwriteGiveAnEqualValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src, old := drawEverything(t), drawEverything(t)
		var dst everything
		require.NoError(t, For[everything]().Copy(at(&dst), at(&old)))
		require.NoError(t, For[everything]().Overwrite(at(&dst), at(&src)))
		assert.Nil(t, For[everything]().DiffReferences(at(&src), at(&dst)))
		assert.Equal(t, hashOf(src), hashOf(dst))
	})
}

func TestCopyOwnsSlicesAndMapsOnly(t *testing.T) {
	src := everything{
		grid: [][]byte{{1}}, stock: map[string][]int{"a": {1}}, held: []int{1}, spare: []string{"a"},
		target: enemies[1], table: []int{1},
	}
	kept := [][]byte{{7}}
	dst := everything{grid: kept}
	require.NoError(t, For[everything]().Copy(at(&dst), at(&src)))
	src.grid[0][0], src.stock["a"][0], src.held.([]int)[0], src.spare[0], src.table[0] = 2, 2, 2, "b", 2
	assert.Equal(t, everything{
		grid: [][]byte{{1}}, stock: map[string][]int{"a": {1}}, held: []int{1}, spare: []string{"a"},
		target: enemies[1], table: []int{2},
	}, dst)
	assert.Same(t, enemies[1], dst.target)
	assert.Equal(t, [][]byte{{7}}, kept, "the game may still hold the old array")
}

func TestOverwriteDoesNotAllocateForSlices(t *testing.T) {
	src, dst := &everything{name: "x", grid: [][]byte{{1}, {2}}, held: 3, target: enemies[0]}, new(everything)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = For[everything]().Overwrite(at(dst), at(src)) }))
}

func TestAValueThatContainsItself(t *testing.T) {
	loop := selfContaining()
	var dst []any
	require.ErrorIs(t, For[[]any]().Copy(at(&dst), at(&loop)), ErrTooDeep)
	var h Hash
	h.Value(For[[]any](), at(&loop))
	require.ErrorIs(t, h.Err(), ErrTooDeep)
	assert.Equal(t, "too deep", diffOf(loop, loop).A)
	_, err := encode(loop, nil)
	require.ErrorIs(t, err, ErrTooDeep)
}

func TestClearKeepsOnlyReusedArrays(t *testing.T) {
	spare := []string{"a"}
	v := everything{name: "x", path: []point{{}}, spare: spare, table: []int{1}}
	For[everything]().Clear(at(&v))
	assert.Equal(t, everything{spare: []string{}}, v)
	assert.Equal(t, 1, cap(v.spare))
	assert.Equal(t, []string{""}, spare)
}

type marker int

type marked struct {
	other  int
	one    marker
	two    [2]marker
	list   []marker
	keyed  map[marker]marker
	absent map[int]marker
	shared marker `wits:"shared"`
}

func TestRewrite(t *testing.T) {
	v := marked{other: 1, absent: nil, shared: 1, list: []marker{1}, keyed: map[marker]marker{1: 2}}
	For[marked]().Rewrite(at(&v), For[marker](), func(p unsafe.Pointer) { *(*marker)(p) += 10 })
	assert.Equal(t, marked{other: 1, shared: 1, one: 10, two: [2]marker{10, 10}, list: []marker{11}, keyed: map[marker]marker{11: 12}}, v)
}

func TestFind(t *testing.T) {
	offsets, nested := For[marked]().Find(For[marker]())
	size := unsafe.Sizeof(marker(0))
	assert.Equal(t, []uintptr{size, 2 * size, 3 * size}, offsets)
	assert.True(t, nested)
}

func TestCheckTags(t *testing.T) {
	require.NoError(t, For[everything]().CheckTags())
	assert.ErrorContains(t, For[[]struct {
		n int `wits:"reuse"`
	}]().CheckTags(), `field n has the tag wits:"reuse"`)
}
