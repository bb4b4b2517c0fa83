package debugger

import (
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/inspect"
)

// reading is the latest that a node has reported of its scores, measures and plan.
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
	Done  number   `json:"done"`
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
			if noted.Label == "plan" {
				r.Plan = &plan{noted.Other, steps(noted.Text, o, id), number(noted.Input)}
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

// steps splits the text of a plan, as in "arm, [aim], fire". The names of the
// planner's children settle which commas and brackets belong to a name.
func steps(text string, o *brain.Outline, planner int) []string {
	var names []string
	for _, child := range o.Nodes[planner].Children {
		names = append(names, o.Nodes[child].Name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	found := []string{}
next:
	for text += ", "; len(text) > len(", "); {
		for _, name := range names {
			for _, form := range [...]string{name + ", ", "[" + name + "], "} {
				if rest, ok := strings.CutPrefix(text, form); ok {
					found, text = append(found, name), rest
					continue next
				}
			}
		}
		var name string
		name, text, _ = strings.Cut(text, ", ")
		found = append(found, strings.Trim(name, "[]"))
	}
	return found
}
