package crowd

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// blockSize is how many members a block holds, so that a set of them is one word.
const blockSize = 64

// block holds the members of 64 consecutive indexes; the place for one is a seat. It
// never moves, and in a frame it belongs to one worker. The events, requests and errors
// of its members stay here until the frame's end, so reading the blocks in turn gives
// the members' order, whichever worker updated them.
type block struct {
	header
	seats [blockSize]seat
	// The brains follow, in a [typedBlock].
}

// header is the part of a block that each of its frames uses.
type header struct {
	lane  run.Lane // what its brains share: the search allowance, and postponed writes to boards
	crowd *core
	mem   run.Memory // the brains' running bits and slots; zero until it has a member

	live      seats // those that have a member
	mailed    seats // those that have events this frame
	lagging   seats // those that have an interval, or are owed time
	sleeping  seats // those that have not been updated since they fell asleep
	queued    seats // those in the budget's queue
	extra     seats // those that get one expansion more than the rest of the queue
	starved   seats // those whose searches were last short of expansions
	searching seats // those whose searches may need memory

	// due are the members that are awake in this frame, and soonest is when the first of the others is.
	due     seats
	soonest time.Duration
	touched byte // keeps the loads of [sleep.findDue] from being compiled away

	cursor   cursor
	outbox   outbox
	requests []request
	troubles troubles
	ties     *[blockSize]run.Ties // nil until a service needs them
}

// seats is a set of a block's seats, with a bit for each.
type seats uint64

// seat is what a crowd knows of a member, apart from its brain.
type seat struct {
	schedule
	generation uint32 // of its member, or of the last that it had
	letter     int32  // the index in post.arriving of its first event, if it has any this frame
}

// schedule says when a member is updated.
type schedule struct {
	owed time.Duration // the dt of the frames skipped since its last update
	// It is updated when the crowd's frame, modulo interval, is phase.
	interval, phase, skipped uint16
	// idle is for how many updates it has been in the budget's queue without searching.
	idle uint16
}

func (c *core) addBlock() {
	b := c.host.newBlock()
	b.crowd, b.lane = c, run.Lane{
		Index: len(c.blocks), Left: math.MaxInt, Boards: &c.boards, Block: b,
		Clock: c.sleep.clock, Brains: b.lane.Brains, First: len(c.blocks) * blockSize,
	}
	c.sleep.addBlock()
	if len(c.blocks) == len(c.notFull)*64 {
		c.notFull = append(c.notFull, 0)
	}
	c.notFull.Set(int32(len(c.blocks)))
	c.blocks = append(c.blocks, b)
}

// member points to a seat in a block.
type member struct {
	*block
	i int
}

func (c *core) at(index int) member {
	return member{c.blocks[index/blockSize], index % blockSize}
}

// holder returns the member whose brain has that state.
func (b *block) holder(s *run.State) member {
	return member{b, b.lane.Brains.IndexOf(s)}
}

// Ties implements [run.Tied].
func (b *block) Ties(s *run.State, create bool) *run.Ties {
	if b.ties == nil {
		if !create {
			return nil
		}
		b.ties = new([blockSize]run.Ties)
	}
	m := b.holder(s)
	b.ties[m.i].Generation = m.seat().generation
	return &b.ties[m.i]
}

// Name implements [run.Namer].
func (b *block) Name(s *run.State) string { return "member " + b.holder(s).handle().String() }

func (m member) bit() seats           { return 1 << (m.i % blockSize) }
func (m member) in(set seats) bool    { return set&m.bit() != 0 }
func (m member) seat() *seat          { return &m.seats[m.i] }
func (m member) brain() *erased.Brain { return erased.BrainOf(m.state()) }
func (m member) state() *run.State    { return m.lane.Brains.At(m.i) }
func (m member) handle() Handle       { return makeHandle(m.lane.First+m.i, m.seat().generation) }

// memory returns the member's part of the block's memory.
func (m member) memory() run.Memory {
	prog := m.crowd.program()
	if m.mem.IsZero() {
		m.mem = prog.Alloc(blockSize)
	}
	return prog.Nth(m.mem, m.i)
}

// occupy puts a new brain in a free seat.
func (m member) occupy(seed uint64) {
	c := m.crowd
	m.resetBrain(seed)
	m.seat().schedule = schedule{interval: 1}
	if m.live |= m.bit(); ^m.live == 0 {
		c.notFull.Clear(int32(m.lane.First / blockSize))
	}
	c.count++
	m.makeDue()
}

// resetBrain gives a seat, whose memory is zero, a new brain.
func (m member) resetBrain(seed uint64) {
	*m.brain() = m.crowd.blank
	s := m.state()
	s.Mem, s.Lane, s.Rand = m.memory(), &m.lane, uint64(*brain.NewRand(seed))
	s.Prog.Init(s.Mem)
}

// vacate frees a seat, and lets go of all that its brain refers to.
func (m member) vacate() {
	c := m.crowd
	run.Vacate(m.state())
	m.releaseSearches()
	c.program().Zero(m.memory())
	*m.brain() = erased.Brain{}
	c.phases.remove(m.seat().schedule)
	m.seat().schedule = schedule{}
	m.live &^= m.bit()
	m.lagging &^= m.bit()
	m.sleeping &^= m.bit()
	m.queued &^= m.bit()
	m.starved &^= m.bit()
	c.notFull.Set(int32(m.lane.First / blockSize))
	c.count--
}

// boardsOf returns the boards that a member was given for itself.
func boardsOf(s *run.State) []*brain.Board {
	if s.Extra == nil || s.Extra.Boards == nil {
		return nil
	}
	return *s.Extra.Boards.(*[]*brain.Board)
}
