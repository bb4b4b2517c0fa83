package build

import (
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/machine"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/tree"
)

// machine makes every state first, so that any can be named from anywhere.
func (b *builder) machine(n *tree.Node) erased.Behaviour {
	m := fsm.New(each(parts{b, n}, "states", b.newState)...)
	b.states[n] = m.Any()
	b.state(n)
	return m
}

func (b *builder) newState(n *tree.Node) *fsm.State[erased.Agent] {
	var s *fsm.State[erased.Agent]
	switch p, sort := (parts{b, n}), n.Fields.First("states", "regions", "final", "history"); {
	case sort == "states":
		s = hfsm.Group(n.Name, each(p, sort, b.newState)...)
	case sort == "regions":
		s = hfsm.Parallel(n.Name, each(p, sort, b.newState)...)
	case sort == "final" && p.choice(sort) == 1:
		s = hfsm.Failed[erased.Agent](n.Name)
	case sort == "final":
		s = hfsm.Final[erased.Agent](n.Name)
	case sort == "history" && p.choice(sort) == 1:
		s = hfsm.DeepHistory[erased.Agent](n.Name)
	case sort == "history":
		s = hfsm.History[erased.Agent](n.Name)
	default:
		s = fsm.NewState[erased.Agent](n.Name, nil)
	}
	(*machine.StateOf[erased.Agent])(s).Untyped().SetSource(n.Source())
	b.states[n] = s
	return s
}

// state gives a state its hooks, its behaviour and its transitions, and so on inwards.
func (b *builder) state(n *tree.Node) {
	s := b.states[n]
	for _, part := range n.Parts {
		switch part.Key {
		case "enter":
			s.OnEnter(b.effect(part))
		case "exit":
			s.OnExit(b.effect(part))
		case "do":
			s.Runs(b.behaviour(part))
		case "keep events":
			s.KeepEvents(tree.LiteralOr(part, ""))
		case "initial":
			b.transition(hfsm.Initial(s), part)
		case "transitions":
			b.transition(trigger(s, parts{b, part}), part)
		case "states", "regions":
			b.state(part)
		}
	}
}

func trigger(from *fsm.State[erased.Agent], p parts) *fsm.Transition[erased.Agent] {
	switch key := p.Fields.First("when", "on", "after"); {
	case key == "when":
		return from.When(p.Condition(key))
	case key == "on":
		return from.On(p.Texts(key)...)
	case key == "":
		return hfsm.Eventless(from)
	case p.Varies(key):
		return from.AfterFrom(p.Time(key))
	case p.part(key).Shape == keyword.Time:
		return from.After(p.Duration(key))
	}
	return [...]func() *fsm.Transition[erased.Agent]{from.OnSuccess, from.OnFailure, from.OnFinish}[p.choice("after")]()
}

func (b *builder) transition(t *fsm.Transition[erased.Agent], n *tree.Node) {
	p := parts{b, n}
	keyword.Given(p, "if", p.Condition, t.If)
	for _, target := range n.All("go to") {
		if target.State != nil {
			t.GoTo(b.states[target.State])
		}
	}
	for _, effect := range each(p, "do", b.effect) {
		t.Do(effect)
	}
	if keyword.Given(p, "interrupt", p.Child, t.Interrupt); p.Has("interrupt") && p.Flag("restart") {
		t.Restart()
	}
	if p.Flag("force") {
		t.Force()
	}
	if p.Flag("unpaused") {
		t.Unpaused()
	}
	if p.Flag("internal") {
		t.Internal()
	}
}
