package check

import (
	"reflect"

	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
	"github.com/wits/wits/load/internal/tree"
)

// scoped checks the declarations of a scope around its body. First values are read
// last, once the body has shown what types the variables have.
func scoped(declarations []*tree.Node, body func()) {
	firsts := make([]*tree.Node, len(declarations))
	for i, n := range declarations {
		n.Typed = tree.Typed{}
		if first := firstValue(n); first != nil && n.Outer == nil {
			if t := first.Env.GuessType(first.Syntax); t != nil && !formula.QuotedNumber(first.Syntax) {
				n.Variable.GuessAs(t)
			}
			firsts[i], n.Variable.IsList = first, n.Variable.IsList || first.Syntax.Kind == syntax.List
		}
	}
	body()
	for i, n := range declarations {
		v, env := n.Variable, n.Env
		switch {
		case firsts[i] != nil && n.Parts != nil:
			n.Literal = firsts[i].Env.ValueOfType(firsts[i].Syntax, v.Use())
		case firsts[i] != nil:
			n.Literal = env.Declared().ValueOfType(firsts[i].Syntax, v.Use())
		case n.Outer != nil:
			n.Outer.UseKey()
		case env.Scope.Outer == nil && v.Used && v.Game == nil && !v.Shared && !env.Game.WithoutGame():
			n.Omitted = true // so that it gets a warning if nothing writes it
		}
		v.UseKey()
	}
}

// firstValue checks how a variable is declared, and returns its first value, or nil.
func firstValue(n *tree.Node) *tree.Node {
	var declared *syntax.Node
	if n.Syntax != nil && n.Syntax.Kind != syntax.Null {
		declared = declaration(n.Env, n.Variable, n.Syntax)
	}
	switch {
	case n.Parts != nil: // the argument of a use
		return n.Parts[0]
	case declared != nil:
		return &tree.Node{Syntax: declared, Env: n.Env}
	}
	return nil
}

// takesKey reports whether a value of a type, which may be nil, can be written with a key.
func takesKey(t *registry.Type, key string) bool {
	if t == nil {
		return false
	}
	kind := t.GoType.Kind()
	return kind == reflect.Map || kind == reflect.Struct && syntax.IndexFolded(formula.Names(registry.ParametersOf(t.GoType)), key) >= 0
}

// declaration applies the keys of a declaration, and returns its value, if any.
func declaration(env *eval.Env, v *eval.Variable, n *syntax.Node) (first *syntax.Node) {
	first, at := n, n.Pos
	// A mapping with other keys than these is a value.
	if n.Kind == syntax.Map && (n.Get("type") != nil || n.Get("default type") != nil && !takesKey(v.Known, "default type") || n.Get("value") != nil || n.Get("shared") != nil || v.Known == nil) {
		f := env.Fields(n, "a variable's declaration", "declaration")
		if first = f["value"]; f["type"] != nil {
			env.Require(f["type"].Pos, v, env.TypeNamed(f["type"]))
		}
		if f["default type"] != nil {
			if t := env.TypeNamed(f["default type"]); t != nil {
				v.GuessAs(t)
			}
		}
		if eval.Fixed(env, f["shared"], false) {
			if at = f["shared"].Pos; v.Game != nil && !v.Shared {
				env.Errorf(at, "the game has %q as each agent's own; remove \"shared\", or have the game make it with NewSharedKey", v.Name)
				return nil
			}
			v.Shared = true
		}
	}
	if v.Shared && (first != nil || env.Scope.Outer != nil) {
		env.Errorf(at, "a shared variable belongs to the game's board, so it has no first value and is not a subtree's own; remove one or the other")
		return nil
	}
	return first
}
