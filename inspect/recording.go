package inspect

import (
	"errors"
	"fmt"
	"sort"

	"github.com/wits/wits/brain"
)

// Recording is what one brain did over some frames. It comes from a [Recorder]
// or from [Read], never changes, and is safe for any number of goroutines. The
// zero Recording is empty.
//
// A frame is one Update, and whatever the game then did to the brain before the
// next. The first Update is frame 1.
type Recording struct {
	pages     []*page
	base      *state // before the first page, or nil
	keys      []key  // later states, in order
	truncated bool
}

// key is the state before a page, from which later ones are worked out.
type key struct {
	page  int
	state *state
}

// Frames returns the first and the last frame. If there are none, last is -1.
func (r *Recording) Frames() (first, last int64) {
	if len(r.pages) == 0 {
		return 0, -1
	}
	return r.pages[0].frame, r.pages[len(r.pages)-1].frame
}

// Truncated reports whether the file ended in the middle of a line, as after a
// crash. Everything before that line was read.
func (r *Recording) Truncated() bool { return r.truncated }

// At returns the brain as it was at the end of a frame. For a frame in which the
// brain was not observed, that is the last one in which it was.
func (r *Recording) At(frame int64) (*Moment, error) {
	first, last := r.Frames()
	switch {
	case last < first:
		return nil, errors.New("inspect: the recording is empty; pass its recorder to Brain.Observe before the frames run")
	case frame < first || frame > last:
		return nil, fmt.Errorf("inspect: frame %d is not in the recording; choose one from %d to %d", frame, first, last)
	}
	s := r.stateBefore(r.pageAfter(frame))
	return &Moment{Frame: s.frame, Time: s.time, Outline: s.outline, state: s}, nil
}

// Run is one run of a node.
type Run struct {
	Outline *brain.Outline
	Node    int
	// First and Last are the frames in which it started and ended, or the limits
	// of what was asked for. A reload ends every run, and starts those that go on.
	First, Last int64
	// Status is how it ended, or Running if no end was seen.
	Status brain.Status
}

// Runs returns the runs in a range of frames, in the order of their starts.
func (r *Recording) Runs(first, last int64) []Run {
	from, to := r.pageAfter(max(first, 0)-1), r.pageAfter(last)
	if from >= to {
		return nil
	}
	var runs []Run
	open := map[int]int{} // indexes into runs, by node
	begin := func(o *brain.Outline, node int, frame int64) {
		open[node] = len(runs)
		runs = append(runs, Run{o, node, frame, frame, brain.Running})
	}
	s := r.stateBefore(from)
	for id := range s.nodes {
		if s.nodes[id].running {
			begin(s.outline, id, r.pages[from].frame)
		}
	}
	for _, p := range r.pages[from:to] {
		var before map[int]int
		if p.entries[0].kind == brain.Synced {
			before, open = open, map[int]int{}
		}
		for i := range p.entries {
			switch e := &p.entries[i]; e.kind {
			case brain.Present, brain.Started:
				at, ok := before[int(e.node)]
				if ok && e.kind == brain.Present && runs[at].Outline == p.outline && runs[at].Last == p.frame {
					open[int(e.node)] = at
				} else {
					begin(p.outline, int(e.node), p.frame)
				}
			case brain.Ended:
				if at, ok := open[int(e.node)]; ok {
					runs[at].Last, runs[at].Status = p.frame, e.status
					delete(open, int(e.node))
				}
			}
		}
		for _, at := range open {
			runs[at].Last = p.frame
		}
	}
	return runs
}

// pageAfter returns the index of the first page of a later frame.
func (r *Recording) pageAfter(frame int64) int {
	return sort.Search(len(r.pages), func(i int) bool { return r.pages[i].frame > frame })
}

func (r *Recording) stateBefore(page int) *state {
	k := key{0, r.base}
	if n := sort.Search(len(r.keys), func(i int) bool { return r.keys[i].page > page }); n > 0 {
		k = r.keys[n-1]
	}
	s := k.state.clone()
	for _, p := range r.pages[k.page:page] {
		s.apply(p)
	}
	return s
}

// index adds keys, so that a frame late in a long recording is quick to find.
func (r *Recording) index() {
	s, since := r.base.clone(), 0
	for i, p := range r.pages {
		if since > 50_000+64*len(s.nodes) {
			r.keys, since = append(r.keys, key{i, s.clone()}), 0
		}
		s.apply(p)
		since += len(p.entries)
	}
}
