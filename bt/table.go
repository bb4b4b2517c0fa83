package bt

import (
	"sort"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// table runs a region of plain composites without visiting them. Its steps are
// the region's leaves in order, and each knows which comes next on either result.
// Jumps only go forwards, and the last two steps stand for success and failure.
//
// Between frames at most one leaf of a region is running, and the marks are on
// the way down to it, just as plain.walk leaves them. Within a frame they are
// brought up to date only for the leaves that go through the core, since no
// other has anything to end. [run.WithAllMarks] makes up for that when one of the
// others asks its brain what is running.
type table struct {
	top   *plain
	steps []step
	end   int32 // one past the last node beneath the top, and the id of success
	// hint is the offset of the slot that holds the index of the step last left
	// running. That is not part of the brain's state, so it may be wrong.
	hint run.Offset[uint32]
}

const none = -1

type op uint8

const (
	test     op = iota // call a predicate of an agent that is a pointer
	ask                // call a predicate of the Context
	do                 // call an effect
	update             // call the Update of a leaf that has nothing else
	host               // run a leaf that the core must start or end
	displace           // abort the later branch of a guard's selector
)

type step struct {
	op              op
	starts          bool  // starting it is more than marking it
	id              int32 // the leaf's number, by which steps are in order
	onTrue, onFalse *step
	test            func(*run.Agent) bool
	ask             func(*erased.Context) bool
	do              func(*erased.Context)
	update          func(*erased.Context) brain.Status

	// marks are those on the way down to the leaf that share a word with its own,
	// and above is the ancestor at which the rest begin. The top of the region is
	// left out, and so is a leaf that the core must start.
	marks uint64
	above int32
	index uint32

	stop  int32  // the first stop of a frame that finds it running
	skip  *skip  // the last on the way down to it
	place *place // of the leaf, or of the guard that displaces

	guarded brain.Child // the child of that guard
}

// skip is a run of steps that is passed over on the way to a running leaf,
// because a composite above that resumes at a later child.
type skip struct {
	from    int32 // the id of the first
	to      *step
	earlier *skip // on the same way down
}

// place says which child of which composite a node is. It is nil for the top.
type place struct {
	host  *plain
	index int
	up    *place
}

// updater returns the Update of the region's top. The compiler inlines nothing
// into a closure whose maker it has inlined.
//
//go:noinline
func (t *table) updater() func(*erased.Context) brain.Status {
	return func(c *erased.Context) brain.Status {
		s := run.Of(c)
		hint := *t.hint.In(s)
		if s.Flags&run.Careful != 0 || len(t.steps) == 0 {
			return t.top.walk(c)
		}
		top := s.Node

		// Old is the step left running by the last frame, until this one passes it.
		// At stop there is a skip to take, or old has been passed, or the frame is over.
		var old *step
		st, stop := &t.steps[0], t.end
		if uint(hint) < uint(len(t.steps)-2) && s.Running(t.steps[hint].id) {
			old = &t.steps[hint]
			stop = old.stop
		} else if s.Next(top+1, stop) >= 0 {
			if old = t.find(s); old == nil {
				return t.top.walk(c)
			}
			stop = old.stop
		}

		for {
			for st.id < stop {
				s.Node = st.id
				var status brain.Status
				switch st.op {
				case test:
					// A loop of its own has few values to reload after each call.
					for {
						if st.test(erased.AgentOf(c)) {
							st = st.onTrue
						} else {
							st = st.onFalse
						}
						if st.op != test || st.id >= stop {
							break
						}
						s.Node = st.id
					}
					continue
				case ask:
					if st.ask(c) {
						st = st.onTrue
					} else {
						st = st.onFalse
					}
					continue
				case do:
					st.do(c)
					st = st.onTrue
					continue
				case update:
					status = st.update(c)
				case host:
					if st != old {
						st.mark(s, top)
					}
					if st.starts && st != old {
						s.Node = top
						status = c.Run(brain.Child(st.id))
					} else if status = st.update(c); status != brain.Running {
						status = brain.Status(run.Finish(s, st.id, &s.Prog.Callbacks[st.id], run.Status(status)))
					}
					if s.Flags&run.Careful != 0 {
						return handOver(c, st.place, status)
					}
					if status != brain.Running && st != old {
						if st.unmark(s, top); old != nil && s.Running(old.id) {
							old.mark(s, top)
						} else { // a guard that goes through the core may have displaced it
							old, stop = nil, t.end
						}
					}
				default:
					if t.displace(c, st, old) {
						old, stop = nil, t.end
					}
					status = brain.Success
				}

				switch status {
				case brain.Success:
					st = st.onTrue
				case brain.Running:
					if s.Node = top; st != old {
						if old != nil {
							st.mark(s, top) // for old's End to see
							old.drop(c)
						}
						st.mark(s, top)
						*t.hint.In(s) = st.index
					}
					return status
				default:
					if st = st.onFalse; status != brain.Failure {
						run.RefuseStatus(s, run.Status(status))
					}
				}
			}

			s.Node = top
			switch {
			case old == nil:
				return brain.Success + brain.Status(st.id-t.end)
			case st.id > old.id:
				old.drop(c)
				old, stop = nil, t.end
			default:
				k := old.skip
				for stop = old.id + 1; k.from != st.id; k = k.earlier {
					stop = k.from
				}
				st = k.to
			}
		}
	}
}

// find returns the running step when the hint is wrong. There is none if the
// marks stop short of a leaf, as they do when a reload has taken that away.
func (t *table) find(s *run.State) *step {
	deepest, leaves := s.Last(t.top.id+1, t.end), t.steps[:len(t.steps)-2]
	i := sort.Search(len(leaves), func(i int) bool { return s.Prog.Nodes[leaves[i].id].End > deepest })
	if i == len(leaves) || !s.Running(leaves[i].id) {
		return nil
	}
	*t.hint.In(s) = leaves[i].index
	return &leaves[i]
}

// mark sets the marks on the way down to the step.
func (st *step) mark(s *run.State, top int32) {
	*s.Word(st.id) |= st.marks
	if st.above != none {
		markUp(s, st.above, top)
	}
}

func markUp(s *run.State, id, top int32) {
	for ; id != top; id = s.Prog.Nodes[id].Parent {
		s.SetRunning(id)
	}
}

// unmark undoes mark, even for the part of the way that another step shares.
func (st *step) unmark(s *run.State, top int32) {
	*s.Word(st.id) &^= st.marks
	if st.above != none {
		unmarkUp(s, st.above, top)
	}
}

func unmarkUp(s *run.State, id, top int32) {
	for ; id != top; id = s.Prog.Nodes[id].Parent {
		s.ClearRunning(id)
	}
}

// drop aborts the step if it is running, and takes off its marks. The current
// node must be the top.
func (st *step) drop(c *erased.Context) {
	s := run.Of(c)
	if st.op == host && s.Running(st.id) {
		c.Abort(brain.Child(st.id))
	}
	st.unmark(s, s.Node)
}

// displace does what plain.displace does, and reports whether that aborted old.
func (t *table) displace(c *erased.Context, st, old *step) bool {
	s := run.Of(c)
	if s.Node = t.top.id; st.place == nil {
		t.top.displace(c)
		return false
	}
	guard, selector := st.place.host.children[st.place.index], st.place.host.id
	if old == nil || old.id < s.Prog.Nodes[guard].End || old.id >= s.Prog.Nodes[selector].End || c.Refuses(st.guarded) {
		return false
	}
	markUp(s, int32(guard), t.top.id) // for old's End to see
	old.drop(c)
	unmarkUp(s, int32(guard), t.top.id)
	return true
}

// handOver leaves the rest of the frame to the composites above a leaf that has
// just given status, because the leaf has made the brain one to be careful with.
func handOver(c *erased.Context, at *place, status brain.Status) brain.Status {
	s := run.Of(c)
	for ; ; at = at.up {
		p := at.host
		s.Node = p.id
		if status = p.walkOn(c, at.index, status); at.up == nil {
			return status
		}
		switch {
		case status == brain.Running:
		case !s.Running(p.id) || s.Suspended(p.id):
			status = brain.Running // an event has ended it or frozen it meanwhile
		default:
			// It has no End to be told how it finished.
			s.Node = at.up.host.id
			c.Abort(brain.Child(p.id))
		}
	}
}
