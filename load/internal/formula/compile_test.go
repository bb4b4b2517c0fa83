package formula

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/expr-lang/expr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

type point struct{ X, Y float64 }

func (p point) Sum() float64 { return p.X + p.Y }

type mood int16

func (m *mood) UnmarshalText(text []byte) error {
	if *m = 1; string(text) != "angry" {
		return errors.New("no such mood")
	}
	return nil
}

type stance uint8

type Body struct{ Mass uint8 }

type unit struct {
	*Body
	HP, Speed float64
	MaxHP     int
	Ammo      int
	Luck      float32
	Debt      int16
	Stunned   bool
	Name      string
	Rest      time.Duration
	Mood      mood
	Stance    stance
	At        point
	Foe       *unit
	Friends   []*unit
	Route     []point
	Marks     [3]int32
	Tags      []string
	Loads     []float32
	Prices    map[string]int
	Shape     interface{ Sum() float64 }
	Hash      uint64
	Round     int
	Renamed   int `load:"alias"`
	Secret    int `load:"-"`
}

func (u *unit) Hurt() bool                  { return u.HP < 0.5 }
func (u *unit) Count() int                  { return len(u.Friends) }
func (u *unit) Len() int                    { return 4 }
func (u *unit) Rank() int8                  { return -2 }
func (u *unit) ID() uint32                  { return 7 }
func (u *unit) Zeal() float32               { return 0.5 }
func (u *unit) Title() string               { return "sir " + "x" }
func (u *unit) Nearest() *unit              { return u.Foe }
func (u *unit) Path() []point               { return u.Route }
func (u *unit) Since(d time.Duration) int64 { return int64(u.Rest - d) }
func (u *unit) Gap(to *unit) float64        { return u.HP - to.HP }
func (u *unit) Times(x float64) float64     { return u.HP * x }
func (u *unit) Has(n int) bool              { return u.Ammo >= n }
func (u *unit) Is(name string) bool         { return u.Name == name }
func (u *unit) Towards(p point, k int) point {
	return point{(p.X - u.At.X) * float64(k), p.Y}
}
func (u *unit) Fire() bool  { u.Ammo--; return true }
func (u *unit) Save() error { return nil }

func sample() *unit {
	foe := &unit{Body: &Body{9}, HP: 0.125, Name: "orc"}
	return &unit{
		HP: 0.25, MaxHP: 10, Ammo: 3, Luck: 0.33, Debt: -4, Name: "é", Rest: 2 * time.Second, Mood: 1, At: point{1, 2}, Foe: foe,
		Friends: []*unit{foe}, Route: []point{{3, 4}, {5, 6}}, Marks: [3]int32{7, 8, 9}, Tags: []string{"a"}, Loads: []float32{0.1},
		Prices: map[string]int{"a": 1}, Shape: point{1, 1}, Renamed: 5, Hash: 1<<63 + 1, Round: 2,
	}
}

func scope() *Scope {
	held := *sample()
	return &Scope{
		Agent:   reflect.TypeFor[unit](),
		Exposed: func(_ reflect.Type, method string) bool { return method != "fire" },
		Names:   func() []string { return []string{"held"} },
		Local: func(name string, _ Kind) (Value, error) {
			switch name {
			case "held":
				return resultOf(reflect.TypeFor[unit](), func(Frame) unit { return held }), nil
			case "spot":
				return resultOf(reflect.TypeFor[point](), func(Frame) point { return held.At }), nil
			case "ghost":
				return Value{Kind: Text, Text: always(""), Opaque: true}, nil
			case "wrong":
				return Value{}, errors.New("it is wrong")
			}
			return Value{}, ErrUndefined
		},
		Missing: func(path string, want Kind) (Value, error) {
			if !strings.Contains(path, "ghost") {
				return Value{}, ErrUndefined
			}
			v := OfFloat(always(float64(len(path))))
			if want == Bool {
				v = OfBool(always(true))
			}
			v.Guessed, v.Opaque = want == Unknown, true
			return v, nil
		},
	}
}

func evaluate(v Value, u *unit) any {
	switch f := (Frame{Agent: unsafe.Pointer(u)}); v.Kind {
	case Bool:
		return v.Bool(f)
	case Int:
		return int(v.Int(f))
	case Duration:
		return time.Duration(v.Int(f))
	case Float:
		return v.Float(f)
	case Text:
		return v.Text(f)
	}
	return nil
}

