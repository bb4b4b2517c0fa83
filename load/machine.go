package load

import (
	"slices"
	"strings"

	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
	"github.com/wits/wits/load/internal/syntax"
)

// state is a state that has been made, and whose keys are still to be read.
type state struct {
	*fsm.State[erased.Agent]
	name     *syntax.Node
	path     string
	fields   fields
	parent   *state
	children []*state
}

// stateIndex holds the states of a machine by each ending of their paths.
type stateIndex map[string][]*state

// machine makes every state first, so that any can be named from anywhere.
func (l *loader) machine(n *syntax.Node) erased.Behaviour {
	n, leave := l.follow(n)
	defer leave()
	root := &state{fields: l.fields(n, "a machine", "machine")}
	index := stateIndex{}
	m := fsm.New(l.makeStates(index, root, root.fields["states"])...)
	root.State = m.Any()
	l.machines = append(l.machines, index)
	l.fillState(root)
	l.machines = l.machines[:len(l.machines)-1]
	return m
}

func (l *loader) makeStates(index stateIndex, parent *state, n *syntax.Node) (made []*fsm.State[erased.Agent]) {
	for _, p := range l.named(n, "states") {
		leave := l.enter(p.Key.Pos, p.Key.Text)
		s := &state{name: p.Key, path: strings.TrimPrefix(parent.path+"/"+p.Key.Text, "/"), parent: parent, fields: fields{"do": p.Value}}
		if p.Value.Kind == syntax.Map || p.Value.Kind == syntax.Null {
			s.fields = l.fields(p.Value, "a state", "state")
		}
		ending := p.Key.Text
		for above := parent; ; above = above.parent {
			l.spend(p.Key.Pos, 1+len(ending)/64)
			if index[ending] = append(index[ending], s); above.parent == nil {
				break
			}
			ending = above.name.Text + "/" + ending
		}
		s.State = l.makeState(index, s)
		(*machine.StateOf[erased.Agent])(s.State).Untyped().SetSource(p.Key.Source())
		parent.children, made = append(parent.children, s), append(made, s.State)
		leave()
	}
	return made
}

func (l *loader) makeState(index stateIndex, s *state) *fsm.State[erased.Agent] {
	name, f := s.name.Text, s.fields
	switch l.oneKey(f, "a state", "states", "regions", "final", "history") {
	case "states":
		return hfsm.Group(name, l.makeStates(index, s, f["states"])...)
	case "regions":
		return hfsm.Parallel(name, l.makeStates(index, s, f["regions"])...)
	case "final":
		if l.word(f["final"], "success", "failure") == 1 {
			return hfsm.Failed[erased.Agent](name)
		}
		return hfsm.Final[erased.Agent](name)
	case "history":
		if l.word(f["history"], "shallow", "deep") == 1 {
			return hfsm.DeepHistory[erased.Agent](name)
		}
		return hfsm.History[erased.Agent](name)
	}
	return fsm.NewState[erased.Agent](name, nil)
}

// oneKey returns the first of the keys that is given, and reports any other.
func (l *loader) oneKey(f fields, what string, keys ...string) (first string) {
	for _, key := range keys {
		switch {
		case f[key] == nil:
		case first == "":
			first = key
		case key == "when" || first == "when":
			l.errorf(f["when"].Pos, "%s cannot have both %q and %q; to guard it, write \"if\" in place of \"when\"", what, first, key)
		default:
			l.errorf(f[key].Pos, "%s cannot have both %q and %q; remove one", what, first, key)
		}
	}
	return first
}

func (l *loader) fillState(s *state) {
	f := s.fields
	effectsOf(l, f["enter"], s.OnEnter)
	effectsOf(l, f["exit"], s.OnExit)
	given(f["do"], l.behaviour, s.Runs)
	if n := f["initial"]; n != nil {
		start := fields{"go to": n}
		if n.Kind == syntax.Map {
			start = l.fields(n, "an initial transition", "start")
		}
		t := hfsm.Initial(s.State)
		l.aim(t, s, start["go to"], s)
		effectsOf(l, start["do"], t.Do)
	}
	l.each(f["transitions"], func(n *syntax.Node) { l.transition(s, n) })
	for _, child := range s.children {
		l.nodes-- // it was counted when it was made
		leave := l.enter(child.name.Pos, child.name.Text)
		l.fillState(child)
		leave()
	}
}

