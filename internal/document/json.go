package document

import (
	"encoding/base64"
	"math"
	"strconv"
	"unicode/utf8"
)

// What JSON cannot hold, or other programs would round, is written as an object
// with one of these keys and a string. A real key that begins with $ gets another.
const (
	intKey   = "$int"
	floatKey = "$float"
	bytesKey = "$bytes"
	// bytesPrefix begins a key that is not UTF-8.
	bytesPrefix = bytesKey + ":"
)

// JSON returns the document as JSON with no white space.
func (d Document) JSON() ([]byte, error) {
	r := d.Read()
	out := r.appendJSON(make([]byte, 0, 3*len(d)))
	if len(out) > MaxSize {
		return nil, errTooBig
	}
	return out, nil
}

func (r *Reader) appendJSON(out []byte) []byte {
	switch {
	case r.Null():
		return append(out, "null"...)
	case r.take(tagTrue):
		return append(out, "true"...)
	case r.take(tagFalse):
		return append(out, "false"...)
	case r.take(tagList):
		return append(r.appendItems(append(out, '['), List), ']')
	case r.take(tagObject):
		return append(r.appendItems(append(out, '{'), Object), '}')
	case r.Kind() == Number:
		digits, key := r.digits()
		if key != "" {
			return appendEscape(out, key, digits)
		}
		return append(out, digits...)
	}
	text := r.Text()
	if !utf8.Valid(text) {
		return appendEscape(out, bytesKey, base64.StdEncoding.EncodeToString(text))
	}
	return appendString(out, "", text)
}

func (r *Reader) appendItems(out []byte, kind Kind) []byte {
	for first := true; r.More(); first = false {
		if len(out) > MaxSize {
			r.Skip()
			continue
		}
		if !first {
			out = append(out, ',')
		}
		if kind == Object {
			out = append(appendKey(out, r.Text()), ':')
		}
		out = r.appendJSON(out)
	}
	return out
}

// digits reads a number, and returns the key that it needs in JSON, if any.
func (r *Reader) digits() (digits, key string) {
	if r.data[r.at] < classText {
		class, n := r.head()
		if n >= maxWhole {
			key = intKey
		}
		if class == classNegative {
			return strconv.FormatInt(^int64(n), 10), key
		}
		return strconv.FormatUint(n, 10), key
	}
	f := r.float()
	if math.IsNaN(f) || math.IsInf(f, 0) || negativeZero(f) {
		key = floatKey
	}
	return strconv.FormatFloat(f, 'g', -1, 64), key
}

func appendEscape(out []byte, key, text string) []byte {
	return append(out, `{"`+key+`":"`+text+`"}`...)
}

func appendKey(out, key []byte) []byte {
	switch {
	case !utf8.Valid(key):
		return appendString(out, bytesPrefix, base64.StdEncoding.AppendEncode(nil, key))
	case len(key) > 0 && key[0] == '$':
		return appendString(out, "$", key)
	}
	return appendString(out, "", key)
}

func appendString(out []byte, prefix string, text []byte) []byte {
	const hex = "0123456789abcdef"
	out = append(append(out, '"'), prefix...)
	for _, c := range text {
		switch {
		case c == '"', c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, `\n`...)
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
