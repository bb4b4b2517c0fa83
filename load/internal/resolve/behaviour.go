package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// behaviour resolves a behaviour. A list of several is a sequence.
func (r resolver) behaviour(n *syntax.Node) *tree.Node {
	if n, r = r.follow(n); n == nil {
		return new(tree.Node)
	}
	if n.Kind == syntax.List && len(n.Items) == 1 {
		return r.in(r.Descend(n.Pos)).behaviour(n.Items[0])
	}
	r.Env = r.Enter(n.Pos, "sequence")
	node, site := r.node(tree.Mistake, keyword.Behaviour, n), r.Site
	node.Implicit, site.Named, site.Behaviour = n.Implicit, false, site
	for _, w := range n.Warnings {
		if r.Spend(w.At, 1); r.Game.Variables[w.Unless] == nil {
			r.Warnf(w.At, "%s", w.Text)
		}
	}
	if n.Kind == syntax.List {
		return r.builtIn(node, keyword.Behaviours["sequence"], keyword.Fields{"sequence": n})
	}
	site.Label = r.label(n)
	c, ok := r.readCall(n, "behaviour", keyword.Behaviours, keyword.BesideName, keyword.BesideAny)
	if !ok {
		return node
	}
	if n := c.fields["name"]; n != nil {
		if node.Name = r.text(n); node.Name == "" && n.Kind == syntax.Scalar && n.Text == "" {
			r.Errorf(n.Pos, "the name is empty; give one, or remove it")
		}
		site.Label, site.Named = node.Name, true
	}
	switch run := c.fields["run"]; {
	case c.word == nil:
		r.use(node, c.head, c.fields, n.Kind == syntax.Map)
	case c.word.Name() != "run":
		r.builtIn(node, c.word, c.fields)
	case run != nil:
		if head := r.name(run); head.Text != "" || !r.Log.Mistaken[node.Source()] && !r.Unused {
			r.use(node, head, c.fields, false)
		}
	}
	return node
}

// name reads the value of a long form, as the short form would have it.
func (r resolver) name(n *syntax.Node) *syntax.Node {
	return &syntax.Node{Pos: n.Pos, Kind: syntax.Scalar, Text: r.text(n), BuiltIn: n.BuiltIn}
}

// label says what to call a node in a path before it has been read.
func (r resolver) label(n *syntax.Node) string {
	if i := r.head(n, keyword.Behaviours); i >= 0 {
		if word := r.word(n, n.Pairs[i].Key.Text, keyword.Behaviours); word != nil {
			return word.Name()
		}
		n = n.Pairs[i].Key
	}
	if n.Kind != syntax.Scalar {
		return "behaviour"
	}
	return n.Text
}

// builtIn makes a node a use of a keyword.
func (r resolver) builtIn(node *tree.Node, word *keyword.Keyword, f keyword.Fields) *tree.Node {
	switch n := f[word.Name()]; {
	case word.Wraps && n != nil && n.Kind == syntax.Scalar && syntax.Fold(n.Text) == "true" && !r.Defines(n.Text):
		r.Errorf(n.Pos, "%s wraps a behaviour; put the behaviour beneath it, in place of %s", word.Name(), n.Text)
	case word.Name() == "subtree":
		r.inlineSubtree(node, f)
	case word.Name() == "check" && n != nil && f["with"] != nil:
		r.check(node, r.name(n), f["with"])
	default:
		node.Kind, node.Word, node.Fields = tree.Keyword, word, f
		if word.Wraps {
			r.Site.Wraps = true
		}
		r.parts(node, word.Form)
	}
	return node
}

// use makes a node a use of a subtree or of a registered name. In the short form,
// a host with no parameters has its children in their place.
func (r resolver) use(node *tree.Node, head *syntax.Node, f keyword.Fields, short bool) {
	name, with, do := head.Text, f["with"], f["do"]
	if !r.Site.Named {
		r.Site.Label, r.Site.Named = name, true
	}
	e, def := r.Game.Entries[name], r.subtreeNamed(name, with)
	// Inside a subtree, its own name means what the game has by that name.
	if def != nil && (e == nil && !r.Game.Stubs || r.Scope.Subtree != def || with == nil && e == nil) {
		r.refuse(do, name, "children")
		r.subtree(node, def, head, f)
		return
	}
	r.refuse(f["variables"], name, "variables")
	if r.isCondition(name) {
		r.refuse(do, name, "children")
		r.check(node, head, with)
		return
	}
	if e == nil {
		if e = r.unknown(head, with, do, short); e == nil {
			if do == nil && with != nil && with.Kind == syntax.List {
				do = with
			}
			r.part(node, "do", keyword.Children, do)
			return
		}
		node.Lookalike = r.lookalike(head, e.Is(catalogue.Composite), short && (with != nil || do != nil))
	}
	hosts := e.Is(catalogue.Composite, catalogue.Decorator)
	if hosts && do == nil && short {
		with, do = nil, with
	}
	switch {
	case e.Is(catalogue.Action, catalogue.Effect):
		r.refuse(do, name, "children")
	case !hosts:
		r.Errorf(head.Pos, "%q is registered as %s, and a behaviour is needed here; %s", name, e.Role.An(), usage(name, e.Role))
		return
	case do == nil:
		r.Errorf(head.Pos, "%q has no children; put them under \"do\"", name)
		return
	case e.Is(catalogue.Composite):
		r.part(node, "do", keyword.Children, do)
	default:
		r.part(node, "do", keyword.Behaviour, do)
	}
	node.Name = cmp.Or(node.Name, name)
	calls(node, e, head, with)
}

