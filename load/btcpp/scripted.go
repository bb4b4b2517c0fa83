package btcpp

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wits/wits/load/internal/syntax"
)

// script is an attribute that has been parsed.
type script struct {
	*attribute
	in         *tree
	statements []*term
}

// script parses an attribute, and ties its names to keys. After a mistake it has no statements.
func (t *tree) script(a *attribute) script {
	s := script{attribute: a, in: t}
	if bracedKey(a) {
		t.errorf(a.valueAt, "the script is in a key, and scripts are compiled as the file loads; write it here, with no braces")
		return s
	}
	if t.project.broken {
		return s
	}
	var err *scriptError
	s.statements, err = parseScript(a.value)
	s.report(err)
	var tie func(*term)
	tie = func(e *term) {
		t.project.spend(a.valueAt, 1+e.height/16) // finding a term's kind takes longer the higher it is
		if e.op == aName {
			e.key = t.key(e.text, s.at(e.offset))
			e.key.entry().scripted, e.key.entry().computed = true, true
		}
		for _, arg := range e.args {
			tie(arg)
		}
	}
	for _, e := range s.statements {
		tie(e)
	}
	return s
}

// at returns the place of an offset in the script. An entity before it puts that a little early.
func (s script) at(offset int) syntax.Pos {
	at, before := s.valueAt, s.value[:offset]
	if last := strings.LastIndexByte(before, '\n'); last >= 0 {
		at.Line, at.Column, before = at.Line+strings.Count(before, "\n"), 1, before[last+1:]
	}
	at.Column += utf8.RuneCountInString(before)
	return at
}

func (s script) report(err *scriptError) {
	if err != nil {
		s.in.errorf(s.at(err.offset), "in the script %s: %s", syntax.Quote(s.value), err.problem)
	}
}

// later returns a node that is written once every key has its kind.
func (s script) later(e *term, want kind, write func(*speller) *syntax.Node) *syntax.Node {
	p, n := s.in.project, syntax.NewScalar(s.valueAt, "false")
	p.statements = append(p.statements, statement{e, want})
	p.pending = append(p.pending, func() {
		sp := &speller{in: s.in}
		*n = *write(sp)
		s.report(sp.err)
	})
	return n
}

// effects translates statements that assign. Each is both an effect and a behaviour.
func (s script) effects(statements []*term) (list []*syntax.Node) {
	for _, e := range statements {
		at := s.at(e.offset)
		switch {
		case e.assigns():
			k := e.args[0].key
			k.assigned, k.entry().written = true, true
			to := s.later(e, unknown, func(sp *speller) *syntax.Node {
				if from := e.args[1]; k.entry().queue && from.op == aQuotation {
					return items(at, from.text, k.entry().kind)
				}
				return sp.value(at, e)
			})
			list = append(list, word(at, "set", syntax.NewScalar(at, k.name)).Put("to", to))
		case hasAssignment(e):
			s.report(&scriptError{e.offset, "an assignment inside another operation is not supported; assign the whole, as in x := test ? 1 : x"})
		default:
			s.in.warnf(at, "this part of the script %s assigns nothing, so it has no effect; assign with :=, or test in a ScriptCondition", syntax.Quote(s.value))
		}
	}
	return list
}

func hasAssignment(e *term) bool { return e.assigns() || slices.ContainsFunc(e.args, hasAssignment) }

// condition translates the last statement, or its opposite, as a condition.
func (s script) condition(negated bool) *syntax.Node {
	if s.statements == nil {
		return syntax.NewScalar(s.valueAt, "false")
	}
	e := s.statements[len(s.statements)-1]
	if negated {
		e = &term{op: "!", args: []*term{e}, offset: e.offset}
	}
	return s.later(e, truth, func(sp *speller) *syntax.Node { return syntax.NewScalar(s.valueAt, sp.as(truth, e).text) })
}

// test translates a script that can only be a condition.
func (t *tree) test(a *attribute, negated bool) *syntax.Node {
	s := t.script(a)
	if len(s.statements) > 1 {
		s.report(&scriptError{s.statements[1].offset, "a condition has one statement here; join tests with &&, and put assignments in a Script before the node"})
	}
	return s.condition(negated)
}

// steps returns behaviours as one.
func steps(at syntax.Pos, list ...*syntax.Node) *syntax.Node {
	switch len(list) {
	case 0:
		return always(at, true)
	case 1:
		return list[0]
	}
	return word(at, "sequence", syntax.NewList(at, list...))
}

