package inspect

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wits/wits/brain"
)

// Text draws an outline as an indented tree, one node to a line. The edges that
// leave a node are listed under it, in the order in which they were declared.
func Text(o *brain.Outline) string {
	leaving := make([][]string, len(o.Nodes))
	eachEdge(o, func(from, to int, e brain.Edge) {
		line := "→ " + mention(o, to)
		if e.To == 0 {
			line = "↻"
		}
		leaving[from] = append(leaving[from], strings.TrimSpace(line+" "+edgeLabel(e)))
	})

	var b strings.Builder
	var draw func(node int, lead, indent string)
	draw = func(node int, lead, indent string) {
		n := &o.Nodes[node]
		b.WriteString(lead + title(n))
		if settings := settings(n); len(settings) > 0 {
			b.WriteString(" (" + strings.Join(settings, "; ") + ")")
		}
		b.WriteByte('\n')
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

// Mermaid draws an outline as a Mermaid flowchart. Plain lines join hosts to
// their children, dotted arrows are edges, and thick arrows are forced ones. The
// word "initial" marks where a machine or a group begins.
func Mermaid(o *brain.Outline) string {
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	initial := initialStates(o)
	for id := range o.Nodes {
		n := &o.Nodes[id]
		lines := caption(n, initial[id])
		for i := range lines {
			lines[i] = mermaidText(lines[i])
		}
		s := shapeOf(n)
		fmt.Fprintf(&b, "  n%d%s\"%s\"%s\n", id, s.opening, strings.Join(lines, "<br>"), s.closing)
		if n.Parent >= 0 {
			fmt.Fprintf(&b, "  n%d --- n%d\n", n.Parent, id)
		}
	}
	eachEdge(o, func(from, to int, e brain.Edge) {
		arrow := "-.->"
		if e.Forced {
			arrow = "==>"
		}
		if label := arrowLabel(o, from, to, e); label != "" {
			arrow += `|"` + mermaidText(label) + `"|`
		}
		fmt.Fprintf(&b, "  n%d %s n%d\n", from, arrow, to)
	})
	return b.String()
}

// mermaidText writes as entities whatever Mermaid could take for syntax, HTML,
// Markdown, an icon or a formula.
func mermaidText(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,=/?", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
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
	case n.Kind == "condition":
		return shape{"{{", "}}", "shape=hexagon"}
	case len(n.Children) == 0:
		return shape{"(", ")", "shape=box, style=rounded"}
	}
	return shape{"[", "]", "shape=box"}
}

// initialLabel is that of an edge which says where its source begins.
const initialLabel = "initial"

// initialStates marks the first state of each machine and group, unless an edge
// says that it begins elsewhere.
func initialStates(o *brain.Outline) []bool {
	initial, said := make([]bool, len(o.Nodes)), make([]bool, len(o.Nodes))
	eachEdge(o, func(from, _ int, e brain.Edge) { said[from] = said[from] || e.Label == initialLabel })
	for id := range o.Nodes {
		n := &o.Nodes[id]
		first := slices.IndexFunc(n.Children, func(child int) bool { return isState(&o.Nodes[child]) })
		if first >= 0 && n.Kind != "parallel" && !said[id] {
			initial[n.Children[first]] = true
		}
	}
	return initial
}

// arrowLabel keeps an edge from a host to its own descendant from reading as the
// way in which the host begins.
func arrowLabel(o *brain.Outline, from, to int, e brain.Edge) string {
	if to == from || !within(o, to, from) || e.Label == initialLabel {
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
		switch {
		case strings.HasPrefix(p.Name, "curve "): // samples, for a plot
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
