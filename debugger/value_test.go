package debugger

import (
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/wits/wits/internal/seeded"
)

type vec struct{ X, Y float64 }

func TestGuess(t *testing.T) {
	for text, want := range map[string]any{"3": 3, "3.0": 3.0, "true": true, `"3"`: "3", "left": "left", "nan": "nan"} {
		assert.Equal(t, want, parseUntyped(text))
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]any{
		" 12 ": int8(12), "1.5s": 1500 * time.Millisecond, "a \"b\"": "a \"b\"", `{"x":1}`: vec{X: 1},
		"[1,2]": []int{1, 2}, "::1": netip.IPv6Loopback(), "2 seconds": 2 * time.Second, "1 Min 5 s": 65 * time.Second,
		"20 milliseconds": 20 * time.Millisecond, "(3, 4)": vec{3, 4}, "[big axe, bow]": []string{"big axe", "bow"}, `["a, b" c]`: []string{"a, b", "c"},
	} {
		got, err := parse(text, reflect.TypeOf(want))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	got, err := parse("4", reflect.TypeFor[any]())
	require.NoError(t, err)
	assert.Equal(t, 4, got)

	for _, c := range []struct {
		text string
		to   reflect.Type
		want string
	}{
		{"300", reflect.TypeFor[int8](), "write it as in 0"},
		{"null", reflect.TypeFor[int](), "write it as in 0"},
		{"2", reflect.TypeFor[time.Duration](), "as in 1.5s"},
		{`{"z":1}`, reflect.TypeFor[vec](), `as in {"X":0,"Y":0}`},
		{"[1 two]", reflect.TypeFor[[]int](), "as it is shown, or as JSON"},
		{"[1] [2]", reflect.TypeFor[[][]int](), "as it is shown"},
		{"[1,2,3]", reflect.TypeFor[[2]int](), "as in [0,0]"},
		{"{1}", reflect.TypeFor[struct{ hidden int }](), "as in {}"},
		{"1 2 s", reflect.TypeFor[time.Duration](), "as in 1.5s"},
		{strings.Repeat("a", 200) + "…", reflect.TypeFor[string](), "too long to be shown whole"},
		{"here", reflect.TypeFor[netip.Addr](), "is not a value of type netip.Addr: "},
		{"{}", reflect.TypeFor[*vec](), "cannot be typed in"},
		{"x", reflect.TypeFor[fmt.Stringer](), "a value of type fmt.Stringer cannot be typed in"},
	} {
		_, err := parse(c.text, c.to)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestWhatIsShownCanBeTyped(t *testing.T) {
	type sample struct {
		At    [2]float64
		Route []vec
		Waits []time.Duration
		Day   time.Weekday
		Armed bool
		Ammo  map[int8]uint16
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Make[sample]().Draw(t, "sample")
		want.Day = time.Weekday(uint(want.Day) % 7)
		got, err := parse(fmt.Sprint(want), reflect.TypeOf(want))
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprint(want), fmt.Sprint(got))
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`{map[a:[1 2]] ["x y" 3] 2 seconds}`)
	f.Fuzz(func(t *testing.T, text string) {
		type sample struct {
			M map[any][]int
			L []any
			D time.Duration
		}
		if got, err := parse(text, reflect.TypeFor[sample]()); err == nil {
			assert.IsType(t, sample{}, got)
		}
	})
}
