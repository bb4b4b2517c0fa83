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

// limitMemory says how far each holder's searches may grow in this frame, and
// pauses the members whose searches may not.
func (c *Crowd[A]) limitMemory(total int64) {
	b := &c.budget
	if b.room = b.room[:0]; total <= memoryLimit {
		return
	}
	b.room = slices.Grow(b.room, c.used)[:c.used]
	for i := range b.room {
		b.room[i] = max(memoryFloor, memoryShare/int32(max(1, c.count)))
	}
	slices.SortFunc(b.holders, func(x, y holder) int { return cmp.Or(cmp.Compare(y.age, x.age), x.index-y.index) })
	b.room[b.holders[0].index] = 0
	for i, h := range b.holders[1:] {
		room := int64(max(memoryFloor, memoryShare/(i+2))) - h.bytes
		if b.room[h.index] = int32(max(1, room)); room <= 0 {
			m := c.at(h.index)
			m.paused |= m.bit()
		}
	}
}
