package build

import (
	"cmp"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/tree"
)

// blackboard builds a keyword that is also an effect, and whose node depends on where its value comes from.
func (b *builder) blackboard(n *tree.Node) erased.Behaviour {
	switch p, word := (parts{b, n}), n.Word.Name(); {
	case word == "cancel send", word == "send" && p.Has("after"):
		params := n.Params
		if params == nil {
			params = []brain.Param{{Name: "event", Value: p.Text(word)}}
		}
		if p.Has("after") {
			params = append(slices.Clip(params), brain.Param{Name: "after", Value: cmp.Or(p.part("after").Shown, p.Duration("after").String())})
		}
		return instant(word, b.effect(n), params)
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
	switch word {
	case "set":
		return n.Computed.Set(n.Part(word).Variable.Key())
	case "push":
		return n.Computed.Push(n.Part("onto").Variable.Key())
	case "clear":
		key := p.Variable(word)
		return func(c *erased.Context) { key.Write(run.Of(c), value.Ref{}) }
	}
	event := p.Text(word)
	send := func(c *erased.Context, value any) { c.SendValue(event, value) }
	if p.Has("after") {
		delay := reader[time.Duration](b, n.Part("after"))
		send = func(c *erased.Context, value any) {
			c.SendAfter(time.Duration(delay(c)), brain.Event{Name: event, Value: value})
		}
	}
	switch {
	case word == "cancel send":
		return func(c *erased.Context) { c.CancelSend(event) }
	case n.Computed != nil:
		return n.Computed.Send(send)
	}
	return func(c *erased.Context) { send(c, nil) }
}
