package btcpp

import (
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// key is an entry of a tree's blackboard.
type key struct {
	name  string
	at    syntax.Pos
	first *syntax.Node // its first value, or nil
	// fixed says that something needs its value while loading, so a literal must arrive as a constant.
	fixed bool
	// kept says that it belongs to a subtree, and lives here so as to outlive that one's runs.
	kept bool
	// family is the sort of value that it holds, according to the first port whose model says.
	family string
	// assigned says that its tree sets it, so that it cannot be a constant.
	assigned bool
	// alias is what expressions call it, if they cannot use its name.
	alias  string
	shared *entry
}

type keys struct {
	list  []*key
	index map[string]*key
}

func (s *keys) use(name string, at syntax.Pos) *key {
	if s.index == nil {
		s.index = map[string]*key{}
	}
	if s.index[name] == nil {
		s.index[name] = &key{name: name, at: at, shared: new(entry)}
		s.list = append(s.list, s.index[name])
	}
	return s.index[name]
}

func (k *key) reference(at syntax.Pos) *syntax.Node { return syntax.NewScalar(at, "$"+k.name) }

func (k *key) declaration() *syntax.Node {
	if strings.HasPrefix(k.name, "@") {
		return syntax.NewScalar(k.at, "$"+k.name[1:])
	}
	if k.first != nil {
		return k.first
	}
	if name := k.entry().defaultType(); name != "" {
		return word(k.at, "default type", syntax.NewScalar(k.at, name))
	}
	return syntax.NewNull(k.at)
}

// keyIn returns the name of the key that a port is given, if it is given one.
func keyIn(a *attribute) (name string, ok bool) {
	text := a.trimmed()
	if len(text) >= 3 && text[0] == '{' && text[len(text)-1] == '}' {
		text = strings.TrimSpace(text[1 : len(text)-1])
	} else if text != "=" {
		return "", false
	}
	if text == "=" {
		return a.name, true
	}
	return text, true
}

// bracedKey reports whether a port is given a key in braces, and not by a bare =.
func bracedKey(a *attribute) bool {
	_, ok := keyIn(a)
	return ok && a.trimmed() != "="
}

// keyOrName is keyIn for a port that takes a key with or without braces.
func keyOrName(a *attribute) string {
	if name, ok := keyIn(a); ok {
		return name
	}
	return a.trimmed()
}

// key returns the tree's key of a name, which begins with @ if it is the main tree's.
func (t *tree) key(name string, at syntax.Pos) *key {
	bare, global := strings.CutPrefix(name, "@")
	switch {
	case bare == "" || bare[0] == '$' || bare[0] == '@' || strings.ContainsAny(bare, "{}"):
		t.errorf(at, "%s cannot name a key; give one name, with no braces in it and no leading $", syntax.Quote(name))
		return t.keys.use("mistake", at)
	case global && t.isMain:
		name = bare
	}
	k := t.keys.use(name, at)
	if global && !t.isMain {
		k.join(t.project.globals.use(bare, at))
	}
	k.entry().varies = k.entry().varies || global || t.isMain
	return k
}

// definition returns the tree as a subtree. The main tree's keys are the brain's own.
func (t *tree) definition() *syntax.Node {
	parameters, variables, whole := syntax.NewMap(t.Pos), syntax.NewMap(t.Pos), syntax.NewMap(t.Pos)
	for _, k := range t.keys.list {
		if t.takesConstant(k) {
			parameters.Put(k.name, syntax.NewNull(k.at))
		} else if !t.isMain {
			variables.Put(k.name, k.declaration())
		}
	}
	body, aliases := t.body, syntax.NewMap(t.Pos)
	for _, k := range t.keys.list {
		if k.alias != "" {
			aliases.Put(k.alias, k.reference(k.at))
		}
	}
	if aliases.Pairs != nil { // a variable can stand only for one of an outer scope
		body = word(t.Pos, "subtree", syntax.NewScalar(t.Pos, "keys")).Put("variables", aliases).Put("do", body)
	}
	if parameters.Pairs != nil {
		whole.Put("parameters", parameters)
	}
	if variables.Pairs != nil {
		whole.Put("variables", variables)
	}
	if whole.Pairs == nil {
		return body
	}
	return whole.Put("do", body)
}

func (t *tree) takesConstant(k *key) bool {
	return k.fixed && !k.assigned && !t.isMain && k.name[0] != '@'
}

// remapping is how one use of a subtree joins its blackboard to the calling tree's.
type remapping struct {
	given map[string]*attribute
	order []*attribute
	// bare says that a value with no braces is a key too, as in format 3.
	bare bool
	// automatic passes the keys that do not begin with _, and shared passes all.
	automatic, shared bool
}

func (t *tree) remapping(n node, called *tree) remapping {
	r := remapping{given: map[string]*attribute{}, bare: t.format == 3 && !n.element.is("SubTreePlus")}
	signature := t.project.signatures[called.id]
	for _, a := range t.ports(n, "_autoremap", "__autoremap", "__shared_blackboard") {
		switch p := signature.port(a.name); {
		case strings.EqualFold(a.name, "__shared_blackboard"):
			if r.shared = t.flag(a, false); r.shared && t.format == 4 {
				r.shared = false
				t.warnf(a.Pos, `__shared_blackboard belongs to format 3, and does nothing here; write _autoremap="true"`)
			}
		case a.name[0] == '_':
			r.automatic = t.flag(a, false)
		case a.value == "" && (r.bare || p == nil || p.family() != aText):
			r.given[a.name] = nil
		default:
			r.given[a.name], r.order = a, append(r.order, a)
		}
	}
	for _, a := range r.order {
		if r.shared && keyOrName(a) != a.name {
			t.errorf(a.Pos, "the subtree shares the whole blackboard, so the remapping of %s would do nothing; remove one or the other", syntax.Quote(a.name))
		}
	}
	if signature == nil || r.automatic || r.shared || !t.project.spend(n.Pos, len(signature.names)) {
		return r
	}
	for _, name := range signature.names {
		switch _, written := r.given[name]; {
		case written:
		case signature.ports[name].otherwise != nil:
			r.given[name] = signature.ports[name].otherwise
			r.order = append(r.order, r.given[name])
		case t.format == 4:
			t.errorf(n.Pos, "the model of %s has a port %s with no default; remap it", syntax.Quote(called.id), syntax.Quote(name))
		}
	}
	return r
}

// subtree translates a use of a tree. In BehaviorTree.CPP a subtree's keys
// outlive its runs, and here its variables do not. So each key that is not
// remapped becomes a variable of the calling tree, and in the end of the brain, called "Subtree/key".
func (t *tree) subtree(n node) *syntax.Node {
	p := t.project
	called := p.treeNamed(n.id, n.idAt)
	if n.children != nil {
		t.errorf(n.children[0].Pos, "a subtree has no children here; define them in its <BehaviorTree>, and remap its ports with attributes")
	}
	if called == nil || !p.translateTree(called, n.Pos) {
		return always(n.Pos, true)
	}
	r, label := t.remapping(n, called), n.label()
	if t.uses[label]++; t.uses[label] > 1 {
		label += "[" + strconv.Itoa(t.uses[label]) + "]"
	}
	// A key that no port names can still be read by the game's own code.
	inner := called.keys.list[:len(called.keys.list):len(called.keys.list)]
	for _, a := range r.order {
		if called.keys.index[a.name] == nil {
			inner = append(inner, &key{name: a.name, at: a.Pos, shared: new(entry)})
		}
	}
	use, with, variables := p.use(called, n.Pos), syntax.NewMap(n.Pos), syntax.NewMap(n.Pos)
	for _, k := range inner {
		if !p.spend(n.Pos, 1+(len(label)+len(k.name))/32) {
			break
		}
		if value := t.argument(n, called, r, label, k); called.takesConstant(k) {
			with.Put(k.name, value)
		} else {
			variables.Put(k.name, value)
		}
	}
	if with.Pairs != nil {
		use.Put("with", with)
	}
	if variables.Pairs != nil {
		use.Put("variables", variables)
	}
	return use
}

// argument returns what a use gives one of a subtree's keys.
func (t *tree) argument(n node, called *tree, r remapping, label string, k *key) *syntax.Node {
	a, first := r.given[k.name], k.first
	outer, at := "", n.Pos
	switch {
	case a != nil && (bracedKey(a) || r.bare || t.format == 3 && a.trimmed() == "="):
		outer, at = keyOrName(a), a.valueAt
	case a != nil:
		described := t.project.signatures[called.id].port(k.name)
		if described == nil {
			described = new(port)
		}
		k.entry().written = true
		if first = k.meets(t.literal(a, described)); called.takesConstant(k) {
			return first
		}
	case k.name[0] == '@', !k.kept && (r.shared || r.automatic && k.name[0] != '_'):
		outer = k.name
	}
	if outer != "" || a != nil && first == k.first {
		passed := t.key(outer, at)
		passed.fixed, passed.assigned = passed.fixed || k.fixed, passed.assigned || k.assigned
		passed.join(k)
		return passed.reference(at)
	}
	name := strings.TrimLeft(label, "$@") + "/" + k.name
	for t.keys.index[name] != nil {
		name += "'"
	}
	kept := t.keys.use(name, at)
	kept.join(k)
	kept.kept, kept.first, kept.entry().varies = true, first, true
	return kept.reference(at)
}

// maxWork bounds the size of the scripts, and what the uses of subtrees and of models multiply.
const maxWork = 100_000

func (p *project) spend(at syntax.Pos, work int) bool {
	if p.spent <= maxWork && p.spent+work > maxWork {
		p.fail(at.Errorf("the trees have more than %d keys, ports and parts of scripts, counting each use of a subtree or a model; split the brain", maxWork))
	}
	p.spent += work
	return p.spent <= maxWork
}
