package crowd

import (
	"cmp"
	"slices"

	"github.com/wits/wits/internal/budget"
)

// Once the members' unfinished searches take more than memoryLimit in all, they
// finish in order of age. The oldest may grow freely, so some search always ends.
// The nth oldest may grow to 1/n of memoryShare, and any to memoryFloor, so short
// ones need not wait. Those parts add up to less than 16 times memoryShare.
const (
	memoryLimit = 32 << 20
	memoryShare = 8 << 20
	memoryFloor = 4 << 10
)

// A holder is a member whose unfinished searches take memory.
type holder struct {
	index      int
	bytes, age int64
}

// demand adds up those of a member's planners.
func (m member[A]) demand() (sum budget.Demand) {
	for _, slot := range m.crowd.budget.planners {
		d := slot.Of(m.state())
		sum.Searches, sum.Bytes = sum.Searches+d.Searches, sum.Bytes+d.Bytes
		sum.Age, sum.ShortAt = max(sum.Age, d.Age), max(sum.ShortAt, d.ShortAt)
	}
	return sum
}

// A limit is what a member's searches may do in a frame in which memory is short.
type limit struct {
	room  int // the bytes that each may grow by: zero for no limit, and negative for none
	bonus int // the expansions that they have from members with no room
}

// limitMemory says how far each member's searches may grow in this frame, given
// what all of them hold.
func (c *Crowd[A]) limitMemory(total int64) {
	b := &c.budget
	if b.limits = b.limits[:0]; total <= memoryLimit {
		return
	}
	b.limits = slices.Grow(b.limits, c.used)[:c.used]
	for i := range b.limits {
		b.limits[i] = limit{room: max(memoryFloor, memoryShare/c.count)}
	}
	slices.SortFunc(b.holders, func(x, y holder) int { return cmp.Or(cmp.Compare(y.age, x.age), x.index-y.index) })
	b.limits[b.holders[0].index].room = 0
	for i, h := range b.holders[1:] {
		b.limits[h.index].room = -1
		if room := int64(max(memoryFloor, memoryShare/(i+2))) - h.bytes; room > 0 {
			b.limits[h.index].room = int(room)
		}
	}
}

// passOnShares divides the shares of the holders that have no room among those that
// have, so that long searches together get as many expansions as they would have.
func (c *Crowd[A]) passOnShares() {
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
