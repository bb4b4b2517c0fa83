package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wits/wits/brain"
)

// narrator is an observer that prints what a brain does.
type narrator struct {
	c             *console
	json, verbose bool
	// onlyHints has it say nothing else, and say those on standard error.
	onlyHints bool
	begun     bool
	hinted    map[hintTopic]bool
	// started are the stubs that have started in this frame and are still running.
	started []int
	// declined are the transitions that have passed over the event being delivered.
	declined []brain.Record
}

func newNarrator(c *console) *narrator { return &narrator{c: c, hinted: map[hintTopic]bool{}} }

// happening is a line of the output.
type happening struct {
	Frame  int64    `json:"frame"`
	Time   float64  `json:"time"` // in seconds
	Kind   string   `json:"kind"`
	Path   string   `json:"path,omitempty"`
	Label  string   `json:"label,omitempty"`
	Status string   `json:"status,omitempty"`
	Text   string   `json:"text"`
	Active []string `json:"active,omitempty"`
}

// Observe prints a record if it is news.
func (n *narrator) Observe(r brain.Record) {
	hint := n.hint(r)
	if n.onlyHints {
		if hint.verb != "" {
			n.c.notef("hint: %s", hint.rest)
		}
		return
	}
	said := tell(r, n.verbose)
	switch r.Kind {
	case brain.Sent, brain.FrameStarted:
		n.declined = n.declined[:0]
	case brain.Declined:
		n.declined = append(n.declined, r)
	case brain.Dropped:
		said = say("drop", r.Label, whyDropped(r, n.declined))
	}
	n.say(r, said)
	if said.verb == "" || r.Kind != brain.Measured { // which has said it, with --verbose
		n.say(r, hint)
	}
}

func (n *narrator) say(r brain.Record, said phrase) {
	if said.verb == "" {
		return
	}
	if said.verb == "hint" && r.Kind != brain.Measured {
		r.Kind, r.Label = brain.Noted, "hint"
	}
	if !n.json {
		said.verb = fmt.Sprintf("%-7s", said.verb)
	}
	h := happening{Frame: r.Frame, Kind: r.Kind.String(), Label: r.Label, Text: said.verb + " " + said.rest}
	if !slices.Contains([]brain.Kind{brain.Written, brain.Sent, brain.Dropped}, r.Kind) {
		h.Path = r.Outline.Path(r.Node)
	}
	if r.Kind == brain.Ended || r.Kind == brain.Tested {
		h.Status = r.Status.String()
	}
	n.print(h, r.Time)
}

func (n *narrator) print(h happening, now time.Duration) {
	if h.Time = now.Seconds(); n.json {
		_, _ = n.c.Write(encode(h, ""))
		return
	}
	if !n.begun {
		n.begun = true
		n.c.printf("frame     time")
	}
	n.c.printf("%5d %7.3fs  %s", h.Frame, h.Time, h.Text)
}

// conclude prints how a run stands at its end.
func (n *narrator) conclude(p *player, status brain.Status) {
	o := p.mind.Definition().Outline()
	active := slices.DeleteFunc(p.mind.Active(), func(node int) bool { return o.Nodes[node].Role == brain.RoleGoal })
	h := happening{Frame: p.frame, Kind: "finished", Status: status.String(), Text: "the run ends with " + status.String()}
	var trails []string
	for i, node := range active {
		if i == len(active)-1 || o.Nodes[active[i+1]].Parent != node {
			h.Active, trails = append(h.Active, o.Path(node)), append(trails, trail(o, node))
		}
	}
	if status == brain.Running && trails != nil {
		h.Text = "the run ends in " + strings.Join(trails, " and ")
	}
	n.print(h, p.now)
}

// isState reports whether a node is one of a machine's states, or a history.
func isState(o *brain.Outline, node int) bool {
	return o.Nodes[node].Role.IsState() || o.Nodes[node].Role == brain.RoleHistory
}

// isTransition reports whether a record is the choice of an edge of its node or of one above.
func isTransition(r brain.Record) bool {
	for host := r.Node; r.Kind == brain.Chosen && host >= 0; host = r.Outline.Nodes[host].Parent {
		if slices.ContainsFunc(r.Outline.Nodes[host].Edges, func(e brain.Edge) bool { return e.Label == r.Label }) {
			return true
		}
	}
	return false
}

// trail is a node's path by the names alone, with none twice in a row.
func trail(o *brain.Outline, node int) string {
	labels := []string{o.Nodes[node].Label()}
	for node = o.Nodes[node].Parent; node >= 0; node = o.Nodes[node].Parent {
		if name := o.Nodes[node].Name; name != "" {
			labels = append(labels, name)
		}
	}
	slices.Reverse(labels)
	return strings.Join(slices.Compact(labels), "/")
}

var endings = map[brain.Status]string{brain.Success: "succeed", brain.Failure: "fail", brain.Aborted: "abort"}

type phrase struct{ verb, rest string }

// tell puts a record into words, of which there are none if it is not worth telling.
func tell(r brain.Record, verbose bool) phrase {
	switch r.Kind {
	case brain.Synced, brain.Present, brain.FrameStarted, brain.FrameEnded, brain.Faulted, brain.Overridden:
		return phrase{}
	case brain.Written:
		if r.Status != brain.Success {
			return say("clear", r.Label)
		}
		return say("set", r.Label+" = "+r.Text)
	case brain.Sent:
		return say("event", r.Label, r.Text)
	}
	node, name := &r.Outline.Nodes[r.Node], trail(r.Outline, r.Node)
	state, leaf := node.Role.IsState(), len(node.Children) == 0 && (node.Role == 0 || node.Role == brain.RoleStep)
	switch {
	case r.Kind == brain.Started && state:
		return say("enter", name)
	case r.Kind == brain.Ended && state:
		return say("exit", name)
	case r.Kind == brain.Started && (leaf || verbose):
		return say("start", name)
	case r.Kind == brain.Ended && (leaf || verbose || r.Node == 0 || node.Role == brain.RoleGoal):
		return say(endings[r.Status], name)
	case r.Kind == brain.Suspended && (leaf || verbose):
		return say("suspend", name)
	case r.Kind == brain.Resumed && (leaf || verbose):
		return say("resume", name)
	case isTransition(r):
		return say("go to", name, r.Label)
	case r.Kind == brain.Chosen && (node.Role == brain.RoleGoal || verbose):
		return say("choose", name, r.Text)
	case r.Kind == brain.Started && node.Role == brain.RoleOption:
		return say("choose", name)
	case verbose, r.Kind == brain.Declined && r.Status != 0: // an override
		return detail(r, name)
	}
	return phrase{}
}

func detail(r brain.Record, name string) phrase {
	switch r.Kind {
	case brain.Tested:
		return say("test", name, fmt.Sprintf("%s is %t", r.Label, r.Status == brain.Success))
	case brain.Held:
		return say("hold", name, "it waits for "+trail(r.Outline, r.Other))
	case brain.Declined:
		return say("skip", name, r.Label, r.Text)
	case brain.Scored:
		return say("score", name, r.Label, fmt.Sprintf("%.4g", r.Value))
	case brain.Measured:
		if r.Text == "" {
			r.Text = fmt.Sprintf("%.4g gives %.4g", r.Input, r.Value)
		}
		return say("measure", name, r.Label, r.Text)
	case brain.Taken:
		return say("take", name, r.Label)
	}
	return say("note", name, r.Label, r.Text)
}

func say(verb string, parts ...string) phrase {
	return phrase{verb, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")}
}
