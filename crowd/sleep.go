package crowd

import (
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/wits/wits/internal/run"
)

// sleep says when each member is next to be updated. None of it is state: to wake a
// member early changes nothing, so a restore or a reload just wakes them all.
type sleep struct {
	clock *run.Clock // nil unless members may sleep
	// due has a time of the clock for each seat, which is zero if its member is awake.
	// No seat of a block is due before its soonest.
	due     [][blockSize]time.Duration
	soonest []time.Duration

	changes uint32 // the sum of those of the definition's libraries
}

// Awake returns how many members were awake in the last frame, which is all of them
// unless [Options.Sleep] is set.
func (c *Crowd[A]) Awake() int { return int(c.core.shift.awake.Load()) }

func (z *sleep) addBlock() {
	if z.clock != nil {
		z.due, z.soonest = append(z.due, [blockSize]time.Duration{}), append(z.soonest, 0)
	}
}

func (z *sleep) tick(dt time.Duration) {
	if z.clock != nil {
		z.clock.Now += dt
		z.clock.Frame++
	}
}

// makeDue has a member updated in the next frame to begin its turns.
func (m member) makeDue() { m.crowd.sleep.makeDue(m.lane.First + m.i) }

func (z *sleep) makeDue(index int) {
	if z.clock != nil {
		z.due[index/blockSize][index%blockSize], z.soonest[index/blockSize] = 0, 0
	}
}

// dueBlocks returns those that have anything to do in the frame that is beginning.
func (c *core) dueBlocks(dt time.Duration) []*block {
	z := &c.sleep
	if z.clock == nil {
		return c.blocks
	}
	changes := uint32(0)
	for _, site := range c.program().Sites {
		changes += site.Library.Changes()
	}
	if changes != z.changes || dt >= math.MaxInt64-z.clock.Now {
		c.wakeAll()
		z.changes = changes
	}
	z.clock.TakeAlarms(z.makeDue)
	blocks := c.shift.blocks[:0]
	for i, soonest := range z.soonest {
		if soonest <= z.clock.Now+dt || c.options.hooked {
			blocks = append(blocks, c.blocks[i])
		}
	}
	return blocks
}

// findDue sets the due and the soonest of some blocks. The members that are due lie far
// apart, so it also prefetches them, with each loop loading what the next will need.
func (z *sleep) findDue(blocks []*block, dt time.Duration) {
	now, touched := z.clock.Now+dt, byte(0)
	for _, b := range blocks {
		touched += run.Touch(&b.header)
	}
	for _, b := range blocks {
		touched += run.Touch(&z.due[b.lane.Index])
	}
	for _, b := range blocks {
		due, soonest := seats(0), run.Forever
		for i, at := range &z.due[b.lane.Index] {
			if at <= now {
				due |= 1 << i
			} else {
				soonest = min(soonest, at)
			}
		}
		b.due, b.soonest = due&b.live, soonest
	}
	for _, b := range blocks {
		for rest := b.due & b.sleeping; rest != 0; rest &= rest - 1 {
			m := member{b, rest.first()}
			touched += run.Touch(m.brain()) + byte(m.seat().generation)
		}
	}
	for _, b := range blocks {
		for rest := b.due & b.sleeping; rest != 0; rest &= rest - 1 {
			touched += member{b, rest.first()}.state().TouchMemory()
		}
	}
	blocks[0].touched = touched
}

// updateDue is the frame of a block whose members may sleep.
func (b *block) updateDue() {
	for rest := b.due & b.sleeping; rest != 0; rest &= rest - 1 {
		member{b, rest.first()}.wake()
	}
	if b.crowd.options.hooked {
		b.turns(b.live)
	} else {
		b.turns(b.due)
	}
	for rest := b.sleepUntilPanic(b.live &^ b.sleeping); rest != 0; rest = b.sleepUntilPanic(rest & (rest - 1)) {
		member{b, rest.first()}.mend(&b.troubles)
	}
	b.crowd.sleep.soonest[b.lane.Index] = b.soonest
}

func (m member) wake() {
	if m.sleeping &^= m.bit(); m.state().Flags&run.Asleep != 0 {
		run.CatchUp(m.state())
	}
}

// sleepUntilPanic lets those of some members sleep that can, after their turns. If one
// panics, it returns that one and those after it.
func (b *block) sleepUntilPanic(members seats) (rest seats) {
	z := &b.crowd.sleep
	dues, soonest := &z.due[b.lane.Index], &b.soonest
	defer func() {
		if rest != 0 {
			m := member{b, rest.first()}
			dues[m.i], *soonest = 0, 0
			run.Leave(m.state())
			cause := recover()
			b.troubles.caught(m.handle(), cause)
			if _, ok := cause.(runtime.Error); ok {
				e := b.troubles.errs[len(b.troubles.errs)-1]
				e.Err = fmt.Errorf("%w; IdleFor gets no agent, so if it needs something of that, copy it in Start or Update", e.Err)
			}
		}
	}()
	now := z.clock.Now + b.crowd.shift.dt
	for rest = members; rest != 0; rest &= rest - 1 {
		m := member{b, rest.first()}
		s, due := m.state(), time.Duration(0)
		if !m.in(b.busy()) {
			// It wakes to report a clock that overflows.
			if idle := min(run.IdleFor(s), math.MaxInt64-max(now, s.Now)); idle > 0 {
				due, b.sleeping = now+idle, b.sleeping|m.bit()
				run.Sleep(s, now, z.clock.Frame+1)
			}
		}
		dues[m.i], *soonest = due, min(*soonest, due)
	}
	return 0
}

// busy returns the members for which the crowd has something to count in every frame.
func (b *block) busy() seats { return b.lagging | b.queued | b.starved | b.searching }

// WhyAwake implements [run.Namer].
func (b *block) WhyAwake(s *run.State) string {
	switch m := b.holder(s); {
	case b.lane.Clock == nil:
		return "its crowd does not have Options.Sleep"
	case m.seat().interval > 1:
		return "it has an interval"
	case m.in(b.queued | b.starved | b.searching):
		return "it has a search that is not finished"
	}
	return ""
}

// eachSleeper visits the members that have not been updated since they fell asleep.
func (c *core) eachSleeper(visit func(member)) {
	if c.sleep.clock == nil {
		return
	}
	for _, b := range c.blocks {
		for rest := b.sleeping; rest != 0; rest &= rest - 1 {
			visit(member{b, rest.first()})
		}
	}
}

// wakeAll leaves nobody who follows the clock, so that begins again.
func (c *core) wakeAll() {
	if z := &c.sleep; z.clock != nil {
		c.eachSleeper(member.wake)
		clear(z.due)
		clear(z.soonest)
		z.clock.Now = 0
	}
}

// catchUp lets the sleepers be read, until sleepOn.
func (c *core) catchUp() {
	c.eachSleeper(func(m member) {
		if m.state().Flags&run.Asleep != 0 {
			run.CatchUp(m.state())
		} else {
			m.sleeping &^= m.bit() // its alarm is set
		}
	})
}

func (c *core) sleepOn() {
	c.eachSleeper(func(m member) { run.Sleep(m.state(), c.sleep.clock.Now, c.sleep.clock.Frame) })
}
