// Package resolve turns a document into a [tree.Tree]. It writes out subtrees, checks
// each mapping against its form, and looks up the names of behaviours, conditions,
// states and variables. What depends on a type is left to package check.
package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// Options say what to resolve. The zero Options are for the brain, which must be there.
type Options struct {
	// Subtree names one to resolve alone, with its default parameters.
	Subtree string
	// PartsOnly allows a document that has no brain.
	PartsOnly bool
	// Definitions has all the subtrees and conditions of such a document resolved, as unused ones are.
	Definitions bool
	// Question, if it is set, changes one of the planners.
	Question *Question
	// Conditions are resolved too, as if they were at the top of the file.
	Conditions []*syntax.Node
}

// Tree resolves a subtree, or else the brain and the first file's subtrees that it does not use.
func Tree(env *eval.Env, o Options) *tree.Tree {
	r := resolver{Env: env, planners: &planners{question: o.Question}, patches: readPatches(env)}
	t := &tree.Tree{Env: env, Variables: r.globals(), Root: new(tree.Node)}
	doc, name := env.Doc, syntax.Compose(o.Subtree)
	switch def := doc.Subtrees.Index[name]; {
	case def != nil:
		t.Root = r.behaviour(syntax.NewMap(def.Name.Pos).Put("run", syntax.NewScalar(def.Name.Pos, name)))
	case name != "":
		r.Errorf(doc.Root.Pos, "no subtree %q; %s", name, r.Log.Suggest(name, doc.Subtrees.Names(), "define it under \"subtrees\""))
	case len(doc.Brains) == 1:
		t.Root = r.behaviour(doc.Brains[0].Value)
	case len(doc.Brains) > 1:
		r.Errorf(doc.Root.Pos, "the file has no brain, and includes several, at %v and %v; give it its own", doc.Brains[0].Value.Pos, doc.Brains[1].Value.Pos)
	case !o.PartsOnly && doc.Mistakes.List == nil:
		r.Errorf(doc.Root.Pos, "the file has no brain; %s", cmp.Or(doc.Root.NoBrain, `put a behaviour under "brain:"`))
	}
	between := *env
	between.Between = true
	for _, n := range o.Conditions {
		t.Conditions = append(t.Conditions, r.in(&between).condition("", n))
	}
	if t.Planners = r.planners.list; name == "" {
		t.Unused = r.unused(o.Definitions && len(doc.Brains) == 0)
		r.reportMissedPatches(t.Root)
	}
	return t
}

// resolver is a place in the walk. Moving gives another.
type resolver struct {
	*eval.Env
	machines []stateIndex // the enclosing ones, outermost first
	planners *planners
	patches  *patches
}

func (r resolver) in(env *eval.Env) resolver { return resolver{env, r.machines, r.planners, r.patches} }

func (r resolver) follow(n *syntax.Node) (*syntax.Node, resolver) {
	n, env := r.Follow(n)
	return n, r.in(env)
}

func (r resolver) node(kind tree.Kind, shape keyword.Shape, n *syntax.Node) *tree.Node {
	return &tree.Node{Kind: kind, Shape: shape, Syntax: n, Env: r.Env}
}

// text reads a name that the shape of the tree depends on.
func (r resolver) text(n *syntax.Node) string { return eval.Fixed(r.Env, n, "") }

// mapping returns a node with its keys checked against the form of its shape, and no parts yet.
func (r resolver) mapping(n *syntax.Node, what string, shape keyword.Shape) *tree.Node {
	node := r.node(tree.Mapping, shape, n)
	node.Fields = r.Fields(n, what, shape)
	return r.patch(node, what)
}

// parts resolves the fields that have some keys, in that order, or else all of a form's.
func (r resolver) parts(parent *tree.Node, form keyword.Form, keys ...string) *tree.Node {
	if keys == nil {
		keys = form.Keys()
	}
	for _, key := range keys {
		if n := parent.Fields[key]; n != nil {
			r.part(parent, key, form[slices.IndexFunc(form, func(f keyword.Field) bool { return f.Key == key })].Shape, n)
		}
	}
	return parent
}

