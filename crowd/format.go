package crowd

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"time"
)

// The header and the limit of a save. docs/save-format.md describes the format.
const (
	magic   = "wits crowd\n"
	version = 1
	maxSave = 1 << 30
)

// usualSeat is how many bytes most seats take, apart from their brains.
const usualSeat = 12

var errTooLarge = errors.New("the save is larger than 1 GiB; split the crowd, or keep large data outside the brains")

// file is a save whose brains and events' values are still encoded.
type file struct {
	frame  uint64
	seats  []fileSeat
	queue  []Handle
	events []fileEvent
}

type fileSeat struct {
	generation uint32
	schedule   schedule // zero if the seat is free
	brain      []byte
}

type fileEvent struct {
	to    Handle
	name  string
	value []byte // empty for none
}

func (f *file) encode() ([]byte, error) {
	size := 0
	for i := range f.seats {
		size += len(f.seats[i].brain) + usualSeat
	}
	out := append(make([]byte, 0, min(size, maxSave)+len(magic)+4*len(f.queue)+64), magic...)
	numbers := func(all ...uint64) {
		for _, n := range all {
			out = binary.AppendUvarint(out, n)
		}
	}
	blob := func(b []byte) {
		numbers(uint64(len(b)))
		out = append(out, b...)
	}
	numbers(version, f.frame, uint64(len(f.seats)))
	for _, s := range f.seats {
		if numbers(uint64(s.generation), uint64(s.schedule.interval)); s.schedule.interval > 0 {
			numbers(uint64(s.schedule.phase), uint64(s.schedule.skipped), uint64(s.schedule.owed))
			blob(s.brain)
		}
	}
	numbers(uint64(len(f.queue)))
	for _, h := range f.queue {
		numbers(uint64(f.seats[h.Index()].schedule.idle)*maxMembers + uint64(h.Index()))
	}
	numbers(uint64(len(f.events)))
	for _, l := range f.events {
		numbers(uint64(l.to))
		blob([]byte(l.name))
		blob(l.value)
	}
	if len(out)+crc32.Size > maxSave {
		return nil, errTooLarge
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)), nil
}

// reader reads a save. After its first error, everything reads as zero.
type reader struct {
	data []byte
	at   int
	err  error
}

func (r *reader) fail(at int, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("the save is not sound at byte %d: %s; use another copy", at, fmt.Sprintf(format, args...))
	}
}

func (r *reader) number(what string, least, most uint64) uint64 {
	n, size := binary.Uvarint(r.data[r.at:])
	if size <= 0 {
		r.fail(r.at, "%s is missing", what)
	} else if n < least || n > most {
		r.fail(r.at, "%s is %d, not from %d to %d", what, n, least, most)
	}
	if r.err != nil {
		return 0
	}
	r.at += size
	return n
}

// count reads the length of a list whose items each take at least so many bytes.
func (r *reader) count(what string, each, most int) int {
	n := r.number(what, 0, uint64(most))
	if n > uint64((len(r.data)-r.at)/each) {
		r.fail(r.at, "%s is %d, which is more than the rest can hold", what, n)
		return 0
	}
	return int(n)
}

func (r *reader) blob(what string) []byte {
	n := r.count(what, 1, maxSave)
	r.at += n
	return r.data[r.at-n : r.at]
}

// decode checks a save. What it returns does not refer to data.
func decode(data []byte) (*file, error) {
	switch {
	case len(data) > maxSave:
		return nil, errTooLarge
	case !bytes.HasPrefix(data, []byte(magic)):
		return nil, errors.New("it is not a save of a crowd; pass what Save.MarshalBinary returned")
	}
	r := reader{data: data, at: len(magic)}
	if v := r.number("the version", 1, math.MaxUint64); v > version {
		return nil, fmt.Errorf("the save has version %d, and this release reads up to %d; upgrade wits", v, version)
	}
	end := len(data) - crc32.Size
	if end < r.at || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, errors.New("the save is cut short or damaged; use another copy")
	}
	r.data = bytes.Clone(data[:end])

	f := &file{frame: r.number("the frame", 0, math.MaxUint64)}
	f.seats = r.seats()
	f.queue = r.queue(f.seats)
	f.events = r.events()
	if r.at != end {
		r.fail(r.at, "there is more after the events")
	}
	return f, r.err
}

func (r *reader) seats() (seats []fileSeat) {
	n := r.count("the number of seats", 2, maxMembers)
	seats = make([]fileSeat, 0, min(n, len(r.data)/64)) // a false count then costs no more than the data has
	for ; n > 0 && r.err == nil; n-- {
		s := fileSeat{generation: uint32(r.number("a generation", 1, math.MaxUint32))}
		if interval := r.number("an interval", 0, maxInterval); interval > 0 {
			s.schedule = schedule{
				interval: uint16(interval),
				phase:    uint16(r.number("a phase", 0, interval-1)),
				skipped:  uint16(r.number("a count of skipped frames", 0, maxInterval-1)),
				owed:     time.Duration(r.number("a skipped time", 0, math.MaxInt64)),
			}
			s.brain = r.blob("the length of a brain")
		}
		seats = append(seats, s)
	}
	return seats
}

func (r *reader) queue(seats []fileSeat) (queue []Handle) {
	queued := make([]bool, len(seats))
	for n := r.count("the length of the queue", 1, len(seats)); n > 0 && r.err == nil; n-- {
		at := r.at
		place := r.number("a place in the queue", 0, leavesAfter*maxMembers-1)
		index := int(place % maxMembers)
		if index >= len(seats) || queued[index] || seats[index].schedule.interval == 0 {
			r.fail(at, "seat %d is in the queue, but is free or there already", index)
			break
		}
		seats[index].schedule.idle = uint16(place / maxMembers)
		queued[index], queue = true, append(queue, makeHandle(index, seats[index].generation))
	}
	return queue
}

func (r *reader) events() (letters []fileEvent) {
	for n := r.count("the number of events", 4, maxWaiting); n > 0 && r.err == nil; n-- {
		l := fileEvent{to: Handle(r.number("a handle", 0, math.MaxUint64))}
		if l.name = string(r.blob("the length of a name")); l.name == "" {
			r.fail(r.at, "an event has no name")
		}
		l.value = r.blob("the length of a value")
		letters = append(letters, l)
	}
	return letters
}
