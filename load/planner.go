package load

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/syntax"
)

// fact has one of its three kinds, or none after a mistake.
type fact struct {
	truth   *goap.Bool[erased.Agent]
	counter *goap.Int[erased.Agent]
	choice  *goap.Enum[erased.Agent]
	values  []string
}

// domain is a planner's domain while it is being read.
type domain struct {
	*goap.Domain[erased.Agent]
	facts map[string]fact
	// counted holds the facts that a clause treats as numbers, for the sake of
	// sensors whose type is not known.
	counted map[string]bool
}

func (l *loader) planner(n *syntax.Node) erased.Behaviour {
	n, leave := l.follow(n)
	defer leave()
	return l.trial.planner(l, l.fields(n, "a planner", "planner"))
}

// planning builds a planner, with the values given for some of its facts.
func (l *loader) planning(f fields, values map[string]*syntax.Node) erased.Behaviour {
	d := &domain{goap.NewDomain[erased.Agent](), map[string]fact{}, map[string]bool{}}
	actions, wanted := l.named(f["actions"], "actions"), l.named(f["goals"], "goals")
	for _, p := range slices.Concat(actions, wanted) {
		for _, key := range []string{"needs", "gives", "wants"} {
			l.each(p.Value.Get(key), func(clause *syntax.Node) {
				if m := comparison.FindStringSubmatch(clause.Text); m != nil && strings.ContainsAny(m[3], "$0123456789") {
					d.counted[m[1]] = true
				}
			})
		}
	}
	for _, p := range l.named(f["facts"], "facts") {
		if name := p.Key.Text; values[name] != nil {
			d.facts[name] = l.assumed(d, name, p.Value, values[name])
		} else {
			d.facts[name] = l.fact(d, name, p.Value)
		}
	}
	for _, p := range actions {
		l.action(d, p.Key, p.Value)
	}
	var goals []*goap.Goal[erased.Agent]
	for _, p := range wanted {
		goals = append(goals, l.goal(d, p.Key, p.Value))
	}
	p := goap.Planner(d.Domain, goals...)
	given(f["fallback"], l.behaviour, p.Fallback)
	given(f["margin"], l.number, p.Margin)
	given(f["slice"], l.count, p.Slice)
	if l.flag(f["finishes"]) {
		p.Finishes()
	}
	return p
}

// fact reads a fact. Written short, it is a first value or else a sensor.
func (l *loader) fact(d *domain, name string, n *syntax.Node) (made fact) {
	n, leave := l.follow(n)
	defer leave()
	var f fields
	switch {
	case n == nil:
		return made
	case n.Kind == syntax.Scalar && l.scope.find(n.Text) != nil && l.scope.find(n.Text).variable == nil:
		return l.fact(d, name, syntax.NewScalar(n.Pos, "$"+n.Text)) // a constant senses nothing
	case n.Kind == syntax.Scalar && (kindOfLiteral(n) <= formula.Float || quotedNumber(n)):
		f = fields{"value": n}
	case n.Kind == syntax.Scalar:
		f = fields{"sense": n}
	default:
		f = l.fields(n, "a fact", "fact")
	}
	l.oneKey(f, "a fact", "sense", "value")
	kind := formula.Bool
	if t := l.guessType(f["value"]); f["values"] != nil {
		kind = formula.Text
	} else if t == nil && d.counted[name] || t != nil && t != l.types["bool"] {
		kind = formula.Int
	}
	if f["sense"] != nil {
		return l.sensed(d, name, f, kind)
	}
	switch kind {
	case formula.Text:
		made.values = l.texts(f["values"])
		made.choice = d.Enum(name, made.values...)
		if f["value"] != nil && made.values != nil {
			d.Assume(made.choice.Set(l.choice(made, f["value"])))
		}
	case formula.Int:
		made.counter = d.Int(name)
		d.Assume(made.counter.Set(scalar(l, f["value"], 0)))
	default:
		if made.truth = d.Bool(name); l.flag(f["value"]) {
			d.Assume(made.truth.Set())
		}
	}
	return made
}

