package btcpp

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

func composite(keyword string) func(use) *syntax.Node {
	return func(u use) *syntax.Node { return u.word(keyword, u.list(u.parts...)) }
}

func wrapper(keyword string) func(use) *syntax.Node {
	return func(u use) *syntax.Node { return u.word(keyword, u.parts[0]) }
}

func branching(keyword, first string) func(use) *syntax.Node {
	return func(u use) *syntax.Node {
		parts := append(slices.Clone(u.parts), always(u.Pos, false))
		return u.word(keyword, parts[0]).Put(first, parts[1]).Put("else", parts[2])
	}
}

// guardMark, set to "guard", makes a ReactiveSequence a [bt.Guard]. BehaviorTree.CPP skips it.
const guardMark = "_wits"

func (u use) reactiveSequence() *syntax.Node {
	if mark := u.given[guardMark]; mark != nil {
		if mark.value == "guard" && len(u.parts) == 2 {
			if test := asCondition(u.parts[0]); test != nil {
				return u.word("guard", test).Put("do", u.parts[1])
			}
		}
		u.in.errorf(mark.Pos, `%s="guard" needs two children, of which the first holds only conditions; remove it`, guardMark)
	}
	return u.word("reactive sequence", u.list(u.parts...))
}

// asCondition returns a translated behaviour as a condition, or nil if it is more than that.
func asCondition(n *syntax.Node) *syntax.Node {
	for _, pair := range [...][2]string{{"invert", "not"}, {"sequence", "all"}, {"selector", "any"}} {
		inner := n.Get(pair[0])
		if inner == nil {
			continue
		}
		parts := syntax.NewList(n.Pos, inner)
		if inner.Kind == syntax.List {
			parts.Items = slices.Clone(inner.Items)
		}
		for i, item := range parts.Items {
			if parts.Items[i] = asCondition(item); parts.Items[i] == nil {
				return nil
			}
		}
		if inner.Kind != syntax.List {
			parts = parts.Items[0]
		}
		return word(n.Pos, pair[1], parts)
	}
	if n.Get("check") == nil {
		return nil
	}
	test := word(n.Pos, "check", n.Get("check"))
	if with := n.Get("with"); with != nil {
		test.Put("with", with)
	}
	return test
}

// threshold reads a count of children, in which -1 is all of them, -2 all but one, and so on.
func (u use) threshold(otherwise int, names ...string) int {
	count, n := len(u.parts), otherwise
	given := slices.DeleteFunc(names, func(name string) bool { return u.given[name] == nil })
	if len(given) > 1 {
		u.in.errorf(u.given[given[1]].Pos, "%s is another name for %s; remove one", given[1], given[0])
	}
	if len(given) > 0 {
		if n = u.whole(given[0], otherwise, -count, count); n == 0 {
			u.in.errorf(u.given[given[0]].valueAt, "%s is 0, which is met before any child runs; give 1 to %d, or -1 for all", given[0], count)
			return 1
		}
	}
	if n < 0 {
		return count + n + 1
	}
	return n
}

func (u use) parallel() *syntax.Node {
	failures := 1
	if u.given["threshold"] != nil {
		failures = -1 // the oldest form fails only once success is out of reach
	}
	return u.word("parallel", u.list(u.parts...)).
		Put("succeed at", u.number(u.threshold(-1, "success_count", "success_threshold", "threshold"))).
		Put("fail at", u.number(u.threshold(failures, "failure_count", "failure_threshold")))
}

// parallelAll lets every child finish, and counts those that fail.
func (u use) parallelAll() *syntax.Node {
	const failed = "children_that_failed"
	text := func(text string) *syntax.Node { return syntax.NewScalar(u.Pos, text) }
	counting := u.list()
	for _, part := range u.parts {
		part.Implicit = true
		counting.Items = append(counting.Items, u.word("selector", u.list(part, u.word("set", text(failed)).Put("to", text("$("+failed+" + 1)")))))
	}
	verdict := u.word("check", text(failed+" < "+strconv.Itoa(u.threshold(1, "max_failures"))))
	return u.word("subtree", text("ParallelAll")).Put("variables", u.word(failed, u.number(0))).Put("do", u.list(u.word("parallel", counting), verdict))
}

func (u use) tryCatch() *syntax.Node {
	if a := u.given["catch_on_halt"]; u.in.flag(a, false) {
		u.in.errorf(a.Pos, "catch_on_halt is not supported, since nothing starts during an abort; clean up in the task's End")
	}
	last := len(u.parts) - 1
	return u.word("selector", u.list(u.word("sequence", u.list(u.parts[:last]...)), u.word("fail", u.parts[last])))
}

