package debugger

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

const (
	resolution = 1000 // how many bars a lane can tell apart
	maxRows    = 3    // for each of the groups
)

// The groups of lanes, from the top down.
const (
	states = iota
	moves
	actions
	hidden
)

var groupNames = [...]string{"states", "moves", "actions"}

type timeline struct {
	From  int64      `json:"from"`
	To    int64      `json:"to"`
	Lanes []lane     `json:"lanes"`
	News  []logEntry `json:"news"`
	// Earlier counts the entries before News for which it has no room.
	Earlier int `json:"earlier"`
}

type lane struct {
	Name string `json:"name"`
	Bars []bar  `json:"bars"`
	// Omitted counts, in a group's last lane, the runs for which no lane was free.
	Omitted int `json:"omitted,omitempty"`
	group   int
}

type bar struct {
	Key    string `json:"key"`
	Label  string `json:"label"`
	First  int64  `json:"first"`
	Last   int64  `json:"last"`
	Status string `json:"status"`
	// Suspended has the parts of the bar in which the run was suspended.
	Suspended []span `json:"suspended,omitempty"`
}

// serveTimeline answers with a span of frames that ends at one, or at the last.
func (d *Debugger) serveTimeline(w http.ResponseWriter, r *http.Request) {
	a := d.agent(int(integer(r, "agent", 0)))
	if a == nil {
		http.Error(w, errNoAgent.Error(), http.StatusNotFound)
		return
	}
	recording := a.view()
	first, last := recording.Frames()
	width := max(1, integer(r, "span", math.MaxInt64))
	from := max(first, max(0, min(last, integer(r, "to", last)))-width)
	t := timeline{From: from, To: from + min(width, last-from)}
	minGap := (t.To - t.From) / resolution
	suspended, log := newSuspensions(minGap), &logCollector{from: t.From, to: t.To, entries: []logEntry{}}
	recording.Replay(observers{suspended, log})
	t.Lanes = lanesOf(recording.Runs(t.From, t.To), &a.keys, suspended, minGap)
	t.News = log.entries[max(0, len(log.entries)-maxLogEntries):]
	t.Earlier = log.total - len(t.News)
	reply(w, t)
}

// observers lets several share one replay.
type observers []brain.Observer

func (all observers) Observe(r brain.Record) {
	for _, o := range all {
		o.Observe(r)
	}
}

// lanesOf puts each run in the first lane of its group that is free. Of the runs
// that start within minGap frames of each other there, the longest is kept.
func lanesOf(runs []inspect.Run, keys *keyring, suspended *suspensions, minGap int64) []lane {
	lanes := []lane{}
	groups := map[*brain.Outline][]int{}
	for _, run := range runs {
		if groups[run.Outline] == nil {
			groups[run.Outline] = groupsOf(run.Outline)
		}
		group := groups[run.Outline][run.Node]
		// A tree tries branches in every frame, which would fill the lane.
		tested := group == actions && len(run.Outline.Nodes[run.Node].Children) > 0 && run.Status == brain.Success
		if group == hidden || run.First == run.Last && (run.Status == brain.Failure || tested) {
			continue
		}
		b := bar{keys.of(run.Outline)[run.Node], run.Outline.Nodes[run.Node].Label(), run.First, run.Last, run.Status.String(), suspended.during(run)}
		free, last, rows := -1, -1, 0
		for i := len(lanes) - 1; i >= 0; i-- {
			if l := &lanes[i]; l.group == group {
				last = max(last, i)
				if rows++; l.endsBy(b) {
					free = i
				}
			}
		}
		switch {
		case free >= 0:
			lanes[free].add(b, minGap)
		case rows < maxRows:
			lanes = append(lanes, lane{Name: groupNames[group], Bars: []bar{b}, group: group})
		default:
			lanes[last].Omitted++
		}
	}
	slices.SortStableFunc(lanes, func(a, b lane) int { return cmp.Compare(a.group, b.group) })
	return lanes
}

func (l *lane) endsBy(b bar) bool {
	last := &l.Bars[len(l.Bars)-1]
	// Runs that have both just begun are side by side, and not one after the other.
	return last.Last <= b.First && (last.First < b.First || last.Status != "running")
}

func (l *lane) add(b bar, minGap int64) {
	switch last := &l.Bars[len(l.Bars)-1]; {
	case last.Key == b.Key && last.Status == "running": // it went on through a reload
		last.Last, last.Status = b.Last, b.Status
		if n := len(last.Suspended); n > 0 && b.Suspended != nil && last.Suspended[n-1][1] == b.Suspended[0][0] {
			last.Suspended[n-1][1], b.Suspended = b.Suspended[0][1], b.Suspended[1:]
		}
		last.Suspended = append(last.Suspended, b.Suspended...)
	case b.First-last.First > minGap:
		l.Bars = append(l.Bars, b)
	case b.Last-b.First >= last.Last-last.First:
		*last = b
	}
}

// groupsOf says in which group of lanes each node's runs go. A move is what a
// designer would call one thing that the agent does: the innermost option or step
// of a plan, or outside those the innermost branch that has a name.
func groupsOf(o *brain.Outline) []int {
	isChoice := func(n *brain.NodeInfo) bool { return n.Role == brain.RoleOption || n.Role == brain.RoleStep }
	choiceBeneath, branchBeneath := make([]bool, len(o.Nodes)), make([]bool, len(o.Nodes))
	// A node that only tests, as a wait for a condition does, is a leaf all the same.
	isLeaf := func(n *brain.NodeInfo) bool {
		return len(n.Children) == 0 || len(n.Children) == 1 && !isChoice(n) && o.Nodes[n.Children[0]].Role == brain.RoleCondition
	}
	for id := len(o.Nodes) - 1; id > 0; id-- {
		n := &o.Nodes[id]
		choiceBeneath[n.Parent] = choiceBeneath[n.Parent] || choiceBeneath[id] || isChoice(n) || inChart(n)
		branchBeneath[n.Parent] = branchBeneath[n.Parent] || branchBeneath[id] || n.Name != "" && !isLeaf(n)
	}
	groups, inMove := make([]int, len(o.Nodes)), make([]bool, len(o.Nodes))
	for id := range o.Nodes {
		n := &o.Nodes[id]
		inMove[id] = id > 0 && inMove[n.Parent]
		switch {
		case inChart(n):
			groups[id] = states
		case n.Role == brain.RoleCondition || n.Role == brain.RoleGoal:
			groups[id] = hidden
		case isLeaf(n):
			groups[id] = actions
		case id > 0 && n.Name != "" && !inMove[id] && !choiceBeneath[id] && (isChoice(n) || !branchBeneath[id]):
			groups[id], inMove[id] = moves, true
		default:
			groups[id] = hidden
		}
	}
	return groups
}
