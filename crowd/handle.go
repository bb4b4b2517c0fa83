package crowd

import "strconv"

// Handle names a member of a crowd. It is an index and a generation, so it goes
// stale when the member is removed, though another may get its index. It is a
// plain number, which can be kept on a blackboard, sent in an event and saved.
// The zero Handle names nobody.
//
// Two crowds give out the same handles, unless each has its own [Options.Tag].
type Handle uint64

func makeHandle(index int, generation uint32) Handle { return Handle(generation)<<32 | Handle(index) }

// perTag is the size of each tag's range of generations. It is a power of ten, so
// that the tag can be read in a printed handle.
const perTag = 10_000_000

// nextGeneration returns the generation of a seat's next member. The tag is part
// of it, so saves and snapshots keep their members' handles in a crowd of any tag.
func nextGeneration(last uint32, tag uint8) uint32 {
	if tag == 0 {
		return max(1, last+1)
	}
	return uint32(tag)*perTag + max(1, (last%perTag+1)%perTag)
}

// Index returns the member's place, from 0, which it keeps for life. A new
// member gets the lowest that is free, so indexes suit a slice of agents.
func (h Handle) Index() int { return int(h & (maxMembers - 1)) }

func (h Handle) generation() uint32 { return uint32(h >> 32) }

// String returns the index and the generation, as in "12#3".
func (h Handle) String() string {
	return strconv.FormatUint(uint64(uint32(h)), 10) + "#" + strconv.FormatUint(uint64(h.generation()), 10)
}
