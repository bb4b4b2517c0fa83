package utility

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/callback"
	"github.com/wits/wits/utility/internal/failed"
	"github.com/wits/wits/utility/internal/score"
)

// An entry is a compiled option, or the fallback.
type entry struct {
	// What every decision reads comes first, to take few cache lines.
	failed    run.SlotOf[bool]    // it sits out, if the reasoner has failures
	drawScore run.SlotOf[float64] // scratch, under NearBest: the score in this decision
	index     int                 // as declared, or -1 for the fallback
	rank      int
	ceiling   float64 // no score is higher
	// factors has those of the agent first, and from own on those of a target.
	factors       []factor
	own           int
	weights       []float64 // the factors' fixed ones
	formula       score.Formula
	weight        weight
	dynamicWeight bool // some weight comes from a callback
	gated         bool // it has conditions, or it rests
	plain         bool // its score depends on nothing but inputs of the agent, so it can be pruned quickly
	targets       targetSet
	rankFrom      callback.Source[int]

	name             string
	node             brain.Child
	conditions       []erased.Test
	cooldown, minRun time.Duration
	hasCooldown      bool
	cooldownFrom     func(*erased.Context) time.Duration
	retrying
	marginLasts bool
	gate        run.Gate // if its behaviour is one
	streams     callback.Streams

	failedAt run.SlotOf[time.Duration] // when it, or one of its targets, last did
	round    run.SlotOf[round]         // if it has targets
	rest     run.SlotOf[lastRun]       // if it has a cooldown
	restFor  run.SlotOf[time.Duration] // if that is read when a run starts
	streak   run.SlotOf[failed.Streak] // if it backs off, and has no targets
	veto     run.SlotOf[int32]         // scratch, if it has conditions: 1 + the index of the one that failed
}

// compile makes e of an option, as the node being built, and returns the node's
// settings. The conditions are in place already.
func (e *entry) compile(b *erased.Builder, o *option, r *settings) []brain.Param {
	e.name, e.rank, e.rankFrom, e.weight = o.name, o.rank, o.rankFrom, o.weight
	e.cooldown, e.minRun, e.retrying, e.marginLasts = o.cooldown, r.minRun, r.retrying, r.marginLasts
	if o.cooldownFrom != nil {
		e.cooldownFrom = o.cooldownFrom.Reader(b)
	}
	if e.hasCooldown = e.cooldown > 0 || e.cooldownFrom != nil; o.retrying != nil {
		e.retrying = *o.retrying
	}
	if o.minRun != nil {
		e.minRun = *o.minRun
	}
	e.streams = callback.StreamsOf(brain.Child(run.DraftOf(b).Node))
	e.rankFrom.Stream, e.weight.from.Stream = e.streams.Next(), e.streams.Next()

	considerations := e.compileFactors(b, o)
	if !finite(e.formula.Ceiling(e.weight.fixed, e.weights)) && finite(e.weight.fixed) {
		b.Errorf("the weights together are not a finite number; use smaller ones")
	}
	if o.targets != nil {
		e.targets = o.targets(b, e, considerations[e.own:])
	}
	e.plain = e.targets == nil && !e.dynamicWeight && !e.rankFrom.Given &&
		!slices.ContainsFunc(e.factors, func(f factor) bool { return f.direct.Read == nil })
	e.reserve(run.DraftOf(b), r)
	e.gated = len(e.conditions) > 0 || e.rests()
	return e.params(o, considerations, r)
}

// compileFactors returns the considerations in the order of the factors.
func (e *entry) compileFactors(b *erased.Builder, o *option) []consideration {
	var own, ofTargets []consideration
	seen := map[string]int{}
	for _, k := range o.considerations[:min(len(o.considerations), maxConsiderations)] {
		name := k.name
		if seen[name]++; seen[name] > 1 {
			k.name += "[" + strconv.Itoa(seen[name]) + "]"
		}
		if k.ofTarget == nil {
			own = append(own, k)
		} else {
			ofTargets = append(ofTargets, k)
		}
	}
	e.own = len(own)
	own = append(own, ofTargets...)

	e.formula, e.dynamicWeight = score.NewFormula(score.How(o.combiner), len(own)), e.weight.from.Given
	e.factors, e.weights = make([]factor, len(own)), make([]float64, len(own))
	for i := range own {
		k := &own[i]
		if k.amount != nil {
			k.input = callback.OfContext(k.amount(b))
		}
		f := factor{
			direct: k.direct, Response: score.NewResponse(k.low, k.high, k.curve.compiled(), &e.formula),
			input: k.input, name: k.name, ranged: k.ranged, weight: k.weight,
		}
		f.input.Stream, f.weight.from.Stream = e.streams.Next(), e.streams.Next()
		e.factors[i], e.weights[i] = f, f.weight.fixed
		e.dynamicWeight = e.dynamicWeight || f.weight.from.Given
	}
	if e.ceiling = e.formula.Ceiling(e.weight.fixed, e.weights); e.dynamicWeight {
		e.ceiling = math.Inf(1)
	}
	return own
}

func (e *entry) reserve(d *run.Draft, r *settings) {
	e.failed = run.ReserveFor[bool](d, run.Lasting, "failed")
	e.failedAt = run.ReserveFor[time.Duration](d, run.Lasting, "failed at")
	e.failedAt.Digest = e.digestFailure
	if e.targets != nil {
		e.round = run.Add[round](d, "round")
	}
	if e.hasCooldown {
		e.rest = run.ReserveFor[lastRun](d, run.Lasting, "cooldown")
		e.rest.Digest = func(s *run.State, d *run.Digest) { d.Time(e.cooling(s), run.Forever) }
	}
	if e.cooldownFrom != nil {
		e.restFor = run.Add[time.Duration](d, "cooldown length")
	}
	if e.most > 0 && e.targets == nil {
		e.streak = run.Add[failed.Streak](d, "streak")
		e.streak.Digest = func(s *run.State, d *run.Digest) { e.streak.In(s).Digest(d, e.retry, e.most, s.Now) }
	}
	if len(e.conditions) > 0 {
		e.veto = run.ReserveFor[int32](d, run.Scratch, "veto")
	}
	if r.nearBest < 1 {
		e.drawScore = run.ReserveFor[float64](d, run.Scratch, "draw score")
	}
}

// test tests the conditions, on the option's own behalf.
func (e *entry) test(s *run.State) {
	host, veto := s.Node, e.veto.In(s)
	s.Node, *veto = int32(e.node), 0
	for i := range e.conditions {
		if !e.conditions[i].Holds(s) {
			*veto = int32(i + 1)
			break
		}
	}
	s.Node = host
}

// firstVeto returns the condition that failed in this decision's test, or nil.
func (e *entry) firstVeto(s *run.State) *erased.Test {
	if len(e.conditions) > 0 {
		if veto := *e.veto.In(s); veto > 0 {
			return &e.conditions[veto-1]
		}
	}
	return nil
}

func (e *entry) rankNow(s *run.State) (rank int) {
	if e.rankFrom.Given {
		rank = e.rankFrom.Call(s, e.rankFrom.Stream) // read would make this too big to inline
	}
	return e.rank + rank
}
