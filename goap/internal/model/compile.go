package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/wits/wits/goap/internal/search"
)

// The limits of a domain's size.
const (
	maxFacts      = 100_000
	maxActions    = 100_000
	maxGoals      = 1_000
	maxValues     = 10_000 // of one enumeration
	maxConditions = 10_000 // of one action or goal
	// Compiling a goal compares each effect with each distinct condition on its fact.
	maxPairs = 50_000_000
)

// A Model is a domain and some goals, copied and checked. It never changes.
type Model struct {
	Schema
	Sensors []Sensor // only those that were given a callback
	Sensed  []bool   // by fact
	Initial []int64
	Actions []Action
	Rules   []search.Action // by action
	Goals   []Goal

	// The rest is for a domain that has targets. Its Rules leave out all that has to do with them.
	Lists  []*List
	lifted []Sensor // of each fact that has to do with them, with a callback or not
	rules  []rule   // by action
	// By fact: whether an action changes it, or makes it hold none, and whether a cost reads it.
	changed, cleared, priced []bool
}

// A compiler gathers every mistake, so that all are reported at once.
type compiler struct {
	Model
	errs     []Mistake
	declared []*List // of which Lists are copies
}

// A Place is what a mistake is in, such as an action. The zero place is the
// domain as a whole.
type Place struct {
	What, Name string
	Index      int
}

// A Mistake is an error and its place.
type Mistake struct {
	Place
	Err error
}

// Placed returns the error with its place in front.
func (m Mistake) Placed() error {
	if m.What == "" {
		return m.Err
	}
	return fmt.Errorf("%s %q: %w", m.What, m.Name, m.Err)
}

func (c *compiler) errorf(p Place, format string, args ...any) {
	c.errs = append(c.errs, Mistake{p, fmt.Errorf(format, args...)})
}

// Compile returns a model, which can search only if there are no mistakes, or
// nil if there is nothing to make one from.
func (d *Domain) Compile(goals []*Goal) (*Model, []Mistake) {
	c := &compiler{}
	if len(goals) == 0 {
		c.errorf(Place{}, "a goal is missing; give the planner at least one")
	} else if slices.Contains(goals, nil) {
		c.errorf(Place{}, "a goal is missing or nil; make one with the domain's Goal")
	}
	limit := func(n, most int, what string) {
		if n > most {
			c.errorf(Place{}, "%d %s pass the limit of %d; split the domain", n, what, most)
		}
	}
	limit(len(d.Sensors), maxFacts, "facts")
	limit(len(d.Actions), maxActions, "actions")
	limit(len(goals), maxGoals, "goals")
	if len(c.errs) > 0 {
		return nil, c.errs
	}
	names := map[Place]bool{}
	for _, l := range d.Lists {
		c.addList(c.claim(names, "list", l.Name, l.Index), l)
	}
	for _, s := range d.Sensors {
		if s.Filter && s.Name != "" { // several actions may have like ones
			c.addFact(Place{"filter", s.Name, s.Index}, s)
		} else {
			c.addFact(c.claim(names, Either(s.Filter, "filter", "fact"), s.Name, s.Index), s)
		}
	}
	c.changed, c.cleared, c.priced = make([]bool, len(c.Schema)), make([]bool, len(c.Schema)), make([]bool, len(c.Schema))
	c.Initial = make([]int64, len(c.Schema))
	for _, e := range d.Assumed {
		if err := c.Assign(c.Initial, e); err != nil {
			c.errorf(Place{}, "in Assume: %w", err)
		}
	}
	for _, a := range d.Actions {
		c.addAction(c.claim(names, "action", a.Name, len(c.Actions)), *a)
	}
	for _, g := range goals {
		c.addGoal(c.claim(names, "goal", g.Name, len(c.Goals)), *g)
	}
	c.checkPairs()
	if len(c.errs) > 0 {
		return &c.Model, c.errs
	}
	for i := range c.Goals {
		g := &c.Goals[i]
		if c.Lists != nil && c.lift(g) {
			continue
		}
		g.Task = search.Compile(c.Rules, g.Conds)
		g.Actions = g.Task.Actions()
		g.Computed = slices.ContainsFunc(g.Task.Actions(), func(a int) bool { return c.Actions[a].Computed.Form.Given })
	}
	return &c.Model, nil
}

func (c *compiler) claim(names map[Place]bool, what, name string, index int) Place {
	p, key := Place{what, name, index}, Place{What: what, Name: name}
	if p.Name == "" {
		c.errorf(p, "it has no name; give it one")
	} else if names[key] {
		c.errorf(p, "another %s has this name; rename one", p.What)
	}
	names[key] = true
	return p
}

func (c *compiler) checkBackOff(p Place, b BackOff) {
	if b.Given && (b.First <= 0 || b.Most < b.First) {
		c.errorf(p, "BackOff is from %v to %v; give a first wait above zero, and a most that is no less", b.First, b.Most)
	}
}

func (c *compiler) checkCallback(p Place, what string, f Form) {
	if f.Missing {
		c.errorf(p, "its %s is a nil function; pass one, or leave the call out", what)
	}
}

