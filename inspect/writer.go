package inspect

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/wits/wits/brain"
)

// Writer is an observer that writes what one brain does as a file for [Read].
// Each Update and each event is written as it ends, on the brain's goroutine, so
// a crash loses only the one in progress. To write less often, give it a
// [bufio.Writer]. Make one with [NewWriter].
type Writer struct {
	out     *json.Encoder
	err     error
	outline *brain.Outline // the last that was written
	open    page
	last    []entry
	inFrame bool
}

// NewWriter starts a recording on w.
func NewWriter(w io.Writer) *Writer {
	writer := &Writer{out: json.NewEncoder(w)}
	writer.out.SetEscapeHTML(false)
	writer.write(&line{Format: formatName, Version: formatVersion})
	return writer
}

// Observe adds a record. After an error it does nothing, and Flush reports that.
func (w *Writer) Observe(r brain.Record) {
	if w.err != nil || !sound(&r) {
		return
	}
	if !w.open.takes(&r) {
		w.writePage()
	}
	w.open.add(&r)
	switch r.Kind {
	case brain.Synced, brain.FrameStarted:
		w.inFrame = r.Kind == brain.FrameStarted
	case brain.FrameEnded:
		w.inFrame = false
		w.writePage()
	case brain.Taken, brain.Dropped:
		if !w.inFrame {
			w.writePage()
		}
	}
}

// Flush writes the records that are waiting, and returns the first error that
// the writer has met. Defer it, and the frame of a panic is kept too.
func (w *Writer) Flush() error {
	w.writePage()
	return w.err
}

func (w *Writer) writePage() {
	p := &w.open
	if len(p.entries) == 0 {
		return
	}
	if p.outline != w.outline {
		w.outline, w.last = p.outline, w.last[:0]
		w.write(&line{Outline: encodeOutline(p.outline)})
	}
	l := line{Frame: &p.frame, Time: int64(p.time), Again: slices.EqualFunc(p.entries, w.last, entry.same)}
	if !l.Again {
		for i := range p.entries {
			l.Records = append(l.Records, p.entries[i].encode())
		}
	}
	w.write(&l)
	p.entries, w.last = w.last[:0], p.entries
}

func (w *Writer) write(l *line) {
	if w.err != nil {
		return
	}
	if err := w.out.Encode(l); err != nil {
		w.err = fmt.Errorf("inspect: writing the recording: %w", err)
	}
}
