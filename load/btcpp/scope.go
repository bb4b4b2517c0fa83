package btcpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// scope is a subtree that is being exported.
type scope struct {
	outer *scope
	// aliases maps each of its variables to the outer one that it is another name for, or to "".
	aliases map[string]string
	// used lists the keys that its XML names, in order.
	used []string
	uses map[string]bool
	// clears has a node that clears each of some keys.
	clears map[string]int
	// privates and labels are as the exporter's.
	privates int
	labels   map[string]bool
}

// resolve returns the name of the variable that a name stands for, and whether that is the brain's own.
func (s *scope) resolve(name string) (string, bool) {
	for ; s != nil; s = s.outer {
		if outer, own := s.aliases[name]; own && outer == "" {
			return name, false
		} else if own {
			name = outer
		}
	}
	return name, true
}

// among reports whether a name means one of some variables here.
func (x *exporter) among(variables []int, name string) bool {
	name, _ = x.scope.resolve(name)
	return slices.ContainsFunc(variables, func(i int) bool { return x.Variables[i].Name == name })
}

var notInPort = regexp.MustCompile(`^[^A-Za-z]+|[^\w-]`)

// key returns what the XML here calls a variable. Inside a subtree the name must be valid
// as a port, since the use remaps it.
func (x *exporter) key(name string) string {
	s := x.scope
	if s == nil {
		if name != strings.TrimSpace(name) || name == "=" || strings.ContainsAny(name, "{}") || strings.IndexAny(name, "$@") == 0 {
			x.refuse("%q cannot name a key in XML; rename it, with no braces and no leading $ or @", name)
		}
		return name
	}
	if !s.uses[name] {
		s.uses[name], s.used = true, append(s.used, name)
	}
	if isPortName(name) {
		return name
	}
	if x.portOf[name] == "" {
		x.portOf[name] = unique("key_"+strings.TrimLeft(notInPort.ReplaceAllString(name, "_"), "_"), x.names)
	}
	return x.portOf[name]
}

func (x *exporter) braced(name string) string { return "{" + x.key(name) + "}" }

var keptSuffix = regexp.MustCompile(`(\[\d+\])?/$`)

// subtree writes a tree, and returns the use of it, which remaps each key that the tree names.
func (x *exporter) subtree(n *brain.NodeInfo) *element {
	s := &scope{outer: x.scope, aliases: map[string]string{}, uses: map[string]bool{}, clears: map[string]int{}, labels: map[string]bool{}}
	own := map[string]int{}
	for i, v := range x.Variables {
		if v.Scope == x.at {
			own[v.Name] = i
		}
	}
	x.scope = s
	// Its own variables are fresh in each run, and a subtree's keys are not.
	var fresh []*element
	for _, p := range n.Params {
		i, isOwn := own[p.Name]
		switch s.aliases[p.Name] = ""; {
		case !isOwn:
			s.aliases[p.Name] = strings.TrimSuffix(strings.TrimPrefix(p.Value, "{"), "}")
			if isPortName(p.Name) {
				x.key(p.Name) // the game's own code may read it
			}
		case x.Variables[i].First != nil:
			fresh = append(append(fresh, x.declare(i)...), x.set([]int{i}, p.Name, *x.Variables[i].First))
		default:
			fresh = append(append(fresh, x.declare(i)...), x.clear([]int{i}, p.Name))
		}
	}
	body := x.node(n.Children[0])
	if fresh != nil {
		body = newElement("Sequence", append(fresh, body)...)
	}
	ports := make([]string, len(s.used))
	for i, name := range s.used {
		ports[i] = x.key(name)
	}
	x.scope = s.outer
	e := newElement(subTree).with("ID", x.addTree(n.Name, body))
	for i, name := range s.used {
		value, ok := x.remap(n, s, name)
		if ok {
			e.with(ports[i], value)
		}
		if node, clears := s.clears[name]; clears && bracedKey(&attribute{value: value}) {
			x.refuseAt(node, "XML cannot clear %q here, since a subtree unsets only its own keys; clear it outside the subtree, or set it to a value that means none", name)
		}
	}
	x.describeSubtree(e.attributes[0].value, e.attributes[1:])
	return e
}

// describeSubtree gives a tree's model the ports that its latest use has in
// common with the others. A port that has no default must be remapped by all.
func (x *exporter) describeSubtree(id string, use []attribute) {
	_, known := x.modelOf[[2]string{id, "true"}]
	m := x.model(subTree, id)
	for _, a := range use {
		if !known {
			addPort(m, a)
		}
	}
	m.children = slices.DeleteFunc(m.children, func(p *element) bool {
		return !slices.ContainsFunc(use, func(a attribute) bool { return a.name == p.exact("name").value })
	})
}

// remap returns what a subtree's use gives one of its keys, if it gives it anything.
func (x *exporter) remap(n *brain.NodeInfo, s *scope, name string) (string, bool) {
	outer, declared := s.aliases[name]
	if !declared {
		return x.braced(name), true
	} else if outer == "" {
		return "", false
	}
	// Reading XML moves a subtree's own keys out to variables called "Subtree/key". This moves one back.
	final, global := s.resolve(name)
	owner, kept := strings.CutSuffix(outer, name)
	if v := x.globals[final]; kept && global && v != nil && n.Source != "" && strings.HasSuffix(owner, "/") && keptSuffix.ReplaceAllString(owner, "") == n.Name {
		if v.First == nil {
			return "", false
		} else if *v.First != "" {
			x.given[final] = true
			return x.stored(*v.First, v.Type), true
		}
	}
	return x.braced(outer), true
}
