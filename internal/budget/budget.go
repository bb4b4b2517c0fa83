// Package budget has what keeps the work of a frame within limits: how a brain's
// planners tell a crowd, and each other, what their searches need, and a count of work
// that outlasts a run. Both are part of each brain's state, so whatever is decided from
// them is the same on any number of workers, and after a restore.
package budget

import "github.com/wits/wits/internal/run"

// Patience is for how many updates the work of a search that is not going on is kept.
const Patience = 600

// Demand describes one planner's unfinished searches. It is zero if there are none.
type Demand struct {
	// Searches is how many there are, and Bytes about how much memory they take.
	Searches, Bytes int64
	// Need is the least that they are known to need. It is more than Bytes while
	// one that has had to give up its memory has not got back to where it was.
	Need int64
	// Updated is the brain's frame when the planner was last updated.
	Updated int64
	// Since is the crowd's frame when they first took memory, after one last ended.
	// The crowd sets it.
	Since int64
}

// A Slot is where each brain of a definition has one planner's Demand.
type Slot struct{ slot run.SlotOf[Demand] }

// Reserve gives the planner being built its Slot. Release must free the memory of a
// brain's searches, whether or not the planner is running, and leave them to begin again.
func Reserve(d *run.Draft, release func(*run.State)) Slot {
	slot := run.Add[Demand](d, "demand")
	slot.Release, slot.Digest = release, run.Nothing // only a crowd acts on it
	return Slot{slot}
}

// MayPlan reports whether a program has planners, or guests that may have.
func MayPlan(p *run.Program) bool { return p.Releases != nil || p.Sites != nil }

// Each visits the planners of a brain and of its guests, with the State switched to each one's program.
func Each(s *run.State, visit func(Slot)) {
	run.Each(s, func(s *run.State) {
		for _, slot := range s.Prog.Releases {
			visit(Slot{run.SlotOf[Demand]{Slot: slot}})
		}
	})
}

// SearchingLater counts the planners with an unfinished search that come after the
// current node, as they would if guests were compiled in.
func SearchingLater(s *run.State) int {
	n := searchingAfter(s, s.Node)
	for g := s.Guest(); g != nil; g = g.Host {
		was := s.Switch(g.Site)
		n += searchingAfter(s, s.Node)
		s.Switch(was)
	}
	return n
}

func searchingAfter(s *run.State, node int32) (n int) {
	for _, slot := range s.Prog.Releases {
		if slot.Host > node && s.Running(slot.Host) && (run.SlotOf[Demand]{Slot: slot}).In(s).Searches > 0 {
			n++
		}
	}
	for _, site := range s.Prog.Sites {
		if g := site.In(s).Running(); g != nil && site.Node > node {
			was := s.Switch(g.Root)
			n += searchingAfter(s, -1)
			s.Switch(was)
		}
	}
	return n
}

// In returns the Demand of a brain, which must be of the Slot's definition.
func (s Slot) In(state *run.State) *Demand { return s.slot.In(state) }

// Release frees the memory of the planner's searches in a brain. They begin again.
func (s Slot) Release(state *run.State) { s.slot.Release(state) }
