package crowd

import (
	"fmt"
	"iter"
	"math/bits"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// maxMembers is a power of two, for Handle.Index.
const maxMembers = 1 << 22

var errFull = fmt.Errorf("the crowd is full, with %d members; start another", maxMembers)

// Spawn adds a member, whose brain is as [brain.Definition.New] would make it.
// Its agent is first asked for when it is updated or removed. A crowd can have
// 4,194,304 members.
func (c *Crowd[A]) Spawn(seed uint64) (Handle, error) { return c.core.Spawn(seed) }

func (c *core) Spawn(seed uint64) (Handle, error) {
	if err := c.ready(runningRequests); err != nil {
		return 0, failed("Spawn", err)
	}
	if c.count == maxMembers {
		return 0, failed("Spawn", errFull)
	}
	at := int(c.notFull.Next(0, int32(len(c.blocks))))
	if at < 0 {
		at = len(c.blocks)
		c.addBlock()
	}
	m := member{c.blocks[at], bits.TrailingZeros64(uint64(^c.blocks[at].live))}
	m.seat().generation = nextGeneration(m.seat().generation, c.options.Tag)
	m.occupy(seed)
	c.used = max(c.used, m.lane.First+m.i+1)
	return m.handle(), nil
}

// Remove stops a member's brain, so that each of its runs gets its End, and
// frees its index. Its agent must still be there. Events on their way to it are
// dropped. If its callbacks fault or panic, Remove returns [Errors], and the
// member is gone all the same.
func (c *Crowd[A]) Remove(h Handle) error { return c.core.Remove(h) }

func (c *core) Remove(h Handle) error {
	m, err := c.find(h)
	if err == nil && m.state().Flags&run.Busy != 0 {
		err = ErrBusy
	}
	if err != nil {
		return failed("Remove", err)
	}
	earlier := len(c.troubles.errs)
	if c.remove(m); c.doing == idle {
		c.grant()
	}
	return c.troubles.take(earlier)
}

func (c *core) remove(m member) {
	was := c.doing
	c.doing = calling
	m.stop(&c.troubles)
	m.vacate()
	c.doing = was
}

// stop ends all of a member's runs, though any of their Ends may panic.
func (m member) stop(t *troubles) { m.crowd.host.stop(m, t) }

// stopBy calls stop, which stops the member's brain, until it returns.
func (m member) stopBy(stop func() error, t *troubles) {
	h := m.handle()
	// An End that panics is not called again, but an Unwind is. So give up when
	// several tries in a row have ended nothing.
	const maxTries = 8
	for tries, left := 0, -1; tries < maxTries; tries++ {
		if t.try(h, stop) {
			return
		}
		if running := len(m.brain().Active()); running != left {
			tries, left = 0, running
		}
	}
}

// lookUp returns the member that a handle names.
func (c *core) lookUp(h Handle) (m member, ok bool) {
	if h.Index() >= c.used {
		return m, false
	}
	m = c.at(h.Index())
	return m, m.in(m.live) && m.handle() == h
}

// find returns the member that a handle names, or an error if it is stale or a
// callback is calling.
func (c *core) find(h Handle) (member, error) {
	if err := c.ready(runningRequests); err != nil {
		return member{}, err
	}
	m, ok := c.lookUp(h)
	if !ok {
		return m, &Error{Handle: h, Err: ErrStale}
	}
	return m, nil
}

// Has reports whether a handle names a member.
func (c *Crowd[A]) Has(h Handle) bool { return c.core.Has(h) }

func (c *core) Has(h Handle) bool {
	_, ok := c.lookUp(h)
	return ok
}

// Len returns the number of members.
func (c *Crowd[A]) Len() int { return c.core.count }

// All returns an iterator over the members, in order. Members may be removed
// meanwhile, and those spawned meanwhile may or may not be met.
func (c *Crowd[A]) All() iter.Seq[Handle] { return c.core.All() }

func (c *core) All() iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		for index := 0; index < c.used; index++ {
			if m := c.at(index); m.in(m.live) && !yield(m.handle()) {
				return
			}
		}
	}
}

// each visits the members in order, until one gives an error.
func (c *core) each(visit func(member) error) error {
	for index := range c.used {
		if m := c.at(index); m.in(m.live) {
			if err := visit(m); err != nil {
				return &Error{Handle: m.handle(), Err: err}
			}
		}
	}
	return nil
}

// Brain returns a member's brain, for use between frames: to read or write its
// blackboard, suspend it, or attach an observer or the debugger. The pointer is
// good until the member is removed. Observers are called on its worker.
func (c *Crowd[A]) Brain(h Handle) (*brain.Brain[A], error) {
	mind, err := c.core.Brain(h)
	return erased.TypedBrain[A](mind), err
}

func (c *core) Brain(h Handle) (*erased.Brain, error) {
	m, err := c.find(h)
	if err != nil {
		return nil, failed("Brain", err)
	}
	return m.brain(), nil
}
