package utility

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// An entry is a compiled option, or the fallback.
type entry[A any] struct {
	rank    int
	ceiling float64 // no score is higher
	// factors has those of the agent first, and from own on those of a target.
	factors  []factor[A]
	own      int
	weights  []float64 // the factors' fixed ones
	formula  formula
	weight   weight[A]
	personal bool // some weight comes from a callback
	gated    bool // it has conditions or a cooldown
	plain    bool // its score depends on nothing but inputs of the agent
	targets  aimer[A]
	rankFrom source[A, int]

	index            int // as declared, or -1 for the fallback
	name             string
	node             brain.Child
	conditions       []condition[A]
	cooldown, minRun time.Duration
	finishes         bool
	streams          streams

	failed brain.Slot[A, bool]    // it sits out, if the reasoner has failures
	rest   brain.Slot[A, lastRun] // if it has a cooldown
	veto   scratch[int32]         // if it has conditions: 1 + the index of the one that failed
	ticket scratch[float64]       // if the reasoner draws lots: the score
}

type condition[A any] struct {
	name string
	test func(*brain.Context[A]) bool
}

// lastRun holds an end and not a deadline, so that a reloaded cooldown applies at once.
type lastRun struct {
	Ran   bool
	Ended time.Duration
}

// A scratch is per-agent working space. It is no part of a brain's state, so it
// means nothing from one call to the next.
type scratch[T any] struct{ slot *run.Slot }

func newScratch[T, A any](b *brain.Builder[A], name string) scratch[T] {
	return scratch[T]{run.DraftOf(b).Reserve(value.For[T](), run.Scratch, name)}
}

func (s scratch[T]) in(state *run.State) *T { return (*T)(state.At(s.slot.Offset)) }

type buildFunc[A any] func(*brain.Builder[A]) brain.Node[A]

func (f buildFunc[A]) Build(b *brain.Builder[A]) brain.Node[A] { return f(b) }

// build compiles an option into e, as the node being built.
func (e *entry[A]) build(b *brain.Builder[A], o *Option[A], r *reasoner[A]) brain.Node[A] {
	o.check(b)
	e.name, e.rank, e.rankFrom, e.weight = o.name, o.rank, o.rankFrom, o.weight
	e.cooldown, e.minRun = o.cooldown, r.minRun
	if o.minRun != nil {
		e.minRun = *o.minRun
	}
	e.streams = streamsOf(brain.Child(run.DraftOf(b).Node))
	e.rankFrom.stream, e.weight.from.stream = e.streams.next(), e.streams.next()

	considerations := e.compileFactors(o)
	if !finite(e.formula.ceiling(e.weight.fixed, e.weights)) && finite(e.weight.fixed) {
		b.Errorf("the weights together are not a finite number; use smaller ones")
	}
	if o.targets != nil {
		e.targets = o.targets(b, e, considerations[e.own:])
	}
	for _, cond := range o.conditions {
		e.conditions = append(e.conditions, condition[A]{cond.String(), b.Test(cond)})
	}
	e.gated = len(e.conditions) > 0 || e.cooldown > 0
	e.plain = e.targets == nil && !e.personal && !e.gated && !e.rankFrom.given &&
		!slices.ContainsFunc(e.factors, func(f factor[A]) bool { return f.input.agent == nil })
	e.reserve(b, r)

	n := e.host(b, r.behaviourOf(o.behaviour))
	n.Kind, n.Source, n.Params = "option", run.SourceOf(o.origin), e.params(considerations)
	if e.targets != nil {
		n.Start = e.targets.start
	}
	if e.targets != nil || e.cooldown > 0 {
		n.End = e.end
	}
	return n
}

// host returns a node that runs behaviour, and gives its result.
func (e *entry[A]) host(b *brain.Builder[A], behaviour brain.Behaviour[A]) brain.Node[A] {
	child := b.Add(behaviour)
	e.finishes = run.DraftOf(b).Infos[child].Finishes
	return brain.Node[A]{
		Kind: "fallback", Name: e.name,
		Update: func(c *brain.Context[A]) brain.Status { return c.Run(child) },
	}
}

