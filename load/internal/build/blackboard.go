package build

import (
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/tree"
)

// blackboard builds "set", "push" or "send", whose node depends on where its value comes from.
func (b *builder) blackboard(n *tree.Node) erased.Behaviour {
	switch p, word := (parts{b, n}), n.Word.Name(); {
	case n.Computed != nil:
		return instant(word, b.effect(n), n.Params)
	case word == "set" && n.From != nil:
		return bt.Copy[erased.Agent](p.Variable(word).Declared, keyOf(n.From).Declared)
	case word == "set":
		v := n.Part(word).Variable
		return v.Type().Set(v.Key(), n.Literal)
	case word == "push":
		return bt.Push[erased.Agent](p.Variable("onto").Stack(), keyOf(n.From).Declared)
	case word == "send" && n.From != nil:
		return bt.SendValue[erased.Agent](p.Text(word), keyOf(n.From).Declared)
	case word == "send":
		return bt.Send[erased.Agent](p.Text(word))
	}
	return placeholder() // a machine, a reasoner or a planner with nothing under it
}

// effect builds a hook, or an effect of a transition.
func (b *builder) effect(n *tree.Node) func(*erased.Context) {
	if n.Kind == tree.Call && n.Entry.Described == nil {
		return n.Entry.Effect(*n.Arguments)
	}
	if n.Kind != tree.Keyword || n.Failed {
		return func(*erased.Context) {}
	}
	p, word := parts{b, n}, n.Word.Name()
	switch {
	case word == "set":
		return n.Computed.Set(n.Part(word).Variable.Key())
	case word == "push":
		return n.Computed.Push(n.Part("onto").Variable.Key())
	case word == "clear":
		key := p.Variable(word)
		return func(c *erased.Context) { key.Write(run.Of(c), value.Ref{}) }
	case n.Computed != nil:
		return n.Computed.Send(p.Text(word))
	}
	event := p.Text(word)
	return func(c *erased.Context) { c.Send(event) }
}
