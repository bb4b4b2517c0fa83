package eval

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/value"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
)

// Arguments reads the parameters that n, which may be nil, gives an entry.
func (env *Env) Arguments(e *registry.Entry, at syntax.Pos, n *syntax.Node) (args registry.Arguments) {
	if n, env = env.Follow(n); n == nil || n.Kind == syntax.Null {
		n = syntax.NewMap(at)
	}
	switch {
	case e.Open:
		return registry.Arguments{Shown: env.anyArguments(n)}
	case e.Described != nil:
		return registry.Arguments{Shown: env.describedArguments(e.Name, e.Described.Parameters, n)}
	}
	template := reflect.ValueOf(new(struct{}))
	if e.Template.IsValid() {
		template = e.Template
	}
	args.Value, args.Agent = reflect.New(template.Type().Elem()), env.Game.Agent
	target := args.Value.Elem()
	target.Set(template.Elem())
	list := registry.ParametersOf(target.Type())
	names := formula.Names(list)
	n = env.refuseUnexported(e.Name, n, target.Type(), names)
	env.EachParameter(e.Name, n, names, func(i int) bool { return registry.Required(target, list[i]) }, func(i int, given *syntax.Node) {
		if registry.KeyType(list[i].Type) != nil && env.leftBlank(given, names[i], registry.Required(target, list[i])) {
			return
		}
		m, shown := list[i], env.Spell(given)
		env.checkOutput(given, m.Name, registry.KeyType(m.Type) != nil)
		args.Shown = append(args.Shown, brain.Param{Name: m.Name, Value: shown})
		if !e.Bindable(m) {
			env.Literal(given, target.FieldByIndex(m.Field.Index))
		} else if store := env.literalOrBound(given, target.FieldByIndex(m.Field.Index)); store != nil {
			args.Bind(m, store, shown)
		}
	})
	return args
}

// refuseUnexported reports each parameter in n that t has only an unexported field for,
// and returns n without those.
func (env *Env) refuseUnexported(owner string, n *syntax.Node, t reflect.Type, names []string) *syntax.Node {
	var hidden []string
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); !f.IsExported() && !f.Anonymous {
			hidden = append(hidden, f.Name)
		}
	}
	rest := *n
	rest.Pairs = slices.DeleteFunc(slices.Clone(n.Pairs), func(p syntax.Pair) bool {
		i := syntax.IndexFolded(hidden, p.Key.Text)
		if i < 0 || syntax.IndexFolded(names, p.Key.Text) >= 0 {
			return false
		}
		env.Errorf(p.Key.Pos, "%q has no parameter %s; remove it, or have the game export the field %s", owner, p.Key.Describe(), hidden[i])
		return true
	})
	return &rest
}

// leftBlank reports whether a key is given empty text, which is how an editor that writes
// every property leaves one out. That is a mistake if the key is required.
func (env *Env) leftBlank(given *syntax.Node, name string, required bool) bool {
	given, env = env.Follow(given)
	blank := given != nil && given.Kind == syntax.Scalar && given.Text == ""
	if blank && required {
		env.Errorf(given.Pos, `the parameter %q is empty; name a variable, or have the game tag the field load:",optional"`, name)
	}
	return blank
}

// checkOutput warns of an output port whose writes would go nowhere.
func (env *Env) checkOutput(given *syntax.Node, name string, isKey bool) {
	if given.Output && !isKey {
		env.Warnf(given.Pos, "the model says that the port %q is an output, and the game has it as a plain field, which is only read; have the game make that a brain.Key, or correct the model", name)
	}
}

// EachParameter visits the entries of a mapping of parameters, by their places
// among the names. The one value of an owner with one parameter needs no name.
func (env *Env) EachParameter(owner string, n *syntax.Node, names []string, required func(int) bool, visit func(int, *syntax.Node)) {
	switch {
	case n.Kind == syntax.Map:
	case len(names) == 1:
		visit(0, n)
		return
	case len(names) == 0:
		env.Errorf(n.Pos, "%q has no parameters, and is given %s; write its name alone", owner, n.Describe())
		return
	default:
		env.Errorf(n.Pos, "%q is given %s; give its parameters by name, as in {%s: ...}", owner, n.Describe(), names[0])
		return
	}
	given, misspelt := make([]bool, len(names)), false
	for _, p := range n.Pairs {
		env.Spend(p.Key.Pos, 1+len(names)/8)
		i := slices.Index(names, p.Key.Text)
		if i < 0 {
			i = syntax.IndexFolded(names, p.Key.Text)
		}
		switch {
		case i < 0 && p.Key.Optional:
			env.Warnf(p.Key.Pos, "the model gives %q a default for %s, which the game's has not got; correct the model", owner, p.Key.Describe())
		case i < 0:
			misspelt = true
			env.Errorf(p.Key.Pos, "%q has no parameter %s; %s", owner, p.Key.Describe(), env.Log.Suggest(p.Key.Text, names, syntax.OneOf(names)))
		case given[i]:
			env.Errorf(p.Key.Pos, "the parameter %s is given twice; remove one", p.Key.Describe())
		default:
			given[i] = true
			visit(i, p.Value)
		}
	}
	for i, name := range names {
		if !given[i] && !misspelt && required(i) {
			env.Errorf(n.Pos, "%q needs the parameter %q; give it", owner, name)
		}
	}
}

// AsWritten returns the parameters of a use of e, which may be nil, as a
// [syntax.Call] has them: under the names that the file gave, with constants replaced
// and with numbers and truths spelt plainly.
func (env *Env) AsWritten(e *registry.Entry, with *syntax.Node, args registry.Arguments) (params []brain.Param) {
	with, env = env.Follow(with)
	if with == nil || with.Kind != syntax.Map && len(args.Shown) != 1 {
		return args.Shown
	}
	if with.Kind != syntax.Map {
		with = syntax.NewMap(with.Pos).Put(args.Shown[0].Name, with)
	}
	for _, p := range with.Pairs {
		params = append(params, brain.Param{Name: p.Key.Text, Value: env.spellArgument(p.Value, env.parameter(e, p.Key.Text), e.TakesKey(p.Key.Text))})
	}
	return params
}

func (env *Env) spellArgument(n *syntax.Node, of slot, isKey bool) string {
	n, env = env.Follow(n)
	switch {
	case n != nil && n.Kind == syntax.List:
		items := make([]string, len(n.Items))
		for i, item := range n.Items {
			items[i] = env.spellItem(item, env.item(of, i))
		}
		return value.List(items)
	case n == nil || n.Kind != syntax.Scalar:
		return env.Spell(n)
	case isKey && n.Text != "":
		return "$" + strings.TrimPrefix(n.Text, "$")
	case strings.IndexAny(n.Text, `["`) == 0:
		return strconv.Quote(n.Text)
	}
	parts := strings.Split(n.Text, ";")
	for i := range parts {
		parts[i] = env.plainly(env.item(of, i), parts[i])
	}
	return env.plainly(of, strings.Join(parts, ";"))
}

func (env *Env) spellItem(n *syntax.Node, of slot) string {
	n, env = env.Follow(n)
	if n == nil || n.Kind != syntax.Scalar {
		return env.Spell(n)
	}
	return value.Item(env.plainly(of, env.Spell(n)))
}
