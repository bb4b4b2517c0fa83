package btcpp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/load/internal/syntax"
)

// project is a file and all that it includes.
type project struct {
	trees      map[string]*tree
	order      []*tree
	models     map[string]*model // of the game's nodes, by ID
	signatures map[string]*model // of subtrees
	files      map[string]bool
	chain      []syntax.File   // the files on the way down to the one being read
	mains      []*attribute    // the main_tree_to_execute of each included file
	taken      map[string]bool // the IDs of the game's nodes that are used
	globals    keys            // those written as {@key} outside the main tree
	calling    []*tree
	spent      int
	siblings   siblings
	skips      bool // some node may be skipped

	statements []statement // of every script
	amounts    []*key      // that give counts and times
	pending    []func()    // write what depends on the kinds of keys

	warnings []syntax.Warning // of what is outside the trees
	mistakes syntax.Mistakes
	warned   int
	broken   bool // part of it is missing, so building it would only mislead
}

// tree is a <BehaviorTree>.
type tree struct {
	*element
	id           string
	format       int
	used, isMain bool

	body     *syntax.Node
	keys     keys
	uses     map[string]int // how often it has used a subtree under each label
	aliases  map[string]bool
	warnings []syntax.Warning
	project  *project
}

func newProject(first syntax.File) *project {
	return &project{
		trees: map[string]*tree{}, models: map[string]*model{}, signatures: map[string]*model{},
		files: map[string]bool{}, taken: map[string]bool{}, siblings: siblings{of: first},
	}
}

// warnf notes something that BehaviorTree.CPP ignores.
func (p *project) warnf(at syntax.Pos, format string, args ...any) {
	p.warn(&p.warnings, syntax.Warning{At: at, Text: fmt.Sprintf(format, args...)})
}

func (t *tree) warnf(at syntax.Pos, format string, args ...any) {
	t.project.warn(&t.warnings, syntax.Warning{At: at, Text: fmt.Sprintf(format, args...)})
}

func (p *project) warn(list *[]syntax.Warning, w syntax.Warning) {
	if p.warned++; p.warned <= syntax.MaxMistakes {
		*list = append(*list, w)
	}
}

func (p *project) fail(err error) {
	p.mistakes.Add(err)
	p.broken = true
}

// suggest returns a near miss if there is one, and otherwise the remedy.
func (p *project) suggest(name string, candidates []string, remedy string) string {
	if p.mistakes.Full() || p.warned > syntax.MaxMistakes {
		return remedy
	}
	return near.Remedy(name, candidates[:min(len(candidates), 500)], remedy)
}

// only warns of any text in an element, and of any attribute that is neither known nor an editor's.
func (p *project) only(e *element, known ...string) {
	p.noText(e)
	for i := range e.attributes {
		a := &e.attributes[i]
		at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, a.name) })
		switch {
		case at < 0 && (strings.HasPrefix(a.name, "xmlns") || strings.HasPrefix(a.name, "xsi:") || a.name[0] == '_'):
		case at < 0:
			p.warnf(a.Pos, "<%s> has no attribute %s; %s", brief(e.tag), syntax.Quote(a.name), p.suggest(a.name, known, "remove it"))
		case !p.mistakes.Full() && e.get(known[at]) != a:
			p.mistakes.Errorf(a.Pos, "the attribute %s is given twice; remove one", syntax.Quote(a.name))
		}
	}
}

func (p *project) noText(e *element) {
	if e.text != nil {
		p.warnf(*e.text, "there is text inside <%s>, which holds only elements; remove it, or make it a comment", brief(e.tag))
	}
}

// read adds a file, whose includer is of a format unless that is 0, and returns its <root>.
func (p *project) read(file syntax.File, format int) *element {
	p.files[file.Name] = true
	root, err := parse(file)
	if err == nil && !root.is("root") {
		err = root.Errorf(`the top element is <%s>; put it inside <root BTCPP_format="4">`, brief(root.tag))
	}
	if err != nil {
		p.fail(cmp.Or(syntax.OtherFormat(file), err))
		return nil
	}
	p.only(root, "BTCPP_format", "main_tree_to_execute", "project_name")
	switch a := root.get("BTCPP_format"); {
	case a.trimmed() == "3" || a.trimmed() == "4":
		format = int(a.trimmed()[0] - '0')
	case a != nil:
		p.fail(a.valueAt.Errorf("the format is %s, and this release reads 3 and 4; write one of those, or use a newer release", syntax.Quote(a.value)))
		return nil
	case usesAutoremap(root):
		format = 4
	case format == 0:
		format = 3
	}
	if a := root.get("main_tree_to_execute"); a != nil && len(p.chain) > 0 {
		p.mains = append(p.mains, a)
	}
	p.chain = append(p.chain, file)
	for _, e := range root.children {
		switch {
		case e.is("include"):
			p.include(file, e, format)
		case e.is("BehaviorTree"):
			p.addTree(e, format)
		case e.is("TreeNodesModel"):
			p.addModels(e)
		default:
			p.warnf(e.Pos, "<%s> does nothing under <root>; %s", brief(e.tag),
				p.suggest(e.tag, []string{"include", "BehaviorTree", "TreeNodesModel"}, "put nodes inside a <BehaviorTree>"))
		}
	}
	p.chain = p.chain[:len(p.chain)-1]
	return root
}

// usesAutoremap reports whether anything has the attribute that only format 4 has.
func usesAutoremap(e *element) bool {
	return e.get("_autoremap") != nil || slices.ContainsFunc(e.children, usesAutoremap)
}

