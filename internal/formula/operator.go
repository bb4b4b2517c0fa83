package formula

import (
	"cmp"
	"encoding"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"
)

// rules is expr's type checker, which is dear to set up and not safe to share.
type rules struct {
	config  *conf.Config
	checker checker.Checker
}

var rulebooks = sync.Pool{New: func() any { return &rules{config: conf.CreateNew()} }}

// allows reports whether expr accepts an operation on samples of the operands.
func (r *rules) allows(operation ast.Node) bool {
	_, err := r.checker.Check(&parser.Tree{Node: operation}, r.config)
	return err == nil
}

func (v Value) sample() ast.Node {
	if v.Kind == Unknown {
		return new(ast.NilNode)
	}
	n := &ast.ConstantNode{Value: [...]any{Bool: false, Int: 0, Float: 0.0, Duration: time.Duration(0), Text: "", Other: nil}[v.Kind]}
	if v.Kind == Other {
		n.Value = struct{}{}
	}
	return n
}

func (c *compiler) unary(n *ast.UnaryNode, want Kind) (Value, bool) {
	negates := n.Operator == "!" || n.Operator == "not"
	if want = numberOr(want); negates {
		want = Bool
	}
	v, ok := c.compile(n.Node, want)
	truth, whole, number := v.Bool, v.Int, v.Float
	switch {
	case !ok:
		return v, false
	case v.Kind == Duration && n.Operator == "-":
		return OfDuration(func(f Frame) int64 { return -whole(f) }).foldIf(v), true
	case v.Kind == Unknown || !c.allows(&ast.UnaryNode{Operator: n.Operator, Node: v.sample()}):
		return c.fail(n, "cannot apply %s to %s; put brackets round what it applies to", n.Operator, v.Describe())
	case negates:
		return OfBool(func(f Frame) bool { return !truth(f) }).foldIf(v), true
	case n.Operator == "+":
		return v, true
	case v.Kind == Int:
		return OfInt(func(f Frame) int64 { return -whole(f) }).foldIf(v), true
	}
	return OfFloat(func(f Frame) float64 { return -number(f) }).foldIf(v), true
}

func numberOr(want Kind) Kind {
	if want == Int || want == Duration {
		return want
	}
	return Float
}

// pair compiles two operands that should be alike, so that one whose type is
// not known yet takes that of the other.
func (c *compiler) pair(left, right ast.Node, otherwise Kind) (l, r Value, ok bool) {
	ask := func(n ast.Node) (Value, bool) {
		if bare(n) {
			return c.compile(n, Unknown)
		}
		return c.compile(n, otherwise)
	}
	l, okLeft := ask(left)
	r, okRight := ask(right)
	if !okLeft || !okRight {
		return l, r, false
	}
	like := func(other Value) Kind {
		switch {
		case other.Kind == Unknown:
			return Bool
		case other.Guessed || other.Kind == Int && otherwise != Int:
			return cmp.Or(otherwise, Float)
		}
		return other.Kind
	}
	if l.Guessed && bare(left) {
		l, okLeft = c.compile(left, like(r))
	}
	if r.Guessed && bare(right) {
		r, okRight = c.compile(right, like(l))
	}
	return coerce(l, r), coerce(r, l), okLeft && okRight
}

// bare reports whether a node is a path with nothing inside it to compile, so
// that compiling it twice is cheap.
func bare(n ast.Node) bool {
	path, ok := steps(n)
	return ok && !slices.ContainsFunc(path, func(s step) bool {
		return s.index != nil && !literal(s.index) || slices.ContainsFunc(s.args, func(arg ast.Node) bool { return !literal(arg) })
	})
}

func literal(n ast.Node) bool {
	switch n.(type) {
	case *ast.IdentifierNode, *ast.IntegerNode, *ast.FloatNode, *ast.StringNode:
		return true
	}
	return false
}

// coerce reads a constant as Go would beside the other operand: rounded for a
// float32, zero as a duration, and text as the name of an enumeration's value.
func coerce(v, other Value) Value {
	switch {
	case !v.Const:
	case v.Kind == Float && other.is(reflect.Float32):
		return OfFloat(always(float64(float32(v.Float(Frame{}))))).fold()
	case v.Kind == Int && other.Kind == Duration && v.Int(Frame{}) == 0:
		v.Kind = Duration
	case v.Kind == Text && other.Kind == Int && other.Type != nil:
		named := reflect.New(other.Type)
		if u, ok := named.Interface().(encoding.TextUnmarshaler); ok && u.UnmarshalText([]byte(v.Text(Frame{}))) == nil {
			return Constant(named.Elem())
		}
	}
	return v
}

