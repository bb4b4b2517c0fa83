package document

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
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
		n, size = uvarint(r.data, r.at)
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
	if start := r.at; r.data[start] < classText {
		class, n := r.head()
		i := int64(n)
		if class == classNegative {
			i = ^i
		}
		if n <= math.MaxInt64 && low <= i && i <= high {
			return i, nil
		}
		r.at = start
	}
	return 0, r.Unexpected(fmt.Sprintf("a whole number from %d to %d", low, high))
}

// Uint reads a whole number in [0, high].
func (r *Reader) Uint(high uint64) (uint64, error) {
	if start := r.at; r.data[start] < classNegative {
		if _, n := r.head(); n <= high {
			return n, nil
		}
		r.at = start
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
	if n := int(r.data[start]) - classWord; uint(n) < uint(len(words)) {
		r.at++
		return wordBytes[n]
	}
	class, n := r.head()
	if class == classRepeat {
		earlier := Reader{r.data, start - int(n)}
		return earlier.Text()
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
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
	data, at := r.data, r.at
	start := Reader{data, at}
	for depth := 0; ; {
		tag := data[at]
		at += int(sizes[tag])
		switch {
		case sizes[tag] == 0:
			n, size := uvarint(data, at+1)
			if at += 1 + size; tag&classBits == classText {
				at += int(n)
			}
		case tag == tagList, tag == tagObject:
			depth++
		case tag == tagEnd:
			depth--
		}
		if depth == 0 {
			r.at = at
			return start
		}
	}
}

// sizes has the length of the item that each byte begins, not counting what is in a list
// or an object. It is zero if a long number follows.
var sizes = func() (sizes [256]uint8) {
	for tag := range sizes {
		switch n := uint8(tag & long); {
		case n == long:
		case tag&classBits == classText:
			sizes[tag] = 1 + n
		default:
			sizes[tag] = 1
		}
	}
	sizes[tagFloat32], sizes[tagFloat64] = 5, 9
	return sizes
}()

// uvarint is binary.Uvarint(data[at:]). It takes up to eight bytes at once, since much of
// a save is identities and times.
func uvarint(data []byte, at int) (n uint64, size int) {
	if len(data)-at >= 8 {
		const more = 0x8080808080808080
		n = binary.LittleEndian.Uint64(data[at:])
		if last := ^n & more; last != 0 {
			n &= (last ^ (last - 1)) &^ more
			n = n&0x007f007f007f007f | n&0x7f007f007f007f00>>1
			n = n&0x00003fff00003fff | n&0x3fff00003fff0000>>2
			return n&0x000000000fffffff | n&0x0fffffff00000000>>4, bits.TrailingZeros64(last)/8 + 1
		}
	}
	return binary.Uvarint(data[at:])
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
