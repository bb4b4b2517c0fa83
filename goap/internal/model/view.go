package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/wits/wits/goap/internal/search"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/target"
	"github.com/wits/wits/internal/value"
)

// Slots are where each brain keeps what it knows of a domain's targets.
type Slots struct {
	last  run.SlotOf[int64]      // id, of any list
	lists []*run.Slot            // by list
	kept  []run.SlotOf[heldList] // by fact, for those that have no sensor
}

// A heldList has those values of a fact that differ from its first.
type heldList struct {
	Values []held `wits:"reuse"`
}

// A held is a fact's value for the target with an id, or for none. A target is held by its id.
type held struct{ Of, Value int64 }

// Reserve gives the planner being built its Slots.
func (m *Model) Reserve(d *run.Draft) *Slots {
	s := &Slots{last: run.ReserveFor[int64](d, run.Lasting, "last target"), kept: make([]run.SlotOf[heldList], len(m.Schema))}
	for _, l := range m.Lists {
		if l.List != nil { // or Compile has a mistake to report
			s.lists = append(s.lists, l.List.Reserve(d, "targets "+l.Name))
		}
	}
	for i, f := range m.Schema {
		if f.Lifted() && !m.Sensed[i] {
			s.kept[i] = run.ReserveFor[heldList](d, run.PerRun, "fact "+f.Title())
		}
	}
	return s
}

// A View is one agent's targets, as they were last read. It is not state.
type View struct {
	layout
	slots   *Slots // nil with no brain
	last    int64  // in place of a slot
	rosters []target.Roster
	// By fact that holds a target: what its sensor gave, and the zero target.
	sensed, zero []value.Ref
	frozen       layout
	effects      []search.Effect
	from, to     []bool // the costs of a table that a search may need
	summary      summary
}

// NewView returns a view for a brain that has the slots, or for none. A domain with no targets has no view.
func (m *Model) NewView(slots *Slots) *View {
	if m.Lists == nil {
		return nil
	}
	v := &View{layout: layout{Model: m}, slots: slots, sensed: make([]value.Ref, len(m.Schema)), zero: make([]value.Ref, len(m.Schema))}
	for i, l := range m.Lists {
		var slot *run.Slot
		if slots != nil {
			slot = slots.lists[i]
		}
		v.rosters = append(v.rosters, l.List.NewRoster(slot))
	}
	for i, f := range m.Schema {
		if f.Holds != nil {
			v.sensed[i], v.zero[i] = value.New(m.targetType(f.Holds)), value.New(m.targetType(f.Holds))
		}
	}
	return v
}

// Read lists the targets, and returns values, which has those of the other facts, with theirs.
func (v *View) Read(core *run.State, values []int64) ([]int64, error) {
	last := &v.last
	if v.slots != nil {
		last = v.slots.last.In(core)
	}
	values = values[:len(v.Schema)]
	for i, r := range v.rosters {
		if err := r.Read(core, last); err != nil {
			return values[:len(v.Schema)], fmt.Errorf("list %q: %w", v.Lists[i].Name, err)
		}
		values = append(values, int64(len(r.IDs())))
	}
	v.set(v.Model, values)
	for _, r := range v.rosters {
		values = append(values, r.IDs()...)
	}
	values = slices.Grow(values, v.size-len(values))[:v.size]
	for i := range v.lifted {
		if s := &v.lifted[i]; s.Target.Given {
			v.sense(core, s, v.of(s.Fact, values))
		} else {
			v.load(core, s.Fact, values)
		}
	}
	return values, nil
}

func (v *View) sense(core *run.State, s *Sensor, values []int64) {
	for i := range values {
		var of value.Ref
		if s.Each != nil {
			of = v.rosters[s.Each.Index].At(i)
		}
		switch s.Kind {
		case BoolKind:
			values[i] = flag(s.Target.Test(core, of))
		case IntKind:
			values[i] = int64(s.Target.Count(core, of))
		default:
			s.Target.Pick(core, of, v.sensed[s.Index])
			values[i] = int64(v.rosters[s.Holds.Index].Find(v.sensed[s.Index]) + 1)
		}
	}
}

