package bt

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// InterruptBehaviour is what [Interrupt] returns: a behaviour with causes to set.
// Its methods change it and return it.
type InterruptBehaviour[A any] struct {
	_    [0]*A
	spec interruptSpec
}

type interruptSpec struct {
	child, reaction erased.Behaviour
	events          []string
	conds           []erased.Condition
	restart, force  bool
}

// Interrupt runs child, and gives its result. When one of its causes comes, it
// suspends child, runs reaction until that finishes either way, and then resumes
// child and updates it in the same frame:
//
//	bt.Interrupt(fight, stagger).On("stunned")
//
// Suspending is not aborting, so an open window in child does not delay it. A
// reaction that finishes in its first Update costs child no time.
func Interrupt[A any](child, reaction brain.Behaviour[A]) *InterruptBehaviour[A] {
	return &InterruptBehaviour[A]{spec: interruptSpec{child: erased.BehaviourOf(child), reaction: erased.BehaviourOf(reaction)}}
}

// On adds events as causes, matched as by [WaitForEvent]. The child is
// suspended as one is delivered, and the reaction starts on the next
// Update, or sooner if it is plainly instant and the child has another event to hear. An event that comes during the reaction is not taken, unless the
// interrupt is forced.
func (i *InterruptBehaviour[A]) On(events ...string) *InterruptBehaviour[A] {
	i.spec.events = append(i.spec.events, events...)
	return i
}

// When adds a condition as a cause. It is tested each frame before child runs,
// and when the reaction finishes: if it still holds then, child stays suspended
// and the reaction starts again on the next frame.
func (i *InterruptBehaviour[A]) When(cond brain.Condition[A]) *InterruptBehaviour[A] {
	i.spec.conds = append(i.spec.conds, erased.ConditionOf(cond))
	return i
}

// Restart makes it abort child instead of suspending it, so that child starts
// afresh after the reaction. Like any abort, this waits for open windows: an
// event is kept until they have closed, and a condition is tested afresh. If
// child finishes with an event waiting, its result waits for the reaction.
func (i *InterruptBehaviour[A]) Restart() *InterruptBehaviour[A] {
	i.spec.restart = true
	return i
}

// Force makes its aborts cut through open windows, and has it hear an event even
// if a node beneath it takes that. One that comes during the reaction starts the
// reaction again.
func (i *InterruptBehaviour[A]) Force() *InterruptBehaviour[A] {
	i.spec.force = true
	return i
}

