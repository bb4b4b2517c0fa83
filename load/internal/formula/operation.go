package formula

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
)

// operate returns the zero Value if the operator does not take such operands.
func operate(op string, l, r Value) Value {
	switch op {
	case "==", "!=", "<", "<=", ">", ">=":
		if test := comparison(op, l, r); test != nil {
			return OfBool(test)
		}
		return Value{}
	case "+", "-", "*", "/", "%", "**", "^":
		return arithmetic(op, l, r)
	}
	a, b := l.Bool, r.Bool
	switch {
	case l.Kind != r.Kind:
	case l.Kind == Bool && (op == "and" || op == "&&"):
		return OfBool(func(f Frame) bool { return a(f) && b(f) })
	case l.Kind == Bool:
		return OfBool(func(f Frame) bool { return a(f) || b(f) })
	case l.Kind == Text:
		test := map[string]func(s, part string) bool{"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix}[op]
		return OfBool(func(f Frame) bool { return test(l.Text(f), r.Text(f)) })
	}
	return Value{}
}

func comparison(op string, l, r Value) func(Frame) bool {
	if l, r = l.against(r), r.against(l); l.Kind == Unknown {
		l, r = r, l
	}
	switch {
	case l.Kind == Int && r.Kind == Int && (l.unsigned() || r.unsigned()):
		return compare(op, order(l, r), always(0), true)
	case l.Kind == r.Kind && (l.Kind == Int || l.Kind == Duration):
		return compare(op, l.Int, r.Int, r.Const)
	case l.numeric() && r.numeric():
		a, b := comparands(l, r)
		return compare(op, a, b, r.Const)
	case l.Kind == Text && r.Kind == Text:
		return compare(op, l.Text, r.Text, r.Const)
	case op != "==" && op != "!=":
		return nil
	}
	same := op == "=="
	switch {
	case l.Kind == Bool && r.Kind == Bool:
		return func(f Frame) bool { return (l.Bool(f) == r.Bool(f)) == same }
	case l.Kind == Bool && l.Opaque && r.Kind == Unknown:
		return func(f Frame) bool { return l.Bool(f) != same }
	case l.Opaque && r.Kind == Unknown && l.Kind == Text:
		return compare(op, l.Text, always(""), true)
	case r.Kind == Unknown && l.is(reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func):
		// Each of these is nil exactly when its first word is.
		return samePointer(l, r, same)
	case l.is(reflect.Pointer) && l.Type == r.Type:
		return samePointer(l, r, same)
	}
	return nil
}

// order is [cmp.Compare] for whole numbers of which one may be past the largest int64.
func order(l, r Value) func(Frame) int {
	left, right, leftSigned, rightSigned := l.Int, r.Int, !l.unsigned(), !r.unsigned()
	return func(f Frame) int {
		a, b := left(f), right(f)
		switch {
		case a < 0 && leftSigned:
			return -1
		case b < 0 && rightSigned:
			return 1
		}
		return cmp.Compare(uint64(a), uint64(b))
	}
}

func compare[T cmp.Ordered](op string, a, b func(Frame) T, fixed bool) func(Frame) bool {
	if fixed {
		switch k := b(Frame{}); op {
		case "==":
			return func(f Frame) bool { return a(f) == k }
		case "<":
			return func(f Frame) bool { return a(f) < k }
		case "<=":
			return func(f Frame) bool { return a(f) <= k }
		case ">":
			return func(f Frame) bool { return a(f) > k }
		case ">=":
			return func(f Frame) bool { return a(f) >= k }
		}
	}
	switch op {
	case "==":
		return func(f Frame) bool { return a(f) == b(f) }
	case "<":
		return func(f Frame) bool { return a(f) < b(f) }
	case "<=":
		return func(f Frame) bool { return a(f) <= b(f) }
	case ">":
		return func(f Frame) bool { return a(f) > b(f) }
	case ">=":
		return func(f Frame) bool { return a(f) >= b(f) }
	}
	return func(f Frame) bool { return a(f) != b(f) }
}

func arithmetic(op string, l, r Value) Value {
	if op == "*" && r.Kind == Duration {
		l, r = r, l
	}
	switch a, b := l.Number(), r.Number(); {
	case l.Kind == Duration && r.Kind == Duration && op == "/":
		return OfFloat(func(f Frame) float64 { return float64(l.Int(f)) / float64(r.Int(f)) })
	case l.Kind == Duration && r.numeric() && op == "/":
		return OfDuration(func(f Frame) int64 { return Whole(float64(l.Int(f)) / b(f)) })
	case l.Kind == Duration && r.Kind == Duration && op != "*":
		return OfDuration(combine(op, l.Int, r.Int))
	case l.Kind == Duration && r.numeric() && op == "*":
		return OfDuration(func(f Frame) int64 { return Whole(float64(l.Int(f)) * b(f)) })
	case l.Kind == Text && r.Kind == Text && op == "+":
		return join(l, r)
	case !l.numeric() || !r.numeric():
		return Value{}
	case op == "/":
		return OfFloat(func(f Frame) float64 { return a(f) / b(f) })
	case op == "%" && l.unsigned():
		by := r.Int(Frame{})
		return OfInt(func(f Frame) int64 { return int64(uint64(l.Int(f)) % uint64(max(by, -by))) })
	case op == "%":
		return OfInt(func(f Frame) int64 { return l.Int(f) % r.Int(f) })
	case op == "**" || op == "^":
		times := r.Int(Frame{})
		return OfFloat(func(f Frame) float64 {
			x, power := a(f), 1.0
			for range times {
				power = float64(power * x)
			}
			return power
		})
	case l.Kind == Int && r.Kind == Int:
		return OfInt(combine(op, l.Int, r.Int))
	default:
		return OfFloat(combine(op, a, b))
	}
}

// maxJoined bounds a text that is joined to itself in every frame.
const maxJoined = 64 << 10

var errTooLong = fmt.Errorf("joining two texts would give more than %d KiB, so the second is left off; start again from a shorter one", maxJoined>>10)

// join is the one operator that allocates.
func join(l, r Value) Value {
	if l.Const && r.Const && len(l.Text(Frame{}))+len(r.Text(Frame{})) > maxJoined {
		return Value{}
	}
	return OfText(func(f Frame) string {
		a, b := l.Text(f), r.Text(f)
		if len(a)+len(b) > maxJoined {
			f.Context.Fault(errTooLong)
			return a
		}
		return a + b
	})
}

// combine gives each operation a closure of its own, so that the compiler cannot fuse
// a product with a sum, which would round differently on some processors.
func combine[T int64 | float64](op string, a, b func(Frame) T) func(Frame) T {
	switch op {
	case "+":
		return func(f Frame) T { return a(f) + b(f) }
	case "-":
		return func(f Frame) T { return a(f) - b(f) }
	}
	return func(f Frame) T { return a(f) * b(f) }
}
