package debugger

import (
	"fmt"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
		"[1,2]": []int{1, 2}, "::1": netip.IPv6Loopback(),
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
		{"[1 2]", reflect.TypeFor[[]int](), "as JSON"},
		{"here", reflect.TypeFor[netip.Addr](), "is not a value of type netip.Addr: "},
		{"{}", reflect.TypeFor[*vec](), "cannot be typed in"},
		{"x", reflect.TypeFor[fmt.Stringer](), "a value of type fmt.Stringer cannot be typed in"},
	} {
		_, err := parse(c.text, c.to)
		assert.ErrorContains(t, err, c.want)
	}
}
