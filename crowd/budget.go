package crowd

// budget deals out a frame's expansions before any member is updated, so that
// what each gets does not depend on who comes first.
//
// The members whose searches have run short wait in a queue. Those of them that
// are due get equal shares, and the remainder goes one each to the first, who
// then go to the back. So all advance even when they outnumber the expansions.
type budget struct {
	queue    []Handle
	favoured []Handle // requeue's scratch
	// This frame's share for a member in the queue, and for any other.
	share, otherwise int
}

func (c *Crowd[A]) deal() {
	b, total := &c.budget, c.options.Expansions
	due := func(h Handle) (member[A], bool) {
		m, ok := c.lookUp(h)
		return m, ok && (m.in(m.woken) || m.seat().due(c.frame))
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
	switch b := &m.crowd.budget; {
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
