package goap

import (
	"errors"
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

// A model is a domain and some goals, copied and checked. It never changes.
type model struct {
	schema
	sensors []sensor // only those that were given a callback
	sensed  []bool   // by fact
	initial []int64
	actions []action
	rules   []search.Action // by action
	goals   []goal
}

// A compiler gathers every mistake, so that all are reported at once.
type compiler struct {
	model
	errs []mistake
}

// A place is what a mistake is in, such as an action. The zero place is the
// domain as a whole.
type place struct {
	what, name string
	index      int
}

type mistake struct {
	place
	err error
}

func (m mistake) placed() error {
	if m.what == "" {
		return m.err
	}
	return fmt.Errorf("%s %q: %w", m.what, m.name, m.err)
}

func (c *compiler) errorf(p place, format string, args ...any) {
	c.errs = append(c.errs, mistake{p, fmt.Errorf(format, args...)})
}

// compile returns a model, which can search only if there are no mistakes, or
// nil if there is nothing to make one from.
func compile[A any](d *Domain[A], goals []*Goal[A]) (*model, []mistake) {
	if d == nil {
		return nil, []mistake{{err: errors.New("the domain is nil; make one with NewDomain")}}
	}
	defs := make([]*goal, len(goals))
	for i, g := range goals {
		if g != nil {
			defs[i] = &g.def
		}
	}
	return d.def.compile(defs)
}

func (d *domain) compile(goals []*goal) (*model, []mistake) {
	c := &compiler{}
	if len(goals) == 0 || slices.Contains(goals, nil) {
		c.errorf(place{}, "a goal is missing or nil; make one with the domain's Goal")
	}
	limit := func(n, most int, what string) {
		if n > most {
			c.errorf(place{}, "%d %s pass the limit of %d; split the domain", n, what, most)
		}
	}
	limit(len(d.sensors), maxFacts, "facts")
	limit(len(d.actions), maxActions, "actions")
	limit(len(goals), maxGoals, "goals")
	if len(c.errs) > 0 {
		return nil, c.errs
	}
	names := map[place]bool{}
	for _, s := range d.sensors {
		c.addFact(c.claim(names, "fact", s.name, s.index), s)
	}
	c.initial = make([]int64, len(c.schema))
	for _, e := range d.assumed {
		if err := c.assign(c.initial, e); err != nil {
			c.errorf(place{}, "in Assume: %w", err)
		}
	}
	for _, a := range d.actions {
		c.addAction(c.claim(names, "action", a.name, len(c.actions)), *a)
	}
	for _, g := range goals {
		c.addGoal(c.claim(names, "goal", g.name, len(c.goals)), *g)
	}
	c.checkPairs()
	if len(c.errs) > 0 {
		return &c.model, c.errs
	}
	for i := range c.goals {
		g := &c.goals[i]
		g.task = search.Compile(c.rules, g.conds)
		g.computed = slices.ContainsFunc(g.task.Actions(), func(a int) bool { return c.actions[a].computed.form.given })
	}
	return &c.model, nil
}

func (c *compiler) claim(names map[place]bool, what, name string, index int) place {
	p, key := place{what, name, index}, place{what: what, name: name}
	if p.name == "" {
		c.errorf(p, "it has no name; give it one")
	} else if names[key] {
		c.errorf(p, "another %s has this name; rename one", p.what)
	}
	names[key] = true
	return p
}

func (c *compiler) checkCallback(p place, what string, f form) {
	if f.missing {
		c.errorf(p, "its %s is a nil function; pass one, or leave the call out", what)
	}
}

func (c *compiler) addFact(p place, s *sensor) {
	c.schema = append(c.schema, s.fact)
	c.sensed = append(c.sensed, s.form().given)
	if s.form().given {
		c.sensors = append(c.sensors, *s)
	}
	c.checkCallback(p, "sensor", s.form())
	if s.kind != enumKind {
		return
	}
	if n := len(s.values); n == 0 || n > maxValues {
		c.errorf(p, "it has %d values; give it from 1 to %d", n, maxValues)
	}
	seen := map[string]bool{}
	for _, v := range s.values {
		if seen[v] {
			c.errorf(p, "it has the value %q twice; remove one", v)
		}
		seen[v] = true
	}
}

// assign applies an effect to a fact that has no sensor.
func (m *model) assign(values []int64, e Effect) error {
	if err := m.own(e.fact, e.err); err != nil {
		return err
	}
	i, x := e.fact.index, e.effect.Value
	if m.sensed[i] {
		return fmt.Errorf("fact %q has a sensor, which alone gives its value; change the agent instead", e.fact.name)
	}
	if e.effect.Add {
		var ok bool
		if x, ok = search.Sum(values[i], x); !ok {
			return fmt.Errorf("%w: %q would not fit in 64 bits; add less", ErrOverflow, e.fact.name)
		}
	}
	values[i] = x
	return nil
}

func (c *compiler) conds(p place, conditions []Condition) []search.Cond {
	if len(conditions) > maxConditions {
		c.errorf(p, "its %d conditions pass the limit of %d; use fewer", len(conditions), maxConditions)
		return nil
	}
	var conds []search.Cond
	for _, cond := range conditions {
		if err := c.own(cond.fact, cond.err); err != nil {
			c.errorf(p, "%w", err)
			continue
		}
		cond.cond.Var = cond.fact.index
		conds = append(conds, cond.cond)
	}
	return conds
}

func (c *compiler) addAction(p place, a action) {
	rule := search.Action{Pre: c.conds(p, a.needs), Cost: a.cost}
	changed := map[*fact]bool{}
	for _, e := range a.gives {
		if err := c.own(e.fact, e.err); err != nil {
			c.errorf(p, "%w", err)
			continue
		}
		if changed[e.fact] {
			c.errorf(p, "%w: it has two effects on %q; keep one", ErrContradiction, e.fact.name)
		}
		changed[e.fact] = true
		e.effect.Var = e.fact.index
		rule.Effects = append(rule.Effects, e.effect)
	}
	if !(a.cost >= 0) || math.IsInf(a.cost, 1) {
		c.errorf(p, "%w: it costs %v; give a finite cost of zero or more", ErrCost, a.cost)
	}
	if a.avoid < 0 {
		c.errorf(p, "RetryAfter is %v; give zero or more", a.avoid)
	}
	c.checkCallback(p, "cost", a.computed.form)
	a.needs, a.gives = nil, nil
	c.actions, c.rules = append(c.actions, a), append(c.rules, rule)
}

func (c *compiler) addGoal(p place, g goal) {
	conds := c.conds(p, g.wants)
	if len(g.wants) == 0 {
		c.errorf(p, "it has no conditions, so it is always met; give it one")
	}
	if clash := c.contradiction(conds); clash != nil {
		c.errorf(p, "%w: no value meets %s; drop or loosen a condition", ErrContradiction, join(clash, c.condText))
	}
	if g.limits.Budget < 1 {
		c.errorf(p, "its budget is %d; give one of at least 1", g.limits.Budget)
	}
	if w := g.limits.Weight; !(w >= 1) || math.IsInf(w, 1) {
		c.errorf(p, "Within is %v; give a finite factor of at least 1, such as 1.5 for half as dear again", w)
	}
	c.checkCallback(p, "score", g.score.form)
	g.wants, g.conds = nil, conds
	c.goals = append(c.goals, g)
}

func (c *compiler) checkPairs() {
	distinct := map[search.Cond]bool{}
	tests := make([]int64, len(c.schema))
	count := func(conds []search.Cond) {
		for _, cond := range conds {
			if !distinct[cond] {
				distinct[cond] = true
				tests[cond.Var]++
			}
		}
	}
	for _, r := range c.rules {
		count(r.Pre)
	}
	for i := range c.goals {
		count(c.goals[i].conds)
	}
	var pairs int64
	for _, r := range c.rules {
		for _, e := range r.Effects {
			if pairs += tests[e.Var]; pairs > maxPairs {
				c.errorf(place{"fact", c.schema[e.Var].name, e.Var},
					"the domain passes the limit of %d pairs of an effect and a condition on one fact; split this fact", maxPairs)
				return
			}
		}
	}
}
