package build

import (
	"cmp"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/tree"
)

// fact has one of the kinds.
type fact struct {
	truth   *goap.Bool[erased.Agent]
	counter *goap.Int[erased.Agent]
	choice  *goap.Enum[erased.Agent]
	holder  holder
}

// domain is a planner's domain while it is being built.
type domain struct {
	*builder
	goap  *goap.Domain[erased.Agent]
	facts map[*tree.Node]fact
	lists map[string]targets
}

func (b *builder) planner(n *tree.Node) erased.Behaviour {
	p, d := parts{b, n}, domain{b, goap.NewDomain[erased.Agent](), map[*tree.Node]fact{}, map[string]targets{}}
	for _, fact := range n.All("facts") {
		d.fact(fact)
	}
	for _, action := range n.All("actions") {
		d.action(parts{b, action})
	}
	planner := goap.Planner(d.goap, each(p, "goals", d.goal)...)
	keyword.Given(p, "fallback", p.Child, planner.Fallback)
	keyword.Given(p, "margin", p.Number, planner.Margin)
	keyword.Given(p, "slice", p.Count, planner.Slice)
	if p.Flag("finishes") {
		planner.Finishes()
	}
	return planner
}

func (d domain) fact(n *tree.Node) {
	if n.FactKind == formula.Other || n.Targets != nil && n.FactKind != formula.Unknown {
		d.targetFact(n)
		return
	}
	switch in := n.Input; n.FactKind {
	case formula.Bool:
		if d.facts[n] = (fact{truth: d.goap.Bool(n.Name)}); in != nil {
			d.facts[n].truth.SenseContext(registry.OfContext(d.agent, in.Bool))
		} else if tree.LiteralOr(n, false) {
			d.goap.Assume(d.facts[n].truth.Set())
		}
	case formula.Int:
		if d.facts[n] = (fact{counter: d.goap.Int(n.Name)}); in != nil {
			d.facts[n].counter.SenseContext(registry.OfContext(d.agent, whole(in.Value)))
		} else {
			d.goap.Assume(d.facts[n].counter.Set(tree.LiteralOr(n, 0)))
		}
	case formula.Text:
		if d.facts[n] = (fact{choice: d.goap.Enum(n.Name, n.Choices...)}); in != nil {
			sense := in.Text
			if text, choices := in.Text, n.Choices; d.tree.Game.WithoutGame() && choices != nil {
				sense = func(f formula.Frame) string { return cmp.Or(text(f), choices[0]) } // a stub is empty until it is set
			}
			d.facts[n].choice.SenseContext(registry.OfContext(d.agent, sense))
		} else if n.Literal.IsValid() {
			d.goap.Assume(d.facts[n].choice.Set(n.Literal.String()))
		}
	}
}

func whole(v formula.Value) func(formula.Frame) int {
	if v.Kind == formula.Float {
		return func(f formula.Frame) int { return int(formula.Whole(v.Float(f))) }
	}
	return func(f formula.Frame) int { return int(v.Int(f)) }
}

func (d domain) action(p parts) {
	a := run.Place(d.newAction(p), p.Source()).Needs(clauses(p, "needs", d.test)...).Gives(clauses(p, "gives", d.change)...)
	if cost := p.Part("cost"); cost.Terms != nil && cost.Input != nil {
		a.CostBy(d.cost(cost))
	} else {
		setNumber(p, "cost", a.Cost, a.CostFromContext)
	}
	for _, cond := range each(p, "if", d.condition) {
		a.If(cond)
	}
	keyword.Given(p, "retry after", p.Duration, a.RetryAfter)
	if p.Part("back off").Literal.IsValid() {
		a.BackOff(p.Durations("back off"))
	}
	a.Runs(p.Child("do"))
}

func (d domain) goal(n *tree.Node) *goap.Goal[erased.Agent] {
	p := parts{d.builder, n}
	g := run.Place(d.goap.Goal(n.Name, clauses(p, "wants", d.test)...), n.Source())
	keyword.Given(p, "priority", p.Count, g.Priority)
	keyword.Given(p, "budget", p.Count, g.Budget)
	keyword.Given(p, "within", p.Number, g.Within)
	keyword.Given(p, "score", p.input, g.ScoreFromContext)
	for _, cond := range each(p, "if", d.condition) {
		g.If(cond)
	}
	if p.Part("back off").Literal.IsValid() {
		g.BackOff(p.Durations("back off"))
	}
	return g
}

// clauses builds the clauses under a key that have no mistake.
func clauses[T interface{ ForAll() T }](p parts, key string, build func(*tree.Node) T) (list []T) {
	for _, clause := range p.All(key) {
		if clause.Fact != nil && clause.ForAll {
			list = append(list, build(clause).ForAll())
		} else if clause.Fact != nil {
			list = append(list, build(clause))
		}
	}
	return list
}

func (d domain) test(n *tree.Node) goap.Condition {
	switch f := d.facts[n.Fact]; {
	case f.holder != nil && n.Operator == "==":
		return f.holder.Is(d.term(n, 0))
	case f.holder != nil:
		return f.holder.IsNot(d.term(n, 0))
	case f.counter != nil:
		return map[string]func(int) goap.Condition{
			"==": f.counter.Is, "!=": f.counter.IsNot, "<": f.counter.Below, "<=": f.counter.AtMost, ">": f.counter.Above, ">=": f.counter.AtLeast,
		}[n.Operator](int(n.Literal.Int()))
	case f.choice != nil && n.Operator == "==":
		return f.choice.Is(n.Literal.String())
	case f.choice != nil:
		return f.choice.IsNot(n.Literal.String())
	case n.Literal.Bool() != (n.Operator == "!="):
		return f.truth.True()
	default:
		return f.truth.False()
	}
}

func (d domain) change(n *tree.Node) goap.Effect {
	switch f := d.facts[n.Fact]; {
	case f.holder != nil:
		return f.holder.Set(d.term(n, 0))
	case n.Operator == "+=":
		return f.counter.Add(int(n.Literal.Int()))
	case n.Operator == "-=":
		return f.counter.Add(-int(n.Literal.Int()))
	case f.counter != nil:
		return f.counter.Set(int(n.Literal.Int()))
	case f.choice != nil:
		return f.choice.Set(n.Literal.String())
	case n.Literal.Bool():
		return f.truth.Set()
	default:
		return f.truth.Clear()
	}
}
