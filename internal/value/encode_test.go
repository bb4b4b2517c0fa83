package value

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/internal/document"
)

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, got := drawEverything(t), drawEverything(t)
		text, err := encode(want, nil)
		require.Nil(t, err)
		require.Nil(t, decode(t, text, &got))
		assert.Nil(t, For[everything]().DiffReferences(at(&want), at(&got)))
		again, _ := encode(got, nil)
		assert.Equal(t, text, again)
	})
}

func TestForm(t *testing.T) {
	template := everything{table: []int{1}, hook: func() {}}
	text, err := encode(everything{
		huge: math.MaxUint64, path: []point{}, stock: map[string][]int{"b": nil, "a": {1}},
		byID: map[int]string{10: "x", -2: "y"}, threat: map[*enemy]float64{enemies[2]: 1, enemies[1]: 2},
		target: enemies[1], held: point{1, 2}, table: template.table, hook: template.hook,
	}, &template)
	require.Nil(t, err)
	assert.Equal(t, `{"flag":false,"small":0,"medium":0,"rune":0,"big":0,"huge":{"$int":"18446744073709551615"},`+
		`"single":0,"double":0,"wave":[0,0],"name":"","corners":[{"X":0,"y":0},{"X":0,"y":0}],"path":[],"grid":null,`+
		`"stock":{"a":[1],"b":null},"byPlace":null,"byID":[[-2,"y"],[10,"x"]],"threat":[[1,2],[2,1]],"target":1,`+
		`"held":{"point":{"X":1,"y":2}},"spare":[]}`, text)
}

func TestWhatCannotBeSaved(t *testing.T) {
	for want, v := range map[string]everything{
		".held: type *int is held in an interface":    {held: new(int)},
		`.held["k"][0]: type value.enemy is held`:     {held: map[string]any{"k": []any{enemy{}}}},
		`.target: codec "enemy": dead`:                {target: &enemy{-1}},
		`.threat[key]: codec "enemy": dead`:           {threat: map[*enemy]float64{{-1}: 0}},
		".byPlace[{NaN 0}]: two keys are saved alike": {byPlace: map[point]bool{{X: math.NaN()}: true, {X: math.NaN()}: false}},
	} {
		_, err := encode(v, nil)
		requireError(t, err, want)
	}
	_, err := encode(struct{ done chan int }{make(chan int)}, nil)
	requireError(t, err, ".done: this chan int is a reference; pass a codec")
}

type step struct {
	count int
	cost  *point `wits:"shared"`
	do    func() int
}

type recipe struct {
	steps []step
	named map[string]step
	hooks []func() int
}

func one() int { return 1 }
func two() int { return 2 }

func TestSettingsInCollectionsComeFromTheDefinitionOrAreRefused(t *testing.T) {
	fresh := func() *recipe {
		return &recipe{[]step{{do: one}, {do: two, cost: &point{X: 5}}}, map[string]step{"a": {do: two}}, []func() int{one}}
	}
	v := fresh()
	v.steps[1].count = 7
	text, err := encode(*v, fresh())
	require.Nil(t, err)
	got := fresh()
	require.Nil(t, decode(t, text, got))
	assert.Equal(t, []any{7, 5.0, 2, 2, 1}, []any{got.steps[1].count, got.steps[1].cost.X, got.steps[1].do(), got.named["a"].do(), got.hooks[0]()})
	requireError(t, decode(t, text, new(recipe)), ".hooks[0]: the definition has no func() int in this place")

	v.steps = v.steps[1:]
	_, err = encode(*v, fresh())
	requireError(t, err, ".steps[0].cost: this *value.point is a setting")
	_, err = encode(recipe{hooks: []func() int{one, two}}, fresh())
	requireError(t, err, ".hooks[1]: this func() int is a setting")
}

//go:noinline
func giving(n int) func() int { return func() int { return n } }

func TestClosuresOfOneFunctionAreToldApart(t *testing.T) {
	type hooks struct {
		before func() int
		after  [1]any `wits:"shared"`
	}
	type step struct {
		hooks hooks
		count int
	}
	type script struct {
		queue []func() int
		steps []step
	}
	first, second := giving(1), giving(2)
	fresh := script{[]func() int{first, second}, []step{{hooks{first, [1]any{second}}, 1}}}
	var v script
	require.NoError(t, For[script]().Copy(at(&v), at(&fresh)))
	_, err := encode(v, &fresh)
	require.Nil(t, err, "nothing has moved")

	v.steps[0].hooks.after[0] = first
	_, err = encode(v, &fresh)
	requireError(t, err, ".steps[0].hooks: this value.hooks is a setting")
	v.queue = v.queue[1:]
	_, err = encode(v, &fresh)
	requireError(t, err, ".queue[0]: this func() int is a setting")
}

