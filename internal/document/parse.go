package document

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const utf8Mark = "\ufeff"

// maxJSON leaves room for indentation.
const maxJSON = 4 * MaxSize

// ParseJSON is the inverse of JSON. It also takes UTF-16 and a byte-order mark,
// and does not keep data.
func ParseJSON(data []byte) (Document, error) {
	switch {
	case len(data) > maxJSON:
		return nil, errTooBig
	case bytes.HasPrefix(data, []byte(magic)):
		return nil, errors.New("it is in the binary form; read it with UnmarshalBinary")
	}
	p := parser{data: bytes.TrimPrefix(fromUTF16(data), []byte(utf8Mark))}
	err := p.check()
	if err == nil {
		err = p.item()
	}
	switch {
	case err == nil:
		return p.out.Document()
	case errors.Is(err, errEmpty):
		return nil, err
	}
	before := p.data[:p.at]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return nil, fmt.Errorf("line %d, column %d: %w", line, column, err)
}

// fromUTF16 converts data to UTF-8 if it is UTF-16, which JSON's first character
// gives away.
func fromUTF16(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case len(data) < 2 || len(data)%2 != 0:
		return data
	case data[0] == 0xff && data[1] == 0xfe, data[1] == 0:
		order = binary.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0:
		order = binary.BigEndian
	default:
		return data
	}
	out := make([]byte, 0, len(data)/2)
	for ; len(data) > 0; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) && len(data) >= 4 {
			data = data[2:]
			if r = utf16.DecodeRune(r, rune(order.Uint16(data))); r == utf8.RuneError {
				return append(out, 0xff) // for check to find
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out
}

// parser walks JSON that package json has found valid, without building it.
type parser struct {
	data []byte
	at   int
	out  Writer
}

func (p *parser) check() error {
	if len(bytes.TrimSpace(p.data)) == 0 {
		return errEmpty
	}
	if !utf8.Valid(p.data) {
		for {
			r, size := utf8.DecodeRune(p.data[p.at:])
			if r == utf8.RuneError && size == 1 {
				return errors.New("the text is not UTF-8; save the file as UTF-8")
			}
			p.at += size
		}
	}
	if json.Valid(p.data) {
		return nil
	}
	err := json.Unmarshal(p.data, new(struct{}))
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		p.at = min(max(int(syntax.Offset)-1, 0), len(p.data))
	}
	return fmt.Errorf("it is not valid JSON: %w", err)
}

// peek returns the first byte of the next token. Commas and colons say nothing
// in valid JSON.
func (p *parser) peek() byte {
	for c := p.data[p.at]; c <= ' ' || c == ',' || c == ':'; c = p.data[p.at] {
		p.at++
	}
	return p.data[p.at]
}

func (p *parser) item() error {
	if err := p.out.Err(); err != nil {
		return err
	}
	switch p.peek() {
	case '{':
		return p.object()
	case '[':
		p.at++
		p.out.List()
		for p.peek() != ']' {
			if err := p.item(); err != nil {
				return err
			}
		}
		p.at++
		p.out.End()
		return nil
	case '"':
		p.out.Text(p.text())
		return nil
	}
	token := p.data[p.at:]
	if end := bytes.IndexAny(token, ",]} \t\r\n"); end >= 0 {
		token = token[:end]
	}
	switch token[0] {
	case 'n':
		p.out.Null()
	case 't', 'f':
		p.out.Bool(token[0] == 't')
	default:
		if s := string(token); !p.whole(s) && !p.float(s) {
			return fmt.Errorf("the number %s is out of range", Quote(token))
		}
	}
	p.at += len(token)
	return nil
}

func (p *parser) whole(s string) bool {
	if s == "-0" || strings.ContainsAny(s, ".eE") {
		return false
	}
	if strings.HasPrefix(s, "-") {
		n, err := strconv.ParseInt(s, 10, 64)
		if err == nil {
			p.out.Int(n)
		}
		return err == nil
	}
	n, err := strconv.ParseUint(s, 10, 64)
	if err == nil {
		p.out.Uint(n)
	}
	return err == nil
}

func (p *parser) float(s string) bool {
	f, err := strconv.ParseFloat(s, 64)
	if err == nil {
		p.out.Float(f)
	}
	return err == nil
}

func (p *parser) text() (s string) {
	start, escaped := p.at, false
	for p.at++; p.data[p.at] != '"'; p.at++ {
		if p.data[p.at] == '\\' {
			p.at++
			escaped = true
		}
	}
	p.at++
	if !escaped {
		return string(p.data[start+1 : p.at-1])
	}
	return unquote(p.data[start:p.at])
}

func unquote(quoted []byte) (s string) {
	_ = json.Unmarshal(quoted, &s) // it is a valid string
	return s
}

func (p *parser) object() error {
	p.at++
	first := true
	for ; p.peek() != '}'; first = false {
		key := p.text()
		if first && (key == intKey || key == floatKey || key == bytesKey) {
			return p.escape(key)
		}
		if first {
			p.out.Object()
		}
		key, err := unescapeKey(key)
		if err != nil {
			return err
		}
		p.out.Text(key)
		if err := p.item(); err != nil {
			return err
		}
	}
	if first {
		p.out.Object()
	}
	p.at++
	p.out.End()
	return nil
}

func unescapeKey(key string) (string, error) {
	if !strings.HasPrefix(key, "$") {
		return key, nil
	}
	if strings.HasPrefix(key, "$$") {
		return key[1:], nil
	}
	if encoded, ok := strings.CutPrefix(key, bytesPrefix); ok {
		if raw, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			return string(raw), nil
		}
	}
	return "", fmt.Errorf("the key %s means nothing here; double a $ that begins a name", Quote([]byte(key)))
}

func (p *parser) escape(key string) error {
	if p.peek() != '"' {
		return fmt.Errorf("%q takes a string", key)
	}
	s, ok := p.text(), false
	switch key {
	case intKey:
		ok = p.whole(s)
	case floatKey:
		ok = p.float(s)
	default:
		raw, err := base64.StdEncoding.DecodeString(s)
		p.out.Text(string(raw))
		ok = err == nil
	}
	switch {
	case !ok:
		return fmt.Errorf("%s is not a value for %q", Quote([]byte(s)), key)
	case p.peek() != '}':
		return fmt.Errorf("%q must be the only key of its object", key)
	}
	p.at++
	return nil
}
