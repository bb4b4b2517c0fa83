package resolve

import (
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

func (r resolver) option(n *syntax.Node) *tree.Node {
	node, form := r.mapping(n, "an option", "option"), keyword.Forms["option"]
	if node.Fields.First("for each", "in", "where", "claim") == "" || r.targetList(node) {
		r.parts(node, form, "claim", "consider", "where")
	}
	return r.parts(node, form, "do", "if", "combine", "cooldown", "min run", "retry after", "back off", "weight", "rank")
}

// targetList gives an option its variable and its list of targets, and reports whether it could.
func (r resolver) targetList(option *tree.Node) bool {
	f := option.Fields
	if f["for each"] == nil || f["in"] == nil {
		r.Errorf(r.Site.At, "an option with targets needs both \"for each\", a variable, and \"in\", a list of the game's; give both")
		return false
	}
	v, name := r.Variable(f["for each"]), r.text(f["in"])
	e := r.Game.Entries[name]
	if items := e.Is(catalogue.Pool) && (e.Target != nil || e.Described != nil && e.Described.Type != ""); !items && !e.Is(catalogue.Targets) && (e != nil || !r.Game.Stubs || v == nil) {
		r.Errorf(f["in"].Pos, "no list of targets %q; %s", name, r.Log.Suggest(name, r.Game.Names(catalogue.Targets), "have the game register it with load.Targets"))
		return false
	}
	option.Variable, option.Callee, option.Entry = v, name, e
	return v != nil
}

// consideration resolves a mapping, or just an input.
func (r resolver) consideration(n *syntax.Node) *tree.Node {
	n, r = r.follow(n)
	node := r.node(tree.Mapping, "consideration", n)
	if node.Fields = (keyword.Fields{"input": n}); n != nil && n.Kind != syntax.Scalar {
		node.Fields = r.Fields(n, "a consideration", "consideration")
	}
	return r.parts(node, keyword.Forms["consideration"])
}

func (r resolver) curve(n *syntax.Node) *tree.Node {
	if n, r = r.follow(n); n == nil {
		return new(tree.Node)
	}
	r.Env = r.Descend(n.Pos)
	node := r.node(tree.Value, "curve", n)
	if n.Kind == syntax.Scalar && syntax.Fold(n.Text) == "linear" {
		return node
	}
	c, ok := r.readCall(n, "curve", keyword.Curves, keyword.BesideCurve, nil)
	if c.word != nil {
		return r.builtIn(node, c.word, c.fields)
	}
	if names := keyword.Curves.Names(); ok {
		r.Errorf(c.head.Pos, "no curve %s, with its numbers; %s", c.head.Describe(), r.Log.Suggest(c.head.Text, names, syntax.OneOf(names)+", as in {polynomial: 2}"))
	}
	return new(tree.Node)
}