// load reads a fact that has no sensor.
func (v *View) load(core *run.State, f *Fact, all []int64) {
	values, first := v.of(f, all), v.Initial[f.Index]
	if v.slots == nil { // a Solver may have set another
		first = all[f.Index]
	}
	for i := range values {
		values[i] = first
	}
	if v.slots == nil {
		return
	}
	lo, hi := v.bounds(f)
	for _, h := range v.slots.kept[f.Index].In(core).Values {
		if f.Holds != nil {
			h.Value = int64(v.rosters[f.Holds.Index].Place(h.Value) + 1)
		}
		if at := v.place(f.Each, h.Of); at >= 0 {
			values[at] = min(max(h.Value, lo), hi)
		}
	}
}

// Store saves the facts of targets that have no sensor.
func (v *View) Store(core *run.State, values []int64) {
	for i := range v.lifted {
		f := v.lifted[i].Fact
		if v.Sensed[f.Index] {
			continue
		}
		list := v.slots.kept[f.Index].In(core)
		list.Values = list.Values[:0]
		for at, x := range v.of(f, values) {
			if x == v.Initial[f.Index] {
				continue
			}
			h := held{Value: x}
			if f.Each != nil {
				h.Of = v.rosters[f.Each.Index].IDs()[at]
			}
			if f.Holds != nil {
				h.Value = v.rosters[f.Holds.Index].IDs()[x-1]
			}
			list.Values = append(list.Values, h)
		}
	}
}

func (v *View) place(l *List, id int64) int {
	if l == nil {
		return 0
	}
	return v.rosters[l.Index].Place(id)
}

// Place returns the place of one of an action's targets, which is negative if that is
// gone, and zero if the action has none.
func (v *View) Place(action int, id int64) int { return v.place(v.rules[action].over, id) }

// Target returns the target of a list that has an id, or nil.
func (v *View) Target(l *List, id int64) value.Ref {
	if l != nil && l.Index < len(v.rosters) {
		if at := v.place(l, id); at >= 0 {
			return v.rosters[l.Index].At(at)
		}
	}
	return value.Ref{}
}

// Fingerprint is as [search.Task.Fingerprint], for a goal that has no Task.
func (v *View) Fingerprint(g *Goal, seed uint64, values []int64, costs []float64) uint64 {
	v.frozen.set(v.Model, values)
	return v.frozen.fingerprint(g, seed, values, costs)
}

// CheckSize refuses a goal whose search would need too many costs.
func (v *View) CheckSize(g *Goal) error {
	if n := v.costCount(g); n > maxCosts {
		return fmt.Errorf("the goal %q needs %d costs, which passes the limit of %d; list fewer targets", g.Name, n, maxCosts)
	}
	return nil
}

// AppendCosts adds an action's part of the costs of a search: cost for each of its targets,
// and the table of any Pricing. With no core, it takes those to be zero. It returns the first fault.
func (v *View) AppendCosts(costs []float64, core *run.State, action int, cost float64, values []int64) (_ []float64, fault error) {
	r, at := &v.rules[action], len(costs)
	targets := v.count(r.over)
	rows, width := v.table(r)
	costs = slices.Grow(costs, targets+rows*width)[:at+targets+rows*width]
	own, table := costs[at:at+targets], costs[at+targets:]
	for i := range own {
		own[i] = cost
	}
	if clear(table); len(table) == 0 || core == nil {
		return costs, nil
	}
	v.from, v.to = v.possible(v.from, r, r.from, values, width), v.possible(v.to, r, r.to, values, rows)
	for to := range rows {
		for from := range width {
			price := math.Inf(1)
			if v.to[to] && v.from[from] && !math.IsInf(cost, 1) {
				var err error
				if price, err = v.price(core, action, values, from, to); fault == nil {
					fault = err
				}
			}
			table[to*width+from] = price
		}
	}
	return costs, fault
}

