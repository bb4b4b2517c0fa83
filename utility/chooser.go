package utility

import (
	"errors"
	"fmt"
	"time"

	"github.com/wits/wits/brain"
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
	*choosing[A]
	mind *brain.Brain[A]

	// The call in progress.
	job    job
	result brain.Status
	choice Choice
	scores []Score
}

type blackboard = brain.Blackboard

// choosing is what the forks of a Chooser share. Its definition has the reasoner
// for a root, which does the job of whichever Chooser owns the brain.
type choosing[A any] struct {
	reasoner reasoner[A]
	def      *brain.Definition[A]
	owner    scratch[*Chooser[A]]
}

type job uint8

const (
	choose job = iota
	update
	finish
	survey
)

var errBusy = errors.New("utility: the Chooser is in the middle of a call; do not use it from its own inputs")

// NewChooser compiles a reasoner, and reports every mistake in it. The seed and
// the variables are those of [brain.Definition.New] and [brain.Compile].
func NewChooser[A any](r *ReasonerBehaviour[A], seed uint64, variables ...brain.Variable) (*Chooser[A], error) {
	if r == nil {
		return nil, errors.New("utility: NewChooser: the reasoner is nil; make one with Reasoner")
	}
	shared := new(choosing[A])
	shared.reasoner.standIn = buildFunc[A](func(*brain.Builder[A]) brain.Node[A] {
		return brain.Node[A]{
			Kind:   "action",
			Start:  func(c *brain.Context[A]) { shared.ownerOf(c).choice.Started = true },
			Update: func(c *brain.Context[A]) brain.Status { return shared.ownerOf(c).result },
		}
	})
	var err error
	shared.def, err = brain.Compile[A](buildFunc[A](func(b *brain.Builder[A]) brain.Node[A] {
		shared.owner = newScratch[*Chooser[A]](b, "owner")
		n := r.build(b, &shared.reasoner)
		n.Update = func(c *brain.Context[A]) brain.Status { return shared.ownerOf(c).work(c) }
		return n
	}), variables...)
	if err != nil {
		return nil, err
	}
	return shared.fork(seed), nil
}

func (s *choosing[A]) ownerOf(c *brain.Context[A]) *Chooser[A] { return *s.owner.in(run.Of(c)) }

func (s *choosing[A]) fork(seed uint64) *Chooser[A] {
	mind := s.def.New(seed)
	ch := &Chooser[A]{blackboard: mind, choosing: s, mind: mind}
	*s.owner.in(run.OfBrain(mind)) = ch
	return ch
}

// Fork returns a new Chooser of the same reasoner, for another agent or another
// goroutine. It remembers nothing, and costs far less than NewChooser.
func (ch *Chooser[A]) Fork(seed uint64) *Chooser[A] { return ch.fork(seed) }

// Choose picks by ranks and scores alone. It neither heeds nor changes what
// Update remembers, so one Chooser can serve any number of agents. Along with a
// fault, it returns the choice among the other options.
func (ch *Chooser[A]) Choose(agent A) (Choice, error) { return ch.do(choose, agent, 0, brain.Running) }

// Update picks as a reasoner in a brain does, dt after the last Update: with the
// margin, the least running time, the interval and cooldowns. The option runs
// until a later Update picks another, or until Finish.
func (ch *Chooser[A]) Update(agent A, dt time.Duration) (Choice, error) {
	return ch.do(update, agent, dt, brain.Running)
}

// Finish ends the option that Update picked, if any, with Success or Failure.
// After a failure it sits out, as [ReasonerBehaviour.RetryAfter] says. Under
// [ReasonerBehaviour.Once], a success ends the run, as does an Update that finds no option.
func (ch *Chooser[A]) Finish(result brain.Status) error {
	if result != brain.Success && result != brain.Failure {
		return fmt.Errorf("utility: Finish: the result is %v; pass Success or Failure", result)
	}
	var nobody A
	_, err := ch.do(finish, nobody, 0, result)
	return err
}

// Scores scores every option in full, in the order declared, and says how each
// would fare if Update decided now. It changes nothing, and it allocates.
func (ch *Chooser[A]) Scores(agent A) ([]Score, error) {
	_, err := ch.do(survey, agent, 0, brain.Running)
	scores := ch.scores
	ch.scores = nil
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
	ch.job, ch.result, ch.choice = j, result, none
	_, err := ch.mind.Update(agent, dt)
	return ch.choice, err
}

func (ch *Chooser[A]) work(c *brain.Context[A]) brain.Status {
	r, status := &ch.reasoner, brain.Running
	var picked *entry[A]
	switch ch.job {
	case choose:
		picked = r.decide(c, ballot[A]{}).winner
		if ch.choice.Started = picked != nil; picked != nil && picked.targets != nil {
			picked.targets.publish(c)
		}
	case update:
		status = r.update(c)
		picked = r.current(c)
	case finish:
		if e := r.current(c); e != nil {
			if c.Run(e.node) == brain.Failure {
				r.fail(c, e)
			} else {
				status = r.result(brain.Success)
			}
		}
	default:
		ch.scores = r.foresee(c)
	}
	if picked != nil {
		ch.choice.Index, ch.choice.Name = picked.index, picked.name
	}
	return status
}

// foresee surveys the decision that the next frame would make, and reports the
// faults of every option.
func (r *reasoner[A]) foresee(c *brain.Context[A]) []Score {
	s := run.Of(c)
	rand := s.Rand
	b := r.ballot(c, r.current(c))
	b.quiet, b.failures = true, b.failures && r.sittingOut(c) > 0
	v := r.decide(c, b)
	scores := r.survey(c, &v)
	for i, score := range scores {
		r.options[i].fault(c, score.fault)
	}
	s.Rand = rand
	s.Frame--
	return scores
}
