// Package document is the neutral form of a save: a tree of nulls, booleans,
// numbers, strings, lists and objects. A document is held as its own compact
// encoding, which a Writer appends to and a Reader walks, and which converts to
// JSON and back without loss.
package document

import (
	"encoding/binary"
	"fmt"
	"math"
)

// The limits on a document.
const (
	MaxSize  = 64 << 20 // bytes, in either form, white space aside
	MaxDepth = 4096     // lists and objects inside each other
)

var (
	errTooBig  = fmt.Errorf("it is over the limit of %d MiB", MaxSize>>20)
	errTooDeep = fmt.Errorf("it nests more than %d deep", MaxDepth)
)

// An item begins with a byte whose top three bits are a class and whose other
// five are a number. The number 31 means that the real one follows as a uvarint.
const (
	classPositive = iota << 5
	classNegative // the complement of the number
	classText     // as many bytes as the number
	classRepeat   // the text that begins that many bytes before this item
	classWord     // one of words
	classSimple   // one of the tags below

	classBits = 7 << 5
	long      = 31
)

const (
	tagNull = classSimple + iota
	tagFalse
	tagTrue
	tagFloat32
	tagFloat64
	tagList
	tagObject
	tagEnd
)

// maxRepeat is the length of the longest text that can be repeated, which keeps
// a small document from standing for a huge one.
const maxRepeat = 64

// maxWhole is the largest whole number that every JSON reader holds exactly.
const maxWhole = 1 << 53

// words take one byte each, so there can be 31. The list is part of the format.
var words = [...]string{
	"format", "version", "wits brain", "wits board", "definition", "frame", "now",
	"random", "pauses", "root", "kind", "id", "shape", "status", "running", "waiting", "suspended",
	"slots", "children", "variables", "queue", "held", "name", "value", "scope", "private", "by", "on",
}

var wordNumbers = func() map[string]uint64 {
	numbers := map[string]uint64{}
	for i, w := range words {
		numbers[w] = uint64(i)
	}
	return numbers
}()

// Document is a well-formed encoding of one item.
type Document []byte

// recentTexts is how many texts a Writer remembers, to repeat them.
const recentTexts = 128

// Writer builds a document. The zero Writer is ready to use. In an object, each
// value follows a call of Text or Name with its key.
type Writer struct {
	data           []byte
	depth, deepest int
	recent         [recentTexts]int32 // where texts were last written, plus one, by hash
}

// Reset empties the writer and keeps its memory.
func (w *Writer) Reset() {
	w.data, w.depth, w.deepest = w.data[:0], 0, 0
	clear(w.recent[:])
}

// Err reports whether what has been written is past a limit.
func (w *Writer) Err() error {
	switch {
	case len(w.data) > MaxSize:
		return errTooBig
	case w.deepest > MaxDepth:
		return errTooDeep
	}
	return nil
}

// Document returns a copy of what has been written.
func (w *Writer) Document() (Document, error) {
	if err := w.Err(); err != nil {
		return nil, err
	}
	return append(Document(nil), w.data...), nil
}

func (w *Writer) head(class byte, n uint64) {
	if n < long {
		w.data = append(w.data, class|byte(n))
		return
	}
	w.data = binary.AppendUvarint(append(w.data, class|long), n)
}

// Null writes a null.
func (w *Writer) Null() { w.data = append(w.data, tagNull) }

// Bool writes a boolean.
func (w *Writer) Bool(b bool) {
	if b {
		w.data = append(w.data, tagTrue)
	} else {
		w.data = append(w.data, tagFalse)
	}
}

// Uint writes a number.
func (w *Writer) Uint(n uint64) { w.head(classPositive, n) }

// Int writes a number.
func (w *Writer) Int(n int64) {
	if n < 0 {
		w.head(classNegative, uint64(^n))
	} else {
		w.head(classPositive, uint64(n))
	}
}

// Float writes a number, in the shortest form that holds it exactly. Every NaN
// is written alike.
func (w *Writer) Float(f float64) {
	switch {
	case math.IsNaN(f):
		w.data = binary.LittleEndian.AppendUint32(append(w.data, tagFloat32), 0x7fc00000)
	case f == math.Trunc(f) && math.Abs(f) <= maxWhole && !negativeZero(f):
		w.Int(int64(f))
	case math.IsInf(f, 0) || math.Abs(f) <= math.MaxFloat32 && float64(float32(f)) == f:
		w.data = binary.LittleEndian.AppendUint32(append(w.data, tagFloat32), math.Float32bits(float32(f)))
	default:
		w.data = binary.LittleEndian.AppendUint64(append(w.data, tagFloat64), math.Float64bits(f))
	}
}

func negativeZero(f float64) bool { return f == 0 && math.Signbit(f) }

// Name is a text that has been prepared for writing many times.
type Name struct {
	text   string
	word   byte // the item, if the text is one of words
	recent byte // its place in [Writer.recent] plus one, if it can be repeated
}

// NameOf prepares a text.
func NameOf(s string) Name {
	name := Name{text: s}
	if n, ok := wordNumbers[s]; ok {
		name.word = classWord | byte(n)
	} else if len(s) > 2 && len(s) <= maxRepeat {
		hash := uint32(0)
		for i := range len(s) {
			hash = hash*31 + uint32(s[i])
		}
		name.recent = byte(hash%recentTexts) + 1
	}
	return name
}

// Text writes a string of any bytes, and returns w so that a key and its value
// read as one line.
func (w *Writer) Text(s string) *Writer { return w.Name(NameOf(s)) }

// Name is [Writer.Text] for one that has been prepared.
func (w *Writer) Name(name Name) *Writer {
	if name.word != 0 {
		w.data = append(w.data, name.word)
		return w
	}
	if name.recent != 0 && len(w.data) <= MaxSize {
		last := &w.recent[(name.recent-1)%recentTexts]
		if at := int(*last) - 1; at >= 0 {
			if r := (Reader{w.data, at}); string(r.Text()) == name.text {
				w.head(classRepeat, uint64(len(w.data)-at))
				return w
			}
		}
		*last = int32(len(w.data)) + 1
	}
	w.head(classText, uint64(len(name.text)))
	w.data = append(w.data, name.text...)
	return w
}

// List opens a list.
func (w *Writer) List() { w.open(tagList) }

// Object opens an object.
func (w *Writer) Object() { w.open(tagObject) }

func (w *Writer) open(tag byte) {
	w.data = append(w.data, tag)
	w.depth++
	w.deepest = max(w.deepest, w.depth)
}

// End closes the list or object that was opened last.
func (w *Writer) End() {
	w.data = append(w.data, tagEnd)
	w.depth--
}
