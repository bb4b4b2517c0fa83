package btcpp

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// The limits on one script.
const (
	maxScript      = 16 << 10 // bytes
	maxScriptDepth = 200
)

// term is a part of a script.
type term struct {
	// op is an operator, or one of the sorts of leaf.
	op   string
	args []*term
	// text is a leaf's name or value. A number is in decimal.
	text string
	// chain has the operators between the args of a comparison.
	chain  []string
	key    *key // that a name stands for
	offset int
	height int
}

// The sorts of term that no one operator names.
const (
	aName      = "name"
	aLiteral   = "literal"
	aQuotation = "quotation"
	comparison = "comparison"
	negation   = "negation"
)

func (e *term) assigns() bool { return e.op != "" && binding[e.op] == assigning }

// How tightly the operators bind, as in BehaviorTree.CPP.
const (
	assigning = 1 + iota
	choosing
	either
	both
	comparing
	bitwiseOr
	bitwiseAnd
	adding
	multiplying
	prefixing
	atomic
)

var binding = map[string]int{
	":=": assigning, "=": assigning, "+=": assigning, "-=": assigning, "*=": assigning, "/=": assigning,
	"?": choosing, "||": either, "&&": both,
	"==": comparing, "!=": comparing, "<": comparing, "<=": comparing, ">": comparing, ">=": comparing,
	"|": bitwiseOr, "^": bitwiseOr, "&": bitwiseAnd, "+": adding, "-": adding, "..": adding, "*": multiplying, "/": multiplying,
}

var (
	scriptToken = regexp.MustCompile(`(?s)^(?:'[^']*'|\d+(?:\.\d+)?[eE][-+]\d\w*|\d\w*(?:\.\w+)*|[A-Za-z_@]\w*|\.\.|&&|\|\||[-+*/:=!<>]=|.)`)
	scriptName  = regexp.MustCompile(`^@?[A-Za-z_]\w*$`)
	scriptReal  = regexp.MustCompile(`^\d+(\.\d+)?([eE][-+]?\d+)?$`)
)

// scriptError is a mistake at an offset in a script.
type scriptError struct {
	offset  int
	problem string
}

// scriptParser reads one script. After a mistake it has no more tokens.
type scriptParser struct {
	text   string
	token  string // empty at the end
	offset int    // of the token
	depth  int
	err    *scriptError
}

// parseScript returns the statements of a script, which need no semicolons between them.
func parseScript(text string) (statements []*term, err *scriptError) {
	if len(text) > maxScript {
		return nil, &scriptError{0, fmt.Sprintf("it is longer than %d KiB; split it", maxScript>>10)}
	}
	p := &scriptParser{text: text}
	for p.next(); p.token != "" || statements == nil; {
		for statements = append(statements, p.expression(assigning)); p.token == ";"; {
			p.next()
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return statements, nil
}

// next moves on, and returns the token that it leaves.
func (p *scriptParser) next() string {
	left := p.token
	if p.err == nil {
		rest := strings.TrimLeft(p.text[p.offset+len(left):], " \t\r\n")
		p.offset, p.token = len(p.text)-len(rest), scriptToken.FindString(rest)
	}
	return left
}

func (p *scriptParser) fail(format string, args ...any) *term {
	if p.err == nil {
		p.err, p.token = &scriptError{p.offset, fmt.Sprintf(format, args...)}, ""
	}
	return &term{op: aLiteral}
}

func (p *scriptParser) tooDeep() *term {
	return p.fail("it nests more than %d deep; split it", maxScriptDepth)
}

func (p *scriptParser) expect(token string) {
	if p.token != token {
		p.fail("%q is needed here; add it", token)
	}
	p.next()
}

func (p *scriptParser) operation(op string, offset int, args ...*term) *term {
	e := &term{op: op, offset: offset, args: args}
	for _, arg := range args {
		e.height = max(e.height, arg.height+1)
	}
	if e.height > maxScriptDepth {
		return p.tooDeep()
	}
	return e
}

// expression reads for as long as the operators bind at least so tightly.
func (p *scriptParser) expression(least int) *term {
	defer func() { p.depth-- }()
	if p.depth++; p.depth > maxScriptDepth {
		return p.tooDeep()
	}
	left := p.operand()
	for binding[p.token] >= least {
		switch level, at := binding[p.token], p.offset; level {
		case assigning:
			if left.op != aName {
				return p.fail("%s needs the name of a key on its left; to compare, write ==", p.token)
			}
			return p.operation(p.next(), at, left, p.expression(assigning))
		case choosing:
			p.next()
			yes := p.expression(assigning)
			p.expect(":")
			return p.operation("?", at, left, yes, p.expression(choosing))
		case comparing:
			args, chain := []*term{left}, []string(nil)
			for binding[p.token] == comparing {
				chain = append(chain, p.next())
				args = append(args, p.expression(comparing+1))
			}
			left = p.operation(comparison, at, args...)
			left.chain = chain
		default:
			left = p.operation(p.next(), at, left, p.expression(level+1))
		}
	}
	return left
}

func (p *scriptParser) operand() *term {
	switch token, at := p.token, p.offset; {
	case token == "":
		return p.fail("it ends where a value is needed; add one")
	case token == "-":
		p.next()
		return p.operation(negation, at, p.expression(prefixing))
	case token == "!" || token == "~":
		return p.operation(p.next(), at, p.expression(prefixing))
	case token == "(":
		p.next()
		inner := p.expression(assigning)
		p.expect(")")
		return inner
	case token == "true" || token == "false":
		return &term{op: aLiteral, text: p.next(), offset: at}
	case scriptName.MatchString(token):
		return &term{op: aName, text: p.next(), offset: at}
	case token == "'":
		return p.fail("this text is never closed; end it with '")
	case token[0] == '\'':
		return &term{op: aQuotation, text: p.next()[1 : len(token)-1], offset: at}
	case token[0] >= '0' && token[0] <= '9':
		return p.number()
	case slices.Contains([]string{`"`, "“", "”", "‘", "’"}, token):
		return p.fail("text goes between straight single quotation marks; write ' for %s", token)
	}
	return p.fail("a value is needed here, not %s; give a number, a key, or text between ' and '", syntax.Quote(p.token))
}

func (p *scriptParser) number() *term {
	text, ok := decimal(p.token)
	if !ok {
		return p.fail("%s is not a number that fits in 64 bits; write one as 3, 0.5, 1e3 or 0x1F", syntax.Quote(p.token))
	}
	e := &term{op: aLiteral, text: text, offset: p.offset}
	p.next()
	return e
}

// decimal respells a script's number as an expression has it. One that is not whole has a point or an exponent.
func decimal(token string) (string, bool) {
	digits, base := token, 10
	if hex, ok := strings.CutPrefix(strings.ToLower(token), "0x"); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseUint(digits, base, 63); err == nil {
		return strconv.FormatUint(n, 10), true
	}
	x, _ := strconv.ParseFloat(token, 64) // infinite if it is too large
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text, scriptReal.MatchString(token) && strings.ContainsAny(token, ".eE") && !math.IsInf(x, 0)
}
