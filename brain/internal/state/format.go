package state

import (
	"errors"
	"fmt"
	"math"

	"github.com/wits/wits/internal/document"
)

// What a save says that it is.
const (
	brainFormat = "wits brain"
	boardFormat = "wits board"
)

var errNoVersion = errors.New(`it has no "version"`)

// FormatOf returns what a document is a save of. It looks at nothing that a
// newer version might have changed.
func FormatOf(doc document.Document) (string, error) {
	var format []byte
	version := errNoVersion
	r := doc.Read()
	for ok := r.Object() == nil; ok && (len(format) == 0 || version != nil) && r.More(); {
		switch key, item := r.Text(), r.Skip(); string(key) {
		case "format":
			format, _ = item.Bytes() // anything else is no format
		case "version":
			var n uint64
			if n, version = item.Uint(math.MaxUint64); version != nil {
				version = fmt.Errorf(`"version": %w`, version)
			} else {
				version = document.CheckVersion(n)
			}
		}
	}
	switch string(format) {
	case brainFormat:
		return brainFormat, version
	case boardFormat:
		return boardFormat, version
	}
	return "", fmt.Errorf(`it is not a save, which is an object whose "format" is %q or %q`, brainFormat, boardFormat)
}

func (sc *Schema) format() string {
	if len(sc.nodes) == 0 {
		return boardFormat
	}
	return brainFormat
}
