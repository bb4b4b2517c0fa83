package inspect

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/wits/wits/brain"
)

// The file is JSON, a value to a line. docs/inspecting.md describes it.
const (
	formatName    = "wits recording"
	formatVersion = 2
	maxNodes      = 250_000
	maxDepth      = 1000
)

// line is the header, an outline, or some records of one frame.
type line struct {
	Format  string       `json:"format,omitempty"`
	Version int          `json:"version,omitempty"`
	Outline *fileOutline `json:"outline,omitempty"`
	Frame   *int64       `json:"frame,omitempty"`
	Time    int64        `json:"time,omitempty"`
	Records []fileRecord `json:"records,omitempty"`
	Again   bool         `json:"again,omitempty"`
	Begin   bool         `json:"begin,omitempty"`
}

type fileRecord struct {
	Kind   string `json:"kind"`
	Status string `json:"status,omitempty"`
	Node   int32  `json:"node,omitempty"`
	Other  int32  `json:"other,omitempty"`
	Label  string `json:"label,omitempty"`
	Text   string `json:"text,omitempty"`
	Input  float  `json:"input,omitempty"`
	Value  float  `json:"value,omitempty"`

	Outscored bool      `json:"outscored,omitempty"`
	Plan      *filePlan `json:"plan,omitempty"`
}

type filePlan struct {
	Goal  brain.Child `json:"goal,omitempty"`
	Done  int         `json:"done,omitempty"`
	Steps []fileStep  `json:"steps,omitempty"`
}

type fileStep struct {
	Node brain.Child `json:"node,omitempty"`
	Name string      `json:"name"`
}

// float is a number, or a string for those that JSON lacks.
type float float64

func (f float) MarshalJSON() ([]byte, error) {
	text := strconv.FormatFloat(float64(f), 'g', -1, 64)
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		text = strconv.Quote(text)
	}
	return []byte(text), nil
}

func (f *float) UnmarshalJSON(data []byte) error {
	text := string(data)
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("%.40s is not a number", data)
	}
	*f = float(x)
	return nil
}

var (
	kinds    = byName(brain.Synced, brain.Overridden)
	statuses = byName(brain.Running, brain.Aborted)
	roles    = byName(brain.RoleState, brain.RoleGoal)
)

func byName[T interface {
	~uint8
	String() string
}](first, last T) map[string]T {
	named := map[string]T{}
	for v := first; v <= last; v++ {
		named[v.String()] = v
	}
	return named
}

func (e *entry) encode() fileRecord {
	f := fileRecord{e.kind.String(), "", e.node, e.other, e.label, e.text, float(e.input), float(e.value), e.outscored, nil}
	if e.status != 0 {
		f.Status = e.status.String()
	}
	if e.plan != (brain.Plan{}) {
		f.Plan = &filePlan{Goal: e.plan.Goal(), Done: e.plan.Done()}
		for step := range e.plan.Steps() {
			f.Plan.Steps = append(f.Plan.Steps, fileStep(step))
		}
	}
	return f
}

func (f *fileRecord) decode(o *brain.Outline) (brain.Record, error) {
	r := brain.Record{
		Kind: kinds[f.Kind], Status: statuses[f.Status], Outline: o, Node: int(f.Node), Other: int(f.Other),
		Label: f.Label, Text: f.Text, Input: float64(f.Input), Value: float64(f.Value), Outscored: f.Outscored,
	}
	if f.Plan != nil {
		var steps []brain.Step
		for _, step := range f.Plan.Steps {
			steps = append(steps, brain.Step(step))
		}
		r.Plan = brain.NewPlan(f.Plan.Goal, f.Plan.Done, steps...)
	}
	switch {
	case r.Kind == 0:
		return r, fmt.Errorf("%.40q is not a kind of record", f.Kind)
	case r.Status == 0 && f.Status != "":
		return r, fmt.Errorf("%.40q is not a status", f.Status)
	case !validRecord(&r):
		return r, fmt.Errorf("a record of kind %q refers to something that is not in the outline", f.Kind)
	}
	return r, nil
}

type fileOutline struct {
	Nodes     []fileNode     `json:"nodes"`
	Variables []fileVariable `json:"variables,omitempty"`
	Warnings  []fileWarning  `json:"warnings,omitempty"`
}

type fileNode struct {
	Kind       string      `json:"kind"`
	Role       string      `json:"role,omitempty"`
	Name       string      `json:"name,omitempty"`
	Source     string      `json:"source,omitempty"`
	Parent     int         `json:"parent"`
	Window     bool        `json:"window,omitempty"`
	Params     []fileParam `json:"params,omitempty"`
	Edges      []fileEdge  `json:"edges,omitempty"`
	Conditions []string    `json:"conditions,omitempty"`
	Reads      []int       `json:"reads,omitempty"`
	Writes     []int       `json:"writes,omitempty"`
}

