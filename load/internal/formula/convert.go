package formula

import (
	"errors"
	"math"
	"strconv"
)

var errNotWhole = errors.New("a fraction was given where a whole number is needed, so it is rounded towards zero; make it whole first")

// spelt returns a number or a truth as text, in the fewest digits that tell it from any other.
// It returns the zero Value for any other kind but text.
func (v Value) spelt() Value {
	switch {
	case v.Kind == Text:
		return OfText(v.Text)
	case v.Kind == Bool:
		return OfText(func(f Frame) string { return strconv.FormatBool(v.Bool(f)) })
	case v.Kind == Int && v.unsigned():
		return OfText(func(f Frame) string { return strconv.FormatUint(uint64(v.Int(f)), 10) })
	case v.Kind == Int:
		return OfText(func(f Frame) string { return strconv.FormatInt(v.Int(f), 10) })
	case v.Kind != Float:
		return Value{}
	}
	bits := 64
	if v.single() {
		bits = 32
	}
	return OfText(func(f Frame) string { return strconv.FormatFloat(v.Float(f), 'f', -1, bits) })
}

// Converted returns a number or a truth that varies as another of those, or as text.
// It returns any other value as it is.
func (v Value) Converted(to Kind) Value {
	if v.Const || v.Kind == to || !v.numeric() && v.Kind != Bool {
		return v
	}
	switch number := v.Number(); to {
	case Text:
		return v.spelt()
	case Bool:
		return OfBool(func(f Frame) bool { return number(f) != 0 })
	case Float:
		return OfFloat(number)
	case Int:
		return OfInt(func(f Frame) int64 {
			x := number(f)
			if x != math.Trunc(x) {
				f.Context.Fault(errNotWhole)
			}
			return Whole(x)
		})
	}
	return v
}
