package formula

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/operator"
)

// Spelt is an expression in the one spelling that all its others share.
type Spelt struct {
	Text string
	// operator is the one that is applied last, if any.
	operator string
}

// Atom returns an expression that needs no brackets around it.
func Atom(text string) Spelt { return Spelt{Text: text} }

var usualOperators = map[string]string{"&&": "and", "||": "or", "!": "not", "^": "**"}

// binding says how tightly the last operator holds the expression together.
func (s Spelt) binding() int {
	switch s.operator {
	case "":
		return 1000
	case "?":
		return 0
	case "not":
		return operator.Unary["not"].Precedence
	}
	return operator.Binary[s.operator].Precedence
}

// operand returns the text, in brackets if it binds less tightly than needed.
func (s Spelt) operand(needed int) string {
	if s.binding() < needed {
		return "(" + s.Text + ")"
	}
	return s.Text
}

// Join puts an operator between some expressions.
func Join(op string, operands ...Spelt) Spelt {
	if len(operands) == 1 {
		return operands[0]
	}
	joined, texts := Spelt{operator: op}, make([]string, len(operands))
	for i, s := range operands {
		needed := joined.binding() + 1
		if s.operator == op && (op == "and" || op == "or") || i == 0 && op != "**" && !operator.IsComparison(op) {
			needed--
		}
		texts[i] = s.operand(needed)
	}
	joined.Text = strings.Join(texts, " "+op+" ")
	return joined
}

// Not negates an expression.
func Not(s Spelt) Spelt { return Spelt{"not " + s.operand(Atom("").binding()), "not"} }

// Spell rewrites an expression that compiles. Meaning is asked about each name, as it was
// written, and gives what is to stand for it.
func Spell(text string, meaning func(name string) Spelt) Spelt {
	c := &compiler{text: []rune(text)}
	tree, err := parser.Parse(joinWords(c.prepare(text)))
	if err != nil {
		return Atom(text)
	}
	return speller{c, meaning}.spell(tree.Node)
}

type speller struct {
	*compiler
	meaning func(name string) Spelt
}

func (s speller) spell(node ast.Node) Spelt {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if d, ok := s.durations[n.Location().From]; ok {
			return Atom(d.String())
		}
		return s.meaning(s.asWritten(step{node: n, name: strings.TrimPrefix(n.Value, "$")}))
	case *ast.FloatNode:
		return Atom(Number(n.Value))
	case *ast.UnaryNode:
		if n.Operator == "not" || n.Operator == "!" {
			return Not(s.spell(n.Node))
		}
		return Atom(n.Operator + s.whole(n.Node))
	case *ast.BinaryNode:
		op := n.Operator
		if usual, ok := usualOperators[op]; ok {
			op = usual
		}
		return Join(op, s.spell(n.Left), s.spell(n.Right))
	case *ast.ConditionalNode:
		return Spelt{fmt.Sprintf("%s ? %s : %s", s.spell(n.Cond).operand(1), s.spell(n.Exp1).operand(1), s.spell(n.Exp2).Text), "?"}
	case *ast.ChainNode:
		return s.spell(n.Node)
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok && IsName(name.Value) {
			return Atom(s.whole(n.Node) + "." + name.Value)
		}
		return Atom(s.whole(n.Node) + "[" + s.spell(n.Property).Text + "]")
	case *ast.BuiltinNode:
		return Atom(n.Name + "(" + s.list(n.Arguments) + ")")
	case *ast.CallNode:
		if name, ok := n.Callee.(*ast.IdentifierNode); ok {
			return Atom(name.Value + "(" + s.list(n.Arguments) + ")")
		}
		return Atom(s.whole(n.Callee) + "(" + s.list(n.Arguments) + ")")
	case *ast.ArrayNode:
		return Atom("[" + s.list(n.Nodes) + "]")
	}
	return Atom(node.String())
}

func (s speller) whole(n ast.Node) string { return s.spell(n).operand(Atom("").binding()) }

func (s speller) list(nodes []ast.Node) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = s.spell(n).Text
	}
	return strings.Join(texts, ", ")
}

// Number spells a number to fifteen figures, which leaves out the rounding of any arithmetic that gave it.
func Number(x float64) string { return strconv.FormatFloat(x, 'g', 15, 64) }
