package btcpp

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
)

// These composites are written with more than their nearest node, because that alone would
// be refused by BehaviorTree.CPP, or would make its calls in another order.

var tagName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// reactiveSequence returns one whose children BehaviorTree.CPP can look up by their tags, as it
// does under this node alone. Nor does it allow more than one AsyncSequence there.
func reactiveSequence(children ...*element) *element {
	for i, e := range children {
		switch id := e.exact("ID"); {
		case e.tag == "AsyncSequence":
			children[i] = newElement("Sequence", e)
		case id == nil || e.tag == subTree:
		case tagName.MatchString(id.value) && roleOf(newElement(id.value)) == "" && !strings.EqualFold(id.value, "root") && id.value != "BehaviorTree":
			e.tag = id.value
			e.attributes = slices.DeleteFunc(e.attributes, func(a attribute) bool { return a.name == "ID" })
		default:
			children[i] = newElement("Sequence", e)
		}
	}
	return newElement("ReactiveSequence", children...)
}

// whileDoElse puts a test under a Sequence if it may be stateful or counts skips, because
// a WhileDoElse does not reset its test while a branch runs.
func whileDoElse(test, do, otherwise *element) *element {
	if test.tag == action || test.tag == decorator || test.tag == control || slices.ContainsFunc(test.children, hasScripts) {
		test = newElement("Sequence", test)
	}
	return newElement("WhileDoElse", test, do, otherwise)
}

func code(format string, args ...any) *element {
	return newElement("Script").with("code", fmt.Sprintf(format, args...))
}

func check(format string, args ...any) *element {
	return newElement("ScriptCondition").with("code", fmt.Sprintf(format, args...))
}

func hasScripts(e *element) bool {
	return slices.ContainsFunc(scripts, func(name string) bool { return e.exact(name).trimmed() != "" })
}

// withScript gives a node a pre- or post-condition, or a new parent that has it if the node has scripts already.
func withScript(e *element, name, format string, args ...any) *element {
	if hasScripts(e) {
		e = newElement("Sequence", e)
	}
	return e.with(name, fmt.Sprintf(format, args...))
}

// private returns a key for the tree that is being written, which no variable has and no use remaps.
func (x *exporter) private(purpose string) string {
	taken := &x.privates
	if x.scope != nil {
		taken = &x.scope.privates
	}
	for {
		*taken++
		if name := "_" + purpose + strconv.Itoa(*taken); !x.names[name] {
			return name
		}
	}
}

var inXML = regexp.MustCompile(`(?i)\.xml:\d+:\d+$`)

// fromXML reports whether the node being written was read from XML, and so is to be as its author had it.
func (x *exporter) fromXML() bool { return inXML.MatchString(x.Nodes[x.at].Source) }

// memorySequence keeps its place in a key, since a SequenceWithMemory waits a tick after an instant child.
func (x *exporter) memorySequence(n *brain.NodeInfo) *element {
	children := x.nodes(n.Children)
	if x.fromXML() || len(children) == 1 {
		return newElement("SequenceWithMemory", children...)
	}
	done := x.private("done")
	for i, e := range children {
		if children[i] = withScript(e, "_onSuccess", "%s := %d", done, (i+1)%len(children)); i < len(children)-1 {
			children[i].with("_skipIf", fmt.Sprintf("%s > %d", done, i))
		}
	}
	return newElement("Sequence", slices.Insert(children, 0, firstTime(code("%s := 0", done)))...)
}

func firstTime(e *element) *element { return newElement("RunOnce", e).with("then_skip", "false") }

// reactiveSelector writes one whose guards abort a later branch before they start their own. A
// ReactiveFallback halts afterwards, so it takes two passes in such a tick. In the first, the guard
// notes its place and fails, and _while halts the rest. The Retry then goes on from that place,
// at once because its child was running. A failure of all the branches leaves the Retry as a success.
func (x *exporter) reactiveSelector(n *brain.NodeInfo) *element {
	children := x.nodes(n.Children)
	preempts := func(id int) bool { return x.Nodes[id].Kind == "guard" && id != n.Children[len(n.Children)-1] }
	if !slices.ContainsFunc(n.Children, preempts) {
		return newElement("ReactiveFallback", children...)
	}
	ran, busy, place, failed := x.private("ran"), x.private("busy"), x.private("place"), x.private("failed")
	for i, id := range n.Children {
		if guard := children[i]; preempts(id) && guard.tag == "ReactiveSequence" {
			x.checkNeverRefuses(x.Nodes[id].Children[1])
			pass := withScript(check("!%s", busy), "_onFailure", "%s := %d", place, i+1)
			guard.children = []*element{withScript(guard.children[0], "_skipIf", "%s == %d", place, i+1), newElement("Sequence", pass, guard.children[1])}
		}
		children[i] = withScript(children[i], "_while", "%s == 0 || !%s && %[1]s <= %[3]d", place, busy, i+1)
	}
	again := withScript(check("%s", failed), "_post", "%s := false", busy)
	passes := newElement("Fallback", withScript(newElement("ReactiveFallback", children...), "_onFailure", "%s := !%s || %s == 0", failed, busy, place), again)
	return newElement("Sequence", code("%s := false", ran), reactiveSequence(
		code("%s := %s; %[2]s := true; %s := 0; %s := false", busy, ran, place, failed),
		newElement("RetryUntilSuccessful", passes).with("num_attempts", "-1"),
	), check("!%s", failed))
}

// checkNeverRefuses refuses what can tell a guard that it would fail, and so keep that from aborting a later branch.
func (x *exporter) checkNeverRefuses(id int) {
	n := &x.Nodes[id]
	if n.Kind == "once" || n.Kind == "retry" && param(n, "attempts") == "0" || n.Kind == "fail" && x.onlyLooks(id) {
		x.refuseAt(id, "XML cannot say that the guard above leaves later branches alone when this %q would fail; write that guard as a reactive sequence", n.Kind)
	}
	for _, child := range n.Children {
		x.checkNeverRefuses(child)
	}
}

func (x *exporter) onlyLooks(id int) bool {
	n := &x.Nodes[id]
	return n.Kind == "condition" || len(n.Children) > 0 && !slices.ContainsFunc(n.Children, func(child int) bool { return !x.onlyLooks(child) })
}

// choice writes a switch of several tests. It notes the first that holds before it aborts
// anything, which a chain of WhileDoElse would not.
func (x *exporter) choice(tests, bodies []*element) *element {
	chosen, values := x.private("case"), make([]string, len(tests))
	for i, test := range tests {
		values[i] = "case " + strconv.Itoa(i+1)
		tests[i] = newElement("Sequence", test, code("%s := '%s'", chosen, values[i]))
	}
	return reactiveSequence(newElement("Fallback", append(tests, code("%s := 'none'", chosen))...), switchOn("{"+chosen+"}", values, bodies))
}

// switchOn takes a body for each value, and then the default.
func switchOn(variable string, values []string, bodies []*element) *element {
	switch {
	case len(values) == 1: // the smallest Switch has two cases
		values, bodies = []string{values[0], values[0]}, []*element{bodies[0], newElement("AlwaysFailure"), bodies[1]}
	case len(values) > maxCases:
		rest := switchOn(variable, values[maxCases:], bodies[maxCases:])
		values, bodies = values[:maxCases], append(bodies[:maxCases:maxCases], rest)
	}
	e := newElement("Switch"+strconv.Itoa(len(values)), bodies...).with("variable", variable)
	for i, value := range values {
		e.with("case_"+strconv.Itoa(i+1), value)
	}
	return e
}
