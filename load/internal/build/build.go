// Package build turns a checked [tree.Tree] into the behaviours that the Go API would
// give. It reports nothing: what has a mistake becomes a placeholder, so that
// brain.Compile can go on to find more.
package build

import (
	"cmp"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/tree"
)

// Result is a behaviour, and the variables to compile it with.
type Result struct {
	Root      erased.Behaviour
	Variables []brain.Variable
}

// Tree builds a tree that has been checked. Met, unless it is nil, is told of each behaviour
// as that is compiled, with its place in the outline.
func Tree(t *tree.Tree, met func(n *tree.Node, node int)) Result {
	b := &builder{t, t.Game.Agent, map[*tree.Node]*fsm.State[erased.Agent]{}, met}
	return b.finish(b.behaviour(t.Root))
}

// WithConditions is [Tree] for one that has Conditions. Compiling puts their tests in a slice of that length.
func WithConditions(t *tree.Tree, tests []func(*erased.Context) bool) Result {
	b := &builder{tree: t, agent: t.Game.Agent, states: map[*tree.Node]*fsm.State[erased.Agent]{}}
	root := b.behaviour(t.Root)
	return b.finish(erased.BuildFunc(func(at *erased.Builder) erased.Node {
		// They come first, or the variables of a root that is a subtree would hide the brain's.
		for i, n := range t.Conditions {
			tests[i] = at.Test(b.condition(n))
		}
		for _, name := range t.Log.Notes[t.Site.Behaviour].Times {
			brain.TimeIn[erased.Agent](name).Reader(at)
		}
		return at.Inline(root)
	}))
}

// Alone builds one planner with nothing around it but the variables of its subtrees.
func Alone(t *tree.Tree, planner *tree.Node) Result {
	b := &builder{t, t.Game.Agent, map[*tree.Node]*fsm.State[erased.Agent]{}, nil}
	b.behaviour(t.Root) // for the states that it may name
	var root erased.Behaviour = &placed{behaviour: b.planner(planner), source: planner.Source(), Notes: b.tree.Log.Notes[planner.Env.Site]}
	for n := planner; n != nil; n = n.Parent {
		if n.Kind == tree.Subtree && !n.Env.Site.Wraps {
			root = bt.Subtree(n.Callee, root, declarations(n.All("variables"))...)
		}
	}
	return b.finish(root)
}

type builder struct {
	tree   *tree.Tree
	agent  registry.Agent
	states map[*tree.Node]*fsm.State[erased.Agent]
	met    func(n *tree.Node, node int)
}

// finish has the root tell whatever definition it is compiled into of the game's events.
func (b *builder) finish(root erased.Behaviour) Result {
	events := slices.Clone(b.tree.Game.Events)
	return Result{erased.BuildFunc(func(b *erased.Builder) erased.Node {
		known := &run.DraftOf(b).Events
		known.Game = append(known.Game, events...)
		return b.Inline(root)
	}), append(declarations(b.tree.Variables), b.tree.Types.StubKeys()...)}
}

func declarations(nodes []*tree.Node) (list []brain.Variable) {
	for _, n := range nodes {
		switch v := n.Variable; {
		case n.Omitted:
		case n.Outer != nil:
			list = append(list, keyOf(v).Declared.From(keyOf(n.Outer).Declared))
		case n.Literal.IsValid():
			list = append(list, v.Type().First(v.Key(), n.Literal))
		default:
			list = append(list, v.Key())
		}
	}
	return list
}

// keyOf returns a key for a node that works on any type, as those of package bt do.
func keyOf(v *eval.Variable) erased.Key { return erased.KeyIn(v.Key()) }

func (b *builder) behaviour(n *tree.Node) erased.Behaviour {
	if n.Env == nil {
		return placeholder()
	}
	site, bare, met := n.Env.Site, b.bare(n), b.met
	if inner := bare; met != nil {
		bare = erased.BuildFunc(func(b *erased.Builder) erased.Node {
			met(n, int(run.DraftOf(b).Node))
			return b.Inline(inner)
		})
	}
	return &placed{bare, n.Source(), n.Name, b.tree.Log.Notes[site], site.Wraps, n.Implicit}
}

// bare builds a behaviour without its source, its name or its notes.
func (b *builder) bare(n *tree.Node) erased.Behaviour {
	p := parts{b, n}
	switch {
	case n.Kind == tree.Mistake && n.Parts == nil, n.Failed && !p.Has("do"):
		return placeholder()
	case n.Kind == tree.Mistake, n.Failed:
		return withMistake(p.Children("do"))
	case n.Kind == tree.Call:
		return b.call(n)
	case n.Kind == tree.Subtree && n.Env.Site.Wraps:
		return brain.Named(n.Callee, p.Child("do"))
	case n.Kind == tree.Subtree:
		return bt.Subtree(n.Callee, p.Child("do"), declarations(n.All("variables"))...)
	case n.Part("check").Kind == tree.Call && n.Callee != "":
		return called(n.Part("check"), nil, childless(p.Condition("check")))
	case n.Word.Build != nil:
		return n.Word.Build(p)
	}
	switch body := n.Part(n.Word.Name()); n.Word.Name() {
	case "job":
		return sharedJob(p)
	case "claim":
		return sharedClaim(p)
	case "guest":
		return sharedGuest(p)
	default:
		return b.paradigm(n, body)
	}
}

// paradigm builds a machine, a reasoner or a planner from its body, or else a node for the blackboard.
func (b *builder) paradigm(n, body *tree.Node) erased.Behaviour {
	switch body.Shape {
	case "machine":
		return b.machine(body)
	case "reasoner":
		return b.reasoner(body)
	case "planner":
		return b.planner(body)
	}
	return b.blackboard(n)
}

// placed gives a behaviour its source and its name, and hands on its notes.
type placed struct {
	behaviour    erased.Behaviour
	source, name string
	eval.Notes
	// wraps leaves the source to the behaviour inside.
	wraps bool
	// implicit hides from its parent what results it never gives. See [syntax.Node].
	implicit bool
}

func (p *placed) Build(b *erased.Builder) erased.Node {
	b.Reads(p.Reads...)
	b.Writes(p.Writes...)
	draft := run.DraftOf(b)
	for _, w := range p.Warnings {
		draft.Warnings = append(draft.Warnings, run.Warning{Node: draft.Node, Source: w.At.String(), Text: w.Text})
	}
	for _, sent := range p.Sends {
		draft.Events.Sent = append(draft.Events.Sent, run.Mention{Node: draft.Node, Name: sent.Text, Source: sent.At.String()})
	}
	for _, name := range p.Times {
		brain.TimeIn[erased.Agent](name).Reader(b)
	}
	n := b.Inline(p.behaviour)
	if p.implicit {
		draft.Self().NeverFails, draft.Self().NeverSucceeds = false, false
	}
	if n.Source == "" || !p.wraps {
		n.Source = p.source
	}
	n.Name = cmp.Or(p.name, n.Name)
	return n
}

// placeholder stands where there was a mistake, so that building can go on.
func placeholder() erased.Behaviour {
	return brain.Action("mistake", func(*erased.Context) brain.Status { return brain.Failure })
}

// withMistake is a placeholder with children, which compiling may find more mistakes in.
func withMistake(children []erased.Behaviour) erased.Behaviour {
	return bt.Sequence(append(children, placeholder())...)
}
