package btcpp

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

func param(n *brain.NodeInfo, name string) string {
	if i := slices.IndexFunc(n.Params, func(p brain.Param) bool { return p.Name == name }); i >= 0 {
		return n.Params[i].Value
	}
	return ""
}

// plain returns a node's child at a place, or nil unless that is of a kind and has no
// name, call or commit window that leaving it out of the XML would lose.
func (x *exporter) plain(n *brain.NodeInfo, place int, kind string) *brain.NodeInfo {
	if n == nil || place >= len(n.Children) {
		return nil
	}
	if child := &x.Nodes[n.Children[place]]; child.Kind == kind && syntax.CallOf(child) == nil && !child.Window && (child.Name == "" || kind == "condition") {
		return child
	}
	return nil
}

// builtIn writes a node of package bt as the nodes of BehaviorTree.CPP that do the same.
func (x *exporter) builtIn(n *brain.NodeInfo) *element {
	if e := x.idiom(n); e != nil {
		return e
	}
	host := func(tag string) *element { return newElement(tag, x.nodes(n.Children)...) }
	endless := func(children ...*element) *element { return newElement("Repeat", children...).with("num_cycles", "-1") }
	row := keyword.OfKind(n.Kind)
	switch n.Kind {
	case "reactive sequence", "guard":
		return reactiveSequence(x.nodes(n.Children)...)
	case "reactive selector":
		return x.reactiveSelector(n)
	case "memory sequence":
		return x.memorySequence(n)
	case "while do else":
		return whileDoElse(x.node(n.Children[0]), x.node(n.Children[1]), x.node(n.Children[2]))
	case "parallel":
		return host("Parallel").with("success_count", param(n, "successes")).with("failure_count", param(n, "failures"))
	case "switch":
		return x.cases(n)
	case "repeat":
		return host("Repeat").with("num_cycles", x.count(n, "times"))
	case "retry":
		return host("RetryUntilSuccessful").with("num_attempts", x.count(n, "attempts"))
	case "forever":
		return endless(host("ForceSuccess"))
	case "until failure":
		return newElement("Inverter", endless(x.nodes(n.Children)...))
	case "until success", "wait until":
		return host("RetryUntilSuccessful").with("num_attempts", "-1")
	case "timeout":
		return host("Timeout").with("msec", x.milliseconds(n, 1))
	case "delay":
		switch param(n, "duration") {
		case "0s":
			return host("Sequence")
		case leastDelay:
			return host("Delay").with("delay_msec", "0")
		}
		return host("Delay").with("delay_msec", x.milliseconds(n, 0))
	case "wait":
		return host("Sleep").with("msec", x.milliseconds(n, 0))
	case "once":
		return firstTime(x.node(n.Children[0]))
	case "once then skip":
		return x.refuse("a skip is not exported, since BehaviorTree.CPP leaves the nodes above one running; use a plain once, or keep the brain in Go or YAML")
	case "set":
		if value := param(n, "value"); n.Source != "" && isReference(value) {
			return x.refuse("%q is worked out as the brain runs, which XML can do only with a script; use an action of the game's", value)
		}
		return x.set(n.Writes, param(n, "key"), param(n, "value"))
	case "copy":
		return x.copy(n)
	case "clear":
		return x.clear(n.Writes, param(n, "key"))
	}
	if row != nil && row.XML == keyword.AsTag {
		return host(row.Tag)
	}
	paradigm := n.Edges != nil || slices.Contains([]string{"machine", "reasoner", "planner"}, n.Kind)
	if !paradigm && row == nil {
		return x.game(roleFor(len(n.Children)), n.Kind, x.fields(n), x.nodes(n.Children))
	}
	var near string
	if slices.Contains([]string{"skip if", "only while", "with hooks", "step through"}, n.Kind) { // which are read from XML
		near = " that always runs the same in BehaviorTree.CPP"
	}
	refused := x.refuse("XML has no equivalent of %q%s; register it under a name and use that from a file, or keep the brain in Go or YAML", n.Kind, near)
	if !paradigm {
		x.nodes(n.Children) // for their own mistakes
	}
	return refused
}

