package inspect

import (
	"slices"
	"sync"

	"github.com/wits/wits/brain"
)

const (
	defaultFrames = 3600
	// A recorder holds at most spareRecords, plus recordsPerFrame for each frame.
	recordsPerFrame = 256
	spareRecords    = 2 * maxEntries
)

// Recorder is an observer that keeps one brain's last frames in memory. What
// explains the present, such as the transition that entered a state, is kept
// even when its frame has been dropped.
//
// When the brain is rolled back, the frames that were undone are forgotten. Any
// goroutine may call Recording while the brain runs. The zero Recorder keeps
// 3,600 frames.
type Recorder struct {
	frames, records int64 // the limits, or zero

	mu      sync.Mutex
	base    *state // the state before the first batch, into which dropped batches are folded
	shared  bool   // a recording has base, so it must be copied to be changed
	batches []*batch
	size    int64 // the entries in batches
	open    batch // the one being filled
	inFrame bool
}

// NewRecorder returns a recorder that keeps so many frames, or 3,600 if that is
// not positive. It keeps fewer if they average more than 256 records each.
func NewRecorder(frames int) *Recorder {
	return &Recorder{frames: int64(min(max(0, frames), 1<<30))}
}

// Observe adds a record.
func (r *Recorder) Observe(rec brain.Record) {
	if !validRecord(&rec) {
		return
	}
	upgradePlan(&rec)
	r.mu.Lock()
	defer r.mu.Unlock()
	// A machine that is only sent events has no frames to divide its records.
	long := rec.Kind == brain.Sent && !r.inFrame && len(r.open.entries) >= recordsPerFrame
	if len(r.open.entries) > 0 && (long || !r.open.accepts(&rec)) {
		r.closeBatch()
	}
	if len(r.open.entries) == 0 {
		r.rewind(rec.Frame)
	}
	if kept, ok := rec.Restored(); ok {
		r.undo(rec.Frame, kept)
	}
	r.open.add(&rec)
	switch rec.Kind {
	case brain.FrameStarted:
		r.inFrame = true
	case brain.Synced, brain.FrameEnded:
		if r.inFrame = false; rec.Kind == brain.FrameEnded {
			r.closeBatch()
		}
	}
}

// Recording returns the frames that the recorder has now. It does not change
// afterwards, and it leaves out an Update that is still in progress. One that
// panicked counts as in progress until the brain is next updated or restored.
func (r *Recorder) Recording() *Recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	batches := append(make([]*batch, 0, len(r.batches)+1), r.batches...)
	if len(r.open.entries) > 0 && !r.inFrame {
		batches = append(batches, r.copyOfOpen())
	}
	r.shared = true
	return &Recording{batches: batches, base: r.base}
}

func (r *Recorder) copyOfOpen() *batch {
	b := r.open
	// Most frames of a long action are alike, and can share their entries.
	if n := len(r.batches); n > 0 && slices.EqualFunc(r.batches[n-1].entries, b.entries, entry.same) {
		b.entries = r.batches[n-1].entries
	} else {
		b.entries = slices.Clone(b.entries)
	}
	return &b
}

func (r *Recorder) closeBatch() {
	b := r.copyOfOpen()
	r.batches, r.size = append(r.batches, b), r.size+int64(len(b.entries))
	r.open = batch{serial: b.serial + int64(len(b.entries)), entries: r.open.entries[:0]}

	frames, records := r.frames, r.records
	if frames == 0 {
		frames = defaultFrames
	}
	if records == 0 {
		records = frames*recordsPerFrame + spareRecords
	}
	for len(r.batches) > 1 && (b.frame-r.batches[0].frame >= frames || r.size > records) {
		r.foldOldest()
	}
}

// foldAll drops every batch so far, keeping only what explains later frames.
func (r *Recorder) foldAll() {
	if len(r.open.entries) > 0 {
		r.closeBatch()
	}
	for len(r.batches) > 0 {
		r.foldOldest()
	}
}

// foldOldest applies the oldest batch to the base state, and drops it.
func (r *Recorder) foldOldest() {
	if r.shared || r.base == nil {
		r.base, r.shared = r.base.clone(), false
	}
	r.base.apply(r.batches[0])
	r.size -= int64(len(r.batches[0].entries))
	r.batches[0], r.batches = nil, r.batches[1:]
}

// rewind forgets the frames after one.
func (r *Recorder) rewind(frame int64) {
	for n := len(r.batches) - 1; n >= 0 && r.batches[n].frame > frame; n-- {
		r.size -= int64(len(r.batches[n].entries))
		r.batches[n], r.batches = nil, r.batches[:n]
	}
	if r.base != nil && r.base.frame > frame {
		r.base = nil
	}
}

// undo forgets all but the first so many of the records that came after the end
// of the last frame, such as those of events sent since a snapshot.
func (r *Recorder) undo(frame int64, left int) {
	first := len(r.batches)
	for first > 0 && r.batches[first-1].frame == frame && !r.batches[first-1].endsFrame() {
		first--
	}
	kept := r.batches[:first]
	for _, b := range r.batches[first:] {
		n := min(left, len(b.entries))
		left -= n
		r.size -= int64(len(b.entries) - n)
		if n < len(b.entries) {
			part := *b // a recording may share the batch
			part.entries = b.entries[:n]
			b = &part
		}
		if n > 0 {
			kept = append(kept, b)
		}
	}
	clear(r.batches[len(kept):])
	r.batches = kept
}
