// Package canon rewrites a checked tree in a canonical form, which has all that affects
// behaviour and nothing of how it was spelt. Constants, parameters and named conditions are
// written out, each value has one spelling, and defaults are left out.
package canon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// Item is a behaviour, or a part of one that has parts or settings of its own, such as a state or a transition.
type Item struct {
	// Kind is a keyword, a shape such as "state", or for a name of the game's "run" and that name.
	Kind, Name string
	// Key is the list of its parent's that it is in.
	Key      string
	Source   string
	Settings []Setting
	Items    []*Item
	Node     *tree.Node
}

// Setting is a key and its value.
type Setting struct {
	Key, Value string
	// Indirect says that the value has more in it than the names that were written.
	Indirect bool
	// Varies says that the value is an expression.
	Varies bool
	// States are those that the value names.
	States []*tree.Node
}

// Get returns the setting with a key, or the zero Setting.
func (it *Item) Get(key string) Setting {
	if i := slices.IndexFunc(it.Settings, func(s Setting) bool { return syntax.Fold(s.Key) == syntax.Fold(key) }); i >= 0 {
		return it.Settings[i]
	}
	return Setting{}
}

// Callee returns the name of the game's that the item runs, if it does.
func (it *Item) Callee() (string, bool) { return strings.CutPrefix(it.Kind, "run ") }

// Of returns a file's variables and its brain, or with no brain its definitions, as the items of one
// root. Like the stages before, it must be called by [eval.Run].
func Of(t *tree.Tree) *Item {
	t.Log = new(eval.Log).Clone() // for an allowance of work of its own
	root := &Item{Kind: "file", Source: t.Doc.Root.Source()}
	for _, n := range t.Variables {
		if n.Syntax != nil {
			root.add("variables", variable(n))
		}
	}
	if t.Root.Env != nil {
		root.add("brain", item(t.Root))
		return root
	}
	root.Items = append(root.Items, Constants(t).Items...)
	for _, n := range t.Unused.Parts {
		if n.Key == "subtrees" {
			root.add(n.Key, definition(t, n))
		} else {
			root.add(n.Key, &Item{Kind: "condition", Name: n.Name, Source: n.Syntax.Source(), Settings: []Setting{{Key: "holds", Value: new(speller).condition(n).Text}}})
		}
	}
	return root
}

// Constants returns a file's constants that are plain values, or with no brain all of them, as the items of one root.
func Constants(t *tree.Tree) *Item {
	root := &Item{Kind: "file"}
	for _, def := range t.Doc.Constants.List {
		if t.Root.Env == nil || def.Value.Kind == syntax.Scalar {
			value := new(speller).value(t.Env, syntax.NewScalar(def.Name.Pos, "$"+def.Name.Text), nil)
			root.add("constants", &Item{Kind: "constant", Name: def.Name.Text, Source: def.Name.Source(), Settings: []Setting{{Key: "value", Value: value}}})
		}
	}
	return root
}

// definition is a subtree that has no caller, so that its parameters are part of it.
func definition(t *tree.Tree, n *tree.Node) *Item {
	it := &Item{Kind: "subtree", Name: n.Callee, Source: n.Source()}
	for _, p := range keyword.ReadEntries(new(syntax.Report), n.Syntax.Get("parameters"), "") {
		it.Settings = append(it.Settings, Setting{Key: "parameter " + p.Key.Text, Value: new(speller).value(t.Env, p.Value, nil)})
	}
	it.parts(n)
	return it
}

func (it *Item) add(key string, part *Item) { part.Key, it.Items = key, append(it.Items, part) }

// set adds a setting, or another value to a list of them.
func (it *Item) set(s Setting) {
	i := slices.IndexFunc(it.Settings, func(other Setting) bool { return other.Key == s.Key })
	if i < 0 {
		it.Settings = append(it.Settings, s)
		return
	}
	list := &it.Settings[i]
	list.Value += ", " + s.Value
	list.Indirect, list.Varies, list.States = list.Indirect || s.Indirect, list.Varies || s.Varies, append(list.States, s.States...)
}

