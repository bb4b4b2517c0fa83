package hybrid

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

const tick = 100 * time.Millisecond

var (
	events = []string{"a", "b", "c"}

	count = brain.NewKey[int]("count")
	item  = brain.NewKey[int]("item")
	stack = brain.NewKey[[]int]("stack")
)

func compile(t require.TestingT, s *sketch) *brain.Definition[*agent] {
	def, err := brain.Compile(build(s, nil), count.Is(1), item, stack.Is([]int{1, 2}))
	require.NoError(t, err)
	return def
}

// dice deal out the settings of one sketch.
type dice struct{ *brain.Rand }

func (d dice) oneIn(n int) bool    { return d.IntN(n) == 0 }
func (d dice) span() time.Duration { return time.Duration(1+d.IntN(4)) * tick }
func (d dice) event() string       { return events[d.IntN(len(events))] }

// varying is a span that is drawn or read as the brain runs.
func (d dice) varying() brain.Amount[*agent, time.Duration] {
	return oneOf(d, brain.Between[*agent](tick, 4*tick), brain.Measure("mood", func(a *agent) time.Duration { return time.Duration(1+a.world%3) * tick }))
}

func oneOf[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) condition() condition {
	bit := d.IntN(8)
	name := fmt.Sprint("bit ", bit)
	if d.oneIn(5) {
		return brain.IfContext(name+" or odd", func(c *context) bool { return c.Agent.bit(bit) || count.Get(c)%2 == 1 })
	}
	return brain.If(name, func(a *agent) bool {
		a.logf("test %s", name)
		return a.bit(bit)
	})
}

// deed returns something for a task, a hook or an effect to do on the side.
func (d dice) deed() func(*context) {
	what, event := d.IntN(24), d.event()
	return func(c *context) {
		switch {
		case what < 4 && c.Agent.fuel > 0:
			c.Agent.fuel--
			c.SendValue(event, count.Get(c))
		case what == 4:
			count.Set(c, count.Get(c)+1)
		case what == 5 && len(stack.Get(c)) < 4:
			brain.Push(c, stack, c.Rand().IntN(9))
		case what == 6:
			c.Agent.logf("sees %v %v %v %v", count.Get(c), item.Get(c), stack.Get(c), c.Event())
		case what == 7 && c.Agent.world%16 == 15:
			c.Stop()
		case what == 8 && c.Agent.fuel > 0:
			c.Agent.fuel--
			c.SendAfter(2*tick, brain.Event{Name: event, Value: count.Get(c)})
		case what == 9:
			c.CancelSend(event)
		}
	}
}

// chore is a task with state of each kind.
type chore struct {
	at      place `wits:"shared"`
	deed    func(*context)
	parting func(*context)
	frames  int
	result  brain.Status
	rolls   []int
	timer   brain.Timer
}

func (t *chore) Start(c *context)   { t.at.tell(c, "start") }
func (t *chore) Suspend(c *context) { t.at.tell(c, "suspend") }
func (t *chore) Resume(c *context)  { t.at.tell(c, "resume") }

func (t *chore) End(c *context, how brain.Status) {
	t.at.tell(c, "end "+how.String())
	t.parting(c)
}

func (t *chore) Update(c *context) brain.Status {
	t.at.tell(c, "update")
	t.rolls = append(t.rolls, c.Rand().IntN(10))
	c.Agent.logf("has %v after %v", t.rolls, c.Elapsed(t.timer))
	if t.deed(c); len(t.rolls) < t.frames {
		return brain.Running
	}
	return t.result
}

// probe makes a behaviour report its calls.
type probe struct {
	place
	inner behaviour
}

func (p probe) Build(b *brain.Builder[*agent]) brain.Node[*agent] {
	inner := b.Inline(p.inner)
	before := func(call string, then func(*context)) func(*context) {
		return func(c *context) {
			if p.tell(c, call); then != nil {
				then(c)
			}
		}
	}
	n := inner
	n.Start, n.Suspend, n.Resume = before("start", inner.Start), before("suspend", inner.Suspend), before("resume", inner.Resume)
	n.End = func(c *context, how brain.Status) {
		if inner.End != nil {
			inner.End(c, how)
		}
		p.tell(c, "end "+how.String())
	}
	if inner.Kind != "machine" { // which looks for forced transitions even while it is suspended
		n.Update = func(c *context) brain.Status {
			p.tell(c, "update")
			return inner.Update(c)
		}
	}
	return n
}

