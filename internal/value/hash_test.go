package value

import (
	"math"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestHashIsFrozen(t *testing.T) {
	v := everything{small: -1, single: 0.5, name: "a longer name", path: []point{{1, 2}}, byID: map[int]string{1: "a", 2: "b"}, held: 3}
	assert.Equal(t, uint64(0xd2ae6e26be18816a), hashOf(v))
	assert.Equal(t, hashOf(int64(-5)), hashOf(int32(-5)), "the size of an int must not matter")
}

func TestHashAndDiffAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, other := drawEverything(t), drawEverything(t)
		b := a
		f := rapid.SampledFrom(For[everything]().fields).Draw(t, "field")
		f.Assign(unsafe.Add(at(&b), f.offset), unsafe.Add(at(&other), f.offset))
		assert.Equal(t, hashOf(a) == hashOf(b), diffOf(a, b) == nil)
	})
}

func TestWhatDoesNotCount(t *testing.T) {
	a := everything{double: math.NaN(), target: enemies[0], byPlace: map[point]bool{{X: math.NaN()}: true}}
	b := a
	b.double, b.target, b.spare, b.table, b.hook = math.Float64frombits(0xfff8000000000001), enemies[1], []string{}, []int{1}, func() {}
	assert.Equal(t, hashOf(a), hashOf(b))
	assert.Nil(t, diffOf(a, b))
	assert.Equal(t, ".target", For[everything]().DiffReferences(at(&a), at(&b)).Field)

	x, y := map[*enemy]int{enemies[0]: 1}, map[*enemy]int{enemies[1]: 1}
	assert.Nil(t, diffOf(x, y))
	assert.Equal(t, "absent", For[map[*enemy]int]().DiffReferences(at(&x), at(&y)).B)
}

func TestHashAllocatesOnlyForMaps(t *testing.T) {
	v := &everything{name: "x", grid: [][]byte{{1}}, held: []any{point{1, 2}, enemies[0]}}
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var h Hash
		h.Value(For[everything](), at(v))
	}))
}

func TestDiffNamesTheField(t *testing.T) {
	for _, c := range []struct {
		a, b everything
		want Difference
	}{
		{everything{}, everything{double: math.Copysign(0, -1)}, Difference{".double", "0", "-0"}},
		{everything{name: "a"}, everything{name: "b", held: 1}, Difference{".name", `"a"`, `"b"`}},
		{everything{wave: 1i}, everything{}, Difference{".wave", "(0+1i)", "(0+0i)"}},
		{everything{path: []point{{}, {y: 1}}}, everything{path: []point{{}, {}}}, Difference{".path[1].y", "1", "0"}},
		{everything{path: []point{{}}}, everything{path: []point{}}, Difference{".path", "length 1", "length 0"}},
		{everything{}, everything{path: []point{}}, Difference{".path", "nil", "length 0"}},
		{everything{stock: map[string][]int{"a": {1}}}, everything{stock: map[string][]int{"a": {2}}}, Difference{`.stock["a"][0]`, "1", "2"}},
		{everything{byID: map[int]string{2: "a"}}, everything{byID: map[int]string{1: "b", 2: "a"}}, Difference{".byID[1]", "absent", `"b"`}},
		{everything{byPlace: map[point]bool{{1, 2}: true}}, everything{byPlace: map[point]bool{}}, Difference{".byPlace[{1 2}]", "true", "absent"}},
		{everything{held: 1}, everything{held: point{}}, Difference{".held", "int 1", "value.point {...}"}},
		{everything{held: point{X: 1}}, everything{held: point{}}, Difference{".held.X", "1", "0"}},
		{everything{held: 1}, everything{}, Difference{".held", "1", "nil"}},
	} {
		assert.Equal(t, &c.want, diffOf(c.a, c.b))
		assert.NotEqual(t, hashOf(c.a), hashOf(c.b), c.want.Field)
	}
}