func item(n *tree.Node) *Item {
	it := &Item{Kind: string(n.Shape), Name: n.Name, Node: n}
	if n.Env == nil { // what an unknown caller would give
		it.Kind = "parameter"
		return it
	}
	if it.Source = n.Source(); n.Kind == tree.Mapping && n.Syntax != nil && !isNode(n.Shape) {
		it.Source = n.Syntax.Source()
	}
	switch n.Kind {
	case tree.Subtree:
		if n.Env.Site.Wraps {
			it = item(n.Part("do"))
			it.rename(cmp.Or(n.Name, n.Callee))
			return it
		}
		it.Kind, it.Name = "subtree", cmp.Or(n.Name, n.Callee)
	case tree.Call:
		it.Kind = "run " + n.Callee
		it.rename(n.Name)
		it.Settings = arguments(n, n.Entry)
	case tree.Keyword:
		it.Kind = n.Word.Name()
	}
	it.parts(n)
	it.Settings = slices.DeleteFunc(it.Settings, func(s Setting) bool { return isDefault(it.Kind, s) })
	return it
}

// isNode reports whether a mapping of a shape is a node of the brain.
func isNode(s keyword.Shape) bool {
	return s == "state" || s == "option" || s == "action" || s == "goal"
}

// rename names a behaviour, unless that is what it would be called anyway.
func (it *Item) rename(name string) {
	if it.Name = name; it.Kind == "run "+name {
		it.Name = ""
	}
}

// defaults are the values that a key has if it is left out, by the kind of item and the key.
var defaults = map[[2]string]string{
	{"option", "weight"}: "1", {"option", "rank"}: "0", {"option", "combine"}: "product", {"option", "cooldown"}: "0s",
	{"consideration", "weight"}: "1", {"consideration", "range"}: "[0, 1]", {"consideration", "curve"}: linear,
	{"reasoner", "margin"}: "0", {"reasoner", "near best"}: "0", {"reasoner", "min run"}: "0s", {"reasoner", "interval"}: "0s", {"reasoner", "relative margin"}: "0",
	{"action", "cost"}: "1", {"action", "retry after"}: "1s", {"goal", "priority"}: "0", {"goal", "score"}: "1", {"goal", "within"}: "1", {"goal", "budget"}: "100000",
	{"claim", "priority"}: "0",
}

func isDefault(kind string, s Setting) bool {
	value, has := defaults[[2]string{kind, s.Key}]
	return has && value == s.Value
}

// parts adds a node's parts, as items or as settings.
func (it *Item) parts(n *tree.Node) {
	if n.Shape == "fact" {
		it.fact(n)
		return
	}
	for _, part := range inOrder(n) {
		switch {
		case part.Kind == tree.Declaration:
			it.add("variables", variable(part))
		case part.Shape == "machine", part.Shape == "reasoner", part.Shape == "planner":
			it.parts(part)
		case part.Shape == "start":
			it.Settings = append(it.Settings, settings(part, "initial ")...)
		case part.Shape == "state":
			it.add("states", item(part))
		case part.Shape == keyword.Behaviour, part.Kind == tree.Mistake && part.Env == nil && takesBehaviour(n, part.Key):
			it.add(listOf(n, part.Key), item(part))
		case part.Kind == tree.Mapping:
			it.add(part.Key, item(part))
		case part.Shape != keyword.Flag || tree.LiteralOr(part, false):
			it.set(setting(part))
		}
	}
	if n.Fields["regions"] != nil {
		it.set(Setting{Key: "regions", Value: "true"})
	} else if first := slices.IndexFunc(n.Parts, isFirstState); first >= 0 && n.Fields["initial"] == nil {
		it.set(Setting{Key: "initial go to", Value: pathOf(n.Parts[first]), States: []*tree.Node{n.Parts[first]}})
	}
	if n.Variable != nil && n.Kind == tree.Mapping {
		it.Settings = append(it.Settings, Setting{Key: "for each", Value: n.Variable.Name}, Setting{Key: "in", Value: n.Callee})
	}
}

