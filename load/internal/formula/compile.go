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

	"github.com/wits/wits/load/internal/syntax"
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
	// Fact, if it is set, is asked first about a path: its name, its first step, as in "lies(item)",
	// and the whole. An error other than ErrUndefined counts only if nothing else can be meant.
	Fact func(name, first, path string) (Value, error)
	// Local is asked next about a name.
	Local func(name string, want Kind) (Value, error)
	// Agent is the type whose fields and methods are tried next.
	Agent reflect.Type
	// Exposed reports whether a method of a type may be called.
	Exposed func(of reflect.Type, method string) bool
	// Missing is asked last, about a whole path such as "target.hp".
	Missing func(path string, want Kind) (Value, error)
	// Names lists what Local and Missing know, for suggestions.
	Names func() []string
	// Warn, if it is set, is told of what is allowed but probably not meant.
	Warn func(*Error)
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
	c := &compiler{Scope: scope, text: []rune(text), rules: checkers.Get().(*rules)}
	defer checkers.Put(c.rules)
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
	tokens   = regexp.MustCompile("\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'|`[^`]*`|\\.\\.|(?:\\.?[\\pL\\pN_$]+)+")
	keywords = []string{"and", "or", "not", "in", "true", "false", "nil", "contains"}
	comma    = regexp.MustCompile(`\d,\d`)
	spaced   = regexp.MustCompile(`(?i)\d +(ms|s|m|h|secs?|mins?|(milli)?seconds?|minutes?|hours?)\b`)
	percent  = regexp.MustCompile(`\d% *($|[)&|]|and\b|or\b)`)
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
	case spaced.MatchString(text):
		remedy = "write a duration with no space and a short unit, as in 1.5s"
	case percent.MatchString(text):
		remedy = "write a fraction, as in 0.25 for 25%"
	case comma.MatchString(text) && strings.Contains(problem, `","`):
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
	case *ast.MapNode:
		return c.refuse(n, "a map")
	case *ast.SliceNode:
		return c.refuse(n, "a slice")
	}
	return c.refuse(node, "this syntax")
}