// loop translates a decorator with a count, or returns nil if that is -1.
func (u use) loop(keyword, port string) *syntax.Node {
	if k := u.constant(port); k != nil {
		count := k.reference(u.given[port].valueAt)
		count.Fixed = true
		return u.word(keyword, count).Put("do", u.parts[0])
	}
	if n := u.whole(port, 1, -1, maxCount); n >= 0 {
		return u.word(keyword, u.number(n)).Put("do", u.parts[0])
	}
	return nil
}

func (u use) repeat() *syntax.Node {
	if counted := u.loop("repeat", "num_cycles"); counted != nil {
		return counted
	}
	return u.word("invert", u.word("until failure", u.parts[0]))
}

func (u use) retry() *syntax.Node {
	if counted := u.loop("retry", "num_attempts"); counted != nil {
		return counted
	}
	return u.word("until success", u.parts[0])
}

// timeout translates a Timeout, for which 0 means no limit.
func (u use) timeout() *syntax.Node {
	const centuries = "9000000000000" // in milliseconds
	limit := u.milliseconds("msec")
	if k := u.constant("msec"); k != nil {
		limit.Text = "$((" + k.name + " == 0 ? " + centuries + " : " + k.name + ") * 1ms)"
	} else if limit.Text == "0ms" {
		return u.word("sequence", u.list(u.parts...))
	}
	return u.word("timeout", limit).Put("do", u.parts[0])
}

// delay gives Running in its first frame even for 0, as C++ does.
func (u use) delay() *syntax.Node {
	wait := u.milliseconds("delay_msec")
	if k := u.constant("delay_msec"); k != nil {
		wait.Text = "$(" + k.name + " == 0 ? " + leastDelay + " : " + k.name + " * 1ms)"
	} else if wait.Text == "0ms" {
		wait.Text = leastDelay
	}
	return u.word("delay", wait).Put("do", u.parts[0])
}

// leastDelay ends in the frame after the one that it begins in.
const leastDelay = "1ns"

// runOnce has no status for being skipped, so after its one run it gives the
// result that makes its parent go on to the next child.
func (u use) runOnce() *syntax.Node {
	once := u.word("once", u.parts[0])
	if !u.in.flag(u.given["then_skip"], true) {
		return once
	}
	once.Implicit = true
	firstTime := u.word("limit", u.number(1)).Put("do", always(u.Pos, true))
	if p := u.parent; p != nil && p.builtIn != nil && !p.allSkip {
		switch id := p.builtIn.id; {
		case strings.Contains(id, "Sequence"):
			return u.word("selector", u.list(once, u.word("invert", firstTime)))
		case strings.Contains(id, "Fallback"):
			return u.word("sequence", u.list(once, firstTime))
		}
	}
	u.in.errorf(u.Pos, `RunOnce can be skipped only under a sequence or a fallback that has another kind of child; give it then_skip="false"`)
	return once
}

// equal returns the condition that two ports have one value. A Switch compares loosely.
func (u use) equal(a, b string, loosely bool) *syntax.Node {
	if _, braced := keyIn(u.given[a]); !braced {
		a, b = b, a
	}
	if _, braced := keyIn(u.given[a]); braced {
		test := u.word("equal", u.variable(a)).Put("to", u.operand(b))
		if loosely {
			test.Put("loosely", syntax.NewScalar(u.Pos, "true"))
		}
		return test
	}
	x, notX := strconv.ParseFloat(u.given[a].trimmed(), 64)
	y, notY := strconv.ParseFloat(u.given[b].trimmed(), 64)
	return always(u.Pos, u.given[a].value == u.given[b].value || notX == nil && notY == nil && (x == y || loosely && math.Abs(x-y) <= 0x1p-23))
}

func (u use) cases() *syntax.Node {
	list, last := u.list(), len(u.parts)-1
	for i, part := range u.parts[:last] {
		list.Items = append(list.Items, u.word("when", u.equal("variable", "case_"+strconv.Itoa(i+1), true)).Put("do", part))
	}
	list.Items = append(list.Items, u.word("else", u.parts[last]))
	return u.word("switch", list)
}

func (u use) blackboardCheck() *syntax.Node {
	otherwise := always(u.Pos, false)
	switch a := u.given["return_on_mismatch"]; strings.ToUpper(a.trimmed()) {
	case "", "FAILURE":
	case "SUCCESS":
		otherwise = always(u.Pos, true)
	case "RUNNING":
		otherwise = u.word("keep running", always(u.Pos, true))
	default:
		u.in.errorf(a.valueAt, "return_on_mismatch is %s; write SUCCESS, FAILURE or RUNNING", syntax.Quote(a.value))
	}
	return u.word("switch", u.list(u.word("when", u.equal("value_A", "value_B", false)).Put("do", u.parts[0]), u.word("else", otherwise)))
}
