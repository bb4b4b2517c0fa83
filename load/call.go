package load

import (
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/syntax"
)

// called returns what host makes of the children, with a [syntax.Call] on its node.
func (l *loader) called(name string, with *syntax.Node, args arguments, children []erased.Behaviour, host func([]erased.Behaviour) erased.Behaviour) erased.Behaviour {
	params := l.asWritten(with, args)
	if children == nil {
		host = itsOwn(host(nil))
	}
	return erased.BuildFunc(func(b *erased.Builder) erased.Node {
		// The host may put the children anywhere beneath it, so each notes where it lands.
		call := &syntax.Call{Name: name, Params: params}
		var noting []erased.Behaviour
		for i, child := range children {
			call.Children = append(call.Children, 0)
			noting = append(noting, erased.BuildFunc(func(b *erased.Builder) erased.Node {
				call.Children[i] = brain.Child(run.DraftOf(b).Node)
				return b.Inline(child)
			}))
		}
		n := b.Inline(host(noting))
		run.DraftOf(b).Self().Call = call
		return n
	})
}

// itsOwn is a host that has no use for children.
func itsOwn(behaviour erased.Behaviour) func([]erased.Behaviour) erased.Behaviour {
	return func([]erased.Behaviour) erased.Behaviour { return behaviour }
}

// calledCondition reads a use of a named condition as a behaviour.
func (l *loader) calledCondition(head, with *syntax.Node) erased.Behaviour {
	cond := l.callCondition(head, with)
	if l.doc.sections[conditions].index[head.Text] != nil {
		return cond
	}
	var args arguments
	if e := l.entries[head.Text]; e != nil && with != nil && with.Kind != syntax.Map {
		args = l.arguments(e, head.Pos, with) // for the name of its one parameter
	}
	return l.called(head.Text, with, args, nil, itsOwn(cond))
}

// asWritten returns the parameters under the names that the file gave, with
// constants replaced. Text that begins with $ keeps its second one.
func (l *loader) asWritten(with *syntax.Node, args arguments) (params []brain.Param) {
	with, leave := l.follow(with)
	defer leave()
	if with == nil || with.Kind != syntax.Map && len(args.shown) != 1 {
		return args.shown
	}
	if with.Kind != syntax.Map {
		with = syntax.NewMap(with.Pos).Put(args.shown[0].Name, with)
	}
	for _, p := range with.Pairs {
		value, leave := l.follow(p.Value)
		var text string
		switch {
		case value == nil || value.Kind != syntax.Scalar:
			text = l.spell(value)
		case strings.IndexAny(value.Text, `["`) == 0:
			text = strconv.Quote(value.Text)
		default:
			text = value.Text
		}
		params = append(params, brain.Param{Name: p.Key.Text, Value: text})
		leave()
	}
	return params
}