// idiom recognises the several nodes that an endless Repeat or a skipping RunOnce is
// read as, and writes them as that one node again. It returns nil for anything else.
func (x *exporter) idiom(n *brain.NodeInfo) *element {
	if loop := x.plain(n, 0, "until failure"); n.Kind == "invert" && loop != nil {
		return newElement("Repeat", x.nodes(loop.Children)...).with("num_cycles", "-1")
	}
	once, limit := x.plain(n, 0, "once"), x.plain(n, 1, "limit")
	if n.Kind == "selector" {
		limit = x.plain(x.plain(n, 1, "invert"), 0, "limit")
	}
	test := x.plain(limit, 0, "condition")
	if once == nil || test == nil || test.Name != "true" || len(n.Children) != 2 || param(limit, "runs") != "1" || n.Kind != "selector" && n.Kind != "sequence" {
		return nil
	}
	// The sibling changes no result, and decides what being skipped means.
	skipping := newElement("RunOnce", x.nodes(once.Children)...).with("then_skip", "true")
	if n.Kind == "selector" {
		return newElement("Sequence", skipping, newElement("AlwaysSuccess"))
	}
	return newElement("Fallback", skipping, newElement("AlwaysFailure"))
}

func (x *exporter) count(n *brain.NodeInfo, name string) string {
	if _, err := strconv.Atoi(param(n, name)); err != nil {
		x.refuse("the count is %s, and XML takes a fixed one; give a whole number", param(n, name))
	}
	return param(n, name)
}

func (x *exporter) milliseconds(n *brain.NodeInfo, least time.Duration) string {
	d, err := time.ParseDuration(param(n, "duration"))
	if err != nil {
		x.refuse("the %s is worked out as the brain runs, and is exported only if it is fixed; give a duration", n.Kind)
	} else if ms := d / time.Millisecond; d%time.Millisecond != 0 || ms < least || ms > maxCount {
		x.refuse("the %s is %s, and XML takes whole milliseconds from %d to %d; give such a time", n.Kind, param(n, "duration"), int64(least), maxCount)
	}
	return strconv.FormatInt(d.Milliseconds(), 10)
}

// typeOf returns the type of a node's one variable, or nil.
func (x *exporter) typeOf(variables []int) reflect.Type {
	if len(variables) != 1 {
		return nil
	}
	return x.Variables[variables[0]].Type
}

// cases writes a switch on one variable as a Switch, and any other with its tests as nodes.
func (x *exporter) cases(n *brain.NodeInfo) *element {
	var tests []int
	var bodies []*element
	for i, child := range n.Children {
		if i%2 == 0 && i+1 < len(n.Children) {
			tests = append(tests, child)
		} else {
			bodies = append(bodies, x.node(child))
		}
	}
	if len(bodies) == len(tests) {
		bodies = append(bodies, newElement("AlwaysFailure"))
	}
	var variable string
	var values []string
	for i, test := range tests {
		if name, value, ok := x.comparison(&x.Nodes[test]); ok && (i == 0 || name == variable) {
			variable, values = name, append(values, x.caseOf(&x.Nodes[test], value))
		}
	}
	switch {
	case len(tests) == 0:
		return newElement("Sequence", bodies...)
	case len(values) == len(tests):
		return switchOn(x.braced(variable), values, bodies)
	case len(tests) == 1:
		return whileDoElse(x.node(tests[0]), bodies[0], bodies[1])
	}
	return x.choice(x.nodes(tests), bodies)
}

