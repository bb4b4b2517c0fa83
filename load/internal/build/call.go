package build

import (
	"cmp"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// call builds a use of one of the game's behaviours or effects.
func (b *builder) call(n *tree.Node) erased.Behaviour {
	// The closures take copies, so that they do not keep the tree alive.
	e, args, children, lookalike := n.Entry, *n.Arguments, parts{b, n}.Children("do"), n.Lookalike
	host := func(children []erased.Behaviour) erased.Behaviour { return e.Behaviour(args, children) }
	switch {
	case e.Is(catalogue.Effect):
		host = childless(instant("action", b.effect(n), args.Shown))
	case b.tree.Log.Mistaken[n.Source()]:
		return withMistake(children) // the game's code is not to be called with arguments that are wrong
	case e.Described != nil:
		times := b.tree.Game.StubTimes
		host = func(children []erased.Behaviour) erased.Behaviour {
			return stub(e, args.Shown, lookalike, times, children)
		}
	}
	return called(n, children, host)
}

// called returns what host makes of the children, with a [syntax.Call] on its node.
func called(n *tree.Node, children []erased.Behaviour, host func([]erased.Behaviour) erased.Behaviour) erased.Behaviour {
	// The game's own nodes gain no parameter, since saves tell like siblings apart by those.
	name, params, renamed := n.Callee, n.Params, n.Entry.Described != nil && isRenamed(n)
	if children == nil {
		host = childless(host(nil))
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
		if renamed {
			n.Params = append([]brain.Param{{Name: "run", Value: name}}, n.Params...)
		}
		origin, _ := run.DraftOf(b).Self().Call.(syntax.Origin)
		origin.Call = call
		run.DraftOf(b).Self().Call = origin
		return n
	})
}

// isRenamed reports whether the node of a call is named for something else: by the file, or
// for a subtree that it is the whole of.
func isRenamed(call *tree.Node) bool {
	name := call.Name
	for n := call.Parent; n != nil && (n.Kind == tree.Subtree && n.Env.Site.Wraps || n.Part("check") == call || isInline(n)); n = n.Parent {
		if name = cmp.Or(n.Name, name); n.Kind == tree.Subtree {
			name = cmp.Or(n.Name, n.Callee)
		}
	}
	return name != "" && name != call.Callee
}

// isInline reports whether a keyword changes its child's node, and has none of its own.
func isInline(n *tree.Node) bool {
	return n.Kind == tree.Keyword && n.Word != nil && n.Word.Wraps
}

// childless is a host that has no use for children.
func childless(behaviour erased.Behaviour) func([]erased.Behaviour) erased.Behaviour {
	return func([]erased.Behaviour) erased.Behaviour { return behaviour }
}

// instant is [erased.Instant] as a behaviour.
func instant(kind string, do func(*erased.Context), params []brain.Param) erased.Behaviour {
	return erased.BuildFunc(func(b *erased.Builder) erased.Node { return erased.Instant(b, kind, do, params...) })
}
