package btcpp

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/syntax"
)

// Export returns a tree as XML of format 4, with a model of the game's nodes for
// Groot. It behaves as the tree does, in BehaviorTree.CPP 4.10 or read with a
// registry that has those nodes.
//
// A node that came from a file keeps the name that it is registered under, and
// the parameters that the file gave it. One built in Go has its own name as its
// ID, and as ports the exported fields of its template that are not zero. A
// node of the game's own kind has that as its ID, and its Params as ports; one
// whose value is the name of a key that the node has declared is that key.
//
// What XML cannot express, such as a machine, a cooldown or a commit window, is
// refused. Each such node is a [*brain.Error] with its path, up to 200, joined
// as by [errors.Join].
func Export(outline *brain.Outline) ([]byte, error) {
	if outline == nil || len(outline.Nodes) == 0 {
		return nil, errors.New("btcpp: the outline is nil or empty; get one from Definition.Outline")
	}
	if slices.ContainsFunc(outline.Variables, func(v brain.VariableInfo) bool { return v.Type == nil }) {
		return nil, errors.New("btcpp: the outline is a recording's, which lacks the variables' types and first values; get one from Definition.Outline")
	}
	usage := make([]usage, len(outline.Variables))
	newExporter(outline, usage).document() // to fill that in
	x := newExporter(outline, usage)
	root := x.document()
	if err := x.mistakes.Err(); err != nil {
		return nil, err
	}
	var out strings.Builder
	out.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	root.write(&out, "")
	return []byte(out.String()), nil
}

// exporter is one call of Export.
type exporter struct {
	*brain.Outline
	at    int // the node being written
	scope *scope
	usage []usage // of each variable
	// privates counts the main tree's keys that are no variable's, and labels has the names of its uses of subtrees.
	privates int
	labels   map[string]bool

	trees   []*element
	byText  map[string]string // the ID of each tree, by its name and its XML
	ids     map[string]bool   // of the trees and of the game's nodes
	models  []*element
	modelOf map[[2]string]*element // by ID, and whether it is a subtree's

	globals  map[string]*brain.VariableInfo
	given    map[string]bool   // the globals whose first values are in remappings
	names    map[string]bool   // of keys
	portOf   map[string]string // for the keys whose names cannot be those of ports
	mistakes syntax.Mistakes
}

func newExporter(o *brain.Outline, usage []usage) *exporter {
	x := &exporter{
		Outline: o, usage: usage, labels: map[string]bool{}, byText: map[string]string{}, ids: map[string]bool{"Root": true, "root": true, subTree: true}, modelOf: map[[2]string]*element{},
		globals: map[string]*brain.VariableInfo{}, given: map[string]bool{}, names: map[string]bool{}, portOf: map[string]string{},
	}
	for _, b := range builtIns {
		x.ids[b.id] = true
	}
	for i, v := range o.Variables {
		if x.names[v.Name] = true; v.Scope < 0 {
			x.globals[v.Name] = &o.Variables[i]
		}
	}
	for i := range o.Nodes {
		n := &o.Nodes[i]
		for _, p := range n.Params {
			x.names[p.Name] = x.names[p.Name] || n.Kind == "subtree"
		}
		switch {
		case syntax.CallOf(n) != nil:
			x.ids[syntax.CallOf(n).Name] = true
		case n.Kind == "task" || n.Kind == "action":
			x.ids[n.Name] = true
		case n.Kind != "subtree":
			x.ids[n.Kind] = true
		}
		for _, name := range n.Conditions {
			x.ids[name] = true
			for _, call := range syntax.OriginOf(n).Tests[name] {
				if call != nil {
					x.ids[call.Name] = true
				}
			}
		}
	}
	return x
}

func (x *exporter) refuse(format string, args ...any) *element {
	return x.refuseAt(x.at, format, args...)
}

func (x *exporter) refuseAt(node int, format string, args ...any) *element {
	if !x.mistakes.Full() {
		err := &brain.Error{Path: syntax.Printable(x.Path(node)), Err: fmt.Errorf(format, args...)}
		for id := node; id >= 0 && err.Source == ""; id = x.Nodes[id].Parent {
			err.Source = x.Nodes[id].Source
		}
		x.mistakes.Add(err)
	}
	return newElement("AlwaysFailure")
}

