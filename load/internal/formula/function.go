package formula

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
)

var (
	functions = []string{"abs", "ceil", "clamp", "float", "floor", "int", "len", "max", "min", "round", "seconds", "sqrt"}
	// added are ours only in lower case, since the first release took any other spelling for the game's.
	added = []string{"bitand", "bitnot", "bitor", "bitxor", "string"}
)

// Functions returns the names of the built-in functions.
func Functions() []string { return slices.Sorted(slices.Values(slices.Concat(functions, added))) }

// exact holds the functions of one number. IEEE 754 fixes every bit of each.
var exact = map[string]func(float64) float64{
	"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "round": math.Round, "sqrt": math.Sqrt,
	"float": func(x float64) float64 { return x },
}

// bitwise holds the functions of two whole numbers.
var bitwise = map[string]func(a, b int64) int64{
	"bitand": func(a, b int64) int64 { return a & b }, "bitor": func(a, b int64) int64 { return a | b }, "bitxor": func(a, b int64) int64 { return a ^ b },
}

// function compiles a call by a bare name: one of ours, or a method of the agent.
func (c *compiler) function(n ast.Node, name string, nodes []ast.Node, want Kind) (Value, bool) {
	_, member := Find(c.visible(c.Agent), name)
	lower := strings.ToLower(name)
	ours := slices.Contains(functions, lower) || slices.Contains(added, name)
	if _, builtin := n.(*ast.BuiltinNode); builtin && !member && !ours {
		return c.refuse(n, "the function "+name)
	}
	if !ours || c.agentTakes(name, len(nodes)) {
		return c.walk([]step{{node: n, name: name, args: nodes}}, want)
	}
	switch want = numberOr(want); lower {
	case "len":
		want = Other
	case "seconds":
		want = Duration
	case "bitand", "bitnot", "bitor", "bitxor":
		want = Int
	case "int", "sqrt", "floor", "ceil", "round":
		want = Float
	}
	args, sound, kinds := make([]Value, len(nodes)), true, make([]string, len(nodes))
	for i, node := range nodes {
		var ok bool
		args[i], ok = c.compile(node, want)
		sound, kinds[i] = sound && ok, args[i].Describe()
	}
	if !sound {
		return Value{}, false
	}
	if lower == "len" && len(args) == 1 && args[0].Opaque {
		return c.standIn(n, spell([]step{{name: lower, args: nodes}}), Int)
	}
	v := invoke(lower, args)
	if v.Kind == Unknown {
		return c.fail(n, "%s cannot take (%s); give it %s", lower, strings.Join(kinds, ", "), takes(lower))
	}
	return v.from(args...), true
}

// agentTakes reports whether a call is of a method of the agent. One that cannot
// be, as with a field called Round, leaves the name to our function.
func (c *compiler) agentTakes(name string, arguments int) bool {
	m, ok := Find(c.visible(c.Agent), name)
	return ok && m.IsMethod() && len(m.Arguments) == arguments
}

func takes(function string) string {
	switch function {
	case "len":
		return "a list or text"
	case "seconds":
		return "a duration"
	case "min", "max":
		return "two or more numbers, or durations"
	case "bitand", "bitor", "bitxor":
		return "two whole numbers"
	case "bitnot":
		return "a whole number"
	case "string":
		return "a number, true or false, or text"
	case "clamp":
		return "a value, its least and its most"
	}
	return "one number"
}

// invoke returns the zero Value if the function does not take such arguments.
func invoke(name string, args []Value) Value {
	switch {
	case name == "clamp" && len(args) == 3:
		return extreme(true, extreme(false, args[0], args[1]), args[2])
	case (name == "min" || name == "max") && len(args) >= 2:
		v := args[0]
		for _, arg := range args[1:] {
			v = extreme(name == "min", v, arg)
		}
		return v
	case bitwise[name] != nil && len(args) == 2 && args[0].Kind == Int && args[1].Kind == Int:
		apply, a, b := bitwise[name], args[0].Int, args[1].Int
		return OfInt(func(f Frame) int64 { return apply(a(f), b(f)) })
	case len(args) != 1:
		return Value{}
	}
	x := args[0]
	switch number, apply := x.Number(), exact[name]; {
	case name == "len":
		return lengthOf(x.follow())
	case name == "seconds" && x.Kind == Duration:
		return OfFloat(number)
	case name == "abs" && (x.Kind == Int || x.Kind == Duration):
		return Value{Kind: x.Kind, Int: func(f Frame) int64 { n := x.Int(f); return max(n, -n) }}
	case name == "string":
		return x.follow().spelt()
	case name == "bitnot" && x.Kind == Int:
		return OfInt(func(f Frame) int64 { return ^x.Int(f) })
	case name == "int" && x.Kind == Int:
		return x
	case name == "int" && x.Kind == Float:
		return OfInt(func(f Frame) int64 { return Whole(number(f)) })
	case apply != nil && x.numeric():
		return OfFloat(func(f Frame) float64 { return apply(number(f)) })
	}
	return Value{}
}

func lengthOf(x Value) Value {
	switch {
	case x.Kind == Text:
		return OfInt(func(f Frame) int64 { return int64(utf8.RuneCountInString(x.Text(f))) })
	case x.is(reflect.Slice, reflect.Array):
		_, length := x.items()
		return OfInt(length)
	case x.is(reflect.Map):
		address := x.at.address()
		return OfInt(func(f Frame) int64 {
			if p := address(f); p != nil {
				return int64(reflect.NewAt(x.Type, p).Elem().Len())
			}
			return 0
		})
	}
	return Value{}
}

func extreme(least bool, a, b Value) Value {
	switch a, b = coerce(a, b), coerce(b, a); {
	case a.Kind == b.Kind && (a.Kind == Int || a.Kind == Duration):
		return Value{Kind: a.Kind, Int: pick(least, a.Int, b.Int)}
	case a.numeric() && b.numeric():
		return OfFloat(pick(least, a.Number(), b.Number()))
	}
	return Value{}
}

func pick[T int64 | float64](least bool, a, b func(Frame) T) func(Frame) T {
	if least {
		return func(f Frame) T { return min(a(f), b(f)) }
	}
	return func(f Frame) T { return max(a(f), b(f)) }
}

// Whole truncates x. Go leaves what is out of range to the processor.
func Whole(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	}
	return int64(x)
}
