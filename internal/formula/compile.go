package formula

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/syntax"
)

// MaxLength is the most bytes in an expression.
const MaxLength = 2000

// maxWork is the most operations in an expression. Its length alone does not
// bound them, since the x of "0 < x < 1" or of "x in [1, 2]" is used twice.
const maxWork = 4 * MaxLength

// ErrUndefined is what a [Scope] returns for a name that it does not know.
var ErrUndefined = errors.New("undefined")

// Scope gives the names in an expression their meanings. Each function is told
// what kind of value the expression seems to want.
type Scope struct {
	// Local is asked first about a name.
	Local func(name string, want Kind) (Value, error)
	// Agent's members come second.
	Agent reflect.Type
	// Exposed reports whether a method of a type may be called.
	Exposed func(of reflect.Type, method string) bool
	// Missing is asked last, about a whole path such as "target.hp".
	Missing func(path string, want Kind) (Value, error)
	// Names lists what Local and Missing know, for suggestions.
	Names func() []string
}

// Error is a mistake in an expression.
type Error struct {
	// Offset counts the characters before it.
	Offset int
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

type compiler struct {
	*Scope
	*rules
	text      []rune
	durations map[int]time.Duration // by offset
	mistakes  []*Error
	work      int
}

// Compile compiles an expression, and returns every mistake in it. The value
// need not be of the kind that is wanted.
func Compile(text string, scope *Scope, want Kind) (Value, []*Error) {
	if len(text) > MaxLength {
		return Value{}, []*Error{{Err: fmt.Errorf("the expression is longer than %d bytes; name its parts under conditions", MaxLength)}}
	}
	c := &compiler{Scope: scope, text: []rune(text), rules: rulebooks.Get().(*rules)}
	defer rulebooks.Put(c.rules)
	tree, err := parser.Parse(joinWords(c.prepare(text)))
	if err != nil {
		return Value{}, []*Error{explain(text, err)}
	}
	v, _ := c.compile(tree.Node, want)
	if c.work > maxWork {
		return Value{}, []*Error{{Err: errors.New("the expression repeats its parts too often; simplify it")}}
	}
	return v, c.mistakes
}

var (
	tokens   = regexp.MustCompile("\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'|`[^`]*`|\\.?[\\pL\\pN_$][\\pL\\pN_$.]*")
	keywords = []string{"and", "or", "not", "in", "true", "false", "nil", "contains"}
	comma    = regexp.MustCompile(`\d,\d`)
	equals   = regexp.MustCompile(`[^=!<>]=[^=]`)
)

// prepare rewrites what expr would not read, keeping every offset: keywords in
// another case, and durations, each of which becomes the name "_".
func (c *compiler) prepare(text string) string {
	var out strings.Builder
	done := 0
	for _, span := range tokens.FindAllStringIndex(text, -1) {
		token := text[span[0]:span[1]]
		if d, err := time.ParseDuration(strings.ToLower(token)); err == nil && token != "0" {
			if c.durations == nil {
				c.durations = map[int]time.Duration{}
			}
			c.durations[utf8.RuneCountInString(text[:span[0]])] = d
			token = "_" + strings.Repeat(" ", utf8.RuneCountInString(token)-1)
		} else if lower := strings.ToLower(token); slices.Contains(keywords, lower) {
			token = lower
		}
		out.WriteString(text[done:span[0]] + token)
		done = span[1]
	}
	return out.String() + text[done:]
}

func explain(text string, err error) *Error {
	e, problem := &Error{}, err.Error()
	if placed := new(file.Error); errors.As(err, &placed) {
		e.Offset, problem = placed.From, placed.Message
	}
	remedy := "check its operators and brackets"
	switch {
	case comma.MatchString(text):
		remedy = "write a decimal point and not a comma, as in 1.5"
	case equals.MatchString(text):
		remedy = "compare with ==, since an expression cannot assign"
	case strings.ContainsAny(text, "“”‘’"):
		remedy = "use straight quotation marks"
	}
	e.Err = fmt.Errorf("cannot read the expression %s: %s; %s", syntax.Quote(text), syntax.Printable(problem), remedy)
	return e
}

// IsName reports whether text could be one name in an expression.
func IsName(text string) bool {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return text != ""
}

func (c *compiler) fail(n ast.Node, format string, args ...any) (Value, bool) {
	c.mistakes = append(c.mistakes, &Error{n.Location().From, fmt.Errorf(format, args...)})
	return Value{}, false
}

func (c *compiler) refuse(n ast.Node, what string) (Value, bool) {
	return c.fail(n, "%s is not supported in expressions; work it out in a method of the agent, or in a registered condition or input", what)
}

func (c *compiler) compile(node ast.Node, want Kind) (Value, bool) {
	if c.work++; c.work > maxWork {
		return Value{}, false
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return Value{Const: true}, true
	case *ast.BoolNode:
		return OfBool(always(n.Value)).fold(), true
	case *ast.IntegerNode:
		return OfInt(always(int64(n.Value))).fold(), true
	case *ast.FloatNode:
		return OfFloat(always(n.Value)).fold(), true
	case *ast.StringNode:
		return OfText(always(n.Value)).fold(), true
	case *ast.UnaryNode:
		return c.unary(n, want)
	case *ast.BinaryNode:
		return c.binary(n, want)
	case *ast.ConditionalNode:
		return c.conditional(n, want)
	case *ast.ChainNode:
		return c.compile(n.Node, want)
	case *ast.BuiltinNode:
		return c.function(n, n.Name, n.Arguments, want)
	case *ast.CallNode:
		if name, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.function(name, name.Value, n.Arguments, want)
		}
		return c.path(n, want)
	case *ast.IdentifierNode:
		if d, ok := c.durations[n.Location().From]; ok {
			return OfDuration(always(int64(d))).fold(), true
		}
		return c.path(n, want)
	case *ast.MemberNode:
		return c.path(n, want)
	case *ast.VariableDeclaratorNode:
		return c.refuse(n, "let")
	case *ast.ArrayNode:
		return c.refuse(n, `a list, except after "in",`)
	}
	return c.refuse(node, "a "+strings.ToLower(strings.TrimSuffix(reflect.TypeOf(node).Elem().Name(), "Node")))
}