func (x *exporter) document() *element {
	top, name := 0, "Main"
	// A file's main tree is a subtree with no variables, if its top node has a name too.
	if n := &x.Nodes[0]; n.Kind == "subtree" && n.Params == nil && syntax.CallOf(n) == nil && !n.Window {
		top = n.Children[0]
	}
	body := x.node(top)
	if n := &x.Nodes[0]; top != 0 {
		name = n.Name
	} else if a := body.exact("name"); a != nil && body.tag != subTree && !x.ids[a.value] {
		name = a.value // before the deletion moves what a points to
		body.attributes = slices.DeleteFunc(body.attributes, func(a attribute) bool { return a.name == "name" && a.value == treeID(name) })
	}
	var declarations, firsts []*element
	for i, v := range x.Variables {
		if v.Scope < 0 {
			declarations = append(declarations, x.declare(i)...)
		}
		if v.Shared {
			x.refuse("the variable %q is shared between agents, which XML cannot say; make it the brain's own", v.Name)
		} else if v.Scope < 0 && v.First != nil && !x.given[v.Name] {
			firsts = append(firsts, x.set([]int{i}, v.Name, *v.First))
		}
	}
	if firsts != nil {
		declarations = append(declarations, firstTime(newElement("Sequence", firsts...)))
	}
	if declarations != nil {
		body = newElement("Sequence", append(declarations, body)...)
	}
	name = x.addTree(name, body)
	// The main tree goes first, where a reader looks for it.
	main := slices.IndexFunc(x.trees, func(t *element) bool { return t.exact("ID").value == name })
	trees := slices.Concat(x.trees[main:main+1], x.trees[:main], x.trees[main+1:])
	root := newElement("root", append(trees, newElement("TreeNodesModel", x.models...))...)
	x.check(root, 1)
	return root.with("BTCPP_format", "4").with("main_tree_to_execute", name)
}

// check refuses what the reader would.
func (x *exporter) check(e *element, depth int) {
	if depth > maxDepth {
		x.refuse("the XML would nest more than %d deep; flatten the tree", maxDepth)
		return
	}
	for _, a := range e.attributes {
		if strings.ContainsFunc(a.value, func(r rune) bool { return !isCharacter(r) || r == 0x7F && a.name == "name" }) || !utf8.ValidString(a.value) {
			x.refuse("%s has a character that XML cannot hold; remove it", syntax.Quote(a.value))
		} else if syntax.Compose(a.value) != a.value {
			x.refuse("%s would be read with its accents joined to their letters; write it so, in Unicode's form NFC", syntax.Quote(a.value))
		}
	}
	for _, child := range e.children {
		x.check(child, depth+1)
	}
}

var forbiddenInID = regexp.MustCompile(`[\x00-\x20\x7F<>&"'/\\:*?|.]`)

// treeID returns a name without the characters that BehaviorTree.CPP forbids in a tree's ID.
func treeID(name string) string {
	return cmp.Or(forbiddenInID.ReplaceAllString(strings.TrimSpace(strings.TrimLeft(name, "$ ")), "_"), "Tree")
}

// addTree returns the ID of a tree, which is shared by the uses that have one name and one body.
func (x *exporter) addTree(name string, body *element) string {
	var text strings.Builder
	text.WriteString(name + "\x00")
	body.write(&text, "")
	if id, ok := x.byText[text.String()]; ok {
		return id
	}
	id := unique(treeID(name), x.ids)
	x.byText[text.String()], x.trees = id, append(x.trees, newElement("BehaviorTree", body).with("ID", id))
	return id
}

