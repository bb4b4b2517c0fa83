package canon

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// linear is the curve that changes nothing.
const linear = "linear(slope: 1, intercept: 0)"

// speller spells the value of one setting.
type speller struct {
	indirect, varies bool
	// tests are the named conditions that the expression being spelt calls.
	tests []*tree.Node
}

func (s *speller) done(key, value string) Setting {
	return Setting{Key: key, Value: value, Indirect: s.indirect, Varies: s.varies}
}

func setting(n *tree.Node) Setting {
	s := new(speller)
	done := s.done(n.Key, s.part(n))
	if n.State != nil {
		done.States = []*tree.Node{n.State}
	}
	return done
}

// part spells whatever is not an item.
func (s *speller) part(n *tree.Node) string {
	switch words := keyword.WordsOf[n.Shape]; {
	case n.Env == nil:
		return "a parameter"
	case n.Shape == keyword.Condition:
		return s.condition(n).Text
	case n.Shape == keyword.Effect:
		return s.call(n)
	case n.Shape == "curve":
		return s.curve(n)
	case n.Shape == "clause":
		return clause(n)
	case n.Shape == keyword.Endless:
		return "no limit"
	case n.State != nil:
		s.indirect = s.indirect || n.Key == "in state" && n.Syntax.Text != n.State.Name
		return pathOf(n.State)
	case n.Variable != nil:
		return n.Variable.Name
	case n.Entry != nil:
		return n.Callee
	case n.Parts != nil: // a range
		return "[" + s.part(n.Parts[0]) + ", " + s.part(n.Parts[1]) + "]"
	case words != nil:
		return words[tree.LiteralOr(n, 0)]
	case n.Literal.IsValid():
		return literal(n.Literal)
	case n.Shape == keyword.Input && n.Input != nil && n.Input.Const:
		return formula.Number(n.Input.Number()(formula.Frame{}))
	case n.Shape == keyword.Input, n.Shape == "filter", n.Shape == keyword.Time, n.Shape == keyword.Turns:
		return s.expression(n.Env, n.Syntax).Text
	case n.Key == "with" && n.Parent.Part("job").Entry != nil:
		return "{" + s.join(arguments(n.Parent, n.Parent.Part("job").Entry)) + "}"
	case n.Parent.Literal.IsValid():
		return literal(n.Parent.Literal)
	}
	return s.value(n.Env, n.Syntax, nil)
}

func (s *speller) join(list []Setting) string {
	texts := make([]string, len(list))
	for i, one := range list {
		texts[i], s.indirect = one.Key+": "+one.Value, s.indirect || one.Indirect
	}
	return strings.Join(texts, ", ")
}

// call spells a use of one of the game's names, or of a keyword that has no children.
func (s *speller) call(n *tree.Node) string {
	name, list := n.Callee, []Setting(nil)
	switch n.Kind {
	case tree.Call:
		list = arguments(n, n.Entry)
	case tree.Keyword:
		list = settings(n, "")
		name, s.indirect, list = list[0].Key+" "+list[0].Value, s.indirect || list[0].Indirect, list[1:]
	}
	if len(list) == 0 {
		return name
	}
	return name + "(" + s.join(list) + ")"
}

func (s *speller) condition(n *tree.Node) formula.Spelt {
	if n.Name != "" || n.Fields["loosely"] != nil {
		s.indirect = true
	}
	switch {
	case n.Env == nil:
		return formula.Atom("a parameter")
	case n.Kind == tree.Expression:
		outer := s.tests
		defer func() { s.tests = outer }()
		s.tests = n.Tests
		return s.expression(n.Env, n.Syntax)
	case n.Kind == tree.Keyword:
		var parts []formula.Spelt
		for _, part := range n.All(n.Word.Name()) {
			if part.Shape == keyword.Condition || part.Env == nil {
				parts = append(parts, s.condition(part))
			}
		}
		switch word := n.Word.Name(); {
		case word == "all" && parts != nil, word == "check":
			return formula.Join("and", parts...)
		case word == "any" && parts != nil:
			return formula.Join("or", parts...)
		case word == "all", word == "any":
			return formula.Atom(strconv.FormatBool(word == "all"))
		case word == "not":
			return formula.Not(parts[0])
		case word == "held":
			return formula.Atom("held(" + parts[0].Text + ", for: " + s.part(n.Part("for")) + ")")
		}
	}
	return formula.Atom(s.call(n))
}