// possible marks the values that an operand of a cost may have in a plan.
func (v *View) possible(marks []bool, r *rule, o operand, values []int64, n int) []bool {
	marks = slices.Grow(marks[:0], n)[:n]
	clear(marks)
	switch {
	case !o.given():
		marks[0] = true
	case o.fact != nil && v.changed[o.fact.Index]:
		for i := range marks {
			marks[i] = true
		}
		marks[0] = v.cleared[o.fact.Index] || slices.Contains(v.of(o.fact, values), 0)
	default:
		for own := range v.count(r.over) {
			if !v.vetoes(r, values, own) {
				marks[v.value(o, values, own, 0)] = true
			}
		}
	}
	return marks
}

// argument returns what a cost is given for a value of an operand, or nil if it is not to be called.
func (v *View) argument(r *rule, o operand, values []int64, x int) value.Ref {
	switch {
	case x > 0:
		return v.rosters[r.holds(o).Index].At(x - 1)
	case o.fact.Each != nil:
		return value.Ref{}
	case values[o.fact.Index] == 0:
		return v.sensed[o.fact.Index]
	}
	return v.zero[o.fact.Index]
}

func (v *View) price(core *run.State, action int, values []int64, from, to int) (float64, error) {
	r := &v.rules[action]
	first, second := v.argument(r, r.from, values, from), value.Ref{}
	if r.to.given() {
		second = v.argument(r, r.to, values, to)
	}
	if first.IsNil() || r.to.given() && second.IsNil() {
		return math.Inf(1), nil
	}
	cost := v.Actions[action].Pricing.Cost(core, first, second)
	if cost >= 0 {
		return cost, nil
	}
	what := v.held(r.holds(r.from), int64(from))
	if r.to.given() {
		what += " and " + v.held(r.holds(r.to), int64(to))
	}
	return math.Inf(1), fmt.Errorf("%w: it costs %v for %s; return zero or more, or infinity while it is unusable", ErrCost, cost, what)
}

// StepCost returns what the Pricing of a step, if it has one, gives where the plan has reached trial.
func (v *View) StepCost(core *run.State, action int, id int64, values, trial []int64) (float64, error) {
	r, own, to := &v.rules[action], v.Place(action, id), int64(0)
	if !r.from.given() {
		return 0, nil
	}
	if r.to.given() {
		to = v.value(r.to, trial, own, 0)
	}
	return v.price(core, action, values, int(v.value(r.from, trial, own, 0)), int(to))
}

// Apply changes values as a step promises, and returns -1, or a fact that would overflow.
func (v *View) Apply(action int, id int64, values []int64) (overflow int) {
	v.effects = v.appendEffects(v.effects[:0], &v.rules[action], values, v.Place(action, id))
	if variable := (&search.Action{Effects: v.effects}).Apply(values); variable >= 0 {
		return v.factAt(variable)
	}
	return -1
}

// Met reports whether a goal holds.
func (v *View) Met(g *Goal, values []int64) bool { return v.Lacks(g, values, -1) == "" }

// Lacks returns a condition of a goal that does not hold, or "". It lets pass those on
// facts that the running action, if there is one, adds to.
func (v *View) Lacks(g *Goal, values []int64, running int) string {
	return v.unmet(&g.rule, 0, values, running, false)
}

// Needs is Lacks for a step whose target is listed. If it is the running one, any fact that it changes is let pass.
func (v *View) Needs(action int, id int64, values []int64, running int, itself bool) string {
	return v.unmet(&v.rules[action], v.Place(action, id), values, running, itself)
}

func (v *View) unmet(r *rule, own int, values []int64, running int, itself bool) string {
	for i := range r.tests {
		t := &r.tests[i]
		underway := func(c change) bool { return (c.fact == t.fact || c.fact == t.other.fact) && (itself || c.effect.Add) }
		if !v.passes(t, values, own) && (running < 0 || !slices.ContainsFunc(v.rules[running].changes, underway)) {
			return t.text
		}
	}
	return ""
}

// Moves reports whether a step would change a fact that some cost reads.
func (v *View) Moves(action int, id int64, values []int64) bool {
	v.effects = v.appendEffects(v.effects[:0], &v.rules[action], values, v.Place(action, id))
	return slices.ContainsFunc(v.effects, func(e search.Effect) bool { return values[e.Var] != e.Value && v.priced[v.factAt(e.Var)] })
}
