package behavior3

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

// maxDepth is how deep a tree can nest, as for any brain. The file itself is flat, however deep that is.
const maxDepth = 200

// child translates the node that has an id, and those beneath it.
func (p *project) child(t *tree, id *syntax.Node, depth int) *syntax.Node {
	n := t.byID[id.Text]
	switch {
	case n == nil:
		p.Errorf(id.Pos, "the tree has no node with the id %s; remove the link, or export the tree again", id.Describe())
	case n.attached:
		p.Errorf(id.Pos, "the node %s, on line %d, is already joined to the tree; copy it, or make it a subtree", id.Describe(), n.Line)
	case depth >= maxDepth:
		p.Errorf(id.Pos, "the tree nests more than %d deep; flatten it", maxDepth)
	default:
		n.attached = true
		children := syntax.NewList(n.Pos)
		for _, id := range n.children {
			children.Items = append(children.Items, p.child(t, id, depth+1))
		}
		return p.annotate(n, p.behaviour(n, children))
	}
	return always(id.Pos, true) // so that loading can find more mistakes
}

// uuid matches the ids that the editor gives, which are no names for the game's nodes.
var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func (p *project) behaviour(n *node, children *syntax.Node) *syntax.Node {
	name := n.name.Text
	declared, custom := p.declared[name]
	category, subtree := cmp.Or(n.category, declared.category), p.byID[name]
	b, isBuiltIn := builtIns[name]
	switch {
	case strings.TrimSpace(name) == "":
		p.Errorf(n.Pos, `the node has no "name"; give it one, such as "Sequence"`)
	case subtree == nil && (category == "tree" || !custom && uuid.MatchString(name)):
		p.Errorf(n.name.Pos, "the subtree %s is not in this file; export the whole project, or load its .b3 file", syntax.Quote(cmp.Or(n.title, name)))
	case subtree == nil && isBuiltIn && !custom:
		return p.builtIn(b, n, children)
	case children.Items != nil && (subtree != nil || category == "action" || category == "condition"):
		p.Errorf(n.Pos, "%s is a leaf, and has children; put them under a composite", syntax.Quote(p.called(n)))
	case subtree == nil:
		return registered(n, category, custom, children)
	case subtree.root == nil:
		p.Errorf(n.name.Pos, "the subtree %s has nothing joined to its root; finish it, or remove this use of it", syntax.Quote(subtree.name))
	default:
		use := syntax.NewText(n.Pos, subtree.name)
		ignore(use, n.properties, "a subtree")
		return use
	}
	return always(n.Pos, true)
}

// identifier matches the names that need no long form, unless they are reserved.
var identifier = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

// otherWords are what a short form would take for a key beside a name, or for part of an expression.
var otherWords = strings.Fields("name about do with variables parameters true false yes no on off nil null now event and or not in let if else matches contains startswith endswith")

// isReserved reports whether a brain file has a meaning of its own for a word.
func isReserved(word string) bool {
	word = syntax.Fold(word)
	return keyword.Behaviours[word] != nil || slices.Contains(otherWords, word)
}

// registered returns a use of the game's node, in the shortest form that can mean nothing else.
func registered(n *node, category string, custom bool, children *syntax.Node) *syntax.Node {
	name, with := syntax.NewText(n.Pos, n.name.Text), literal(&syntax.Node{Pos: n.Pos, Kind: syntax.Map, Pairs: n.properties})
	if name.BuiltIn = slips; custom {
		name.BuiltIn = map[string]string{}
	}
	short, out := identifier.MatchString(name.Text) && !isReserved(name.Text), syntax.NewMap(n.Pos)
	switch {
	case category == "condition" && short && with.Pairs == nil:
		return out.Put("check", name)
	case category == "condition":
		return out.Put("check", name).Put("with", with)
	case short && children.Items == nil && with.Pairs == nil:
		return name
	case short && children.Items == nil:
		out.Pairs = []syntax.Pair{{Key: name, Value: with}}
		return out
	}
	if out.Put("run", name); with.Pairs != nil {
		out.Put("with", with)
	}
	switch {
	case children.Items == nil:
		return out
	case category == "decorator" && len(children.Items) == 1:
		return out.Put("do", children.Items[0])
	}
	return out.Put("do", children)
}

// literal returns a property's value so that no text in it is taken for a reference.
func literal(n *syntax.Node) *syntax.Node {
	if n.Quoted {
		return syntax.NewText(n.Pos, n.Text)
	}
	out := &syntax.Node{Pos: n.Pos, Kind: n.Kind, Text: n.Text}
	for _, item := range n.Items {
		out.Items = append(out.Items, literal(item))
	}
	for _, pair := range n.Pairs {
		out.Pairs = append(out.Pairs, syntax.Pair{Key: pair.Key, Value: literal(pair.Value)})
	}
	return out
}

// annotate gives a behaviour the title and the description of its node. The editor begins each node with those of
// its sort, so such a title is left out, and such a description is kept for the first use of one of the game's.
func (p *project) annotate(n *node, behaviour *syntax.Node) *syntax.Node {
	usual, custom := p.declared[n.name.Text]
	if t := p.byID[n.name.Text]; t != nil {
		usual = node{title: t.title, description: t.description}
	} else if !custom {
		usual.title = builtIns[n.name.Text].title
	}
	notes := syntax.NewMap(n.Pos)
	if title := n.shownTitle(); title != "" && n.title != usual.title && syntax.Fold(title) != syntax.Fold(n.name.Text) {
		notes.Put("name", syntax.NewText(n.Pos, title))
	}
	inherited := n.description == usual.description
	if about := note(n.Pos, n.description); about.Text != "" && about.Text != n.name.Text && (!inherited || custom && !p.described[n.name.Text]) {
		notes.Put("about", about)
		p.described[n.name.Text] = p.described[n.name.Text] || inherited
	}
	switch {
	case notes.Pairs == nil:
		return behaviour
	case behaviour.Kind == syntax.Scalar:
		notes.Put("run", behaviour)
	}
	notes.Pairs, notes.Warnings = append(notes.Pairs, behaviour.Pairs...), behaviour.Warnings
	return notes
}

var placeholder = regexp.MustCompile(`<\w+>`)

// maxTitle is the length, in bytes, past which a title is not filled in, since each <property> could be long.
const maxTitle = 1000

// shownTitle returns a node's title as the editor shows it, with the value of each <property>.
func (n *node) shownTitle() string {
	values, size := map[string]string{}, len(n.title)
	for _, pair := range n.properties {
		if pair.Value.Kind == syntax.Scalar {
			values["<"+pair.Key.Text+">"] = pair.Value.Text
		}
	}
	return oneLine(placeholder.ReplaceAllStringFunc(n.title, func(match string) string {
		value, ok := values[match]
		if size += len(value); !ok || size > maxTitle {
			return match
		}
		return value
	}))
}

// called returns what a message calls a node.
func (p *project) called(n *node) string {
	if t := p.byID[n.name.Text]; t != nil {
		return t.name
	}
	return n.name.Text
}