// unique returns a name that is not taken, and takes it.
func unique(base string, taken map[string]bool) string {
	name := base
	for n := 2; taken[name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

func (x *exporter) node(id int) *element {
	defer func(outer int) { x.at = outer }(x.at)
	x.at = id
	n := &x.Nodes[id]
	var e *element
	switch {
	case syntax.CallOf(n) != nil:
		e = x.call(n)
	case n.Kind == "task" || n.Kind == "action":
		e = x.game(action, n.Name, x.fields(n), nil)
	case n.Kind == "condition":
		e = x.condition(n)
	case n.Kind == "subtree":
		e = x.subtree(n)
	default:
		e = x.builtIn(n)
	}
	if n.Window {
		x.refuse("XML has no commit windows; remove Commit, or keep the brain in Go or YAML")
	}
	if slices.Contains(n.Params, brain.Param{Name: "timers", Value: "unpaused"}) {
		x.refuse("XML has no suspensions for a timer to go on through; remove Unpaused, or keep the brain in Go or YAML")
	}
	called := e.exact("ID") != nil && e.exact("ID").value == n.Name || len(n.Conditions) > 0 && n.Conditions[len(n.Conditions)-1] == n.Name
	if labels := x.labels; e.tag == subTree && !called { // C++ refuses two uses of one name in a tree
		if x.scope != nil {
			labels = x.scope.labels
		}
		called, labels[n.Name] = labels[n.Name], true
	}
	if n.Name != "" && !called && (syntax.CallOf(n) == nil || !strings.HasPrefix(n.Name, syntax.CallOf(n).Name+"(")) {
		at := 0
		if e.exact("ID") != nil {
			at = 1
		}
		e.attributes = slices.Insert(e.attributes, at, attribute{name: "name", value: n.Name})
	}
	return e
}

func (x *exporter) nodes(ids []int) []*element {
	list := make([]*element, len(ids))
	for i, id := range ids {
		list[i] = x.node(id)
	}
	return list
}

// call writes a file's use of a registered name.
func (x *exporter) call(n *brain.NodeInfo) *element {
	var children []*element
	for _, child := range syntax.CallOf(n).Children {
		if int(child) <= x.at {
			return x.refuse("%q makes no node of its own above each child, so its children cannot be told from it; have it call Builder.Add for each", syntax.CallOf(n).Name)
		}
		children = append(children, x.node(int(child)))
	}
	role := roleFor(len(children))
	if n.Kind == "condition" {
		role = condition
	}
	return x.game(role, syntax.CallOf(n).Name, x.ports(n, syntax.CallOf(n)), children)
}

func (x *exporter) ports(n *brain.NodeInfo, call *syntax.Call) (ports []attribute) {
	for _, p := range call.Params {
		ports = append(ports, x.written(n, p))
	}
	return ports
}

func roleFor(children int) string { return [...]string{action, decorator, control}[min(children, 2)] }

// game writes one of the game's nodes, and adds to its model.
func (x *exporter) game(role, id string, ports []attribute, children []*element) *element {
	if b := builtIns[strings.ToLower(id)]; b != nil && b.id == id {
		return x.refuse("%q is the ID of a node that BehaviorTree.CPP has built in; rename it", id)
	}
	if id == "" || id != strings.TrimSpace(id) {
		return x.refuse("the name %q cannot be an ID; give one, with no blanks at its ends", id)
	}
	x.ids[id] = true
	m := x.model(role, id)
	switch leaf := func(role string) bool { return role == action || role == condition }; {
	case m.tag == role:
	case leaf(role) || leaf(m.tag):
		return x.refuse("%q names two nodes of different kinds, %s and %s; rename one", id, m.tag, role)
	default:
		m.tag = control
	}
	e := newElement(role, children...).with("ID", id)
	for _, a := range ports {
		if !isPortName(a.name) {
			return x.refuse("the parameter %q cannot be a port, which begins with a letter, has only ASCII letters, digits, _ and -, and is not called name or ID; rename it", a.name)
		}
		e.attributes = append(e.attributes, a)
		addPort(m, a)
	}
	return e
}

func (x *exporter) model(role, id string) *element {
	key := [2]string{id, strconv.FormatBool(role == subTree)}
	if x.modelOf[key] == nil {
		x.modelOf[key] = newElement(role).with("ID", id).with("editable", "true")
		x.models = append(x.models, x.modelOf[key])
	}
	return x.modelOf[key]
}

// addPort describes a port by one use of it. There is no telling whether the game writes a key.
func addPort(m *element, a attribute) {
	i := slices.IndexFunc(m.children, func(p *element) bool { return p.exact("name").value == a.name })
	if i < 0 {
		i, m.children = len(m.children), append(m.children, newElement("input_port").with("name", a.name))
	}
	p := m.children[i]
	if _, braced := keyIn(&a); braced {
		p.tag = "inout_port"
	} else if a.value == "" && p.exact("type") == nil {
		p.with("type", "std::string") // without which an empty value is one that is not given
	}
}

var portName = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

func isPortName(name string) bool {
	return portName.MatchString(name) && name != "name" && name != "ID"
}
