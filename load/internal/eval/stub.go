package eval

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
)

// Stub returns the variable that stands in for a field, a condition or an input of the game's.
func (l *Load) Stub(name string) *Variable {
	t := l.Types
	if t.stubs[name] != nil {
		return t.stubs[name]
	}
	if l.Doc.Variables.Index[name] != nil || l.Game.Variables[name] != nil {
		t.stubs[name] = l.Stub(name + "?") // a variable has its name
	} else {
		t.stubs[name] = t.New(name, nil)
		t.stubs[name].IsStub = true
	}
	return t.stubs[name]
}

// TypedStub is Stub, and gives the variable the named type unless it has one.
func (l *Load) TypedStub(name, typeName string) *Variable {
	v := l.Stub(name)
	v.Known = cmp.Or(v.Known, l.Game.Types[typeName])
	return v
}

// StubKeys returns the keys of the stubs that are used, in order of their names.
func (t *Types) StubKeys() (keys []brain.Variable) {
	for _, name := range registry.SortedKeys(t.stubs) {
		if v := t.stubs[name]; v.Used && v.Name == name {
			keys = append(keys, v.Key())
		}
	}
	return keys
}

// stubType returns a type of the game's, or a list of one, that is not registered.
func (t *Types) stubType(name string) *registry.Type {
	item, isList := strings.CutPrefix(name, registry.ListOf)
	if t.stubTypes[item] == nil {
		t.stubTypes[item] = t.game.Types["text"].Renamed(item, true)
	}
	if isList {
		return t.stubTypes[item].List
	}
	return t.stubTypes[item]
}

// anyArguments checks the arguments of a name that takes any.
func (env *Env) anyArguments(n *syntax.Node) (shown []brain.Param) {
	if n.Kind != syntax.Map {
		n = syntax.NewMap(n.Pos).Put("value", n)
	}
	for _, p := range env.Named(n, "parameters") {
		shown = append(shown, brain.Param{Name: p.Key.Text, Value: env.Spell(p.Value)})
		env.checkValue(p.Value, "", true)
	}
	return shown
}

// describedArguments checks arguments against the parameters that a catalogue lists.
func (env *Env) describedArguments(owner string, list []catalogue.Field, n *syntax.Node) (shown []brain.Param) {
	env.EachParameter(owner, n, catalogue.Names(list), func(i int) bool { return list[i].Required }, func(i int, given *syntax.Node) {
		if list[i].Key && env.leftBlank(given, list[i].Name, list[i].Required) {
			return
		}
		shown = append(shown, brain.Param{Name: list[i].Name, Value: env.Spell(given)})
		env.checkOutput(given, list[i].Name, list[i].Key)
		env.checkField(list[i], given)
	})
	return shown
}

func (env *Env) checkField(f catalogue.Field, n *syntax.Node) {
	if !f.Key {
		env.checkValue(n, f.Type, f.Bindable)
	} else if v := env.Variable(n); v != nil && env.Require(n.Pos, v, env.catalogued(n.Pos, f.Type)) {
		env.Read(v)
		env.Write(v)
	}
}

// catalogued is [Env.typeFor] for a type of the catalogue.
func (env *Env) catalogued(at syntax.Pos, name string) *registry.Type {
	if env.Game.Types[name] == nil {
		env.Errorf(at, "files cannot have variables of type %s; have the game register it with load.Type", name)
	}
	return env.Game.Types[name]
}

// stubValue reads a literal of a type that is stood in for.
func (env *Env) stubValue(n *syntax.Node, typeName string, to reflect.Value) {
	if env.checkValue(n, typeName, false); to.Kind() == reflect.String {
		to.SetString(env.Spell(n))
	} else if to.Type() == reflect.TypeFor[[]string]() {
		env.Each(n, func(env *Env, item *syntax.Node) { to.Set(reflect.Append(to, reflect.ValueOf(env.Spell(item)))) })
	}
}

// checkValue checks a value against a type of the catalogue. One that is not there takes anything.
func (env *Env) checkValue(n *syntax.Node, typeName string, bindable bool) {
	n, env = env.Follow(n)
	if n == nil {
		return
	}
	env = env.Descend(n.Pos)
	env.Spend(n.Pos, 1)
	t := env.Game.Imported.TypeNamed(typeName)
	text, bound := syntax.Reference(n)
	if !bound && !t.Text && (t.Kind == "list" || t.Kind == "object") {
		n = syntax.SplitAtSemicolons(n, t.Kind == "list")
	}
	switch plain := env.Game.Types[t.Kind]; {
	case plain != nil && (bound || !t.Text) && bindable:
		env.literalOrBound(n, reflect.New(t.Storage(plain.GoType)).Elem())
	case plain != nil && (bound || !t.Text):
		env.Literal(n, reflect.New(t.Storage(plain.GoType)).Elem())
	case bound:
		env.checkBound(n, text, t, bindable)
	case t.Text && n.Kind == syntax.Scalar, t.Nullable && n.Kind == syntax.Null:
	case t.Kind == "any" || t.Kind == "list" && n.Kind == syntax.List || t.Kind == "map" && n.Kind == syntax.Map:
		for _, item := range n.Items {
			env.checkField(catalogue.Field{Type: t.Item, Key: t.Keys, Bindable: t.Kind == "any"}, item)
		}
		for _, p := range n.Pairs {
			env.checkField(catalogue.Field{Type: t.Item, Key: t.Keys, Bindable: t.Kind == "any"}, p.Value)
		}
	case t.Kind == "object" && n.Kind == syntax.Map:
		env.describedArguments(t.Name, t.Parameters(), n)
	case t.Kind == "object" && n.Kind == syntax.List && len(n.Items) == len(t.Parameters()):
		for i, f := range t.Parameters() {
			env.checkField(f, n.Items[i])
		}
	default:
		env.Errorf(n.Pos, "%s is not of type %s; give that", n.Describe(), t.Name)
	}
}

