package debugger

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// reading is what the Scores and Plan panels show of one node: its latest reports.
type reading struct {
	Node     int        `json:"node"`
	Score    *quantity  `json:"score"`
	Measures []quantity `json:"measures"`
	// Verdict is why its host last chose it or passed it over.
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
	Goal  int      `json:"goal"` // zero for none
	Steps []string `json:"steps"`
	Done  int      `json:"done"`
}

// readingsOf returns the readings of the hosts that are running or selected, and
// of their children.
func readingsOf(m *inspect.Moment, selected int) []reading {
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
		for _, measured := range m.Latest(id, brain.Measured) {
			r.Measures = append(r.Measures, quantityOf(measured))
		}
		for _, scored := range m.Latest(id, brain.Scored) {
			if q := quantityOf(scored); r.Score == nil || q.Value > r.Score.Value {
				r.Score = &q
			}
		}
		for _, noted := range m.Latest(id, brain.Noted) {
			if noted.Plan != (brain.Plan{}) {
				r.Plan = planOf(noted.Plan)
			}
		}
		frame := int64(-1)
		for _, decided := range append(m.Latest(id, brain.Declined), m.Latest(id, brain.Chosen)...) {
			if decided.Frame >= frame {
				r.Verdict, frame = decided.Text, decided.Frame
			}
		}
		if r.Score != nil || r.Plan != nil || len(r.Measures) > 0 || r.Verdict != "" {
			readings = append(readings, r)
		}
	}
	return readings
}

func quantityOf(r brain.Record) quantity {
	return quantity{r.Label, r.Text, number(r.Input), number(r.Value)}
}

func planOf(p brain.Plan) *plan {
	view := &plan{int(p.Goal()), []string{}, p.Done()}
	for step := range p.Steps() {
		view.Steps = append(view.Steps, step.Name)
	}
	return view
}