func (c *compiler) addFact(p Place, s *Sensor) {
	c.Schema = append(c.Schema, s.Fact)
	c.Sensed = append(c.Sensed, s.Form().Given)
	if s.Lifted() {
		c.lifted = append(c.lifted, *s)
		c.ownList(p, s.Holds)
		if s.Filtered {
			c.errorf(p, "it is made from targets that have a Where, which is only for actions; make it from those without")
		}
	} else if s.Form().Given {
		c.Sensors = append(c.Sensors, *s)
	}
	c.checkCallback(p, "sensor", s.Form())
	if s.Kind != EnumKind {
		return
	}
	if n := len(s.Values); n == 0 || n > maxValues {
		c.errorf(p, "it has %d values; give it from 1 to %d", n, maxValues)
	}
	seen := map[string]bool{}
	for _, v := range s.Values {
		if seen[v] {
			c.errorf(p, "it has the value %q twice; remove one", v)
		}
		seen[v] = true
	}
}

// Assign applies an effect to a fact that has no sensor.
func (m *Model) Assign(values []int64, e Effect) error {
	if err := m.own(e.Fact, e.Err); err != nil {
		return err
	}
	i, x := e.Fact.Index, e.Effect.Value
	if m.Sensed[i] {
		return fmt.Errorf("fact %q has a sensor, which alone gives its value; change the agent instead", e.Fact.Name)
	}
	if e.From != (Term{}) {
		return fmt.Errorf("fact %q can take a target only from an action; give it a sensor, or leave it as none", e.Fact.Name)
	}
	if e.Effect.Add {
		var ok bool
		if x, ok = search.Sum(values[i], x); !ok {
			return fmt.Errorf("%w: %q would not fit in 64 bits; add less", ErrOverflow, e.Fact.Name)
		}
	}
	values[i] = x
	return nil
}

func (c *compiler) conds(p Place, r *rule, conditions []Condition) []search.Cond {
	if len(conditions) > maxConditions {
		c.errorf(p, "its %d conditions pass the limit of %d; use fewer", len(conditions), maxConditions)
		return nil
	}
	var conds []search.Cond
	for _, cond := range conditions {
		if err := c.own(cond.Fact, cond.Err); err != nil {
			c.errorf(p, "%w", err)
			continue
		}
		if c.Lists != nil || cond.All {
			c.addTest(p, r, cond)
		}
		if !cond.Fact.Lifted() {
			cond.Cond.Var = cond.Fact.Index
			conds = append(conds, cond.Cond)
		}
	}
	return conds
}

func (c *compiler) addAction(p Place, a Action) {
	r := c.newRule(p, &a)
	rule := search.Action{Pre: c.conds(p, &r, a.Needs), Cost: a.Cost}
	changed := map[*Fact]bool{}
	for _, e := range a.Gives {
		if err := c.own(e.Fact, e.Err); err != nil {
			c.errorf(p, "%w", err)
			continue
		}
		if changed[e.Fact] {
			c.errorf(p, "%w: it has two effects on %q; keep one", ErrContradiction, e.Fact.Name)
		}
		changed[e.Fact] = true
		if c.Lists != nil || e.All {
			c.addChange(p, &r, e)
		}
		if !e.Fact.Lifted() {
			e.Effect.Var = e.Fact.Index
			rule.Effects = append(rule.Effects, e.Effect)
		}
	}
	for _, o := range [...]operand{r.from, r.to} {
		if o.fact != nil {
			c.priced[o.fact.Index] = true
		}
	}
	if c.Lists != nil {
		c.rules = append(c.rules, r)
	}
	c.checkBackOff(p, a.BackOff)
	if !(a.Cost >= 0) || math.IsInf(a.Cost, 1) {
		c.errorf(p, "%w: it costs %v; give a finite cost of zero or more", ErrCost, a.Cost)
	}
	if a.Avoid < 0 {
		c.errorf(p, "RetryAfter is %v; give zero or more", a.Avoid)
	}
	c.checkCallback(p, "cost", a.Computed.Form)
	a.Needs, a.Gives = nil, nil
	c.Actions, c.Rules = append(c.Actions, a), append(c.Rules, rule)
}

func (c *compiler) addGoal(p Place, g Goal) {
	conds := c.conds(p, &g.rule, g.Wants)
	c.checkBackOff(p, g.BackOff)
	if len(g.Wants) == 0 {
		c.errorf(p, "it has no conditions, so it is always met; give it one")
	}
	if clash := c.contradiction(conds); clash != nil {
		c.errorf(p, "%w: no value meets %s; drop or loosen a condition", ErrContradiction, Join(clash, c.CondText))
	}
	if g.Limits.Budget < 1 {
		c.errorf(p, "its budget is %d; give one of at least 1", g.Limits.Budget)
	}
	if w := g.Limits.Weight; !(w >= 1) || math.IsInf(w, 1) {
		c.errorf(p, "Within is %v; give a finite factor of at least 1, such as 1.5 for half as dear again", w)
	}
	c.checkCallback(p, "score", g.Score.Form)
	g.Wants, g.Conds = nil, conds
	c.Goals = append(c.Goals, g)
}

func (c *compiler) checkPairs() {
	distinct := map[search.Cond]bool{}
	tests := make([]int64, len(c.Schema))
	count := func(conds []search.Cond) {
		for _, cond := range conds {
			if !distinct[cond] {
				distinct[cond] = true
				tests[cond.Var]++
			}
		}
	}
	for _, r := range c.Rules {
		count(r.Pre)
	}
	for i := range c.Goals {
		count(c.Goals[i].Conds)
	}
	var pairs int64
	for _, r := range c.Rules {
		for _, e := range r.Effects {
			if pairs += tests[e.Var]; pairs > maxPairs {
				c.errorf(Place{"fact", c.Schema[e.Var].Name, e.Var},
					"the domain passes the limit of %d pairs of an effect and a condition on one fact; split this fact", maxPairs)
				return
			}
		}
	}
}
