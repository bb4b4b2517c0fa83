// Package measure counts what brains do over many runs, and lays the counts out as tables and plots.
package measure

import (
	"slices"
	"time"

	"github.com/wits/wits/brain"
)

// Row is what was counted of one state, option, goal or step, or of all the actions of one name.
type Row struct {
	// Kind is "state", "reaction", "option", "goal", "step" or "action".
	Kind string `json:"kind"`
	// Path is as [brain.Outline.Path] gives it, or the name of the actions.
	Path string `json:"path"`
	Name string `json:"name"`
	// Depth counts the rows that it is inside.
	Depth int `json:"-"`
	// Picks is how often it began, in all the runs, and Runs in how many of them it did.
	Picks int64 `json:"picks"`
	Runs  int   `json:"runs"`
	// Share is its part of the picks of those of its kind that it was chosen among, from 0 to 1.
	Share float64 `json:"share"`
	// Time is the part of all the frames at whose end it was running, and Suspended that in which it was frozen.
	Time      float64 `json:"time"`
	Suspended float64 `json:"suspended"`
	// Seconds is how long it was running, in all the runs.
	Seconds float64 `json:"seconds"`
}

// Summary is what some runs of one brain came to.
type Summary struct {
	Runs int `json:"runs"`
	// Length is that of each run, in seconds.
	Length float64 `json:"length"`
	Rows   []Row   `json:"rows"`
}

// Tally is an observer of brains of one definition, one after another.
type Tally struct {
	counts []count
	rowOf  []int // by node, or -1
	runs   int
	frames int64

	active    []int // the nodes with rows that have begun and not ended
	suspended []bool
}

type count struct {
	Row
	rivals             rivals
	lastRun            int
	lastFrame          int64
	running, suspended int64 // frames
}

// rivals is what the rows that are chosen among have in common.
type rivals struct {
	kind string
	host int
}

// NewTally returns one that has counted nothing.
func NewTally(o *brain.Outline) *Tally {
	t := &Tally{rowOf: slices.Repeat([]int{-1}, len(o.Nodes)), suspended: make([]bool, len(o.Nodes))}
	reactions, depths := map[int]bool{}, make([]int, len(o.Nodes)+1)
	var actions []int
	for id := range o.Nodes {
		n := &o.Nodes[id]
		for _, e := range n.Edges {
			reactions[int(e.To)] = e.To != 0 && o.Nodes[e.To].Role == 0
		}
		kind := n.Role.String()
		switch depths[id+1] = depths[n.Parent+1]; {
		case n.Role.IsState():
			kind = "state"
		case reactions[id]:
			kind = "reaction"
		case n.Role == brain.RoleOption, n.Role == brain.RoleGoal, n.Role == brain.RoleStep:
		default:
			if n.Role == 0 && n.Name != "" && len(n.Children) == 0 {
				actions = append(actions, id)
			}
			continue
		}
		among := rivals{kind, n.Parent}
		if n.Kind == "fallback" {
			among.kind = o.Nodes[o.Nodes[n.Parent].Children[0]].Role.String()
			kind = among.kind
		}
		t.rowOf[id] = len(t.counts)
		t.counts = append(t.counts, count{Row: Row{Kind: kind, Path: o.Path(id), Name: n.Label(), Depth: depths[id+1]}, rivals: among})
		depths[id+1]++
	}
	byName := map[string]int{}
	for _, id := range actions {
		name := o.Nodes[id].Name
		if _, known := byName[name]; !known {
			byName[name] = len(t.counts)
			t.counts = append(t.counts, count{Row: Row{Kind: "action", Path: name, Name: name}, rivals: rivals{kind: "action"}})
		}
		t.rowOf[id] = byName[name]
	}
	return t
}

// NextRun is to be called before each brain is observed.
func (t *Tally) NextRun() {
	t.runs++
	t.active = t.active[:0]
}

// Observe counts a record.
func (t *Tally) Observe(r brain.Record) {
	if r.Kind == brain.FrameEnded {
		t.endFrame()
		return
	}
	if r.Node < 0 || r.Node >= len(t.rowOf) || t.rowOf[r.Node] < 0 {
		return
	}
	switch {
	case r.Kind == brain.Started:
		t.pick(r.Node)
		t.active, t.suspended[r.Node] = append(t.active, r.Node), false
	case r.Kind == brain.Declined && r.Status != 0: // a scenario gave its result
		t.pick(r.Node)
	case r.Kind == brain.Ended:
		t.active = slices.DeleteFunc(t.active, func(node int) bool { return node == r.Node })
	case r.Kind == brain.Suspended, r.Kind == brain.Resumed:
		t.suspended[r.Node] = r.Kind == brain.Suspended
	}
}

func (t *Tally) pick(node int) {
	c := &t.counts[t.rowOf[node]]
	if c.Picks++; c.lastRun != t.runs {
		c.Runs, c.lastRun = c.Runs+1, t.runs
	}
}

func (t *Tally) endFrame() {
	t.frames++
	// Of several actions of one name, any that is running counts for them all.
	for _, frozen := range [...]bool{false, true} {
		for _, node := range t.active {
			c := &t.counts[t.rowOf[node]]
			if t.suspended[node] != frozen || c.lastFrame == t.frames {
				continue
			}
			if c.lastFrame = t.frames; frozen {
				c.suspended++
			} else {
				c.running++
			}
		}
	}
}

// Summary returns the counts so far, for frames of some length.
func (t *Tally) Summary(dt time.Duration) Summary {
	picks := map[rivals]int64{}
	for _, c := range t.counts {
		picks[c.rivals] += c.Picks
	}
	s := Summary{Runs: t.runs, Length: (time.Duration(t.frames/int64(max(t.runs, 1))) * dt).Seconds(), Rows: []Row{}}
	for _, c := range t.counts {
		c.Share, c.Time, c.Suspended = part(c.Picks, picks[c.rivals]), part(c.running, t.frames), part(c.suspended, t.frames)
		c.Seconds = float64(c.running) * float64(dt) / float64(time.Second)
		s.Rows = append(s.Rows, c.Row)
	}
	return s
}

func part(some, all int64) float64 { return float64(some) / float64(max(all, 1)) }
