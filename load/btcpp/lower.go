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
	if row != nil && row.XML == keyword.AsTag {
		return host(row.Tag)
	}
	switch n.Kind {
	case "parallel":
		return host("Parallel").with("success_count", param(n, "successes")).with("failure_count", param(n, "failures"))
	case "switch":
		return x.cases(n)
	case "guard":
		if x.preempts(x.at) {
			return host("ReactiveSequence").with(guardMark, "guard")
		}
		return host("ReactiveSequence")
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
		return host("RunOnce").with("then_skip", "false")
	case "once then skip":
		return x.refuse("XML has no equivalent of a skip; remove it")
	case "set":
		if value := param(n, "value"); n.Source != "" && isReference(value) {
			return x.refuse("%q is worked out as the brain runs, which XML can do only with a script; use an action of the game's", value)
		}
		return x.set(param(n, "key"), x.stored(param(n, "value"), x.typeOf(n.Writes)))
	case "copy":
		return x.set(param(n, "to"), x.braced(param(n, "from")))
	case "clear":
		return newElement("UnsetBlackboard").with("key", x.key(param(n, "key")))
	}
	paradigm := n.Edges != nil || slices.Contains([]string{"machine", "reasoner", "planner"}, n.Kind)
	if !paradigm && row == nil {
		return x.game(roleFor(len(n.Children)), n.Kind, x.fields(n), x.nodes(n.Children))
	}
	refused := x.refuse("XML has no equivalent of %q; register it under a name and use that from a file, or keep the brain in Go or YAML", n.Kind)
	if !paradigm {
		x.nodes(n.Children) // for their own mistakes
	}
	return refused
}

// preempts reports whether a node is a guard that aborts a later branch before it starts its own.
func (x *exporter) preempts(id int) bool {
	return id > 0 && x.Nodes[id].Kind == "guard" && x.Nodes[x.Nodes[id].Parent].Kind == "reactive selector"
}

// idiom recognises the several nodes that an endless Repeat or a skipping RunOnce is
// read as, and writes them as that one node again. It returns nil for anything else.
func (x *exporter) idiom(n *brain.NodeInfo) *element {
	if loop := x.plain(n, 0, "until failure"); n.Kind == "invert" && loop != nil {
		return newElement("Repeat", x.nodes(loop.Children)...).with("num_cycles", "-1")
	}
	once, firstTime := x.plain(n, 0, "once"), x.plain(n, 1, "limit")
	if n.Kind == "selector" {
		firstTime = x.plain(x.plain(n, 1, "invert"), 0, "limit")
	}
	test := x.plain(firstTime, 0, "condition")
	if once == nil || test == nil || test.Name != "true" || len(n.Children) != 2 || param(firstTime, "runs") != "1" || n.Kind != "selector" && n.Kind != "sequence" {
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

func (x *exporter) set(name, value string) *element {
	return newElement("SetBlackboard").with("value", value).with("output_key", x.key(name))
}

// cases writes a switch on one variable as a Switch, and any other as a chain of WhileDoElse.
func (x *exporter) cases(n *brain.NodeInfo) *element {
	count, last := len(n.Children)/2, newElement("AlwaysFailure")
	var bodies []*element
	for i := range count {
		bodies = append(bodies, x.node(n.Children[2*i+1]))
	}
	if len(n.Children)%2 == 1 {
		last = x.node(n.Children[2*count])
	}
	var variable string
	var values []string
	for i := range count {
		if name, value, ok := x.comparison(&x.Nodes[n.Children[2*i]]); ok && (i == 0 || name == variable) {
			variable, values = name, append(values, value)
		}
	}
	if len(values) == count && count > 0 && count <= maxCases {
		return x.switchOn(variable, values, append(bodies, last))
	}
	for i := count - 1; i >= 0; i-- {
		last = newElement("WhileDoElse", x.node(n.Children[2*i]), bodies[i], last)
	}
	if count == 0 {
		return newElement("Sequence", last)
	}
	return last
}

// switchOn takes a body for each value, and then the default.
func (x *exporter) switchOn(variable string, values []string, bodies []*element) *element {
	if len(values) == 1 { // the smallest Switch has two cases
		values, bodies = append(values, values[0]), slices.Insert(bodies, 1, newElement("AlwaysFailure"))
	}
	e := newElement("Switch"+strconv.Itoa(len(values)), bodies...).with("variable", x.braced(variable))
	for i, value := range values {
		e.with("case_"+strconv.Itoa(i+1), value)
	}
	return e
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
		if x.preempts(n.Parent) && x.Nodes[n.Parent].Children[0] == x.at {
			return x.refuse("XML cannot guard with a comparison; use a Switch, or a ReactiveSequence")
		}
		return x.switchOn(variable, []string{value}, []*element{newElement("AlwaysSuccess"), newElement("AlwaysFailure")})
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