func (p *project) include(from syntax.File, e *element, format int) {
	p.only(e, "path", "ros_pkg")
	name := e.get("path")
	switch {
	case p.mistakes.Full():
		p.broken = true
		return
	case e.get("ros_pkg") != nil:
		p.fail(e.get("ros_pkg").Errorf("ros_pkg is not supported; copy or link the file under the folder of brains, and give its path from this file's"))
		return
	case name.trimmed() == "" || e.children != nil:
		p.fail(e.Errorf(`<include> takes a path and nothing else; write <include path="file.xml"/>`))
		return
	}
	file, err := from.Open(name.trimmed())
	switch again := slices.IndexFunc(p.chain, func(f syntax.File) bool { return f.Name == file.Name }); {
	case err != nil:
		p.fail(name.valueAt.Errorf("cannot include %s: %w", syntax.Quote(name.value), err))
	case again >= 0:
		p.fail(name.valueAt.Errorf("the includes go round in a cycle, %s; remove one", cycle(p.chain[again:], func(f syntax.File) string { return f.Label })))
	case !p.files[file.Name]:
		p.read(file, format)
	}
}

func cycle[T any](steps []T, name func(T) string) string {
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = name(step)
	}
	return syntax.Cycle(names)
}

func (p *project) addTree(e *element, format int) {
	p.only(e, "ID", "name")
	t := &tree{element: e, id: e.get("ID").trimmed(), format: format, project: p, uses: map[string]int{}, aliases: map[string]bool{}}
	if t.id == "" {
		t.id = "BehaviorTree"
	}
	if other := p.trees[t.id]; other != nil {
		p.mistakes.Errorf(e.Pos, "the tree %s is already defined, at %v; give each tree an ID of its own", syntax.Quote(t.id), other.Pos)
		return
	}
	p.trees[t.id], p.order = t, append(p.order, t)
}

// noteUses notes which trees are used, which IDs are those of the game's nodes, and whether any may be skipped.
func (p *project) noteUses() {
	var visit func(*tree, node)
	visit = func(t *tree, parent node) {
		for _, e := range parent.children {
			n := t.classify(e)
			switch n.sort {
			case gameNode:
				p.taken[n.id] = true
			case subtreeNode:
				if p.adopt(n.id, n.idAt, t.format); p.trees[n.id] != nil {
					p.trees[n.id].used = true
				}
			}
			p.skips = p.skips || t.needsSkips(n, parent)
			visit(t, n)
		}
	}
	for i := 0; i < len(p.order); i++ { // which grows as trees are adopted
		visit(p.order[i], node{element: p.order[i].element})
	}
}

// main returns the tree to run, or nil if nothing singles one out.
func (p *project) main(first *element) *tree {
	if a := first.get("main_tree_to_execute"); a.trimmed() != "" {
		return p.treeNamed(a.trimmed(), a.valueAt)
	}
	var own, named, free []*tree
	for _, t := range p.order {
		if t.used {
			continue
		}
		if free = append(free, t); t.File == first.File {
			own = append(own, t)
		}
		if slices.ContainsFunc(p.mains, func(a *attribute) bool { return a.trimmed() == t.id }) {
			named = append(named, t)
		}
	}
	for _, candidates := range [][]*tree{own, named, free} {
		if len(candidates) == 1 {
			return candidates[0]
		} else if len(candidates) > 1 {
			break
		}
	}
	return nil
}

func (p *project) treeNamed(id string, at syntax.Pos) *tree {
	if p.trees[id] == nil && !p.mistakes.Full() {
		var ids []string
		for _, t := range p.order {
			ids = append(ids, t.id)
		}
		p.mistakes.Errorf(at, "no tree %s; %s", syntax.Quote(id), p.suggest(id, ids, "define it, include the file that does, or put that in the same folder"))
	}
	return p.trees[id]
}

// nameOf returns a tree's name as a subtree, which must not hide a node of the game's.
func (p *project) nameOf(t *tree) string {
	if p.taken[t.id] {
		return t.id + " (tree)"
	}
	return t.id
}

// use returns a use of a tree, with no keys passed.
func (p *project) use(t *tree, at syntax.Pos) *syntax.Node {
	return syntax.NewMap(at).Put("run", syntax.NewText(at, p.nameOf(t)))
}

// translateTree gives a tree its body and its keys, once. It reports false if
// the use at a place makes a cycle, or is too deep.
func (p *project) translateTree(t *tree, at syntax.Pos) bool {
	switch again := slices.Index(p.calling, t); {
	case t.body != nil:
		return true
	case again >= 0:
		p.mistakes.Errorf(at, "the subtrees go round in a cycle, %s; loop with Repeat", cycle(p.calling[again:], func(t *tree) string { return t.id }))
		return false
	case len(p.calling) == maxDepth:
		p.fail(at.Errorf("the subtrees nest more than %d deep; flatten them", maxDepth))
		return false
	}
	p.calling = append(p.calling, t)
	body := always(t.Pos, true)
	if len(t.children) != 1 {
		t.errorf(t.Pos, "the tree has %d top nodes; give it one, such as a <Sequence>", len(t.children))
	}
	for _, e := range t.children {
		body = t.node(e, nil)
	}
	t.body, p.calling = body, p.calling[:len(p.calling)-1]
	return true
}

// errorf reports a mistake with the tree's ID as its path.
func (t *tree) errorf(at syntax.Pos, format string, args ...any) {
	if t.project.mistakes.Full() {
		return
	}
	err := at.Errorf(format, args...)
	err.Path = brief(t.id)
	t.project.mistakes.Add(err)
}