func (u use) script() *syntax.Node {
	if a := u.given["code"]; a.trimmed() == "" { // as Groot saves one that nobody has filled in
		u.in.warnf(a.Pos, "the script is empty, so the node only succeeds; write one, or remove the node")
		return always(u.Pos, true)
	}
	s := u.in.script(u.given["code"])
	return steps(u.Pos, s.effects(s.statements)...)
}

func (u use) scriptCondition() *syntax.Node {
	s := u.in.script(u.given["code"])
	return steps(u.Pos, append(s.effects(s.statements[:max(len(s.statements)-1, 0)]), u.word("check", s.condition(false)))...)
}

// status reads a port that gives one, in capitals.
func (u use) status(port, otherwise string) string {
	a := u.given[port]
	status := strings.ToUpper(a.trimmed())
	if status != "" && !slices.Contains([]string{"SUCCESS", "FAILURE", "RUNNING", "SKIPPED"}, status) {
		u.in.errorf(a.valueAt, "%s is %s; write SUCCESS, FAILURE, RUNNING or SKIPPED", port, syntax.Quote(a.value))
	} else if status != "" {
		return status
	}
	return otherwise
}

// giving returns a behaviour that gives a status in every frame.
func giving(at syntax.Pos, status string) *syntax.Node {
	switch status {
	case "RUNNING":
		return word(at, "keep running", always(at, true))
	case "SKIPPED":
		return word(at, "skip if", syntax.NewScalar(at, "true")).Put("do", always(at, true))
	}
	return always(at, status == "SUCCESS")
}

func branch(at syntax.Pos, test, then, otherwise *syntax.Node) *syntax.Node {
	return word(at, "if", test).Put("then", then).Put("else", otherwise)
}

func (u use) precondition() *syntax.Node {
	status := u.status("else", "FAILURE")
	switch test := u.in.test(u.given["if"], status == "SKIPPED"); status {
	case "SKIPPED":
		return u.word("skip if", test).Put("do", u.parts[0])
	case "RUNNING":
		return branch(u.Pos, u.word("wait until", test), u.parts[0], always(u.Pos, false))
	default:
		return branch(u.Pos, u.word("check", test), u.parts[0], giving(u.Pos, status))
	}
}

// scripts are the attributes that any node can have.
var scripts = []string{"_skipIf", "_failureIf", "_successIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"}

// surround puts a translated node inside its pre- and post-conditions. A result that a
// precondition forces has its hooks, and a halt by _while has _onHalted.
func (t *tree) surround(e *element, out *syntax.Node) *syntax.Node {
	given := func(name string) *attribute {
		if a := e.exact(name); a.trimmed() != "" {
			return a
		}
		return nil
	}
	var hooks *syntax.Node
	hook := func(name, key string) {
		if a := given(name); a != nil {
			s := t.script(a)
			if effects := s.effects(s.statements); effects != nil {
				if out != hooks {
					hooks = word(e.Pos, "with hooks", out)
				}
				out = hooks.Put(key, syntax.NewList(a.valueAt, effects...))
			}
		}
	}
	hook("_onHalted", "on abort")
	if a := given("_while"); a != nil {
		out = word(a.Pos, "only while", t.test(a, false)).Put("do", out)
	}
	if a := given("_skipIf"); a != nil {
		out = word(a.Pos, "skip if", t.test(a, false)).Put("do", out)
	}
	for _, name := range [...]string{"_successIf", "_failureIf"} {
		if a := given(name); a != nil {
			out = branch(a.Pos, word(a.Pos, "check", t.test(a, false)), always(a.Pos, name == "_successIf"), out)
		}
	}
	hook("_onSuccess", "on success")
	hook("_onFailure", "on failure")
	hook("_post", "on finish")
	return out
}

var enumerator = regexp.MustCompile(`^[A-Z][A-Z0-9_]+$`)

// finishScripts writes every script, now that all the uses of each key are known.
func (p *project) finishScripts() {
	p.infer()
	for _, write := range p.pending {
		write()
	}
	for _, t := range p.order {
		for _, k := range t.keys.list {
			if e := k.entry(); e.scripted && !e.written && enumerator.MatchString(k.name) {
				p.warn(&t.warnings, syntax.Warning{At: k.at, Unless: k.name,
					Text: k.name + " is read as a key, which nothing here sets; if it is a value of an enumeration, write its number, or '" + k.name + "' where only its name matters"})
			}
		}
	}
}
