package editor

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var lineEnding = regexp.MustCompile(`\r\r\n|\r\n|\r|\n`)

// encodingOf goes by a file's byte-order mark. The result writes that again.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return unicode.UTF8
}

// decode returns a file as the page has it, with no byte-order mark and "\n" for each line ending.
// It refuses one that encode could not give back.
func decode(data []byte) (string, error) {
	raw, _ := encodingOf(data).NewDecoder().Bytes(data) // it marks what it cannot read
	if again, _ := encodingOf(data).NewEncoder().Bytes(raw); !utf8.Valid(raw) || len(raw) > 0 && !bytes.Equal(again, data) {
		return "", errors.New("it is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8")
	}
	return lineEnding.ReplaceAllString(string(raw), "\n"), nil
}

// encode writes text as the file that it replaces was written. A line that was there
// keeps its ending, and a new one gets that of the line before.
func encode(text string, old []byte) []byte {
	raw, _ := encodingOf(old).NewDecoder().String(string(old))
	endings, ending, start := map[string][]string{}, "\n", 0
	for i, span := range lineEnding.FindAllStringIndex(raw, -1) {
		line := raw[start:span[0]]
		if endings[line], start = append(endings[line], raw[span[0]:span[1]]), span[1]; i == 0 {
			ending = raw[span[0]:span[1]]
		}
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		if had := endings[line]; len(had) > 0 {
			ending, endings[line] = had[0], had[1:]
		}
		if out.WriteString(line); ended {
			out.WriteString(ending)
		}
	}
	data, _ := encodingOf(old).NewEncoder().Bytes([]byte(out.String())) // text from JSON is valid
	return data
}
