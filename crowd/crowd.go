package crowd

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/part"
	"github.com/wits/wits/internal/run"
)

// Options are the settings of a crowd. The zero Options work.
type Options[A any] struct {
	// Workers is how many goroutines share a frame, the caller's among them.
	// Zero means one. None of them outlives the Update.
	Workers int
	// Expansions is how many states the members' planners may expand in a frame,
	// all together. Zero means no limit but their own. The searches that ran
	// short before get equal shares; while there are none, all members do.
	//
	// With or without it, while unfinished searches hold more than 32 MB in all,
	// the younger ones wait for the older.
	Expansions int
	// Tag goes into the handle of each member that is spawned, so that crowds with
	// different tags refuse each other's handles. Zero means none: such a crowd
	// may take another's handle for one of its own, and the other way round.
	Tag uint8
	// Sleep leaves a member alone while it can only be waiting for a time or an event.
	// That changes no result. See [brain.Node.IdleFor] and [brain.Brain.WhyAwake].
	Sleep bool

	// Before and After, if set, are called on a member's worker around each of
	// its updates: the one to sense, before it hears its events, and the other to
	// act on the result. They may change only that agent. To remove a member that
	// has finished, note that in the agent, and call Remove after the frame.
	Before func(agent A, dt time.Duration)
	After  func(agent A, status brain.Status)
}

// Crowd is many brains of one definition. Make one with [New]. It is for one
// goroutine at a time, except that any may call Send and SendValue. It holds
// nothing that needs closing.
//
// Callbacks may call Has, Len, All, Definition, Send and SendValue. Other methods
// return [ErrBusy] to them.
type Crowd[A any] struct {
	_    [0]*A // forbids a conversion to another agent's
	core core
}

// core is a Crowd of any type of agent. Generic code is compiled again in each game,
// so only a [host] is generic.
type core struct {
	host    host
	options settings
	blank   erased.Brain // what a new member starts as, but for its memory
	boards  []*brain.Board

	blocks  []*block
	notFull run.Marks // the blocks that have a free seat
	count   int
	used    int // one more than the highest index that has ever had a member

	frame    uint64
	phases   phaseCounts
	budget   shares
	post     post
	sleep    sleep
	requests []request

	doing    activity
	troubles troubles
	sampler  part.Sampler // nil except in a frame that is profiled
	shift    shift
}

// settings are the Options that do not depend on the agent.
type settings struct {
	Workers, Expansions int
	Tag                 uint8
	Sleep, hooked       bool
}

// activity says whose code a crowd is running, and so which calls it can take.
type activity uint8

const (
	idle            activity = iota
	runningRequests          // a function given to Spawn, Remove or Later
	calling                  // members' callbacks
)

// New returns an empty crowd. It calls agents for a member's agent whenever it
// needs that, on any worker, and keeps none of them.
func New[A any](def *brain.Definition[A], agents func(Handle) A, options Options[A]) (*Crowd[A], error) {
	c, h := new(Crowd[A]), &typedHost[A]{agents, options.Before, options.After}
	untyped := settings{options.Workers, options.Expansions, options.Tag, options.Sleep, h.before != nil || h.after != nil}
	if err := c.core.init(erased.DefinitionOf(def), h, agents != nil, untyped); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *core) init(def *erased.Definition, h host, hasAgents bool, options settings) error {
	err := checkDefinition(def)
	if !hasAgents {
		err = errors.Join(err, errors.New("agents is nil; pass a function that returns a member's agent"))
	}
	if options.Workers < 0 {
		err = errors.Join(err, fmt.Errorf("Options.Workers is %d; use one or more, or zero for one", options.Workers))
	}
	if options.Expansions < 0 {
		err = errors.Join(err, fmt.Errorf("Options.Expansions is %d; use one or more, or zero for no limit", options.Expansions))
	}
	if err != nil {
		return failed("New", err)
	}
	c.host, c.options, c.blank, c.phases = h, options, *def.New(0), phaseCounts{}
	if c.shift.help = c.help; options.Sleep {
		c.sleep.clock = new(run.Clock)
	}
	return nil
}

func checkDefinition(def *erased.Definition) error {
	if def == nil || len(def.Outline().Nodes) == 0 {
		return errors.New("the definition is nil or zero; pass one from brain.Compile")
	}
	return nil
}

// Definition returns what the members run.
func (c *Crowd[A]) Definition() *brain.Definition[A] {
	return erased.TypedDefinition[A](c.core.Definition())
}

func (c *core) Definition() *erased.Definition { return c.blank.Definition() }

func (c *core) program() *run.Program { return run.OfBrain(&c.blank).Prog }

// Share replaces the boards on which all members look for shared keys, after
// any that a member's own brain has. A fault is as for [brain.Brain.Share].
//
// During a frame every member reads a board as it was when the frame began.
// Their writes to any board apply at the frame's end, in the members' order.
func (c *Crowd[A]) Share(boards ...*brain.Board) error { return c.core.Share(boards...) }

func (c *core) Share(boards ...*brain.Board) error {
	if err := c.ready(runningRequests); err != nil {
		return failed("Share", err)
	}
	c.wakeAll()
	c.boards = slices.DeleteFunc(slices.Clone(boards), func(b *brain.Board) bool { return b == nil })
	_ = c.each(func(m member) error {
		run.Rejoin(m.state())
		return nil
	})
	return c.Definition().New(0).Share(c.boards...)
}

// ready returns the reason why the crowd cannot take a call, if it is busier
// than the call allows.
func (c *core) ready(allowed activity) error {
	switch {
	case c.host == nil:
		return errZeroCrowd
	case c.doing > allowed:
		return ErrBusy
	}
	return nil
}

// readyToReplace returns the reason why every member's state cannot be replaced now, if
// there is one: the crowd is busy, or the game is in a call to one member's brain.
func (c *core) readyToReplace() error {
	if err := c.ready(idle); err != nil {
		return err
	}
	return c.each(func(m member) error {
		if m.state().Flags&run.Busy != 0 {
			return brain.ErrBusy
		}
		return nil
	})
}
