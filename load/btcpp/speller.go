package btcpp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// phrase is a part of an expression, and how tightly its outermost operator binds.
type phrase struct {
	text  string
	level int
}

// within returns the text for a place that needs so tight a binding.
func (p phrase) within(level int) string {
	if p.level < level {
		return "(" + p.text + ")"
	}
	return p.text
}

// speller writes the terms of one script as expressions, and keeps its first mistake.
type speller struct {
	in  *tree
	err *scriptError
}

func (s *speller) fail(e *term, format string, args ...any) phrase {
	if s.err == nil {
		s.err = &scriptError{e.offset, fmt.Sprintf(format, args...)}
	}
	return phrase{"false", atomic}
}

// as writes a term as a value of a kind.
func (s *speller) as(want kind, e *term) phrase {
	of := e.kind()
	if spells, text := spelt(e.text); (e.op == aLiteral || e.op == aQuotation) && want > textual && spells > textual {
		if text = convert(text, want); want != truth || spells <= truth {
			return phrase{text, atomic}
		}
	}
	if e.op == "?" {
		want = max(want, min(of, textual))
		if want == unknown {
			want = of
		}
		return s.limit(e, phrase{s.as(truth, e.args[0]).within(either) + " ? " + s.as(want, e.args[1]).within(either) + " : " + s.as(want, e.args[2]).within(either), choosing})
	}
	switch p := s.limit(e, s.plain(e)); {
	case want == truth && of == textual:
		return phrase{p.within(adding) + ` != ""`, comparing}
	case want == truth && of != truth && of != unknown:
		return phrase{p.within(adding) + " != 0", comparing}
	case want > truth && of == truth:
		return phrase{p.within(either) + " ? 1 : 0", choosing}
	default:
		return p
	}
}

// limit stops a phrase from growing without bound, as chains within chains would make it.
func (s *speller) limit(e *term, p phrase) phrase {
	if len(p.text) > formula.MaxLength {
		return s.fail(e, "as an expression it is longer than %d bytes; split it", formula.MaxLength)
	}
	return p
}

func (s *speller) binary(op string, of kind, e *term) phrase {
	level := binding[op]
	return phrase{s.as(of, e.args[0]).within(level) + " " + op + " " + s.as(of, e.args[1]).within(level+1), level}
}

// plain writes a term as the kind that it is.
func (s *speller) plain(e *term) phrase {
	switch e.op {
	case aName:
		return phrase{s.in.spelling(e.key), atomic}
	case aLiteral:
		return phrase{e.text, atomic}
	case aQuotation:
		return phrase{strconv.Quote(e.text), atomic}
	case "!":
		return phrase{"!" + s.as(truth, e.args[0]).within(atomic), prefixing}
	case negation:
		return phrase{"-" + s.as(whole, e.args[0]).within(atomic), prefixing}
	case "&&", "||", "+", "-", "*", "/":
		return s.binary(e.op, e.kind(), e)
	case "..":
		return phrase{s.joined(e.args[0]).within(adding) + " + " + s.joined(e.args[1]).within(multiplying), adding}
	case comparison:
		return s.comparison(e)
	case "&", "|", "^", "~":
		if e.kind() != truth {
			return s.bitwise(e)
		}
		if e.op == "^" {
			return phrase{s.as(truth, e.args[0]).within(adding) + " != " + s.as(truth, e.args[1]).within(adding), comparing}
		}
		return s.binary(e.op+e.op, truth, e)
	}
	return s.fail(e, "%s assigns where a value is needed; to compare, write ==, and to assign, give it a statement of its own in a Script", e.op)
}

// joined writes an operand of .. as text. A key that only the game sets may be a number.
func (s *speller) joined(e *term) phrase {
	if e.kind() > textual || e.op == aName && !e.key.entry().written {
		return phrase{"string(" + s.as(whole, e).text + ")", atomic}
	}
	return s.as(textual, e)
}

// bitwise writes an operation on the bits of whole numbers, which a key may hold as any number.
func (s *speller) bitwise(e *term) phrase {
	args := make([]string, len(e.args))
	for i, arg := range e.args {
		if args[i] = s.as(whole, arg).text; arg.op != aLiteral || arg.kind() == fraction {
			args[i] = "int(" + args[i] + ")"
		}
	}
	return phrase{map[string]string{"&": "bitand", "|": "bitor", "^": "bitxor", "~": "bitnot"}[e.op] + "(" + strings.Join(args, ", ") + ")", atomic}
}

// tolerance is how far apart two numbers of a script can be, and still be equal.
const tolerance = "1.1920929e-7"

func (s *speller) comparison(e *term) phrase {
	of, links := e.compared(), make([]string, len(e.chain))
	if of == bit {
		of = whole
	}
	right := s.as(of, e.args[0])
	for i, op := range e.chain {
		left := right
		right = s.as(of, e.args[i+1])
		links[i] = left.within(adding) + " " + op + " " + right.within(adding)
		if within := map[string]string{"==": " <= ", "!=": " > "}[op]; within != "" && max(e.args[i].kind(), e.args[i+1].kind()) == fraction {
			links[i] = "abs(" + left.within(adding) + " - " + right.within(multiplying) + ")" + within + tolerance
		}
	}
	if len(links) == 1 {
		return phrase{links[0], comparing}
	}
	return phrase{strings.Join(links, " && "), both}
}

// value writes what an assignment sets its key to.
func (s *speller) value(at syntax.Pos, e *term) *syntax.Node {
	target, from := e.args[0], e.args[1]
	if op := strings.TrimSuffix(e.op, "="); op != "" && op != ":" {
		from = &term{op: op, args: e.args, offset: e.offset}
	}
	switch p := s.as(target.kind(), from); {
	case from.op == aQuotation && p.text[0] == '"':
		return syntax.NewText(at, from.text)
	case from.op == aName && p.level == atomic:
		return from.key.reference(at)
	default:
		if of, _ := spelt(p.text); of > textual {
			return syntax.NewScalar(at, p.text)
		}
		return syntax.NewScalar(at, "$("+p.text+")")
	}
}

var reserved = strings.Fields("_ and or not in nil true false contains startswith endswith matches let if else")

// spelling returns what an expression calls a key. One that it could not name gets a second name in its tree.
func (t *tree) spelling(k *key) string {
	if formula.IsName(k.name) && !slices.Contains(reserved, strings.ToLower(k.name)) {
		return k.name
	}
	if k.alias == "" {
		k.alias = "key_" + strings.Map(func(r rune) rune {
			if formula.IsName("_" + string(r)) {
				return r
			}
			return '_'
		}, strings.TrimPrefix(k.name, "@"))
		for t.keys.index[k.alias] != nil || t.aliases[k.alias] {
			k.alias += "_"
		}
		t.aliases[k.alias] = true
	}
	return k.alias
}
