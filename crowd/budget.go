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
	limits   []limit // by member; empty while memory is not short
}

// readDemands finds the members that are dormant, and those whose searches hold
// memory. It returns how much.
func (c *Crowd[A]) readDemands() (bytes int64) {
	b := &c.budget
	unknown := b.prog != c.program()
	if unknown {
		b.prog, b.planners = c.program(), budget.Slots(c.program(), -1)
		b.inUse = c.options.Expansions > 0 || len(b.planners) > 0
	}
	if b.holders = b.holders[:0]; !b.inUse {
		return 0
	}
	for _, block := range c.blocks {
		if block.dormant = 0; unknown {
			block.searching = block.live
		}
		for rest := block.searching & block.live; rest != 0; rest &= rest - 1 {
			m := member[A]{block, rest.first()}
			d := m.demand()
			if d.ShortAt > 0 && m.state().Frame-d.ShortAt > dormantAfter {
				m.dormant, d.Age = m.dormant|m.bit(), 0
			}
			if d.Bytes > 0 {
				bytes += d.Bytes
				b.holders = append(b.holders, holder{m.first + m.i, d.Bytes, d.Age * int64(m.seat().interval)})
			}
		}
	}
	return bytes
}

func (c *Crowd[A]) deal() {
	b, total := &c.budget, c.options.Expansions
	if c.limitMemory(c.readDemands()); total == 0 {
		b.otherwise = math.MaxInt
		return
	}
	hungry := 0
	for _, h := range b.queue {
		if m, ok := c.lookUp(h); ok && m.hungry() {
			hungry++
		}
	}
	if hungry == 0 {
		b.share, b.otherwise = 0, total/max(1, c.count)
		return
	}
	b.share, b.otherwise = total/hungry, 0
	for i, remainder := 0, total%hungry; remainder > 0; i++ {
		if m, ok := c.lookUp(b.queue[i]); ok && m.hungry() {
			m.extra |= m.bit()
			remainder--
		}
	}
	c.passOnShares()
}

// hungry reports whether a member is in the queue, and is to have a share of this frame.
func (m member[A]) hungry() bool {
	return m.in(m.queued&^m.dormant) && (m.in(m.woken) || m.seat().due(m.crowd.frame))
}

func (m member[A]) share() int {
	switch b := &m.crowd.budget; {
	case !m.in(m.queued &^ m.dormant):
		return b.otherwise
	case m.in(m.extra):
		return b.share + 1
	default:
		return b.share
	}
}

// allow puts a member's share in the lane.
func (m member[A]) allow() {
	m.lane.Left = m.share()
	if limits := m.crowd.budget.limits; len(limits) > 0 {
		limit := limits[m.first+m.i]
		if m.lane.Left, m.lane.Room = m.lane.Left+limit.bonus, limit.room; limit.room < 0 {
			m.lane.Left = 0
		}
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
