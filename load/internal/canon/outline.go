package canon

import (
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// Annotate returns a copy of an outline with what the paradigms could not put in it, since to
// them a hook, a condition or an input is only a function. Nodes says where each behaviour is.
func Annotate(o *brain.Outline, root *Item, nodes map[*tree.Node]int) *brain.Outline {
	a := annotator{&brain.Outline{Nodes: slices.Clone(o.Nodes), Variables: o.Variables, Warnings: o.Warnings}, nodes}
	for i := range a.Nodes {
		a.Nodes[i].Params, a.Nodes[i].Edges = slices.Clone(a.Nodes[i].Params), slices.Clone(a.Nodes[i].Edges)
	}
	a.items(root, 0, 0)
	return a.Outline
}

type annotator struct {
	*brain.Outline
	nodes map[*tree.Node]int
}

// omitted are the keys that an outline never shows, by the kind of item.
var omitted = map[string][]string{
	"machine": {"enter", "exit", "initial do"}, "state": {"enter", "exit", "initial do"}, "finally": {"finally"},
	"with hooks": {"on success", "on failure", "on finish", "on abort"},
	"transition": {"do", "restart", "internal"},
	"option":     {"if"}, "action": {"if"}, "goal": {"if", "score"},
}

// lacks reports whether some texts of an outline fail to say what a setting does.
func lacks(shown []string, kind string, s Setting) bool {
	if slices.Contains(omitted[kind], s.Key) {
		return true
	}
	opaque := s.Varies && slices.Contains([]string{"weight", "rank", "cost"}, s.Key)
	return opaque || s.Indirect && !slices.ContainsFunc(shown, func(text string) bool { return text == s.Value })
}

func keyed(key string) func(brain.Param) bool {
	return func(p brain.Param) bool { return syntax.Fold(p.Name) == syntax.Fold(key) }
}

func (a annotator) note(node int, key, value string) {
	n := &a.Nodes[node]
	// A host says no more of a function than that there is one.
	if i := slices.IndexFunc(n.Params, keyed(key)); i >= 0 {
		n.Params[i].Value = value
	} else {
		n.Params = append(n.Params, brain.Param{Name: key, Value: value})
	}
}

// item annotates the node of an item. Machine is the node that has the edges of any transitions.
func (a annotator) item(it *Item, node, machine int) {
	n := &a.Nodes[node]
	shown := []string{n.Name}
	for _, p := range n.Params {
		shown = append(shown, p.Value)
	}
	name, called := it.Callee()
	if called && name != n.Name {
		a.note(node, "run", name)
	}
	for _, s := range it.Settings {
		if lacks(shown, it.Kind, s) || it.Kind == "check" && it.Name != "" || called && !slices.ContainsFunc(n.Params, keyed(s.Key)) {
			a.note(node, s.Key, s.Value)
		}
	}
	if it.Kind == "machine" {
		machine = node
	}
	a.transitions(it, node, machine)
	a.items(it, node, machine)
}

func (a annotator) items(parent *Item, node, machine int) {
	for _, it := range parent.Items {
		if id, ok := a.nodes[it.Node]; ok {
			a.item(it, id, machine)
			continue
		}
		switch {
		case isNode(keyword.Shape(it.Kind)):
			children := a.Nodes[node].Children
			if i := slices.IndexFunc(children, func(id int) bool { return a.Nodes[id].Source == it.Source && a.Nodes[id].Name == it.Name }); i >= 0 {
				a.item(it, children[i], machine)
			}
		case it.Kind == "variable", it.Kind == "fact":
			// A subtree shows those of its variables that have a value.
			shown := parent.Kind == "subtree" && slices.ContainsFunc(a.Nodes[node].Params, keyed(it.Name)) && it.Get("value").Key+it.Get("stands for").Key != ""
			if words := describe(it); words != "" && !shown {
				a.note(node, it.Kind+" "+it.Name, words)
			}
		default:
			a.part(it, node)
			a.items(it, node, machine)
		}
	}
}

// part annotates a node with one of its considerations or cases.
func (a annotator) part(it *Item, node int) {
	name := it.Get("name").Value
	for _, s := range it.Settings {
		if it.Kind != "transition" && (lacks(nil, it.Kind, s) || s.Key == "input" && name != "") {
			n := &a.Nodes[node]
			n.Params = append(n.Params, brain.Param{Name: strings.TrimSpace(name + " " + s.Key), Value: s.Value})
		}
	}
}

// describe puts a variable or a fact into a few words.
func describe(it *Item) string {
	var words []string
	for _, s := range it.Settings {
		switch {
		case it.Kind == "fact" && (s.Key == "type" || s.Key == "value"): // which the planner shows
		case s.Key == "shared":
			words = append(words, s.Key)
		case s.Key == "value":
			words = append(words, "at first "+s.Value)
		case s.Key == "sense", s.Key == "type":
			words = append(words, s.Value)
		default:
			words = append(words, s.Key+" "+s.Value)
		}
	}
	return strings.Join(words, ", ")
}

// transitions adds to the labels of the edges that leave a state, which are in the order of its transitions.
func (a annotator) transitions(state *Item, node, machine int) {
	var edges []*brain.Edge
	for i := range a.Nodes[machine].Edges {
		if e := &a.Nodes[machine].Edges[i]; state.Kind == "machine" && e.From == 0 && !e.Initial || state.Kind == "state" && int(e.From) == node && !e.Initial {
			edges = append(edges, e)
		}
	}
	for _, it := range state.Items {
		if it.Kind != "transition" {
			continue
		}
		var notes []string
		for _, s := range it.Settings {
			switch {
			case !lacks(nil, it.Kind, s):
			case s.Key == "restart" || s.Key == "internal":
				notes = append(notes, s.Key)
			case s.Key == "when" || s.Key == "after":
				notes = append(notes, s.Value)
			default:
				notes = append(notes, s.Key+" "+s.Value)
			}
		}
		count := min(max(1, len(it.Get("go to").States)), len(edges))
		for _, e := range edges[:count] {
			if notes != nil {
				e.Label += " (" + strings.Join(notes, "; ") + ")"
			}
		}
		edges = edges[count:]
	}
}
