package btcpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/syntax"
)

var (
	reference = regexp.MustCompile(`^\$[(_\pL]`)
	// numbers matches a struct, an array or a slice of them, as fmt prints it.
	numbers = regexp.MustCompile(`^[{\[]((?:(?:[-+]?[\d.]\S*|true|false) ?)*)[}\]]$`)
	// opaque matches any other of those, a map, a pointer and a value that was cut short.
	opaque = regexp.MustCompile(`(?s)^(\{.*\}|\[.*\]|map\[.*\]|\*\w+\.\S+|.{190,}…)$`)
)

// isReference reports whether a value from a file is a name or an expression.
func isReference(value string) bool { return reference.MatchString(value) }

// fields returns the ports of a task that was built in Go.
func (x *exporter) fields(n *brain.NodeInfo) (ports []attribute) {
	for _, p := range n.Params {
		if x.among(n.Writes, p.Value) {
			ports = append(ports, attribute{name: p.Name, value: x.braced(p.Value)})
		} else {
			ports = append(ports, attribute{name: p.Name, value: x.described(p.Value)})
		}
	}
	return ports
}

// described returns a value of Go's, as an outline shows it, as a literal.
func (x *exporter) described(value string) string {
	if found := numbers.FindStringSubmatch(value); found != nil && found[1] != "" && !strings.ContainsAny(found[1], "{}[];") {
		return strings.ReplaceAll(found[1], " ", ";")
	}
	if opaque.MatchString(value) {
		x.refuse("the value %s cannot be written as text that reads back; give its type String and UnmarshalText methods, or pass it in a variable", syntax.Quote(value))
		return ""
	}
	return x.text(value)
}

// written returns a parameter that a file gave as a port's value.
func (x *exporter) written(n *brain.NodeInfo, value string) string {
	name, bound := strings.CutPrefix(value, "$")
	items, isList := strings.CutPrefix(value, "[")
	switch {
	case bound && strings.HasPrefix(name, "$"):
		return x.text(name)
	case bound && (x.among(n.Reads, name) || x.among(n.Writes, name)):
		return x.braced(name)
	case bound:
		x.refuse("%s is worked out as the brain runs, which XML can do only with a script; pass it in a variable", syntax.Quote(value))
	case x.among(n.Writes, value) && !slices.ContainsFunc(n.Call.Params, func(p brain.Param) bool { return p.Value == "$"+value }):
		return x.braced(value) // a key can be given with no $
	case isList && strings.HasSuffix(items, "]") && len(items) > 1 && !strings.ContainsAny(items[:len(items)-1], "[]{};$"):
		return strings.ReplaceAll(items[:len(items)-1], ", ", ";")
	case isList && strings.HasSuffix(items, "]"):
		x.refuse("the list %s cannot be written with semicolons; pass it in a variable", syntax.Quote(value))
	default:
		return x.text(value)
	}
	return ""
}

// text returns a literal, unless that would be read as a key.
func (x *exporter) text(value string) string {
	if _, braced := keyIn(&attribute{value: value}); braced {
		x.refuse("the value %s would be read as a key; write a struct as a list of its fields, and change such text", syntax.Quote(value))
	}
	return value
}
