package crowd

import "strconv"

// Handle names a member of a crowd. It is an index and a generation, so it goes
// stale when the member is removed, though another may get its index. It is a
// plain number, which can be kept on a blackboard, sent in an event and saved.
// The zero Handle names nobody.
type Handle uint64

func makeHandle(index int, generation uint32) Handle { return Handle(generation)<<32 | Handle(index) }

// Index returns the member's place, from 0, which it keeps for life. A new
// member gets the lowest that is free, so indexes suit a slice of agents.
func (h Handle) Index() int { return int(h & (maxMembers - 1)) }

func (h Handle) generation() uint32 { return uint32(h >> 32) }

// String returns the index and the generation, as in "12#3".
func (h Handle) String() string {
	return strconv.FormatUint(uint64(uint32(h)), 10) + "#" + strconv.FormatUint(uint64(h.generation()), 10)
}