// cheap expressions are all true, and allocate nothing.
var cheap = []string{
	"hp < 0.33 && !stunned", "HP > 0 AND Not Stunned OR FALSE", "max_hp == MaxHP && maxhp == $max_hp", "0 < hp < 1", "alias == 5",
	"luck <= 0.33 && 0.33 >= luck", "debt == -4 && -debt == +4 && abs(debt) == 4", "ammo / 2 == 1.5 && ammo % 2 == 1 && ammo ** 2 == 9",
	"rest > 1.5s && rest - 500ms == 1500MS && 0.5 * rest == 1s && -rest < 0 && seconds(rest) == 2 && max(rest, 0) == 2s",
	"luck == hp + 0.08 && abs(luck) == 0.33 && -luck == -0.33 && luck * 2 == 0.66 && max(luck, 0.1) == 0.33 && hp - 0.15 in loads && luck + hp != 0.58",
	`name == "é" && len(name) == 1 && name != "1s and" && name > "a" && foe.name contains "r" && foe.name startsWith 'o' && foe.name endsWith "c"`,
	`mood == "angry" && mood in ["angry"]`, "at.x + at.y == at.sum && at.sum() == 3",
	"foe != nil && nil == foe.foe && foe == friends[0] && foe in friends && foe?.hp > 0 && shape != nil",
	`mass == 0 && foe.mass == 9 && foe.foe.hp == 0 && foe.foe.name == "" && !foe.foe.hurt && foe.foe.foe == nil && !foe.foe.has(0) && foe.foe.luck == 0`,
	"route[1].y == 6 && route[-2].x == 3 && route[9].x == 0 && marks[ammo - 1] == 9 && len(marks) + len(route) + len(prices) == 6 && len(foe.foe.prices) == 0",
	`8 in marks && 8.5 not in marks && "a" in tags && 0.1 in loads && ammo in [1, 3] && ammo in 1..3 && hp not in 1..3`,
	`hurt && Hurt() && count == 1 && rank == -2 && id == 7 && zeal == 0.5 && title == "sir x" && nearest.name == "orc" && path[0].x == 3`,
	`gap(foe) == 0.125 && times(4) == 1 && has(ammo) && is("é") && since(2s) == 0`,
	`held.hp == hp && held.name == name && held.foe.name == "orc" && held.route[0].x == 3 && held.debt == -4 && !held.stunned && spot.y == 2`,
	"min(hp, 1, ammo) == 0.25 && max(ammo, 1) == 3 && clamp(ammo, 0, hp) == hp && min(ammo, 9) == 3 && max(hp, 1) == 1",
	"floor(hp) + ceil(hp) + round(2.5) + sqrt(hp) + abs(-hp) + float(ammo) == 7.75 && int(hp * 10) + int(ammo) == 5",
	"round(hp * 10) == round + 1 && len(route) == 2 && len() == 4",
	"hash > 0 && debt < hash && hash >= hash && hash != -9223372036854775807 && hash > 9e18 && hash % 2 == 1 && hash % -10 == 9 && id % 4 == 3",
	"rest / 4 == 500ms && rest / 0.5 == 4s && rest / 8s == 0.25 && +rest == 2s && rest in 1s..2.5s && rest not in 0..1s && since(0) > 0",
	"int(1 / speed) > 1e18 && int(-1 / speed) < -1e18 && int(speed / speed) == 0",
	`(stunned ? 1 : hp) == hp && (hurt ? name : "") == name && (hurt ? stunned : true) == false && stunned != hurt`,
	"2.5 in 1..3 && hp in 0.2..0.3 && hp not in 3..0",
	"max(speed / speed, 1) != 1 && max(1, speed / speed) != 1 && min(1, speed / speed) != 1 && clamp(speed / speed, 1, 1) != 1",
	"ghost == nil && ghost.x != nil && ghost.a[1].b(2, x) == 18 && 1 in ghost && len(ghost) == 10 && ghost.x == ghost.y",
}

func TestCheapExpressions(t *testing.T) {
	u := sample()
	for _, text := range cheap {
		v, errs := Compile(text, scope(), Bool)
		require.Empty(t, errs, text)
		var holds bool
		assert.Zero(t, testing.AllocsPerRun(5, func() { holds = v.Bool(Frame{Agent: unsafe.Pointer(u)}) }), text)
		assert.True(t, holds, text)
	}
}

