package load

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/syntax"
)

// equal reads the condition that a variable has a value. Unlike ==, it takes
// the value as the variable's type, and tells zero from not set.
func (l *loader) equal(v *variable, to *syntax.Node, loosely bool) erased.Condition {
	if v == nil || to == nil {
		return neverHolds()
	}
	other := l.boundTo(to)
	if other == nil {
		l.learn(v, to, itself)
	} else if !l.relate(to.Pos, v, other, itself, itself) {
		return neverHolds()
	}
	t, name := l.typeOf(v), v.name+" == "+l.spell(to)
	switch {
	case !t.goType.Comparable():
		l.errorf(to.Pos, "the variable %q is of type %s, which cannot be compared; have the game register a condition for it", v.name, t.name)
		return neverHolds()
	case other != nil:
		key, wanted := l.keyOf(v), l.keyOf(other)
		return t.equals(name, loosely, key, erased.KeyIn(wanted).Get, key, wanted)
	}
	key, literal := l.keyOf(v), l.valueOfType(to, t)
	if !literal.Comparable() {
		l.errorf(to.Pos, "%s cannot be compared; have the game register a condition for %q", to.Describe(), v.name)
		return neverHolds()
	}
	wanted := literal.Addr().UnsafePointer()
	return t.equals(name, loosely, key, func(*run.State) unsafe.Pointer { return wanted }, key)
}

// equals compares a variable with what wanted gives, which is nil for no value.
func (t *varType) equals(name string, loosely bool, variable brain.Variable, wanted func(*run.State) unsafe.Pointer, reads ...brain.Variable) erased.Condition {
	key, same := erased.KeyIn(variable), t.same
	// A type that can be compared is deep only if it has an interface in it.
	of := key.Type()
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(reads...)
		return func(c *erased.Context) bool {
			got, want := key.Get(run.Of(c)), wanted(run.Of(c))
			if got == nil || want == nil {
				return false
			}
			if of.Deep && !reflect.NewAt(of.Type, want).Elem().Comparable() {
				c.Fault(fmt.Errorf("%s: the second holds a value that cannot be compared, such as a list; have the game register a condition for it", name))
				return false
			}
			return same(got, want) || loosely && sameNumber(reflect.NewAt(of.Type, got).Elem(), reflect.NewAt(of.Type, want).Elem())
		}
	})
}

var decimal = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// sameNumber reports whether two fractions, or texts that spell numbers, differ
// by no more than a float32 can tell from 1.
func sameNumber(a, b reflect.Value) bool {
	number := func(v reflect.Value) float64 {
		if v.CanFloat() {
			return v.Float()
		}
		if v.Kind() == reflect.String && decimal.MatchString(v.String()) {
			x, _ := strconv.ParseFloat(v.String(), 64) // infinite if it is too large, and then near nothing
			return x
		}
		return math.NaN()
	}
	return math.Abs(number(a)-number(b)) <= 0x1p-23
}
