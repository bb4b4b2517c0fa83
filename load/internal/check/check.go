// Package check infers the types of a tree's variables, and reads each value as its
// type: literals, expressions, arguments and the clauses of planners. It makes no behaviours.
package check

import (
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// maxRounds bounds the search for the types of variables.
const maxRounds = 8

// Tree fills in the [tree.Typed] of each node, and reports whether the types could be worked out.
//
// A variable takes its type from its uses, and one use may come after another that
// needed the type. So the tree is walked again until no type has changed under a
// use. Only the mistakes and warnings of the last round count.
func Tree(t *tree.Tree) bool {
	resolved := t.Log
	t.Types.Reset()
	for range maxRounds {
		t.Log = resolved.Clone()
		t.Types.NextRound()
		if round(t); t.Types.Settled() {
			return true
		}
	}
	t.Errorf(t.Doc.Root.Pos, "the types of the variables depend on each other too deeply to work out; give each a \"type\"")
	return false
}

func round(t *tree.Tree) {
	scoped(t.Variables, func() {
		node(t.Root)
		for _, n := range t.Conditions {
			node(n)
		}
		if t.Unused == nil {
			return
		}
		if t.Root.Env != nil {
			warnOfMissedOverrides(t.Root.Env)
		}
		parts(t.Unused)
		for _, def := range t.Doc.Conditions.List {
			if _, used := t.Log.Used[def]; def.Own && !used {
				node(t.Unused.Condition(t.Unused.Env, def.Name))
			}
		}
	})
}

// warnOfMissedOverrides warns of each definition of the first file that the brain
// does not use, and whose name is nearly that of an included one.
func warnOfMissedOverrides(root *eval.Env) {
	const mostSearches = 50
	for _, section := range []source.Section{root.Doc.Constants, root.Doc.Conditions, root.Doc.Subtrees} {
		var unused []*syntax.Node
		var included []string
		for _, def := range section.List {
			if !def.Own {
				included = append(included, def.Name.Text)
			} else if !root.Log.Used[def] {
				unused = append(unused, def.Name)
			}
		}
		for _, name := range unused[:min(len(unused), mostSearches)] {
			if meant, ok := root.Log.Nearest(name.Text, included); ok {
				root.Warnf(name.Pos, "nothing uses %s, and it replaces nothing that is included; did you mean %q?", name.Describe(), meant)
			}
		}
	}
}

func node(n *tree.Node) {
	switch n.Typed = (tree.Typed{}); {
	case n.Kind == tree.Value:
		value(n)
	case n.Kind == tree.Expression:
		expression(n)
	case n.Kind == tree.Call:
		call(n)
	case n.Kind == tree.Subtree:
		scoped(n.All("variables"), func() { node(n.Part("do")) })
	case n.Kind == tree.Keyword && shared[n.Word.Name()] != nil:
		n.Failed = !shared[n.Word.Name()](n)
		parts(n)
	case n.Kind == tree.Keyword:
		n.Failed = !blackboard(n)
		parts(n)
		noteEvent(n)
	case n.Shape == "transition":
		transition(n)
	case n.Shape == "option":
		option(n)
	case n.Shape == "planner":
		planner(n)
	default:
		parts(n)
	}
}

func parts(n *tree.Node) {
	for _, part := range n.Parts {
		node(part)
	}
}

func call(n *tree.Node) {
	parts(n)
	env, with := n.Env, n.Fields["with"]
	args := env.Arguments(n.Entry, n.Syntax.Pos, with)
	if n.Arguments = &args; n.Shape != keyword.Effect {
		n.Params = env.AsWritten(n.Entry, with, args)
	}
	if n.Entry.Is(catalogue.Condition) && n.Entry.Described != nil {
		n.From = env.TypedStub(n.Callee, "bool")
		if n.Failed = !env.Require(env.Site.At, n.From, env.Game.Types["bool"]); !n.Failed {
			n.From.UseKey()
		}
		if title := args.Title(n.Callee); env.Game.ByParameters && title != n.Callee {
			n.Exact = env.TypedStub(title, "bool")
			n.Exact.UseKey()
		}
	}
}

// expression checks a condition that is an expression.
func expression(n *tree.Node) {
	n.Input = new(eval.Input)
	n.Input.Test = func(env *eval.Env, name *syntax.Node) formula.Value {
		i, test := len(n.Tests), n.Condition(env, name)
		n.Tests = append(n.Tests, test)
		node(test)
		return formula.OfBool(func(f formula.Frame) bool { return (*f.Tests)[i](f.Context) })
	}
	v, ok := n.Env.Formula(n.Syntax, syntax.Unescape(n.Syntax), formula.Bool, &n.Input.Usage)
	n.Input.Value, n.Failed = v, !ok || !isCondition(n, v)
}

// isCondition reports whether a node's value is true or false, and it is a mistake if not.
func isCondition(n *tree.Node, v formula.Value) bool {
	if v.Kind != formula.Bool {
		n.Env.Errorf(n.Syntax.Pos, "%s is %s, and a condition is needed here; compare it with something", n.Syntax.Describe(), v.Describe())
	}
	return v.Kind == formula.Bool
}

// transition says what a transition lacks only if nothing else is wrong with it.
func transition(n *tree.Node) {
	env, f, before := n.Env, n.Fields, n.Env.Log.Count()
	parts(n)
	switch sound := !n.Flawed && env.Log.Count() == before; {
	case sound && f["eventless"] != nil && !tree.LiteralOr(n.Part("eventless"), false):
		env.Errorf(n.Syntax.Pos, "nothing makes the transition fire; give it \"when\", \"on\" or \"after\"")
	case sound && f.First("go to", "do", "interrupt") == "" && !tree.LiteralOr(n.Part("restart"), false):
		env.Errorf(n.Syntax.Pos, "the transition does nothing; give it \"go to\", \"do\" or \"interrupt\"")
	}
	if f["interrupt"] == nil && tree.LiteralOr(n.Part("restart"), false) {
		env.Errorf(f["restart"].Pos, "only an interruption can restart; add \"interrupt\", or remove \"restart\"")
	}
}