// calls makes a node a use of one of the game's names. Its arguments may be nil.
func calls(node *tree.Node, e *registry.Entry, head, with *syntax.Node) {
	node.Kind, node.Entry, node.Callee, node.Syntax, node.Fields = tree.Call, e, head.Text, head, keyword.Fields{"with": with}
}

func (r resolver) refuse(n *syntax.Node, name, what string) {
	if n != nil {
		r.Errorf(n.Pos, "%q takes no %s; remove them", name, what)
	}
}

// unknown returns a stub for a name that nothing defines, or reports it and returns nil.
func (r resolver) unknown(head, with, do *syntax.Node, short bool) *registry.Entry {
	name := head.Text
	_, bound := syntax.Reference(head)
	beforeColon, _, glued := strings.Cut(name, ":")
	switch word := keyword.Behaviours[syntax.Fold(name)]; {
	case bound:
		names := r.Scope.List(func(b *eval.Binding) bool { return b.Variable == nil })
		r.Errorf(head.Pos, "%s is not a constant or a parameter that holds a behaviour; %s", head.Describe(), r.Log.Suggest(name[1:], names, "for a condition, write \"check:\" before it"))
	case strings.ContainsAny(name, "<>=!&|") && !r.Game.Stubs || strings.Contains(name, " ") && strings.ContainsAny(name, "<>=!&|") && head.Pos == r.Site.At:
		r.Errorf(head.Pos, "no action %s; if it is a condition, write \"check:\" before it", head.Describe())
	case glued && keyword.Behaviours[syntax.Fold(beforeColon)] != nil:
		r.Errorf(head.Pos, "no action %s; put a space after the colon", head.Describe())
	case r.Game.Stubs && name != "" && (do != nil || short && with != nil && with.Kind == syntax.List):
		return registry.Stub(name, catalogue.Composite)
	case r.Game.Stubs && name != "":
		return registry.Stub(name, catalogue.Action)
	case word != nil && head.Pos == r.Site.At:
		r.Errorf(head.Pos, "%q is a keyword, and needs a value; put a colon and that after it", word.Name())
	default:
		known := slices.Concat(r.Game.Names(catalogue.Action, catalogue.Effect, catalogue.Condition, catalogue.Composite, catalogue.Decorator), r.Doc.Subtrees.Names(), keyword.Behaviours.Names())
		r.Errorf(head.Pos, "no action %s; %s", head.Describe(), r.Log.Suggest(name, known, "have the game register it, or define it under \"subtrees\""))
	}
	return nil
}

// lookalike returns the subtree or the built-in node that a stub's name may be a
// slip for, since nothing else would notice.
func (r resolver) lookalike(head *syntax.Node, hasChildren, keyed bool) string {
	r.Spend(r.Site.At, len(r.Doc.Subtrees.List)/8)
	meant, folded := keyword.Lookalike(head, hasChildren, keyed), syntax.Fold(head.Text)
	if head.BuiltIn != nil && len(head.BuiltIn) == 0 { // its file declares it to be the game's
		return meant
	}
	for _, def := range r.Doc.Subtrees.List {
		if keyword.OneSlip(folded, def.Folded, false) || folded == def.Folded && head.Text != def.Name.Text {
			meant = def.Name.Text
		}
	}
	return meant
}

// effect resolves a hook, or an effect of a transition.
func (r resolver) effect(n *syntax.Node) *tree.Node {
	n, r = r.follow(n)
	node := r.node(tree.Mistake, keyword.Effect, n)
	if n == nil {
		return node
	}
	c, ok := r.readCall(n, "effect", keyword.EffectWords, nil, nil)
	switch {
	case !ok || c.word != nil && c.fields[c.word.Name()] == nil:
		return node
	case c.word != nil && c.word.Name() != "run":
		return r.builtIn(node, c.word, c.fields)
	case c.word != nil:
		c.head = r.name(c.fields["run"])
	}
	switch name := c.head.Text; {
	case r.Game.Entries[name].Is(catalogue.Effect):
		calls(node, r.Game.Entries[name], c.head, c.fields["with"])
	case r.Defines(name) || c.word == nil && n.Kind == syntax.Map && keyword.Behaviours[name] != nil:
		r.Errorf(c.head.Pos, "%q cannot be a hook or an effect, which is done at once; put it under a state's \"do\", or have the game register it with Do", name)
	case r.Game.Stubs:
		calls(node, registry.Stub(name, catalogue.Effect), c.head, c.fields["with"])
	default:
		known := append(r.Game.Names(catalogue.Effect), keyword.EffectWords.Names()...)
		r.Errorf(c.head.Pos, "no effect %q; %s", name, r.Log.Suggest(name, known, "have the game register it with Do"))
	}
	return node
}