func TestBadDocuments(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                           "found a list, expected an object",
		`{}`:                           `field "flag" of value.everything is new`,
		`{"table":[]}`:                 `field "table" of value.everything is gone`,
		`{"flag":true,"flag":true}`:    ".flag: it is given twice",
		`{"small":128}`:                ".small: found 128, expected a whole number from -128 to 127",
		`{"medium":-1}`:                ".medium: found -1",
		`{"big":1.5}`:                  ".big: found 1.5",
		`{"single":1e39}`:              "too large for a float32",
		`{"name":null}`:                ".name: found null, expected a string",
		`{"wave":1}`:                   "expected a list",
		`{"wave":[1]}`:                 "found a list of 1, expected 2",
		`{"wave":[1,2,3]}`:             "more than 2",
		`{"corners":[{"X":"1"}]}`:      `.corners[0].X: found "1"`,
		`{"grid":[[1],3]}`:             ".grid[1]: found 3",
		`{"stock":[]}`:                 "expected an object",
		`{"stock":{"a":[],"a":[]}}`:    `.stock["a"]: it is given twice`,
		`{"byID":[1]}`:                 "not a list of a key and a value",
		`{"byID":[["a"]]}`:             ".byID[key]: found",
		`{"byID":[[1]]}`:               "has no value",
		`{"byID":[[1,2]]}`:             ".byID[1]: found 2",
		`{"byID":[[1,"a",2]]}`:         "more than a key and a value",
		`{"target":9}`:                 `.target: codec "enemy": no enemy 9`,
		`{"target":"x"}`:               `.target: found "x"`,
		`{"held":3}`:                   "a type's name as its one key",
		`{"held":{"ghost":3}}`:         `no codec is named "ghost"`,
		`{"held":{"int":true}}`:        "found true",
		`{"held":{"int":1,"uint8":2}}`: "a second key",
		`{"held":` + strings.Repeat(`{"[]any":[`, 60) + strings.Repeat(`]}`, 60) + `}`: "nests more than 100 deep",
	} {
		requireError(t, decode(t, text, new(everything)), want)
	}
	requireError(t, decode(t, `1`, new(*int)), "pass the codec that saved it")
	requireError(t, decode(t, `{"int":1}`, new(fmt.Stringer)), "int does not implement fmt.Stringer")
	requireError(t, decode(t, `[[{"[]int":[]},1]]`, new(map[any]int)), "a key holds a slice or a map")
}

func TestLenientDecodingKeepsWhatItCanWithinABudget(t *testing.T) {
	d, err := document.ParseJSON([]byte(`[{"X":1,"z":[3]},{"X":2}]`))
	require.NoError(t, err)
	got := []point{{y: 9}}
	decoder := Decoder{Lenient: true, Budget: Budget(d)}
	require.Nil(t, decoder.Decode(d.Read(), For[[]point](), at(&got)))
	assert.Equal(t, []point{{1, 9}, {2, 0}}, got)
	assert.Equal(t, []string{`field "z" of value.point is gone`, `field "y" of value.point is new`}, decoder.Changed)

	d, err = document.ParseJSON([]byte(`{"other":1}`))
	require.NoError(t, err)
	requireError(t, decoder.Decode(d.Read(), For[point](), at(new(point))), "no field in common")

	d, err = document.ParseJSON([]byte("[" + strings.Repeat("{},", 1000) + "{}]"))
	require.NoError(t, err)
	var vast []struct{ cells [1 << 16]byte }
	decoder.Budget = Budget(d)
	requireError(t, decoder.Decode(d.Read(), Of(reflect.TypeOf(vast)), at(&vast)), "far more memory")
	assert.Less(t, len(vast)*len(vast[0].cells), 2<<20)
}

func TestCodecsThatClash(t *testing.T) {
	require.NoError(t, append(testCodecs[:2:2], testCodecs[0]).Check())
	require.ErrorContains(t, Codecs{testCodecs[0], {Name: "place", Type: For[point]()}}.Check(), "both for value.point")
	require.ErrorContains(t, Codecs{{Name: "int", Type: For[point]()}}.Check(), `the name "int" is given to both`)
}

func TestCodecsThatLoseTheValue(t *testing.T) {
	same := func(p point) (point, error) { return p, nil }
	e := Encoder{Out: new(document.Writer), Codecs: Codecs{
		Convert("loop", same, same),
		Convert("none", func(*enemy) ([]int, error) { return nil, nil }, func([]int) (*enemy, error) { return enemies[0], nil }),
	}}
	require.ErrorIs(t, e.Encode(For[point](), at(new(point)), nil), ErrTooDeep)
	requireError(t, e.Encode(For[*enemy](), at(&enemies[0]), nil), "gave nil for a value that is not")
}

func FuzzDecode(f *testing.F) {
	seed, _ := encode(everything{grid: [][]byte{{1}}, byID: map[int]string{1: "a"}, held: []any{point{}, enemies[0]}}, nil)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := document.ParseJSON([]byte(text))
		if err != nil {
			return
		}
		var v, copied everything
		decoder := Decoder{Codecs: testCodecs, Budget: Budget(d), Lenient: true}
		if decoder.Decode(d.Read(), For[everything](), at(&v)) == nil {
			require.NoError(t, For[everything]().Copy(at(&copied), at(&v)))
			assert.Equal(t, hashOf(v), hashOf(copied))
		}
	})
}
