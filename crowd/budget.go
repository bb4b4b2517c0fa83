package crowd

import (
	"math"

	"github.com/wits/wits/internal/budget"
	"github.com/wits/wits/internal/run"
)

// A member in the queue may be updated and not search, as in a stun. After dormantAfter
// such updates in a row it gets no shares, and after leavesAfter it loses its place.
const dormantAfter, leavesAfter = 8, budget.Patience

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

	inUse   bool
	prog    *run.Program // nil after a restore, when any member may be searching
	mayPlan bool         // see [budget.MayPlan]; of prog
	holders []holder
	limits  []limit // by member; empty while memory is not short
}

func (c *core) deal() {
	b, total := &c.budget, c.options.Expansions
	c.limitMemory()
	if b.inUse = total > 0 || b.mayPlan; total == 0 {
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

// waits reports whether a member is in the queue, and has searched of late.
func (m member) waits() bool { return m.in(m.queued) && m.seat().idle <= dormantAfter }

// hungry reports whether a member is in the queue, and is to have a share of this frame.
func (m member) hungry() bool {
	return m.waits() && (m.in(m.mailed) || m.seat().due(m.crowd.frame))
}

func (m member) share() int {
	switch b := &m.crowd.budget; {
	case !m.waits():
		return b.otherwise
	case m.in(m.extra):
		return b.share + 1
	default:
		return b.share
	}
}

// allow puts a member's share in the lane.
func (m member) allow() {
	m.lane.Left = m.share()
	if limits := m.crowd.budget.limits; len(limits) > 0 {
		limit := limits[m.lane.First+m.i]
		if m.lane.Left, m.lane.Room = m.lane.Left+limit.bonus, limit.room; limit.room < 0 {
			m.lane.Left = 0
		}
	}
	m.lane.Idle, m.lane.Starved = true, false
	m.starved &^= m.bit()
}

// noteDemand records what a member's turn has left its searches wanting.
func (m member) noteDemand() {
	m.noteMemory()
	seat := m.seat()
	switch {
	case m.lane.Starved:
		m.starved, seat.idle = m.starved|m.bit(), 0
	case m.in(m.queued) && m.lane.Idle && seat.idle+1 < leavesAfter:
		m.starved, seat.idle = m.starved|m.bit(), seat.idle+1
	}
	if !m.lane.Starved {
		m.extra &^= m.bit() // it has not had its turn in the queue
	}
}

// requeue leaves in the queue the members that are still short: those that had
// no extra, then those that did, then the newcomers.
func (c *core) requeue() {
	if c.options.Expansions == 0 {
		return
	}
	b := &c.budget
	queue, favoured := b.queue[:0], b.favoured[:0]
	for _, h := range b.queue {
		switch m, ok := c.lookUp(h); {
		case !ok:
		case !m.in(m.starved):
			m.seat().idle = 0
		case m.in(m.extra):
			favoured = append(favoured, h)
		default:
			queue = append(queue, h)
		}
	}
	queue = append(queue, favoured...)
	for _, block := range c.blocks {
		for newcomers := block.starved &^ block.queued; newcomers != 0; newcomers &= newcomers - 1 {
			queue = append(queue, member{block, newcomers.first()}.handle())
		}
		block.queued, block.extra = block.starved, 0
	}
	b.queue, b.favoured = queue, favoured
}