func TestANilAgentReadsAsZero(t *testing.T) {
	v, errs := Compile(`hp == 0 && ammo == 0 && !stunned && name == "" && luck == 0 && len(route) == 0 && !hurt`, scope(), Bool)
	require.Empty(t, errs)
	assert.True(t, v.Bool(Frame{}))
}

func TestCallsThroughReflection(t *testing.T) {
	for text, want := range map[string]any{
		"towards(route[0], 2).x": 4.0, "shape.sum": 2.0, "foe.shape.sum": 0.0, "foe.foe.towards(spot, 1).y": 0.0, "spot.sum": 3.0,
	} {
		v, errs := Compile(text, scope(), Unknown)
		require.Empty(t, errs, text)
		assert.Equal(t, want, evaluate(v, sample()), text)
	}
}

func TestStringSpellsAValuePlainly(t *testing.T) {
	for text, want := range map[string]string{
		"string(debt)": "-4", "string(hash)": "9223372036854775809", "string(hp)": "0.25", "string(loads[0])": "0.1",
		"string(1e9)": "1000000000", "string(hurt)": "true", "string(name) + string(ammo)": "é3",
	} {
		v, errs := Compile(text, scope(), Unknown)
		require.Empty(t, errs, text)
		assert.Equal(t, want, evaluate(v, sample()), text)
	}
	_, errs := Compile("string(rest)", scope(), Unknown)
	require.NotEmpty(t, errs)
	assert.ErrorContains(t, errs[0], "give it a number")
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"hp < 0,5": "decimal point", "hp = 1": "compare with ==", "name == “a”": "straight quotation", "hp <": "cannot read",
		"stuned": `did you mean "stunned"?`, "foe.hpp": `did you mean "hp"?`, "wrong": "it is wrong",
		"secret": "no field", "fire": "is a method", "foe.fire()": "is a method", "save()": "no field", "renamed": "no field",
		"hp && hurt": "cannot apply &&", "!hp": "cannot apply !", "-name": "cannot apply -", "rest > 2": "give each duration a unit",
		"name - name": "cannot apply -", `mood == "sad"`: `"sad" is not of type formula.mood (no such mood)`, "at == at": "use their members",
		`"up" == stance`: "give formula.stance an UnmarshalText method", `ammo == "up"`: "use values of like kinds", "hurt < hurt": "cannot apply <",
		"ammo % ammo": "% by anything but", "2 ** hp": "a power other than", `name matches "x"`: "operator matches", "foe ?? foe": "operator ??",
		"let x = 1; x": "let is not", "[1]": "a list, except", "{a: 1}": "a map is not", "route[0:1]": "a slice is not", "now()": "function now",
		"filter(route, true)": "function filter", "prices.a": "looking in a map", "(1).x": "a member of anything", "hurt ?: hurt": "operator ?:",
		"hp[0]": "cannot index", "has()": "has takes 1 argument, and is given 0", "hp(1)": "hp is a field", "has(hp)": "cannot take", "hp ? 1 : 2": "the test is", "hurt ? 1 : name": "cannot choose",
		"1 in hp": "cannot look in", "hurt in tags": "cannot look for", "len(hp)": "a list or text", "seconds(1)": "a duration",
		"1 in []": "the list is empty", "2 / rest": "cannot apply /", "rest * rest": "make one a number", "b'a'": "this syntax is not",
		"1 + at": "and a value of type formula.point;", "times(rest)": "give it a number", "gap(nil)": "give it a value of type *formula.unit",
		"min(1,2) +": "check its operators", "rest > 1.5 s": "with no space", "hp < 50%": "write a fraction",
		"min(1)": "two or more", "max(1, name)": "two or more", "clamp(1)": "its least", "sqrt(name)": "one number",
		strings.Repeat("(0<", 40) + "hp" + strings.Repeat("<1?1:0)", 40):      "too often",
		strings.Repeat("(", 40) + "hp" + strings.Repeat(" in [1,2]?1:0)", 40): "too often",
		strings.Repeat("1+", MaxLength):                                       "longer than",
	} {
		_, errs := Compile(text, scope(), Bool)
		if assert.Len(t, errs, 1, text) {
			assert.ErrorContains(t, errs[0], want)
		}
	}
	_, errs := Compile(`"é" == a || rest > 10ms && has(b) && abs(c) > route[d].x && e in tags && 1 in f && 1 in [1, g]`, scope(), Bool)
	var offsets []int
	for _, e := range errs {
		offsets = append(offsets, e.Offset)
		assert.Equal(t, e.Err, errors.Unwrap(e))
	}
	assert.Equal(t, []int{7, 31, 41, 52, 60, 78, 92}, offsets)
}

