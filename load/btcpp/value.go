package btcpp

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/syntax"
)

var (
	reference = regexp.MustCompile(`^\$[(_\pL]`)
	// numbers matches a struct, an array or a slice of them, as fmt prints it.
	numbers = regexp.MustCompile(`^[{\[]((?:(?:[-+]?[\d.]\S*|true|false) ?)*)[}\]]$`)
	// opaque matches any other of those, a map and a pointer.
	opaque = regexp.MustCompile(`(?s)^(\{.*\}|\[.*\]|map\[.*\]|\*\w+\.\S+)$`)
)

// isReference reports whether a value from a file is a name or an expression.
func isReference(value string) bool { return reference.MatchString(value) }

// fields returns the ports of a task that was built in Go.
func (x *exporter) fields(n *brain.NodeInfo) (ports []attribute) {
	for _, p := range n.Params {
		port := attribute{name: p.Name}
		if text, quoted := unquote(p.Value); quoted && n.Kind == "task" {
			port.value = x.described(text, reflect.TypeFor[string]())
		} else if x.among(n.Writes, p.Value) {
			port.value = x.bareKey(n.Params, p)
		} else {
			port.value = x.described(p.Value, nil)
		}
		ports = append(ports, port)
	}
	return ports
}

func unquote(value string) (string, bool) {
	text, err := strconv.Unquote(value)
	return text, err == nil && value[0] == '"'
}

// bareKey returns a key that a parameter gives by its name alone. If another
// has the same value, either may be text.
func (x *exporter) bareKey(params []brain.Param, p brain.Param) string {
	if i := slices.IndexFunc(params, func(q brain.Param) bool { return q.Value == p.Value }); params[i].Name != p.Name {
		x.refuse("%s and %s are both %s, which names a key, and an outline does not say whether one is text; change the text, or write each key as $name in a file",
			params[i].Name, p.Name, syntax.Quote(p.Value))
	}
	return x.braced(p.Value)
}

// cutAt is the fewest bytes that an outline keeps of a value that it cuts short.
const cutAt = 197

// described returns a value of Go's, as an outline shows it, as a literal. Its
// type is nil if that is not known.
func (x *exporter) described(value string, of reflect.Type) string {
	if kept, cut := strings.CutSuffix(value, "…"); cut && len(kept) >= cutAt {
		x.refuse("the value %s cannot be written, since an outline keeps only its start; shorten it, or have the game set it", syntax.Quote(value))
		return ""
	}
	if of != nil && of.Kind() == reflect.String {
		return x.text(value)
	}
	if found := numbers.FindStringSubmatch(value); found != nil && found[1] != "" && !strings.ContainsAny(found[1], "{}[];") {
		return strings.ReplaceAll(found[1], " ", ";")
	}
	if opaque.MatchString(value) || of != nil && value == of.String() {
		x.refuse("the value %s cannot be written as text that reads back; give its type String and UnmarshalText methods, or pass it in a variable", syntax.Quote(value))
		return ""
	}
	return x.text(value)
}

// written returns a parameter that a file gave as a port's value.
func (x *exporter) written(n *brain.NodeInfo, p brain.Param) string {
	value := p.Value
	if text, quoted := unquote(value); quoted {
		return x.text(text)
	}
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
		return x.bareKey(n.Call.Params, p) // a key can be given with no $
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
