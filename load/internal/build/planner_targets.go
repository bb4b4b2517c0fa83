package build

import (
	"reflect"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/target"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/tree"
)

// A file cannot name the type of its targets, so each part is made with no function, and
// then given one through its [target.Callback].
type (
	targets = goap.Targets[erased.Agent, erased.Value]
	term    = goap.Term[erased.Value]
)

// holder is a goap.Holder or a goap.Relation.
type holder interface {
	term
	Is(term) goap.Condition
	IsNot(term) goap.Condition
	Set(term) goap.Effect
}

// list returns the targets that a node names.
func (d domain) list(n *tree.Node) targets {
	t, ok := d.lists[n.Callee]
	if !ok {
		t = goap.NewTargetsContext(d.goap, n.Callee, brain.Key[erased.Value]{}, nil)
		target.CallbackOf(t).List, d.lists[n.Callee] = n.Targets.Planning(), t
	}
	return t
}

func atTarget[T any](d domain, get func(formula.Frame) T) func(*run.State, value.Ref) T {
	agent := d.agent
	return func(s *run.State, at value.Ref) T { return get(agent.FrameAt(s, at)) }
}

func (d domain) targetFact(n *tree.Node) {
	var sensor *target.Callback
	assumed := n.All("assumed")
	sensed := n.Input != nil || n.Computed != nil || assumed != nil
	switch n.FactKind {
	case formula.Bool:
		b := d.list(n).Bool(n.Name)
		if d.facts[n], sensor = (fact{truth: &b.Bool}), target.CallbackOf(b); n.Input != nil {
			sensor.Test = atTarget(d, n.Input.Bool)
		} else if !sensed && tree.LiteralOr(n, false) {
			d.goap.Assume(b.Set())
		}
		sensor.Test = assume(assumed, sensor.Test, tree.LiteralOr(n, false))
	case formula.Int:
		i := d.list(n).Int(n.Name)
		if d.facts[n], sensor = (fact{counter: &i.Int}), target.CallbackOf(i); n.Input != nil {
			sensor.Count = atTarget(d, whole(n.Input.Value))
		} else if !sensed {
			d.goap.Assume(i.Set(tree.LiteralOr(n, 0)))
		}
		sensor.Count = assume(assumed, sensor.Count, tree.LiteralOr(n, 0))
	default:
		if held := d.list(n.Part("holds")); n.Targets == nil {
			h := held.Holder(n.Name)
			d.facts[n], sensor = fact{holder: h}, target.CallbackOf(h)
		} else {
			r := goap.NewRelation(n.Name, d.list(n), held)
			d.facts[n], sensor = fact{holder: r}, target.CallbackOf(r)
		}
		if n.Computed != nil {
			sensor.Pick = n.Computed.Pick()
		}
		if pick := sensor.Pick; assumed != nil {
			sensor.Pick = func(s *run.State, of, into value.Ref) {
				if v := assumption(assumed, of); v.IsValid() {
					into.Reflect().Set(v)
				} else if into.Clear(); pick != nil {
					pick(s, of, into)
				}
			}
		}
	}
	sensor.Given, sensor.Context = sensed, sensed
}

// assumption returns what a trial assumes for a target, or else for all, or else the zero Value.
func assumption(assumed []*tree.Node, of value.Ref) (v reflect.Value) {
	for _, n := range assumed {
		if !n.Subject.IsValid() {
			v = n.Literal
		} else if n.Subject.Equal(of.Reflect()) {
			return n.Literal
		}
	}
	return v
}

// assume puts a trial's values in front of a sensor, which may be nil.
func assume[T any](assumed []*tree.Node, sense func(*run.State, value.Ref) T, first T) func(*run.State, value.Ref) T {
	if assumed == nil {
		return sense
	}
	return func(s *run.State, of value.Ref) T {
		if v := assumption(assumed, of); v.IsValid() {
			return v.Interface().(T)
		} else if sense != nil {
			return sense(s, of)
		}
		return first
	}
}

// newAction adds an action, over any targets that it has.
func (d domain) newAction(p parts) *goap.Action[erased.Agent] {
	if p.Targets == nil || p.Failed {
		return d.goap.Action(p.Name)
	}
	t := d.list(p.Node)
	for _, filter := range p.All("where") {
		if !filter.Failed {
			t = t.WhereContext(filter.Shown, nil)
			target.CallbackOf(t).Test = atTarget(d, filter.Input.Bool)
		}
	}
	a := t.Action(p.Name)
	target.CallbackOf(a).Key = keyOf(p.Node.Variable)
	return a
}

// term returns one of those of a clause or a cost, or nil.
func (d domain) term(n *tree.Node, i int) term {
	switch {
	case i >= len(n.Terms):
		return nil
	case n.Terms[i].Fact == nil:
		return d.list(n.Parent)
	}
	return d.facts[n.Terms[i].Fact].holder
}

func (d domain) cost(n *tree.Node) goap.Cost[erased.Agent] {
	cost := goap.CostOfContext[erased.Agent](d.term(n, 0), nil)
	if len(n.Terms) > 1 {
		cost = goap.CostBetweenContext[erased.Agent](d.term(n, 0), d.term(n, 1), nil)
	}
	target.CallbackOf(cost).Cost = n.Planned.Cost(d.agent, n.Input.Number(), n.Terms[0].Field, n.Terms[len(n.Terms)-1].Field)
	return cost
}
