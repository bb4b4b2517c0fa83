package load

import (
	"time"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/utility"
)

func (l *loader) reasoner(n *syntax.Node) erased.Behaviour {
	n, leave := l.follow(n)
	defer leave()
	f := l.fields(n, "a reasoner", "reasoner")
	var options []*utility.Option[erased.Agent]
	for _, p := range l.named(f["options"], "options") {
		options = append(options, l.option(p.Key, p.Value))
	}
	r := utility.Reasoner(options...)
	given(f["margin"], l.number, r.Margin)
	given(f["min run"], l.duration, r.MinRun)
	given(f["interval"], l.duration, r.Interval)
	given(f["near best"], l.number, r.NearBest)
	given(f["retry after"], l.duration, r.RetryAfter)
	given(f["fallback"], l.behaviour, r.Fallback)
	if l.flag(f["finishes"]) {
		r.Finishes()
	}
	return r
}

// targeting is the list that an option is scored over. It has no scoring in the
// parts of the option that are read once for all its targets.
type targeting struct {
	scoring  targetScoring
	variable *variable
	key      brain.Variable
	value    formula.Value // the target being scored
}

func (l *loader) option(name, n *syntax.Node) *utility.Option[erased.Agent] {
	defer l.enter(name.Pos, name.Text)()
	f := l.fields(n, "an option", "option")
	targets, sound := l.targets(name.Pos, f)
	var considerations []utility.Consideration[erased.Agent]
	var filters []filter
	if l.target = targets; sound {
		l.each(f["consider"], func(item *syntax.Node) { considerations = append(considerations, l.consideration(item)) })
		l.each(f["where"], func(item *syntax.Node) {
			in, ok := l.sensor(item, formula.Bool)
			if ok && in.Kind != formula.Bool {
				l.errorf(item.Pos, "%s is %s, and a condition is needed here; compare it with something", item.Describe(), in.Describe())
			}
			filters = append(filters, filter{l.spell(item), in.Bool})
		})
	}
	l.target = nil

	do := l.behaviour(f["do"])
	o := utility.NewOption(name.Text, do, considerations...)
	if targets != nil {
		o = targets.scoring.option(targets.key, filters, name.Text, do, considerations)
		l.target = &targeting{variable: targets.variable}
		defer func() { l.target = nil }()
	}
	for _, cond := range l.conditions(f["if"]) {
		o.If(cond)
	}
	o.Combine(utility.Combiner(l.word(f["combine"], "product", "sum", "minimum", "maximum")))
	given(f["cooldown"], l.duration, o.Cooldown)
	given(f["min run"], l.duration, o.MinRun)
	given(f["retry after"], l.duration, o.RetryAfter)
	if f["weight"] != nil {
		setNumber(l.input(f["weight"]), o.Weight, o.WeightFromContext)
	}
	if f["rank"] != nil {
		l.rank(o, f["rank"])
	}
	return run.Place(o, name.Source())
}

// setNumber passes an input to the cheaper of two methods that can take it.
func setNumber[R any](in input, fixed func(float64) R, varying func(func(*erased.Context) float64) R) R {
	if in.Const {
		return fixed(in.get(formula.Frame{}))
	}
	return varying(in.read)
}

func (l *loader) rank(o *utility.Option[erased.Agent], n *syntax.Node) {
	in := l.input(n)
	get := func(f formula.Frame) int { return int(formula.Whole(in.get(f))) }
	switch {
	case in.Const && float64(get(formula.Frame{})) != in.get(formula.Frame{}):
		l.errorf(n.Pos, "%s is not a whole number; give one", n.Describe())
	case in.Const:
		o.Rank(get(formula.Frame{}))
	default:
		o.RankFromContext(ofContext(l.agent, get))
	}
}

// targets returns nil for an option that has none, and false after a mistake.
func (l *loader) targets(at syntax.Pos, f fields) (*targeting, bool) {
	if f["for each"] == nil && f["in"] == nil && f["where"] == nil {
		return nil, true
	}
	if f["for each"] == nil || f["in"] == nil {
		l.errorf(at, "an option with targets needs both \"for each\", a variable, and \"in\", a list of the game's; give both")
		return nil, false
	}
	v, name := l.variable(f["for each"]), l.text(f["in"])
	t := &targeting{variable: v}
	var from targetList
	var item *varType
	switch e := l.entries[name]; {
	case e != nil && e.role == roleTargets && e.described == nil:
		from, item = e.targets, l.typesOf[e.target]
	case e != nil && e.role == roleTargets:
		item = l.types[e.described.Type]
	case e == nil && l.stubs && v != nil:
		item = l.typeOf(v)
	default:
		l.errorf(f["in"].Pos, "no list of targets %q; %s", name, l.suggest(name, l.names(roleTargets), "have the game register it with load.Targets"))
	}
	if v == nil || (l.entries[name] != nil || !l.stubs) && !l.insist(f["for each"].Pos, v, item) {
		return nil, false
	}
	if from == nil {
		list := l.stubVariable(name)
		if list == v {
			l.errorf(f["in"].Pos, "%q is both the list and its item; give \"for each\" a variable of its own", name)
			return nil, false
		}
		if list.guess = item.list; item.list != nil && l.typeOf(list) == item.list {
			from = listedBy(l.read(list))
		}
		if from == nil {
			l.errorf(f["in"].Pos, "cannot stand in for targets of type %s; register them with load.Targets", item.name)
			return nil, false
		}
	}
	t.scoring, t.key = from.scoring(l.agent).(targetScoring), l.keyOf(v)
	t.value = formula.At(item.goType, func(f formula.Frame) unsafe.Pointer { return f.Target })
	t.value.Opaque = item.opaque || v.firm == nil
	return t, true
}

