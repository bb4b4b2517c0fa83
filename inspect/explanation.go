package inspect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
)

// Explanation says why a node is running in a frame, or why it is not.
type Explanation struct {
	Frame   int64  `json:"frame"`
	Node    int    `json:"node"`
	Path    string `json:"path"`
	Running bool   `json:"running"`
	// Text is the verdict, such as `"rod" is not running`.
	Text string `json:"text"`
	// Reasons lead from the root down to a node that is running. For one that is
	// not, the most telling comes first.
	Reasons []Reason `json:"reasons"`
}

// Reason is one thing that happened, and what brought that about.
type Reason struct {
	Cause Cause  `json:"cause"`
	Text  string `json:"text"`
	// Label names the edge, condition, measure or event, if there is one.
	Label string `json:"label,omitempty"`
	// Path is the node that it is about.
	Path string `json:"path"`
	// Frame and Time are when it happened, which may be before the recording starts.
	Frame   int64         `json:"frame"`
	Time    time.Duration `json:"time"`
	Because []Reason      `json:"because,omitempty"`
	// Record is what the brain reported, with its numbers. For a reason that
	// comes from the outline alone, its Kind is zero.
	Record brain.Record `json:"-"`
}

// Cause says what sort of thing a [Reason] is.
type Cause string

// The causes.
const (
	Transition Cause = "transition" // an edge that was taken, or was not
	Condition  Cause = "condition"  // an answer
	Choice     Cause = "choice"     // a host picked a node, or passed it over
	Score      Cause = "score"      // what an option or a goal was worth
	Measure    Cause = "measure"    // such as a consideration
	Window     Cause = "window"     // an open commit window
	Result     Cause = "result"     // how a run ended
	Order      Cause = "order"      // what its host is running instead
	Event      Cause = "event"      // one that was sent
	Suspension Cause = "suspension" // a host, or the game, has frozen a run
	Note       Cause = "note"       // a remark that a node made
	Fault      Cause = "fault"      // an error that a run met
	Override   Cause = "override"   // a result or an answer that is forced
)

// String returns the verdict, and beneath it a line for each reason, indented
// under what it explains. A reason from an earlier frame says which.
func (e Explanation) String() string {
	var b strings.Builder
	b.WriteString(e.Text + "\n")
	writeReasons(&b, e.Reasons, "  ", e.Frame)
	return b.String()
}

func writeReasons(b *strings.Builder, reasons []Reason, indent string, frame int64) {
	for _, r := range reasons {
		if b.WriteString(indent + r.Text); r.Frame != frame {
			fmt.Fprintf(b, " (frame %d, at %s)", r.Frame, clock(r.Time))
		}
		b.WriteByte('\n')
		writeReasons(b, r.Because, indent+"  ", r.Frame)
	}
}

// Doing returns the nodes that the brain is busy with and that have no such child, in
// order. A node is busy if it is running, or if it succeeded in this frame and is not
// a condition.
func (m *Moment) Doing() (nodes []int) {
	for id := range m.Outline.Nodes {
		if m.busy(id) && !slices.ContainsFunc(m.Outline.Nodes[id].Children, m.busy) {
			nodes = append(nodes, id)
		}
	}
	return nodes
}

func (m *Moment) busy(node int) bool {
	status, frame := m.Status(node)
	return status == brain.Running || status == brain.Success && frame == m.Frame && m.Outline.Nodes[node].Role != brain.RoleCondition
}

// Explain says why of everything that the brain is [Moment.Doing], and then why not
// of each alternative: the other children of the nodes that are busy.
func (m *Moment) Explain() (all []Explanation) {
	nodes := m.Doing()
	for id, n := range m.Outline.Nodes {
		// A condition's answer is among the reasons of the others.
		if !m.busy(id) && (id == 0 || m.busy(n.Parent) && n.Role != brain.RoleCondition) {
			nodes = append(nodes, id)
		}
	}
	for _, id := range nodes {
		all = append(all, m.Why(id))
	}
	return all
}

// String returns a heading, the path of each thing that the brain is doing, and
// the text of [Moment.Explain].
func (m *Moment) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "frame %d, at %s\n", m.Frame, clock(m.Time))
	all := m.Explain()
	for _, e := range all {
		if e.Running {
			fmt.Fprintf(&b, "in %q\n", e.Path)
		}
	}
	for _, e := range all {
		b.WriteString("\n" + e.String())
	}
	return b.String()
}
