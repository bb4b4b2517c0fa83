package eval

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
)

// Types holds the variables of a load, and what is known of their types.
type Types struct {
	game      *registry.Registry
	variables []*Variable
	stubs     map[string]*Variable
	stubTypes map[string]*registry.Type
	// spellings has the name of the first stub for each field, by [syntax.Fold].
	spellings map[string]string
}

// inference is what is known of a type, which a variable shares with its aliases.
type inference struct {
	game *registry.Registry
	// Known comes from a declaration or from the game, and Guess from a literal or an expression.
	Known, Guess *registry.Type
	IsList       bool
	// assumed is the type that the first use in this round was checked with.
	assumed *registry.Type
	// mixed says that a later use in this round had a key of another type.
	mixed bool
}

// Type returns the type as it is known so far. With nothing to go on, that is text.
func (i *inference) Type() *registry.Type {
	if i.IsList {
		return cmp.Or(i.Known, i.Guess, i.game.Types["text"].List)
	}
	return cmp.Or(i.Known, i.Guess, i.game.Types["text"])
}

// Use is Type for a caller that must be checked again if the type changes.
func (i *inference) Use() *registry.Type {
	i.assumed = cmp.Or(i.assumed, i.Type())
	return i.Type()
}

// GuessAs guesses the type, unless there is a guess already. One of int gives way to one of number.
func (i *inference) GuessAs(t *registry.Type) {
	whole, fraction := i.game.Types["int"], i.game.Types["number"]
	if i.Guess == nil || i.Guess == whole && t == fraction || i.Guess == whole.List && t == fraction.List {
		i.Guess = t
	}
}

// Reset leaves each variable with no type, unless it is the game's.
func (t *Types) Reset() {
	for _, v := range t.variables {
		*v.inference = inference{game: t.game}
	}
	for _, v := range t.variables {
		if v.Game != nil {
			v.Known = v.Game.Type
		}
	}
}

// NextRound forgets how the variables were used, and keeps their types.
func (t *Types) NextRound() {
	for _, v := range t.variables {
		v.assumed, v.mixed, v.Used = nil, false, false
	}
}

// Settled reports whether every use in this round was checked with its variable's final type.
func (t *Types) Settled() bool {
	return !slices.ContainsFunc(t.variables, func(v *Variable) bool { return v.mixed || v.assumed != nil && v.assumed != v.Type() })
}

// Require gives a variable a type, and reports whether that is now its type.
func (env *Env) Require(at syntax.Pos, v *Variable, t *registry.Type) bool {
	if t == nil {
		return false
	}
	if v.Known = cmp.Or(v.Known, t); v.Known != t {
		env.Errorf(at, "the variable %q is of type %s, and %s is needed here; use another variable", v.Name, v.Known.Name, t.Name)
	}
	return v.Known == t
}

// Unify makes a's type what of gives for b's, and b's what back gives for a's, as far
// as they are known. It reports whether they agree. Either gives nil for no such type.
func (env *Env) Unify(at syntax.Pos, a, b *Variable, of, back func(*registry.Type) *registry.Type) bool {
	for _, way := range [...]struct {
		to, from *Variable
		convert  func(*registry.Type) *registry.Type
	}{{a, b, of}, {b, a, back}} {
		if from := way.from; from.Known != nil {
			way.to.Known = cmp.Or(way.to.Known, way.convert(from.Known))
		} else if from.Guess != nil && way.convert(from.Guess) != nil {
			way.to.GuessAs(way.convert(from.Guess))
		}
	}
	if a.Use() != of(b.Use()) {
		env.Errorf(at, "%q is of type %s and %q is of type %s, which do not go together here; change one", a.Name, a.Use().Name, b.Name, b.Use().Name)
		return false
	}
	return true
}

// Itself is the conversion for two variables of one type.
func Itself(t *registry.Type) *registry.Type { return t }

// ItemType is the conversion from a list to its item.
func ItemType(t *registry.Type) *registry.Type { return t.Item }

// ListType is the conversion from an item to a list of them.
func ListType(t *registry.Type) *registry.Type { return t.List }

// typeFor returns the type of variable that holds a t, or reports that there is none.
func (env *Env) typeFor(at syntax.Pos, t reflect.Type) *registry.Type {
	if env.Game.TypesOf[t] == nil {
		env.Errorf(at, "files cannot have variables of type %v; have the game register it with load.Type", t)
	}
	return env.Game.TypesOf[t]
}

// TypeNamed returns the type that a declaration names, or nil.
func (env *Env) TypeNamed(n *syntax.Node) *registry.Type {
	name := Fixed(env, n, "")
	if t := env.Game.Types[name]; t != nil || name == "" {
		return t
	}
	names := registry.SortedKeys(env.Game.Types)
	if i := syntax.IndexFolded(names, name); i >= 0 {
		return env.Game.Types[names[i]]
	}
	if env.Game.Stubs {
		return env.Types.stubType(name)
	}
	names = slices.DeleteFunc(names, func(other string) bool {
		return strings.HasPrefix(other, registry.ListOf) != strings.HasPrefix(name, registry.ListOf)
	})
	env.Errorf(n.Pos, "no type %q; %s", name, env.Log.Suggest(name, names, syntax.OneOf(names)))
	return nil
}

// GuessType returns the type that a literal looks like, or nil.
func (env *Env) GuessType(n *syntax.Node) *registry.Type {
	n, env = env.Follow(n)
	if n == nil {
		return nil
	}
	env = env.Descend(n.Pos)
	env.Spend(n.Pos, 1)
	if text, ok := syntax.Reference(n); ok {
		v, _ := env.Formula(n, text, formula.Unknown, new(Usage))
		return env.Game.TypeOfKind(v.Kind)
	}
	switch n.Kind {
	case syntax.Scalar:
		return env.Game.TypeOfKind(formula.KindOfLiteral(n))
	case syntax.List:
		if len(n.Items) == 0 {
			return nil
		}
		items := &inference{game: env.Game}
		for _, item := range n.Items {
			if t := env.GuessType(item); t != nil {
				items.GuessAs(t)
			}
		}
		return items.Type().List
	}
	return nil
}

// InferFrom infers a variable's type from a value, whose own type gives it by way of convert.
func (env *Env) InferFrom(v *Variable, n *syntax.Node, convert func(*registry.Type) *registry.Type) {
	if v.Known != nil {
		return
	}
	t, certain := env.TypeOfValue(n)
	switch {
	case t == nil || convert(t) == nil:
	case certain:
		v.Known = convert(t)
	default:
		v.GuessAs(convert(t))
	}
}

// TypeOfValue returns the type that a value seems to have, or nil, and whether that is certain.
func (env *Env) TypeOfValue(n *syntax.Node) (t *registry.Type, certain bool) {
	if v := env.BoundTo(n); v != nil {
		if v.Known == nil && v.Guess == nil {
			return nil, false
		}
		return v.Use(), v.Known != nil
	}
	n, env = env.Follow(n)
	text, bound := syntax.Reference(n)
	if !bound {
		return env.GuessType(n), false
	}
	v, _ := env.Formula(n, text, formula.Unknown, new(Usage))
	if v.Kind == formula.Other {
		return env.typeFor(n.Pos, v.Type), true
	}
	if v.Guessed {
		return nil, false
	}
	return env.Game.TypeOfKind(v.Kind), false
}
