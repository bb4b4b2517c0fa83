package eval

import (
	"fmt"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/syntax"
)

// Variable is a blackboard variable under one name.
type Variable struct {
	*inference
	Name string
	// Game is set if the game registered it.
	Game *registry.Variable
	// Shared says that it lives on a board, which with no game it only stands for.
	Shared bool
	// IsStub says that it stands in for something of the game's.
	IsStub bool
	Used   bool
}

// New returns a variable. It is another name for outer, unless that is nil.
func (t *Types) New(name string, outer *Variable) *Variable {
	v := &Variable{Name: name, inference: &inference{game: t.game}}
	if outer != nil {
		v.inference = outer.inference
	}
	t.variables = append(t.variables, v)
	return v
}

// Key returns the variable's key, of its type as that is known so far.
func (v *Variable) Key() brain.Variable {
	if v.Game != nil {
		return v.Game.Key
	}
	return v.Type().NewKey(v.Name, v.Shared && !v.game.WithoutGame()) // with no game, a scenario must be able to set it
}

// UseKey is Key for a caller that must be checked again if the type changes.
func (v *Variable) UseKey() brain.Variable {
	if t := v.Use(); t != v.assumed {
		v.mixed = true
	}
	v.Used = true
	return v.Key()
}

// Read is [Variable.UseKey], and notes that the node reads the variable.
func (env *Env) Read(v *Variable) brain.Variable {
	key := v.UseKey()
	env.Note(func(n *Notes) { n.Reads = append(n.Reads, key) })
	return key
}

// Write is [Variable.UseKey], and notes that the node writes the variable.
func (env *Env) Write(v *Variable) brain.Variable {
	key := v.UseKey()
	env.Note(func(n *Notes) { n.Writes = append(n.Writes, key) })
	return key
}

// Variable returns the variable that n names, with or without a $, or nil.
func (env *Env) Variable(n *syntax.Node) *Variable {
	n, env = env.Follow(n)
	if n == nil {
		return nil
	}
	name := strings.TrimPrefix(n.Text, "$")
	switch b := env.Scope.Find(name); {
	case n.Kind != syntax.Scalar || name == "":
		env.Errorf(n.Pos, "a variable is needed here, not %s; write its name, as in $target", n.Describe())
	case b != nil && b.Variable != nil:
		return env.unshadowed(n.Pos, b.Variable)
	case b != nil && b.Constant != nil:
		env.Errorf(n.Pos, "%q is a constant, and a variable is needed here; declare it under \"variables\", or pass a variable for it", name)
	case b != nil:
	case strings.HasPrefix(n.Text, "$("):
		env.Errorf(n.Pos, `a variable is needed here, not an expression; "set" one to it first`)
	case env.Game.Stubs:
		return env.Stub(name)
	case env.Game.Entries[name].Is(catalogue.Pool):
		env.Errorf(n.Pos, "%w", notAVariable(name))
	case env.Game.AgentHas(name):
		env.Errorf(n.Pos, "%q is the agent's, which a file can only read; have the game register an effect that changes it, or declare a variable of another name", name)
	default:
		names := env.Scope.List(func(b *Binding) bool { return b.Variable != nil })
		env.Errorf(n.Pos, "no variable %q; %s", name, env.Log.Suggest(name, names, `declare it under "variables", or have the game register it with load.Variable`))
	}
	return nil
}

func notAVariable(pool string) error {
	return fmt.Errorf("%q is a pool, which a file can only claim from; have the game register an input that counts it, or an effect that changes it", pool)
}

// unshadowed returns v, unless the nodes would find another variable by its name as they run.
func (env *Env) unshadowed(at syntax.Pos, v *Variable) *Variable {
	for s := env.Running; s != nil; s = s.around {
		if b := s.own(v.Name); b != nil && b.Variable == v {
			break
		} else if b != nil && b.Variable != nil {
			env.Errorf(at, "this is used in a subtree whose own variable %q hides the one that is meant; rename one", v.Name)
			return nil
		}
	}
	return v
}

// BoundTo returns the variable that a value is a reference to, or nil.
func (env *Env) BoundTo(n *syntax.Node) *Variable {
	n, env = env.Follow(n)
	name, ok := syntax.Reference(n)
	if !ok {
		return nil
	}
	if b := env.Scope.Find(name); b != nil {
		return env.unshadowed(n.Pos, b.Variable)
	}
	if _, field := formula.Find(formula.Members(env.Game.Agent.Body()), name); env.Game.Stubs && env.Game.Imported == nil && !field && env.Game.Entries[name] == nil && formula.IsName(name) {
		return env.Stub(name)
	}
	return nil
}
