package resolve

import (
	"cmp"
	"slices"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// globals fills the outermost scope, and returns the declarations of its variables.
func (r resolver) globals() (declarations []*tree.Node) {
	for _, def := range r.Doc.Constants.List {
		if r.Game.Variables[def.Name.Text] != nil || def.Value.Kind == syntax.Null {
			r.Errorf(def.Name.Pos, "the constant %s has no value, or has the name of one of the game's variables; give it a value and a name of its own", def.Name.Describe())
			r.Scope.Add(def.Name.Text, eval.Binding{})
		} else {
			r.Scope.Add(def.Name.Text, r.constant(def))
		}
	}
	byName := map[string]*tree.Node{}
	for _, name := range slices.Concat(registry.SortedKeys(r.Game.Variables), r.Doc.Variables.Names()) {
		if byName[name] == nil {
			v := r.Types.New(name, nil)
			if v.Game = r.Game.Variables[name]; v.Game != nil {
				v.Shared = v.Game.Shared
			}
			r.Scope.Add(name, eval.Binding{Variable: v, Own: v.Game == nil})
			byName[name] = &tree.Node{Kind: tree.Declaration, Variable: v}
			declarations = append(declarations, byName[name])
		}
		byName[name].Env = r.Declaring(*r.Scope)
		if def := r.Doc.Variables.Index[name]; def != nil {
			r.Spend(def.Name.Pos, eval.CostOfNode)
			byName[name].Syntax = def.Value
		}
	}
	return declarations
}

// constant binds one of the file's constants. In its value, its own name means the one that it replaces.
func (r resolver) constant(def *source.Definition) eval.Binding {
	scope := r.Scope
	if def.Replaces != nil {
		scope = r.NewScope(nil)
		scope.Add(def.Name.Text, r.constant(def.Replaces))
	}
	return eval.Binding{Constant: def.Value, Scope: scope, Own: true}
}

// subtreeNamed returns the file's subtree of a name, or nil. Inside one that replaces another,
// its own name means that other, unless it can mean the game's action.
func (r resolver) subtreeNamed(name string, with *syntax.Node) *source.Definition {
	s := r.Scope
	for s != nil && s.Subtree == nil {
		s = s.Outer
	}
	if s == nil || s.Subtree.Name.Text != name {
		return r.Doc.Subtrees.Index[name]
	}
	if old := s.Subtree.Replaces; old != nil && r.Game.Entries[name] == nil && (with == nil || longForm(old.Value)) {
		return old
	}
	return s.Subtree
}

// declare gives a subtree's scope a variable, which is another name for outer unless that is nil.
func (r resolver) declare(subtree *tree.Node, scope *eval.Scope, name string, outer *eval.Variable) *tree.Node {
	node := &tree.Node{Kind: tree.Declaration, Env: r.Declaring(*scope), Variable: r.Types.New(name, outer), Outer: outer}
	scope.Add(name, eval.Binding{Variable: node.Variable, Own: outer == nil})
	subtree.Add("variables", node)
	return node
}

// own declares one of a subtree's "variables". The declaration is read inside the
// scope, and the argument, which overrides it and may be nil, outside.
func (r resolver) own(subtree *tree.Node, scope *eval.Scope, p syntax.Pair, argument *syntax.Node) {
	r.Spend(p.Value.Pos, eval.CostOfNode)
	node := r.declare(subtree, scope, p.Key.Text, r.BoundTo(cmp.Or(argument, p.Value)))
	if node.Syntax = p.Value; argument != nil {
		node.Add("value", r.node(tree.Value, keyword.Anything, argument))
	}
}

// body finishes a use of a subtree.
func (r resolver) body(node *tree.Node, scope *eval.Scope, name string, n *syntax.Node) {
	node.Kind, node.Callee = tree.Subtree, name
	node.Add("do", r.in(r.Inside(scope)).behaviour(n))
}

func (r resolver) inlineSubtree(node *tree.Node, f keyword.Fields) {
	name, scope := eval.Fixed(r.Env, f["subtree"], "subtree"), r.NewScope(nil)
	if !r.Site.Named {
		r.Site.Label, r.Site.Named = name, true
	}
	for _, p := range r.Named(f["variables"], "variables") {
		r.own(node, scope, p, nil)
	}
	r.body(node, scope, name, f["do"])
}

// longForm reports whether a subtree's definition has its body under "do".
func longForm(n *syntax.Node) bool {
	return n.Get("parameters") != nil || n.Get("do") != nil && !slices.ContainsFunc(n.Pairs, func(p syntax.Pair) bool {
		return syntax.IndexFolded([]string{"do", "variables", "about"}, p.Key.Text) < 0
	})
}

// subtree makes a node one use of a named subtree.
func (r resolver) subtree(node *tree.Node, def *source.Definition, head *syntax.Node, use keyword.Fields) {
	var callers []string
	for s := r.Scope; s != nil; s = s.Outer {
		if s.Subtree != nil {
			callers = append(callers, s.Subtree.Name.Text)
		}
		if s.Subtree == def {
			slices.Reverse(callers)
			r.Errorf(head.Pos, "the subtrees go round in a cycle, %s; loop with \"repeat\" or a transition", syntax.Cycle(callers))
			return
		}
	}
	r.Use(def)
	f := keyword.Fields{"do": def.Value}
	if longForm(def.Value) {
		f = r.Fields(def.Value, "a subtree", "definition")
	}
	scope, do := r.NewScope(def), f["do"]
	r.bind(node, scope, head, r.Named(f["parameters"], "parameters"), r.Named(f["variables"], "variables"), use)
	// It is a node of its own only if it has variables, or if its name would otherwise hide another.
	r.Site.Wraps = node.Parts == nil && (do == nil || do.Get("name") == nil && do.Get("subtree") == nil)
	node.Fields = use
	r.body(node, scope, def.Name.Text, do)
}

// bind gives a subtree's parameters and variables what a use says, or else their defaults.
func (r resolver) bind(node *tree.Node, scope *eval.Scope, head *syntax.Node, parameters, own []syntax.Pair, use keyword.Fields) {
	declared := slices.Concat(parameters, own)
	names, arguments := make([]string, len(declared)), make([]*syntax.Node, len(declared))
	for i, p := range declared {
		names[i] = p.Key.Text
	}
	with := cmp.Or(use["with"], syntax.NewMap(head.Pos))
	if with.Kind != syntax.Map && len(parameters) == 1 {
		with = syntax.NewMap(with.Pos).Put(names[0], with)
	}
	uncalled := r.Unused && head == scope.Subtree.Name
	r.EachParameter(head.Text, with, names,
		func(i int) bool { return i < len(parameters) && declared[i].Value.Kind == syntax.Null && !uncalled },
		func(i int, argument *syntax.Node) { arguments[i] = argument })

	extra := map[string]bool{}
	for _, p := range r.Named(use["variables"], "variables") {
		r.own(node, scope, p, nil)
		extra[p.Key.Text] = true
	}
	for i, p := range declared {
		switch name, value := names[i], cmp.Or(arguments[i], p.Value); {
		case extra[name] && arguments[i] == nil:
		case scope.Names[name] != nil:
			r.Errorf(p.Key.Pos, "%q is given twice among the parameters and variables of %q; remove one", name, head.Text)
		case i >= len(parameters):
			r.own(node, scope, p, arguments[i])
		case value.Kind == syntax.Null:
			if scope.Add(name, eval.Binding{}); arguments[i] != nil {
				r.Errorf(value.Pos, "the parameter %q has no value; give one", name)
			}
		default:
			if outer := r.BoundTo(value); outer != nil {
				r.declare(node, scope, name, outer)
			} else {
				scope.Add(name, eval.Binding{Constant: value, Scope: r.Scope})
			}
		}
	}
}

// unused resolves the subtrees of the first file that nothing has used, or else every subtree
// and condition. Any name that some subtree declares may come from a caller.
func (r resolver) unused(every bool) *tree.Node {
	callers := r.NewScope(nil)
	for _, def := range r.Doc.Subtrees.List {
		for _, key := range []string{"parameters", "variables"} {
			for _, p := range keyword.ReadEntries(new(syntax.Report), def.Value.Get(key), key) {
				if r.Scope.Find(p.Key.Text) == nil {
					callers.Add(p.Key.Text, eval.Binding{})
				}
			}
		}
	}
	r.Env = r.Inside(callers)
	r.Unused = true
	all := r.expression(r.node(tree.Mistake, "", nil)) // for the conditions that turn out to be unused
	for _, def := range r.Doc.Subtrees.List {
		if _, used := r.Log.Used[def]; def.Own && !used || every {
			inner := r.in(r.Enter(def.Name.Pos, def.Name.Text))
			node := inner.node(tree.Mistake, keyword.Behaviour, def.Value)
			inner.subtree(node, def, def.Name, nil)
			all.Add("subtrees", node)
		}
	}
	for _, def := range r.Doc.Conditions.List {
		if every {
			all.Add("conditions", r.namedCondition(def.Name, nil))
		}
	}
	return all
}
