package inspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// whyNot finds where the way down to a node was last blocked, and explains that.
func (m *Moment) whyNot(node int) []Reason {
	path := m.pathTo(node)
	depth := slices.IndexFunc(path, func(id int) bool { return !m.node(id).running })
	// A host that is not running may have run lately, and not got as far as the node.
	blocked := depth
	for blocked < len(path)-1 && m.lastRanToResult(path[blocked]) {
		blocked++
	}
	reasons := m.whyBlocked(path[blocked], node)
	if at := path[blocked]; at != node && !strings.HasSuffix(m.name(at), " around "+m.name(node)) {
		reasons = []Reason{m.stateReason(Order, at, "it is part of "+m.name(at)+", which is not running", reasons...)}
	}
	top := path[depth]
	ended := m.node(top).ended
	if blocked == depth || ended.batch.frame == m.Frame {
		return reasons
	}
	if others := m.runningSiblings(top); len(others) > 0 || top == 0 {
		return append(reasons, others...)
	}
	// Nothing has taken its place, as in a state whose behaviour has finished.
	text := m.name(top) + " ended in " + ended.entry().status.String() + ", and " + m.name(path[depth-1]) + " has not run it again"
	return append([]Reason{ended.reason(Result, text)}, reasons...)
}

// lastRanToResult reports whether the latest record about a node is a success or a failure.
func (m *Moment) lastRanToResult(node int) bool {
	n := m.node(node)
	if node == 0 {
		return n.ended.known() && n.ended.entry().status != brain.Aborted
	}
	return m.finishedInHostRun(node) && !n.declined.after(n.ended) && !n.scored.after(n.ended) && !m.hasEdges(node)
}

// whyBlocked explains why a node is not running, although its host is or was.
// The question was about asked, which is that node or one beneath it.
func (m *Moment) whyBlocked(node, asked int) (reasons []Reason) {
	n := m.node(node)
	if node == 0 {
		if !n.ended.known() {
			return []Reason{m.stateReason(Order, 0, "the brain has not started")}
		}
		return []Reason{m.whyEnded(0, maxListed)}
	}
	parent := m.Outline.Nodes[node].Parent
	host := m.node(parent)
	// A record still applies if it is from the host's present run, and is not older than
	// the frame in which the node last ended.
	fresh := func(at recordRef) bool {
		return at.after(host.started) && (at.after(n.started) || !n.ended.known() || at.batch == n.ended.batch)
	}

	incoming := m.explainIncoming(node, asked)
	ended := n.ended.after(host.started)
	done := ended && m.Outline.Nodes[node].Role == brain.RoleStep && n.ended.entry().status == brain.Success
	if fresh(n.declined) && !n.declined.isEdge() && (n.declined.after(n.ended) || !m.finishedInHostRun(node)) {
		r := n.declined.decision()
		if done { // it was not passed over: it ran
			r.Text = "it is not being run again" + n.declined.textSuffix()
		}
		reasons = append(reasons, r)
	}
	if fresh(n.scored) {
		reasons = append(reasons, n.scored.scores()...)
	}
	if done {
		// That a step is done says more than why it is not being done again.
		reasons = slices.Insert(reasons, 0, m.whyEnded(node, maxListed))
	} else if ended && (len(reasons) == 0 || n.ended.batch.frame == m.Frame) {
		reasons = append(reasons, m.whyEnded(node, maxListed))
	}
	if reasons = append(reasons, incoming...); len(reasons) == 0 {
		reasons = m.whyUnreached(node)
	}
	if reasons = append(reasons, m.runningSiblings(node)...); len(reasons) == 0 {
		reasons = append(reasons, m.stateReason(Order, parent, m.name(parent)+" has not come to it"))
	}
	return reasons
}

// whyUnreached explains why a host has neither run a child nor reported on it.
func (m *Moment) whyUnreached(node int) (reasons []Reason) {
	parent := m.Outline.Nodes[node].Parent
	host := m.node(parent)
	if m.hasEdges(parent) {
		return nil
	}
	// A host that has since chosen a child is no longer declining.
	overtaken := slices.ContainsFunc(m.Outline.Nodes[parent].Children, func(child int) bool { return m.node(child).chosen.after(host.declined) })
	if host.declined.after(host.started) && !host.declined.isEdge() && !host.declined.after(m.endOf(parent)) && !overtaken {
		text := m.name(parent) + " did not run it" + host.declined.textSuffix()
		reasons = append(reasons, host.declined.reason(Choice, text, host.declined.evidence()...))
	} else if host.tested.after(host.started) {
		reasons = explainTests(host.tested.sameKind())
	}
	last := -1
	for _, sibling := range m.Outline.Nodes[parent].Children {
		if m.finishedInHostRun(sibling) && (last < 0 || m.node(sibling).ended.after(m.node(last).ended)) {
			last = sibling
		}
	}
	if last >= 0 && !host.running {
		reasons = append(reasons, m.node(last).ended.reason(Order, m.name(parent)+" stopped at "+m.name(last), m.whyEnded(last, maxListed)))
	}
	return reasons
}

// endOf returns the end of a node's latest run, or if it is running its latest Declined.
func (m *Moment) endOf(node int) recordRef {
	if n := m.node(node); !n.running {
		return n.ended
	}
	return m.node(node).declined
}

// runningSiblings says which of a node's siblings are running, and what holds them.
func (m *Moment) runningSiblings(node int) (reasons []Reason) {
	if node == 0 {
		return nil
	}
	parent := m.Outline.Nodes[node].Parent
	siblings := m.Outline.Nodes[parent].Children
	for _, sibling := range siblings {
		n, info := m.node(sibling), &m.Outline.Nodes[sibling]
		// A group's own behaviour runs beside its states, and a goal beside its steps.
		own := &m.Outline.Nodes[node]
		beside := info.Role.IsState() != own.Role.IsState() || (info.Role == brain.RoleGoal) != (own.Role == brain.RoleGoal)
		if sibling == node || !n.running || beside || len(reasons) == maxListed {
			continue
		}
		name := m.name(sibling)
		if name == m.name(node) { // or it would read as though the node itself were running
			name = "another " + strings.TrimPrefix(name, "the ")
		}
		r := m.stateReason(Order, sibling, m.name(parent)+" is running "+name)
		if n.suspended {
			r.Text = name + " is suspended"
		}
		if n.held.known() && n.held.batch.frame == m.Frame && !info.Role.IsState() {
			r.Because = append(r.Because, n.held.hold())
		}
		if n.scored.after(m.node(parent).started) {
			best := slices.MaxFunc(n.scored.sameKind(), func(a, b recordRef) int { return cmp.Compare(a.entry().value, b.entry().value) })
			r.Text += ", which scored " + number(best.entry().value)
		} else if sibling < node && !n.chosen.known() && !m.hasEdges(parent) {
			r.Text += ", which comes before it"
		}
		reasons = append(reasons, r)
	}
	return reasons
}
