package utility

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A reasoning is a ReasonerBehaviour for any type of agent.
type reasoning struct {
	options     []*option
	fallback    erased.Behaviour
	hasFallback bool
	settings    settings
}

// build compiles r into a reasoner. For a Chooser, standIn takes the place of
// every option's behaviour, and there is no fallback.
func build(b *erased.Builder, r *reasoning, into *reasoner, standIn erased.Behaviour) erased.Node {
	finishes := true
	r.settings.check(b, len(r.options))
	into.settings = r.settings
	add := func(e *entry, behaviour erased.Behaviour, describe func() erased.Node) {
		into.entries = append(into.entries, e)
		e.node = b.Add(erased.BuildFunc(func(*erased.Builder) erased.Node {
			n := describe()
			child, update := erased.Host(b, behaviour)
			e.gate, _ = run.DraftOf(b).InfoOf(int32(child)).Shortcut.(run.Gate)
			if e.targets == nil || !run.DraftOf(b).RefusesByKey(int32(child)) {
				n.Refuses = func(c *erased.Context) bool { return c.Refuses(child) }
			}
			n.Name, n.Update, n.IdleFor, finishes = e.name, update, erased.WhileChildRuns, finishes && run.DraftOf(b).Infos[child].Finishes
			return n
		}))
	}
	for i, o := range r.options {
		if o == nil {
			b.Errorf("option %d is nil; make it with NewOption, or remove it", i+1)
			continue
		}
		e, behaviour := &entry{index: i}, standIn
		if standIn == nil {
			behaviour = o.behaviour
		}
		add(e, behaviour, func() erased.Node {
			o.check(b)
			e.conditions = erased.Tests(b, o.conditions)
			n := erased.Node{Kind: "option", Role: brain.RoleOption, Source: o.source, Params: e.compile(b, o, &r.settings)}
			into.hooks(e, &n)
			return n
		})
	}
	into.options = into.entries
	if r.hasFallback && standIn == nil {
		into.fallback = &entry{index: -1, name: "fallback"}
		add(into.fallback, r.fallback, func() erased.Node { return erased.Node{Kind: "fallback", Role: brain.RoleStep} })
	}
	into.prepare(b)
	into.lint(b)

	n := erased.Node{
		Kind: "reasoner", Params: r.settings.params(),
		Update:  func(c *erased.Context) brain.Status { return into.update(c) },
		End:     func(c *erased.Context, _ brain.Status) { into.end(run.Of(c)) },
		Check:   func(c *erased.Context) error { return into.check(run.Of(c)) },
		IdleFor: into.idleFor,
	}
	if into.finishes {
		n.Refuses = into.refuses
	}
	if slices.ContainsFunc(into.targeted, func(e *entry) bool { return e.hasCooldown }) {
		n.Start = func(c *erased.Context) { into.start(run.Of(c)) }
	}
	run.Claim(run.DraftOf(b), n.Update, run.Claims{NeverSucceeds: !into.finishes, NeverFails: !into.finishes, Finishes: into.finishes && finishes})
	return n
}