func (l *loader) sensed(d *domain, name string, f fields, want formula.Kind) (made fact) {
	in, ok := l.sensor(f["sense"], want)
	if ok && in.Kind == formula.Int && want == formula.Text {
		in.Value, ok = l.byName(in.Value, f["values"])
	}
	switch {
	case !ok:
	case in.Kind == formula.Text && want == formula.Text:
		made.values = l.texts(f["values"])
		made.choice = d.Enum(name, made.values...)
		sense := in.Text
		if l.withoutGame() && made.values != nil {
			// A stand-in is empty until it is set.
			sense = func(f formula.Frame) string { return cmp.Or(in.Text(f), made.values[0]) }
		}
		made.choice.SenseContext(ofContext(l.agent, sense))
	case in.Kind == formula.Bool && want != formula.Text:
		made.truth = d.Bool(name)
		made.truth.SenseContext(ofContext(l.agent, in.Bool))
	case (in.Kind == formula.Int || in.Kind == formula.Float && in.Opaque) && want != formula.Text:
		made.counter = d.Int(name)
		get := func(f formula.Frame) int { return int(in.Int(f)) }
		if in.Kind == formula.Float {
			get = func(f formula.Frame) int { return int(formula.Whole(in.Float(f))) }
		}
		made.counter.SenseContext(ofContext(l.agent, get))
	default:
		l.errorf(f["sense"].Pos, "%s is %s; a fact is true or false, a whole number, as int() gives, or text or an enumeration that has UnmarshalText, with its \"values\" listed", f["sense"].Describe(), in.Describe())
	}
	return made
}

// byName reads an enumeration as whichever of some names its value has. It leaves
// any other whole number as it is.
func (l *loader) byName(enum formula.Value, values *syntax.Node) (formula.Value, bool) {
	names, number := map[int64]string{}, enum.Int
	for _, name := range l.texts(values) {
		named, err := enum.Named(name)
		if errors.Is(err, formula.ErrNoNames) {
			return enum, true
		} else if err != nil {
			l.errorf(values.Pos, "%w", err)
			return enum, false
		}
		names[named.Int(formula.Frame{})] = name
	}
	return formula.OfText(func(f formula.Frame) string {
		n := number(f)
		if name, ok := names[n]; ok {
			return name
		}
		return strconv.FormatInt(n, 10) // which the planner reports
	}), true
}

func (l *loader) action(d *domain, name, n *syntax.Node) {
	defer l.enter(name.Pos, name.Text)()
	f := l.fields(n, "an action", "action")
	a := run.Place(d.Action(name.Text), name.Source()).Needs(l.needs(d, f["needs"])...)
	l.each(f["gives"], func(item *syntax.Node) {
		if c, ok := l.clause(d, item); ok {
			a.Gives(l.gives(c)...)
		}
	})
	if f["cost"] != nil {
		setNumber(l.input(f["cost"]), a.Cost, a.CostFromContext)
	}
	for _, cond := range l.conditions(f["if"]) {
		a.If(cond)
	}
	given(f["retry after"], l.duration, a.RetryAfter)
	a.Runs(l.behaviour(f["do"]))
}

func (l *loader) goal(d *domain, name, n *syntax.Node) *goap.Goal[erased.Agent] {
	defer l.enter(name.Pos, name.Text)()
	f := l.fields(n, "a goal", "goal")
	g := run.Place(d.Goal(name.Text, l.needs(d, f["wants"])...), name.Source())
	given(f["priority"], l.count, g.Priority)
	given(f["budget"], l.count, g.Budget)
	given(f["within"], l.number, g.Within)
	if f["score"] != nil {
		g.ScoreFromContext(l.input(f["score"]).read)
	}
	for _, cond := range l.conditions(f["if"]) {
		g.If(cond)
	}
	return g
}

// clause is a condition or an effect on one fact. "x" and "not x" have the
// operator "" and the operands true and false.
type clause struct {
	fact
	written, operand *syntax.Node
	operator         string
}

var (
	comparison = regexp.MustCompile(`^\s*(.+?)\s*(==|!=|<=|>=|\+=|-=|<|>|=)\s*(.+?)\s*$`)
	negation   = regexp.MustCompile(`^(?i:not\s+|!\s*)(.+)$`)
)

