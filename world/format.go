package world

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
)

// The header and the limits of a save. docs/save-format.md describes the format.
const (
	magic    = "wits world\n"
	version  = 1
	maxSave  = 1 << 30
	maxParts = 100_000
)

var errTooLarge = errors.New("the save is larger than 1 GiB; split the world, or keep large data outside it")

// MarshalBinary returns the binary form, which has a checksum of its own. It is the same
// bytes on every platform, if those of custom parts are, and at most 1 GiB.
func (s Save) MarshalBinary() ([]byte, error) {
	if s.parts == nil {
		return nil, failed("MarshalBinary", errEmptySave)
	}
	out := binary.AppendUvarint([]byte(magic), version)
	for _, p := range s.parts {
		for _, field := range [...][]byte{[]byte(p.name), []byte(p.kind), p.data} {
			if len(field) > maxSave-len(out)-binary.MaxVarintLen32-crc32.Size {
				return nil, failed("MarshalBinary", errTooLarge)
			}
			out = append(binary.AppendUvarint(out, uint64(len(field))), field...)
		}
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)), nil
}

// UnmarshalBinary reads the binary form. Data that is cut short, damaged, too large or
// from a newer version is an error, and leaves s as it was.
func (s *Save) UnmarshalBinary(data []byte) error {
	parts, err := decode(data)
	if err != nil {
		return fmt.Errorf("world: cannot read the save: %w", err)
	}
	s.parts = parts
	return nil
}

func decode(data []byte) (parts []savedPart, err error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case len(data) > maxSave:
		return nil, errTooLarge
	case !ok:
		return nil, errors.New("it is not a world's save in binary; read JSON with json.Unmarshal, " +
			"and the save of one brain, board or crowd with that package's Save")
	}
	v, size := binary.Uvarint(rest)
	if v > version {
		return nil, fmt.Errorf("the save has version %d, and this release reads up to %d; upgrade wits", v, version)
	}
	end := len(data) - crc32.Size
	if v == 0 || end <= len(magic)+size || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, errors.New("the save is cut short or damaged; use another copy")
	}
	named := map[string]bool{}
	for rest = bytes.Clone(data[len(magic)+size : end]); len(rest) > 0; {
		var fields [3][]byte
		for i := range fields {
			n, size := binary.Uvarint(rest)
			if size <= 0 || n > uint64(len(rest)-size) {
				return nil, fmt.Errorf("the save is not sound at byte %d: a part is longer than the rest; use another copy", end-len(rest))
			}
			fields[i], rest = rest[size:size+int(n)], rest[size+int(n):]
		}
		p := savedPart{string(fields[0]), kind(fields[1]), fields[2]}
		switch {
		case named[p.name]:
			return nil, fmt.Errorf("the save is not sound: two parts are called %.100q; use another copy", p.name)
		case len(parts) == maxParts:
			return nil, fmt.Errorf("the save is not sound: it has more than %d parts; use another copy", maxParts)
		}
		named[p.name], parts = true, append(parts, p)
	}
	return parts, nil
}

// MarshalJSON returns the binary form as a string in base64, or null for the zero
// Save, so that a Save can be a field of the game's own JSON.
func (s Save) MarshalJSON() ([]byte, error) {
	if s.parts == nil {
		return []byte("null"), nil
	}
	data, err := s.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// UnmarshalJSON reads what MarshalJSON wrote. An error leaves s as it was, and so does null.
func (s *Save) UnmarshalJSON(text []byte) error {
	var data []byte
	if err := json.Unmarshal(text, &data); err != nil {
		return fmt.Errorf("world: cannot read the save: %w; pass the string that Save.MarshalJSON wrote", err)
	}
	if data == nil {
		return nil
	}
	return s.UnmarshalBinary(data)
}
