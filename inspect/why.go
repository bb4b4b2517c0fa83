package inspect

import (
	"fmt"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// maxListed bounds a list of reasons that are all alike.
const maxListed = 12

// Why says why a node is running, or why it is not.
func (m *Moment) Why(node int) Explanation {
	e := Explanation{Frame: m.Frame, Node: node, Reasons: []Reason{}}
	if node < 0 || node >= len(m.Outline.Nodes) {
		e.Text = fmt.Sprintf("there is no node %d; the outline has %d", node, len(m.Outline.Nodes))
		return e
	}
	e.Path, e.Running = m.Outline.Path(node), m.node(node).running
	switch status, frame := m.Status(node); {
	case m.Suspended(node):
		e.Text = m.name(node) + " is suspended"
		e.Reasons = append(m.whyRunning(node), m.whySuspended(node))
	case e.Running:
		e.Text = m.name(node) + " is running"
		e.Reasons = append(e.Reasons, m.whyRunning(node)...)
	case status == brain.Success && frame == m.Frame:
		e.Text = m.name(node) + " ran, and succeeded"
		e.Reasons = append(append(e.Reasons, m.whyRunning(node)...), m.whyEnded(node, maxListed).Because...)
	default:
		e.Text = m.name(node) + " is not running"
		e.Reasons = append(e.Reasons, m.whyNot(node)...)
	}
	m.addOverrides(&e)
	return e
}

func (m *Moment) name(node int) string { return mention(m.Outline, node) }

// stateReason returns a reason that comes from the present state, and not from one record.
func (m *Moment) stateReason(cause Cause, node int, text string, because ...Reason) Reason {
	return Reason{Cause: cause, Text: text, Path: m.Outline.Path(node), Frame: m.Frame, Time: m.Time, Because: because}
}

// pathTo returns the nodes from the root down to one.
func (m *Moment) pathTo(node int) []int {
	var nodes []int
	for ; node >= 0; node = m.Outline.Nodes[node].Parent {
		nodes = append(nodes, node)
	}
	slices.Reverse(nodes)
	return nodes
}

func (m *Moment) whyRunning(node int) (reasons []Reason) {
	var told recordRef // the last choice explained, since one transition can start several nodes
	for _, id := range m.pathTo(node) {
		n := m.node(id)
		if !n.started.known() {
			continue
		}
		choice := n.started.choice()
		// A host may choose a child again while it runs, or some time before it starts.
		if id > 0 && n.chosen.after(n.ended) && n.chosen.after(m.node(m.Outline.Nodes[id].Parent).started) &&
			(!choice.known() || !n.chosen.isEdge()) {
			if choice.known() && choice != n.chosen {
				reasons = append(reasons, choice.winningScores()...)
			}
			choice = n.chosen
		}
		switch {
		case choice.known() && choice == told:
		case choice.known():
			told, reasons = choice, append(reasons, choice.decision())
		case n.started.entry().kind == brain.Present && id == node:
			reasons = append(reasons, n.started.reason(Order, m.name(id)+" was already running when it was first observed, or was restored"))
		case id > 0:
			reasons = append(reasons, m.whyStarted(id)...)
		}
		if id > 0 && n.scored.after(m.node(m.Outline.Nodes[id].Parent).started) {
			reasons = append(reasons, n.scored.scores()...)
		}
		if n.held.known() && n.held.batch.frame == m.Frame {
			reasons = append(reasons, n.held.hold())
		}
		if id == node && m.Outline.Nodes[id].Role == 0 && n.declined.after(n.started) && n.declined.batch.frame == m.Frame && !n.declined.isEdge() {
			reasons = append(reasons, n.declined.ownDecision()) // such as what it is waiting for
		}
		if id == node && (n.noted.after(n.started) || n.noted.after(n.ended) && n.noted.entry().label == run.Missed) {
			reasons = append(reasons, n.noted.notes()...)
		}
	}
	if started := m.node(node).started; len(reasons) == 0 && started.known() {
		host := "the game"
		if node > 0 {
			host = m.name(m.Outline.Nodes[node].Parent)
		}
		reasons = append(reasons, started.reason(Order, host+" started it"))
	}
	return reasons
}

// whyStarted explains a start for which the host reported no Chosen, by the host's own
// tests and the results of the earlier children.
func (m *Moment) whyStarted(node int) (reasons []Reason) {
	o, started := m.Outline, m.node(node).started
	parent := o.Nodes[node].Parent
	host := m.node(parent)
	if m.hasEdges(parent) {
		if started.entry().kind == brain.Started && o.Nodes[node].Role.IsState() {
			return []Reason{started.reason(Order, m.name(node)+" was entered at the start of "+m.name(parent))}
		}
		return nil
	}
	if host.tested.after(host.started) {
		reasons = explainTests(host.tested.sameKind())
	}
	if host.declined.after(host.started) && started.after(host.declined) && len(o.Nodes[parent].Children) > 1 {
		reasons = append(reasons, host.declined.ownDecision())
	}
	for _, sibling := range o.Nodes[parent].Children {
		if sibling == node {
			break
		}
		if m.finishedInHostRun(sibling) {
			reasons = append(reasons, m.whyEnded(sibling, maxListed))
		}
	}
	if siblings := o.Nodes[parent].Children; len(reasons) == 0 && len(siblings) > 1 && siblings[0] == node && o.Nodes[node].Name != "" {
		return []Reason{started.reason(Order, m.name(node)+" comes first in "+m.name(parent))}
	}
	return reasons[max(0, len(reasons)-maxListed):]
}

// hasEdges reports whether a node has edges, or is an end of one of its hosts'.
func (m *Moment) hasEdges(node int) bool {
	o := m.Outline
	for host := node; host >= 0; host = o.Nodes[host].Parent {
		for _, e := range o.Nodes[host].Edges {
			if from, to := endpoints(host, e); within(o, from, node) || within(o, to, node) {
				return true
			}
		}
	}
	return false
}

// finishedInHostRun reports whether a node has come to a result in its host's latest run.
func (m *Moment) finishedInHostRun(node int) bool {
	n := m.node(node)
	return !n.running && n.ended.after(m.node(m.Outline.Nodes[node].Parent).started) && n.ended.entry().status != brain.Aborted
}

func (m *Moment) whySuspended(node int) Reason {
	for _, id := range m.pathTo(node) {
		if !m.Suspended(id) {
			continue
		}
		if id == 0 {
			break
		}
		parent := m.Outline.Nodes[id].Parent
		r := m.stateReason(Suspension, id, m.name(parent)+" has suspended "+m.name(id), m.runningSiblings(id)...)
		if host := m.node(parent); host.tested.after(host.started) && !m.hasEdges(parent) {
			r.Because = append(explainTests(host.tested.sameKind()), r.Because...)
		}
		for _, sibling := range m.Outline.Nodes[parent].Children {
			if n := m.node(sibling); n.running && n.chosen.after(m.node(id).started) && sibling != id {
				r.Because = append(r.Because, n.chosen.decision())
			}
		}
		if host := m.node(parent); host.declined.after(m.node(id).started) && !host.declined.isEdge() {
			r.Because = append(r.Because, host.declined.ownDecision())
		}
		return r
	}
	return m.stateReason(Suspension, 0, "the game has suspended the whole brain")
}

// whyEnded explains how a node's last run ended, following results down so many
// branches at most.
func (m *Moment) whyEnded(node, branches int) Reason {
	n, info := m.node(node), &m.Outline.Nodes[node]
	status := n.ended.entry().status
	if status == brain.Aborted {
		return n.ended.reason(Result, m.name(node)+" was aborted", m.whyAborted(node)...)
	}
	var because []Reason
	if n.faulted.after(n.started) {
		because = append(because, n.faulted.reason(Fault, "it met a fault"+n.faulted.textSuffix()))
	}
	if n.tested.after(n.started) {
		because = append(because, explainTests(n.tested.sameKind())...)
	}
	if len(because) == 1 && len(info.Children) == 0 && because[0].Label == info.Name {
		return because[0]
	}
	// What its host has said of it since is no cause of its result.
	if n.declined.after(n.started) && !n.declined.after(n.ended) && !n.declined.isEdge() {
		because = append(because, n.declined.ownDecision())
	}
	if n.noted.after(n.started) {
		because = append(because, n.noted.notes()...)
	}
	// The children that ended as the node did are the ones that decided it.
	var decisive []int
	last := -1
	for _, child := range info.Children {
		if !m.finishedInHostRun(child) {
			continue
		}
		if last = child; status == brain.Failure && m.node(child).ended.entry().status == status {
			decisive = append(decisive, child)
		}
	}
	if len(decisive) == 0 && last >= 0 {
		decisive = []int{last}
	}
	decisive = decisive[max(0, len(decisive)-branches):]
	for _, child := range decisive {
		because = append(because, m.whyEnded(child, branches/len(decisive)))
	}
	if status == brain.Success {
		return n.ended.reason(Result, m.name(node)+" succeeded", because...)
	}
	return n.ended.reason(Result, m.name(node)+" failed", because...)
}

// whyAborted finds the outermost node that was aborted with this one, and explains
// the last record before the abort that could have made its host do that.
func (m *Moment) whyAborted(node int) []Reason {
	o, first := m.Outline, m.node(node).ended
	top := node
	for top > 0 {
		above := m.node(o.Nodes[top].Parent).ended
		if above.batch != first.batch || !above.after(first) || above.entry().status != brain.Aborted {
			break
		}
		top = o.Nodes[top].Parent
	}
	host := o.Nodes[top].Parent
	cause := first.findEarlier(func(e *entry) bool {
		id := int(e.node)
		switch e.kind {
		case brain.Chosen:
			from, _, edge, ok := edgeOf(o, *e)
			return ok && edge.To != 0 && (within(o, top, from) || within(o, from, top) || o.Nodes[top].Role.IsState()) ||
				id != top && o.Nodes[id].Parent == host
		case brain.Declined:
			return (id == host || id == top) && !isEdge(o, e)
		case brain.Tested:
			return id == host || id != top && o.Nodes[id].Parent == host
		case brain.Noted:
			return id == host
		case brain.Started, brain.Ended:
			return id != top && o.Nodes[id].Parent == host && e.status != brain.Aborted && !o.Nodes[id].Role.IsState()
		}
		return e.kind == brain.Sent
	})
	var reasons []Reason
	if cause.known() {
		reasons = m.explainAbortCause(cause, first, host)
	}
	switch {
	case len(reasons) > 0:
	case host < 0:
		reasons = append(reasons, first.reason(Order, "the brain was stopped"))
	case m.node(host).ended.batch == first.batch:
		reasons = append(reasons, m.node(host).ended.reason(Result, m.name(host)+" came to its end"))
	}
	return reasons
}

// explainAbortCause explains cause, the record that led host to abort a child.
func (m *Moment) explainAbortCause(cause, abort recordRef, host int) []Reason {
	switch e := cause.entry(); e.kind {
	case brain.Started:
		var tests []recordRef
		for at := cause; at != abort; at.i++ {
			if at.entry().kind == brain.Tested {
				tests = append(tests, at)
			}
		}
		return []Reason{cause.reason(Order, "it gave way to "+cause.name(), explainTests(tests)...)}
	case brain.Declined:
		if cause.node() == host {
			r := cause.ownDecision()
			r.Text = cause.name() + " cut it off: " + r.Text
			return []Reason{r}
		}
	case brain.Tested:
		return explainTests(cause.sameKind())
	case brain.Noted:
		return cause.notes()
	case brain.Sent:
		return []Reason{cause.reason(Event, "the event "+quote(e.label)+" was sent")}
	case brain.Ended:
		if m.node(cause.node()).ended == cause {
			return []Reason{m.whyEnded(cause.node(), maxListed)}
		}
		if tested := cause.findEarlier(func(*entry) bool { return true }); tested.known() && tested.entry().kind == brain.Tested {
			return explainTests(tested.sameKind())
		}
		return []Reason{cause.reason(Result, cause.name()+" ended in "+e.status.String())}
	}
	return []Reason{cause.decision()}
}
