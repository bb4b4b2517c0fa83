package crowd

import (
	"math"

	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/run"
)

// dormantAfter is for how many updates a member in the queue still gets shares
// when its planner is not running, as in a stun. It keeps its place however long.
const dormantAfter = 8

// shares deals out a frame's expansions before any member is updated, so that
// what each gets does not depend on who comes first.
//
// The members whose searches have run short wait in a queue. Those of them that
// are due get equal shares, and the remainder goes one each to the first, who
// then go to the back. So all advance even when they outnumber the expansions.
type shares struct {
	queue    []Handle
	favoured []Handle // requeue's scratch
	// This frame's share for a member in the queue, and for any other.
	share, otherwise int

	inUse    bool
	prog     *run.Program  // nil after a restore, when any member may be searching
	planners []budget.Slot // of prog
	holders  []holder
	room     []int32 // by member, as run.Lane.Room; empty while memory is not short
}

// readDemands finds the members whose searches are to have no share of this frame.
func (c *Crowd[A]) readDemands() {
	b := &c.budget
	unknown := b.prog != c.program()
	if unknown {
		b.prog, b.planners = c.program(), budget.Slots(c.program(), -1)
		b.inUse = c.options.Expansions > 0 || len(b.planners) > 0
	}
	if !b.inUse {
		return
	}
	total := int64(0)
	b.holders = b.holders[:0]
	for _, block := range c.blocks {
		if block.paused = 0; unknown {
			block.searching = block.live
		}
		for rest := block.searching & block.live; rest != 0; rest &= rest - 1 {
			m := member[A]{block, rest.first()}
			d := m.demand()
			if d.Bytes > 0 {
				total += d.Bytes
				b.holders = append(b.holders, holder{m.first + m.i, d.Bytes, d.Age * int64(m.seat().interval)})
			}
			if c.options.Expansions > 0 && d.ShortAt > 0 && m.state().Frame-d.ShortAt > dormantAfter {
				m.paused |= m.bit()
			}
		}
	}
	c.limitMemory(total)
}

func (c *Crowd[A]) deal() {
	b, total := &c.budget, c.options.Expansions
	if c.readDemands(); total == 0 {
		b.otherwise = math.MaxInt
		return
	}
	due := func(h Handle) (member[A], bool) {
		m, ok := c.lookUp(h)
		return m, ok && !m.in(m.paused) && (m.in(m.woken) || m.seat().due(c.frame))
	}
	hungry := 0
	for _, h := range b.queue {
		if _, ok := due(h); ok {
			hungry++
		}
	}
	if hungry == 0 {
		b.share, b.otherwise = 0, total/max(1, c.count)
		return
	}
	b.share, b.otherwise = total/hungry, 0
	for i, remainder := 0, total%hungry; remainder > 0; i++ {
		if m, ok := due(b.queue[i]); ok {
			m.extra |= m.bit()
			remainder--
		}
	}
}

// allow puts a member's share in the lane.
func (m member[A]) allow() {
	b := &m.crowd.budget
	if len(b.room) > 0 {
		m.lane.Room = int(b.room[m.first+m.i])
	}
	switch {
	case m.in(m.paused):
		m.lane.Left = 0
	case !m.in(m.queued):
		m.lane.Left = b.otherwise
	case m.in(m.extra):
		m.lane.Left = b.share + 1
	default:
		m.lane.Left = b.share
	}
	m.lane.Starved = false
	m.starved &^= m.bit()
}

// noteDemand records what a member's turn has left its searches wanting.
func (m member[A]) noteDemand() {
	d := m.demand()
	if m.searching &^= m.bit(); d.Searches > 0 {
		m.searching |= m.bit()
	}
	if m.lane.Starved || d.ShortAt > 0 {
		m.starved |= m.bit()
	}
	if !m.lane.Starved {
		m.extra &^= m.bit() // it has not had its turn in the queue
	}
}

// requeue leaves in the queue the members that are still short: those that had
// no extra, then those that did, then the newcomers.
func (c *Crowd[A]) requeue() {
	if c.options.Expansions == 0 {
		return
	}
	b := &c.budget
	queue, favoured := b.queue[:0], b.favoured[:0]
	for _, h := range b.queue {
		switch m, ok := c.lookUp(h); {
		case !ok || !m.in(m.starved):
		case m.in(m.extra):
			favoured = append(favoured, h)
		default:
			queue = append(queue, h)
		}
	}
	queue = append(queue, favoured...)
	for _, block := range c.blocks {
		for newcomers := block.starved &^ block.queued; newcomers != 0; newcomers &= newcomers - 1 {
			queue = append(queue, member[A]{block, newcomers.first()}.handle())
		}
		block.queued, block.extra = block.starved, 0
	}
	b.queue, b.favoured = queue, favoured
}
