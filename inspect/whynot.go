package inspect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// whyNot finds where the way down to a node was last blocked, and explains that.
func (m *Moment) whyNot(node int) []Reason {
	lineage := m.lineage(node)
	depth := slices.IndexFunc(lineage, func(id int) bool { return !m.node(id).running })
	// A host that is not running may have run lately, and not got as far as the node.
	blocked := depth
	for blocked < len(lineage)-1 && m.triedLately(lineage[blocked]) {
		blocked++
	}
	reasons := m.whyBlocked(lineage[blocked], node)
	if at := lineage[blocked]; at != node && !strings.HasSuffix(m.name(at), " around "+m.name(node)) {
		reasons = []Reason{m.fact(Order, at, "it is part of "+m.name(at)+", which is not running", reasons...)}
	}
	top := lineage[depth]
	ended := m.node(top).ended
	if blocked == depth || ended.page.frame == m.Frame {
		return reasons
	}
	if others := m.instead(top); len(others) > 0 || top == 0 {
		return append(reasons, others...)
	}
	// Nothing has taken its place, as in a state whose behaviour has finished.
	text := m.name(top) + " ended in " + ended.entry().status.String() + ", and " + m.name(lineage[depth-1]) + " has not run it again"
	return append([]Reason{ended.reason(Result, text)}, reasons...)
}

// triedLately reports whether the latest news of a node is that it ran to a result.
func (m *Moment) triedLately(node int) bool {
	n := m.node(node)
	if node == 0 {
		return n.ended.known() && n.ended.entry().status != brain.Aborted
	}
	return m.finishedUnder(node) && !n.declined.after(n.ended) && !n.scored.after(n.ended) && !m.hasEdges(node)
}

// whyBlocked explains why a node is not running, although its host is or was.
// The goal is the node at or beneath it that was asked about.
func (m *Moment) whyBlocked(node, goal int) (reasons []Reason) {
	n := m.node(node)
	if node == 0 {
		if !n.ended.known() {
			return []Reason{m.fact(Order, 0, "the brain has not started")}
		}
		return []Reason{m.whyEnded(0, maxListed)}
	}
	parent := m.Outline.Nodes[node].Parent
	host := m.node(parent)
	// What the host said in the frame that a run ended is still its latest word.
	fresh := func(at mark) bool {
		return at.after(host.started) && (at.after(n.started) || !n.ended.known() || at.page == n.ended.page)
	}

	ways := m.waysInto(node, goal)
	if fresh(n.declined) && !n.declined.isEdge() && (n.declined.after(n.ended) || !m.finishedUnder(node)) {
		reasons = append(reasons, n.declined.decision())
	}
	if fresh(n.scored) {
		reasons = append(reasons, n.scored.scores()...)
	}
	if ended := n.ended.after(host.started); ended && (len(reasons) == 0 || n.ended.page.frame == m.Frame) {
		reasons = append(reasons, m.whyEnded(node, maxListed))
	}
	if reasons = append(reasons, ways...); len(reasons) == 0 {
		reasons = m.whyUnreached(node)
	}
	if reasons = append(reasons, m.instead(node)...); len(reasons) == 0 {
		reasons = append(reasons, m.fact(Order, parent, m.name(parent)+" has not come to it"))
	}
	return reasons
}

// whyUnreached explains why a host has neither run a child nor spoken of it.
func (m *Moment) whyUnreached(node int) (reasons []Reason) {
	parent := m.Outline.Nodes[node].Parent
	host := m.node(parent)
	if m.hasEdges(parent) {
		return nil
	}
	if host.declined.after(host.started) && !host.declined.isEdge() && !host.declined.after(m.endOf(parent)) {
		text := m.name(parent) + " did not run it" + host.declined.remark()
		reasons = append(reasons, host.declined.reason(Choice, text, host.declined.grounds()...))
	} else if host.tested.after(host.started) {
		reasons = answers(host.tested.alike())
	}
	last := -1
	for _, sibling := range m.Outline.Nodes[parent].Children {
		if m.finishedUnder(sibling) && (last < 0 || m.node(sibling).ended.after(m.node(last).ended)) {
			last = sibling
		}
	}
	if last >= 0 && !host.running {
		reasons = append(reasons, m.node(last).ended.reason(Order, m.name(parent)+" stopped at "+m.name(last), m.whyEnded(last, maxListed)))
	}
	return reasons
}

// endOf returns the end of a node's latest run, or if it is running its latest Declined.
func (m *Moment) endOf(node int) mark {
	if n := m.node(node); !n.running {
		return n.ended
	}
	return m.node(node).declined
}

// instead says which of a node's siblings are running, and what holds them.
func (m *Moment) instead(node int) (reasons []Reason) {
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
		r := m.fact(Order, sibling, m.name(parent)+" is running "+m.name(sibling))
		if n.suspended {
			r.Text = m.name(sibling) + " is suspended"
		}
		if n.held.known() && n.held.page.frame == m.Frame && !info.Role.IsState() {
			r.Because = append(r.Because, n.held.hold())
		}
		if n.scored.after(m.node(parent).started) {
			best := slices.MaxFunc(n.scored.alike(), func(a, b mark) int { return cmp.Compare(a.entry().value, b.entry().value) })
			r.Text += ", which scored " + number(best.entry().value)
		} else if sibling < node && !n.chosen.known() && !m.hasEdges(parent) {
			r.Text += ", which comes before it"
		}
		reasons = append(reasons, r)
	}
	return reasons
}
