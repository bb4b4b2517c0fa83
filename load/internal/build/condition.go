package build

import (
	"cmp"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

func (b *builder) condition(n *tree.Node) erased.Condition {
	switch {
	case n.Kind == tree.Mistake || n.Failed:
		return neverHolds()
	case n.Kind == tree.Expression:
		return b.expression(n)
	case n.Kind == tree.Call:
		return registered(n)
	}
	cond := b.builtInCondition(parts{b, n})
	if n.Name == "" {
		return cond
	}
	return brain.BuildCondition(n.Name, func(b *erased.Builder) func(*erased.Context) bool { return b.Test(cond) })
}

func (b *builder) builtInCondition(p parts) erased.Condition {
	switch word := p.Word.Name(); word {
	case "all":
		return brain.And(each(p, word, b.condition)...)
	case "any":
		return brain.Or(each(p, word, b.condition)...)
	case "not":
		return brain.Not(p.Condition(word))
	case "held":
		return brain.HeldFor(p.Duration("for"), p.Condition(word))
	case "check":
		return p.Condition(word)
	case "is set":
		return bt.IsSet[erased.Agent](p.Variable(word).Declared)
	case "is empty":
		return bt.IsEmpty[erased.Agent](p.Variable(word).Stack())
	case "equal":
		return equal(p)
	case "in state":
		if state := b.states[p.part(word).State]; state != nil {
			return hfsm.In(state)
		}
	}
	return neverHolds()
}

func neverHolds() erased.Condition {
	return brain.If("mistake", func(erased.Agent) bool { return false })
}

// tested is [brain.BuildCondition], and notes the call, which may be nil, on each node that tests the condition.
func tested(name string, call *syntax.Call, build func(*erased.Builder) func(*erased.Context) bool) erased.Condition {
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
		origin, _ := run.DraftOf(b).Self().Call.(syntax.Origin)
		if origin.Tests == nil {
			origin.Tests = map[string][]*syntax.Call{}
		}
		origin.Tests[name] = append(origin.Tests[name], call)
		run.DraftOf(b).Self().Call = origin
		return build(b)
	})
}

// registered builds one of the game's conditions, or a variable that stands in for it.
func registered(n *tree.Node) erased.Condition {
	switch e, call := n.Entry, (&syntax.Call{Name: n.Callee, Params: n.Params}); {
	case n.Exact != nil:
		exact, every := n.Exact.Key().(brain.Key[bool]), n.From.Key().(brain.Key[bool])
		return tested(n.Arguments.Title(e.Name), call, func(b *erased.Builder) func(*erased.Context) bool {
			b.Reads(exact, every)
			return func(c *erased.Context) bool {
				if holds, set := exact.Lookup(c); set {
					return holds
				}
				return every.Get(c)
			}
		})
	case e.Described != nil:
		key := n.From.Key().(brain.Key[bool])
		return tested(e.Name, call, func(b *erased.Builder) func(*erased.Context) bool {
			b.Reads(key)
			return func(c *erased.Context) bool { return key.Get(c) }
		})
	case e.Holds != nil:
		holds := e.Holds(*n.Arguments)
		return tested(n.Arguments.Title(e.Name), call, func(*erased.Builder) func(*erased.Context) bool { return holds })
	default:
		return e.Condition
	}
}

// expression builds a condition that is an expression. Its name is its text, unless it is given one.
func (b *builder) expression(n *tree.Node) erased.Condition {
	name, holds, agent := cmp.Or(n.Name, strings.Join(strings.Fields(syntax.Unescape(n.Syntax)), " ")), n.Input.Bool, b.agent
	if n.Input.Reads == nil && n.Tests == nil {
		return brain.IfContext(name, registry.OfContext(agent, holds))
	}
	var keys []brain.Variable
	for _, v := range n.Input.Reads {
		keys = append(keys, v.Key())
	}
	var conds []erased.Condition
	for _, test := range n.Tests {
		conds = append(conds, b.condition(test))
	}
	return tested(name, nil, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(keys...)
		var tests []func(*erased.Context) bool
		for _, cond := range conds {
			tests = append(tests, b.Test(cond))
		}
		return func(c *erased.Context) bool {
			f := agent.Frame(c)
			f.Tests = &tests
			return holds(f)
		}
	})
}

func equal(p parts) erased.Condition {
	v, name := p.part("equal").Variable, p.Shown
	var other brain.Variable
	var alike func(a, b reflect.Value) bool
	reads := []brain.Variable{v.Key()}
	if p.From != nil {
		other = p.From.Key()
		reads = append(reads, other)
	}
	if p.Flag("loosely") {
		alike = sameNumber
	}
	holds := v.Type().Equal(name, reads[0], other, p.Literal, alike)
	return brain.BuildCondition(name, func(b *erased.Builder) func(*erased.Context) bool {
		b.Reads(reads...)
		return holds
	})
}

var decimal = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// sameNumber reports whether two fractions, or texts that spell numbers, differ
// by no more than a float32 can tell from 1.
func sameNumber(a, b reflect.Value) bool {
	number := func(v reflect.Value) float64 {
		if v.CanFloat() {
			return v.Float()
		}
		if v.Kind() == reflect.String && decimal.MatchString(v.String()) {
			x, _ := strconv.ParseFloat(v.String(), 64) // infinite if it is too large, and then near nothing
			return x
		}
		return math.NaN()
	}
	return math.Abs(number(a)-number(b)) <= 0x1p-23
}
