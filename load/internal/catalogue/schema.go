package catalogue

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/keyword"
)

// schema is the part of JSON Schema, draft 7, that is needed here.
type schema struct {
	Schema      string             `json:"$schema,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Const       *int               `json:"const,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Others      *schema            `json:"additionalProperties,omitempty"`
	Least       int                `json:"minProperties,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	MinItems    int                `json:"minItems,omitempty"`
	MaxItems    int                `json:"maxItems,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	AllOf       []*schema          `json:"allOf,omitempty"`
	Not         *schema            `json:"not,omitempty"`
	If          *schema            `json:"if,omitempty"`
	Then        *schema            `json:"then,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

// writtenAs gives the shapes that look like another, and so need no definition of their own.
var writtenAs = map[keyword.Shape]keyword.Shape{
	keyword.Variable: keyword.Name, keyword.List: keyword.Name, keyword.StateName: keyword.Name,
	keyword.StateNames: keyword.Names, keyword.Filters: keyword.Names, keyword.Clauses: keyword.Names,
}

func refer(s keyword.Shape) *schema {
	s = cmp.Or(writtenAs[s], s)
	return &schema{Ref: "#/definitions/" + url.PathEscape(strings.NewReplacer("~", "~0", "/", "~1").Replace(string(s)))}
}

func ofType(types ...string) *schema { return &schema{Type: types} }

func anyOf(choices ...*schema) *schema { return &schema{AnyOf: choices} }

func arrayOf(item *schema) *schema { return &schema{Type: []string{"array"}, Items: item} }

func oneOrList(item *schema) *schema { return anyOf(item, arrayOf(item)) }

func nothing() *schema { return &schema{Not: &schema{}} }

// orReference also allows $name.
func orReference(choices ...*schema) *schema { return anyOf(append(choices, refer("reference"))...) }

func words(list ...string) *schema { return orReference(&schema{Enum: list}) }

func pairOf(item *schema) *schema {
	return orReference(&schema{Type: []string{"array"}, Items: item, MinItems: 2, MaxItems: 2})
}

// byName is a mapping of named things, or a list of such mappings.
func byName(item *schema) *schema {
	named := &schema{Type: []string{"object", "null"}, Others: item}
	return anyOf(named, arrayOf(anyOf(named, refer(keyword.Name))))
}

func described(help string, s *schema) *schema {
	return &schema{Description: help, AllOf: []*schema{s}}
}

func formSchema(f keyword.Form) *schema {
	s := &schema{Type: []string{"object"}, Properties: map[string]*schema{"about": {}}, Others: nothing()}
	for _, k := range f {
		if s.Properties[k.Key] = refer(k.Shape); k.Required {
			s.Required = append(s.Required, k.Key)
		}
	}
	return s
}

// Schema returns a JSON Schema of brain files that use the catalogue.
func (c *Contents) Schema() ([]byte, error) { return schemaWriter{c}.write() }

// schemaWriter keeps package keyword out of the methods of Contents. A game's package
// would compile again all the generic code that those lead to.
type schemaWriter struct{ *Contents }

func (c schemaWriter) write() ([]byte, error) {
	root := formSchema(keyword.Forms["file"])
	root.Schema, root.Required = "http://json-schema.org/draft-07/schema#", []string{"wits"}
	root.Definitions = map[string]*schema{}
	for name, f := range keyword.Forms {
		root.Definitions[string(name)] = formSchema(f)
	}
	for key, s := range root.Definitions["patch"].Properties {
		root.Definitions["patch"].Properties[key] = anyOf(s, ofType("null")) // which removes the key
	}
	for name, s := range c.shapes() {
		root.Definitions[string(name)] = s
	}
	for _, t := range c.Types {
		root.Definitions["type "+t.Name] = c.typeSchema(t)
	}
	text, err := json.MarshalIndent(root, "", " ")
	return append(text, '\n'), err
}

func (c schemaWriter) shapes() map[keyword.Shape]*schema {
	text := func(pattern string) *schema { return &schema{Type: []string{"string"}, Pattern: pattern} }
	scalar, null := ofType("string", "number", "boolean"), ofType("null")
	types := []string{"text"}
	for _, t := range c.Types {
		if t.Variable && !slices.Contains(types, t.Name) {
			types = append(types, t.Name)
		}
	}
	behaviours := []Role{Action, Effect, Condition, Composite, Decorator}
	state := formSchema(keyword.Forms["state"])
	state.Type = append(state.Type, "null")
	return map[keyword.Shape]*schema{
		keyword.Anything:    {},
		"reference":         text(`^\$`),
		"version":           anyOf(ofType("number"), text(`^1$`)),
		keyword.Name:        scalar,
		keyword.Names:       oneOrList(scalar),
		keyword.Flag:        anyOf(ofType("boolean"), words("yes", "no", "on", "off")),
		keyword.Count:       orReference(ofType("integer")),
		keyword.Number:      orReference(ofType("number")),
		keyword.Duration:    orReference(text(`^(0|-?([0-9.]+ ?[a-zµ]+ ?)+)$`), &schema{Const: new(int)}),
		keyword.Time:        anyOf(refer(keyword.Duration), refer("two durations")),
		keyword.Turns:       anyOf(refer(keyword.Count), pairOf(refer(keyword.Count))),
		keyword.TwoNumbers:  pairOf(refer(keyword.Number)),
		keyword.JobName:     c.offer(scalar, Job),
		keyword.PoolName:    c.offer(scalar, Pool),
		keyword.LibraryName: c.offer(scalar, Library),
		keyword.Input:       c.offer(scalar, Input, TargetInput),

		"two durations": pairOf(refer(keyword.Duration)),
		"range":         anyOf(refer(keyword.TwoNumbers), refer("two durations")),
		"delay":         anyOf(refer(keyword.Time), words(keyword.WordsOf["ending"]...)),
		"result":        words(keyword.WordsOf["result"]...),
		"depth":         words(keyword.WordsOf["depth"]...),
		"combiner":      words(keyword.WordsOf["combiner"]...),
		"type":          anyOf(&schema{Enum: types}, ofType("string")),
		"points":        orReference(arrayOf(anyOf(refer(keyword.TwoNumbers), ofType("object")))),

		keyword.Behaviour: anyOf(c.offer(scalar, behaviours...), arrayOf(refer(keyword.Behaviour)), c.calls(keyword.Behaviours, keyword.BesideName, keyword.BesideAny, behaviours...)),
		keyword.Children:  refer(keyword.Behaviour),
		keyword.Condition: anyOf(c.offer(scalar, Condition), arrayOf(refer(keyword.Condition)), c.calls(keyword.ConditionWords, nil, nil, Condition)),
		"conditions":      refer(keyword.Condition),
		keyword.Test:      anyOf(refer(keyword.Condition), refer(keyword.Behaviour)),
		"effect":          anyOf(c.offer(scalar, Effect), c.calls(keyword.EffectWords, nil, nil, Effect)),
		keyword.Effects:   anyOf(oneOrList(refer("effect")), null),
		"curve":           anyOf(words("linear"), closed(c.calls(keyword.Curves, nil, nil))),

		"choices":        orReference(oneOrList(refer("choice"))),
		"cases":          orReference(oneOrList(anyOf(refer("case"), refer("last case")))),
		"transitions":    anyOf(oneOrList(orReference(refer("transition"))), null),
		"considerations": anyOf(oneOrList(anyOf(refer(keyword.Input), refer("consideration"))), null),
		"initial":        anyOf(refer(keyword.Names), refer("start")),

		"constants":        byName(&schema{}),
		"variables":        byName(anyOf(refer("declaration"), &schema{})),
		"named conditions": byName(refer(keyword.Condition)),
		"subtrees":         byName(anyOf(refer("definition"), refer(keyword.Behaviour))),
		"patches":          byName(refer("patch")),
		"states":           byName(anyOf(state, c.offer(scalar, behaviours...), arrayOf(refer(keyword.Behaviour)))),
		"options":          byName(refer("option")),
		"facts":            byName(anyOf(scalar, refer("fact"))),
		"actions":          byName(refer("action")),
		"goals":            byName(refer("goal")),
	}
}

// offer allows what others does, and has an editor offer the names of the roles.
func (c schemaWriter) offer(others *schema, roles ...Role) *schema {
	s := anyOf()
	for _, e := range c.Entries {
		if slices.Contains(roles, e.Role) {
			s.AnyOf = append(s.AnyOf, &schema{Enum: []string{e.Name}, Description: e.Help})
		}
	}
	s.AnyOf = append(s.AnyOf, others)
	return s
}

func closed(s *schema) *schema {
	s.Others = nothing()
	return s
}

// calls is a mapping that has one of the keywords, or a name.
func (c schemaWriter) calls(keywords keyword.Table, named, common keyword.Form, roles ...Role) *schema {
	s := &schema{Type: []string{"object"}, Properties: map[string]*schema{"about": {}}, Least: 1}
	// Each value is checked once, here, or checking would double with each level.
	shapes := map[string][]keyword.Shape{}
	for _, k := range slices.Concat(named, common) {
		shapes[k.Key] = append(shapes[k.Key], k.Shape)
	}
	for _, word := range keywords.All() {
		keys := formSchema(slices.Concat(word.Form, common))
		for key := range keys.Properties {
			keys.Properties[key] = &schema{}
		}
		s.AllOf = append(s.AllOf, &schema{If: &schema{Required: []string{word.Name()}}, Then: keys})
		for _, k := range word.Form {
			if !slices.Contains(shapes[k.Key], k.Shape) {
				shapes[k.Key] = append(shapes[k.Key], k.Shape)
			}
		}
	}
	for key, list := range shapes {
		if s.Properties[key] = refer(list[0]); slices.Contains(list, keyword.Anything) {
			s.Properties[key] = &schema{}
		}
	}
	for _, word := range keywords {
		s.Properties[word.Name()] = described(word.Help, s.Properties[word.Name()])
	}
	for _, e := range c.Entries {
		if slices.Contains(roles, e.Role) && s.Properties[e.Name] == nil {
			s.Properties[e.Name] = described(e.Help, c.argumentsSchema(e, s))
		}
	}
	return s
}

// argumentsSchema is the value of a registered name in the mapping call.
func (c schemaWriter) argumentsSchema(e Entry, call *schema) *schema {
	arguments := orReference(c.fieldsSchema(e.Parameters), ofType("null"))
	if len(e.Parameters) == 1 {
		arguments.AnyOf = append(arguments.AnyOf, &schema{Not: ofType("object"), AllOf: []*schema{c.fieldSchema(e.Parameters[0])}})
	}
	if e.Role != Composite && e.Role != Decorator {
		return arguments
	}
	call.AllOf = append(call.AllOf, &schema{
		If: &schema{Required: []string{e.Name, "do"}}, Then: &schema{Properties: map[string]*schema{e.Name: arguments}},
	})
	return anyOf(arguments, refer(keyword.Behaviour))
}

func (c schemaWriter) fieldsSchema(fields []Field) *schema {
	s := &schema{Type: []string{"object"}, Properties: map[string]*schema{}, Others: nothing()}
	for _, f := range fields {
		help := f.Type
		if f.Key {
			help = "a variable of type " + help
		}
		if f.Default != "" {
			help += ", by default " + f.Default
		}
		if s.Properties[f.Name] = described(help, c.fieldSchema(f)); f.Required {
			s.Required = append(s.Required, f.Name)
		}
	}
	return s
}

func (c schemaWriter) fieldSchema(f Field) *schema {
	switch {
	case f.Key:
		return ofType("string")
	case !slices.ContainsFunc(c.Types, func(t Type) bool { return t.Name == f.Type }):
		return &schema{}
	}
	return refer(keyword.Shape("type " + f.Type))
}

func (c schemaWriter) typeSchema(t Type) *schema {
	item := c.fieldSchema(Field{Type: t.Item, Key: t.Keys})
	s := map[string]*schema{
		"bool": refer(keyword.Flag), "int": refer(keyword.Count), "number": refer(keyword.Number), "duration": refer(keyword.Duration), "text": refer(keyword.Name),
		"list": arrayOf(item), "map": {Type: []string{"object"}, Others: item}, "object": anyOf(c.fieldsSchema(t.Parameters()), ofType("array")),
	}[t.Kind]
	if s == nil {
		return &schema{}
	}
	if s = orReference(s); t.Text {
		s.AnyOf = append(s.AnyOf, refer(keyword.Name))
	}
	if t.Nullable {
		s.AnyOf = append(s.AnyOf, ofType("null"))
	}
	return s
}
