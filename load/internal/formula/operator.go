package formula

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"
)

// rules is expr's type checker, which is slow to set up and not safe to share.
type rules struct {
	config  *conf.Config
	checker checker.Checker
}

var checkers = sync.Pool{New: func() any { return &rules{config: conf.CreateNew()} }}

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
		return OfDuration(func(f Frame) int64 { return -whole(f) }).from(v), true
	case v.Kind == Duration && n.Operator == "+":
		return v, true
	case v.Kind == Unknown || !c.allows(&ast.UnaryNode{Operator: n.Operator, Node: v.sample()}):
		return c.fail(n, "cannot apply %s to %s; put brackets round what it applies to", n.Operator, v.Describe())
	case negates:
		return OfBool(func(f Frame) bool { return !truth(f) }).from(v), true
	case n.Operator == "+":
		return v, true
	case v.Kind == Int:
		return OfInt(func(f Frame) int64 { return -whole(f) }).from(v), true
	}
	return OfFloat(func(f Frame) float64 { return -number(f) }).from(v), true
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
	case "*", "/":
		switch {
		case want != Duration:
			both(Float, Float)
		case isNumber(n.Left):
			both(Float, Duration)
		default: // the left is the duration, unless the right turns out to be
			r, okRight = c.compile(n.Right, Float)
			l, ok = c.compile(n.Left, map[bool]Kind{true: Float, false: Duration}[r.Kind == Duration])
			ok = ok && okRight
		}
	case "**", "^":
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

func isNumber(n ast.Node) bool {
	switch n.(type) {
	case *ast.IntegerNode, *ast.FloatNode:
		return true
	}
	return false
}

func (c *compiler) apply(n ast.Node, op string, l, r Value) (Value, bool) {
	var v Value
	// Package expr does not divide durations.
	if op == "/" && l.Kind == Duration || c.allows(&ast.BinaryNode{Operator: op, Left: l.sample(), Right: r.sample()}) {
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
		return c.fail(n, "%w", mismatch(op, l, r))
	}
	if v.Kind == Bool {
		c.warnOfFraction(n, op, l, r)
	}
	return v.from(l, r), true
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
	return v.from(test, a, b), true
}

func choose[T any](test func(Frame) bool, a, b func(Frame) T) func(Frame) T {
	return func(f Frame) T {
		if test(f) {
			return a(f)
		}
		return b(f)
	}
}
