package load

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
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

func refer(s shape) *schema {
	return &schema{Ref: "#/definitions/" + url.PathEscape(strings.NewReplacer("~", "~0", "/", "~1").Replace(string(s)))}
}

func ofType(types ...string) *schema   { return &schema{Type: types} }
func anyOf(choices ...*schema) *schema { return &schema{AnyOf: choices} }
func arrayOf(item *schema) *schema     { return &schema{Type: []string{"array"}, Items: item} }
func oneOrList(item *schema) *schema   { return anyOf(item, arrayOf(item)) }
func nothing() *schema                 { return &schema{Not: &schema{}} }

// orReference also allows $name.
func orReference(choices ...*schema) *schema { return anyOf(append(choices, refer("reference"))...) }

func words(list ...string) *schema { return orReference(&schema{Enum: list}) }

func pairOf(item *schema) *schema {
	return orReference(&schema{Type: []string{"array"}, Items: item, MinItems: 2, MaxItems: 2})
}

// byName is a mapping of named things, or a list of such mappings.
func byName(item *schema) *schema {
	named := &schema{Type: []string{"object", "null"}, Others: item}
	return anyOf(named, arrayOf(anyOf(named, refer(aName))))
}

func described(help string, s *schema) *schema {
	return &schema{Description: help, AllOf: []*schema{s}}
}

func (f form) schema() *schema {
	s := &schema{Type: []string{"object"}, Properties: map[string]*schema{"about": {}}, Others: nothing()}
	for _, k := range f {
		if s.Properties[k.key] = refer(k.shape); k.required {
			s.Required = append(s.Required, k.key)
		}
	}
	return s
}

// Schema returns a JSON Schema of brain files, for editors to complete and
// check keywords, the catalogue's names and their parameters. It describes the
// usual spelling of each keyword. It cannot know the names that a file defines
// or check expressions; [Registry.Check] does both.
func (c *Catalogue) Schema() ([]byte, error) { return c.contents.schema() }

