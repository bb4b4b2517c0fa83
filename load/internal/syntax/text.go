package syntax

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Decode returns a file's text as composed UTF-8, with "\n" for each line
// ending, no byte-order mark and no blanks at the ends of lines.
func Decode(file string, data []byte) (string, error) {
	start := Pos{file, 1, 1}
	if len(data) > MaxBytes {
		return "", start.Errorf("the file is larger than %d MiB; split the brain", MaxBytes>>20)
	}
	has := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	var order binary.ByteOrder
	switch {
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		return "", start.Errorf("the file is UTF-32; save it as UTF-8")
	case has("\xff\xfe"), len(data) > 1 && data[0] != 0 && data[1] == 0:
		order = binary.LittleEndian
	case has("\xfe\xff"), len(data) > 1 && data[0] == 0 && data[1] != 0:
		order = binary.BigEndian
	}
	text := string(data)
	if order != nil {
		if len(data)%2 != 0 {
			return "", start.Errorf("the file is UTF-16 and ends in half a character; save it again")
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		runes := utf16.Decode(units)
		if !slices.Equal(utf16.Encode(runes), units) {
			return "", start.Errorf("the file is UTF-16 and has half a character in it; save it again")
		}
		text = string(runes)
	}
	text = strings.TrimRight(strings.TrimLeft(text, "\ufeff"), "\x1a")
	lines := strings.Split(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		column := 0
		for at, r := range line {
			column++
			if r == utf8.RuneError && !strings.HasPrefix(line[at:], "\ufffd") {
				return "", Pos{file, i + 1, column}.Errorf("the byte 0x%02X is not UTF-8, so the file is in some other encoding; save it as UTF-8", line[at])
			}
			if r < ' ' && r != '\t' {
				return "", Pos{file, i + 1, column}.Errorf("there is a control character, %U; remove it", r)
			}
		}
		lines[i] = strings.TrimRight(line, " \t\u00a0")
	}
	return Compose(strings.Join(lines, "\n")), nil
}

// Compose returns text with each accent joined to its letter, so that names
// which look the same are the same.
func Compose(text string) string { return norm.NFC.String(text) }

// Lines turns offsets in a text into positions.
type Lines struct {
	file, text string
	starts     []int
	// The last answer, from which the next is counted if it can be: a file may be one line.
	offset int
	last   Pos
}

// NewLines indexes a text.
func NewLines(file, text string) *Lines {
	l := &Lines{file: file, text: text, starts: []int{0}}
	for i := range len(text) {
		if text[i] == '\n' {
			l.starts = append(l.starts, i+1)
		}
	}
	return l
}

// At returns the position of the byte at an offset.
func (l *Lines) At(offset int) Pos {
	offset = min(max(offset, 0), len(l.text))
	line, _ := slices.BinarySearch(l.starts, offset+1)
	if line != l.last.Line || offset < l.offset {
		l.offset, l.last = l.starts[line-1], Pos{l.file, line, 1}
	}
	l.last.Column += utf8.RuneCountInString(l.text[l.offset:offset])
	l.offset = offset
	return l.last
}