func isFirstState(n *tree.Node) bool { return n.Key == "states" && n.Fields["history"] == nil }

// inOrder returns a node's parts, with those whose order means nothing sorted.
func inOrder(n *tree.Node) []*tree.Node {
	parts := slices.Clone(n.Parts)
	for _, key := range []string{"on", "keep events", "needs", "wants"} {
		if list := n.All(key); len(list) > 1 && list[0].Kind == tree.Value {
			slices.SortStableFunc(list, func(a, b *tree.Node) int { return cmp.Compare(setting(a).Value, setting(b).Value) })
			copy(parts[slices.IndexFunc(parts, func(p *tree.Node) bool { return p.Key == key }):], list)
		}
	}
	return parts
}

func formOf(n *tree.Node) keyword.Form {
	if n.Word != nil {
		return n.Word.Form
	}
	return keyword.Forms[n.Shape]
}

func runs(f keyword.Field) bool {
	return f.Shape == keyword.Behaviour || f.Shape == keyword.Children || f.Shape == keyword.Test
}

func takesBehaviour(n *tree.Node, key string) bool {
	return formOf(n) == nil || slices.ContainsFunc(formOf(n), func(f keyword.Field) bool { return f.Key == key && runs(f) })
}

// listOf says what to call the children under a key. Those of any keyword that has no
// others are under "do", so that they are the same children if the keyword changes.
func listOf(n *tree.Node, key string) string {
	if n.Word != nil && !slices.ContainsFunc(n.Word.Form[1:], runs) {
		return "do"
	}
	return key
}

// settings returns those of a mapping that has no items, with a prefix to their keys.
func settings(n *tree.Node, prefix string) []Setting {
	it := new(Item)
	it.parts(n)
	for i := range it.Settings {
		it.Settings[i].Key = prefix + it.Settings[i].Key
	}
	return it.Settings
}

// pathOf returns the names down to a state from its machine.
func pathOf(state *tree.Node) string {
	if state.Parent != nil && state.Parent.Shape == "state" {
		return pathOf(state.Parent) + "/" + state.Name
	}
	return state.Name
}

func (it *Item) fact(n *tree.Node) {
	if sense := n.Fields["sense"]; sense != nil {
		s := new(speller)
		it.set(s.done("sense", s.expression(n.Env, sense).Text))
	} else if n.Literal.IsValid() && !n.Literal.IsZero() {
		it.set(Setting{Key: "value", Value: literal(n.Literal)})
	}
	it.set(Setting{Key: "type", Value: n.FactKind.String()})
	for _, choice := range n.Choices {
		it.set(Setting{Key: "values", Value: choice})
	}
	if holds := n.Part("holds"); holds.Env != nil {
		it.set(Setting{Key: "holds", Value: holds.Callee})
	}
	if n.Variable != nil {
		it.Settings = append(it.Settings, Setting{Key: "for each", Value: n.Variable.Name}, Setting{Key: "in", Value: n.Callee})
	}
}

func variable(n *tree.Node) *Item {
	v := n.Variable
	it := &Item{Kind: "variable", Name: v.Name, Source: n.Env.Site.At.String(), Node: n}
	if n.Syntax != nil {
		it.Source = n.Syntax.Source()
	}
	if n.Outer != nil {
		it.set(Setting{Key: "stands for", Value: "$" + n.Outer.Name})
		return it
	}
	if it.set(Setting{Key: "type", Value: v.Type().Name}); n.Literal.IsValid() {
		it.set(Setting{Key: "value", Value: literal(n.Literal)})
	}
	if v.Shared {
		it.set(Setting{Key: "shared", Value: "true"})
	}
	return it
}
