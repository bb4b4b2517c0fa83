package document

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// Version is the version of the format that is written, and the newest read.
const Version = 1

const (
	magic      = "\x89WIT"
	headerSize = len(magic) + 1
	crcSize    = 4
)

// CheckVersion refuses a version that this package cannot read.
func CheckVersion(version uint64) error {
	switch {
	case version > Version:
		return fmt.Errorf("it has format version %d, and this program reads up to %d; load it with a newer build", version, Version)
	case version == 0:
		return errors.New("it has format version 0, which does not exist")
	}
	return nil
}

// Binary returns the document with a magic number, a version and a checksum.
func (d Document) Binary() []byte {
	data := make([]byte, 0, headerSize+len(d)+crcSize)
	data = append(append(append(data, magic...), Version), d...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// ParseBinary is the inverse of Binary. It does not keep data.
func ParseBinary(data []byte) (Document, error) {
	end := len(data) - crcSize
	switch {
	case len(data) == 0:
		return nil, errEmpty
	case end-headerSize > MaxSize:
		return nil, errTooBig
	case bytes.HasPrefix(bytes.TrimLeft(data, utf8Mark+" \t\r\n"), []byte("{")):
		return nil, errors.New("it looks like JSON; read it with UnmarshalJSON")
	case !bytes.HasPrefix([]byte(magic), data[:min(len(data), len(magic))]):
		return nil, errors.New("it does not begin as a save does; it is another kind of file, or was copied as text")
	case end <= headerSize:
		return nil, errors.New("it is cut short")
	}
	if err := CheckVersion(uint64(data[len(magic)])); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("its checksum is wrong, so it is cut short or damaged; use another copy")
	}
	c := checker{data: data[headerSize:end]}
	if !c.item(0) || c.at != len(c.data) {
		if c.tooDeep {
			return nil, errTooDeep
		}
		return nil, fmt.Errorf("it is malformed near byte %d", headerSize+c.at)
	}
	return bytes.Clone(c.data), nil
}

var errEmpty = errors.New("it is empty")

// checker decides whether bytes are well formed, which a Reader takes on trust.
type checker struct {
	data    []byte
	at      int
	tooDeep bool
}

func (c *checker) skip(n uint64) bool {
	if n > uint64(len(c.data)-c.at) {
		return false
	}
	c.at += int(n)
	return true
}

func (c *checker) head() (class byte, n uint64, ok bool) {
	if !c.skip(1) {
		return 0, 0, false
	}
	tag := c.data[c.at-1]
	if n = uint64(tag & long); n < long {
		return tag & classBits, n, true
	}
	n, size := uvarint(c.data, c.at)
	return tag & classBits, n, size > 0 && n >= long && c.skip(uint64(size))
}

func (c *checker) item(depth int) bool {
	start := c.at
	class, n, ok := c.head()
	switch {
	case !ok:
		return false
	case class == classPositive:
		return true
	case class == classNegative:
		return n <= math.MaxInt64
	case class == classText:
		return c.skip(n)
	case class == classWord:
		return n < uint64(len(words))
	case class == classRepeat:
		if n > uint64(start) {
			return false
		}
		earlier := checker{data: c.data[:start], at: start - int(n)}
		class, n, ok = earlier.head()
		return ok && class == classText && n <= maxRepeat && earlier.skip(n)
	}
	switch tag := c.data[start]; tag {
	case tagNull, tagFalse, tagTrue:
		return true
	case tagFloat32:
		return c.skip(4)
	case tagFloat64:
		return c.skip(8)
	case tagList, tagObject:
		return c.items(tag, depth+1)
	}
	return false
}

func (c *checker) items(tag byte, depth int) bool {
	if depth > MaxDepth {
		c.tooDeep = true
		return false
	}
	// In an object, a key and a value come in turn.
	for key := tag == tagObject; c.at < len(c.data); key = !key && tag == tagObject {
		switch next := c.data[c.at]; {
		case next == tagEnd && key == (tag == tagObject):
			return c.skip(1)
		case key && (next < classText || next >= classSimple):
			return false
		case whole[next] && int(sizes[next]) <= len(c.data)-c.at:
			c.at += int(sizes[next])
		case !c.item(depth):
			return false
		}
	}
	return false
}

// whole says of each byte that the item which it begins is well formed, if it is not cut short.
var whole = func() (whole [256]bool) {
	for tag, size := range sizes {
		whole[tag] = size > 0 && (tag < classRepeat || tag >= classWord && tag < classWord+len(words) || tag >= tagNull && tag < tagList)
	}
	return whole
}()
