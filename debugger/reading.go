package debugger

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// reading is what the Scores and Plan panels show of one node: how it was last
// weighed, or its last plan.
type reading struct {
	Node int `json:"node"`
	// Frame is when, and Reloaded says that it was under an earlier definition.
	Frame    int64 `json:"frame"`
	Reloaded bool  `json:"reloaded"`

	Score    *quantity  `json:"score"`
	Measures []quantity `json:"measures"`
	// Verdict is why its host then chose it or passed it over.
	Verdict string `json:"verdict"`
	Plan    *plan  `json:"plan"`
}

type quantity struct {
	Label string `json:"label"`
	Text  string `json:"text"`
	Input number `json:"input"`
	Value number `json:"value"`
}

type plan struct {
	Goal    int      `json:"goal"`    // zero for none, or for one that a reload has removed
	Towards string   `json:"towards"` // its name
	Steps   []string `json:"steps"`
	Done    int      `json:"done"` // when it was reported
	// Statuses has for each step one of a node's, or "skipped", at the end of the shown frame.
	Statuses []string `json:"statuses"`
}

// readingsOf returns the readings of the hosts that are running or selected, and
// of their children.
func readingsOf(m *inspect.Moment, keys *keyring, selected int) []reading {
	o := m.Outline
	shown := func(node int) bool {
		status, frame := m.Status(node)
		return node >= 0 && (status == brain.Running || status != 0 && status != brain.Aborted && frame == m.Frame ||
			node == selected || selected >= 0 && node == o.Nodes[selected].Parent)
	}
	readings := []reading{}
	for id := range o.Nodes {
		if !shown(id) && !shown(o.Nodes[id].Parent) {
			continue
		}
		r := reading{Node: id, Measures: []quantity{}}
		records := m.Decision(id)
		for _, noted := range m.Latest(id, brain.Noted) {
			if noted.Plan != (brain.Plan{}) {
				r.Plan, records = planOf(m, keys, id, noted), append(m.Latest(id, brain.Measured), noted)
			}
		}
		for _, record := range records {
			r.add(record)
			r.Frame, r.Reloaded = record.Frame, record.Outline != o && !hasGrown(o, record.Outline, keys)
		}
		if r.Score != nil || r.Plan != nil || len(r.Measures) > 0 || r.Verdict != "" {
			readings = append(readings, r)
		}
	}
	return readings
}

// hasGrown reports whether o is old with more nodes after its own, as when a guest unfolds.
func hasGrown(o, old *brain.Outline, keys *keyring) bool {
	return len(o.Nodes) > len(old.Nodes) && slices.Equal(keys.of(o)[:len(old.Nodes)], keys.of(old))
}

func (r *reading) add(record brain.Record) {
	switch q := (quantity{record.Label, record.Text, number(record.Input), number(record.Value)}); record.Kind {
	case brain.Measured:
		if r.Plan != nil { // a planner that runs twice in a frame reports its facts twice
			r.Measures = slices.DeleteFunc(r.Measures, func(earlier quantity) bool { return earlier.Label == q.Label })
		}
		r.Measures = append(r.Measures, q)
	case brain.Scored:
		if r.Score == nil || q.Value > r.Score.Value {
			r.Score = &q
		}
	case brain.Chosen, brain.Declined:
		r.Verdict = record.Text
	}
}

// planOf returns a planner's report of its plan, with how each step stood at the end of
// the frame. A planner reports before it acts, and says nothing when it is stopped.
func planOf(m *inspect.Moment, keys *keyring, planner int, report brain.Record) *plan {
	// The report has the numbers of its own outline. One for a node that has gone is -1.
	present := func(node brain.Child) int {
		if report.Outline == m.Outline {
			return int(node)
		}
		return slices.Index(keys.of(m.Outline), keys.of(report.Outline)[node])
	}
	view, adopted := &plan{Steps: []string{}, Done: report.Plan.Done(), Statuses: []string{}}, int64(-1)
	if goal := report.Plan.Goal(); goal != 0 {
		view.Goal, view.Towards = max(0, present(goal)), report.Outline.Nodes[goal].Label()
		for _, chosen := range m.Latest(present(goal), brain.Chosen) {
			if chosen.Outline == m.Outline {
				adopted = chosen.Frame
			}
		}
	}
	for step := range report.Plan.Steps() {
		node := present(step.Node)
		if step.Node == 0 {
			node = planner
		}
		status, since := statusOf(m, node)
		ended := status != "running" && status != "suspended"
		forced := slices.DeleteFunc(m.Latest(node, brain.Declined), func(r brain.Record) bool { return r.Status == 0 })
		switch i := len(view.Steps); {
		case i < view.Done && ended && since < adopted && step.Node != 0 && m.Overrides().Results[node] == 0:
			status = "skipped"
		case i < view.Done:
			status = "success"
		case i == view.Done && len(forced) > 0 && forced[0].Frame == report.Frame:
			status = forced[0].Status.String()
		case i > view.Done || ended && since < report.Frame:
			status = idle
		}
		view.Steps, view.Statuses = append(view.Steps, step.Name), append(view.Statuses, status)
	}
	return view
}
