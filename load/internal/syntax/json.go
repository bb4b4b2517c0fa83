package syntax

import (
	"encoding/json"
	"errors"
	"path"
	"strconv"
	"strings"
)

// Parse reads a file as JSON if its name or its content says so, and otherwise
// as YAML. It may return a tree along with errors.
func Parse(file File) (*Node, error) {
	text, err := Decode(file.Label, file.Data)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return NewNull(Pos{file.Label, 1, 1}), nil
	}
	if strings.EqualFold(path.Ext(file.Name), ".json") || json.Valid([]byte(text)) {
		return parseJSON(file.Label, text)
	}
	return parseYAML(file.Label, text)
}

type jsonReader struct {
	text    string
	lines   *Lines
	decoder *json.Decoder
	count   int
}

func parseJSON(file, text string) (*Node, error) {
	r := &jsonReader{text: text, lines: NewLines(file, text), decoder: json.NewDecoder(strings.NewReader(text))}
	var wrong *json.SyntaxError
	if errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &wrong) {
		return nil, r.explain(wrong)
	}
	r.decoder.UseNumber()
	return r.value(0)
}

func (r *jsonReader) explain(wrong *json.SyntaxError) error {
	offset := max(int(wrong.Offset)-1, 0)
	at, rest, before := r.lines.At(offset), r.text[offset:], strings.TrimSpace(r.text[:offset])
	starts := func(chars string) bool {
		return strings.IndexAny(rest, chars) == 0
	}
	switch {
	case strings.Contains(wrong.Error(), "max depth"):
		return tooDeep(at)
	case strings.Contains(wrong.Error(), "unexpected end"):
		return at.Errorf("the JSON ends too soon; close each bracket and quotation mark")
	case starts("`"):
		return at.Errorf("%s", fence)
	case starts("/#"):
		return at.Errorf("JSON has no comments; remove this one, or write the file as YAML")
	case starts("]}") && strings.HasSuffix(before, ","):
		return at.Errorf("JSON allows no comma before a closing bracket; remove the comma")
	case starts(digits) && strings.HasSuffix(before, ","):
		return at.Errorf("%s", decimalComma)
	case starts("'“”‘’"):
		return at.Errorf(`JSON takes only straight double quotation marks; write "`)
	}
	return at.Errorf("this is not JSON: %v; check the commas, brackets and quotation marks", wrong)
}

func (r *jsonReader) value(depth int) (*Node, error) {
	rest := r.text[r.decoder.InputOffset():]
	n := &Node{Pos: r.lines.At(len(r.text) - len(strings.TrimLeft(rest, " \t\n,:"))), Kind: Scalar}
	if r.count++; r.count > MaxNodes {
		return nil, tooMany(n.Pos)
	}
	if depth > MaxDepth {
		return nil, tooDeep(n.Pos)
	}
	token, err := r.decoder.Token()
	if err != nil {
		return nil, n.Errorf("this is not JSON: %w", err)
	}
	switch token := token.(type) {
	case nil:
		n.Kind = Null
	case bool:
		n.Text = strconv.FormatBool(token)
	case json.Number:
		n.Text = token.String()
	case string:
		n.Text, n.Quoted = Compose(token), true
	case json.Delim:
		if err := r.members(n, token == '{', depth); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (r *jsonReader) members(n *Node, object bool, depth int) error {
	n.Kind = List
	for r.decoder.More() {
		item, err := r.value(depth + 1)
		if err != nil {
			return err
		}
		n.Items = append(n.Items, item)
	}
	if object {
		for i := 0; i+1 < len(n.Items); i += 2 {
			n.Pairs = append(n.Pairs, Pair{n.Items[i], n.Items[i+1]})
		}
		n.Kind, n.Items = Map, nil
	}
	_, err := r.decoder.Token()
	return err
}

const (
	digits       = "0123456789"
	fence        = "this is the fence of a Markdown code block; remove it, and its partner"
	decimalComma = "a comma splits this number in two; write a decimal point, as in 1.5, and no separator for thousands"
)

func tooDeep(at Pos) error {
	return at.Errorf("the file nests more than %d deep; flatten it", MaxDepth)
}

func tooMany(at Pos) error {
	return at.Errorf("the file has more than %d values, counting each use of an alias; split the brain", MaxNodes)
}