func (c *contents) schema() ([]byte, error) {
	root := forms["file"].schema()
	root.Schema, root.Required = "http://json-schema.org/draft-07/schema#", []string{"wits"}
	root.Definitions = map[string]*schema{}
	for name, f := range forms {
		root.Definitions[string(name)] = f.schema()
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

func (c *contents) shapes() map[shape]*schema {
	text := func(pattern string) *schema { return &schema{Type: []string{"string"}, Pattern: pattern} }
	scalar, null := ofType("string", "number", "boolean"), ofType("null")
	types := []string{"text"}
	for _, t := range c.Types {
		if t.Variable && !slices.Contains(types, t.Name) {
			types = append(types, t.Name)
		}
	}
	behaviours := []role{roleAction, roleEffect, roleCondition, roleComposite, roleDecorator}
	state := forms["state"].schema()
	state.Type = append(state.Type, "null")
	return map[shape]*schema{
		anything:    {},
		"reference": text(`^\$`),
		"version":   anyOf(ofType("number"), text(`^1$`)),
		aName:       scalar,
		someNames:   oneOrList(scalar),
		aFlag:       anyOf(ofType("boolean"), words("yes", "no", "on", "off")),
		aCount:      orReference(ofType("integer")),
		aNumber:     orReference(ofType("number")),
		aDuration:   orReference(text(`^(0|-?([0-9.]+ ?[a-zµ]+ ?)+)$`), &schema{Const: new(int)}),
		twoNumbers:  pairOf(refer(aNumber)),
		anInput:     c.offer(scalar, roleInput, roleTargetInput),

		"two durations": pairOf(refer(aDuration)),
		"range":         anyOf(refer(twoNumbers), refer("two durations")),
		"delay":         anyOf(refer(aDuration), words("success", "failure", "finish")),
		"result":        words("success", "failure"),
		"depth":         words("shallow", "deep"),
		"combiner":      words("product", "sum", "minimum", "maximum"),
		"type":          anyOf(&schema{Enum: types}, ofType("string")),
		"points":        orReference(arrayOf(anyOf(refer(twoNumbers), ofType("object")))),

		aBehaviour:   anyOf(c.offer(scalar, behaviours...), arrayOf(refer(aBehaviour)), c.calls(behaviourWords, besideName, besideNodes, behaviours...)),
		children:     refer(aBehaviour),
		aCondition:   anyOf(c.offer(scalar, roleCondition), arrayOf(refer(aCondition)), c.calls(conditionWords, nil, nil, roleCondition)),
		"conditions": refer(aCondition),
		aTest:        anyOf(refer(aCondition), refer(aBehaviour)),
		"effect":     anyOf(c.offer(scalar, roleEffect), c.calls(effectWords, nil, nil, roleEffect)),
		effects:      anyOf(oneOrList(refer("effect")), null),
		"curve":      anyOf(words("linear"), closed(c.calls(curveWords, nil, nil))),

		"choices":        orReference(oneOrList(refer("choice"))),
		"cases":          orReference(oneOrList(anyOf(refer("case"), refer("last case")))),
		"transitions":    anyOf(oneOrList(orReference(refer("transition"))), null),
		"considerations": anyOf(oneOrList(anyOf(refer(anInput), refer("consideration"))), null),
		"initial":        anyOf(refer(someNames), refer("start")),

		"constants":        byName(&schema{}),
		"variables":        byName(anyOf(refer("declaration"), &schema{})),
		"named conditions": byName(refer(aCondition)),
		"subtrees":         byName(anyOf(refer("definition"), refer(aBehaviour))),
		"states":           byName(anyOf(state, c.offer(scalar, behaviours...), arrayOf(refer(aBehaviour)))),
		"options":          byName(refer("option")),
		"facts":            byName(anyOf(scalar, refer("fact"))),
		"actions":          byName(refer("action")),
		"goals":            byName(refer("goal")),
	}
}

// offer allows what others does, and has an editor offer the names of the roles.
func (c *contents) offer(others *schema, roles ...role) *schema {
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

// calls is a mapping that has one of the keywords, or a name. See loader.readCall.
func (c *contents) calls(keywords vocabulary, named, common form, roles ...role) *schema {
	s := &schema{Type: []string{"object"}, Properties: map[string]*schema{"about": {}}, Least: 1}
	// Each value is checked once, here, or checking would double with each level.
	shapes := map[string][]shape{}
	for _, k := range slices.Concat(named, common) {
		shapes[k.key] = append(shapes[k.key], k.shape)
	}
	for _, folded := range sortedKeys(keywords) {
		word := keywords[folded]
		keys := slices.Concat(word.form, common).schema()
		for key := range keys.Properties {
			keys.Properties[key] = &schema{}
		}
		s.AllOf = append(s.AllOf, &schema{If: &schema{Required: []string{word.name()}}, Then: keys})
		for _, k := range word.form {
			if !slices.Contains(shapes[k.key], k.shape) {
				shapes[k.key] = append(shapes[k.key], k.shape)
			}
		}
	}
	for key, list := range shapes {
		if s.Properties[key] = refer(list[0]); slices.Contains(list, anything) {
			s.Properties[key] = &schema{}
		}
	}
	for _, word := range keywords {
		s.Properties[word.name()] = described(word.help, s.Properties[word.name()])
	}
	for _, e := range c.Entries {
		if slices.Contains(roles, e.Role) && s.Properties[e.Name] == nil {
			s.Properties[e.Name] = described(e.Help, c.argumentsSchema(e, s))
		}
	}
	return s
}

// argumentsSchema is the value of a registered name in the mapping call.
func (c *contents) argumentsSchema(e entryInfo, call *schema) *schema {
	arguments := orReference(c.fieldsSchema(e.Parameters), ofType("null"))
	if len(e.Parameters) == 1 {
		arguments.AnyOf = append(arguments.AnyOf, &schema{Not: ofType("object"), AllOf: []*schema{c.fieldSchema(e.Parameters[0])}})
	}
	if e.Role != roleComposite && e.Role != roleDecorator {
		return arguments
	}
	call.AllOf = append(call.AllOf, &schema{
		If: &schema{Required: []string{e.Name, "do"}}, Then: &schema{Properties: map[string]*schema{e.Name: arguments}},
	})
	return anyOf(arguments, refer(aBehaviour))
}

func (c *contents) fieldsSchema(fields []fieldInfo) *schema {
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

func (c *contents) fieldSchema(f fieldInfo) *schema {
	switch {
	case f.Key:
		return ofType("string")
	case !slices.ContainsFunc(c.Types, func(t typeInfo) bool { return t.Name == f.Type }):
		return &schema{}
	}
	return refer(shape("type " + f.Type))
}

func (c *contents) typeSchema(t typeInfo) *schema {
	item := c.fieldSchema(fieldInfo{Type: t.Item, Key: t.Keys})
	s := map[string]*schema{
		"bool": refer(aFlag), "int": refer(aCount), "number": refer(aNumber), "duration": refer(aDuration), "text": refer(aName),
		"list": arrayOf(item), "map": {Type: []string{"object"}, Others: item}, "object": anyOf(c.fieldsSchema(t.parameters()), ofType("array")),
	}[t.Kind]
	if s == nil {
		return &schema{}
	}
	if s = orReference(s); t.Text {
		s.AnyOf = append(s.AnyOf, refer(aName))
	}
	if t.Nullable {
		s.AnyOf = append(s.AnyOf, ofType("null"))
	}
	return s
}
