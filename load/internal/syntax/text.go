package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

var lineEndings = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Decode returns a file's text as composed UTF-8, with "\n" for each line
// ending, no byte-order mark and no blanks at the ends of lines.
// A file is UTF-8, unless such a mark says that it is UTF-16.
func Decode(file string, data []byte) (string, error) { return DecodeAs(file, data, encoding.Nop) }

// DecodeAs is [Decode] for a file that is in some encoding if it has no byte-order mark.
func DecodeAs(file string, data []byte, unmarked encoding.Encoding) (string, error) {
	start := Pos{file, 1, 1}
	if len(data) > MaxBytes {
		return "", start.Errorf("the file is larger than %d MiB; split the brain", MaxBytes>>20)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	if err != nil {
		return "", start.Errorf("the file cannot be decoded (%w); save it as UTF-8", err)
	}
	text, isUTF8 := strings.TrimRight(strings.TrimLeft(string(decoded), "\ufeff"), "\x1a"), utf8.Valid(data)
	lines := strings.Split(lineEndings.Replace(text), "\n")
	for i, line := range lines {
		column := 0
		for at, r := range line {
			column++
			switch here := (Pos{file, i + 1, column}); {
			case r >= ' ' && r != utf8.RuneError:
			case r == utf8.RuneError && !strings.HasPrefix(line[at:], "\ufffd"):
				return "", here.Errorf("the byte 0x%02X is not UTF-8, so the file is in some other encoding; save it as UTF-8", line[at])
			case r == utf8.RuneError && !isUTF8: // which is how a decoder marks what it cannot read
				return "", here.Errorf("there is half a character here, or one that the file's encoding lacks; save it as UTF-8")
			case r == 0:
				return "", here.Errorf("there is a control character, U+0000, as in UTF-32 or in UTF-16 with no byte-order mark; remove it, or save the file as UTF-8")
			case r < ' ' && r != '\t':
				return "", here.Errorf("there is a control character, %U; remove it", r)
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
