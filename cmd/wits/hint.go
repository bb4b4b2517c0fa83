package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
)

// hintTopic is what a hint is about. The same one tends to come in every frame.
type hintTopic struct{ source, name string }

// hint returns what a record suggests is wrong with the brain or with its stubs, the first time that it does.
func (n *narrator) hint(r brain.Record) phrase {
	topic, said := hintTopic{}, phrase{}
	switch {
	case r.Kind == brain.FrameStarted:
		n.started = n.started[:0]
	case r.Kind == brain.Started && isUntimedStub(&r.Outline.Nodes[r.Node]):
		n.started = append(n.started, r.Node)
	case r.Kind == brain.Ended:
		n.started = slices.DeleteFunc(n.started, func(node int) bool { return node == r.Node })
		i := slices.IndexFunc(n.started, func(stub int) bool { return r.Status == brain.Aborted && preempts(r.Outline, stub, r.Node) })
		if i >= 0 {
			topic.name = callee(&r.Outline.Nodes[n.started[i]])
			said = say("hint", fmt.Sprintf(`the stub %q takes two frames, and so has aborted what comes after it; if the game's is instant, add "actions: {%s: instant}" to the scenario`, topic.name, topic.name))
		}
	case r.Kind == brain.Measured && r.Text != "" && r.Outline.Nodes[r.Node].Role == brain.RoleOption:
		topic = hintTopic{r.Outline.Path(r.Node), r.Label}
		said = say("hint", trail(r.Outline, r.Node), r.Label, r.Text)
	}
	if said.verb == "" || n.hinted[topic] {
		return phrase{}
	}
	n.hinted[topic] = true
	return said
}

func param(n *brain.NodeInfo, name string) (string, bool) {
	if i := slices.IndexFunc(n.Params, func(p brain.Param) bool { return p.Name == name }); i >= 0 {
		return n.Params[i].Value, true
	}
	return "", false
}

func isUntimedStub(n *brain.NodeInfo) bool {
	_, timed := param(n, "takes")
	return n.Kind == "action" && !timed
}

// callee returns the name that the game has for an action.
func callee(n *brain.NodeInfo) string {
	if name, renamed := param(n, "run"); renamed {
		return name
	}
	return n.Name
}

// preempts reports whether a stub comes before another node in a reactive sequence.
func preempts(o *brain.Outline, stub, node int) bool {
	parent := o.Nodes[node].Parent
	return parent >= 0 && parent < stub && stub < node && o.Nodes[parent].Kind == "reactive sequence"
}

// whyDropped says why nobody took an event, given what was passed over while it was delivered.
func whyDropped(r brain.Record, declined []brain.Record) string {
	var reasons []string
	for _, d := range declined {
		o := d.Outline
		switch state := trail(o, d.Other); {
		case !strings.HasPrefix(d.Label, "on "):
		case !strings.Contains(d.Text, "suspended"):
			reasons = append(reasons, fmt.Sprintf("the transition %s of %q was not taken: %s", d.Label, state, d.Text))
		case !isState(o, d.Node):
			reasons = append(reasons, fmt.Sprintf(`%q is already interrupted; with "force: true", a new reaction would take the place of the one that is running`, state))
		default:
			reasons = append(reasons, fmt.Sprintf(`%q is already interrupted; with "force: true", the transition would be taken even so`, state))
		}
	}
	if reasons == nil && strings.HasPrefix(r.Text, "what listens") {
		return r.Text
	} else if reasons == nil {
		return strings.TrimSuffix("nothing is listening; "+r.Text, "; ")
	}
	return strings.Join(slices.Compact(reasons), "; ")
}
