package source

import (
	"slices"

	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

// WithLists returns the first file with the named things whose order matters in lists.
func (d *Document) WithLists() *syntax.Node { return reorderer{asList, d}.copy(d.Root, "file") }

// WithMappings returns the first file with those things in mappings.
func (d *Document) WithMappings() *syntax.Node { return reorderer{asMapping, d}.copy(d.Root, "file") }

// reorderer copies a file with each ordered mapping written in one of its two ways.
type reorderer struct {
	rewrite func(*syntax.Node) *syntax.Node
	doc     *Document
}

// asList writes named things as a list, which no sorting of keys can change.
func asList(n *syntax.Node) *syntax.Node {
	list := syntax.NewList(n.Pos)
	for _, item := range syntax.OneOrMany(n) {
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
	for _, item := range syntax.OneOrMany(n) {
		if item.Kind != syntax.Map {
			return n
		}
		mapping.Pairs = append(mapping.Pairs, item.Pairs...)
	}
	return mapping
}

// copy copies a value of a shape. With no game there is no telling its data from the
// children of its hosts, so either is searched for machines, reasoners and planners.
// The shape "constant" is that of a value which a reference can put anywhere.
func (r reorderer) copy(n *syntax.Node, s keyword.Shape) *syntax.Node {
	if n.Kind != syntax.Map && n.Kind != syntax.List {
		return n
	}
	for _, body := range []keyword.Shape{"machine", "reasoner", "planner"} {
		if s == "constant" && fits(n, keyword.Forms[body]) {
			s = body
		}
	}
	out := *n
	out.Items, out.Pairs = slices.Clone(n.Items), slices.Clone(n.Pairs)
	for i, item := range n.Items {
		if keyword.Forms[s] != nil {
			s = keyword.Anything // a state that is a list is a sequence
		}
		out.Items[i] = r.copy(item, s)
	}
	for i, p := range n.Pairs {
		inner := r.under(n, s, p)
		if out.Pairs[i].Value = r.copy(p.Value, inner); keyword.EntryOf[inner] != "" && len(p.Value.Items)+len(p.Value.Pairs) > 0 {
			out.Pairs[i].Value = r.rewrite(out.Pairs[i].Value)
		}
	}
	return &out
}

// under returns the shape of a value in a mapping of a shape.
func (r reorderer) under(n *syntax.Node, s keyword.Shape, p syntax.Pair) keyword.Shape {
	isSubtree := func(name *syntax.Node) bool { return name != nil && r.doc.Subtrees.Index[name.Text] != nil }
	key := keyword.Shape(syntax.Fold(p.Key.Text))
	switch i := slices.IndexFunc(keyword.Forms[s], func(f keyword.Field) bool { return keyword.Shape(syntax.Fold(f.Key)) == key }); {
	case keyword.EntryOf[s] != "":
		return keyword.EntryOf[s]
	case i >= 0:
		return keyword.Forms[s][i].Shape
	case s == "patches":
		return "patch"
	case s == "constants":
		return "constant"
	case (key == "machine" || key == "reasoner" || key == "planner") && fits(p.Value, keyword.Forms[key]):
		return key
	case s != "subtrees" && isSubtree(p.Key), key == "with" && isSubtree(n.Get("run")), key == "parameters" && s == "subtree":
		return "constants"
	case s == "subtrees":
		return "subtree"
	}
	return keyword.Anything
}

// fits reports whether a value is a mapping with the keys of a form.
func fits(n *syntax.Node, f keyword.Form) bool {
	found := new(syntax.Report)
	keyword.ReadFields(found, n, "it", f)
	return n.Kind == syntax.Map && found.List == nil
}