func (s *speller) curve(n *tree.Node) string {
	if n.Word == nil {
		return linear
	}
	word := n.Word.Name()
	in, text := n.Part(word), ""
	switch {
	case word == "linear":
		text = fmt.Sprintf("slope: %s, intercept: %s", formula.Number(tree.LiteralOr(in.Part("slope"), 1.0)), formula.Number(tree.LiteralOr(in.Part("intercept"), 0.0)))
	case in.Kind == tree.Mapping:
		text = s.join(settings(in, ""))
	default:
		text = s.part(in)
	}
	if between := n.Part("between"); between.Env != nil {
		text += ", between: " + s.part(between)
	}
	return word + "(" + text + ")"
}

// clause spells a test or a change of a planner's fact.
func clause(n *tree.Node) string {
	if n.Fact == nil {
		return n.Env.Spell(n.Syntax)
	}
	if n.Fact.FactKind == formula.Other {
		return strings.Join(strings.Fields(strings.Replace(n.Env.Spell(n.Syntax), n.Operator, " "+n.Operator+" ", 1)), " ")
	}
	name := n.Fact.Name
	if n.ForAll {
		name += "(all)"
	} else if n.Fact.Variable != nil && n.Parent.Variable != nil {
		name += "(" + n.Parent.Variable.Name + ")"
	}
	switch {
	case n.Fact.FactKind != formula.Bool:
		return name + " " + n.Operator + " " + literal(n.Literal)
	case n.Literal.Bool() == (n.Operator == "!="):
		return "not " + name
	}
	return name
}

// expression spells a scalar that is an expression, with or without a $ before it.
func (s *speller) expression(env *eval.Env, written *syntax.Node) formula.Spelt {
	n, env := env.Follow(written)
	if n == nil {
		return formula.Atom(written.Text)
	}
	s.varies = true
	text := syntax.Unescape(n)
	if env.Spend(n.Pos, len(text)/4); env.Scope.Find(text) != nil || env.Defines(text) {
		return s.name(env, n.Pos, text) // a whole name may be one that an expression could not spell
	}
	return formula.Spell(text, func(name string) formula.Spelt { return s.name(env, n.Pos, name) })
}

// name returns what a name in an expression stands for.
func (s *speller) name(env *eval.Env, at syntax.Pos, written string) formula.Spelt {
	for _, name := range [...]string{written, strings.ReplaceAll(written, "_", " ")} {
		if b := env.Scope.Find(name); b != nil && b.Constant != nil {
			s.indirect = true
			return s.constant(env, syntax.NewScalar(at, "$"+name))
		} else if b != nil {
			return formula.Atom(name)
		}
		if def := env.ConditionNamed(name); def != nil {
			s.indirect = true
			if i := slices.IndexFunc(s.tests, func(n *tree.Node) bool { return n.Name == name }); i >= 0 {
				return s.condition(s.tests[i])
			}
			return s.expression(env.InCondition(def), def.Value)
		}
		if env.Game.Entries[name] != nil {
			return formula.Atom(name)
		}
	}
	fields := formula.Names(formula.Members(env.Game.Agent.Body()))
	if env.Game.Imported != nil {
		fields = catalogue.Names(env.Game.Imported.Agent)
	}
	if i := syntax.IndexFolded(fields, written); i >= 0 {
		return formula.Atom(fields[i])
	}
	return formula.Atom(written)
}

// constant spells a reference to a constant or a parameter as part of an expression.
func (s *speller) constant(env *eval.Env, reference *syntax.Node) formula.Spelt {
	n, inner := env.Follow(reference)
	if n == nil {
		return formula.Atom(reference.Text[1:])
	}
	if v, ok := fixed(env, reference); ok {
		if v.Kind() == reflect.String {
			return formula.Atom(strconv.Quote(v.String()))
		}
		return formula.Atom(literal(v))
	}
	if _, bound := syntax.Reference(n); bound {
		return s.expression(inner, n)
	}
	return formula.Atom(s.value(inner, n, nil))
}

// fixed returns the value of a reference, if it is a constant scalar.
func fixed(env *eval.Env, reference *syntax.Node) (reflect.Value, bool) {
	v, ok := env.Formula(reference, syntax.Unescape(reference), formula.Unknown, new(eval.Usage))
	switch frame := (formula.Frame{}); {
	case !ok || !v.Const:
	case v.Kind == formula.Bool:
		return reflect.ValueOf(v.Bool(frame)), true
	case v.Kind == formula.Int:
		return reflect.ValueOf(v.Int(frame)), true
	case v.Kind == formula.Duration:
		return reflect.ValueOf(time.Duration(v.Int(frame))), true
	case v.Kind == formula.Float:
		return reflect.ValueOf(v.Float(frame)), true
	case v.Kind == formula.Text:
		return reflect.ValueOf(v.Text(frame)), true
	}
	return reflect.Value{}, false
}