func build(s *sketch, above []string) (b behaviour) {
	d, at := dice{brain.NewRand(s.seed)}, place{s.name, above}
	if s.probed {
		above = append(slices.Clip(above), s.name)
	}
	switch {
	case s.kind == "task":
		b = brain.Task(s.name, &chore{
			at: at, deed: d.deed(), parting: d.deed(), frames: oneOf(d, 1, 2, 3, 4, 6, 99),
			result: oneOf(d, brain.Success, brain.Success, brain.Failure),
		})
	case s.kind == "machine":
		b = d.machine(s, above)
	case len(s.children) == 0:
		b = d.leaf(s)
	default:
		var children []behaviour
		for _, child := range s.children {
			children = append(children, build(child, above))
		}
		b = d.host(s, children)
	}
	if s.probed && s.kind != "task" {
		b = probe{at, b}
	}
	if s.named {
		b = brain.Named(s.name, b)
	}
	if s.commit {
		b = brain.Commit(b)
	}
	return b
}

func (d dice) leaf(s *sketch) behaviour {
	bit, deed := d.IntN(8), d.deed()
	switch s.kind {
	case "action":
		return brain.Action("act", func(c *context) brain.Status {
			c.Agent.logf("act %s", s.name)
			return [...]brain.Status{brain.Running, brain.Success, brain.Running, brain.Failure}[c.Agent.world>>bit&3]
		})
	case "do":
		return brain.Do("do", func(c *context) { c.Agent.logf("do %s", s.name); deed(c) })
	case "condition":
		return d.condition()
	case "wait":
		return oneOf(d, bt.Wait[*agent](d.span()), bt.RandomWait[*agent](tick, 5*tick), bt.WaitUntil(d.condition()),
			bt.WaitFrom(d.varying()), bt.Unpaused(bt.Wait[*agent](d.span())))
	case "listen":
		return oneOf(d, bt.WaitForEvent[*agent](d.event()), bt.Receive[*agent](d.event(), item))
	}
	return oneOf(d, bt.Set[*agent](count, bit), bt.Clear[*agent](item), bt.Pop[*agent](stack, item), bt.Copy[*agent](item, count))
}

func (d dice) host(s *sketch, children []behaviour) behaviour {
	child, n := children[0], len(children)
	switch s.kind {
	case "loop":
		return oneOf(d, bt.Forever(child), bt.Repeat(2+d.IntN(3), child), bt.Retry(2+d.IntN(3), child),
			bt.RepeatAtOnce(2, child), bt.RetryAtOnce(2, child), bt.LoopAtOnce(2, child),
			bt.UntilFailure(child), bt.UntilSuccess(child), bt.ForEach(stack, item, child),
			bt.RepeatFrom(brain.Between[*agent](1, 3), child), bt.RepeatEvery(d.span(), child), bt.RepeatEveryFrom(d.varying(), child))
	case "result":
		return oneOf(d, bt.Invert(child), bt.Succeed(child), bt.Fail(child), bt.KeepRunning(child),
			bt.KeepEvents(child, "*"), bt.KeepEvents(child, d.event()), bt.Finally(child, d.deed()),
			bt.WithHooks(child, bt.Hooks[*agent]{OnFinish: d.deed(), OnAbort: d.deed()}), bt.StepThrough(stack, item, child),
			bt.WithHooks(child, bt.Hooks[*agent]{OnSuccess: d.deed(), OnFailure: d.deed()}))
	case "timer":
		return oneOf(d, bt.Timeout(d.span(), child), bt.Delay(d.span(), child), bt.TimeoutFrom(d.varying(), child), bt.Unpaused(bt.DelayFrom(d.varying(), child)))
	case "cooldown":
		cooldown := bt.Cooldown[*agent]
		if s.given != nil {
			cooldown = s.given
		}
		return oneOf(d, bt.Cooldown(d.span(), child), bt.CooldownOnEnd(d.span(), child), bt.CooldownOnFailure(d.span(), child),
			bt.CooldownOnEndFrom(d.varying(), child), bt.ResetOnLeaving(bt.Forever(cooldown(d.span(), child))))
	case "given":
		return s.given(3*d.span(), child)
	case "guest":
		return s.hosting(s.name, oneOf(d, moods...), child, children[1])
	case "priority":
		return bt.ReactiveSelector(children...)
	case "memory":
		return oneOf(d, bt.Once(child), bt.OnceThenSkip(child), bt.Limit(1+d.IntN(3), child), bt.LimitFinished(1+d.IntN(3), child), bt.Chance(0.7, child))
	case "guard":
		return bt.Guard(d.condition(), child)
	case "skip":
		return oneOf(d, bt.SkipIf[*agent], bt.OnlyWhile[*agent])(d.condition(), child)
	case "scope":
		return bt.Subtree(s.name, child, oneOf(d, count.Is(7), brain.Variable(count), item.From(count)))
	case "interrupt":
		return d.interrupt(child, children[1])
	case "service":
		return bt.Service(d.span(), child, children[1])
	case "branch":
		return oneOf(d, bt.IfThenElse[*agent], bt.WhileDoElse[*agent])(d.condition(), child, children[1])
	case "plain":
		return oneOf(d, bt.Sequence[*agent], bt.Selector[*agent], bt.MemorySequence[*agent], bt.AsyncSequence[*agent], bt.AsyncSelector[*agent])(children...)
	case "reactive":
		return oneOf(d, bt.ReactiveSequence[*agent], bt.ReactiveSelector[*agent])(children...)
	case "parallel":
		p := bt.Parallel(children...).SucceedAt(1 + d.IntN(n))
		if d.oneIn(2) {
			p.SkipsSucceed()
		}
		return p
	case "random":
		return oneOf(d, bt.RandomSequence[*agent], bt.RandomSelector[*agent], weighted)(children...)
	case "switch":
		var branches []bt.Branch[*agent]
		for _, child := range children {
			branches = append(branches, bt.Case(d.condition(), child))
		}
		return bt.Switch(branches...)
	case "reasoner":
		return d.reasoner(s, children)
	}
	return d.planner(s, children)
}