func (c *compiler) binary(n *ast.BinaryNode, want Kind) (Value, bool) {
	var l, r Value
	var ok, okRight bool
	both := func(left, right Kind) {
		l, ok = c.compile(n.Left, left)
		r, okRight = c.compile(n.Right, right)
		ok = ok && okRight
	}
	switch n.Operator {
	case "in":
		return c.in(n)
	case "and", "&&", "or", "||":
		both(Bool, Bool)
	case "contains", "startsWith", "endsWith":
		both(Text, Text)
	case "%":
		both(Int, Int)
	case "*", "/", "**", "^":
		both(Float, Float)
	case "==", "!=":
		l, r, ok = c.pair(n.Left, n.Right, Unknown)
	case "<", "<=", ">", ">=":
		l, r, ok = c.pair(n.Left, n.Right, Float)
	case "+", "-":
		l, r, ok = c.pair(n.Left, n.Right, numberOr(want))
	default:
		return c.refuse(n, "the operator "+n.Operator)
	}
	if !ok {
		return Value{}, false
	}
	return c.apply(n, n.Operator, l, r)
}

func (c *compiler) apply(n ast.Node, op string, l, r Value) (Value, bool) {
	var v Value
	if c.allows(&ast.BinaryNode{Operator: op, Left: l.sample(), Right: r.sample()}) {
		switch op {
		case "%":
			if !r.Const || r.Kind != Int || r.Int(Frame{}) == 0 {
				return c.refuse(n, "% by anything but a constant other than 0")
			}
		case "**", "^":
			if !r.Const || r.Kind != Int || r.Int(Frame{}) < 0 || r.Int(Frame{}) > 64 {
				return c.refuse(n, "a power other than a constant whole number from 0 to 64")
			}
		}
		v = operate(op, l, r)
	}
	if v.Kind == Unknown {
		remedy := "use values of like kinds"
		if l.Kind == Duration || r.Kind == Duration {
			remedy = "give each duration a unit, as in 2s, or make it a number with seconds()"
		}
		return c.fail(n, "cannot apply %s to %s and %s; %s", op, l.Describe(), r.Describe(), remedy)
	}
	return v.foldIf(l, r), true
}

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
	if l.Kind == Unknown {
		l, r = r, l
	}
	switch {
	case l.Kind == r.Kind && (l.Kind == Int || l.Kind == Duration):
		return compare(op, l.Int, r.Int, r.Const)
	case l.numeric() && r.numeric():
		return compare(op, l.Number(), r.Number(), r.Const)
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
		return samePointer(l.at.pointer(), always[unsafe.Pointer](nil), same)
	case l.is(reflect.Pointer) && l.Type == r.Type:
		return samePointer(l.at.pointer(), r.at.pointer(), same)
	}
	return nil
}

