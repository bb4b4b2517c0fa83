package crowd

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wits/wits/internal/run"
)

// shift is the workers' part of a frame.
type shift struct {
	dt        time.Duration
	blocks    []*block // those that have a member to update
	settled   []bool   // for each of them, whether it has left nothing for the frame's end
	unsettled []*block
	awake     atomic.Int64
	stride    int          // how many blocks a worker takes at a time
	next      atomic.Int64 // the first block that none has taken
	helpers   sync.WaitGroup
	help      func() // made once, so that starting a goroutine allocates nothing
}

// Update runs one frame, dt after the last. Each member that has events or is
// due has its turn: Before, its events, its brain's Update, and After. Then, each
// in the members' order, writes to boards apply, claims are decided, events are posted
// for the next frame, and what was asked of [Spawn], [Remove] and [Later] is done.
//
// A member's fault or panic does not stop the rest, and Update returns them all
// as [Errors]. A member that panics is stopped, so that its runs get their End,
// and starts afresh at its next update. Any other error means that nothing was
// done.
func (c *Crowd[A]) Update(dt time.Duration) error { return c.core.Update(dt) }

func (c *core) Update(dt time.Duration) error {
	if err := c.ready(idle); err != nil {
		return failed("Update", err)
	}
	if dt < 0 {
		return fmt.Errorf("crowd: Update: dt is %v; time cannot go back, so pass zero or restore a snapshot", dt)
	}
	c.grant()
	c.doing = calling
	c.frame++
	c.sortLetters()
	c.deal()
	c.shift.blocks = c.dueBlocks(dt)
	c.offerSamples(dt)
	c.work(dt)
	c.sleep.tick(dt)
	c.gather()
	c.doing = idle
	c.grant()
	return c.troubles.take(0)
}

func (c *core) work(dt time.Duration) {
	// Enough turns each to even out the load, and few enough not to queue for them.
	const turns = 32
	s := &c.shift
	workers := max(1, min(c.options.Workers, len(s.blocks)))
	s.dt, s.stride = dt, max(1, len(s.blocks)/(workers*turns))
	s.settled = slices.Grow(s.settled[:0], len(s.blocks))[:len(s.blocks)]
	clear(s.settled)
	s.awake.Store(0)
	s.next.Store(0)
	s.helpers.Add(workers - 1)
	defer s.helpers.Wait()
	for range workers - 1 {
		go s.help()
	}
	c.takeTurns()
}

func (c *core) help() {
	defer c.shift.helpers.Done()
	c.takeTurns()
}

func (c *core) takeTurns() {
	s := &c.shift
	for {
		from := int(s.next.Add(int64(s.stride))) - s.stride
		if from >= len(s.blocks) {
			return
		}
		for to := min(from+s.stride, len(s.blocks)); from < to; from += batch {
			c.updateBlocks(from, min(from+batch, to))
		}
	}
}

// batch is for how many blocks a worker fetches memory at a time.
const batch = 32

func (c *core) updateBlocks(from, to int) {
	blocks, awake := c.shift.blocks[from:to], 0
	if c.options.Sleep {
		c.sleep.findDue(blocks, c.shift.dt)
	}
	for i, b := range blocks {
		if b.lane.Postponing = true; c.options.Sleep {
			b.updateDue()
			awake += bits.OnesCount64(uint64(b.due))
		} else {
			b.turns(b.live)
			awake += bits.OnesCount64(uint64(b.live))
		}
		b.endTurns()
		c.shift.settled[from+i] = !b.writes() && len(b.outbox.letters)+len(b.requests)+len(b.troubles.errs) == 0
	}
	c.shift.awake.Add(int64(awake))
}

func (b *block) endTurns() {
	b.lane.Postponing, b.lane.Left, b.lane.Room, b.mailed = false, math.MaxInt, 0, 0
}

func (b *block) writes() bool {
	return b.lane.Pops.Len()+b.lane.Writes.Len()+b.lane.Decisions.Len() > 0
}

// turns gives some members their frame.
func (b *block) turns(members seats) {
	for rest := b.crowd.host.update(b, members); rest != 0; rest = b.crowd.host.update(b, rest&(rest-1)) {
		m := member{b, rest.first()}
		if m.noteSchedule(); m.in(m.sleeping) && m.in(m.lagging) {
			m.wake() // it has missed this frame, and is owed the time
		}
		m.mend(&b.troubles)
	}
}

func (s seats) first() int { return bits.TrailingZeros64(uint64(s)) % blockSize }

// mend stops a member if a callback of its has panicked.
func (m member) mend(t *troubles) {
	if m.state().Flags&run.Panicked != 0 {
		m.stop(t)
	}
}

// gather collects what the blocks have left for the frame's end.
func (c *core) gather() {
	c.requeue()
	blocks, writes := c.shift.unsettled[:0], false
	for i, settled := range c.shift.settled {
		if !settled {
			blocks = append(blocks, c.shift.blocks[i])
		}
	}
	c.shift.unsettled = blocks
	c.post.Lock()
	for _, b := range blocks {
		b.endTurns() // in case a callback has ended its worker
		writes = writes || b.writes()
		c.post.waiting = append(c.post.waiting, b.outbox.letters...)
		c.requests = append(c.requests, b.requests...)
		c.troubles.errs = append(c.troubles.errs, b.troubles.errs...)
		b.outbox, b.requests, b.troubles = outbox{letters: emptied(b.outbox.letters)}, emptied(b.requests), troubles{}
	}
	c.post.Unlock()
	c.post.arriving = emptied(c.post.arriving)
	if writes {
		for _, b := range blocks {
			b.apply(&b.lane.Pops)
		}
		for _, b := range blocks {
			b.apply(&b.lane.Writes)
		}
		for _, b := range blocks {
			b.apply(&b.lane.Decisions)
		}
	}
}

func (b *block) apply(changes *run.Changes) {
	for i := range changes.Len() {
		b.crowd.troubles.try(b.holder(changes.By(i)).handle(), func() error {
			changes.Apply(i)
			return nil
		})
	}
	changes.Reset()
}

// emptied returns a slice with its room and none of what it referred to.
func emptied[T any](items []T) []T {
	clear(items)
	return items[:0]
}
