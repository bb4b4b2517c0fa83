package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

type graphCommand struct {
	File string `arg:"" help:"A brain file, or a file of subtrees."`
	gameFlags
	constantFlags
	Subtree string  `placeholder:"NAME" help:"Draw this subtree in place of the brain."`
	Format  *string `short:"f" xor:"format" enum:"text,mermaid,dot,json" placeholder:"FORMAT" help:"One of ${enum}. The default goes by the extension of --output, or is text."`
	JSON    bool    `xor:"format" help:"Print the nodes as JSON."`
	Output  string  `short:"o" placeholder:"FILE" help:"Write to this file."`
}

func (*graphCommand) Help() string {
	return `Examples:

  wits graph --stub guard.yaml
  wits graph --stub guard.yaml --subtree combo --format mermaid
  wits graph --stub guard.yaml --format dot | dot -Tsvg -o guard.svg`
}

var (
	drawers     = map[string]func(*brain.Outline) string{"text": inspect.Text, "mermaid": inspect.Mermaid, "dot": inspect.DOT}
	diagramKind = map[string]string{".mmd": "mermaid", ".mermaid": "mermaid", ".dot": "dot", ".gv": "dot", ".json": "json"}
)

func (cmd *graphCommand) Run(c *console) error {
	extension := strings.ToLower(filepath.Ext(cmd.Output))
	format := cmp.Or(diagramKind[extension], "text")
	switch {
	case cmd.JSON:
		format = "json"
	case cmd.Format != nil:
		format = *cmd.Format
	case slices.Contains([]string{".svg", ".png", ".pdf", ".jpg"}, extension):
		return mistakeIn(cmd.Output, "wits draws no pictures; pass the output of --format dot to Graphviz")
	}
	d := newDisk()
	file, err := cmd.open(d, cmd.File)
	if err != nil {
		return err
	}
	if file, err = cmd.tuned(file); err != nil {
		return err
	}
	outline, err := cmd.outline(file, file.annotated)
	if err != nil {
		return err
	}
	if err := refuseInput(d, cmd.Output, "choose another name"); err != nil {
		return err
	}
	if format != "json" {
		return c.deliver(cmd.Output, []byte(drawers[format](outline)))
	}
	plain, err := cmd.outline(file, file.outline)
	if err != nil {
		return err
	}
	return c.deliver(cmd.Output, drawJSON(outline, plain))
}

func (cmd *graphCommand) outline(file *brainFile, of func(subtree string) (*brain.Outline, error)) (*brain.Outline, error) {
	if cmd.Subtree == "" && !file.doc.HasBrain() {
		parts, err := file.outlines(of)
		return gather(filepath.Base(cmd.File), parts), err
	}
	return of(cmd.Subtree)
}

// gather puts the subtrees of a file under one root.
func gather(name string, parts []*brain.Outline) *brain.Outline {
	all := &brain.Outline{Nodes: []brain.NodeInfo{{
		Kind: "file", Name: name, Parent: -1, Params: []brain.Param{{Name: "holds", Value: plural(len(parts), "subtree") + " and no brain"}},
	}}}
	shift := func(indexes []int, by int) (shifted []int) {
		for _, i := range indexes {
			shifted = append(shifted, i+by)
		}
		return shifted
	}
	for _, part := range parts {
		first, variables := len(all.Nodes), len(all.Variables)
		all.Nodes[0].Children = append(all.Nodes[0].Children, first)
		for _, n := range part.Nodes {
			n.Parent, n.Children = n.Parent+first, shift(n.Children, first)
			n.Reads, n.Writes = shift(n.Reads, variables), shift(n.Writes, variables)
			n.Edges = slices.Clone(n.Edges)
			for i := range n.Edges {
				for _, end := range []*brain.Child{&n.Edges[i].From, &n.Edges[i].To} {
					if *end != 0 {
						*end += brain.Child(first)
					}
				}
			}
			all.Nodes = append(all.Nodes, n)
		}
		all.Nodes[first].Parent = 0
		for _, v := range part.Variables {
			if v.Scope >= 0 {
				v.Scope += first
			}
			all.Variables = append(all.Variables, v)
		}
	}
	return all
}

type graph struct {
	Nodes []graphNode `json:"nodes"`
	Edges []graphEdge `json:"edges"`
}

type graphNode struct {
	ID         int               `json:"id"`
	Parent     int               `json:"parent"`
	Kind       string            `json:"kind"`
	Name       string            `json:"name,omitempty"`
	Path       string            `json:"path"`
	Source     string            `json:"source,omitempty"`
	Commit     bool              `json:"commit,omitempty"`
	Settings   map[string]string `json:"settings,omitempty"`
	Conditions []string          `json:"conditions,omitempty"`
}

type graphEdge struct {
	From   int    `json:"from"`
	To     int    `json:"to"`
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
	Forced bool   `json:"forced,omitempty"`
}

// drawJSON keeps the labels of the plain outline, which are those that a run reports.
func drawJSON(o, plain *brain.Outline) []byte {
	g := graph{Edges: []graphEdge{}}
	for id, n := range o.Nodes {
		settings := map[string]string{}
		for _, p := range n.Params {
			if earlier, ok := settings[p.Name]; ok {
				p.Value = earlier + "; " + p.Value
			}
			settings[p.Name] = p.Value
		}
		g.Nodes = append(g.Nodes, graphNode{id, n.Parent, n.Kind, n.Name, o.Path(id), n.Source, n.Window, settings, n.Conditions})
		for i, e := range n.Edges {
			from, label := cmp.Or(int(e.From), id), plain.Nodes[id].Edges[i].Label
			detail := strings.TrimSuffix(strings.TrimPrefix(e.Label[len(label):], " ("), ")")
			g.Edges = append(g.Edges, graphEdge{from, cmp.Or(int(e.To), from), label, detail, e.Forced})
		}
	}
	return encode(g, "  ")
}