type fileParam struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type fileEdge struct {
	From    brain.Child `json:"from,omitempty"`
	To      brain.Child `json:"to,omitempty"`
	Label   string      `json:"label,omitempty"`
	Forced  bool        `json:"forced,omitempty"`
	Initial bool        `json:"initial,omitempty"`
}

type fileVariable struct {
	Name   string `json:"name"`
	Scope  int    `json:"scope"`
	Shared bool   `json:"shared,omitempty"`
}

type fileWarning struct {
	Source string `json:"source,omitempty"`
	Path   string `json:"path,omitempty"`
	Text   string `json:"text"`
}

func encodeOutline(o *brain.Outline) *fileOutline {
	f := new(fileOutline)
	for _, n := range o.Nodes {
		node := fileNode{n.Kind, "", n.Name, n.Source, n.Parent, n.Window, nil, nil, n.Conditions, n.Reads, n.Writes}
		if n.Role != 0 {
			node.Role = n.Role.String()
		}
		for _, p := range n.Params {
			node.Params = append(node.Params, fileParam(p))
		}
		for _, e := range n.Edges {
			node.Edges = append(node.Edges, fileEdge(e))
		}
		f.Nodes = append(f.Nodes, node)
	}
	for _, v := range o.Variables {
		f.Variables = append(f.Variables, fileVariable{v.Name, v.Scope, v.Shared})
	}
	for _, w := range o.Warnings {
		f.Warnings = append(f.Warnings, fileWarning{w.Source, w.Path, w.Err.Error()})
	}
	return f
}

// decode returns the outline, if it is one that Compile could have made.
func (f *fileOutline) decode() (*brain.Outline, error) {
	if len(f.Nodes) == 0 || len(f.Nodes) > maxNodes {
		return nil, fmt.Errorf("the outline has %d nodes, and must have from 1 to %d", len(f.Nodes), maxNodes)
	}
	o := &brain.Outline{Nodes: make([]brain.NodeInfo, len(f.Nodes))}
	if err := f.decodeTree(o); err != nil {
		return nil, err
	}
	for id := range f.Nodes {
		if err := f.decodeDetails(o, id); err != nil {
			return nil, fmt.Errorf("node %d of the outline: %w", id, err)
		}
	}
	for _, v := range f.Variables {
		if v.Scope < -1 || v.Scope >= len(o.Nodes) {
			return nil, fmt.Errorf("the scope of the variable %.40q is not a node", v.Name)
		}
		o.Variables = append(o.Variables, brain.VariableInfo{Name: v.Name, Scope: v.Scope, Shared: v.Shared})
	}
	for _, w := range f.Warnings {
		o.Warnings = append(o.Warnings, &brain.Error{Source: w.Source, Path: w.Path, Err: errors.New(w.Text)})
	}
	return o, nil
}

func (f *fileOutline) decodeTree(o *brain.Outline) error {
	depths, seen := make([]int, len(f.Nodes)), map[pathKey]int{}
	for id, n := range f.Nodes {
		if id == 0 && n.Parent != -1 || id > 0 && (n.Parent < 0 || n.Parent >= id) {
			return fmt.Errorf("node %d of the outline has the parent %d, so the nodes are not a tree with parents first", id, n.Parent)
		}
		if depths[id] = depths[max(0, n.Parent)] + 1; depths[id] > maxDepth {
			return fmt.Errorf("the outline nests more than %d deep", maxDepth)
		}
		info := &o.Nodes[id]
		*info = brain.NodeInfo{
			Kind: n.Kind, Role: roles[n.Role], Name: n.Name, Source: n.Source, Parent: n.Parent, Window: n.Window,
			Conditions: n.Conditions, Reads: n.Reads, Writes: n.Writes,
		}
		at := pathKey{parent: n.Parent, label: info.Label()}
		info.Occurrence = seen[at]
		if seen[at]++; id > 0 {
			o.Nodes[n.Parent].Children = append(o.Nodes[n.Parent].Children, id)
		}
	}
	return nil
}

func (f *fileOutline) decodeDetails(o *brain.Outline, id int) error {
	n, info := &f.Nodes[id], &o.Nodes[id]
	for _, p := range n.Params {
		info.Params = append(info.Params, brain.Param(p))
	}
	for _, e := range n.Edges {
		edge := brain.Edge(e)
		if from, to := endpoints(id, edge); !within(o, from, id) || !within(o, to, id) {
			return fmt.Errorf("the edge %.40q joins a node that is not beneath it", e.Label)
		}
		info.Edges = append(info.Edges, edge)
	}
	for _, variables := range [...][]int{n.Reads, n.Writes} {
		for _, v := range variables {
			if v < 0 || v >= len(f.Variables) {
				return fmt.Errorf("there is no variable %d", v)
			}
		}
	}
	return nil
}
