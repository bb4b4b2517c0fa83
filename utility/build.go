package utility

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erase"
	"github.com/wits/wits/internal/run"
)

// build compiles r into a reasoner. For a Chooser, standIn takes the place of
// every option's behaviour, and there is no fallback.
func build[A any](b *brain.Builder[A], r *ReasonerBehaviour[A], into *reasoner, standIn brain.Behaviour[A]) brain.Node[A] {
	erased, finishes := erase.BuilderOf(b), true
	r.settings.check(erased, len(r.options))
	into.settings = r.settings
	add := func(e *entry, behaviour brain.Behaviour[A], describe func() brain.Node[A]) {
		into.entries = append(into.entries, e)
		e.node = b.Add(erase.BuildFunc[A](func(*brain.Builder[A]) brain.Node[A] {
			n := describe()
			child, update := erase.Host(b, behaviour)
			n.Name, n.Update, finishes = e.name, update, finishes && erased.Draft.Infos[child].Finishes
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
		add(e, behaviour, func() brain.Node[A] {
			o.def.check(erased)
			e.conditions = erase.Tests(b, o.conditions)
			n := brain.Node[A]{Kind: "option", Source: run.SourceOf(o.origin), Params: e.compile(erased, &o.def, &r.settings)}
			if e.targets != nil {
				n.Start = func(c *brain.Context[A]) { e.targets.start(run.Of(c)) }
			}
			if e.targets != nil || e.cooldown > 0 {
				n.End = func(c *brain.Context[A], how brain.Status) { e.end(run.Of(c), how) }
			}
			return n
		})
	}
	into.options = into.entries
	if r.hasFallback && standIn == nil {
		into.fallback = &entry{index: -1, name: "fallback"}
		add(into.fallback, r.fallback, func() brain.Node[A] { return brain.Node[A]{Kind: "fallback"} })
	}
	into.arrange(erased)
	into.lint(erased)

	n := brain.Node[A]{
		Kind: "reasoner", Params: r.settings.params(),
		Update: func(c *brain.Context[A]) brain.Status { return update(c, into) },
		End:    func(c *brain.Context[A], _ brain.Status) { into.end(run.Of(c)) },
		Check:  func(c *brain.Context[A]) error { return into.check(run.Of(c)) },
	}
	run.Claim(erased.Draft, n.Update, run.Claims{NeverSucceeds: !into.once, NeverFails: !into.once, Finishes: into.once && finishes})
	return n
}
