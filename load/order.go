package load

import (
	"slices"

	"github.com/wits/wits/load/internal/syntax"
)

// ordered are the mappings of named things whose order matters, each with the shape of those things.
var ordered = map[shape]shape{"states": "state", "options": "option", "facts": "fact", "actions": "action", "goals": "goal"}

// reorderer copies a file with each ordered mapping written in one of its two ways.
type reorderer struct {
	rewrite func(*syntax.Node) *syntax.Node
	doc     *Document
}

// asList writes named things as a list, which no sorting of keys can change.
func asList(n *syntax.Node) *syntax.Node {
	list := syntax.NewList(n.Pos)
	for _, item := range oneOrMany(n) {
		if len(item.Pairs) == 0 {
			list.Items = append(list.Items, item)
		}
		for _, p := range item.Pairs {
			list.Items = append(list.Items, &syntax.Node{Pos: p.Key.Pos, Kind: syntax.Map, Pairs: []syntax.Pair{p}})
		}
	}
	return list
}

// asMapping undoes asList.
func asMapping(n *syntax.Node) *syntax.Node {
	mapping := syntax.NewMap(n.Pos)
	for _, item := range oneOrMany(n) {
		if item.Kind != syntax.Map {
			return n
		}
		mapping.Pairs = append(mapping.Pairs, item.Pairs...)
	}
	return mapping
}

// copy copies a value of a shape. One of anything is the game's own data, and may
// yet hold the behaviours that a host is given. One of "constant" can be used as any shape.
func (r reorderer) copy(n *syntax.Node, s shape) *syntax.Node {
	if n.Kind != syntax.Map && n.Kind != syntax.List {
		return n
	}
	for _, body := range []shape{"machine", "reasoner", "planner"} {
		if s == "constant" && fits(n, forms[body]) {
			s = body
		}
	}
	out := *n
	out.Items, out.Pairs = slices.Clone(n.Items), slices.Clone(n.Pairs)
	for i, item := range n.Items {
		if forms[s] != nil {
			s = anything // a state that is a list is a sequence
		}
		out.Items[i] = r.copy(item, s)
	}
	for i, p := range n.Pairs {
		inner := r.under(n, s, p)
		if out.Pairs[i].Value = r.copy(p.Value, inner); ordered[inner] != "" && len(p.Value.Items)+len(p.Value.Pairs) > 0 {
			out.Pairs[i].Value = r.rewrite(out.Pairs[i].Value)
		}
	}
	return &out
}

// under returns the shape of a value in a mapping of a shape.
func (r reorderer) under(n *syntax.Node, s shape, p syntax.Pair) shape {
	isSubtree := func(name *syntax.Node) bool { return name != nil && r.doc.sections[subtrees].index[name.Text] != nil }
	key := shape(syntax.Fold(p.Key.Text))
	switch i := slices.IndexFunc(forms[s], func(f field) bool { return shape(syntax.Fold(f.key)) == key }); {
	case ordered[s] != "":
		return ordered[s]
	case i >= 0:
		return forms[s][i].shape
	case s == "constants":
		return "constant"
	case (key == "machine" || key == "reasoner" || key == "planner") && fits(p.Value, forms[key]):
		return key
	case s != "subtrees" && isSubtree(p.Key), key == "with" && isSubtree(n.Get("run")), key == "parameters" && s == "subtree":
		return "constants"
	case s == "subtrees":
		return "subtree"
	}
	return anything
}

// fits reports whether a value is a mapping with the keys of a form.
func fits(n *syntax.Node, f form) bool {
	check := new(Document)
	readFields(check, n, "it", f)
	return n.Kind == syntax.Map && check.mistakes.list == nil
}
