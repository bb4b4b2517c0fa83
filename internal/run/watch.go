package run

import (
	"time"

	"github.com/wits/wits/internal/value"
)

// Stopwatch tells for how long a node has been running, suspensions included.
type Stopwatch struct {
	Node int32
	Slot *Slot
}

// Stopwatch returns that of a node which is not, or not yet, [Info.Bare]. Timer is the
// type of a [Mark] in the game's hands.
func (d *Draft) Stopwatch(id int32, timer *value.Type) Stopwatch {
	info := d.Infos[id]
	if info.stopwatch == nil {
		info.stopwatch = d.Reserve(timer, PerRun, stopwatchName)
		info.stopwatch.Owner, info.stopwatch.Host, info.stopwatch.Unpaused = id, id, true
	}
	return Stopwatch{id, info.stopwatch}
}

// stopwatchName is that of the slot.
const stopwatchName = "time in it"

// TimeRuns asks for stopwatches on the node being built and on those beneath it.
func (d *Draft) TimeRuns() {
	if d.Entry != nil && d.Node == 1 {
		d.timedFrom = 1 // a guest's root only runs this node, and has the name that the game knows
	} else if d.timedFrom == 0 {
		d.timedFrom = d.Node + 1
	}
}

// TimeIfAsked gives the node that has just been built a stopwatch, if TimeRuns covers it,
// it is named or a leaf, and a run of it can outlast a frame.
func (d *Draft) TimeIfAsked(named bool, update Func, timer *value.Type) {
	if d.timedFrom == 0 {
		return
	}
	info, leaf := d.Self(), int(d.Node) == len(d.Infos)-1
	if instant := info.Instant && info.claimsOf == update; !instant && (named || leaf) {
		d.Stopwatch(d.Node, timer)
	}
	if d.timedFrom == d.Node+1 {
		d.timedFrom = 0
	}
}

// StopwatchOf returns a node's, if it has one for any reason.
func (p *Program) StopwatchOf(id int32) (_ Stopwatch, ok bool) {
	for _, slot := range p.Nodes[id].Fresh {
		if slot.Name == stopwatchName && slot.Unpaused && slot.Owner == id {
			return Stopwatch{id, slot}, true
		}
	}
	return Stopwatch{}, false
}

// Read returns the time, or zero if the node is not running. Limit is as for [Guide.Timed].
func (w Stopwatch) Read(s *State, limit time.Duration) time.Duration {
	if NoteTime(s, w.Slot, limit); !s.Started(w.Node) {
		return 0
	}
	return s.Elapsed(*SlotOf[Mark]{w.Slot}.In(s))
}

// TimeQuery is a node's wish to know the time in the run of a name.
type TimeQuery struct {
	From int32
	Name string
}

// TimeIn answers the nearest such query at or above the current node. It serves
// expressions, which are compiled once for all the places that they are in.
func (s *State) TimeIn(name string, limit time.Duration) time.Duration {
	for id := s.Node; id >= 0; id = s.Prog.Nodes[id].Parent {
		if w := s.Prog.Stopwatches[TimeQuery{id, name}]; w != nil {
			return w.Read(s, limit)
		}
	}
	return 0
}

// Watch is a condition that is tested as each frame begins, to know for how long it has held.
type Watch struct {
	Node int32 // on whose behalf it is tested
	Test func(*State) bool
	For  time.Duration // for which it must hold
	// Within, if it has a Slot, is the run outside which it is not tested.
	Within Stopwatch
	// Since is one more than the time from which it has held, or zero.
	Since SlotOf[time.Duration]
}

// HeldFor returns for how long the condition has held, provided that it still does.
func (w *Watch) HeldFor(s *State) time.Duration {
	since := *w.Since.In(s)
	if since <= 0 {
		return 0
	}
	held := max(0, s.Now-(since-1))
	if w.Within.Slot != nil {
		held = min(held, w.Within.Read(s, w.For))
	}
	return held
}

// Digest is the [Slot.Digest] of Since.
func (w *Watch) Digest(s *State, d *Digest) {
	if since := *w.Since.In(s); since > 0 {
		d.Time(s.Now-(since-1), w.For)
	}
}

// testWatches tells observers nothing, since no node is deciding anything.
func testWatches(s *State) {
	observed := s.Flags & Observed
	defer func() { s.Flags, s.Node = s.Flags|observed, 0 }()
	s.Flags &^= Observed
	EachRunning(s, testOwnWatches)
}

// StartWatches has each frame begin with the watches of the current program, if it has any.
func StartWatches(s *State) {
	if s.Prog.Watches != nil {
		s.Flags |= Timed
	}
}

// EndWatches forgets the times of a guest that has stopped running, since nothing tests them now.
func EndWatches(s *State) {
	if s.Prog.Watches != nil {
		for _, w := range s.Prog.Watches {
			*w.Since.In(s) = 0
		}
		s.recountTimed()
	}
}

func testOwnWatches(s *State) {
	for _, w := range s.Prog.Watches {
		s.Node = w.Node
		switch since := w.Since.In(s); {
		case w.Within.Slot != nil && !s.Started(w.Within.Node) || !w.Test(s):
			*since = 0
		case *since <= 0 || *since-1 > s.Now:
			*since = s.Now + 1
		}
	}
}
