package debugger

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"sync"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

const cachedOutlines = 8

// inChart reports whether a node is drawn as a state of a machine, as a history is too.
func inChart(n *brain.NodeInfo) bool { return n.Role.IsState() || n.Role == brain.RoleHistory }

// pageOutline is an outline with its JSON for the page.
type pageOutline struct {
	outline *brain.Outline
	keys    []string // by node
	id      string   // a hash of data
	data    json.RawMessage
}

type outlineView struct {
	Nodes     []nodeView     `json:"nodes"`
	Edges     []edgeView     `json:"edges"`
	Variables []variableView `json:"variables"`
	Warnings  []string       `json:"warnings"`
}

type nodeView struct {
	Key        string              `json:"key"`
	Kind       string              `json:"kind"`
	Role       string              `json:"role"`
	Name       string              `json:"name"`
	Source     string              `json:"source,omitempty"`
	Parent     int                 `json:"parent"`
	Children   []int               `json:"children"`
	State      bool                `json:"state,omitempty"`
	Move       bool                `json:"move,omitempty"`
	Window     bool                `json:"window,omitempty"`
	Params     [][2]string         `json:"params"`
	Plots      map[string]plotView `json:"plots,omitempty"` // by the label of the measure
	Conditions []string            `json:"conditions"`
}

type plotView struct {
	From   number   `json:"from"`
	To     number   `json:"to"`
	Values []number `json:"values"`
}

type edgeView struct {
	Host    int    `json:"host"`
	From    int    `json:"from"` // the host, for a way out of any state
	To      int    `json:"to"`   // the same as From, for one that leads nowhere new
	Label   string `json:"label"`
	Forced  bool   `json:"forced,omitempty"`
	Initial bool   `json:"initial,omitempty"`
}

type variableView struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Scope    int    `json:"scope"`
	Shared   bool   `json:"shared,omitempty"`
	Editable bool   `json:"editable,omitempty"`
}

func newPageOutline(o *brain.Outline, keys []string) *pageOutline {
	s, groups := &pageOutline{outline: o, keys: keys}, groupsOf(o)
	view := outlineView{Edges: []edgeView{}, Variables: []variableView{}, Warnings: []string{}}
	for id := range o.Nodes {
		n := &o.Nodes[id]
		node := nodeView{
			s.keys[id], n.Kind, n.Role.String(), n.Name, n.Source, n.Parent, append([]int{}, n.Children...),
			inChart(n), groups[id] == moves, n.Window, [][2]string{}, map[string]plotView{}, append([]string{}, n.Conditions...),
		}
		for _, p := range n.Params {
			if plot, ok := p.Plot(); ok {
				node.Plots[plot.Label] = viewPlot(plot)
			} else {
				node.Params = append(node.Params, [2]string{p.Name, p.Value})
			}
		}
		for _, e := range n.Edges {
			from := max(id, int(e.From))
			view.Edges = append(view.Edges, edgeView{id, from, cmp.Or(int(e.To), from), e.Label, e.Forced, e.Initial})
		}
		view.Nodes = append(view.Nodes, node)
	}
	for _, v := range o.Variables {
		variable := variableView{Name: v.Name, Scope: v.Scope, Shared: v.Shared, Editable: editable(v.Type)}
		if isPool(v.Type) {
			variable.Type = "pool"
		} else if v.Type != nil {
			variable.Type = v.Type.String()
		}
		view.Variables = append(view.Variables, variable)
	}
	for _, w := range inspect.Lint(o) {
		view.Warnings = append(view.Warnings, w.Error())
	}
	s.data, _ = json.Marshal(view) // every value in it has a JSON form
	h := fnv.New64a()
	h.Write(s.data)
	s.id = strconv.FormatUint(h.Sum64(), 36)
	return s
}

func viewPlot(p brain.Plot) plotView {
	view := plotView{From: number(p.From), To: number(p.To)}
	for _, y := range p.Values {
		view.Values = append(view.Values, number(y))
	}
	return view
}

// outlineCache keeps the outlines that pages asked for last. Proceed never uses
// it, so the game cannot wait for one to be made.
type outlineCache struct {
	mu     sync.Mutex
	recent []*pageOutline
}

func (c *outlineCache) get(o *brain.Outline, keys []string) *pageOutline {
	c.mu.Lock()
	defer c.mu.Unlock()
	var s *pageOutline
	if i := slices.IndexFunc(c.recent, func(s *pageOutline) bool { return s.outline == o && slices.Equal(s.keys, keys) }); i >= 0 {
		s = c.recent[i]
		c.recent = slices.Delete(c.recent, i, i+1)
	} else {
		s = newPageOutline(o, keys)
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), cachedOutlines-1)], 0, s)
	return s
}