func TestStore(t *testing.T) {
	u := sample()
	for _, c := range []struct {
		text string
		want any
	}{
		{"ammo", int8(3)}, {"ammo", uint16(3)}, {"debt", int32(-4)}, {"ammo", 3}, {"ammo", float32(3)}, {"hp", 0.25}, {"rest", 2 * time.Second},
		{"hurt", true}, {"name", "é"}, {"at", u.At}, {"spot", u.At}, {"held.at", u.At}, {"foe", u.Foe}, {"nearest", u.Foe},
		{"route", u.Route}, {"path", u.Route}, {"foe.foe.at", point{}},
	} {
		v, errs := Compile(c.text, scope(), Unknown)
		require.Empty(t, errs)
		to := reflect.New(reflect.TypeOf(c.want))
		v.Store(to.Type().Elem())(Frame{Agent: unsafe.Pointer(u)}, to.UnsafePointer())
		assert.Equal(t, c.want, to.Elem().Interface(), c.text)
		if route, ok := to.Elem().Interface().([]point); ok {
			assert.NotSame(t, &u.Route[0], &route[0], "a slice is copied")
		}
		assert.Nil(t, v.Store(reflect.TypeFor[unit]()))
	}
	assert.InDelta(t, 1, OfBool(always(true)).Number()(Frame{})+OfBool(always(false)).Number()(Frame{}), 0)
	assert.True(t, IsName("ярость_2") && !IsName("2x") && !IsName("a b") && !IsName(""))
}

func TestProductsAreRoundedBeforeTheyAreAdded(t *testing.T) {
	v, errs := Compile("hp * hp - speed", scope(), Float)
	require.Empty(t, errs)
	x := 1 + math.Ldexp(1, -30)
	u := &unit{HP: x, Speed: float64(x * x)}
	require.NotZero(t, math.FMA(x, x, -u.Speed))
	assert.Zero(t, evaluate(v, u))
}

func TestAgreesWithExpr(t *testing.T) {
	var number, truth func(*rapid.T, int) string
	pick := func(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	fill := func(t *rapid.T, depth int, pattern string) string {
		var out strings.Builder
		for _, r := range pattern {
			switch r {
			case 'N':
				out.WriteString(number(t, depth-1))
			case 'B':
				out.WriteString(truth(t, depth-1))
			default:
				out.WriteRune(r)
			}
		}
		return out.String()
	}
	number = func(t *rapid.T, depth int) string {
		if depth <= 0 {
			return pick(t, "HP", "Ammo", "2", "0.75", "At.X", "Foe.HP")
		}
		return fill(t, depth, pick(t, "(N + N)", "(N - N)", "N * N", "(N / 4)", "(-N)", "abs(N)", "min(N, N)", "max(N, N)", "floor(N)", "(B ? N : N)"))
	}
	truth = func(t *rapid.T, depth int) string {
		if depth <= 0 {
			return pick(t, "Stunned", "Hurt()", "true")
		}
		return fill(t, depth, pick(t, "(N < N)", "(N <= N)", "(N > N)", "(N >= N)", "(N == N)", "(N != N)", "!B", "(B && B)", "(B or B)"))
	}
	rapid.Check(t, func(t *rapid.T) {
		text, u := fill(t, rapid.IntRange(2, 4).Draw(t, "depth"), pick(t, "B", "float(N)")), sample()
		u.HP, u.Ammo, u.Stunned = rapid.Float64Range(-2, 2).Draw(t, "hp"), rapid.IntRange(-3, 3).Draw(t, "ammo"), rapid.Bool().Draw(t, "stunned")
		want, err := expr.Eval(text, u)
		require.NoError(t, err)
		v, errs := Compile(text, scope(), Unknown)
		require.Empty(t, errs, text)
		require.True(t, want == evaluate(v, u), "%s: %v", text, fmt.Sprint(want, evaluate(v, u)))
	})
}

func FuzzCompile(f *testing.F) {
	for _, text := range cheap {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Gap would follow a nil argument, as it would in Go.
		if v, errs := Compile(text, scope(), Unknown); errs == nil && !strings.Contains(strings.ToLower(strings.ReplaceAll(text, "_", "")), "gap") {
			u := sample()
			evaluate(v, u)
			require.Equal(t, sample(), u)
		}
	})
}
