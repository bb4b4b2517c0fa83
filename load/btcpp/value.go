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

// fields returns the ports of a task that was built in Go.
func (x *exporter) fields(n *brain.NodeInfo) (ports []attribute) {
	for _, p := range n.Params {
		port := attribute{name: p.Name}
		if text, quoted := unquote(p.Value); quoted && n.Kind == "task" {
			port.value = x.described(text, reflect.TypeFor[string]())
		} else if x.among(n.Writes, p.Value) {
			port = x.bareKey(n.Params, p)
		} else if found := numbers.FindStringSubmatch(p.Value); found != nil && p.Value[0] == '[' {
			port = listPort(p.Name, strings.Split(found[1], " "))
		} else {
			port.value = x.described(p.Value, nil)
		}
		ports = append(ports, port)
	}
	return ports
}

// listPort returns a port for a list that an outline shows as some items. Several may be one text.
func listPort(name string, items []string) attribute {
	port := attribute{name: name, value: strings.Join(items, ";")}
	if len(items) > 1 {
		port.doubt = "is taken to have " + strconv.Itoa(len(items)) + " items; if it is text that was split, join it again"
	}
	return port
}

func unquote(value string) (string, bool) {
	text, err := strconv.Unquote(value)
	return text, err == nil && value[0] == '"'
}

// bareKey returns a port for a key that a parameter gives by its name alone. It
// may be text, if the node has that key in another field.
func (x *exporter) bareKey(params []brain.Param, p brain.Param) attribute {
	if i := slices.IndexFunc(params, func(q brain.Param) bool { return q.Value == p.Value }); params[i].Name != p.Name {
		x.refuse("%s and %s are both %s, which names a key, and an outline does not say whether one is text; change the text, or write each key as $name in a file",
			params[i].Name, p.Name, syntax.Quote(p.Value))
	}
	return attribute{name: p.Name, value: x.braced(p.Value), doubt: "is taken to be a key; if it is text, remove its braces"}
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
	if found := numbers.FindStringSubmatch(value); found != nil && (of == nil || holdsNumbers(of)) {
		return strings.ReplaceAll(found[1], " ", ";")
	}
	if opaque.MatchString(value) || of != nil && (value == of.String() || of.Kind() == reflect.Interface) {
		x.refuse("the value %s cannot be written as text that reads back; give its type String and UnmarshalText methods, or have the game put it in a variable", syntax.Quote(value))
		return ""
	}
	return x.text(value)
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
	case bound && (x.among(n.Reads, name) || x.among(n.Writes, name)):
		port.value = x.braced(name)
	case bound:
		x.refuse("%s is worked out as the brain runs, which XML can do only with a script; pass it in a variable", syntax.Quote(p.Value))
	case x.among(n.Writes, p.Value) && !slices.ContainsFunc(syntax.CallOf(n).Params, func(q brain.Param) bool { return q.Value == "$"+p.Value }):
		return x.bareKey(syntax.CallOf(n).Params, p) // a key can be given with no $
	case strings.HasPrefix(p.Value, "[") && strings.HasSuffix(p.Value, "]"):
		items := strings.Split(p.Value[1:len(p.Value)-1], ", ")
		if slices.ContainsFunc(items, func(item string) bool {
			return item == "" || item != strings.TrimSpace(item) || strings.ContainsAny(item, "[]{};$")
		}) {
			x.refuse("the list %s cannot be written with semicolons; pass it in a variable", syntax.Quote(p.Value))
			break
		}
		port = listPort(p.Name, items)
		port.value = x.text(port.value)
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
