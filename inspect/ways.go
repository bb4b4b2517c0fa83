package inspect

import "slices"

// maxDetours bounds the states through which a way back to a running one is sought.
const maxDetours = 32

// A way is an edge into a node, and why it has not been taken.
type way struct {
	Reason
	from int
}

// waysInto explains each edge that enters a node from outside it, those from a
// running source first. If there is none of those, it also follows the shortest
// route back to a source that is running, and says where that is blocked.
func (m *Moment) waysInto(node, goal int) []Reason {
	open, shut := m.ways(node, goal)
	if len(open) == 0 {
		m.traceBack(node, shut)
	}
	ways := slices.Concat(open, shut)
	reasons := make([]Reason, min(len(ways), maxListed))
	for i := range reasons {
		reasons[i] = ways[i].Reason
	}
	return reasons
}

// traceBack gives, as the grounds of some of the shut ways into a node, the
// routes by which their sources could soonest be reached.
func (m *Moment) traceBack(node int, shut []way) {
	type detour struct {
		way
		next  int // the detour that it leads to, or -1
		first int // the one of shut that it ends in
	}
	var queue []detour
	seen := map[int]bool{node: true}
	visit := func(d detour) {
		if !seen[d.from] && len(queue) < maxDetours {
			seen[d.from], queue = true, append(queue, d)
		}
	}
	for i, w := range shut[:min(len(shut), maxListed)] {
		visit(detour{w, -1, i})
	}
	for i, found := 0, false; i < len(queue); i++ {
		d := queue[i]
		if found && d.next >= 0 {
			return
		}
		open, further := m.ways(d.from, d.from)
		if len(open) == 0 {
			for _, w := range further {
				visit(detour{w, i, d.first})
			}
			continue
		}
		var because []Reason
		for _, w := range open[:min(len(open), maxListed)] {
			because = append(because, w.Reason)
		}
		for ; d.next >= 0; d = queue[d.next] {
			d.Because = because
			because = []Reason{d.Reason}
		}
		shut[d.first].Because, found = because, true
	}
}

// ways returns the edges into a node whose sources are running, and the rest.
func (m *Moment) ways(node, goal int) (open, shut []way) {
	o := m.Outline
	for host := o.Nodes[node].Parent; host >= 0; host = o.Nodes[host].Parent {
		for _, e := range o.Nodes[host].Edges {
			from, to := ends(host, e)
			if e.To == 0 || !within(o, to, node) || within(o, from, node) {
				continue
			}
			r := m.fact(Transition, to, edgeTitle(o, from, to, e))
			if r.Label = e.Label; !m.node(from).running {
				r.Text += " cannot be taken: " + m.name(from) + " is not running"
				shut = append(shut, way{r, from})
				continue
			}
			if r.Text += " has not fired"; m.node(to).chosen.after(m.node(from).started) {
				r.Text += " since"
			}
			if refusal := m.state.refusal(e); refusal.after(m.node(from).started) {
				r = refusal.decision()
			}
			if n := m.node(to); !o.Nodes[to].Role.IsState() && n.chosen.after(n.started) && n.chosen.after(m.node(from).started) {
				r = n.chosen.decision()
				r.Text += ", and " + m.name(to) + " has yet to start"
			}
			if within(o, goal, to) {
				open = slices.Insert(open, 0, way{r, from})
			} else {
				open = append(open, way{r, from})
			}
		}
	}
	return open, shut
}