// comparison reads a condition that [bt.Equals] or a file's "equal" made.
func (x *exporter) comparison(n *brain.NodeInfo) (variable, value string, ok bool) {
	if syntax.CallOf(n) != nil || len(n.Conditions) != 1 {
		return "", "", false
	}
	variable, value, ok = strings.Cut(n.Conditions[0], " == ")
	switch {
	case !ok || !x.among(n.Reads, variable):
		return "", "", false
	case strings.HasPrefix(value, "$") && x.among(n.Reads, value[1:]):
		return variable, x.braced(value[1:]), true
	case len(n.Reads) > 1 || x.Nodes[0].Source != "" && !isLiteral(value, x.Variables[n.Reads[0]].Type):
		return "", "", false
	}
	return variable, x.described(value, x.typeOf(n.Reads)), true
}

// isLiteral reports whether what follows == in a file's condition is a value of
// a type, and not the rest of an expression, in which text would be quoted.
func isLiteral(text string, of reflect.Type) bool {
	if of != nil && of.Kind() == reflect.String {
		return !strings.ContainsAny(text, `"'`+"`")
	}
	_, notNumber := strconv.ParseFloat(text, 64)
	_, notDuration := time.ParseDuration(text)
	return notNumber == nil || notDuration == nil || text == "true" || text == "false"
}

// condition writes a condition, and takes apart one that combines others.
func (x *exporter) condition(n *brain.NodeInfo) *element {
	if variable, value, ok := x.comparison(n); ok {
		return switchOn(x.braced(variable), []string{x.caseOf(n, value)}, []*element{newElement("AlwaysSuccess"), newElement("AlwaysFailure")})
	}
	// The outline lists the condition and its parts in postfix order, so they are put together on a stack.
	var operands []string
	var parts []*element
	calls := maps.Clone(syntax.OriginOf(n).Tests)
	for _, name := range n.Conditions {
		count, tag := combination(name, operands)
		e := newElement(tag, slices.Clone(parts[len(parts)-count:])...)
		if count == 0 {
			var call *syntax.Call
			if left := calls[name]; len(left) > 0 {
				call, calls[name] = left[0], left[1:]
			}
			e = x.test(n, name, call)
		} else if count > 1 {
			name = "(" + name + ")"
		}
		operands, parts = append(operands[:len(operands)-count], name), append(parts[:len(parts)-count], e)
	}
	if len(parts) != 1 {
		return x.refuse("the condition %q is made of others in a way that XML cannot follow; register it under a name, and use that from a file", n.Name)
	}
	return parts[0]
}

// combination returns how many of the last operands a name combines, and the node that does the same.
func combination(name string, operands []string) (count int, tag string) {
	if len(operands) > 0 && name == "not "+operands[len(operands)-1] {
		return 1, "Inverter"
	}
	for count, length := 1, 0; count <= len(operands) && length <= len(name); count++ {
		last := operands[len(operands)-count:]
		if length += len(last[0]); count > 1 && name == strings.Join(last, " and ") {
			return count, "Sequence"
		} else if count > 1 && name == strings.Join(last, " or ") {
			return count, "Fallback"
		}
	}
	return 0, ""
}

// test writes a condition that has no parts. Call is a file's use of it, or nil.
func (x *exporter) test(n *brain.NodeInfo, name string, call *syntax.Call) *element {
	if call != nil {
		return x.game(condition, call.Name, x.ports(n, call), nil)
	}
	variable, set := strings.CutSuffix(name, " is set")
	list, empty := strings.CutSuffix(name, " is empty")
	compared, _, _ := strings.Cut(name, " == ")
	switch {
	case name == "true":
		return newElement("AlwaysSuccess")
	case name == "false":
		return newElement("AlwaysFailure")
	case set && x.among(n.Reads, variable), empty && x.among(n.Reads, list), compared != name && x.among(n.Reads, compared),
		x.Nodes[0].Source != "" && strings.ContainsAny(name, "<>=!&|()[]"):
		return x.refuse("XML can test %q only with a script; register a condition for it, and use that as a leaf", name)
	}
	return x.game(condition, name, nil, nil)
}
