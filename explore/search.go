package explore

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wits/wits/internal/guide"
	"github.com/wits/wits/internal/run"
)

const (
	maxFaults = 20
	// maxMemory bounds the copies of the states that have yet to be tried.
	maxMemory = 1 << 30
	// calmEnough is how long a wait must have gone on for the rest to be skipped. To find
	// where it ends, one state is tried twice, which a short wait would not repay.
	calmEnough = 4
	// lookEvery is the number of states between looks at the context.
	lookEvery = 1 << 11
)

// search is one breadth-first pass.
type search struct {
	*stepper
	ctx   context.Context
	first key

	table table
	graph graph
	queue [][]item // by depth
	spare []*saved

	next                     []successor // of the state that was tried last
	depth, waiting, skipped  int
	superseded, mostItems    int
	looked                   int
	found                    map[finding]place
	faults                   int
	crowded, panicked, ended bool
	err                      error
}

// entry is the shortest way that is known to a state.
type entry struct {
	parent key
	depth  int32
	// node is its own in the graph, or for a state that was skipped that of the one where the wait began.
	node int32
}

// item is a state that has yet to be tried.
type item struct {
	*saved
	key  key
	node int32
	// siblings, if it came of a quiet frame, is the sum of the keys of all else that its parent led to.
	siblings key
	quiet    bool
	// calm counts the frames in a row before it that could have been skipped.
	calm uint8
	// far says that it was skipped to, so that a shorter way to it may be found before its turn.
	far bool
}

// successor is a state that another leads to.
type successor struct {
	*saved // nil if it has been reached as soon already
	key    key
	node   int32 // if it has
	quiet  bool
}

// expansion sums up what can follow a state.
type expansion struct {
	sum     key
	reached uint64
	whole   bool
}

// finding is a violation, and place is the state from which one step shows it.
type (
	finding struct {
		kind  Kind
		claim int
		name  string
	}
	place struct {
		from  key
		depth int
	}
)

func (w *world) explore(ctx context.Context) (*Result, error) {
	if slices.ContainsFunc(w.state.Prog.Slots, func(slot *run.Slot) bool { return slot.Name == "request" && w.outline.Nodes[slot.Host].Kind == "job" }) {
		return nil, errors.New("the brain has jobs, whose goroutines cannot be rolled back and forth; load it with stubs in their place")
	}
	original, start := w.newSaved(), w.newSaved()
	if err := w.save(original); err != nil {
		return nil, err
	}
	observed := w.state.Flags & run.Observed
	w.state.Flags &^= run.Observed
	detach := func() {}
	defer func() {
		w.restore(original) // first, since it mends a panic
		detach()
		w.state.Flags |= observed
	}()
	if err := w.prepareInputs(); err != nil {
		return nil, err
	}
	if w.state.Frame > 0 || w.state.Running(0) {
		w.entered = ^uint64(0)
	}
	_ = w.save(start) // as above

	c := &chooser{world: w, oneWay: w.findOneWay(), limits: map[*run.Slot]time.Duration{}}
	c.moment = Moment{guide.NewMoment(w.state, w.outline)}
	detach = guide.Attach(w.mind, w.state, c)
	st := &stepper{keyer: newKeyer(c), started: slices.Clone(w.state.Marks(0))}
	for happening := range w.happenings() {
		st.steps = append(st.steps, w.stepOf(happening))
	}
	// What tells states apart shows only as the brain runs. A pass that learns of more starts again.
	for {
		s := &search{stepper: st, ctx: ctx, table: newTable(), found: map[finding]place{}}
		c.outgrown = false
		w.restore(start)
		if s.pass(); s.err != nil || c.moment.at.Err != nil {
			return nil, errors.Join(s.err, c.moment.at.Err)
		}
		if !c.outgrown {
			if w.finished != nil {
				w.finished(s, start)
			}
			return s.result(start)
		}
	}
}

func (s *search) pass() {
	s.graph.keeps = s.reachable != nil
	s.mostItems = maxMemory / s.sizeOfSaved()
	s.first = s.key()
	s.enqueue(item{saved: s.take(), key: s.first}, entry{})
	for ; s.depth < len(s.queue); s.depth++ {
		for i := range s.queue[s.depth] {
			if s.mustStop() {
				return
			}
			s.try(s.queue[s.depth][i])
			s.queue[s.depth][i].saved = nil
		}
		s.queue[s.depth] = nil
	}
	s.depth--
}

func (w *world) sizeOfSaved() int {
	size := int(w.state.Prog.Size) + 300*(1+len(w.boards))
	for _, v := range w.values {
		size += int(v.Type().Bytes())
	}
	return size
}

func (s *search) visited() int { return len(s.graph.keys) + s.skipped }

func (s *search) mustStop() bool {
	if s.looked%lookEvery == 0 || s.cut {
		if s.ended = s.ctx.Err() != nil; s.progress != nil {
			s.progress(Progress{Visited: min(s.visited(), s.budget), Waiting: s.waiting, Budget: s.budget, Depth: s.depth})
		}
	}
	s.looked++
	return s.ended || s.visited() > s.budget || s.waiting > s.mostItems || s.outgrown || s.err != nil || s.moment.at.Err != nil
}