func (l *loader) consideration(n *syntax.Node) utility.Consideration[erased.Agent] {
	n, leave := l.follow(n)
	defer leave()
	f := fields{"input": n}
	if n != nil && n.Kind != syntax.Scalar {
		f = l.fields(n, "a consideration", "consideration")
	}
	in, name := l.input(f["input"]), l.spell(f["input"])
	if f["name"] != nil {
		name = l.text(f["name"])
	}
	var k utility.Consideration[erased.Agent]
	if in.target {
		k = l.target.scoring.consider(name, in.get)
	} else {
		k = utility.ConsiderContext(name, in.read)
	}
	if f["range"] != nil {
		k = k.Range(l.span(f["range"], in.Kind))
	}
	if f["curve"] != nil {
		k = k.Curve(l.curve(f["curve"]))
	}
	if f["weight"] != nil {
		weight := l.input(f["weight"])
		if weight.target {
			l.errorf(f["weight"].Pos, "a weight cannot depend on the target; make that a consideration of its own")
		}
		k = setNumber(weight, k.Weight, k.WeightFromContext)
	}
	return k
}

// span reads the range of an input, which for a duration is two durations.
func (l *loader) span(n *syntax.Node, of formula.Kind) (from, to float64) {
	l.each(n, func(end *syntax.Node) {
		if l.guessType(end) == l.types["duration"] {
			of = formula.Duration
		}
	})
	if of == formula.Duration {
		span := scalar(l, n, [2]time.Duration{0, time.Second})
		return float64(span[0]) / float64(time.Second), float64(span[1]) / float64(time.Second)
	}
	span := scalar(l, n, [2]float64{0, 1})
	return span[0], span[1]
}

func (l *loader) curve(n *syntax.Node) (c utility.Curve) {
	n, leave := l.follow(n)
	defer leave()
	if n == nil {
		return c
	}
	defer l.descend(n.Pos)()
	if n.Kind == syntax.Scalar && syntax.Fold(n.Text) == "linear" {
		return c
	}
	call, ok := l.readCall(n, "curve", curveWords, form{between}, nil)
	if ok && call.word == nil {
		l.errorf(call.head.Pos, "no curve %s, with its numbers; %s", call.head.Describe(), l.suggest(call.head.Text, curveWords.names(), oneOf(curveWords.names())+", as in {polynomial: 2}"))
	}
	if call.word == nil {
		return c
	}
	c = l.shape(call.word.name(), call.fields[call.word.name()])
	if n := call.fields["between"]; n != nil {
		span := scalar(l, n, [2]float64{0, 1})
		c = c.Between(span[0], span[1])
	}
	return c
}

func (l *loader) shape(word string, n *syntax.Node) utility.Curve {
	n, leave := l.follow(n)
	defer leave()
	switch word {
	case "linear":
		f := l.fields(n, "a linear curve", "linear")
		return utility.Linear(l.number(f["slope"]), scalar(l, f["intercept"], 0.0))
	case "polynomial":
		return utility.Polynomial(l.number(n))
	case "logistic":
		f := l.fields(n, "a logistic curve", "logistic")
		return utility.Logistic(l.number(f["steepness"]), l.number(f["midpoint"]))
	case "logit":
		f := l.fields(n, "a logit curve", "logistic")
		return utility.Logit(l.number(f["steepness"]), l.number(f["midpoint"]))
	case "bell":
		f := l.fields(n, "a bell curve", "bell")
		return utility.Bell(l.number(f["centre"]), l.number(f["width"]))
	case "reciprocal":
		return utility.Reciprocal(l.number(n))
	case "step":
		return utility.Step(l.number(n))
	case "piecewise":
		return utility.Piecewise(scalar(l, n, []utility.Point{{X: 0, Y: 0}, {X: 1, Y: 1}})...)
	}
	return utility.Inverse(l.curve(n))
}
