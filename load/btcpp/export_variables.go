package btcpp

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/syntax"
)

// In BehaviorTree.CPP, the first port that names a key gives it a type, and a node that
// disagrees throws. A script suits whatever type the key has, so values are set by scripts.

// usage is what the whole tree does with a variable. A first pass over the tree finds it.
type usage struct {
	cleared bool
	// unscriptable says that a script cannot spell its name, or a value that it is set to.
	unscriptable bool
	// compared says that a Switch names it, which would make a key of another type a string.
	compared bool
}

// usageOf returns that of a node's one variable, or of its first.
func (x *exporter) usageOf(variables []int) *usage {
	if len(variables) == 0 {
		return new(usage)
	}
	return &x.usage[variables[0]]
}

func (x *exporter) mayBeUnset(variable int) bool {
	return x.Variables[variable].First == nil || x.usage[variable].cleared
}

func isScriptName(key string) bool {
	return scriptName.MatchString(key) && key != "true" && key != "false"
}

func isText(t reflect.Type) bool { return t != nil && t.Kind() == reflect.String }

// set writes the setting of a variable, which has a name here, to a value as an outline has it.
func (x *exporter) set(variables []int, name, shown string) *element {
	of, use, key := x.typeOf(variables), x.usageOf(variables), x.key(name)
	value := x.stored(shown, of)
	use.unscriptable = use.unscriptable || !isScriptName(key) || strings.Contains(value, "'")
	if !use.unscriptable {
		return code("%s := %s", key, inScript(value, of))
	}
	if use.compared || use.cleared && !isText(of) {
		x.refuse("XML needs a script to set %q without fixing its type; give it a name of only letters, digits and _, and no value with ' in it", name)
	}
	return newElement("SetBlackboard").with("value", value).with("output_key", key)
}

// inScript spells a value. Text is converted by whatever port reads it.
func inScript(value string, of reflect.Type) string {
	spells, text := spelt(value)
	switch {
	case of == nil || of.Kind() > reflect.Float64 || spells == textual:
		return "'" + value + "'"
	case of.Kind() >= reflect.Float32 && spells != fraction:
		return text + ".0" // or it could never be given a fraction
	}
	return text
}

// copy writes the copying of one variable to another. A SetBlackboard fails if its source is
// empty, as it should, but can lose text on the way. So it only looks, and a script copies.
func (x *exporter) copy(n *brain.NodeInfo) *element {
	to, from := x.key(param(n, "to")), x.key(param(n, "from"))
	switch source := x.usageOf(n.Reads); {
	case source.cleared:
		return x.refuse("%q is cleared, or starts each run of its subtree not set, and XML throws on copying it then; give it a value in place of none", param(n, "from"))
	case source.unscriptable || x.usageOf(n.Writes).unscriptable || !isScriptName(to) || !isScriptName(from):
		return x.refuse("XML needs a script to copy %q to %q; give them names of only letters, digits and _, and no value with ' in it", param(n, "from"), param(n, "to"))
	case len(n.Reads) == 1 && !x.mayBeUnset(n.Reads[0]):
		return code("%s := %s", to, from)
	}
	seen := x.private("seen")
	return newElement("Sequence",
		newElement("UnsetBlackboard").with("key", seen), // or it would keep a type that takes no text
		newElement("SetBlackboard").with("value", "{"+from+"}").with("output_key", seen), code("%s := %s", to, from))
}

// clear notes the node, since only a tree's own keys can be unset.
func (x *exporter) clear(variables []int, name string) *element {
	if x.usageOf(variables).cleared = true; x.scope != nil {
		x.scope.clears[name] = x.at
	}
	return newElement("UnsetBlackboard").with("key", x.key(name))
}

// declare returns what gives a key no type, if a Switch would give it the wrong one. Only its
// port matters, and that must come before any other that names the key.
func (x *exporter) declare(variable int) []*element {
	if !x.usage[variable].compared {
		return nil
	}
	key := x.key(x.Variables[variable].Name)
	return []*element{newElement("SetBlackboard").with("name", "declare "+key).with("value", "{"+key+"}").with("output_key", key).with("_skipIf", "true")}
}

// caseOf returns the value that a condition compares its variable with, as a case of a Switch.
func (x *exporter) caseOf(n *brain.NodeInfo, value string) string {
	of := x.Variables[n.Reads[0]].Type
	if x.fromXML() {
		return value
	}
	for _, variable := range n.Reads {
		x.usage[variable].compared = !isText(of)
	}
	number, notNumber := strconv.ParseFloat(value, 64)
	_, isExpression := syntax.OriginOf(n).Tests[n.Conditions[0]]
	switch {
	case of.Kind() == reflect.Float32 || of.Kind() == reflect.Float64 || isText(of) && notNumber == nil:
		x.refuse("XML tests %q only to within 1.2e-7, and takes text for the number that it spells; register a condition for it", n.Conditions[0])
	case isExpression && slices.ContainsFunc(n.Reads, x.mayBeUnset) && (len(n.Reads) > 1 || notNumber == nil && number == 0 || value == "false" || value == "0s"):
		x.refuse("%q can hold for a variable that is not set, and no case of a Switch does; give the variable a first value, and never clear it", n.Conditions[0])
	case of.Kind() == reflect.Bool:
		return convert(value, whole)
	}
	return strings.TrimPrefix(value, "+")
}