// take returns a copy of the present state.
func (s *search) take() *saved {
	var to *saved
	if last := len(s.spare) - 1; last >= 0 {
		to, s.spare = s.spare[last], s.spare[:last]
	} else {
		to = s.newSaved()
	}
	if err := s.save(to); err != nil {
		s.err = err
	}
	return to
}

// enqueue gives a state a node, which it returns, and a turn to be tried.
func (s *search) enqueue(it item, e entry) int32 {
	it.node = s.graph.add(it.key)
	e.node = it.node
	s.table.put(it.key, e)
	for len(s.queue) <= int(e.depth) {
		s.queue = append(s.queue, nil)
	}
	s.queue[e.depth] = append(s.queue[e.depth], it)
	s.waiting++
	return it.node
}

// try finds all that can follow a state.
func (s *search) try(it item) {
	s.waiting--
	if it.far && s.table.cellFor(it.key).node != it.node {
		s.superseded++
		s.graph.tried(it.node, 0)
		s.graph.link(it.node, s.table.cellFor(it.key).node)
		s.spare = append(s.spare, it.saved)
		return
	}
	x := s.expand(it.saved, it.key, s.depth)
	if s.spare = append(s.spare, it.saved); x.whole {
		s.graph.tried(it.node, x.reached)
	}
	onward := -1
	if it.quiet {
		onward = s.onward(x, it.siblings)
	}
	for i, n := range s.next {
		switch {
		case i == onward && it.calm == calmEnough:
		case n.saved == nil:
			s.graph.link(it.node, n.node)
		default:
			child := item{saved: n.saved, key: n.key, siblings: x.sum - n.key, quiet: n.quiet}
			if i == onward {
				child.calm = it.calm + 1
			}
			s.graph.link(it.node, s.enqueue(child, entry{parent: it.key, depth: int32(s.depth + 1)}))
		}
	}
	if onward >= 0 && it.calm == calmEnough {
		s.skip(it, s.next[onward], x.reached)
	}
}

// onward returns the successor that is all that a state has which the one before it had not, if
// that is new and comes of a quiet frame. Otherwise it returns -1.
func (s *search) onward(x expansion, siblings key) int {
	return slices.IndexFunc(s.next, func(n successor) bool { return x.whole && n.quiet && n.saved != nil && n.key == x.sum-siblings })
}

// skip goes on through the frames of a wait, for as long as all else that can happen leads where
// it did before. Each frame is run, but only the state at the deadline gets a node and a turn.
func (s *search) skip(from item, at successor, reached uint64) {
	e := entry{parent: from.key, depth: int32(s.depth + 1), node: from.node}
	for !s.mustStop() {
		x := s.expand(at.saved, at.key, int(e.depth))
		onward := s.onward(x, from.siblings)
		if x.reached != reached {
			onward = -1
		}
		for i, n := range s.next {
			if i != onward && n.saved != nil {
				s.spare = append(s.spare, n.saved)
			}
		}
		if onward < 0 {
			break
		}
		s.table.put(at.key, e)
		s.spare = append(s.spare, at.saved)
		e.parent, at = at.key, s.next[onward]
		e.depth++
		s.skipped++
	}
	s.graph.link(from.node, s.enqueue(item{saved: at.saved, key: at.key, far: true}, e))
}

// expand puts the other states that one leads to in next, and notes the violations on the way.
func (s *search) expand(from *saved, own key, depth int) (x expansion) {
	s.next = s.next[:0]
	var many map[key]bool // once next is too long to look through
	x.whole = s.eachWay(from, func(o *outcome) {
		if o.crowded {
			s.crowded = true
			return
		}
		if o.fault != nil || len(o.never) > 0 {
			s.noteViolations(o, place{own, depth})
		}
		if x.reached |= o.reached; o.lost || o.key == own || many[o.key] {
			s.panicked = s.panicked || o.lost
			return
		}
		if many == nil && slices.ContainsFunc(s.next, func(n successor) bool { return n.key == o.key }) {
			return
		}
		e := s.table.cellFor(o.key)
		n := successor{key: o.key, node: e.node, quiet: s.quiet()}
		if e.key == 0 || int(e.depth) > depth+1 {
			n.saved = s.take()
		}
		x.sum += o.key
		if s.next = append(s.next, n); len(s.next) == 64 {
			many = map[key]bool{}
			for _, n := range s.next {
				many[n.key] = true
			}
		} else if many != nil {
			many[o.key] = true
		}
	})
	return x
}

func (s *search) noteViolations(o *outcome, at place) {
	for _, f := range s.findings(o) {
		earlier, known := s.found[f]
		if known && earlier.depth <= at.depth || !known && f.kind == Fault && s.faults == maxFaults {
			continue
		}
		if s.found[f] = at; !known && f.kind == Fault {
			s.faults++
		}
	}
}

func (w *world) findings(o *outcome) (all []finding) {
	for _, i := range o.never {
		all = append(all, finding{Happens, i, w.never[i].Name})
	}
	if o.fault != nil {
		all = append(all, finding{kind: Fault, name: first(o.fault).Error()})
	}
	return all
}

// first returns the first of some errors that are joined.
func first(err error) error {
	if several, ok := err.(interface{ Unwrap() []error }); ok && len(several.Unwrap()) > 0 {
		return first(several.Unwrap()[0])
	}
	return err
}
