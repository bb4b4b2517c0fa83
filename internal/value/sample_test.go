package value

import (
	"errors"
	"math"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/internal/document"
)

type point struct{ X, y float64 }

type enemy struct{ id int }

var enemies = []*enemy{{0}, {1}, {2}}

var testCodecs = Codecs{
	{Name: "point", Type: For[point]()},
	Convert("enemy", func(e *enemy) (int, error) {
		if e.id < 0 {
			return 0, errors.New("dead")
		}
		return e.id, nil
	}, func(id int) (*enemy, error) {
		if id < 0 || id >= len(enemies) {
			return nil, errors.New("no enemy " + strconv.Itoa(id))
		}
		return enemies[id], nil
	}),
}

// everything has a field of every kind that can be saved.
type everything struct {
	flag    bool
	small   int8
	medium  uint16
	rune    int32
	big     int64
	huge    uint64
	single  float32
	double  float64
	wave    complex128
	name    string
	_       int
	corners [2]point
	path    []point
	grid    [][]byte
	stock   map[string][]int
	byPlace map[point]bool
	byID    map[int]string
	threat  map[*enemy]float64
	target  *enemy
	held    any
	spare   []string `wits:"reuse"`
	table   []int    `wits:"shared"`
	hook    func()
}

func drawEverything(t *rapid.T) everything {
	float := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.Inf(1), math.Copysign(0, -1)}))
	points := rapid.Custom(func(t *rapid.T) point { return point{float.Draw(t, "x"), float.Draw(t, "y")} })
	text := rapid.OneOf(rapid.String(), rapid.Just("\xff$"))
	e := everything{
		flag: rapid.Bool().Draw(t, "flag"), small: rapid.Int8().Draw(t, "small"), medium: rapid.Uint16().Draw(t, "medium"),
		rune: rapid.Int32().Draw(t, "rune"), big: rapid.Int64().Draw(t, "big"), huge: rapid.Uint64().Draw(t, "huge"),
		single: rapid.Float32().Draw(t, "single"), double: float.Draw(t, "double"),
		wave: complex(float.Draw(t, "re"), float.Draw(t, "im")), name: text.Draw(t, "name"),
		corners: [2]point{points.Draw(t, "a"), points.Draw(t, "b")},
	}
	if rapid.Bool().Draw(t, "filled") {
		e.path = rapid.SliceOf(points).Draw(t, "path")
		e.grid = rapid.SliceOf(rapid.SliceOf(rapid.Byte())).Draw(t, "grid")
		e.stock = rapid.MapOf(text, rapid.SliceOf(rapid.IntRange(-9, 9))).Draw(t, "stock")
		e.byPlace = rapid.MapOf(points, rapid.Bool()).Draw(t, "byPlace")
		e.byID = rapid.MapOf(rapid.IntRange(-9, 9), text).Draw(t, "byID")
		e.threat = map[*enemy]float64{enemies[0]: 1, enemies[2]: e.double}
		e.target = enemies[1]
		e.held = rapid.SampledFrom([]any{3, "x", time.Second, point{1, 2}, enemies[0], []any{nil, map[string]any{"k": 1.5}}}).Draw(t, "held")
		e.spare = []string{e.name}
	}
	return e
}

func at[T any](p *T) unsafe.Pointer { return unsafe.Pointer(p) }

func hashOf[T any](v T) uint64 {
	var h Hash
	h.Value(For[T](), at(&v))
	return h.Sum()
}

func diffOf[T any](a, b T) *Difference { return For[T]().Diff(at(&a), at(&b)) }

func encode[T any](v T, fresh *T) (string, *Error) {
	e := Encoder{Out: new(document.Writer), Codecs: testCodecs}
	if err := e.Encode(For[T](), at(&v), at(fresh)); err != nil {
		return "", err
	}
	d, _ := e.Out.Document()
	text, err := d.JSON()
	return string(text), fail(err)
}

func decode[T any](t require.TestingT, text string, into *T) *Error {
	d, err := document.ParseJSON([]byte(text))
	require.NoError(t, err)
	decoder := Decoder{Codecs: testCodecs, Budget: Budget(d)}
	return decoder.Decode(d.Read(), For[T](), at(into))
}

func requireError(t *testing.T, err *Error, want string) {
	t.Helper()
	require.NotNil(t, err, want)
	require.ErrorContains(t, err, want)
}

func selfContaining() []any {
	loop := make([]any, 2)
	loop[0], loop[1] = loop, map[string]any{"again": loop}
	return loop
}
