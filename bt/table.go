package bt

import (
	"fmt"
	"sort"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// table runs a region of plain composites without visiting them. Its steps are
// the region's leaves in order, and each knows which comes next on either result.
// Jumps only go forwards, and the two places past the last step are success and
// failure.
//
// Between frames at most one leaf of a region is running, and the marks are on
// the way down to it, just as plain.walk leaves them. Within a frame they are
// brought up to date only for the leaves that go through the core, since no
// other has anything to end.
type table[A any] struct {
	top   *plain[A]
	steps []step[A]
	skips []skip
	// hint is the offset of the slot that holds the step last left running. It is
	// not part of the brain's state, so only the marks can say whether it is right.
	hint uintptr
}

const none = -1

type op uint8

const (
	test     op = iota // call a predicate
	do                 // call an effect
	update             // call the Update of a leaf that has nothing else
	host               // run the leaf through the core
	displace           // abort the later branch of a guard's selector
)

type step[A any] struct {
	op              op
	id              int32
	onTrue, onFalse int32
	test            func(A) bool
	do              func(*brain.Context[A])
	update          func(*brain.Context[A]) brain.Status

	// marks are those on the way down to the leaf that share a word with its own,
	// and above is the ancestor at which the rest begin. The top of the region is
	// left out, and so is a leaf that the core marks.
	marks uint64
	above int32
	skip  int32     // the last skip on the way down to it
	place *place[A] // of the leaf, or of the guard that displaces
}

// skip is a run of steps that is passed over on the way to a running leaf,
// because a composite above that resumes at a later child.
type skip struct {
	from, to          int32
	earlier, earliest int32 // among those on the same way down
}

// place says which child of which composite a node is. It is nil for the top.
type place[A any] struct {
	host  *plain[A]
	index int
	up    *place[A]
}

// updater returns the Update of the region's top.
func (t *table[A]) updater() func(*brain.Context[A]) brain.Status {
	return func(c *brain.Context[A]) brain.Status {
		s, steps := run.Of(c), t.steps
		if s.Flags&run.Careful != 0 || steps == nil {
			return t.top.walk(c)
		}
		top, end := s.Node, int32(len(steps))

		// old is the step left running by the last frame, until this one passes it.
		old := *(*int32)(s.At(t.hint))
		if uint32(old) >= uint32(end) || !s.Running(steps[old].id) {
			if old = none; s.Next(top+1, s.Prog.Nodes[top].End) >= 0 {
				if old = t.find(s); old == none {
					return t.top.walk(c)
				}
			}
		}
		// Steps before stop need no thought. At stop there is a skip to take, or
		// old has been passed, or the frame is over.
		pc, stop := int32(0), end
		if old != none {
			if stop = old + 1; steps[old].skip != none {
				stop = t.skips[t.skips[steps[old].skip].earliest].from
			}
		}

		for {
			for pc < stop {
				st := &steps[pc]
				s.Node = st.id
				if st.op == test {
					if st.test(c.Agent) {
						pc = st.onTrue
					} else {
						pc = st.onFalse
					}
					continue
				}

				var status brain.Status
				switch st.op {
				case do:
					st.do(c)
					pc = st.onTrue
					continue
				case update:
					status = st.update(c)
				case host:
					if s.Node = top; pc != old {
						t.mark(s, st)
					}
					if status = c.Run(brain.Child(st.id)); s.Flags&run.Careful != 0 {
						return t.handOver(c, st.place, status)
					}
					if status != brain.Running && pc != old {
						if t.unmark(s, st); old != none {
							old, stop = t.remark(s, old, stop)
						}
					}
				default:
					if t.displace(c, st, old) {
						old, stop = none, end
					}
					status = brain.Success
				}

				switch status {
				case brain.Success:
					pc = st.onTrue
				case brain.Running:
					if s.Node = top; pc != old {
						if old != none {
							t.drop(c, &steps[old])
						}
						t.mark(s, st)
						*(*int32)(s.At(t.hint)) = pc
					}
					return status
				default:
					if pc = st.onFalse; status != brain.Failure {
						c.Fault(fmt.Errorf("Update returned %v; return Running, Success or Failure", status)) //nolint:staticcheck // Update is a name
					}
				}
			}

			s.Node = top
			switch {
			case old == none:
				return brain.Success + brain.Status(pc-end)
			case pc > old:
				t.drop(c, &steps[old])
				old, stop = none, end
			default:
				pc, stop = t.skip(pc, old)
			}
		}
	}
}

// skip takes the skip from pc towards old, and returns where it lands and the
// next place to stop.
func (t *table[A]) skip(pc, old int32) (to, stop int32) {
	k, stop := &t.skips[t.steps[old].skip], old+1
	for k.from != pc {
		k, stop = &t.skips[k.earlier], k.from
	}
	return k.to, stop
}

// find returns the running step when the hint is wrong. There is none if the
// marks stop short of a leaf, as they do when a reload has taken that away.
func (t *table[A]) find(s *run.State) int32 {
	deepest := s.Last(t.top.id+1, s.Prog.Nodes[t.top.id].End)
	i := sort.Search(len(t.steps), func(i int) bool { return s.Prog.Nodes[t.steps[i].id].End > deepest })
	if i == len(t.steps) || !s.Running(t.steps[i].id) {
		return none
	}
	*(*int32)(s.At(t.hint)) = int32(i)
	return int32(i)
}

// mark sets the marks on the way down to a step.
func (t *table[A]) mark(s *run.State, st *step[A]) {
	if *s.Word(st.id) |= st.marks; st.above != none {
		markUp(s, st.above)
	}
}

func markUp(s *run.State, id int32) {
	for ; !s.Running(id); id = s.Prog.Nodes[id].Parent {
		s.SetRunning(id)
	}
}

// unmark undoes mark, even for the part of the way that another step shares.
func (t *table[A]) unmark(s *run.State, st *step[A]) {
	if *s.Word(st.id) &^= st.marks; st.above != none {
		unmarkUp(s, st.above, t.top.id)
	}
}

func unmarkUp(s *run.State, id, top int32) {
	for ; id != top; id = s.Prog.Nodes[id].Parent {
		s.ClearRunning(id)
	}
}

// remark puts back the marks of old after another step's have been taken off,
// unless that step was a guard which has displaced it.
func (t *table[A]) remark(s *run.State, old, stop int32) (int32, int32) {
	if st := &t.steps[old]; s.Running(st.id) {
		t.mark(s, st)
		return old, stop
	}
	return none, int32(len(t.steps))
}

// drop aborts a step if it is running, and takes off its marks. The current node
// must be the top.
func (t *table[A]) drop(c *brain.Context[A], st *step[A]) {
	s := run.Of(c)
	if st.op == host && s.Running(st.id) {
		c.Abort(brain.Child(st.id))
	}
	t.unmark(s, st)
}

// displace does what plain.displace does, and reports whether that aborted old.
func (t *table[A]) displace(c *brain.Context[A], st *step[A], old int32) bool {
	s := run.Of(c)
	if s.Node = t.top.id; st.place == nil {
		t.top.displace(c)
		return false
	}
	if old == none {
		return false
	}
	guard, selector := st.place.host.children[st.place.index], st.place.host.id
	if id := t.steps[old].id; id < s.Prog.Nodes[guard].End || id >= s.Prog.Nodes[selector].End {
		return false
	}
	t.drop(c, &t.steps[old])
	return true
}

// handOver leaves the rest of the frame to the composites above a leaf that has
// just given status, because the leaf has made the brain one to be careful with.
func (t *table[A]) handOver(c *brain.Context[A], at *place[A], status brain.Status) brain.Status {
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
