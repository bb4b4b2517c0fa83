package formula

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/wits/wits/load/internal/syntax"
)

// coerce reads a constant as Go would beside the other operand: rounded for a
// float32, zero as a duration, and text as the name of an enumeration's value.
func coerce(v, other Value) Value {
	switch {
	case !v.Const:
	case v.Kind == Float && other.single():
		return OfFloat(v.rounded()).fold()
	case v.Kind == Int && other.Kind == Duration && v.Int(Frame{}) == 0:
		v.Kind = Duration
	case v.Kind == Text && other.Kind == Int:
		if named, err := other.Named(v.Text(Frame{})); err == nil {
			return named
		}
	}
	return v
}

// ErrNoNames is what [Value.Named] returns for a value that is no enumeration.
var ErrNoNames = errors.New("its values have no names")

// Named returns the constant of v's type that has a name. The type must be a
// whole number with an UnmarshalText method.
func (v Value) Named(name string) (Value, error) {
	if v.Kind != Int || v.Type == nil {
		return Value{}, ErrNoNames
	}
	named := reflect.New(v.Type)
	u, ok := named.Interface().(encoding.TextUnmarshaler)
	if !ok {
		return Value{}, ErrNoNames
	}
	if err := u.UnmarshalText([]byte(name)); err != nil {
		return Value{}, fmt.Errorf("%s is not of type %v (%w); correct it", syntax.Quote(name), v.Type, err)
	}
	return Constant(named.Elem()), nil
}

// single reports whether Go would give the value the type float32.
func (v Value) single() bool { return v.narrow || v.is(reflect.Float32) }

// rounded gives a Float to the precision of a float32.
func (v Value) rounded() func(Frame) float64 {
	exact := v.Float
	if v.is(reflect.Float32) {
		return exact
	}
	return func(f Frame) float64 { return float64(float32(exact(f))) }
}

// comparands gives two numbers to the precision of the coarser, so that a float32
// of 0.7 equals a float64 of 0.7.
func comparands(l, r Value) (a, b func(Frame) float64) {
	if l.Kind == Float && r.Kind == Float && (l.single() || r.single()) {
		return l.rounded(), r.rounded()
	}
	return l.Number(), r.Number()
}

// mismatch says why an operator does not take two operands.
func mismatch(op string, l, r Value) error {
	remedy := "use values of like kinds"
	enum, name := l, r
	if l.Kind == Text {
		enum, name = r, l
	}
	switch timed := l.Kind == Duration || r.Kind == Duration; {
	case timed && slices.Contains([]string{"*", "/", "%", "**", "^"}, op):
		remedy = "make one a number, with seconds()"
	case timed:
		remedy = "give each duration a unit, as in 2s, or make it a number with seconds()"
	case op == "%":
		remedy = "use whole numbers, which int() gives"
	case l.Kind == Other && l.Type == r.Type:
		remedy = "use their members instead"
	case name.Kind == Text && name.Const && enum.Kind == Int && enum.Type != nil && enum.Type.PkgPath() != "":
		if _, err := enum.Named(name.Text(Frame{})); err != nil && !errors.Is(err, ErrNoNames) {
			return err
		}
		remedy = fmt.Sprintf("use a number, or have the game give %v an UnmarshalText method", enum.Type)
	}
	return fmt.Errorf("cannot apply %s to %s and %s; %s", op, l.Describe(), r.Describe(), remedy)
}

// warnOfFraction warns of a comparison that takes a whole number for a fraction,
// as "hp < 0.33" does if hp counts points.
func (c *compiler) warnOfFraction(n ast.Node, op string, l, r Value) {
	if l.Const {
		l, r = r, l
	}
	if c.Warn == nil || l.Kind != Int || l.Type == nil || l.Const || l.Guessed || r.Kind != Float || !r.Const {
		return
	}
	if x := r.Float(Frame{}); x != math.Trunc(x) && (math.Abs(x) < 1 || op == "==" || op == "!=") {
		c.Warn(&Error{n.Location().From, fmt.Errorf("this compares a whole number with %v; use a whole number, or divide by its maximum first", x)})
	}
}
