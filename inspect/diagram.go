package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// Text draws an outline as an indented tree, one node to a line. The edges that
// leave a node are listed under it, in the order in which they were declared.
// A state that shares its name with another goes by its path.
func Text(o *brain.Outline) string {
	leaving := make([][]string, len(o.Nodes))
	states := map[string]int{}
	for _, n := range o.Nodes {
		if n.Role.IsState() || n.Role == brain.RoleHistory {
			states[n.Name]++
		}
	}
	eachEdge(o, func(from, to int, e brain.Edge) {
		line := edgeLine(o, to, e)
		if e.To != 0 && states[o.Nodes[to].Name] > 1 {
			line = strings.Replace(line, mention(o, to), quote(o.Path(to)), 1)
		}
		leaving[from] = append(leaving[from], line)
	})

	var b strings.Builder
	var draw func(node int, lead, indent string)
	draw = func(node int, lead, indent string) {
		n := &o.Nodes[node]
		b.WriteString(lead + nodeLine(n) + "\n")
		for _, line := range leaving[node] {
			if len(n.Children) > 0 {
				b.WriteString(indent + "│  " + line + "\n")
			} else {
				b.WriteString(indent + "   " + line + "\n")
			}
		}
		for i, child := range n.Children {
			if i < len(n.Children)-1 {
				draw(child, indent+"├─ ", indent+"│  ")
			} else {
				draw(child, indent+"└─ ", indent+"   ")
			}
		}
	}
	if len(o.Nodes) > 0 {
		draw(0, "", "")
	}
	return b.String()
}

// nodeLine is a node in one line of text.
func nodeLine(n *brain.NodeInfo) string {
	if settings := settings(n); len(settings) > 0 {
		return title(n) + " (" + strings.Join(settings, "; ") + ")"
	}
	return title(n)
}

// edgeLine is an edge in one line of text, for under the node that it leaves.
func edgeLine(o *brain.Outline, to int, e brain.Edge) string {
	line := "→ " + mention(o, to)
	if e.To == 0 {
		line = "↻"
	}
	return strings.TrimSpace(line + " " + edgeLabel(e))
}

// DOT draws an outline for Graphviz. Plain lines join hosts to their children,
// dashed arrows are edges, and bold arrows are forced ones. The word "initial"
// marks where a machine or a group begins.
func DOT(o *brain.Outline) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace
	var b strings.Builder
	b.WriteString("digraph brain {\n  ordering=out;\n")
	initial := initialStates(o)
	for id := range o.Nodes {
		n := &o.Nodes[id]
		fmt.Fprintf(&b, "  n%d [label=\"%s\", %s];\n", id, escape(strings.Join(caption(n, initial[id]), "\n")), shapeOf(n).dot)
		if n.Parent >= 0 {
			fmt.Fprintf(&b, "  n%d -> n%d [arrowhead=none];\n", n.Parent, id)
		}
	}
	eachEdge(o, func(from, to int, e brain.Edge) {
		style := "dashed"
		if e.Forced {
			style = "bold"
		}
		fmt.Fprintf(&b, "  n%d -> n%d [label=\"%s\", style=%s, constraint=false];\n", from, to, escape(arrowLabel(o, from, to, e)), style)
	})
	b.WriteString("}\n")
	return b.String()
}

type shape struct{ opening, closing, dot string }

func shapeOf(n *brain.NodeInfo) shape {
	switch {
	case n.Role == brain.RoleCondition:
		return shape{"{{", "}}", "shape=hexagon"}
	case len(n.Children) == 0:
		return shape{"(", ")", "shape=box, style=rounded"}
	}
	return shape{"[", "]", "shape=box"}
}

// initialLabel marks the state in which a machine or a group begins.
const initialLabel = "initial"

// initialStates marks the first state of each machine and group, unless an edge
// says that it begins elsewhere.
func initialStates(o *brain.Outline) []bool {
	initial, said := make([]bool, len(o.Nodes)), make([]bool, len(o.Nodes))
	eachEdge(o, func(from, _ int, e brain.Edge) { said[from] = said[from] || e.Initial })
	for id := range o.Nodes {
		n := &o.Nodes[id]
		first := slices.IndexFunc(n.Children, func(child int) bool { return o.Nodes[child].Role.IsState() })
		if first >= 0 && n.Role != brain.RoleParallel && !said[id] {
			initial[n.Children[first]] = true
		}
	}
	return initial
}

// arrowLabel keeps an edge from a host to its own descendant from reading as the
// way in which the host begins.
func arrowLabel(o *brain.Outline, from, to int, e brain.Edge) string {
	if to == from || !within(o, to, from) || e.Initial {
		return edgeLabel(e)
	}
	return strings.TrimSpace("from anywhere inside " + edgeLabel(e))
}

// caption returns the lines in a node's box.
func caption(n *brain.NodeInfo, initial bool) []string {
	lines := []string{printable(n.Kind)}
	if n.Name != "" {
		lines[0] += " " + printable(n.Name)
	}
	if initial {
		lines = append(lines, initialLabel)
	}
	return append(lines, settings(n)...)
}

func settings(n *brain.NodeInfo) (lines []string) {
	if n.Window {
		lines = append(lines, "commit")
	}
	for _, p := range n.Params {
		switch _, isPlot := p.Plot(); {
		case isPlot:
		case p.Value == "":
			lines = append(lines, printable(p.Name))
		default:
			lines = append(lines, printable(p.Name+" = "+p.Value))
		}
	}
	return lines
}

func edgeLabel(e brain.Edge) string {
	if e.Forced {
		return strings.TrimSpace(printable(e.Label) + ", forced")
	}
	return printable(e.Label)
}
