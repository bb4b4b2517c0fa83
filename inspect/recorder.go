package inspect

import (
	"slices"
	"sync"

	"github.com/wits/wits/brain"
)

const (
	defaultFrames = 3600
	// A ring holds at most spareRecords, plus recordsPerFrame for each frame.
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
	base    *state // before the first page
	shared  bool   // a recording has base, so it must be copied to be changed
	pages   []*page
	size    int64 // the entries in pages
	open    page
	inFrame bool
}

// NewRecorder returns a recorder that keeps so many frames, or 3,600 if that is
// not positive. It keeps fewer if they average more than 256 records each.
func NewRecorder(frames int) *Recorder {
	return &Recorder{frames: int64(min(max(0, frames), 1<<30))}
}

// Observe adds a record.
func (r *Recorder) Observe(rec brain.Record) {
	if !sound(&rec) {
		return
	}
	upgradePlan(&rec)
	r.mu.Lock()
	defer r.mu.Unlock()
	// A machine that is only sent events has no frames to divide its records.
	long := rec.Kind == brain.Sent && !r.inFrame && len(r.open.entries) >= recordsPerFrame
	if len(r.open.entries) > 0 && (long || !r.open.takes(&rec)) {
		r.seal()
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
			r.seal()
		}
	}
}

// Recording returns the frames that the recorder has now. It does not change
// afterwards, and it leaves out an Update that is still in progress. One that
// panicked counts as in progress until the brain is next updated or restored.
func (r *Recorder) Recording() *Recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	pages := append(make([]*page, 0, len(r.pages)+1), r.pages...)
	if len(r.open.entries) > 0 && !r.inFrame {
		pages = append(pages, r.copyOfOpen())
	}
	r.shared = true
	return &Recording{pages: pages, base: r.base}
}

func (r *Recorder) copyOfOpen() *page {
	p := r.open
	// Most frames of a long action are alike, and can share their entries.
	if n := len(r.pages); n > 0 && slices.EqualFunc(r.pages[n-1].entries, p.entries, entry.same) {
		p.entries = r.pages[n-1].entries
	} else {
		p.entries = slices.Clone(p.entries)
	}
	return &p
}

func (r *Recorder) seal() {
	p := r.copyOfOpen()
	r.pages, r.size = append(r.pages, p), r.size+int64(len(p.entries))
	r.open = page{serial: p.serial + int64(len(p.entries)), entries: r.open.entries[:0]}

	frames, records := r.frames, r.records
	if frames == 0 {
		frames = defaultFrames
	}
	if records == 0 {
		records = frames*recordsPerFrame + spareRecords
	}
	for len(r.pages) > 1 && (p.frame-r.pages[0].frame >= frames || r.size > records) {
		r.drop()
	}
}

// dropAll makes everything so far a mere cause of what follows.
func (r *Recorder) dropAll() {
	if len(r.open.entries) > 0 {
		r.seal()
	}
	for len(r.pages) > 0 {
		r.drop()
	}
}

// drop folds the oldest page into the base.
func (r *Recorder) drop() {
	if r.shared || r.base == nil {
		r.base, r.shared = r.base.clone(), false
	}
	r.base.apply(r.pages[0])
	r.size -= int64(len(r.pages[0].entries))
	r.pages[0], r.pages = nil, r.pages[1:]
}

// rewind forgets the frames after one.
func (r *Recorder) rewind(frame int64) {
	for n := len(r.pages) - 1; n >= 0 && r.pages[n].frame > frame; n-- {
		r.size -= int64(len(r.pages[n].entries))
		r.pages[n], r.pages = nil, r.pages[:n]
	}
	if r.base != nil && r.base.frame > frame {
		r.base = nil
	}
}

// undo forgets all but the first so many of the records that came after the end
// of the last frame, such as those of events sent since a snapshot.
func (r *Recorder) undo(frame int64, left int) {
	first := len(r.pages)
	for first > 0 && r.pages[first-1].frame == frame && !r.pages[first-1].endsFrame() {
		first--
	}
	kept := r.pages[:first]
	for _, p := range r.pages[first:] {
		n := min(left, len(p.entries))
		left -= n
		r.size -= int64(len(p.entries) - n)
		if n < len(p.entries) {
			part := *p // a recording may share the page
			part.entries = p.entries[:n]
			p = &part
		}
		if n > 0 {
			kept = append(kept, p)
		}
	}
	clear(r.pages[len(kept):])
	r.pages = kept
}
