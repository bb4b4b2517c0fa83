package load

import (
	"cmp"
	"errors"
	"reflect"
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/syntax"
)

// Value is YAML or JSON that is not a brain, such as a saved [Catalogue] or a
// tool's own input. It is read by the rules of brain files, and its mistakes
// have their places. The zero Value is one that was not given.
type Value struct{ node *syntax.Node }

// Value reads a whole file, with no includes and no foreign formats.
func (r Reader) Value(name string) (Value, error) {
	root, err := r.source().Value(name)
	if err != nil {
		return Value{}, err
	}
	return Value{root}, nil
}

// NewValue returns text that came from somewhere else, such as a flag, which
// messages call source.
func NewValue(source, text string) Value {
	return Value{syntax.NewScalar(syntax.Pos{File: source}, syntax.Compose(text))}
}

func (v Value) read() *syntax.Node { return cmp.Or(v.node, syntax.NewNull(syntax.Pos{})) }

// Errorf returns a mistake at the value's place.
func (v Value) Errorf(format string, args ...any) *brain.Error {
	return v.read().Errorf(format, args...)
}

// Among returns the value's index among the names of some sort of thing, or an
// error that suggests one.
func (v Value) Among(what string, names []string) (int, error) { return v.read().Among(what, names) }

// Decode stores the value in what into points to, and reports every mistake.
//
//   - A number, a duration, a bool or a string is written as in a brain file. An
//     interface takes whichever of those the text looks like.
//   - A struct is a mapping, by the names in its json tags or else its fields'.
//     Unknown and duplicate keys are mistakes.
//   - A slice is a list, or one item. A [][2]Value is a mapping's keys and values.
//   - A [Catalogue] is its JSON.
//   - A Value is kept as it is, to be decoded later.
func (v Value) Decode(into any) error {
	to := reflect.ValueOf(into)
	if to.Kind() != reflect.Pointer || to.IsNil() {
		return errors.New("load: Decode has nowhere to store the value; pass a pointer")
	}
	var d decoder
	d.decode(v.read(), to.Elem(), "this mapping")
	return d.Err()
}

type decoder struct{ syntax.Report }

var likelyTypes = map[formula.Kind]any{formula.Bool: false, formula.Int: 0, formula.Float: 0.0, formula.Text: ""}

// decode stores one value. If it is a struct, messages call it what.
func (d *decoder) decode(n *syntax.Node, to reflect.Value, what string) {
	switch t := to.Type(); {
	case d.More:
	case t == reflect.TypeFor[Value]():
		to.Set(reflect.ValueOf(Value{n}))
	case t == reflect.TypeFor[Catalogue]():
		if n.Get("entries") == nil {
			d.Errorf(n.Pos, `the file has no "entries", so it is not a catalogue; save what Registry.Catalogue returns as JSON`)
			return
		}
		var c catalogue.Contents
		d.fields(n, reflect.ValueOf(&c).Elem(), what)
		to.Set(reflect.ValueOf(Catalogue{c}))
	case t == reflect.TypeFor[[][2]Value]():
		var pairs [][2]Value
		for _, p := range keyword.ReadEntries(d, n, "entries") {
			pairs = append(pairs, [2]Value{{p.Key}, {p.Value}})
		}
		to.Set(reflect.ValueOf(pairs))
	case t.Kind() == reflect.Slice:
		items := syntax.OneOrMany(n)
		to.Set(reflect.MakeSlice(t, len(items), len(items)))
		for i, item := range items {
			d.decode(item, to.Index(i), "this mapping")
		}
	case t.Kind() == reflect.Struct:
		d.fields(n, to, what)
	case t.Kind() == reflect.Interface && t.NumMethod() == 0 && n.Kind == syntax.Scalar:
		like := reflect.New(cmp.Or(reflect.TypeOf(likelyTypes[formula.KindOfLiteral(n)]), reflect.TypeFor[time.Duration]())).Elem()
		d.decode(n, like, what)
		to.Set(like)
	case n.Kind != syntax.Scalar || formula.KindOf(t) == formula.Other:
		d.Errorf(n.Pos, "the value is %s; give %s", n.Describe(), wanted(t))
	default:
		if err := formula.SetScalar(to, n.Text); err != nil {
			d.Errorf(n.Pos, "%s %w", n.Describe(), err)
		}
	}
}

func wanted(t reflect.Type) string {
	if t.Kind() == reflect.Interface {
		return "a number, a duration, true, false or text"
	}
	return formula.DescribeType(t)
}

func (d *decoder) fields(n *syntax.Node, to reflect.Value, what string) {
	var known keyword.Form
	var places []reflect.Value
	for i := range to.NumField() {
		if f := to.Type().Field(i); f.IsExported() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			key := keyword.Field{Key: cmp.Or(name, strings.ToLower(f.Name)), Shape: keyword.Name}
			if f.Type.Kind() == reflect.Slice {
				key.Shape = keyword.Anything // which may be empty
			}
			known, places = append(known, key), append(places, to.Field(i))
		}
	}
	given := keyword.ReadFields(d, n, what, known)
	for i, k := range known {
		if given[k.Key] != nil {
			d.decode(given[k.Key], places[i], syntax.Quote(k.Key))
		}
	}
}