func weighted(children ...behaviour) behaviour {
	var choices []bt.Weighted[*agent]
	for i, child := range children {
		choices = append(choices, bt.Weight(float64(1+i), child))
	}
	return bt.WeightedSelector(choices...)
}

func (d dice) interrupt(child, reaction behaviour) behaviour {
	i := bt.Interrupt(child, reaction).On(d.event())
	if d.oneIn(3) {
		i.When(d.condition())
	}
	if d.oneIn(3) {
		i.Restart()
	}
	if d.oneIn(3) {
		i.Force()
	}
	return i
}

func (d dice) input() func(*agent) float64 {
	bit := d.IntN(8)
	return func(a *agent) float64 { return float64(a.world>>bit&3) / 3 }
}

func (d dice) reasoner(s *sketch, children []behaviour) behaviour {
	var options []*utility.Option[*agent]
	targets := utility.NewTargets(item, func(a *agent) []int { return []int{1, 2, 3}[:a.world>>3&3] })
	for i, child := range children {
		d, name := dice{brain.NewRand(s.seed + s.children[i].seed)}, "option "+s.children[i].name
		o := utility.NewOption(name, child, utility.Consider("input", d.input()))
		if d.oneIn(4) {
			o = targets.Option(name, child, utility.ConsiderTarget("near", func(a *agent, n int) float64 { return float64(a.world>>n&3) / 3 }))
		}
		switch d.IntN(6) {
		case 0:
			o.Cooldown(d.span())
		case 1:
			o.MinRun(d.span())
		case 2:
			o.If(d.condition())
		case 3:
			o.Rank(1)
		}
		options = append(options, o)
	}
	r := utility.Reasoner(options...)
	if last := len(options) - 1; last > 0 && d.oneIn(3) {
		r = utility.Reasoner(options[:last]...).Fallback(children[last])
	}
	if d.oneIn(2) {
		r.Finishes()
	}
	switch d.IntN(6) {
	case 0:
		r.Margin(0.4)
	case 1:
		r.Interval(d.span())
	case 2:
		r.NearBest(0.5)
	case 3:
		r.RetryAfter(d.span())
	case 4:
		r.BackOff(tick, 8*tick)
	case 5:
		r.RelativeMargin(0.2).MarginLasts()
	}
	return r
}

