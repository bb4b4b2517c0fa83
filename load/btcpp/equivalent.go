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
// The first release wrote it in exports.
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
	names := []string{"success_count", "success_threshold", "threshold"}
	out := u.word("parallel", u.list(u.parts...)).
		Put("succeed at", u.number(u.threshold(-1, slices.Clone(names)...))).
		Put("fail at", u.number(u.threshold(failures, "failure_count", "failure_threshold")))
	positive := func(name string) bool { return strings.IndexAny(u.given[name].trimmed(), "+0123456789") == 0 }
	if u.in.project.skips && !slices.ContainsFunc(names, positive) {
		out.Put("skips succeed", syntax.NewScalar(u.Pos, "true"))
	}
	return out
}

// parallelAll lets every child finish, and counts those that fail.
func (u use) parallelAll() *syntax.Node {
	const failed, finished = "children_that_failed", "children_that_finished"
	text := func(text string) *syntax.Node { return syntax.NewScalar(u.Pos, text) }
	count := func(name string) *syntax.Node { return u.word("set", text(name)).Put("to", text("$("+name+" + 1)")) }
	counting, variables := u.list(), u.word(failed, u.number(0))
	for _, part := range u.parts {
		if part.Implicit = true; u.in.project.skips {
			part = u.word("succeed", u.word("with hooks", part).Put("on failure", count(failed)).Put("on finish", count(finished)))
		} else {
			part = u.word("selector", u.list(part, count(failed)))
		}
		counting.Items = append(counting.Items, part)
	}
	verdict := u.word("check", text(failed+" < "+strconv.Itoa(u.threshold(1, "max_failures"))))
	body := u.list(u.word("parallel", counting), verdict)
	if u.in.project.skips {
		variables.Put(finished, u.number(0))
		body = branch(u.Pos, body.Items[0], u.word("skip if", text(finished+" == 0")).Put("do", verdict), always(u.Pos, false))
	}
	return u.word("subtree", text("ParallelAll")).Put("variables", variables).Put("do", body)
}

func (u use) tryCatch() *syntax.Node {
	if a := u.given["catch_on_halt"]; u.in.flag(a, false) {
		u.in.errorf(a.Pos, "catch_on_halt is not supported, since nothing starts during an abort; clean up in the task's End, or in _onHalted")
	}
	last := len(u.parts) - 1
	if u.in.project.skips { // a skip of what is tried is passed up, and one of the catch is not
		catch := u.word("selector", u.list(u.word("fail", u.parts[last]), always(u.Pos, false)))
		return branch(u.Pos, u.word("sequence", u.list(u.parts[:last]...)), always(u.Pos, true), catch)
	}
	return u.word("selector", u.list(u.word("sequence", u.list(u.parts[:last]...)), u.word("fail", u.parts[last])))
}

// runOnce is skipped after its one run. Where nothing else can skip, it gives the result
// that makes its parent go on instead: those are the nodes that older saves have.
func (u use) runOnce() *syntax.Node {
	once := u.word("once", u.parts[0])
	switch {
	case !u.in.flag(u.given["then_skip"], true):
		return once
	case u.in.project.skips:
		return once.Put("then skip", syntax.NewScalar(u.Pos, "true"))
	}
	once.Implicit = true
	firstTime := u.word("limit", u.number(1)).Put("do", always(u.Pos, true))
	if strings.Contains(u.parent.builtIn.id, "Sequence") {
		return u.word("selector", u.list(once, u.word("invert", firstTime)))
	}
	return u.word("sequence", u.list(once, firstTime))
}

// needsSkips reports whether a node may be skipped in a way that only a real skip can stand for.
func (t *tree) needsSkips(n, parent node) bool {
	isOnce := func(e *element) bool { return t.classify(e).is("RunOnce") }
	switch {
	case n.exact("_skipIf").trimmed() != "" || n.exact("_while").trimmed() != "":
		return true
	case !n.is("RunOnce"):
		return n.builtIn != nil && slices.ContainsFunc([]string{"else", "if_empty", "return_on_mismatch"}, func(port string) bool { return strings.EqualFold(n.get(port).trimmed(), "SKIPPED") })
	}
	if skips, err := strconv.ParseBool(strings.ToLower(n.get("then_skip").trimmed())); err == nil && !skips {
		return false
	}
	return !slices.ContainsFunc([]string{"Sequence", "ReactiveSequence", "SequenceWithMemory", "SequenceStar", "Fallback", "ReactiveFallback"}, parent.is) ||
		!slices.ContainsFunc(parent.children, func(e *element) bool { return !isOnce(e) }) ||
		hasScripts(n.element)
}

// equal returns the condition that two ports have one value. A Switch compares loosely.
func (u use) equal(a, b string, loosely bool) *syntax.Node {
	if _, braced := keyIn(u.given[a]); !braced {
		a, b = b, a
	}
	if _, braced := keyIn(u.given[a]); braced {
		test := u.word("equal", u.variable(a)).Put("to", u.operand(b, u.key(a)))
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
	otherwise := giving(u.Pos, u.status("return_on_mismatch", "FAILURE"))
	return u.word("switch", u.list(u.word("when", u.equal("value_A", "value_B", false)).Put("do", u.parts[0]), u.word("else", otherwise)))
}
