package check

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// amount checks a duration or a count of type t that may vary. It leaves a Literal if it
// does not, and otherwise Shown, with an Input or else the two ends of a range as parts.
func amount(n *tree.Node, t reflect.Type) {
	if n.Parts != nil {
		amountRange(n, t)
		return
	}
	written, env := n.Env.Follow(n.Syntax)
	v := reflect.New(t).Elem()
	text, bound := syntax.Reference(written)
	if !bound || n.Syntax.Fixed {
		if n.Env.Literal(n.Syntax, v) {
			n.Literal = v
		}
		return
	}
	switch value, put := env.ValueOf(written, text, t); {
	case put == nil:
	case value.Const:
		put.Set(v)
		n.Literal = v
	default:
		if n.Input, n.Shown = (&eval.Input{Value: value}), strings.TrimSpace(text); enclosed(n.Shown) {
			n.Shown = n.Shown[1 : len(n.Shown)-1]
		}
	}
}

// enclosed reports whether an expression is in brackets, and has no others.
func enclosed(text string) bool {
	return strings.LastIndexByte(text, '(') == 0 && strings.IndexByte(text, ')') == len(text)-1
}

func amountRange(n *tree.Node, t reflect.Type) {
	var shown [2]string
	for i, end := range n.Parts {
		end.Typed = tree.Typed{}
		if amount(end, t); end.Literal.IsValid() {
			shown[i] = fmt.Sprint(end.Literal)
		} else if shown[i] = end.Shown; end.Input == nil {
			return
		}
	}
	least, most := n.Parts[0].Literal, n.Parts[1].Literal
	if least.IsValid() && (least.Int() < 0 || most.IsValid() && most.Int() < least.Int()) {
		n.Env.Errorf(n.Syntax.Pos, "the range is %s to %s; give zero or more, and the lesser first", shown[0], shown[1])
		return
	}
	if d := tree.LiteralOr[any](n.Parts[1], nil); d != nil && t == reflect.TypeFor[time.Duration]() && run.LacksUnit(d.(time.Duration)) {
		n.Env.Warnf(n.Syntax.Pos, "the range ends at %v, which is far less than a frame; check its unit", d)
	}
	n.Shown = shown[0] + " to " + shown[1]
}
