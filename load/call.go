package load

import (
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// called returns what host makes of the children, with a [syntax.Call] on its node.
func (l *loader) called(name string, with *syntax.Node, args arguments, children []erased.Behaviour, host func([]erased.Behaviour) erased.Behaviour) erased.Behaviour {
	params := l.asWritten(l.entries[name], with, args)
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
		origin, _ := run.DraftOf(b).Self().Call.(syntax.Origin)
		origin.Call = call
		run.DraftOf(b).Self().Call = origin
		return n
	})
}

// tested is [brain.BuildCondition], and notes the call, which may be nil, on each node that tests the condition.
func tested(name string, call *syntax.Call, build func(*erased.Builder) func(*erased.Context) bool) erased.Condition {
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
		origin, _ := run.DraftOf(b).Self().Call.(syntax.Origin)
		if origin.Tests == nil {
			origin.Tests = map[string][]*syntax.Call{}
		}
		origin.Tests[name] = append(origin.Tests[name], call)
		run.DraftOf(b).Self().Call = origin
		return build(b)
	})
}

// itsOwn is a host that has no use for children.
func itsOwn(behaviour erased.Behaviour) func([]erased.Behaviour) erased.Behaviour {
	return func([]erased.Behaviour) erased.Behaviour { return behaviour }
}

// calledCondition reads a use of a named condition as a behaviour.
func (l *loader) calledCondition(head, with *syntax.Node) erased.Behaviour {
	cond, args := l.callCondition(head, with)
	if l.doc.sections[conditions].index[head.Text] != nil {
		return cond
	}
	return l.called(head.Text, with, args, nil, itsOwn(cond))
}

// asWritten returns the parameters of a use of e, which may be nil, as a
// [syntax.Call] has them: under the names that the file gave, with constants replaced.
func (l *loader) asWritten(e *entry, with *syntax.Node, args arguments) (params []brain.Param) {
	with, leave := l.follow(with)
	defer leave()
	if with == nil || with.Kind != syntax.Map && len(args.shown) != 1 {
		return args.shown
	}
	if with.Kind != syntax.Map {
		with = syntax.NewMap(with.Pos).Put(args.shown[0].Name, with)
	}
	for _, p := range with.Pairs {
		params = append(params, brain.Param{Name: p.Key.Text, Value: l.spellArgument(p.Value, e.takesKey(p.Key.Text))})
	}
	return params
}

func (l *loader) spellArgument(n *syntax.Node, isKey bool) string {
	n, leave := l.follow(n)
	defer leave()
	switch {
	case n != nil && n.Kind == syntax.List:
		items := make([]string, len(n.Items))
		for i, item := range n.Items {
			items[i] = l.spellItem(item)
		}
		return value.List(items)
	case n == nil || n.Kind != syntax.Scalar:
		return l.spell(n)
	case isKey:
		return "$" + strings.TrimPrefix(n.Text, "$")
	case strings.IndexAny(n.Text, `["`) == 0:
		return strconv.Quote(n.Text)
	}
	return n.Text
}

func (l *loader) spellItem(n *syntax.Node) string {
	n, leave := l.follow(n)
	defer leave()
	if n == nil || n.Kind != syntax.Scalar {
		return l.spell(n)
	}
	return value.Item(l.spell(n))
}

// takesKey reports whether the parameter that a file means by a name is a [brain.Key].
func (e *entry) takesKey(name string) bool {
	switch {
	case e == nil:
	case e.described != nil:
		i := indexFolded(fieldNames(e.described.Parameters), name)
		return i >= 0 && e.described.Parameters[i].Key
	case e.template.IsValid():
		list := parametersOf(e.template.Type().Elem())
		i := indexFolded(formula.Names(list), name)
		return i >= 0 && keyType(list[i].Type) != nil
	}
	return false
}