var likelyTypes = map[formula.Kind]reflect.Type{
	formula.Int: reflect.TypeFor[int64](), formula.Float: reflect.TypeFor[float64](), formula.Duration: reflect.TypeFor[time.Duration](), formula.Bool: reflect.TypeFor[bool](),
}

// value spells what a file gives to the game. A scalar is of type t, or if that is nil, of the type that it looks like.
func (s *speller) value(env *eval.Env, written *syntax.Node, t reflect.Type) string {
	n, env := env.Follow(written)
	if n == nil {
		return written.Text
	}
	env.Spend(n.Pos, 1)
	if _, bound := syntax.Reference(n); bound {
		if v, ok := fixed(env, n); ok {
			s.indirect = true
			return literal(v)
		}
		spelt := s.expression(env, n).Text
		if formula.IsName(strings.ReplaceAll(spelt, " ", "_")) {
			return "$" + spelt
		}
		return "$(" + spelt + ")"
	}
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, s.value(env, item, nil))
	}
	for _, p := range n.Pairs {
		parts = append(parts, p.Key.Text+": "+s.value(env, p.Value, nil))
	}
	switch t = cmp.Or(t, likelyTypes[formula.KindOfLiteral(n)]); {
	case n.Kind == syntax.Null:
		return "nothing"
	case n.Kind == syntax.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Kind == syntax.Map:
		slices.Sort(parts)
		return "{" + strings.Join(parts, ", ") + "}"
	case t != nil && formula.KindOf(t) != formula.Other && formula.KindOf(t) != formula.Text:
		if v := reflect.New(t).Elem(); formula.SetScalar(v, n.Text) == nil {
			return literal(v)
		}
	}
	return quoteIfNeeded(n.Text)
}

// quoteIfNeeded keeps text from being taken for several values, or for none.
func quoteIfNeeded(text string) string {
	if text == "" || text == "nothing" || strings.ContainsAny(text, `,"[]{}`) || strings.TrimSpace(text) != text {
		return strconv.Quote(text)
	}
	return text
}

// arguments returns what a node gives to one of the game's names, apart from any that is its default.
func arguments(n *tree.Node, e *registry.Entry) (list []Setting) {
	with, env := n.Env.Follow(n.Fields["with"])
	if with == nil || with.Kind == syntax.Null {
		return nil
	}
	fields := parametersOf(env.Game, e)
	if with.Kind != syntax.Map {
		name := "value"
		if len(fields) == 1 {
			name = fields[0].Name
		}
		with = syntax.NewMap(with.Pos).Put(name, with)
	}
	for _, p := range with.Pairs {
		f, s := parameter{Field: catalogue.Field{Name: p.Key.Text}}, new(speller)
		if i := slices.IndexFunc(fields, func(f parameter) bool { return syntax.Fold(f.Name) == syntax.Fold(p.Key.Text) }); i >= 0 {
			f = fields[i]
		}
		value := s.value(env, p.Value, f.goType)
		if f.Key {
			value = "$" + strings.TrimPrefix(value, "$")
		}
		if value != f.Default {
			list = append(list, s.done(f.Name, value))
		}
	}
	slices.SortFunc(list, func(a, b Setting) int { return cmp.Compare(syntax.Fold(a.Key), syntax.Fold(b.Key)) })
	return list
}

type parameter struct {
	catalogue.Field
	goType reflect.Type // nil if it is not known
}

func parametersOf(game *registry.Registry, e *registry.Entry) (list []parameter) {
	if e.Described != nil {
		for _, f := range e.Described.Parameters {
			p, t := parameter{Field: f}, game.Imported.TypeNamed(f.Type)
			if plain := game.Types[t.Kind]; plain != nil && !t.Text {
				p.goType = plain.GoType
			}
			list = append(list, p)
		}
	} else if e.Template.IsValid() {
		for _, m := range registry.ParametersOf(e.Template.Type().Elem()) {
			list = append(list, parameter{catalogue.Field{Name: m.Name, Key: registry.KeyType(m.Type) != nil}, m.Type})
		}
	}
	return list
}

// literal spells a value that has been read as its type.
func literal(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return formula.Number(v.Float())
	case reflect.String:
		return quoteIfNeeded(v.String())
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nothing"
		}
		return literal(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, literal(v.Index(i)))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, literal(v.Field(i)))
		}
	default:
		return fmt.Sprint(v)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
