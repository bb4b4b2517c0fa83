package btcpp

import (
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// In a script, true is 1, any number can be tested, and text that spells a number is one.
// Expressions keep those apart. So each key that a script names is given a kind, from all
// that is done with it, and the script is respelt to suit. The game can still give it another type.

// kind is what a key or a term holds. Of two that meet, the later wins.
type kind uint8

const (
	unknown kind = iota
	textual
	bit // 0 or 1, which can stand for a truth
	truth
	whole
	fraction
)

// entry is what is known of the keys that remappings join into one.
type entry struct {
	joined *entry
	kind   kind
	// literals are the values that it meets as text, outside scripts.
	literals []*syntax.Node
	// scripted says that a script names it, computed that any expression does, and queue that a loop goes through it.
	scripted, computed, queue bool
	// varies says that it is not always a literal passed to a subtree.
	varies bool
	// written says that the tree itself may give it a value.
	written bool
}

func (k *key) entry() *entry {
	for k.shared.joined != nil {
		if next := k.shared.joined.joined; next != nil {
			k.shared.joined = next
		}
		k.shared = k.shared.joined
	}
	return k.shared
}

// join makes two keys names for one entry.
func (k *key) join(other *key) {
	a, b := k.entry(), other.entry()
	if a == b {
		return
	}
	if len(a.literals) < len(b.literals) {
		a, b = b, a
	}
	b.joined, a.kind, a.literals = a, max(a.kind, b.kind), append(a.literals, b.literals...)
	a.scripted, a.computed = a.scripted || b.scripted, a.computed || b.computed
	a.queue, a.varies, a.written = a.queue || b.queue, a.varies || b.varies, a.written || b.written
}

// meets notes a literal that the key is set to or compared with.
func (k *key) meets(literal *syntax.Node) *syntax.Node {
	e := k.entry()
	e.literals = append(e.literals, literal)
	return literal
}

// defaultType names the type that scripts were respelt for, if any were.
func (e *entry) defaultType() string {
	switch {
	case !e.scripted || e.queue:
		return ""
	case e.kind == whole && !e.written: // being compared with 3 does not make it whole
		return "number"
	}
	return map[kind]string{textual: "text", truth: "bool", whole: "int", fraction: "number"}[e.kind]
}

// spelt returns the kind of value that text spells, and that value as an expression has it.
func spelt(text string) (kind, string) {
	text = strings.TrimSpace(text)
	digits, negative := strings.CutPrefix(text, "-")
	number, ok := decimal(digits)
	switch lower := strings.ToLower(text); {
	case lower == "true" || lower == "false":
		return truth, lower
	case !ok:
		return textual, text
	case negative:
		number = "-" + number
	case number == "0" || number == "1":
		return bit, number
	}
	if strings.ContainsAny(number, ".e") {
		return fraction, number
	}
	return whole, number
}

// kind returns what a term gives, as far as is known.
func (e *term) kind() kind {
	switch e.op {
	case aName:
		return e.key.entry().kind
	case aQuotation, "..":
		return textual
	case aLiteral:
		of, _ := spelt(e.text)
		return of
	case "?":
		return max(e.args[1].kind(), e.args[2].kind())
	case "+":
		if of := max(e.args[0].kind(), e.args[1].kind()); of <= textual || of == fraction {
			return of
		}
		return whole
	case "-", "*", negation:
		of := whole
		for _, arg := range e.args {
			of = max(of, arg.kind())
		}
		return of
	case "/":
		return fraction
	case "~":
		return whole
	case "&", "|", "^":
		if a, b := e.args[0].kind(), e.args[1].kind(); max(a, b) != truth {
			return whole
		}
	}
	return truth
}

// inference is one pass over the scripts.
type inference struct{ changed bool }

// visit notes that a term is used where a kind is wanted.
func (in *inference) visit(e *term, want kind) {
	args := e.args
	switch {
	case e.op == aName:
		if entry := e.key.entry(); want > entry.kind {
			entry.kind, in.changed = want, true
		}
		return
	case e.assigns():
		want = args[1].kind()
		if e.op == "/=" {
			want = fraction
		} else if e.op != ":=" && e.op != "=" && (e.op != "+=" || want > textual) {
			want = max(want, whole)
		}
		in.visit(args[0], want)
		want, args = args[0].kind(), args[1:]
	case e.op == "?":
		if args[0].kind() != textual { // which this operator alone can test
			in.visit(args[0], truth)
		}
		want, args = max(want, e.kind()), args[1:]
	case e.op == comparison:
		want = e.compared()
	case e.op == "&" || e.op == "|" || e.op == "^":
		if want = max(args[0].kind(), args[1].kind()); want != unknown {
			want = e.kind()
		}
	case e.op == "+" && want > textual:
		want = whole
	case e.op == "+":
		want = max(want, e.kind())
	default:
		want = e.kind()
	}
	for _, arg := range args {
		in.visit(arg, min(want, whole)) // a whole number can be read as a fraction
	}
}

// compared returns the kind as which a comparison takes its operands.
func (e *term) compared() (of kind) {
	for _, arg := range e.args {
		of = max(of, arg.kind())
	}
	for _, op := range e.chain {
		if op != "==" && op != "!=" && of > textual {
			return max(of, whole)
		}
	}
	return of
}

// statement is a part of a script, with what its place wants of it.
type statement struct {
	*term
	want kind
}

// maxPasses bounds how far a kind travels from key to key against the order of the scripts.
const maxPasses = 16

// infer gives the keys their kinds, and respells the literals that they meet.
func (p *project) infer() {
	settle := func() {
		for pass, in := 0, (inference{true}); in.changed && pass < maxPasses; pass++ {
			in.changed = false
			for _, s := range p.statements {
				in.visit(s.term, s.want)
			}
		}
	}
	for _, k := range p.amounts {
		if e := k.entry(); e.varies {
			e.computed, e.kind = true, max(e.kind, whole)
		}
	}
	entries := p.entries()
	settle()
	for _, e := range entries {
		isText := func(literal *syntax.Node) bool { of, _ := spelt(literal.Text); return of == textual }
		if e.kind == unknown && slices.ContainsFunc(e.literals, isText) {
			e.kind = textual
		} else if e.computed && e.kind != textual {
			for _, literal := range e.literals {
				of, _ := spelt(literal.Text)
				e.kind = max(e.kind, of)
			}
		}
	}
	settle()
	for _, e := range entries {
		if e.kind == bit {
			e.kind = whole
		}
		for _, literal := range e.literals {
			if e.queue && literal.Kind == syntax.Scalar {
				*literal = *items(literal.Pos, syntax.Unescape(literal), e.kind)
			} else if e.computed {
				respell(literal, e.kind)
			}
		}
	}
}

// entries returns those of every key, each once.
func (p *project) entries() (list []*entry) {
	seen := map[*entry]bool{}
	for _, t := range p.order {
		for _, k := range t.keys.list {
			if e := k.entry(); !seen[e] {
				seen[e], list = true, append(list, e)
			}
		}
	}
	return list
}

// respell makes a text that spells a number or a truth into a value of a kind, unless that is text.
func respell(literal *syntax.Node, as kind) {
	if of, text := spelt(literal.Text); as > textual && of > textual {
		literal.Text, literal.Quoted = convert(text, as), false
	}
}

// convert turns true into 1 and 1 into true, where the other kind is wanted.
func convert(literal string, to kind) string {
	for _, pair := range [...][2]string{{"true", "1"}, {"false", "0"}} {
		if to == truth && literal == pair[1] {
			return pair[0]
		} else if to > truth && literal == pair[0] {
			return pair[1]
		}
	}
	return literal
}

// items returns a list that is written with semicolons.
func items(at syntax.Pos, text string, of kind) *syntax.Node {
	list := syntax.NewList(at)
	if text = strings.TrimSuffix(text, ";"); text != "" {
		for _, item := range strings.Split(text, ";") {
			n := syntax.NewText(at, item)
			if respell(n, of); of == fraction && !n.Quoted && !strings.ContainsAny(n.Text, ".e") {
				n.Text += ".0"
			}
			list.Items = append(list.Items, n)
		}
	}
	return list
}
