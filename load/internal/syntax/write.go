package syntax

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var jsonLiteral = regexp.MustCompile(`^(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$`)

// yamlLiteral also matches such spellings as True and .5, which quotation marks would turn into text.
var yamlLiteral = regexp.MustCompile(`^(?i:true|false|[-+]?\.?\d[\w.+-]*)$`)

// literal reports whether a scalar is a number or a truth value in both YAML and JSON.
func (n *Node) literal() bool { return !n.Quoted && jsonLiteral.MatchString(n.Text) }

// JSON returns the tree as indented JSON.
func (n *Node) JSON() []byte {
	var out bytes.Buffer
	n.writeJSON(&out, "\n")
	return append(out.Bytes(), '\n')
}

func (n *Node) writeJSON(out *bytes.Buffer, newline string) {
	inner := newline + "  "
	switch {
	case n.Kind == Null:
		out.WriteString("null")
	case n.Kind == Scalar && n.literal():
		out.WriteString(n.Text)
	case n.Kind == Scalar:
		writeString(out, n.Text)
	default:
		brackets := "[]"
		if n.Kind == Map {
			brackets = "{}"
		}
		out.WriteByte(brackets[0])
		count := len(n.Items) + len(n.Pairs)
		for i := range count {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(inner)
			if n.Kind == List {
				n.Items[i].writeJSON(out, inner)
				continue
			}
			writeString(out, n.Pairs[i].Key.Text)
			out.WriteString(": ")
			n.Pairs[i].Value.writeJSON(out, inner)
		}
		if count > 0 {
			out.WriteString(newline)
		}
		out.WriteByte(brackets[1])
	}
}

func writeString(out *bytes.Buffer, text string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and a buffer always takes it
	out.Truncate(out.Len() - 1)
}

// YAML returns the tree as YAML, in blocks but for lists of numbers.
func (n *Node) YAML() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	root := n.toYAML()
	root.Style &^= yaml.FlowStyle
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

func (n *Node) toYAML() *yaml.Node {
	switch n.Kind {
	case Null:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	case Scalar:
		y := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
		if n.Quoted || !yamlLiteral.MatchString(n.Text) {
			y.Tag = "!!str"
		}
		if Printable(n.Text) != n.Text || n.Text == "<<" || strings.TrimSpace(n.Text) != n.Text {
			y.Style = yaml.DoubleQuotedStyle
		}
		return y
	case List:
		y := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range n.Items {
			if y.Content = append(y.Content, item.toYAML()); strings.IndexAny(item.Text, digits+"-") != 0 {
				y.Style = 0
			}
		}
		return y
	}
	y := &yaml.Node{Kind: yaml.MappingNode}
	for _, p := range n.Pairs {
		y.Content = append(y.Content, p.Key.toYAML(), p.Value.toYAML())
	}
	return y
}
