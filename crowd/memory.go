package crowd

import (
	"cmp"
	"math"
	"slices"

	"github.com/wits/wits/internal/budget"
)

// While the members' unfinished searches need more than memoryLimit in all, they take
// turns. The oldest may have memoryLimit between them, so that every search ends. So
// may the smallest, so that a short search does not wait for long ones. Any may have
// memoryFloor. The rest give up their memory, and begin again in their turn.
const (
	memoryLimit = 32 << 20
	memoryFloor = 4 << 10
)

// A holder is a member whose unfinished searches need more than memoryFloor.
type holder struct {
	index        int
	bytes, since int64
	idle         int64 // for how many updates none of its planners that search has run
	claim        int64 // what it may grow to in its turn
}

// A limit is what a member's searches may do in a frame in which memory is short.
type limit struct {
	room  int // the bytes that each may grow by, or negative if they must wait
	bonus int // the expansions that they have from members that wait
}

// claimFor returns the next size above need, in steps of four times. So a search that
// has to begin again gets much further each time, and little of its work is wasted.
func claimFor(need int64) int64 {
	claim := int64(memoryFloor)
	for claim <= min(need, maxClaim-1) {
		claim *= 4
	}
	return claim
}

// maxClaim is more than any one search takes, and fits in an int of 32 bits.
const maxClaim = 1 << 30

// eachPlanner visits a member's, or none if it has yet to move to the crowd's definition.
func (m member) eachPlanner(visit func(budget.Slot)) {
	if b := &m.crowd.budget; b.mayPlan && m.state().Prog == b.prog {
		budget.Each(m.state(), visit)
	}
}

// noteMemory records whether a member's turn has left it with searches that need memory.
func (m member) noteMemory() {
	m.searching &^= m.bit()
	m.eachPlanner(func(planner budget.Slot) {
		if d := planner.In(m.state()); d.Need > 0 {
			m.searching, d.Since = m.searching|m.bit(), cmp.Or(d.Since, int64(m.crowd.frame))
		}
	})
}

func (m member) releaseSearches() {
	m.eachPlanner(func(planner budget.Slot) { planner.Release(m.state()) })
}

// demand adds up those of a member's planners. One that is idle needs only what it holds.
func (m member) demand() (h holder, need int64) {
	h = holder{index: m.lane.First + m.i, since: math.MaxInt64, idle: math.MaxInt64}
	m.eachPlanner(func(planner budget.Slot) {
		if d := planner.In(m.state()); d.Need > 0 {
			bytes, idle := min(max(0, d.Bytes), maxClaim), m.state().Frame-d.Updated
			h.bytes, h.since, h.idle = h.bytes+bytes, min(h.since, d.Since), min(h.idle, idle)
			if need += bytes; idle <= dormantAfter {
				need += max(0, min(d.Need, maxClaim)-bytes)
			}
		}
	})
	h.claim = claimFor(need)
	return h, need
}

// findHolders lists the holders, and returns what all searches need.
func (c *core) findHolders() (total int64) {
	b := &c.budget
	if b.prog != c.program() {
		b.prog, b.mayPlan = c.program(), budget.MayPlan(c.program())
		for _, block := range c.blocks {
			if block.searching = 0; b.mayPlan {
				block.searching = block.live
			}
		}
	}
	if b.holders = b.holders[:0]; !b.mayPlan {
		return 0
	}
	for _, block := range c.blocks {
		for rest := block.searching & block.live; rest != 0; rest &= rest - 1 {
			h, need := member{block, rest.first()}.demand()
			if total += need; need >= memoryFloor {
				b.holders = append(b.holders, h)
			}
		}
	}
	return total
}

// limitMemory says how far each member's searches may grow in this frame.
func (c *core) limitMemory() {
	b := &c.budget
	if b.limits = b.limits[:0]; c.findHolders() <= memoryLimit {
		return
	}
	b.limits = slices.Grow(b.limits, c.used)[:c.used]
	for i := range b.limits {
		b.limits[i] = limit{room: max(memoryFloor, memoryLimit/4/c.count)}
	}
	for _, h := range b.holders {
		b.limits[h.index].room = -1
	}
	b.admit(leavesAfter, oldestFirst)
	b.admit(dormantAfter, smallestFirst)
	for _, h := range b.holders {
		if b.limits[h.index].room < 0 && h.bytes > 0 {
			c.at(h.index).releaseSearches()
		}
	}
}

func oldestFirst(x, y holder) int { return cmp.Or(cmp.Compare(x.since, y.since), x.index-y.index) }

// smallestFirst favours, among equal claims, the one that has the most work to lose.
func smallestFirst(x, y holder) int {
	return cmp.Or(cmp.Compare(x.claim, y.claim), cmp.Compare(y.bytes, x.bytes), oldestFirst(x, y))
}

// admit gives holders their claims, in order, until those come to memoryLimit. It passes
// over any that has its claim already, or has been idle for more updates than patience.
func (b *shares) admit(patience int64, order func(x, y holder) int) {
	slices.SortFunc(b.holders, order)
	left := int64(memoryLimit)
	for _, h := range b.holders {
		if limit := &b.limits[h.index]; left > 0 && limit.room < 0 && h.idle <= patience {
			limit.room, left = int(max(1, h.claim-h.bytes)), left-h.claim
		}
	}
}

// passOnShares divides the shares of the holders that must wait among the others,
// so that long searches together get as many expansions as they would have.
func (c *core) passOnShares() {
	b := &c.budget
	if len(b.limits) == 0 {
		return
	}
	spare, takers := 0, 0
	for _, h := range b.holders {
		switch m := c.at(h.index); {
		case !m.hungry():
		case b.limits[h.index].room < 0:
			spare += m.share()
		default:
			takers++
		}
	}
	for _, h := range b.holders {
		if limit := &b.limits[h.index]; limit.room >= 0 && c.at(h.index).hungry() {
			limit.bonus = (spare + takers - 1) / takers
			spare, takers = spare-limit.bonus, takers-1
		}
	}
}