// Build implements [brain.Behaviour].
func (i *InterruptBehaviour[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	return erased.TypedNode[A](i.spec.build(erased.BuilderOf(b)))
}

func (spec *interruptSpec) build(b *erased.Builder) erased.Node {
	if len(spec.events)+len(spec.conds) == 0 {
		b.Errorf("nothing interrupts it; add a cause with On or When")
	}
	in := &interrupt{
		child: b.Add(spec.child), reaction: b.Add(spec.reaction),
		restart: spec.restart, force: spec.force, state: brain.Reserve[interruption](b, "interruption"),
		pause: run.ReserveFor[brain.Timer](run.DraftOf(b), run.Scratch, "pause"),
	}
	infoOf(b, in.reaction).Reaction = true
	for _, cond := range spec.conds {
		in.tests = append(in.tests, b.Add(cond))
	}
	run.DraftOf(b).Self().Insistent = spec.force
	n := erased.Node{Kind: "interrupt", Update: in.update, Check: in.check, IdleFor: in.idleFor}
	if in.tests == nil {
		n.Refuses = refusesWith(in.child)
	}
	if infoOf(b, in.reaction).Instant {
		run.DraftOf(b).Self().React = in.reactEarly
	}
	for _, event := range spec.events {
		n.Params, n.Hear = append(n.Params, eventParam(b, event)), in.hear
		in.events = append(in.events, patternOf(b, event))
	}
	n.Params = append(n.Params,
		brain.Param{Name: "restart", Value: strconv.FormatBool(spec.restart)},
		brain.Param{Name: "force", Value: strconv.FormatBool(spec.force)})
	return claim(b, outcomes(b, in.child), n)
}

type interrupt struct {
	child, reaction brain.Child
	tests           []brain.Child
	events          []pattern
	restart, force  bool
	state           brain.Slot[erased.Agent, interruption]
	// pause counts from the child's suspension. Only the part of that which falls
	// in the present frame matters, so it need not be saved.
	pause run.SlotOf[brain.Timer]
}

type interruption struct {
	Heard    bool // an event has come, and its reaction has not begun
	Reacting bool // the child is out of the way
	// Result is the child's, if it finished while a window kept an event waiting.
	Result brain.Status
}

func (in *interrupt) hear(c *erased.Context, e brain.Event) bool {
	if !in.causedBy(e.Name) {
		return false
	}
	state := in.state.Get(c)
	if state.Reacting && !in.force {
		return false
	}
	state.Heard = true
	state.Reacting = state.Reacting || in.makeWay(c)
	return true
}

func (in *interrupt) update(c *erased.Context) brain.Status {
	state := in.state.Get(c)
	if !state.Reacting && (state.Heard || in.holds(c)) {
		state.Reacting = in.makeWay(c)
	}
	if state.Reacting {
		if status := in.react(c, state); status != 0 {
			return status
		}
	}
	status := c.Run(in.child)
	if status != brain.Running && state.Heard {
		state.Result, state.Reacting = status, true
		return brain.Running
	}
	return status
}

func (in *interrupt) idleFor(c *erased.Context) time.Duration {
	switch state := in.state.Get(c); {
	case state.Reacting:
		return erased.IdleIf(!state.Heard && c.Running(in.reaction))
	case in.tests != nil:
		return polling(c)
	default:
		return erased.IdleIf(!state.Heard && c.Running(in.child))
	}
}

// react gives the reaction its frame. It returns zero if the child is to go on.
func (in *interrupt) react(c *erased.Context, state *interruption) brain.Status {
	if state.Heard && in.abort(c, in.reaction) {
		state.Heard = false
	}
	atOnce := !c.Running(in.reaction)
	if c.Run(in.reaction) == brain.Running || state.Heard || in.holds(c) {
		return brain.Running
	}
	if state.Result != 0 {
		return state.Result
	}
	if s := run.Of(c); atOnce {
		s.Refund(int32(in.child), min(c.Delta(), c.Elapsed(*in.pause.In(s))))
	}
	state.Reacting = false
	c.Resume(in.child)
	return 0
}

// reactEarly is the node's [run.Callbacks.React].
func (in *interrupt) reactEarly(s *run.State, event string) {
	c := erased.ContextOf(s)
	if state := in.state.Get(c); state.Reacting && state.Heard && state.Result == 0 && (event == "" || !in.causedBy(event)) {
		in.react(c, state)
	}
}

func (in *interrupt) causedBy(event string) bool {
	return slices.ContainsFunc(in.events, func(p pattern) bool { return p.matches(event) })
}

func (in *interrupt) holds(c *erased.Context) bool {
	for _, test := range in.tests {
		if c.Run(test) == brain.Success {
			return true
		}
	}
	return false
}

// makeWay suspends or aborts the child, and reports whether it could.
func (in *interrupt) makeWay(c *erased.Context) bool {
	if !in.restart {
		c.Suspend(in.child)
		c.Restart(in.pause.In(run.Of(c)))
	} else if !in.abort(c, in.child) {
		return false
	}
	decline(c, "interrupted")
	return true
}

func (in *interrupt) abort(c *erased.Context, child brain.Child) bool {
	if in.force {
		c.Abort(child)
		return true
	}
	if c.Held() && c.Running(child) {
		return false
	}
	return c.TryAbort(child)
}

func (in *interrupt) check(c *erased.Context) error {
	s, state := run.Of(c), in.state.Get(c)
	frozen := s.Marks(s.Prog.SuspendedAt).Has(int32(in.child))
	underWay := frozen || !entering(c, in.reaction)
	if patched(c) && underWay {
		state.Reacting = true
	}
	switch {
	case !state.Reacting && underWay:
		return errors.New("its child is suspended or its reaction is running, and it has not been interrupted")
	case state.Reacting && !frozen && !entering(c, in.child):
		return errors.New("it has been interrupted, and its child is still running")
	}
	return checkResult(state.Result)
}
