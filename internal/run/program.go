package run

import (
	"sync"
	"time"

	"github.com/wits/wits/internal/value"
)

// Program is the shape of a definition. It does not change after compiling.
type Program struct {
	Nodes     []Node
	Callbacks []Callbacks // for each node
	Slots     []*Slot
	Words     int // in each set of marks

	Size     uintptr     // of one brain's memory
	flatSize uintptr     // of its first part, which holds no pointers
	layout   *value.Type // of all of it, if there is more
	Initial  []*Slot     // the lasting slots that do not begin as zero
	spares   sync.Pool   // see [Program.Recycle]

	// Where each set of marks lies in a brain's memory. The running marks are
	// at 0, and any other set at 0 is one that this program never needs.
	SuspendedAt, WaitingAt, HeldAt, TakenAt Offset[uint64]
	// eventAt is where the Offer in progress lies, or 0 if nothing listens.
	eventAt uintptr

	ListenerCount int
	// Routes are the root's, if that is a machine and an event has nowhere else to go.
	Routes Routes
	// Latches keeps a root that has finished running, so that it is not started again.
	Latches bool

	Windows, Listeners, Vigilant, PollsSuspended, Reacts Mask
	// Heard is what nodes listen for when they are not suspended, in the order of the nodes.
	Heard []Mention
	// Prefixes are all the events that its listeners may take, and Waits those that nodes do nothing but wait for.
	Prefixes Prefixes
	Waits    []Mention
	// Routers are the composites that the fast path jumps over without visiting them.
	Routers Mask
	// Unbarred are the reactions that have no window. They cannot prolong a hold, so none bars them.
	Unbarred Mask

	// Sites are the nodes that run guests, in order, and Guests is the set of them.
	Sites  []*Site
	Guests Mask
	// Outline is its *brain.Outline, and Cells the slot of each variable there, or nil for one on a board.
	Outline any
	Cells   []*Slot
	// Visible returns the variable that a name means at a node, or -1.
	Visible func(node int32, name string) int
	// TakeError returns the faults of a call as package brain does, and forgets them.
	TakeError func(*State) error
	// Entry is nil unless the program is a guest itself.
	Entry *Entry

	// Releases are the slots that have a Release.
	Releases []*Slot
	// Rejoins are those from [Draft.OnRejoin].
	Rejoins []Hook
	// Revivals are those from [Draft.OnRevive].
	Revivals []Revival
	// CatchUps are those from [Draft.OnCatchUp].
	CatchUps []Hook
	// Keepers has the nodes that keep events, and Watches is nil unless a condition must hold for a time.
	Keepers map[int32]*Keeper
	Watches []*Watch
	// Stopwatches answer the queries of brain.TimeIn.
	Stopwatches map[TimeQuery]*Stopwatch

	// Purposes has those that hosts have given to their children.
	Purposes map[int32]*Purpose

	// Interrupted has a test for each node that can stop listening while it runs.
	Interrupted map[int32]func(*State) bool
}

// Callbacks are those of a brain.Node, with what running one needs to know at a glance.
type Callbacks struct {
	Update func(*State) Status
	Start  func(*State)
	End    func(*State, Status)

	Last    int32 // its last descendant, or itself
	Fresh   bool  // it has per-run slots
	refs    bool  // some of which hold pointers
	Test    bool  // see [Claims]
	Insists bool  // see [Info]

	Unwind, Suspend, Resume func(*State)
	Hear                    func(*State, Event) bool
	Check                   func(*State) error
	Refuses                 func(*State) bool
	IdleFor                 func(*State) time.Duration
	// React runs now an Instant reaction that is waiting for the next Update, unless
	// the event, which may be empty, is its own cause: two hits then make one flash.
	// See [reactEarly].
	React func(s *State, event string)
}

// Status is a brain.Status.
type Status uint8

// The statuses have the values of package brain's.
const (
	Running Status = iota + 1
	Success
	Failure
	Aborted
)

// Event is a brain.Event.
type Event struct {
	Name  string
	Value any
}

// Node is one node's place in the program.
type Node struct {
	Parent int32 // -1 for the root
	End    int32 // one past the last descendant
	Site   *Site // nil unless it runs guests

	// Unmarked is set on a leaf that a tree's table calls without marking the way down to it.
	Unmarked bool

	Fresh    []*Slot        // reset when a run starts
	Refs     []*Slot        // those of Fresh that hold pointers
	Timers   []Offset[Mark] // those in Fresh
	Unpaused []Offset[Mark] // those of Timers that count through a suspension
}

// Life says how long the contents of a slot last.
type Life uint8

// The lives.
const (
	PerRun  Life = iota // from a node's start to its end
	Lasting             // as long as the brain
	Scratch             // not part of the state at all
)

// Slot is a piece of every agent's memory.
type Slot struct {
	offset uintptr  // known once the whole program is built
	Prog   *Program // likewise
	Type   *value.Type
	Life   Life
	Name   string // unique among the slots of Owner
	Owner  int32  // the node that it is saved under, and follows through a reload, or Blackboard
	Host   int32  // the node that reserved it, whose run it belongs to, or Blackboard

	// Added marks a Lasting slot that the first release lacked. Games store checksums
	// beside their saves, so it counts in one only while it differs from its first value.
	Added bool

	// Release is set on a slot that accounts for a planner's memory, and frees that memory.
	Release func(*State)

	// Digest stands in for the value when the explorer tells states apart. A slot needs one if it
	// holds a time on the clock or a frame, or a timer that can count on once that makes no
	// difference. Two states with the same digests must behave alike, whatever their clocks.
	Digest func(*State, *Digest)

	// Purpose is set on timers that share a name, and so are numbered in saves.
	Purpose *Purpose

	// Unpaused marks a slot whose timers count through a suspension.
	Unpaused bool
	// Resettable marks a Lasting slot that a bt.ResetOnLeaving above it resets.
	Resettable bool
	// Variable marks the cell of a blackboard variable: a struct of whether it is set, and its value.
	Variable bool

	reset resetter
}

// Blackboard is the Owner and the Host of a variable that is in no node's scope.
const Blackboard = -1

// Mask is a set of nodes. The nil Mask is empty.
type Mask []uint64

// Add puts a node in the set.
func (m *Mask) Add(id int32) {
	for int(id>>6) >= len(*m) {
		*m = append(*m, 0)
	}
	(*m)[id>>6] |= 1 << (id & 63)
}

// Has reports whether a node is in the set.
func (m Mask) Has(id int32) bool {
	return int(id>>6) < len(m) && m[id>>6]&(1<<(id&63)) != 0
}

// Within reports whether id is top or one of its descendants.
func (p *Program) Within(id, top int32) bool {
	return top <= id && id < p.Nodes[top].End
}

// Mark is the inside of a timer: the time that it started while it runs, and
// the complement of the time elapsed, which is negative, while it stands still.
type Mark = time.Duration
