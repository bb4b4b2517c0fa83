package behavior3

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// translate returns the project as a brain file.
func (p *project) translate(at syntax.Pos, selected string) *syntax.Node {
	var full, empty []*tree
	for _, t := range p.trees {
		if t.root == nil {
			empty = append(empty, t)
		} else {
			full = append(full, t)
		}
	}
	if full == nil {
		p.Errorf(at, "the file has no tree with a root; join a node to the root in the editor")
		return nil
	}
	p.nameTrees()
	main := p.byID[selected]
	if len(full) == 1 {
		main = full[0]
	}
	file, subtrees := syntax.NewMap(at).Put("wits", syntax.NewScalar(at, "1")), syntax.NewMap(at)
	for _, t := range full {
		body := p.translateTree(t)
		if t == main || t == full[0] && (main == nil || main.root == nil) {
			for _, e := range empty {
				body.Warnf(e.Pos, "the tree %s has nothing joined to its root, and is left out; finish it, or remove it", syntax.Quote(e.name))
			}
		}
		if len(p.trees) == 1 && t.untitled() && t.description == "" && !t.uses(t.id) {
			return file.Put("brain", body)
		}
		if t.description != "" {
			body = syntax.NewMap(t.Pos).Put("about", note(t.Pos, t.description)).Put("do", body)
		}
		subtrees.Put(t.name, body)
	}
	if file.Put("subtrees", subtrees); main == nil || main.root == nil {
		file.NoBrain = "select the tree to run in the editor, or run it as a subtree, by its title"
		return file
	}
	return file.Put("brain", syntax.NewText(main.Pos, main.name))
}

// untitled reports whether a tree has no title but what the editor or a library begins with.
func (t *tree) untitled() bool {
	return t.title == "" || t.title == "A behavior tree" || t.title == "The behavior tree" //nolint:misspell // as they spell it
}

// uses reports whether any node of a tree has a name.
func (t *tree) uses(name string) bool {
	for _, n := range t.nodes {
		if n.name.Text == name {
			return true
		}
	}
	return false
}

// nameTrees names each tree for its title. Titles need not differ, and one must not hide a node of the game's or a keyword.
func (p *project) nameTrees() {
	taken := map[string]int{}
	for _, t := range p.trees {
		for _, n := range t.nodes {
			taken[n.name.Text] = 1
		}
	}
	for _, t := range p.trees {
		title := cmp.Or(strings.TrimLeft(t.title, "$ "), "tree")
		if isReserved(title) {
			title += " tree"
		}
		for t.name = title; taken[t.name] > 0; t.name = title + " " + strconv.Itoa(taken[title]) {
			taken[title]++
		}
		taken[t.name]++
	}
}

// translateTree returns the behaviour of a tree that has a root.
func (p *project) translateTree(t *tree) *syntax.Node {
	body := p.child(t, t.root, 0)
	isChild := map[*node]bool{}
	for _, n := range t.nodes {
		for _, id := range n.children {
			isChild[t.byID[id.Text]] = true
		}
	}
	for _, n := range t.nodes {
		if !n.attached && !isChild[n] {
			body.Warnf(n.Pos, "%s is not joined to the root, so it never runs; join it, or remove it", syntax.Quote(p.called(n)))
		}
	}
	ignore(body, t.properties, "a tree")
	return body
}

// ignore warns of properties that have no effect.
func ignore(on *syntax.Node, properties []syntax.Pair, owner string) {
	for _, pair := range properties {
		on.Warnf(pair.Key.Pos, "%s has no use for the property %s, so it is left out; remove it", owner, pair.Key.Describe())
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// note returns text that only people read.
func note(at syntax.Pos, text string) *syntax.Node {
	return &syntax.Node{Pos: at, Kind: syntax.Scalar, Text: oneLine(text), Quoted: true}
}
