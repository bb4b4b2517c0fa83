package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// state is a state that has been declared, and whose keys are still to be resolved.
type state struct {
	node     *tree.Node
	path     string
	parent   *state
	children []*state
}

// stateIndex holds the states of a machine by each ending of their paths.
type stateIndex map[string][]*state

// machine declares every state first, so that any can be named from anywhere.
func (r resolver) machine(n *syntax.Node) *tree.Node {
	n, r = r.follow(n)
	root, index := &state{node: r.mapping(n, "a machine", "machine")}, stateIndex{}
	r.declareStates(index, root, "states")
	r.machines = append(slices.Clip(r.machines), index)
	r.state(root)
	return root.node
}

func (r resolver) declareStates(index stateIndex, parent *state, key string) {
	for _, p := range r.Named(parent.node.Fields[key], "states") {
		r := r.in(r.Enter(p.Key.Pos, p.Key.Text))
		if r.removed("state", p.Key.Text, p.Value) {
			continue
		}
		node := r.node(tree.Mapping, "state", p.Value)
		node.Name, node.Key, node.Fields = p.Key.Text, key, keyword.Fields{"do": p.Value}
		if p.Value.Kind == syntax.Map || p.Value.Kind == syntax.Null {
			node.Fields = r.Fields(p.Value, "a state", "state")
		}
		s := &state{node: r.patch(node, "a state"), path: strings.TrimPrefix(parent.path+"/"+node.Name, "/"), parent: parent}
		parent.children = append(parent.children, s)
		for above, ending := parent, node.Name; above != nil; above, ending = above.parent, above.node.Name+"/"+ending {
			r.Spend(p.Key.Pos, 1+len(ending)/64)
			index[ending] = append(index[ending], s)
		}
		switch sort := r.oneKey(node.Fields, "a state", "states", "regions", "final", "history"); sort {
		case "states", "regions":
			r.declareStates(index, s, sort)
		case "final", "history":
			r.parts(node, keyword.Forms["state"], sort)
		}
	}
}

// state resolves the keys of a state or of a machine, and then the states inside it.
func (r resolver) state(s *state) {
	r.Env = s.node.Env
	r.parts(s.node, keyword.Forms["state"], "enter", "exit", "do", "keep events")
	if n := s.node.Fields["initial"]; n != nil {
		start := r.node(tree.Mapping, "start", n)
		if start.Fields = (keyword.Fields{"go to": n}); n.Kind == syntax.Map {
			start.Fields = r.Fields(n, "an initial transition", "start")
		}
		r.targets(start, s)
		s.node.Add("initial", r.parts(start, keyword.Forms["start"], "do"))
	}
	r.Each(s.node.Fields["transitions"], func(env *eval.Env, n *syntax.Node) {
		if n, r := r.in(env).follow(n); !r.removed("transition", "", n) {
			s.node.Add("transitions", r.transition(s, n))
		}
	})
	for _, child := range s.children {
		r.state(child)
		s.node.Add(child.node.Key, child.node)
	}
}

func (r resolver) transition(from *state, n *syntax.Node) *tree.Node {
	before, form := r.Log.Count(), keyword.Forms["transition"]
	node := r.mapping(n, "a transition", "transition")
	switch trigger := r.oneKey(node.Fields, "a transition", "when", "on", "after", "eventless"); {
	case trigger == "after":
		node.Add(trigger, r.after(node.Fields[trigger]))
	case trigger != "":
		r.parts(node, form, trigger)
	case n != nil && r.Log.Count() == before:
		r.Errorf(n.Pos, "nothing makes the transition fire; give it \"when\", \"on\" or \"after\"")
	}
	r.parts(node, form, "if")
	node.Flawed = n == nil || r.Log.Count() != before
	r.targets(node, cmp.Or(from.parent, from))
	r.parts(node, form, "do", "restart", "interrupt", "force", "internal", "unpaused")
	return node
}

// after resolves a duration, or a word for how a state's behaviour ends.
func (r resolver) after(n *syntax.Node) *tree.Node {
	n, r = r.follow(n)
	if n == nil || n.Kind != syntax.Scalar || strings.ContainsAny(n.Text, "$0123456789") || r.Scope.Find(n.Text) != nil ||
		r.Game.AgentHas(n.Text) && syntax.IndexFolded(keyword.WordsOf["ending"], n.Text) < 0 {
		return r.leaf(keyword.Time, n)
	}
	return r.node(tree.Value, "ending", n)
}

// targets resolves a transition's "go to". Of several states by one name, a child of near is meant.
func (r resolver) targets(transition *tree.Node, near *state) {
	r.Each(transition.Fields["go to"], func(env *eval.Env, n *syntax.Node) {
		target := r.in(env).node(tree.Value, keyword.StateName, n)
		target.State = r.in(env).stateNamed(r.machines[len(r.machines)-1:], n, near)
		transition.Add("go to", target)
	})
}

// stateNamed returns the state that n names in the innermost of some machines that has one, or nil.
func (r resolver) stateNamed(machines []stateIndex, n *syntax.Node, near *state) *tree.Node {
	const unknown = "\x00"
	name := eval.Fixed(r.Env, n, unknown)
	if name == unknown {
		return nil
	}
	for i := len(machines) - 1; i >= 0; i-- {
		found := machines[i][name]
		r.Spend(n.Pos, len(found)/8)
		at := slices.IndexFunc(found, func(s *state) bool { return s.parent == near })
		if at < 0 {
			at = slices.IndexFunc(found, func(s *state) bool { return s.path == name || len(found) == 1 })
		}
		if at >= 0 {
			return found[at].node
		}
		if found != nil {
			r.Errorf(n.Pos, "several states are called %q; say which, as in %q or %q", name, found[0].path, found[1].path)
			return nil
		}
	}
	var names []string
	for _, m := range machines {
		names = append(names, registry.SortedKeys(m)...)
	}
	r.Errorf(n.Pos, "no state %q in this machine; %s", name, r.Log.Suggest(name, names, "add it under \"states\""))
	return nil
}
