package btcpp

import (
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// element is an XML element, as read or to be written.
type element struct {
	syntax.Pos
	tag        string
	attributes []attribute
	children   []*element
	// text is where its first text is, if it has any.
	text *syntax.Pos
}

type attribute struct {
	syntax.Pos  // of the name
	name, value string
	valueAt     syntax.Pos
}

func newElement(tag string, children ...*element) *element {
	return &element{tag: tag, children: children}
}

// with adds an attribute, and returns e.
func (e *element) with(name, value string) *element {
	e.attributes = append(e.attributes, attribute{name: name, value: value})
	return e
}

// is compares the tag with a keyword, in any letter case.
func (e *element) is(tag string) bool { return strings.EqualFold(e.tag, tag) }

// exact returns the attribute of a name, or nil.
func (e *element) exact(name string) *attribute {
	return e.first(func(a attribute) bool { return a.name == name })
}

// get is exact for a keyword, which can be in any letter case.
func (e *element) get(name string) *attribute {
	if a := e.exact(name); a != nil {
		return a
	}
	return e.first(func(a attribute) bool { return strings.EqualFold(a.name, name) })
}

func (e *element) first(match func(attribute) bool) *attribute {
	if i := slices.IndexFunc(e.attributes, match); i >= 0 {
		return &e.attributes[i]
	}
	return nil
}

// trimmed returns the value without blanks at its ends, and nothing for nil.
func (a *attribute) trimmed() string {
	if a == nil {
		return ""
	}
	return strings.TrimSpace(a.value)
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#10;", "\r", "&#13;", "\t", "&#9;")

func (e *element) write(out *strings.Builder, indent string) {
	out.WriteString(indent + "<" + e.tag)
	for _, a := range e.attributes {
		out.WriteString(" " + a.name + `="` + escaper.Replace(a.value) + `"`)
	}
	if len(e.children) == 0 {
		out.WriteString("/>\n")
		return
	}
	out.WriteString(">\n")
	for _, child := range e.children {
		child.write(out, indent+"  ")
	}
	out.WriteString(indent + "</" + e.tag + ">\n")
}
