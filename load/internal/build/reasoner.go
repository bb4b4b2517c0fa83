package build

import (
	"time"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/tree"
	"github.com/wits/wits/utility"
)

func (b *builder) reasoner(n *tree.Node) erased.Behaviour {
	p := parts{b, n}
	r := utility.Reasoner(each(p, "options", b.option)...)
	keyword.Given(p, "margin", p.Number, r.Margin)
	keyword.Given(p, "min run", p.Duration, r.MinRun)
	keyword.Given(p, "interval", p.Duration, r.Interval)
	keyword.Given(p, "near best", p.Number, r.NearBest)
	keyword.Given(p, "retry after", p.Duration, r.RetryAfter)
	setBackOff(p, r.BackOff)
	keyword.Given(p, "relative margin", p.Number, r.RelativeMargin)
	keyword.Given(p, "fallback", p.Child, r.Fallback)
	if p.Flag("finishes") {
		r.Finishes()
	}
	if p.Flag("margin lasts") {
		r.MarginLasts()
	}
	return r
}

// setBackOff passes on the two ends of "back off", if it is given.
func setBackOff[R any](p parts, set func(first, most time.Duration) R) {
	if !p.Has("back off") {
		return
	}
	if p.Has("retry after") {
		p.Env.Errorf(p.Fields["back off"].Pos, `"back off" takes the place of "retry after"; give one of them`)
	}
	ends := tree.LiteralOr(p.part("back off"), [2]time.Duration{time.Second, time.Second})
	set(ends[0], ends[1])
}

func (b *builder) option(n *tree.Node) (o *utility.Option[erased.Agent]) {
	p := parts{b, n}
	switch {
	case n.Failed:
		o = utility.NewOption(n.Name, p.Child("do"))
	case n.Targets == nil:
		o = utility.NewOption(n.Name, p.Child("do"), each(p, "consider", b.consideration)...)
	default:
		filters := each(p, "where", func(n *tree.Node) registry.Filter {
			return registry.Filter{Name: n.Shown, Holds: n.Input.Bool}
		})
		pool, do := n.Part("claim").Entry, p.Child("do")
		if pool == nil && n.Entry.Is(catalogue.Pool) {
			pool = n.Entry
		}
		// An option's own claim of its target must be seen for what it is, or it would be made twice.
		if own := n.Part("do"); pool != nil && pool.Described == nil && own.Part("claim").Entry == pool {
			do = b.bare(own)
		}
		o = registry.ScoringOf(n.Targets, b.agent).Option(n.Variable.Key(), pool, filters, n.Name, do, each(p, "consider", b.consideration))
	}
	for _, cond := range each(p, "if", b.condition) {
		o.If(cond)
	}
	o.Combine(utility.Combiner(p.choice("combine")))
	if p.Varies("cooldown") {
		o.CooldownFrom(p.Time("cooldown"))
	} else {
		keyword.Given(p, "cooldown", p.Duration, o.Cooldown)
	}
	keyword.Given(p, "min run", p.Duration, o.MinRun)
	keyword.Given(p, "retry after", p.Duration, o.RetryAfter)
	setBackOff(p, o.BackOff)
	setNumber(p, "weight", o.Weight, o.WeightFromContext)
	if in := n.Part("rank").Input; in != nil {
		number := in.Number()
		if rank := func(f formula.Frame) int { return int(formula.Whole(number(f))) }; in.Const {
			o.Rank(rank(formula.Frame{}))
		} else {
			o.RankFromContext(registry.OfContext(b.agent, rank))
		}
	}
	return run.Place(o, n.Source())
}

// input returns the number under a key as a function of the Context. After a mistake it gives 1.
func (p parts) input(key string) func(*erased.Context) float64 {
	switch in := p.part(key).Input; {
	case in == nil:
		return func(*erased.Context) float64 { return 1 }
	case in.Direct != nil:
		return in.Direct
	default:
		return registry.OfContext(p.agent, in.Number())
	}
}

// setNumber passes an input, if it is given, to the cheaper of two methods that can take it.
func setNumber[R any](p parts, key string, fixed func(float64) R, varying func(func(*erased.Context) float64) R) (result R, given bool) {
	switch in := p.part(key).Input; {
	case in == nil:
		return result, false
	case in.Const:
		return fixed(in.Number()(formula.Frame{})), true
	}
	return varying(p.input(key)), true
}

func (b *builder) consideration(n *tree.Node) (k utility.Consideration[erased.Agent]) {
	p, input := parts{b, n}, n.Part("input")
	name := p.Text("name")
	if !p.Has("name") {
		name = input.Shown
	}
	if input.Input != nil && input.Input.Target {
		k = registry.ScoringOf(n.Parent.Targets, b.agent).Consider(name, input.Input.Number())
	} else {
		k = utility.ConsiderContext(name, p.input("input"))
	}
	if p.Has("range") {
		k = k.Range(p.span("range"))
	}
	if p.Has("curve") {
		k = k.Curve(b.curve(n.Part("curve")))
	}
	if weighted, given := setNumber(p, "weight", k.Weight, k.WeightFromContext); given {
		return weighted
	}
	return k
}

func (p parts) span(key string) (from, to float64) {
	ends := tree.LiteralOr(p.part(key), [2]float64{0, 1})
	return ends[0], ends[1]
}

func (b *builder) curve(n *tree.Node) (c utility.Curve) {
	if n.Word == nil {
		return c
	}
	p, word := parts{b, n}, n.Word.Name()
	switch in := (parts{b, n.Part(word)}); word {
	case "linear":
		c = utility.Linear(in.Number("slope"), tree.LiteralOr(in.Part("intercept"), 0.0))
	case "polynomial":
		c = utility.Polynomial(p.Number(word))
	case "logistic":
		c = utility.Logistic(in.Number("steepness"), in.Number("midpoint"))
	case "logit":
		c = utility.Logit(in.Number("steepness"), in.Number("midpoint"))
	case "bell":
		c = utility.Bell(in.Number("centre"), in.Number("width"))
	case "reciprocal":
		c = utility.Reciprocal(p.Number(word))
	case "step":
		c = utility.Step(p.Number(word))
	case "piecewise":
		c = utility.Piecewise(tree.LiteralOr(in.Node, []utility.Point{{X: 0, Y: 0}, {X: 1, Y: 1}})...)
	case "inverse":
		c = utility.Inverse(b.curve(in.Node))
	}
	if p.Has("between") {
		c = c.Between(p.span("between"))
	}
	return c
}