// compileFactors returns the considerations in the order of the factors.
func (e *entry[A]) compileFactors(o *Option[A]) []Consideration[A] {
	var own, aimed []Consideration[A]
	seen := map[string]int{}
	for _, k := range o.considerations[:min(len(o.considerations), maxConsiderations)] {
		name := k.name
		if seen[name]++; seen[name] > 1 {
			k.name += "[" + strconv.Itoa(seen[name]) + "]"
		}
		if k.ofTarget == nil {
			own = append(own, k)
		} else {
			aimed = append(aimed, k)
		}
	}
	e.own = len(own)
	own = append(own, aimed...)

	e.formula, e.personal = newFormula(o.combiner, len(own)), e.weight.from.given
	e.factors, e.weights = make([]factor[A], len(own)), make([]float64, len(own))
	for i := range own {
		k := &own[i]
		f := factor[A]{input: k.input, response: newResponse(k.low, k.high, k.curve, &e.formula), name: k.name, weight: k.weight}
		f.input.stream, f.weight.from.stream = e.streams.next(), e.streams.next()
		e.factors[i], e.weights[i] = f, f.weight.fixed
		e.personal = e.personal || f.weight.from.given
	}
	if e.ceiling = e.formula.ceiling(e.weight.fixed, e.weights); e.personal {
		e.ceiling = math.Inf(1)
	}
	return own
}

func (e *entry[A]) reserve(b *brain.Builder[A], r *reasoner[A]) {
	e.failed = brain.Remember[bool](b, "failed")
	if e.cooldown > 0 {
		e.rest = brain.Remember[lastRun](b, "cooldown")
	}
	if len(e.conditions) > 0 {
		e.veto = newScratch[int32](b, "veto")
	}
	if r.nearBest < 1 {
		e.ticket = newScratch[float64](b, "ticket")
	}
}

func (e *entry[A]) end(c *brain.Context[A], how brain.Status) {
	if e.cooldown > 0 {
		*e.rest.Get(c) = lastRun{true, c.Now()}
	}
	if e.targets != nil && how == brain.Failure {
		e.targets.blame(c)
	}
}

// test tests the conditions, on the option's own behalf.
func (e *entry[A]) test(c *brain.Context[A]) {
	s := run.Of(c)
	host, veto := s.Node, e.veto.in(s)
	s.Node, *veto = int32(e.node), 0
	for i := range e.conditions {
		if !e.conditions[i].test(c) {
			*veto = int32(i + 1)
			break
		}
	}
	s.Node = host
}

// vetoer returns the condition that failed in this decision's test, or nil.
func (e *entry[A]) vetoer(c *brain.Context[A]) *condition[A] {
	if len(e.conditions) > 0 {
		if veto := *e.veto.in(run.Of(c)); veto > 0 {
			return &e.conditions[veto-1]
		}
	}
	return nil
}

// cooling returns what is left of the cooldown.
func (e *entry[A]) cooling(c *brain.Context[A]) time.Duration {
	if e.cooldown == 0 || !e.rest.Get(c).Ran {
		return 0
	}
	return timeLeft(e.cooldown, c.Now()-e.rest.Get(c).Ended)
}

func timeLeft(of, elapsed time.Duration) time.Duration {
	if elapsed < 0 || elapsed >= of {
		return 0
	}
	return of - elapsed
}

func (e *entry[A]) rankNow(c *brain.Context[A]) int {
	if !e.rankFrom.given {
		return e.rank
	}
	return e.rank + e.rankFrom.read(c)
}

// fault reports err as the option's own.
func (e *entry[A]) fault(c *brain.Context[A], err error) {
	s := run.Of(c)
	host := s.Node
	s.Node = int32(e.node)
	c.Fault(err)
	s.Node = host
}
