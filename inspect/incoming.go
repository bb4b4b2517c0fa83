package inspect

import "slices"

// maxRouteStates bounds the states that are searched for a route from a running one.
const maxRouteStates = 32

// incomingEdge is an edge into a node, and why it has not been taken.
type incomingEdge struct {
	Reason
	from int
}

// explainIncoming explains each edge that enters a node from outside it, those from a
// running source first. If there is none of those, it also follows the shortest
// route back to a source that is running, and says where that is blocked.
func (m *Moment) explainIncoming(node, asked int) []Reason {
	fromRunning, fromIdle := m.incoming(node, asked)
	if len(fromRunning) == 0 {
		m.addRoutes(node, fromIdle)
	}
	edges := slices.Concat(fromRunning, fromIdle)
	reasons := make([]Reason, min(len(edges), maxListed))
	for i := range reasons {
		reasons[i] = edges[i].Reason
	}
	return reasons
}

// addRoutes searches backwards, breadth first, from the idle sources of some edges into
// a node. It adds the shortest routes from a running state to those edges' Because.
func (m *Moment) addRoutes(node int, fromIdle []incomingEdge) {
	type hop struct {
		incomingEdge
		next  int // the index in queue of the hop that it leads to, or -1
		first int // the index in fromIdle of the edge that its route ends with
	}
	var queue []hop
	seen := map[int]bool{node: true}
	visit := func(d hop) {
		if !seen[d.from] && len(queue) < maxRouteStates {
			seen[d.from], queue = true, append(queue, d)
		}
	}
	for i, w := range fromIdle[:min(len(fromIdle), maxListed)] {
		visit(hop{w, -1, i})
	}
	for i, found := 0, false; i < len(queue); i++ {
		d := queue[i]
		if found && d.next >= 0 {
			return
		}
		fromRunning, earlier := m.incoming(d.from, d.from)
		if len(fromRunning) == 0 {
			for _, w := range earlier {
				visit(hop{w, i, d.first})
			}
			continue
		}
		var because []Reason
		for _, w := range fromRunning[:min(len(fromRunning), maxListed)] {
			because = append(because, w.Reason)
		}
		for ; d.next >= 0; d = queue[d.next] {
			d.Because = because
			because = []Reason{d.Reason}
		}
		fromIdle[d.first].Because, found = because, true
	}
}

// incoming returns the edges into a node whose sources are running, and the rest.
func (m *Moment) incoming(node, asked int) (fromRunning, fromIdle []incomingEdge) {
	o := m.Outline
	for host := o.Nodes[node].Parent; host >= 0; host = o.Nodes[host].Parent {
		for _, e := range o.Nodes[host].Edges {
			from, to := endpoints(host, e)
			if e.To == 0 || !within(o, to, node) || within(o, from, node) {
				continue
			}
			r := m.stateReason(Transition, to, edgeTitle(o, from, to, e))
			if r.Label = e.Label; !m.node(from).running {
				r.Text += " cannot be taken: " + m.name(from) + " is not running"
				fromIdle = append(fromIdle, incomingEdge{r, from})
				continue
			}
			if r.Text += " has not fired"; m.node(to).chosen.after(m.node(from).started) {
				r.Text += " since"
			}
			if refusal := m.state.lastDeclined(e); refusal.after(m.node(from).started) {
				r = refusal.decision()
			}
			if n := m.node(to); !o.Nodes[to].Role.IsState() && n.chosen.after(n.started) && n.chosen.after(m.node(from).started) {
				r = n.chosen.decision()
				r.Text += ", and " + m.name(to) + " has yet to start"
			}
			if within(o, asked, to) {
				fromRunning = slices.Insert(fromRunning, 0, incomingEdge{r, from})
			} else {
				fromRunning = append(fromRunning, incomingEdge{r, from})
			}
		}
	}
	return fromRunning, fromIdle
}