func (l *loader) transition(from *state, n *syntax.Node) {
	n, leave := l.follow(n)
	defer leave()
	before := len(l.found.list)
	f := l.fields(n, "a transition", "transition")
	var t *fsm.Transition[erased.Agent]
	switch l.oneKey(f, "a transition", "when", "on", "after", "eventless") {
	case "when":
		t = from.When(l.condition(f["when"]))
	case "on":
		t = from.On(l.texts(f["on"])...)
	case "after":
		t = l.after(from, f["after"])
	default:
		if !l.flag(f["eventless"]) && n != nil && len(l.found.list) == before {
			l.errorf(n.Pos, "nothing makes the transition fire; give it \"when\", \"on\" or \"after\"")
		}
		t = hfsm.Eventless(from.State)
	}
	given(f["if"], l.condition, t.If)
	l.aim(t, from, f["go to"], from.parent)
	effectsOf(l, f["do"], t.Do)
	switch restart := l.flag(f["restart"]); {
	case f["interrupt"] != nil && restart:
		t.Interrupt(l.behaviour(f["interrupt"])).Restart()
	case f["interrupt"] != nil:
		t.Interrupt(l.behaviour(f["interrupt"]))
	case restart:
		l.errorf(f["restart"].Pos, "only an interruption can restart; add \"interrupt\", or remove \"restart\"")
	case f["go to"] == nil && f["do"] == nil && n != nil && len(l.found.list) == before:
		l.errorf(n.Pos, "the transition does nothing; give it \"go to\", \"do\" or \"interrupt\"")
	}
	if l.flag(f["force"]) {
		t.Force()
	}
	if l.flag(f["internal"]) {
		t.Internal()
	}
}

func (l *loader) after(from *state, n *syntax.Node) *fsm.Transition[erased.Agent] {
	n, leave := l.follow(n)
	defer leave()
	if n == nil || n.Kind != syntax.Scalar || strings.ContainsAny(n.Text, "$0123456789") || l.scope.find(n.Text) != nil {
		return from.After(l.duration(n))
	}
	return [...]func() *fsm.Transition[erased.Agent]{from.OnSuccess, from.OnFailure, from.OnFinish}[l.word(n, "success", "failure", "finish")]()
}

// aim gives a transition its targets. Of several states by one name, a child of near is meant.
func (l *loader) aim(t *fsm.Transition[erased.Agent], from *state, n *syntax.Node, near *state) {
	if near == nil {
		near = from
	}
	l.each(n, func(item *syntax.Node) {
		if target := l.stateNamed(l.machines[len(l.machines)-1:], item, near); target != nil {
			t.GoTo(target)
		}
	})
}

// enclosingState returns the state that n names in the nearest machine that has one, or nil.
func (l *loader) enclosingState(n *syntax.Node) *fsm.State[erased.Agent] {
	if l.loose && len(l.machines) == 0 {
		return nil
	}
	return l.stateNamed(l.machines, n, nil)
}

func (l *loader) stateNamed(machines []stateIndex, n *syntax.Node, near *state) *fsm.State[erased.Agent] {
	const unknown = "\x00"
	name := scalar(l, n, unknown)
	if name == unknown {
		return nil
	}
	for i := len(machines) - 1; i >= 0; i-- {
		found := machines[i][name]
		l.spend(n.Pos, len(found)/8)
		at := slices.IndexFunc(found, func(s *state) bool { return s.parent == near })
		if at < 0 {
			at = slices.IndexFunc(found, func(s *state) bool { return s.path == name || len(found) == 1 })
		}
		if at >= 0 {
			return found[at].State
		}
		if found != nil {
			l.errorf(n.Pos, "several states are called %q; say which, as in %q or %q", name, found[0].path, found[1].path)
			return nil
		}
	}
	var names []string
	for _, m := range machines {
		names = append(names, sortedKeys(m)...)
	}
	l.errorf(n.Pos, "no state %q in this machine; %s", name, l.suggest(name, names, "add it under \"states\""))
	return nil
}
