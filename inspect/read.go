package inspect

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/wits/wits/brain"
)

const (
	maxLine = 64 << 20
	// maxRead is how many records Read keeps: hours of a boss's fight.
	maxRead = 10_000_000
)

var errNotRecording = errors.New("this is not a wits recording; make one with inspect.NewWriter")

// Read reads a recording from a [Writer] or [Recording.Write]. A file that stops
// in the middle of a line is read up to there, and is [Recording.Truncated]. Any
// other damage is an error that gives the line.
//
// Of a file with more than ten million records, the last frames are kept. The
// variables of its outlines have no Type.
func Read(from io.Reader) (*Recording, error) {
	in := bufio.NewReader(from)
	if start, _ := in.Peek(2); string(start) == "\xff\xfe" || string(start) == "\xfe\xff" {
		return nil, errors.New("inspect: the recording has been converted to UTF-16; save it as UTF-8")
	}
	r := reader{recorder: &Recorder{frames: math.MaxInt64, records: maxRead}}
	var text []byte
	for n := 1; ; n++ {
		var err error
		text, err = readLine(in, text[:0])
		last := errors.Is(err, io.EOF)
		// A file system can fill the end of a file with zeros after a power cut.
		text = bytes.Trim(bytes.TrimPrefix(text, []byte("\ufeff")), " \t\r\n\x00\x1a")
		// A decompressor says so when its input was cut.
		cut := r.version > 0 && (errors.Is(err, io.ErrUnexpectedEOF) || last && len(text) > 0 && !json.Valid(text))
		if cut || last && len(text) == 0 && r.version > 0 {
			return r.finish(cut), nil
		}
		if err == nil || last {
			err = r.parseLine(text)
		}
		if err == nil && last && r.version == 0 {
			err = errNotRecording
		}
		if err != nil {
			return nil, fmt.Errorf("inspect: line %d: %w", n, err)
		}
		if last {
			return r.finish(false), nil
		}
	}
}

func readLine(in *bufio.Reader, text []byte) ([]byte, error) {
	for {
		part, err := in.ReadSlice('\n')
		if text = append(text, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return text, err
		}
		if len(text) > maxLine {
			return nil, fmt.Errorf("it is longer than %d MiB, so %w", maxLine>>20, errNotRecording)
		}
	}
}

type reader struct {
	recorder *Recorder
	version  int // zero until the header has been read
	outline  *brain.Outline
	records  []brain.Record // those of the last line that had any
}

func (r *reader) finish(truncated bool) *Recording {
	r.recorder.inFrame = false // a frame that a panic cut short is worth seeing
	recording := r.recorder.Recording()
	recording.truncated = truncated
	recording.addKeyframes()
	return recording
}

func (r *reader) parseLine(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	var l line
	if r.version == 0 {
		switch err := json.Unmarshal(text, &l); {
		case err != nil && string(text) == "{":
			return fmt.Errorf("a recording has one JSON value to a line, so this was reformatted, or %w", errNotRecording)
		case err != nil && bytes.Contains(text, []byte(formatName)):
			return fmt.Errorf("the header has been altered (%w); it must be on a line of its own, as a Writer writes it", err)
		case err != nil || l.Format != formatName || l.Version < 1:
			return errNotRecording
		case l.Version > formatVersion:
			return fmt.Errorf("the recording is of version %d, and this program reads up to %d; use a newer wits", l.Version, formatVersion)
		}
		r.version = l.Version
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&l)
	if err == nil && decoder.InputOffset() < int64(len(text)) {
		err = errors.New("there is more after its JSON value")
	}
	if err == nil {
		err = r.applyLine(&l)
	}
	if err != nil {
		return fmt.Errorf("%w; the file is damaged, so cut it before this line to read the rest", err)
	}
	return nil
}

func (r *reader) applyLine(l *line) (err error) {
	if r.version == 1 {
		l.upgrade()
	}
	switch {
	case l.Format != "":
		return errors.New("a second recording starts here")
	case l.Begin:
		r.recorder.foldAll()
		return nil
	case l.Outline != nil:
		r.records = nil
		r.outline, err = l.Outline.decode()
		return err
	case l.Frame == nil || *l.Frame < 0 || l.Time < 0:
		return errors.New("it has neither an outline nor a frame and time from zero up")
	case r.outline == nil:
		return errors.New("there are records before any outline")
	case len(l.Records) > maxEntries:
		return fmt.Errorf("it has more than %d records", maxEntries)
	}
	if !l.Again {
		r.records = r.records[:0]
		for i := range l.Records {
			record, err := l.Records[i].decode(r.outline)
			if err != nil {
				return err
			}
			// Each of these starts a batch, and a line of thousands would take hours to follow.
			if i > 0 && (record.Kind == brain.Synced || record.Kind == brain.FrameStarted || r.records[i-1].Kind == brain.FrameEnded) {
				return fmt.Errorf("record %d, %q, belongs at the start of a line", i+1, record.Kind)
			}
			r.records = append(r.records, record)
		}
	}
	if len(r.records) == 0 {
		return errors.New("it has no records, and none to repeat")
	}
	for _, record := range r.records {
		record.Frame, record.Time = *l.Frame, time.Duration(l.Time)
		r.recorder.Observe(record)
	}
	return nil
}
