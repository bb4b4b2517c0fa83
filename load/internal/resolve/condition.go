package resolve

import (
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// condition resolves a condition, and gives it a name if that is not empty.
func (r resolver) condition(name string, n *syntax.Node) *tree.Node {
	if n, r = r.follow(n); n == nil {
		return new(tree.Node)
	}
	r.Env = r.Descend(n.Pos)
	node := r.node(tree.Mistake, keyword.Condition, n)
	node.Name = name
	switch {
	case n.Kind == syntax.List:
		return r.builtIn(node, keyword.ConditionWords["all"], keyword.Fields{"all": n})
	case n.Kind == syntax.Scalar && r.negatesCondition(n.Text):
		// As an expression it would hide the condition from observers and overrides.
		return r.builtIn(node, keyword.ConditionWords["not"], keyword.Fields{"not": syntax.NewScalar(n.Pos, strings.TrimPrefix(n.Text, "not "))})
	case n.BuiltIn != nil && r.Game.Entries[n.Text].Is(catalogue.Action, catalogue.Effect):
		// A foreign format meant one of the game's nodes, and no field of the same name.
		return r.namedCondition(n, nil)
	case n.Kind == syntax.Scalar && (r.Scope.Find(n.Text) != nil || !r.isCondition(n.Text)):
		return r.expression(node)
	}
	switch c, ok := r.readCall(n, "condition", keyword.ConditionWords, nil, nil); {
	case ok && c.word == nil:
		r.check(node, c.head, c.fields["with"])
	case ok && c.fields[c.word.Name()] != nil:
		r.builtIn(node, c.word, c.fields)
	}
	return node
}

func (r resolver) expression(node *tree.Node) *tree.Node {
	node.Kind = tree.Expression
	node.Condition = func(env *eval.Env, name *syntax.Node) *tree.Node { return r.in(env).namedCondition(name, nil) }
	return node
}

func (r resolver) isCondition(name string) bool {
	return r.Doc.Conditions.Index[name] != nil || r.Game.Entries[name].Is(catalogue.Condition)
}

// negatesCondition reports whether text is "not" and the name of a condition.
func (r resolver) negatesCondition(text string) bool {
	name, ok := strings.CutPrefix(text, "not ")
	return ok && r.isCondition(name) && !r.isCondition(text) && r.Scope.Find(text) == nil
}

// check makes a behaviour or a condition the test of a named condition.
func (r resolver) check(node *tree.Node, head, with *syntax.Node) {
	node.Kind, node.Word, node.Callee = tree.Keyword, keyword.Behaviours["check"], head.Text
	node.Add("check", r.namedCondition(head, with))
}

// namedCondition resolves a use of the file's or the game's condition, whose arguments may be nil.
func (r resolver) namedCondition(head, with *syntax.Node) *tree.Node {
	name, node := head.Text, r.node(tree.Mistake, keyword.Condition, head)
	e, def := r.Game.Entries[name], r.Doc.Conditions.Index[name]
	switch again, meant := slices.Index(r.Conditions, name), r.ConditionNamed(name); {
	case meant != nil:
		r.Arguments(&registry.Entry{Name: name}, head.Pos, with) // to refuse any
		return r.in(r.InCondition(meant)).condition(name, meant.Value)
	case e.Is(catalogue.Condition):
		calls(node, e, head, with)
	case def != nil:
		// Inside its own definition, as in "stunned: stunned", a name can mean the agent's field.
		if _, field := formula.Find(formula.Members(r.Game.Agent.Body()), name); r.Conditions[len(r.Conditions)-1] == name && (field || r.Game.WithoutGame()) {
			return r.expression(node)
		}
		r.Errorf(head.Pos, "the conditions go round in a cycle, %s; break it", syntax.Cycle(r.Conditions[again:]))
	case e != nil:
		r.Errorf(head.Pos, "%q is registered as %s, and a condition is needed here; use one", name, e.Role.An())
	case r.Game.Stubs && name != "":
		calls(node, registry.Stub(name, catalogue.Condition), head, with)
	default:
		known := slices.Concat(r.Game.Names(catalogue.Condition), r.Doc.Conditions.Names(), keyword.ConditionWords.Names())
		r.Errorf(head.Pos, "no condition %q; %s", name, r.Log.Suggest(name, known, "have the game register it, or define it under \"conditions\""))
	}
	return node
}

// test resolves what an "if" or a "while" decides by: a condition, or any behaviour.
func (r resolver) test(n *syntax.Node) *tree.Node {
	if n, r = r.follow(n); n == nil {
		return new(tree.Node)
	}
	isCondition := n.Kind == syntax.Scalar && (r.isCondition(n.Text) || !r.Defines(n.Text))
	if i := r.head(n, keyword.ConditionWords); i >= 0 {
		word := r.word(n, n.Pairs[i].Key.Text, keyword.ConditionWords)
		isCondition = word != nil && word.Name() != "check"
	}
	if isCondition {
		n = syntax.NewMap(n.Pos).Put("check", n)
	}
	return r.behaviour(n)
}
