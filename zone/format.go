package zone

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// Every message is a magic line, a version, its fields and a CRC-32. docs/zones.md describes them.
const (
	recordMagic = "wits agent\n"
	eventsMagic = "wits events\n"
	offerMagic  = "wits offer\n"
	version     = 1
)

// record is all that is stored of an agent.
type record struct {
	heard  uint64 // it has had its events up to this place in their stream
	seed   uint64
	data   []byte // the game's
	member []byte // a crowd's save of it, or nothing if its brain is new
}

func (r record) encode() []byte {
	out := begin(recordMagic, len(r.data)+len(r.member))
	out = binary.AppendUvarint(binary.AppendUvarint(out, r.heard), r.seed)
	return seal(appendBlob(appendBlob(out, r.data), r.member))
}

// decodeRecord returns a record that refers to data.
func decodeRecord(data []byte) (record, error) {
	in := open(recordMagic, data)
	r := record{in.number(), in.number(), in.blob(), in.blob()}
	if in.more() {
		in.err = errDamaged
	}
	return r, in.err
}

// event is one whose value is encoded.
type event struct {
	name  string
	value []byte
}

// appendTo adds the event to a message that is not yet sealed.
func (e event) appendTo(out []byte) []byte { return appendBlob(appendBlob(out, e.name), e.value) }

func decodeEvents(data []byte) (events []event, err error) {
	in := open(eventsMagic, data)
	for in.more() {
		events = append(events, event{string(in.blob()), in.blob()})
	}
	if in.err != nil {
		return nil, in.err
	}
	return events, nil
}

// offerSize is at least what a write takes in an offer.
func offerSize(w *write) int {
	return len(w.id) + len(w.refusal) + len(w.data) + 3*binary.MaxVarintLen64
}

func encodeOffer(from string, writes []*write, size int) []byte {
	out := appendBlob(begin(offerMagic, len(from)+size), from)
	for _, w := range writes {
		out = appendBlob(appendBlob(binary.AppendUvarint(appendBlob(out, w.id), w.revision), w.refusal), w.data)
	}
	return seal(out)
}

// decodeOffer returns the claims that would accept an offer.
func decodeOffer(data []byte) (claims []*write, err error) {
	in := open(offerMagic, data)
	from := string(in.blob())
	for err = checkName("the sender", from); err == nil && in.more(); {
		w := &write{kind: claim, cause: HandedOff, peer: from, entry: &entry{id: string(in.blob()), revision: in.number()}}
		if w.refusal, w.data = string(in.blob()), in.blob(); w.refusal != "" {
			w.cause = Returned
		}
		claims, err = append(claims, w), checkName("an id", w.id)
	}
	if in.err != nil {
		err = in.err
	}
	return claims, err
}

func begin(magic string, size int) []byte {
	return append(append(make([]byte, 0, size+64), magic...), version)
}

func appendBlob[T string | []byte](out []byte, blob T) []byte {
	return append(binary.AppendUvarint(out, uint64(len(blob))), blob...)
}

func seal(out []byte) []byte { return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)) }

var errDamaged = errors.New("it is cut short or damaged")

// reader reads a message's fields. After its first error, everything reads as zero.
type reader struct {
	rest []byte
	err  error
}

func open(magic string, data []byte) (in reader) {
	body, ok := bytes.CutPrefix(data, []byte(magic))
	end := len(data) - crc32.Size
	switch {
	case !ok:
		in.err = errors.New("it was not written by a zone")
	case len(body) > 0 && body[0] > version:
		in.err = fmt.Errorf("it has version %d, and this release reads up to %d; upgrade wits", body[0], version)
	case len(body) <= crc32.Size || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]):
		in.err = errDamaged
	default:
		in.rest = data[len(magic)+1 : end]
	}
	return in
}

func (in *reader) more() bool { return in.err == nil && len(in.rest) > 0 }

func (in *reader) number() uint64 {
	n, size := binary.Uvarint(in.rest)
	if in.err == nil && size <= 0 {
		in.err = errDamaged
	}
	if in.err != nil {
		return 0
	}
	in.rest = in.rest[size:]
	return n
}

func (in *reader) blob() []byte {
	n := in.number()
	if n > uint64(len(in.rest)) {
		n, in.err = 0, errDamaged
	}
	blob := in.rest[:n:n]
	in.rest = in.rest[n:]
	return blob
}
