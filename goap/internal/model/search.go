package model

import (
	"math"

	"github.com/wits/wits/goap/internal/search"
)

// maxExplained is the most ops of a search over targets whose failure is traced to its cause.
const maxExplained = 20_000

// A Search is a search for any goal: of its Task, or else of a problem that is grounded
// when it begins. Its methods are those of a [search.Search].
type Search struct {
	plain    search.Search
	lifted   *liftedSearch // made when first needed
	isLifted bool
}

type liftedSearch struct {
	search.ProblemSearch
	grounder grounder
	plan     []int
}

// Begin starts a search. Values and costs must not change until it ends.
func (s *Search) Begin(m *Model, g *Goal, values []int64, costs []float64) {
	if s.isLifted = g.Task == nil; !s.isLifted {
		s.plain.Begin(g.Task, values, costs, g.Limits)
		return
	}
	if s.lifted == nil {
		s.lifted = new(liftedSearch)
	}
	if l := s.lifted; l.grounder.ground(m, g, values, costs, &l.Problem) {
		l.Begin(g.Limits)
	} else {
		l.End(search.OutOfBudget)
	}
}

// Run expands at most n more states.
func (s *Search) Run(n int) search.Status { return s.RunWithin(n, math.MaxInt) }

// RunWithin is Run, but also pauses once Size has reached size.
func (s *Search) RunWithin(n, size int) search.Status {
	if s.isLifted {
		return s.lifted.RunWithin(n, size)
	}
	return s.plain.RunWithin(n, size)
}

// MayReach reports false if a search that has just begun is sure to fail.
func (s *Search) MayReach() bool {
	if s.isLifted {
		return s.Run(0) != search.NoPlan
	}
	return s.plain.MayReach()
}

// Plan returns the numbers of the actions found, until the next Begin.
func (s *Search) Plan() []int {
	if !s.isLifted {
		return s.plain.Plan()
	}
	l := s.lifted
	l.plan = l.plan[:0]
	for _, op := range l.Plan() {
		l.plan = append(l.plan, int(op.Action))
	}
	return l.plan
}

// Target returns the id of the target of one of the plan's steps, or zero.
func (s *Search) Target(step int) int64 {
	if !s.isLifted {
		return 0
	}
	g, op := &s.lifted.grounder, s.lifted.Plan()[step]
	if over := g.rules[op.Action].over; over != nil {
		return g.values[g.ids[over.Index]+int(op.Target)]
	}
	return 0
}

// Cost returns the cost of Plan.
func (s *Search) Cost() float64 {
	if s.isLifted {
		return s.lifted.Cost()
	}
	return s.plain.Cost()
}

// Expanded returns the number of states expanded since Begin.
func (s *Search) Expanded() int { return len(s.Sizes()) }

// Sizes returns the Size before each expansion, until the next Begin.
func (s *Search) Sizes() []int32 {
	if s.isLifted {
		return s.lifted.Sizes()
	}
	return s.plain.Sizes()
}

// Size returns about how many bytes the search needs.
func (s *Search) Size() int {
	if s.isLifted {
		return s.lifted.Size()
	}
	return s.plain.Size()
}

// Capacity returns about how many bytes its buffers take.
func (s *Search) Capacity() int {
	if s.lifted != nil {
		return s.plain.Capacity() + s.lifted.Capacity()
	}
	return s.plain.Capacity()
}

// Trim lets go of the states of a search that has found a plan.
func (s *Search) Trim() {
	if s.plain.Trim(); s.lifted != nil {
		s.lifted.Trim()
	}
}

// Fault returns the action and the fact of an Overflow.
func (s *Search) Fault() (action, fact int) {
	if !s.isLifted {
		return s.plain.Fault()
	}
	action, variable := s.lifted.Fault()
	return action, s.lifted.grounder.factAt(variable)
}

// An Obstacle is a [search.Obstacle] in words.
type Obstacle struct {
	Chain    []struct{ Condition, Action string }
	Cause    search.Cause
	Together []string
	// Step is the last of the chain, if that is Unusable.
	Step Step
	// Unlisted names a list, if the chain ends at a sensor that gives none of its targets.
	Unlisted string
}

// Explain says why a search ended in NoPlan. The view names the targets, if there are any.
func (s *Search) Explain(m *Model, v *View) Obstacle {
	if !s.isLifted {
		return inWords(s.plain.Explain(), m.Schema, func(action int) (Step, string) { return Step{Action: action}, m.Actions[action].Name })
	}
	was := &s.lifted.grounder
	g, p := grounder{verbose: true}, new(search.Problem)
	fits := g.ground(m, was.goal, was.values, s.lifted.Costs, p)
	if fits && len(p.Ops) > 0 && len(p.Ops) <= maxExplained && p.Ops[0].Action == search.Goal && (len(p.Ops) == 1 || p.Ops[1].Action != search.Goal) {
		ops := p.Ops[1:]
		actions, costs := make([]search.Action, len(ops)), []float64{}
		for i := range ops {
			actions[i] = search.Action{Pre: p.Pre(&ops[i]), Effects: p.EffectsOf(&ops[i]), Cost: 1}
		}
		task := search.Compile(actions, p.Pre(&p.Ops[0]))
		for _, i := range task.Actions() {
			costs = append(costs, max(1, ops[i].Cost))
		}
		var again search.Search
		if again.Begin(task, g.values, costs, g.goal.Limits); again.Run(math.MaxInt) == search.NoPlan {
			o := again.Explain()
			words := inWords(o, g.schema(v), func(i int) (Step, string) {
				action, id := int(ops[i].Action), int64(0)
				if over := m.rules[action].over; over != nil {
					id = g.values[g.ids[over.Index]+int(ops[i].Target)]
				}
				return Step{action, id}, v.StepName(action, id)
			})
			if o.Cause == search.NoAction {
				variable := o.Chain[len(o.Chain)-1].Cond.Var
				if f := m.Schema[g.factAt(variable)]; f.Holds != nil && m.Sensed[f.Index] && g.values[variable] == 0 {
					words.Unlisted = f.Holds.Name
				}
			}
			return words
		}
	}
	return Obstacle{Cause: search.Conflict, Together: Texts(was.goal.rule.tests, func(t test) string { return t.text })}
}

// schema returns a fact for each of the variables.
func (g *grounder) schema(v *View) Schema {
	labels := make([][]string, len(g.Lists))
	for i, list := range g.Lists {
		labels[i] = []string{"none"}
		for _, id := range g.values[g.ids[i]:][:g.counts[i]] {
			labels[i] = append(labels[i], v.label(list, v.rosters[i].Place(id)))
		}
	}
	all := make(Schema, g.size)
	for _, f := range g.Schema {
		for i := range g.count(f.Each) {
			one := *f
			if f.Filter {
				one.Name += ", for " + labels[f.Each.Index][i+1]
			} else if f.Each != nil {
				one.Name += "(" + labels[f.Each.Index][i+1] + ")"
			}
			if f.Holds != nil {
				one.Kind, one.Values = EnumKind, labels[f.Holds.Index]
			}
			all[g.at[f.Index]+i] = &one
		}
	}
	return all
}

func inWords(o search.Obstacle, facts Schema, step func(action int) (Step, string)) Obstacle {
	words := Obstacle{Cause: o.Cause, Together: Texts(o.Together, facts.CondText)}
	for _, l := range o.Chain {
		link := struct{ Condition, Action string }{Condition: facts.CondText(l.Cond)}
		if l.Action >= 0 {
			words.Step, link.Action = step(l.Action)
		}
		words.Chain = append(words.Chain, link)
	}
	return words
}
