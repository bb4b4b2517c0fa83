package btcpp

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/syntax"
)

const number = `(?:[-+]?[\d.][^\s{}\[\];]*|true|false)`

var (
	reference = regexp.MustCompile(`^\$[(_\pL]`)
	// numbers matches a struct, an array or a slice of them, as fmt prints it.
	numbers = regexp.MustCompile(`^[{\[](` + number + `(?: ` + number + `)*)[}\]]$`)
	// opaque matches any other of those, a map and a pointer.
	opaque = regexp.MustCompile(`(?s)^(\{.*\}|\[.*\]|map\[.*\]|\*\w+\.\S+)$`)
)

// isReference reports whether a value from a file is a name or an expression.
func isReference(value string) bool { return reference.MatchString(value) }

// fields returns the ports of a task, or of a node of the game's own kind, that was built in Go.
func (x *exporter) fields(n *brain.NodeInfo) (ports []attribute) {
	for _, p := range n.Params {
		ports = append(ports, attribute{name: p.Name, value: x.field(n, p.Value)})
	}
	return ports
}

func (x *exporter) field(n *brain.NodeInfo, shown string) string {
	name, marked := strings.CutPrefix(shown, "$")
	text, quoted := unquote(shown)
	switch isTask := n.Kind == "task"; {
	case (marked || !isTask) && x.uses(n, name):
		return x.braced(name)
	case isTask && quoted:
		return x.described(text, reflect.TypeFor[string]())
	case isTask && isList(shown):
		return x.list(shown)
	}
	return x.described(shown, nil)
}

// uses reports whether a node has declared the key of a name.
func (x *exporter) uses(n *brain.NodeInfo, name string) bool {
	return x.among(n.Reads, name) || x.among(n.Writes, name)
}

func isList(shown string) bool { return strings.HasPrefix(shown, "[") && strings.HasSuffix(shown, "]") }

// list returns a [value.List] as a literal, with semicolons between its items.
func (x *exporter) list(shown string) string {
	items, ok := value.Items(shown)
	if !ok || items == nil || slices.ContainsFunc(items, func(item string) bool {
		return item == "" || item != strings.TrimSpace(item) || strings.ContainsAny(item, ";$")
	}) {
		x.refuse("the list %s cannot be written with semicolons; pass it in a variable", syntax.Quote(shown))
		return ""
	}
	return x.text(strings.Join(items, ";"))
}

func unquote(value string) (string, bool) {
	text, err := strconv.Unquote(value)
	return text, err == nil && value[0] == '"'
}

// cutAt is the fewest bytes that an outline keeps of a value that it cuts short.
const cutAt = 197

// described turns the outline's description of a Go value into an XML literal, or
// refuses one that would not read back. The value's type is nil if it is not known.
func (x *exporter) described(value string, of reflect.Type) string {
	if kept, cut := strings.CutSuffix(value, "…"); cut && len(kept) >= cutAt {
		x.refuse("the value %s cannot be written, since an outline keeps only its start; shorten it, or have the game set it", syntax.Quote(value))
		return ""
	}
	if of != nil && of.Kind() == reflect.String {
		return x.text(value)
	}
	if found := numbers.FindStringSubmatch(value); found != nil && (of == nil || holdsNumbers(of)) {
		return strings.ReplaceAll(found[1], " ", ";")
	}
	if opaque.MatchString(value) || of != nil && (value == of.String() || of.Kind() == reflect.Interface) {
		x.refuse("the value %s cannot be written as text that reads back; give its type String and UnmarshalText methods, or have the game put it in a variable", syntax.Quote(value))
		return ""
	}
	return x.text(value)
}

// stored is [exporter.described] for the value of a SetBlackboard or of a SubTree's port,
// where a bare = is text and not a key.
func (x *exporter) stored(value string, of reflect.Type) string {
	if value == "=" {
		return value
	}
	return x.described(value, of)
}

// holdsNumbers reports whether a type is a struct, an array or a slice of numbers and truths alone.
func holdsNumbers(t reflect.Type) bool {
	plain := func(part reflect.Type) bool { return part.Kind() <= reflect.Float64 }
	switch t.Kind() {
	case reflect.Array, reflect.Slice:
		return plain(t.Elem())
	case reflect.Struct:
		return !slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return !plain(f.Type) })
	}
	return false
}

// written returns a parameter that a file gave as a port.
func (x *exporter) written(n *brain.NodeInfo, p brain.Param) attribute {
	port := attribute{name: p.Name}
	text, quoted := unquote(p.Value)
	name, bound := strings.CutPrefix(p.Value, "$")
	switch {
	case quoted:
		port.value = x.text(text)
	case bound && strings.HasPrefix(name, "$"):
		port.value = x.text(name)
	case bound && (x.uses(n, name) || n.Kind == "condition" && n.Parent >= 0 && x.uses(&x.Nodes[n.Parent], name)): // its host declares a test's keys
		port.value = x.braced(name)
	case bound:
		x.refuse("%s is worked out as the brain runs, which XML can do only with a script; pass it in a variable", syntax.Quote(p.Value))
	case isList(p.Value):
		port.value = x.list(p.Value)
	default:
		port.value = x.text(p.Value)
	}
	return port
}

// text returns a literal, unless that would be read as a key.
func (x *exporter) text(value string) string {
	if _, braced := keyIn(&attribute{value: value}); braced {
		x.refuse("the value %s would be read as a key; write a struct as a list of its fields, and change such text", syntax.Quote(value))
	}
	return value
}
