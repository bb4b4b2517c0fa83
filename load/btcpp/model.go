package btcpp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

// The roles of nodes, which are also tags.
const (
	action    = "Action"
	condition = "Condition"
	control   = "Control"
	decorator = "Decorator"
	subTree   = "SubTree"
)

// roleOf returns the role that an element's tag is, or nothing.
func roleOf(e *element) string {
	for _, role := range [...]string{action, condition, control, decorator, subTree} {
		if e.is(role) {
			return role
		}
	}
	if e.is("SubTreePlus") {
		return subTree
	}
	return ""
}

// model is what a <TreeNodesModel> says of a node.
type model struct {
	role  string
	names []string
	ports map[string]*port
}

type port struct {
	input, output bool
	typeName      string
	otherwise     *attribute // the default, under the port's name, or nil
}

// port returns a port that takes anything if there is no model, and otherwise nil if there is no such port.
func (m *model) port(name string) *port {
	if m == nil {
		return &port{input: true}
	}
	return m.ports[name]
}

// addModels reads a <TreeNodesModel>. Groot repeats models in each file of a
// project, so one that is given again adds only its new ports.
func (p *project) addModels(list *element) {
	p.only(list)
	for _, e := range list.children {
		role, id, models := roleOf(e), e.get("ID").trimmed(), p.models
		if role == "" || id == "" {
			p.warnf(e.Pos, "<%s> is not a model; write Action, Condition, Control, Decorator or SubTree, with an ID", brief(e.tag))
			continue
		}
		if role == subTree {
			models = p.signatures
		}
		if models[id] == nil {
			models[id] = &model{role: role, ports: map[string]*port{}}
		}
		for _, child := range e.children {
			p.addPort(models[id], child)
		}
	}
}

func (p *project) addPort(m *model, e *element) {
	both, name := e.is("inout_port") || e.is("bidirectional_port"), e.get("name").trimmed()
	described := &port{input: both || e.is("input_port"), output: both || e.is("output_port"), typeName: e.get("type").trimmed()}
	switch {
	case e.is("MetadataFields") || e.is("description"):
	case !described.input && !described.output || name == "":
		p.warnf(e.Pos, "<%s> is not a port; write input_port, output_port or inout_port, with a name", brief(e.tag))
	case m.ports[name] == nil && !strings.HasPrefix(name, "_"):
		if a := e.get("default"); a.trimmed() != "" {
			described.otherwise = &attribute{Pos: e.Pos, name: name, value: a.value, valueAt: a.valueAt}
		}
		m.names, m.ports[name] = append(m.names, name), described
	}
}

// The families of C++ types that can be checked, as messages call them.
const (
	aText     = "text"
	aFlag     = "true or false"
	aNumber   = "a number"
	aWhole    = "a whole number"
	aUnsigned = "a whole number that is not negative"
)

// family returns nothing for a type that only the game knows.
func (p *port) family() string {
	name := strings.TrimPrefix(p.typeName, "std::")
	switch {
	case name == "string" || strings.HasPrefix(name, "basic_string<") || strings.HasPrefix(name, "__cxx11::basic_string<"):
		return aText
	case name == "bool":
		return aFlag
	case name == "double" || name == "float":
		return aNumber
	case slices.Contains([]string{"int", "short", "long", "long long", "int8_t", "int16_t", "int32_t", "int64_t"}, name):
		return aWhole
	case strings.HasPrefix(name, "unsigned") || slices.Contains([]string{"size_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"}, name):
		return aUnsigned
	}
	return ""
}

// literal checks a value against the port's type.
func (t *tree) literal(a *attribute, p *port) *syntax.Node {
	var err error
	switch p.family() {
	case aFlag:
		var holds bool
		if holds, err = strconv.ParseBool(strings.ToLower(cmp.Or(a.trimmed(), "false"))); err == nil {
			return syntax.NewScalar(a.valueAt, strconv.FormatBool(holds))
		}
	case aNumber:
		_, err = strconv.ParseFloat(a.trimmed(), 64)
	case aWhole, aUnsigned:
		// C++ also takes the name of an enumerator, which only the game can check.
		if x, notNumber := strconv.ParseFloat(strings.Replace(a.trimmed(), ",", ".", 1), 64); notNumber == nil {
			if _, err = strconv.ParseInt(a.trimmed(), 10, 64); p.family() == aUnsigned && (x < 0 || err != nil) {
				_, err = strconv.ParseUint(a.trimmed(), 10, 64)
			}
		}
	}
	if err != nil {
		t.warnf(a.valueAt, "the model says that the port %s is %s, and it is given %s; give that, or correct the model",
			syntax.Quote(a.name), p.family(), syntax.Quote(a.value))
	}
	return syntax.NewText(a.valueAt, a.value)
}

// flag reads an attribute, which may be nil, as true or false.
func (t *tree) flag(a *attribute, otherwise bool) bool {
	if a.trimmed() == "" {
		return otherwise
	}
	holds, err := strconv.ParseBool(strings.ToLower(a.trimmed()))
	if err != nil {
		t.errorf(a.valueAt, "%s is %s; write true or false", brief(a.name), syntax.Quote(a.value))
		return otherwise
	}
	return holds
}
