package btcpp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

type sort uint8

const (
	gameNode sort = iota
	builtInNode
	subtreeNode
)

// node is an element of a tree, with what it stands for.
type node struct {
	*element
	sort sort
	id   string
	idAt syntax.Pos
	// role is what its tag or its model says it is, if either does.
	role     string
	builtIn  *builtIn
	identity *attribute // its ID, if its tag is not that
	name     *attribute
}

// is reports whether it is the built-in node of an ID.
func (n node) is(id string) bool { return n.builtIn != nil && n.builtIn.id == id }

func (n node) label() string {
	if n.name.trimmed() != "" {
		return n.name.trimmed()
	}
	return n.id
}

func (t *tree) classify(e *element) node {
	n := node{element: e, id: e.tag, idAt: e.Pos, name: e.exact("name")}
	if role := roleOf(e); role != "" && (e.tag == role || e.get("ID") != nil) {
		n.role, n.identity = role, e.get("ID")
		if n.id = n.identity.trimmed(); n.identity != nil {
			n.idAt = n.identity.valueAt
		}
	}
	m, b := t.project.models[n.id], builtIns[strings.ToLower(n.id)]
	// Another letter case, or a name that format 3 lacked, gives way to the game's node or tree.
	claimed := m != nil || t.project.trees[n.id] != nil
	switch {
	case n.role == subTree:
		n.sort = subtreeNode
	case b != nil && (b.id == n.id && (t.format == 4 || !b.since4 || !claimed) || b.id != n.id && !claimed && n.role == ""):
		n.sort, n.builtIn, n.name = builtInNode, b, e.get("name")
	case n.role == "" && m != nil:
		n.role = m.role
	case n.role == "" && claimed && n.id != t.id && e.children == nil:
		n.sort = subtreeNode
	}
	return n
}

// isNote reports whether an attribute is one that editors and loggers add, which changes nothing.
func isNote(a *attribute) bool {
	return slices.Contains([]string{"_description", "_uid", "_fullpath", "__collapsed", "_collapsed"}, a.name)
}

// ports returns a node's attributes but its ID, its name, its scripts and its notes. Of
// those that begin with _, it keeps the allowed ones and warns of the rest.
func (t *tree) ports(n node, allowed ...string) (ports []*attribute) {
	t.project.noText(n.element)
	for i := range n.attributes {
		a := &n.attributes[i]
		is := func(name string) bool { return strings.EqualFold(name, a.name) }
		switch {
		case a == n.identity || a == n.name || isNote(a) || slices.Contains(scripts, a.name):
		case a.name == "ID":
			t.errorf(a.Pos, "<%s> has its ID as its tag; remove this one, or make it the name", brief(n.tag))
		case a.name[0] != '_' || slices.ContainsFunc(allowed, is):
			ports = append(ports, a)
		default:
			t.warnf(a.Pos, "the attribute %s does nothing on <%s>; %s", syntax.Quote(a.name), brief(n.tag), t.project.suggest(a.name, slices.Concat(scripts, allowed), "remove it"))
		}
	}
	return ports
}

// node translates an element, whose parent is nil at the top of a tree.
func (t *tree) node(e *element, parent *node) (out *syntax.Node) {
	n := t.classify(e)
	switch {
	case n.id == "":
		t.errorf(e.Pos, "<%s> has no ID; give it one", e.tag)
		t.translateChildren(n)
		return always(e.Pos, true)
	case n.sort == subtreeNode:
		out = t.subtree(n)
	case n.sort == builtInNode:
		out = t.builtIn(n, parent)
	default:
		out = t.game(n)
	}
	if n.name.trimmed() != "" {
		if out.Get("name") != nil {
			out = word(e.Pos, "sequence", syntax.NewList(e.Pos, out))
		}
		out.Pairs = slices.Insert(out.Pairs, 0, syntax.Pair{Key: syntax.NewScalar(e.Pos, "name"), Value: syntax.NewText(n.name.valueAt, n.label())})
	}
	if a := e.exact("_description"); a.trimmed() != "" && out.Get("about") == nil {
		out.Put("about", syntax.NewText(a.valueAt, a.value))
	}
	return t.surround(e, out)
}

func (t *tree) translateChildren(n node) []*syntax.Node {
	list := make([]*syntax.Node, len(n.children))
	for i, e := range n.children {
		list[i] = t.node(e, &n)
	}
	return list
}

const many = maxElements