// part adds a value to its parent, or each item if its shape is that of a list.
func (r resolver) part(parent *tree.Node, key string, shape keyword.Shape, n *syntax.Node) {
	if item := keyword.ItemOf[shape]; item != "" {
		r.Each(n, func(env *eval.Env, n *syntax.Node) { r.in(env).part(parent, key, item, n) })
		return
	}
	entry := keyword.EntryOf[shape]
	if entry == "" {
		parent.Add(key, r.value(key, shape, n))
		return
	}
	for _, p := range r.Named(n, key) {
		inner := r
		if entry != "fact" { // which is no node of the brain
			inner.Env = r.Enter(p.Key.Pos, p.Key.Text)
		}
		if inner.removed(entry, p.Key.Text, p.Value) {
			continue
		}
		var node *tree.Node
		if entry == "fact" {
			node = r.fact(p.Key.Text, p.Value)
		} else {
			node = inner.value(key, entry, p.Value)
		}
		node.Name = p.Key.Text
		parent.Add(key, node)
	}
}

// value resolves what is under a key, by its shape.
func (r resolver) value(key string, shape keyword.Shape, n *syntax.Node) *tree.Node {
	what := ""
	switch shape {
	case keyword.Behaviour:
		return r.behaviour(n)
	case keyword.Test:
		return r.test(n)
	case keyword.Condition:
		return r.condition("", n)
	case keyword.Effect:
		return r.effect(n)
	case "machine":
		return r.machine(n)
	case "option":
		return r.option(n)
	case "consideration":
		return r.consideration(n)
	case "curve":
		return r.curve(n)
	case "action":
		return r.parts(r.mapping(n, "an action", shape), keyword.Forms[shape], "needs", "gives", "cost", "if", "retry after", "do")
	case "case":
		if n.Get("else") != nil {
			shape, what = "last case", "the last case"
		}
	case "planner":
		return r.planner(n)
	case "reasoner":
		n, r = r.follow(n)
	case "linear", "logistic", "bell":
		n, r = r.follow(n)
		what = "a " + key + " curve"
	}
	if form := keyword.Forms[shape]; form != nil {
		return r.parts(r.mapping(n, cmp.Or(what, "a "+string(shape)), shape), form)
	}
	return r.leaf(shape, n)
}

// leaf resolves a value that has no parts.
func (r resolver) leaf(shape keyword.Shape, n *syntax.Node) *tree.Node {
	node := r.node(tree.Value, shape, n)
	switch shape {
	case keyword.Variable, keyword.List:
		node.Variable = r.Variable(n)
	case keyword.JobName, keyword.PoolName, keyword.LibraryName:
		r.registered(node)
	case keyword.StateName:
		if r.Between {
			r.Errorf(n.Pos, `"in state" has no machine around it here; make it a claim of its own, outside any "check" or named condition`)
		} else if !r.Unused || r.machines != nil {
			node.State = r.stateNamed(r.machines, n, nil)
		}
	case keyword.Turns, keyword.Time:
		switch n, r := r.follow(n); {
		case n == nil:
		case shape == keyword.Turns && n.Quoted && strings.TrimSpace(n.Text) == "-1":
			node.Shape = keyword.Endless
		case n.Kind == syntax.List && len(n.Items) == 2: // a range
			for _, end := range n.Items {
				node.Add("end", r.node(tree.Value, shape, end))
			}
		}
	}
	return node
}

// oneKey returns the first of the keys that is given, and reports any other.
func (r resolver) oneKey(f keyword.Fields, what string, keys ...string) string {
	first := f.First(keys...)
	for _, key := range keys {
		switch {
		case f[key] == nil || key == first:
		case first == "when":
			r.Errorf(f[first].Pos, "%s cannot have both %q and %q; to guard it, write \"if\" in place of \"when\"", what, first, key)
		default:
			r.Errorf(f[key].Pos, "%s cannot have both %q and %q; remove one", what, first, key)
		}
	}
	return first
}