func (env *Env) checkBound(n *syntax.Node, text string, t catalogue.Type, bindable bool) {
	v := env.BoundTo(n)
	switch {
	case v != nil && !bindable:
		env.Errorf(n.Pos, "%s can change as the brain runs, and this value is fixed when the file loads; give a literal or a constant", n.Describe())
	case v != nil && t.Kind == "any":
		// There is no telling which of the two the game does.
		env.Read(v)
		env.Write(v)
	case v != nil:
		env.Require(n.Pos, v, env.catalogued(n.Pos, t.Name))
		env.Read(v)
	default:
		var uses Usage
		env.Formula(n, text, formula.Unknown, &uses)
		env.ReadAll(uses)
	}
}

var bracketed = regexp.MustCompile(`\([^()]*\)|\[[^\[\]]*\]`)

var plainPath = regexp.MustCompile(`^[\pL\pN_. ]+$`)

// spelling returns the first way in which a field was written, since the game's HP is also its hp.
func (t *Types) spelling(path string) string {
	if !plainPath.MatchString(path) {
		return path
	}
	folded := syntax.Fold(path)
	t.spellings[folded] = cmp.Or(t.spellings[folded], path)
	return t.spellings[folded]
}

// warnOfSlip warns when a name that is stood in for is nearly one of the file's, since nothing else would notice.
func (env *Env) warnOfSlip(at syntax.Pos, name string) {
	if env.Game.Imported != nil || env.Log.slips[name] {
		return
	}
	env.Log.slips[name] = true
	own, folded := slices.Concat(env.Scope.List(func(*Binding) bool { return true }), env.Doc.Conditions.Names()), syntax.Fold(name)
	if meant, ok := env.Log.Nearest(name, own); ok && !slices.Contains(env.Conditions, meant) && (folded == syntax.Fold(meant) || keyword.OneSlip(folded, syntax.Fold(meant), false)) {
		env.Warnf(at, "%q is taken for one of the game's names; did you mean %q?", name, meant)
	}
}

// stubField returns the variable that stands in for a path from the agent or from a variable.
func (env *Env) stubField(path string) (*Variable, error) {
	name := env.Types.spelling(path)
	if env.Game.Imported == nil {
		if !env.Game.Stubs {
			return nil, formula.ErrUndefined
		}
		return env.Stub(name), nil
	}
	bare := path
	for bracketed.MatchString(bare) {
		bare = bracketed.ReplaceAllStringFunc(bare, func(group string) string { return map[byte]string{'[': ".#"}[group[0]] })
	}
	steps := strings.Split(bare, ".")
	t := catalogue.Type{Kind: "object", Fields: env.Game.Imported.Agent}
	if fact := env.Planned[steps[0]]; fact != nil {
		t, steps = env.Game.Imported.TypeNamed(fact.Type.Name), steps[1:]
	} else if b := env.Scope.Find(steps[0]); b != nil && b.Variable != nil {
		t, steps = env.Game.Imported.TypeNamed(b.Variable.Use().Name), steps[1:]
	} else if steps[0] == "len" && bare != path || strings.Contains(bare, " in ") {
		return env.Stub(path), nil
	}
	for _, step := range steps {
		names := catalogue.Names(t.Fields)
		switch i := syntax.IndexFolded(names, step); {
		case i >= 0:
			t = env.Game.Imported.TypeNamed(t.Fields[i].Type)
		case step == "#" && t.Kind == "list":
			t = env.Game.Imported.TypeNamed(t.Item)
		case t.Kind == "any" || env.Game.Stubs:
			return env.Stub(name), nil
		case t.Name == "":
			return nil, formula.ErrUndefined
		default:
			return nil, fmt.Errorf("the type %s has no field %q; %s", t.Name, step, env.Log.Suggest(step, names, "use one that the game exports"))
		}
	}
	if t.Text {
		return env.Stub(name), nil
	}
	return env.TypedStub(name, t.Kind), nil
}
