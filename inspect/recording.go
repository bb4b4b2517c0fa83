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
	batches   []*batch
	base      *state     // before the first batch, or nil
	keyframes []keyframe // later states, in order
	truncated bool
}

// keyframe is the state before the batch of an index, so that a later state can be
// worked out without starting from the first batch.
type keyframe struct {
	batch int
	state *state
}

// Frames returns the first and the last frame. If there are none, last is -1.
func (r *Recording) Frames() (first, last int64) {
	if len(r.batches) == 0 {
		return 0, -1
	}
	return r.batches[0].frame, r.batches[len(r.batches)-1].frame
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
	s := r.stateBefore(r.batchAfter(frame))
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
	from, to := r.batchAfter(max(first, 0)-1), r.batchAfter(last)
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
			begin(s.outline, id, r.batches[from].frame)
		}
	}
	outline := s.outline
	for _, b := range r.batches[from:to] {
		var before map[int]int
		if b.entries[0].kind == brain.Synced {
			before, open = open, map[int]int{}
		}
		if b.outline != outline && extends(b.outline, outline) {
			for _, at := range open {
				runs[at].Outline = b.outline
			}
		}
		outline = b.outline
		for i := range b.entries {
			switch e := &b.entries[i]; e.kind {
			case brain.Present, brain.Started:
				at, ok := before[int(e.node)]
				if ok && e.kind == brain.Present && runs[at].Outline == b.outline && runs[at].Last == b.frame {
					open[int(e.node)] = at
				} else {
					begin(b.outline, int(e.node), b.frame)
				}
			case brain.Ended:
				if at, ok := open[int(e.node)]; ok {
					runs[at].Last, runs[at].Status = b.frame, e.status
					delete(open, int(e.node))
				}
			}
		}
		for _, at := range open {
			runs[at].Last = b.frame
		}
	}
	return runs
}

// batchAfter returns the index of the first batch of a later frame.
func (r *Recording) batchAfter(frame int64) int {
	return sort.Search(len(r.batches), func(i int) bool { return r.batches[i].frame > frame })
}

func (r *Recording) stateBefore(batch int) *state {
	k := keyframe{0, r.base}
	if n := sort.Search(len(r.keyframes), func(i int) bool { return r.keyframes[i].batch > batch }); n > 0 {
		k = r.keyframes[n-1]
	}
	s := k.state.clone()
	for _, b := range r.batches[k.batch:batch] {
		s.apply(b)
	}
	return s
}

// addKeyframes keeps the state at intervals, so that a frame late in a long recording is quick to find.
func (r *Recording) addKeyframes() {
	s, since := r.base.clone(), 0
	for i, b := range r.batches {
		if since > 50_000+64*len(s.nodes) {
			r.keyframes, since = append(r.keyframes, keyframe{i, s.clone()}), 0
		}
		s.apply(b)
		since += len(b.entries)
	}
}