func samePointer(a, b func(Frame) unsafe.Pointer, same bool) func(Frame) bool {
	return func(f Frame) bool { return (a(f) == b(f)) == same }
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
	if l.numeric() && r.Kind == Duration {
		l, r = r, l
	}
	switch a, b := l.Number(), r.Number(); {
	case l.Kind == Duration && r.Kind == Duration && op != "*":
		return OfDuration(combine(op, l.Int, r.Int))
	case l.Kind == Duration && r.numeric() && op == "*":
		return OfDuration(func(f Frame) int64 { return Whole(float64(l.Int(f)) * b(f)) })
	case !l.numeric() || !r.numeric():
		return Value{}
	case op == "/":
		return OfFloat(func(f Frame) float64 { return a(f) / b(f) })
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

// combine gives each operation a closure of its own, so none can be fused with the next.
func combine[T int64 | float64](op string, a, b func(Frame) T) func(Frame) T {
	switch op {
	case "+":
		return func(f Frame) T { return a(f) + b(f) }
	case "-":
		return func(f Frame) T { return a(f) - b(f) }
	}
	return func(f Frame) T { return a(f) * b(f) }
}

// in compiles a search of a list that is written out, a range, or a slice.
func (c *compiler) in(n *ast.BinaryNode) (Value, bool) {
	if span, ok := n.Right.(*ast.BinaryNode); ok && span.Operator == ".." {
		return c.among(n, []ast.Node{span.Left, span.Right}, []string{">=", "<="}, "and")
	}
	if list, ok := n.Right.(*ast.ArrayNode); ok && len(list.Nodes) > 0 {
		return c.among(n, list.Nodes, []string{"=="}, "or")
	}
	list, ok := c.compile(n.Right, Other)
	if !ok {
		return list, false
	}
	if list.Opaque {
		return c.walk([]step{{node: n, name: n.String()}}, Bool)
	}
	if list = list.follow(); !list.is(reflect.Slice, reflect.Array) {
		return c.fail(n, "cannot look in %s; give a list", list.Describe())
	}
	sought, ok := c.compile(n.Left, KindOf(list.Type.Elem()))
	if !ok {
		return sought, false
	}
	// Each item takes the agent's place in the frame, so the search needs no memory.
	item := stored(list.Type.Elem(), place{})
	switch sought = coerce(sought, item); {
	case item.numeric() && sought.numeric() && item.Kind != sought.Kind || item.Kind == Float && sought.Kind == Float:
		return search(list, item.Number(), sought.Number()), true
	case item.Kind != sought.Kind:
	case item.Kind == Int || item.Kind == Duration:
		return search(list, item.Int, sought.Int), true
	case item.Kind == Text:
		return search(list, item.Text, sought.Text), true
	case item.is(reflect.Pointer) && item.Type == sought.Type:
		return search(list, item.at.pointer(), sought.at.pointer()), true
	}
	return c.fail(n, "cannot look for %s in %s; use values of like kinds", sought.Describe(), list.Describe())
}

func search[T comparable](list Value, item, sought func(Frame) T) Value {
	data, length := list.items()
	size := list.Type.Elem().Size()
	return OfBool(func(f Frame) bool {
		if first, x := data(f), sought(f); first != nil {
			for i := range uintptr(length(f)) {
				if item(Frame{Agent: unsafe.Add(first, i*size)}) == x {
					return true
				}
			}
		}
		return false
	})
}

// among compares the left operand with each item, and joins the answers.
func (c *compiler) among(n *ast.BinaryNode, items []ast.Node, ops []string, join string) (all Value, ok bool) {
	before := c.work
	l, r, ok := c.pair(n.Left, items[0], Unknown)
	c.work += (c.work - before) * (len(items) - 1)
	for i := 0; ok && i < len(items); i++ {
		if i > 0 {
			if r, ok = c.compile(items[i], l.Kind); !ok {
				break
			}
		}
		var one Value
		if one, ok = c.apply(items[i], ops[i%len(ops)], l, coerce(r, l)); ok && i > 0 {
			one = operate(join, all, one).foldIf(all, one)
		}
		all = one
	}
	return all, ok
}

func (c *compiler) conditional(n *ast.ConditionalNode, want Kind) (Value, bool) {
	if n.Cond == n.Exp1 {
		return c.refuse(n, "the operator ?:")
	}
	test, okTest := c.compile(n.Cond, Bool)
	a, b, ok := c.pair(n.Exp1, n.Exp2, want)
	var v Value
	switch {
	case !ok || !okTest:
		return v, false
	case test.Kind != Bool:
		return c.fail(n.Cond, "the test is %s; compare it with something", test.Describe())
	case a.numeric() && b.numeric() && a.Kind != b.Kind:
		v = OfFloat(choose(test.Bool, a.Number(), b.Number()))
	case a.Kind != b.Kind || a.Kind == Other || a.Kind == Unknown:
		return c.fail(n.Exp1, "cannot choose between %s and %s; give two numbers, durations, texts or truths", a.Describe(), b.Describe())
	default:
		v = Value{
			Kind: a.Kind, Bool: choose(test.Bool, a.Bool, b.Bool), Int: choose(test.Bool, a.Int, b.Int),
			Float: choose(test.Bool, a.Float, b.Float), Text: choose(test.Bool, a.Text, b.Text),
		}
	}
	return v.foldIf(test, a, b), true
}

func choose[T any](test func(Frame) bool, a, b func(Frame) T) func(Frame) T {
	return func(f Frame) T {
		if test(f) {
			return a(f)
		}
		return b(f)
	}
}
