package document

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
)

// Kind is what an item is.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	Text
	List
	Object
)

// Reader is a place in a document. Copy it to come back to that place. Each
// method that reads an item moves past it, unless it is of the wrong kind.
type Reader struct {
	data []byte
	at   int
}

// Read returns a Reader at the document's one item.
func (d Document) Read() Reader { return Reader{data: d} }

// Kind returns the kind of the next item.
func (r *Reader) Kind() Kind {
	switch tag := r.data[r.at]; {
	case tag < classText, tag == tagFloat32, tag == tagFloat64:
		return Number
	case tag < classSimple:
		return Text
	case tag == tagFalse, tag == tagTrue:
		return Bool
	case tag == tagList:
		return List
	case tag == tagObject:
		return Object
	}
	return Null
}

func (r *Reader) head() (class byte, n uint64) {
	tag := r.data[r.at]
	r.at++
	if n = uint64(tag & long); n == long {
		var size int
		n, size = binary.Uvarint(r.data[r.at:])
		r.at += size
	}
	return tag & classBits, n
}

func (r *Reader) take(tag byte) bool {
	if r.data[r.at] != tag {
		return false
	}
	r.at++
	return true
}

// Null reads a null, and reports whether there was one.
func (r *Reader) Null() bool { return r.take(tagNull) }

// Bool reads a boolean.
func (r *Reader) Bool() (bool, error) {
	if b := r.take(tagTrue); b || r.take(tagFalse) {
		return b, nil
	}
	return false, r.Unexpected("true or false")
}

// Int reads a whole number in [low, high].
func (r *Reader) Int(low, high int64) (int64, error) {
	if next := *r; r.data[r.at] < classText {
		class, n := next.head()
		i := int64(n)
		if class == classNegative {
			i = ^i
		}
		if n <= math.MaxInt64 && low <= i && i <= high {
			*r = next
			return i, nil
		}
	}
	return 0, r.Unexpected(fmt.Sprintf("a whole number from %d to %d", low, high))
}

// Uint reads a whole number in [0, high].
func (r *Reader) Uint(high uint64) (uint64, error) {
	if next := *r; r.data[r.at] < classNegative {
		if _, n := next.head(); n <= high {
			*r = next
			return n, nil
		}
	}
	return 0, r.Unexpected(fmt.Sprintf("a whole number from 0 to %d", high))
}

// Float reads any number.
func (r *Reader) Float() (float64, error) {
	if r.Kind() != Number {
		return 0, r.Unexpected("a number")
	}
	return r.float(), nil
}

func (r *Reader) float() float64 {
	switch {
	case r.take(tagFloat32):
		r.at += 4
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(r.data[r.at-4:])))
	case r.take(tagFloat64):
		r.at += 8
		return math.Float64frombits(binary.LittleEndian.Uint64(r.data[r.at-8:]))
	}
	class, n := r.head()
	if class == classNegative {
		return float64(^int64(n))
	}
	return float64(n)
}

var wordBytes = func() (all [len(words)][]byte) {
	for i, w := range words {
		all[i] = []byte(w)
	}
	return all
}()

// Text reads a key, or an item that is known to be a string. The bytes must not
// be changed.
func (r *Reader) Text() []byte {
	start := r.at
	switch class, n := r.head(); class {
	case classWord:
		return wordBytes[n]
	case classRepeat:
		earlier := Reader{r.data, start - int(n)}
		return earlier.Text()
	default:
		r.at += int(n)
		return r.data[r.at-int(n) : r.at]
	}
}

// Bytes reads a string. The bytes must not be changed.
func (r *Reader) Bytes() ([]byte, error) {
	if r.Kind() != Text {
		return nil, r.Unexpected("a string")
	}
	return r.Text(), nil
}

// List enters a list.
func (r *Reader) List() error {
	if !r.take(tagList) {
		return r.Unexpected("a list")
	}
	return nil
}

// Object enters an object.
func (r *Reader) Object() error {
	if !r.take(tagObject) {
		return r.Unexpected("an object")
	}
	return nil
}

// More reports whether the list or object has another item. If not, it leaves it.
func (r *Reader) More() bool { return !r.take(tagEnd) }

// Skip moves past an item, and returns a Reader that is still at it.
func (r *Reader) Skip() Reader {
	start := *r
	for depth := 0; ; {
		switch r.Kind() {
		case Number:
			r.float()
		case Text:
			r.Text()
		case List, Object:
			r.at++
			depth++
		default:
			if r.take(tagEnd) {
				depth--
			} else {
				r.at++
			}
		}
		if depth == 0 {
			return start
		}
	}
}

// Unexpected returns the error for finding the next item in place of another.
func (r *Reader) Unexpected(want string) error {
	next, found := *r, ""
	switch r.Kind() {
	case List:
		found = "a list"
	case Object:
		found = "an object"
	case Text:
		found = Quote(next.Text())
	case Number:
		found, _ = next.digits()
	default:
		found = string(next.appendJSON(nil))
	}
	return fmt.Errorf("found %s, expected %s", found, want)
}

// Quote returns a text from a document in a form that is fit for a message.
func Quote(text []byte) string {
	const most = 80
	if len(text) > most {
		return strconv.Quote(string(text[:most])) + "..."
	}
	return strconv.Quote(string(text))
}
