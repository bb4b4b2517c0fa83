package utility

import (
	"errors"
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A Choice is the option that a [Chooser] has picked.
type Choice struct {
	// Index is the option's place among the reasoner's, from 0. If every option is
	// out, it is -1 and Name is empty.
	Index int
	Name  string
	// Started is false when Update has kept the option and the target that were
	// running, or when there is no option.
	Started bool
}

// A Chooser is a reasoner that works alone, with no brain: it picks, and leaves
// acting to the caller. It ignores the behaviours, which may be nil, and the
// fallback. It is for one goroutine at a time.
//
// It is also a [brain.Blackboard], for inputs to read and for the chosen target
// to be read from, as in enemy.Get(chooser).
type Chooser[A any] struct {
	blackboard
	def  *brain.Definition[A]
	mind *brain.Brain[A]
	call call
}

type blackboard = brain.Blackboard

// A call is the one that a Chooser has in progress. The Chooser's definition has
// the reasoner for a root, which does the job of whichever call it finds in a slot.
type call struct {
	slot   run.SlotOf[*call]
	job    job
	result brain.Status
	choice Choice
	scores []Score
}

type job uint8

const (
	choosing job = iota
	updating
	finishing
	scoring
)

var errBusy = errors.New("utility: the Chooser is in the middle of a call; do not use it from its own inputs")

// NewChooser compiles a reasoner, and reports every mistake in it. The seed and
// the variables are those of [brain.Definition.New] and [brain.Compile].
func NewChooser[A any](r *ReasonerBehaviour[A], seed uint64, variables ...brain.Variable) (*Chooser[A], error) {
	if r == nil {
		return nil, errors.New("utility: NewChooser: the reasoner is nil; make one with Reasoner")
	}
	root := &choosingRoot{reasoning: r.untyped()}
	def, err := brain.Compile(erased.TypedBehaviour[A](root), variables...)
	if err != nil {
		return nil, err
	}
	return (&Chooser[A]{def: def, call: call{slot: root.slot}}).Fork(seed), nil
}

// choosingRoot is the root of a Chooser's definition.
type choosingRoot struct {
	reasoning *reasoning
	slot      run.SlotOf[*call] // set by Build
}

func (root *choosingRoot) Build(b *erased.Builder) erased.Node {
	slot, compiled := run.ReserveFor[*call](run.DraftOf(b), run.Scratch, "owner"), new(reasoner)
	n := build(b, root.reasoning, compiled, erased.BuildFunc(func(*erased.Builder) erased.Node {
		return erased.Node{
			Kind:   "action",
			Start:  func(c *erased.Context) { (*slot.In(run.Of(c))).choice.Started = true },
			Update: func(c *erased.Context) brain.Status { return (*slot.In(run.Of(c))).result },
		}
	}))
	root.slot, n.Update = slot, func(c *erased.Context) brain.Status { return compiled.work(c, *slot.In(run.Of(c))) }
	return n
}

// Fork returns a new Chooser of the same reasoner, for another agent or another
// goroutine. It remembers nothing, and costs far less than NewChooser.
func (ch *Chooser[A]) Fork(seed uint64) *Chooser[A] {
	mind := ch.def.New(seed)
	fork := &Chooser[A]{blackboard: mind, def: ch.def, mind: mind, call: call{slot: ch.call.slot}}
	*fork.call.slot.In(run.OfBrain(mind)) = &fork.call
	return fork
}

// Choose picks by ranks and scores alone. It neither heeds nor changes what
// Update remembers, so one Chooser can serve any number of agents. Along with a
// fault, it returns the choice among the other options.
func (ch *Chooser[A]) Choose(agent A) (Choice, error) {
	return ch.do(choosing, agent, 0, brain.Running)
}

// Update picks as a reasoner in a brain does, dt after the last Update: with the
// margin, the least running time, the interval and cooldowns. The option runs
// until a later Update picks another, or until Finish.
func (ch *Chooser[A]) Update(agent A, dt time.Duration) (Choice, error) {
	return ch.do(updating, agent, dt, brain.Running)
}

// Finish ends the option that Update picked, if any, with Success or Failure.
// After a failure it sits out, as [ReasonerBehaviour.RetryAfter] says. Under
// [ReasonerBehaviour.Finishes], a success ends the run, as does an Update that finds no option.
func (ch *Chooser[A]) Finish(result brain.Status) error {
	if result != brain.Success && result != brain.Failure {
		return fmt.Errorf("utility: Finish: the result is %v; pass Success or Failure", result)
	}
	var nobody A
	_, err := ch.do(finishing, nobody, 0, result)
	return err
}

// Scores scores every option in full, in the order declared, and says how each
// would fare if Update decided now. It changes nothing, and it allocates.
func (ch *Chooser[A]) Scores(agent A) ([]Score, error) {
	_, err := ch.do(scoring, agent, 0, brain.Running)
	scores := ch.call.scores
	ch.call.scores = nil
	return scores, err
}

func (ch *Chooser[A]) do(j job, agent A, dt time.Duration, result brain.Status) (Choice, error) {
	none := Choice{Index: -1}
	state := run.OfBrain(ch.mind)
	if state.Flags&run.Busy != 0 {
		return none, errBusy
	}
	if state.Flags&run.Panicked != 0 {
		// An input panicked. Only Stop mends that, and it calls none of the game's code.
		if err := ch.mind.Stop(agent); err != nil {
			return none, err
		}
	}
	ch.call.job, ch.call.result, ch.call.choice = j, result, none
	_, err := ch.mind.Update(agent, dt)
	return ch.call.choice, err
}

// work does a call's job.
func (r *reasoner) work(c *erased.Context, call *call) brain.Status {
	s, status := run.Of(c), brain.Running
	var picked *entry
	switch call.job {
	case choosing:
		var v decision
		r.decide(s, &v)
		picked = v.winner
		if call.choice.Started = picked != nil; picked != nil && picked.targets != nil {
			picked.targets.publish(s)
		}
	case updating:
		status = r.update(c)
		if picked = r.current(s); picked != nil && picked.targets != nil && !call.choice.Started {
			// Choose may have put another agent's target in the key.
			picked.targets.pickRunning(s)
			picked.targets.publish(s)
		}
	case finishing:
		if e := r.current(s); e != nil {
			if c.Run(e.node) == brain.Failure {
				r.fail(s, e)
			} else {
				r.grace.In(s).End()
				status = r.result(brain.Success)
			}
		}
	case scoring:
		if grace := *r.grace.In(s); r.state.In(s).Failures {
			r.readmit(s) // as the next Update would
			*r.grace.In(s) = grace
		}
		rand, v := s.Rand, decision{constraints: constraints{quiet: true}}
		r.constrain(s, &v.constraints, r.current(s))
		r.decide(s, &v)
		call.scores = r.scoreAll(s, &v)
		for i, score := range call.scores {
			r.fault(s, r.options[i], score.fault)
		}
		// The next frame is to draw the same numbers, and so make this decision.
		s.Rand = rand
		s.Frame--
	}
	if picked != nil {
		call.choice.Index, call.choice.Name = picked.index, picked.name
	}
	return status
}