// arity checks how many children a node has.
func (t *tree) arity(n node, least, most int) bool {
	count := len(n.children)
	if count >= least && count <= most {
		return true
	}
	wanted := strconv.Itoa(least)
	switch {
	case most == 0:
		wanted = "none"
	case most == many:
		wanted = "at least " + wanted
	case most != least:
		wanted += " or " + strconv.Itoa(most)
	}
	t.errorf(n.Pos, "%s has the wrong number of children, %d; give it %s", syntax.Quote(n.id), count, wanted)
	return false
}

// spans are the fewest and the most children for each role.
var spans = map[string][2]int{action: {0, 0}, condition: {0, 0}, decorator: {1, 1}, control: {1, many}}

// game translates one of the game's nodes. The long forms keep a name such as
// Wait from being taken for a keyword.
func (t *tree) game(n node) *syntax.Node {
	children, with := t.translateChildren(n), t.arguments(n)
	if span, known := spans[n.role]; known && n.identity != nil && !t.arity(n, span[0], span[1]) {
		return always(n.Pos, true)
	} else if known && (len(children) < span[0] || len(children) > span[1]) {
		t.warnf(n.Pos, "the model has %s as <%s>, which does not fit its %d children; correct the model", syntax.Quote(n.id), n.role, len(children))
		n.role = ""
	}
	id := syntax.NewText(n.idAt, n.id)
	if id.BuiltIn = keywords; t.project.models[n.id] != nil {
		id.BuiltIn = map[string]string{} // its model says that it is no slip
	}
	if n.role == condition {
		return word(n.Pos, "check", id).Put("with", with)
	}
	out := word(n.Pos, "run", id)
	if with.Pairs != nil {
		out.Put("with", with)
	}
	if len(children) > 0 {
		out.Put("do", syntax.NewList(n.Pos, children...))
	}
	return out
}

// arguments translates the ports of one of the game's nodes, and its model's defaults.
func (t *tree) arguments(n node) *syntax.Node {
	m, with, given := t.project.models[n.id], syntax.NewMap(n.Pos), map[string]bool{}
	add := func(a *attribute, p *port) {
		given[a.name] = true
		with.Pairs = append(with.Pairs, syntax.Pair{Key: syntax.NewScalar(a.Pos, a.name), Value: t.value(n, a, p)})
	}
	for _, a := range t.ports(n) {
		p := m.port(a.name)
		if p == nil {
			t.warnf(a.Pos, "the model of %s has no port %s; %s", syntax.Quote(n.id), syntax.Quote(a.name), t.project.suggest(a.name, m.names, "remove it, or add it to the model"))
			p = &port{input: true}
		}
		if a.value != "" || p.family() == aText && p.input { // Groot writes every port, empty if nobody filled it in
			add(a, p)
		}
	}
	if m != nil && t.project.spend(n.Pos, len(m.names)) {
		for _, name := range m.names {
			if p := m.ports[name]; p.otherwise != nil && !given[name] {
				add(p.otherwise, p)
				with.Pairs[len(with.Pairs)-1].Key.Optional = true
			}
		}
	}
	return with
}

func (t *tree) value(n node, a *attribute, p *port) *syntax.Node {
	if _, braced := keyIn(a); !braced && p.input {
		return t.literal(a, p)
	} else if !braced && t.format == 4 {
		t.warnf(a.valueAt, "the model says that the port %s is an output, which takes a key; put the name in braces, or correct the model", syntax.Quote(a.name))
		return syntax.NewText(a.valueAt, a.value)
	}
	k, family := t.key(keyOrName(a), a.valueAt), strings.Replace(p.family(), aUnsigned, aWhole, 1)
	switch {
	case family == "" || family == aText:
	case k.family == "":
		k.family = family
	case k.family != family:
		t.warnf(a.valueAt, "the key %s is %s for an earlier port, and %s for this one; use two keys", syntax.Quote(k.name), k.family, family)
	}
	k.entry().written = true // as far as is known
	// The game's controls and decorators are given their parameters while loading.
	k.fixed = k.fixed || n.children != nil && !p.output
	reference := k.reference(a.valueAt)
	reference.Output = !p.input
	// A script cannot say which type it means, as it writes true for 1 and 1 for 1.0.
	t.project.pending = append(t.project.pending, func() { reference.Converts = k.entry().scripted })
	return reference
}

// word returns a mapping that has one keyword.
func word(at syntax.Pos, keyword string, value *syntax.Node) *syntax.Node {
	return syntax.NewMap(at).Put(keyword, value)
}

func always(at syntax.Pos, succeeds bool) *syntax.Node {
	return word(at, "check", syntax.NewScalar(at, strconv.FormatBool(succeeds)))
}
