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
	open    batch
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
	if w.err != nil || !validRecord(&r) {
		return
	}
	if !w.open.accepts(&r) {
		w.writeBatch()
	}
	w.open.add(&r)
	switch r.Kind {
	case brain.Synced, brain.FrameStarted:
		w.inFrame = r.Kind == brain.FrameStarted
	case brain.FrameEnded:
		w.inFrame = false
		w.writeBatch()
	case brain.Taken, brain.Dropped:
		if !w.inFrame {
			w.writeBatch()
		}
	}
}

// Flush writes the records that are waiting, and returns the first error that
// the writer has met. Defer it, and the frame of a panic is kept too.
func (w *Writer) Flush() error {
	w.writeBatch()
	return w.err
}

func (w *Writer) writeBatch() {
	b := &w.open
	if len(b.entries) == 0 {
		return
	}
	if b.outline != w.outline {
		w.outline, w.last = b.outline, w.last[:0]
		w.write(&line{Outline: encodeOutline(b.outline)})
	}
	l := line{Frame: &b.frame, Time: int64(b.time), Again: slices.EqualFunc(b.entries, w.last, entry.same)}
	if !l.Again {
		for i := range b.entries {
			l.Records = append(l.Records, b.entries[i].encode())
		}
	}
	w.write(&l)
	b.entries, w.last = w.last[:0], b.entries
}

func (w *Writer) write(l *line) {
	if w.err != nil {
		return
	}
	if err := w.out.Encode(l); err != nil {
		w.err = fmt.Errorf("inspect: writing the recording: %w", err)
	}
}