func (l *loader) clause(d *domain, n *syntax.Node) (c clause, ok bool) {
	name := l.text(n)
	if name == "" {
		if n.Kind == syntax.Scalar && n.Text == "" {
			l.errorf(n.Pos, "the name of a fact is empty; give one")
		}
		return c, false
	}
	l.spend(n.Pos, len(name)/4)
	c = clause{written: n, operand: syntax.NewScalar(n.Pos, "true")}
	if _, whole := d.facts[name]; !whole {
		if m := comparison.FindStringSubmatch(name); m != nil {
			name, c.operator, c.operand.Text = m[1], m[2], strings.Trim(m[3], `"'`)
		} else if m := negation.FindStringSubmatch(name); m != nil {
			name, c.operand.Text = m[1], "false"
		}
	}
	if c.fact, ok = d.facts[name]; !ok {
		l.errorf(n.Pos, "no fact %q; %s", name, l.suggest(name, sortedKeys(d.facts), "add it under \"facts\""))
	}
	if b := l.scope.find(c.operand.Text); c.counter != nil && b != nil {
		c.operand.Text = "$" + c.operand.Text
	}
	if ok = c.truth != nil || c.counter != nil || c.choice != nil; !ok {
		l.spoilt[l.site.at.String()] = true // by the fact's own mistake
	}
	return c, ok
}

func (l *loader) choice(f fact, n *syntax.Node) string {
	value := l.text(n)
	if !slices.Contains(f.values, value) {
		l.errorf(n.Pos, "the fact has no value %q; %s", value, l.suggest(value, f.values, oneOf(f.values)))
	}
	return value
}

func (l *loader) needs(d *domain, n *syntax.Node) (conds []goap.Condition) {
	l.each(n, func(item *syntax.Node) {
		c, ok := l.clause(d, item)
		op := c.operator
		switch equality := op == "==" || op == "!="; {
		case !ok:
		case c.truth != nil && (equality || op == ""):
			cond := c.truth.False()
			if l.flag(c.operand) != (op == "!=") {
				cond = c.truth.True()
			}
			conds = append(conds, cond)
		case c.choice != nil && op == "==":
			conds = append(conds, c.choice.Is(l.choice(c.fact, c.operand)))
		case c.choice != nil && op == "!=":
			conds = append(conds, c.choice.IsNot(l.choice(c.fact, c.operand)))
		case c.counter != nil && (equality || strings.IndexAny(op, "<>") == 0):
			conds = append(conds, map[string]func(int) goap.Condition{
				"==": c.counter.Is, "!=": c.counter.IsNot, "<": c.counter.Below, "<=": c.counter.AtMost, ">": c.counter.Above, ">=": c.counter.AtLeast,
			}[op](l.count(c.operand)))
		default:
			l.misfit(c, "test", `"x" or "not x"`, `"x >= 1", with any of == != < <= > >=`, `"x == value" or "x != value"`)
		}
	})
	return conds
}

// gives returns the clause as an effect, or nothing after a mistake.
func (l *loader) gives(c clause) []goap.Effect {
	var effect goap.Effect
	switch op := c.operator; {
	case c.truth != nil && (op == "" || op == "="):
		if effect = c.truth.Clear(); l.flag(c.operand) {
			effect = c.truth.Set()
		}
	case c.choice != nil && op == "=":
		effect = c.choice.Set(l.choice(c.fact, c.operand))
	case c.counter != nil && op == "=":
		effect = c.counter.Set(l.count(c.operand))
	case c.counter != nil && op == "+=":
		effect = c.counter.Add(l.count(c.operand))
	case c.counter != nil && op == "-=":
		effect = c.counter.Add(-l.count(c.operand))
	default:
		l.misfit(c, "change", `"x" or "not x"`, `"x = 1", "x += 1" or "x -= 1"`, `"x = value"`)
		return nil
	}
	return []goap.Effect{effect}
}

func (l *loader) misfit(c clause, verb, truth, counter, choice string) {
	switch {
	case c.counter != nil:
		truth = counter
	case c.choice != nil:
		truth = choice
	}
	l.errorf(c.written.Pos, "%s is no way to %s this fact; write it as %s", c.written.Describe(), verb, truth)
}
