package behavior3

import (
	"cmp"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// project is the trees of one file.
type project struct {
	syntax.Mistakes
	trees []*tree
	byID  map[string]*tree
	// declared holds the game's nodes, by name, as "custom_nodes" has them.
	declared map[string]node
	// described holds those whose description has been given to a use.
	described map[string]bool
}

type tree struct {
	syntax.Pos
	id, title, description string
	root                   *syntax.Node // the id of a node, or nil if the tree is empty
	properties             []syntax.Pair
	nodes                  []*node
	byID                   map[string]*node
	// name is that of the subtree that it becomes.
	name string
}

type node struct {
	syntax.Pos
	name                         *syntax.Node
	category, title, description string
	properties                   []syntax.Pair
	children                     []*syntax.Node // their ids
	// attached says that the walk from the root has come to it.
	attached bool
}

// read reads a project, a list of trees or one tree, and returns the id of the selected tree, if any.
func (p *project) read(top *syntax.Node) (selected string) {
	trees := []*syntax.Node{top}
	switch {
	case top.Kind == syntax.List:
		trees = top.Items
	case top.Get("trees") != nil:
		f := p.object(top, "the project")
		trees, selected = f.get("trees", syntax.List).Items, f.text("selectedTree")
		p.declare(f)
	case top.Get("nodes") == nil:
		p.Errorf(top.Pos, `the file has no "trees" and no "nodes"; export a project or a tree from the editor`)
		return ""
	}
	for _, n := range trees {
		p.readTree(n)
	}
	return selected
}

func (p *project) declare(f object) {
	for _, item := range f.get("custom_nodes", syntax.List).Items {
		// Neither library reads these, so one that is malformed is passed over.
		if n := new(project).readNode(item); n.name.Text != "" {
			p.declared[n.name.Text] = *n
		}
	}
}

func (p *project) readTree(n *syntax.Node) {
	f := p.object(n, "a tree")
	t := &tree{
		Pos: n.Pos, id: f.text("id"), title: oneLine(f.text("title")), description: f.text("description"),
		properties: f.properties(), byID: map[string]*node{},
	}
	if root := f.get("root", syntax.Scalar); root.Text != "" {
		t.root = root
	}
	if other := p.byID[t.id]; other != nil {
		p.Errorf(t.Pos, "the tree on line %d has the id %s too; remove one", other.Line, syntax.Quote(t.id))
	} else if t.id != "" {
		p.byID[t.id] = t
	}
	for _, entry := range f.get("nodes", syntax.Map).Pairs {
		if other := t.byID[entry.Key.Text]; other != nil {
			p.Errorf(entry.Key.Pos, "the node on line %d has the id %s too; remove one", other.Line, entry.Key.Describe())
		}
		read := p.readNode(entry.Value)
		t.nodes, t.byID[entry.Key.Text] = append(t.nodes, read), read
	}
	p.declare(f)
	p.trees = append(p.trees, t)
}

func (p *project) readNode(n *syntax.Node) *node {
	f := p.object(n, "a node")
	read := &node{
		Pos: n.Pos, name: f.get("name", syntax.Scalar), category: strings.ToLower(f.text("category")),
		title: oneLine(f.text("title")), description: f.text("description"), properties: f.properties(),
	}
	for _, id := range f.get("children", syntax.List).Items {
		if id.Kind != syntax.Scalar {
			p.Errorf(id.Pos, `a child is %s; give the id of one of the "nodes"`, id.Describe())
		}
		read.children = append(read.children, id)
	}
	if id := f.get("child", syntax.Scalar); id.Text != "" && (len(read.children) != 1 || read.children[0].Text != id.Text) {
		read.children = append(read.children, id)
	}
	return read
}

// object is a JSON object, by its folded keys, since Go reads them in any letter case.
// Editors add keys of their own, so none is unknown.
type object struct {
	*project
	at     syntax.Pos
	values map[string]*syntax.Node
}

func (p *project) object(n *syntax.Node, what string) object {
	if n.Kind != syntax.Map {
		p.Errorf(n.Pos, "%s is %s; give an object, in braces", what, n.Describe())
	}
	f := object{p, n.Pos, map[string]*syntax.Node{}}
	for _, pair := range n.Pairs {
		key := syntax.Fold(pair.Key.Text)
		if f.values[key] != nil {
			p.Errorf(pair.Key.Pos, "the key %s is given twice; remove one", pair.Key.Describe())
		}
		f.values[key] = pair.Value
	}
	return f
}

// get returns a value, which is empty if it is left out, null or of the wrong kind.
func (f object) get(key string, kind syntax.Kind) *syntax.Node {
	n := cmp.Or(f.values[syntax.Fold(key)], syntax.NewNull(f.at))
	// Lua and PHP cannot tell an empty object from an empty list.
	empty := n.Kind != syntax.Scalar && n.Items == nil && n.Pairs == nil
	if n.Kind != kind && !empty {
		want := [...]string{syntax.Scalar: "text, in quotation marks", syntax.List: "a list, in square brackets", syntax.Map: "an object, in braces"}[kind]
		f.Errorf(n.Pos, "%q is %s; give %s", key, n.Describe(), want)
		return syntax.NewNull(n.Pos)
	}
	return n
}

func (f object) text(key string) string { return f.get(key, syntax.Scalar).Text }

// properties returns those that have a name and a value. The first editor kept some under "parameters".
func (f object) properties() (list []syntax.Pair) {
	from := map[string]string{}
	for _, key := range []string{"properties", "parameters"} {
		for _, pair := range f.get(key, syntax.Map).Pairs {
			switch name := pair.Key.Text; {
			case from[name] == key:
				f.Errorf(pair.Key.Pos, "the property %s is given twice; remove one", pair.Key.Describe())
			case from[name] == "" && name != "" && pair.Value.Kind != syntax.Null:
				list, from[name] = append(list, pair), key
			}
		}
	}
	return list
}
