package debugger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

const maxLogEntries = 200

// logEntry is a line of the Log panel: an event, what a machine did, a fault or a reload.
type logEntry struct {
	Frame int64  `json:"frame"`
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	// Until is the last frame of a fault that came again in each frame after its first.
	Until int64 `json:"until,omitempty"`
}

// logCollector collects the log entries in a range of frames.
type logCollector struct {
	from, to int64
	outline  *brain.Outline
	entries  []logEntry
	total    int // with those that have been dropped from entries
}

func (n *logCollector) Observe(r brain.Record) {
	reloaded := r.Kind == brain.Synced && n.outline != nil && n.outline != r.Outline
	if n.outline = r.Outline; r.Frame < n.from || r.Frame > n.to {
		return
	}
	nodes := r.Outline.Nodes
	item := logEntry{Frame: r.Frame}
	switch {
	case reloaded:
		item.Kind, item.Text = "reload", "a new definition"
	case r.Kind == brain.Sent && r.Text != "":
		item.Kind, item.Text = "event", r.Label+" = "+r.Text
	case r.Kind == brain.Sent:
		item.Kind, item.Text = "event", r.Label
	case r.Kind == brain.Dropped:
		item.Kind, item.Text = "dropped", strings.TrimSuffix("nobody took "+r.Label+"; "+r.Text, "; ")
	case r.Kind == brain.Faulted:
		item.Kind, item.Text = "fault", nodes[r.Node].Label()+": "+r.Text
	case r.Kind == brain.Chosen:
		item.Kind, item.Text = edgeTaken(r)
		item.Text = strings.TrimSuffix(item.Text+", "+r.Label, ", ")
	}
	if item.Kind == "" {
		return
	}
	if r.Kind == brain.Faulted {
		// A lasting fault would push all else out, and its own beginning too.
		for i, e := range slices.Backward(n.entries) {
			if e.Kind == item.Kind && e.Text == item.Text && max(e.Frame, e.Until) == r.Frame-1 {
				n.entries[i].Until = r.Frame
				return
			}
		}
	}
	if n.total++; len(n.entries) == 2*maxLogEntries {
		n.entries = slices.Delete(n.entries, 0, maxLogEntries)
	}
	n.entries = append(n.entries, item)
}

// edgeTaken returns the kind and the text of a Chosen's entry. The kind is empty
// if the choice was not a machine's.
func edgeTaken(r brain.Record) (kind, text string) {
	nodes := r.Outline.Nodes
	from, to := nodes[r.Other].Label(), nodes[r.Node].Label()
	if inChart(&nodes[r.Node]) {
		kind, text = "transition", from+" → "+to
	}
	for host := r.Node; host >= 0; host = nodes[host].Parent {
		for _, e := range nodes[host].Edges {
			source := cmp.Or(int(e.From), host)
			switch {
			case e.Label != r.Label || source != r.Other:
			case e.To == 0 && source == r.Node:
				return "handler", to
			case int(e.To) == r.Node && kind == "":
				return "reaction", to + " interrupts " + from
			}
		}
	}
	return kind, text
}
