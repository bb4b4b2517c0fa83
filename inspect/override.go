package inspect

import (
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// Overrides returns those that the brain had at the end of the frame. A recording of
// version 1 has none.
func (m *Moment) Overrides() brain.Overrides {
	o := brain.Overrides{Results: map[int]brain.Status{}, Conditions: map[string]bool{}}
	for _, at := range m.state.overrides {
		if e := at.entry(); e.label == "" {
			o.Results[at.node()] = e.status
		} else {
			o.Conditions[e.label] = e.status == brain.Success
		}
	}
	return o
}

// addOverrides adds those that bear on an explanation. One that keeps the node from
// running replaces the other reasons, since its host takes the result for a real one.
func (m *Moment) addOverrides(e *Explanation) {
	if len(m.state.overrides) == 0 {
		return
	}
	o, said := m.Outline, e.String()
	inLine := func(id int) bool { return within(o, id, e.Node) || within(o, e.Node, id) }
	for _, at := range m.state.overrides {
		id, name, succeeds := at.node(), at.entry().label, at.entry().status == brain.Success
		r := at.reason(Override, at.name()+" is switched off")
		if succeeds {
			r.Text = at.name() + " is forced to succeed without running"
		}
		switch {
		case name != "":
			tested := strings.Contains(said, name)
			for id := range o.Nodes {
				tested = tested || slices.Contains(o.Nodes[id].Conditions, name) && inLine(id)
			}
			if r.Text = quote(name) + " is forced to be " + answer(at.entry()); !tested {
				continue
			}
		case within(o, e.Node, id) && m.node(id).running:
			r.Text += ", and will be aborted when it is next due to run"
		case within(o, e.Node, id):
			if id != e.Node {
				r = m.stateReason(Order, id, "it is part of "+m.name(id), r)
			}
			e.Reasons = []Reason{r}
			return
		case !inLine(o.Nodes[id].Parent) || !m.node(o.Nodes[id].Parent).started.known():
			continue
		}
		e.Reasons = append(e.Reasons, r)
	}
}

func answer(e *entry) string {
	if e.status == brain.Success {
		return "true"
	}
	return "false"
}