// step is one part of a path: a name, with any arguments, or else an index.
type step struct {
	node  ast.Node
	name  string
	args  []ast.Node
	index ast.Node
}

// steps splits a path, and reports false if it does not start with a name.
func steps(node ast.Node) ([]step, bool) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return []step{{node: n, name: strings.TrimPrefix(n.Value, "$")}}, true
	case *ast.ChainNode:
		return steps(n.Node)
	case *ast.CallNode:
		path, ok := steps(n.Callee)
		if ok = ok && path[len(path)-1].index == nil && path[len(path)-1].args == nil; ok {
			path[len(path)-1].args = n.Arguments
		}
		return path, ok
	case *ast.MemberNode:
		path, ok := steps(n.Node)
		if name, named := n.Property.(*ast.StringNode); named {
			return append(path, step{node: name, name: name.Value}), ok
		}
		return append(path, step{node: n, index: n.Property}), ok
	}
	return nil, false
}

func spell(path []step) string {
	var text strings.Builder
	for i, s := range path {
		if s.index != nil {
			text.WriteString("[" + s.index.String() + "]")
			continue
		}
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(s.name)
		if len(s.args) > 0 {
			args := make([]string, len(s.args))
			for j, arg := range s.args {
				args[j] = arg.String()
			}
			text.WriteString("(" + strings.Join(args, ", ") + ")")
		}
	}
	return text.String()
}

func (c *compiler) path(node ast.Node, want Kind) (Value, bool) {
	path, ok := steps(node)
	if !ok {
		return c.refuse(node, "a member of anything but a name")
	}
	path[0].name = c.asWritten(path[0])
	return c.walk(path, want)
}

func (c *compiler) walk(path []step, want Kind) (Value, bool) {
	first, rest, wantFirst := path[0], path[1:], want
	if len(rest) > 0 {
		wantFirst = Other
	}
	v, err := Value{}, ErrUndefined
	if len(first.args) == 0 {
		v, err = c.Local(first.name, wantFirst)
	}
	if _, ok := Find(Members(c.Agent), first.name); ok && errors.Is(err, ErrUndefined) {
		v, err, rest = stored(c.Agent, place{}), nil, path
	}
	if errors.Is(err, ErrUndefined) || err == nil && v.Opaque && len(rest) > 0 {
		v, err = c.Missing(spell(path), want)
		rest = nil
	}
	if errors.Is(err, ErrUndefined) {
		names := slices.Concat(c.Names(), Names(c.visible(c.Agent)), functions)
		return c.fail(first.node, "no field, variable, constant, condition or input %s; %s", syntax.Quote(first.name),
			near.Remedy(first.name, names, "declare it, or have the game export or register it"))
	} else if err != nil {
		return c.fail(first.node, "%w", err)
	}
	for _, s := range rest {
		var ok bool
		if v, ok = c.member(v, s); !ok {
			return v, false
		}
	}
	return v, true
}

// visible returns a type's fields, and those of its methods that may be called.
func (c *compiler) visible(t reflect.Type) []Member {
	if t == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(Members(t)), func(m Member) bool { return m.IsMethod() && !c.Exposed(t, m.Name) })
}

func (c *compiler) member(v Value, s step) (Value, bool) {
	if v = v.follow(); v.is(reflect.Map) {
		return c.refuse(s.node, "looking in a map")
	}
	if s.index != nil {
		index, ok := c.compile(s.index, Int)
		if !ok {
			return index, false
		}
		if !v.is(reflect.Slice, reflect.Array) || index.Kind != Int {
			return c.fail(s.node, "cannot index %s with %s; index a list with a whole number", v.Describe(), index.Describe())
		}
		return v.element(index.Int), true
	}
	var list []Member
	if v.Type != nil {
		list = Members(v.Type)
	}
	m, ok := Find(list, s.name)
	switch {
	case !ok:
		return c.fail(s.node, "%s has no field %s; %s", v.Describe(), syntax.Quote(s.name), near.Remedy(s.name, Names(c.visible(v.Type)), "use one that the game exports"))
	case m.IsMethod() && !c.Exposed(v.Type, m.Name):
		return c.fail(s.node, "%s is a method, which might change something; if it does not, have the game call load.Methods[%v](registry, %q)", m.Name, v.Type, m.method.Name)
	case len(s.args) != len(m.Arguments):
		return c.fail(s.node, "%s takes %d in brackets, and has %d; match them", m.Name, len(m.Arguments), len(s.args))
	case !m.IsMethod():
		return v.field(m.Field.Index), true
	}
	args := make([]Value, len(s.args))
	for i, arg := range s.args {
		if args[i], ok = c.compile(arg, KindOf(m.Arguments[i])); !ok {
			return Value{}, false
		}
		if args[i].Store(m.Arguments[i]) == nil {
			return c.fail(arg, "%s cannot take %s; give it a %v", m.Name, args[i].Describe(), m.Arguments[i])
		}
	}
	return v.call(m, args), true
}