func (d dice) planner(s *sketch, children []behaviour) behaviour {
	domain, bit := goap.NewDomain[*agent](), d.IntN(8)
	ready := domain.Bool("ready").Sense(func(a *agent) bool { return a.bit(bit) })
	armed, progress := domain.Bool("armed"), domain.Int("progress")
	var fallback behaviour
	for i, child := range children {
		d := dice{brain.NewRand(s.seed + s.children[i].seed)}
		if i > 0 && fallback == nil && d.oneIn(5) {
			fallback = child
			continue
		}
		action, cost := domain.Action("step "+s.children[i].name).Runs(child), d.input()
		action.CostFrom(func(a *agent) float64 { return 1 + cost(a) })
		switch what := d.IntN(5); {
		case i == 0 || what == 0:
			action.Gives(progress.Add(1))
		case what == 1:
			action.Needs(armed.True()).Gives(progress.Add(2), armed.Clear())
		case what == 2:
			action.Needs(ready.True()).Gives(progress.Add(2)).RetryAfter(d.span())
		case what == 3:
			action.Gives(armed.Set()).If(d.condition())
		default:
			action.Needs(progress.AtLeast(1)).Gives(progress.Set(0), ready.Set())
		}
	}
	goals := []*goap.Goal[*agent]{domain.Goal("finish", progress.AtLeast(2+d.IntN(8))).Budget(40)}
	if d.oneIn(2) {
		goals = append(goals, domain.Goal("prepare", oneOf(d, ready, armed).True()).ScoreFrom(d.input()).Priority(d.IntN(2)).Budget(40))
	}
	p := goap.Planner(domain, goals...).Slice(oneOf(d, 1, 2, 3, 1000))
	if fallback != nil {
		p.Fallback(fallback)
	}
	if d.oneIn(3) {
		p.Finishes()
	}
	return p
}

// chart gathers the states of one machine, so that transitions can join them.
type chart struct {
	targets []*fsm.State[*agent]
	links   []func()
}

func (d dice) machine(s *sketch, above []string) behaviour {
	c := new(chart)
	m := hfsm.New(c.states(s, above)...)
	if d.oneIn(3) {
		c.links = append(c.links, func() { c.link(d, m.Any().On(d.event())) })
	}
	for _, link := range c.links {
		link()
	}
	return m
}

func (c *chart) states(of *sketch, above []string) (states []*fsm.State[*agent]) {
	for _, s := range of.children {
		states = append(states, c.state(s, above))
	}
	c.targets = append(c.targets, states...)
	return states
}

func (c *chart) state(s *sketch, above []string) *fsm.State[*agent] {
	d, at := dice{brain.NewRand(s.seed)}, place{s.name, above}
	above = append(slices.Clip(above), s.name)
	state := fsm.NewState[*agent](s.name, nil)
	switch s.kind {
	case "final":
		state = oneOf(d, hfsm.Final[*agent], hfsm.Failed[*agent])(s.name)
	case "regions":
		state = hfsm.Parallel(s.name, c.states(s, above)...)
	case "group":
		children := c.states(s, above)
		if !d.oneIn(3) {
			history := oneOf(d, hfsm.History[*agent], hfsm.DeepHistory[*agent])("before " + s.name)
			children, c.targets = append(children, history), append(c.targets, history, history)
		}
		state = hfsm.Group(s.name, children...)
	}
	entering, leaving := d.deed(), d.deed()
	state.OnEnter(func(c *context) { at.tell(c, "start"); entering(c) })
	state.OnExit(func(c *context) { at.tell(c, "end"); leaving(c) })
	if s.work != nil {
		state.Runs(build(s.work, above))
	}
	if s.stun != nil {
		cause, stun := d.cause(state), build(s.stun, above)
		if cause.Interrupt(stun); oneOf(d, false, false, true) {
			cause.Restart()
		}
	}
	if s.kind != "final" && d.oneIn(3) {
		state.KeepEvents(oneOf(d, "*", d.event()))
	}
	if s.kind != "final" {
		c.links = append(c.links, func() {
			for range 1 + d.IntN(2) {
				c.link(d, d.cause(state))
			}
			if s.work != nil && d.oneIn(2) {
				c.link(d, oneOf(d, state.OnFinish, state.OnSuccess, state.OnFailure)())
			}
			if d.oneIn(8) {
				fuelled := brain.If("fuelled", func(a *agent) bool { return a.fuel > 0 && a.world%4 == 3 })
				c.link(d, hfsm.Eventless(state).If(fuelled).Do(func(c *context) { c.Agent.fuel-- }))
			}
		})
	}
	return state
}

func (d dice) cause(state *fsm.State[*agent]) *fsm.Transition[*agent] {
	switch d.IntN(5) {
	case 0:
		if bit := d.IntN(8); d.oneIn(3) {
			return state.When(brain.HeldFor(d.span(), brain.If(fmt.Sprint("quiet bit ", bit), func(a *agent) bool { return a.bit(bit) })))
		}
		return state.When(d.condition())
	case 1:
		if d.oneIn(4) {
			return state.AfterFrom(d.varying()).Unpaused()
		}
		return state.After(d.span())
	case 2:
		return state.On(d.event()).If(d.condition())
	}
	return state.On(d.event())
}

func (c *chart) link(d dice, t *fsm.Transition[*agent]) {
	if t.Do(d.deed()).GoTo(oneOf(d, c.targets...)); d.oneIn(4) {
		t.Force()
	}
}
