package inspect

import (
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/wits/wits/brain"
)

// Mermaid refuses a diagram past either limit, and a diagram cannot raise them.
const (
	mermaidMaxEdges  = 500
	mermaidMaxLength = 50_000 // in UTF-16 code units
)

// Mermaid draws an outline as a Mermaid flowchart. Plain lines join hosts to
// their children, dotted arrows are edges, and thick arrows are forced ones. The
// word "initial" marks where a machine or a group begins.
//
// It keeps within Mermaid's default limits. Past 500 lines and arrows, the
// innermost are listed as text in the box above them. Past 50,000 characters,
// the innermost nodes are only counted. [DOT] and [Text] have no limits.
func Mermaid(o *brain.Outline) string {
	order := breadthFirst(o)
	order = order[:min(len(order), mermaidMaxLength)]
	if diagram, fits := newFlowchart(o, order).write(); fits {
		return diagram
	}
	most := sort.Search(len(order), func(n int) bool {
		_, fits := newFlowchart(o, order[:n+1]).write()
		return !fits
	})
	diagram, _ := newFlowchart(o, order[:most]).write()
	return diagram
}

func breadthFirst(o *brain.Outline) (order []int) {
	if len(o.Nodes) > 0 {
		order = append(order, 0)
	}
	for i := 0; i < len(order); i++ {
		order = append(order, o.Nodes[order[i]].Children...)
	}
	return order
}

// flowchart says how each node and edge of an outline appears.
type flowchart struct {
	*brain.Outline
	shown  []bool // by node: it has a box or a line of text
	boxed  []bool // by node
	arrows []arrow
}

type arrow struct {
	brain.Edge
	from, to int
	drawn    bool
}

// newFlowchart shows some nodes, which are in breadth-first order. It spends
// Mermaid's edges in that order too, and gives boxes to all of a host's children
// or to none, so that they read in sequence.
func newFlowchart(o *brain.Outline, nodes []int) *flowchart {
	f := &flowchart{Outline: o, shown: make([]bool, len(o.Nodes)), boxed: make([]bool, len(o.Nodes))}
	for _, id := range nodes {
		f.shown[id] = true
	}
	touching := map[int][]int{}
	eachEdge(o, func(from, to int, e brain.Edge) {
		if f.shown[from] {
			touching[from], touching[to] = append(touching[from], len(f.arrows)), append(touching[to], len(f.arrows))
			f.arrows = append(f.arrows, arrow{Edge: e, from: from, to: to})
		}
	})

	spare := mermaidMaxEdges
	box := func(id int) {
		f.boxed[id] = true
		for _, i := range touching[id] {
			if a := &f.arrows[i]; spare > 0 && !a.drawn && f.boxed[a.from] && f.boxed[a.to] {
				a.drawn = true
				spare--
			}
		}
	}
	if len(o.Nodes) > 0 {
		box(0)
	}
	for _, id := range nodes {
		children := o.Nodes[id].Children
		if n := len(children); f.boxed[id] && 0 < n && n <= spare && f.shown[children[n-1]] {
			spare -= n
			for _, child := range children {
				box(child)
			}
		}
	}
	return f
}

// write returns the diagram, and whether Mermaid takes one of its length.
func (f *flowchart) write() (diagram string, fits bool) {
	listed := map[int][]string{} // the edges that are not drawn, by the node that they leave
	for _, a := range f.arrows {
		if !a.drawn {
			listed[a.from] = append(listed[a.from], edgeLine(f.Outline, a.to, a.Edge))
		}
	}

	var b strings.Builder
	var lists []string
	b.WriteString("flowchart LR\n")
	initial := initialStates(f.Outline)
	for id := range f.Nodes {
		if !f.boxed[id] {
			continue
		}
		n := &f.Nodes[id]
		var lines []string
		if f.shown[id] {
			lines = caption(n, initial[id])
		}
		if more := f.contents(id, listed, initial); len(more) > 0 {
			lines, lists = append(lines, more...), append(lists, fmt.Sprint("n", id))
		}
		for i := range lines {
			lines[i] = mermaidText(lines[i])
		}
		s := shapeOf(n)
		fmt.Fprintf(&b, "  n%d%s\"%s\"%s\n", id, s.opening, strings.Join(lines, "<br>"), s.closing)
		if n.Parent >= 0 {
			fmt.Fprintf(&b, "  n%d --- n%d\n", n.Parent, id)
		}
	}
	for _, a := range f.arrows {
		if a.drawn {
			fmt.Fprintf(&b, "  n%d %s n%d\n", a.from, f.link(a), a.to)
		}
	}
	if len(lists) > 0 {
		fmt.Fprintf(&b, "  classDef list text-align:left\n  class %s list\n", strings.Join(lists, ","))
	}
	return b.String(), len(utf16.Encode([]rune(b.String()))) <= mermaidMaxLength
}

// contents returns the lines that follow a box's caption: its edges that are not
// drawn, and then its descendants if they have no boxes.
func (f *flowchart) contents(box int, listed map[int][]string, initial []bool) []string {
	lines, hidden := listed[box], 0
	var list func(host int, indent string)
	list = func(host int, indent string) {
		for _, id := range f.Nodes[host].Children {
			switch {
			case f.boxed[id]:
			case !f.shown[id]:
				hidden += subtreeSize(f.Outline, id)
			default:
				line := indent + nodeLine(&f.Nodes[id])
				if initial[id] {
					line += ", " + initialLabel
				}
				lines = append(lines, line)
				for _, edge := range listed[id] {
					lines = append(lines, indent+"· "+edge)
				}
				list(id, indent+"· ")
			}
		}
	}
	list(box, "· ")
	if !f.shown[box] {
		hidden++
	}
	if hidden > 0 {
		lines = append(lines, fmt.Sprintf("%d not shown", hidden))
	}
	return lines
}

func (f *flowchart) link(a arrow) string {
	link := "-.->"
	if a.Forced {
		link = "==>"
	}
	if label := arrowLabel(f.Outline, a.from, a.to, a.Edge); label != "" {
		link += `|"` + mermaidText(label) + `"|`
	}
	return link
}

// splitMarks puts an invisible word joiner into each mark that Mermaid looks for
// after it has read entities: those of a formula, an icon, a line break, and its
// own stand-ins for entities.
var splitMarks = strings.NewReplacer("$$", "$\u2060$\u2060", ":fa-", ":\u2060fa-", `\n`, "\\\u2060n", "ﬂ°", "ﬂ\u2060°", "¶ß", "¶\u2060ß").Replace

// mermaidText writes as entities whatever Mermaid could take for syntax, HTML or
// Markdown. That includes a space after "direction", since Mermaid takes any line
// with "direction LR" in it for that statement.
func mermaidText(text string) string {
	text = splitMarks(text)
	var b strings.Builder
	for i, r := range text {
		plain := r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,=/?", r)
		if !plain || r == '\u2060' || unicode.IsSpace(r) && strings.HasSuffix(text[:i], "direction") {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
