package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/keyword"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
)

// Scope holds the constants, parameters and variables of a document or of one
// use of a subtree. What it lacks is looked for in that of the caller.
type Scope struct {
	// Outer is the Scope of the [Env] that it was opened in, and around that one's Running.
	Outer, around *Scope
	Subtree       *source.Definition
	Names         map[string]*Binding
	// limit, unless it is zero, hides the names from that place on.
	limit int
}

// NewScope opens a scope for a use of a subtree, which is nil if that is written in place.
func (env *Env) NewScope(subtree *source.Definition) *Scope {
	return &Scope{Outer: env.Scope, around: env.Running, Subtree: subtree, Names: map[string]*Binding{}}
}

// Binding is a constant or a variable. With neither, it stands for what an
// unknown caller would give.
type Binding struct {
	Variable *Variable
	Constant *syntax.Node
	Scope    *Scope // where the constant was written
	// Own says that the file declares it, and it is no parameter.
	Own   bool
	place int // among the names of its scope, from 1
}

// Add gives a name a meaning.
func (s *Scope) Add(name string, b Binding) {
	b.place = len(s.Names) + 1
	s.Names[name] = &b
}

// own returns what a name means in this scope alone, or nil.
func (s *Scope) own(name string) *Binding {
	if b := s.Names[name]; b != nil && (s.limit == 0 || b.place < s.limit) {
		return b
	}
	return nil
}

// Declaring moves to a declaration in a scope, which sees only the names that are there so far.
func (env *Env) Declaring(s Scope) *Env {
	s.limit = len(s.Names) + 1
	return env.Inside(&s)
}

// Declared moves from a declaration to where its first value is worked out, which sees all
// the names of its scope, and is outside its subtree.
func (env Env) Declared() *Env {
	whole := *env.Scope
	whole.limit = 0
	env.Scope, env.Running = &whole, cmp.Or(whole.around, &whole)
	return &env
}

// Follow replaces a reference to a constant by its value, with the place where
// that was written. It returns nil for a value that cannot be known.
func (env *Env) Follow(n *syntax.Node) (*syntax.Node, *Env) {
	if n != nil {
		env.Spend(n.Pos, CostOfText(n))
	}
	if name, ok := syntax.Reference(n); ok {
		if b := env.Scope.Find(name); b != nil && b.Variable == nil {
			return env.expand(name, b, n.Pos)
		}
	}
	return n, env
}

func (env *Env) expand(name string, b *Binding, at syntax.Pos) (*syntax.Node, *Env) {
	for open := env.open; open != nil; open = open.outer {
		if open.Binding == b {
			env.Errorf(at, "the constant %q is defined by way of itself; give it a value", name)
			return nil, env
		}
	}
	if b.Constant == nil {
		return nil, env
	}
	env.Spend(at, 1)
	if env.warnOfCapture(at, name, b); b.Own {
		env.Use(env.Doc.Constants.Index[name])
	}
	inner := env.Descend(at)
	inner.Scope, inner.open = b.Scope, &openConstant{b, env.open}
	return inner.Follow(b.Constant)
}

// Each visits a value, or each item if it is a list, through any constants.
func (env *Env) Each(n *syntax.Node, visit func(*Env, *syntax.Node)) {
	n, env = env.Follow(n)
	for _, item := range syntax.OneOrMany(n) {
		env.Spend(item.Pos, 1)
		visit(env, item)
	}
}

// Find returns what a name means, or nil.
func (s *Scope) Find(name string) *Binding {
	for ; s != nil; s = s.Outer {
		if b := s.own(name); b != nil {
			return b
		}
	}
	return nil
}

// List returns the names in sight whose bindings keep accepts, in order.
func (s *Scope) List(keep func(*Binding) bool) (names []string) {
	for ; s != nil; s = s.Outer {
		for name, b := range s.Names {
			if s.own(name) != nil && keep(b) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// Spell returns a value as people should see it, with constants replaced.
func (env *Env) Spell(n *syntax.Node) string {
	n, env = env.Follow(n)
	if n == nil {
		return ""
	}
	env = env.Descend(n.Pos)
	env.Spend(n.Pos, 1+len(n.Text)/16)
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, env.Spell(item))
	}
	for _, p := range n.Pairs {
		parts = append(parts, p.Key.Text+": "+env.Spell(p.Value))
	}
	switch n.Kind {
	case syntax.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case syntax.Map:
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if _, bound := syntax.Reference(n); bound {
		return n.Text
	}
	return syntax.Unescape(n)
}

// Fields is [keyword.ReadFields], with its work counted.
func (env *Env) Fields(n *syntax.Node, what string, s keyword.Shape) keyword.Fields {
	if n != nil {
		env.Spend(n.Pos, CostOfNode+CostOfText(n))
	}
	return keyword.ReadFields(env, n, what, keyword.Forms[s])
}

// Named is [keyword.ReadEntries], with its work counted.
func (env *Env) Named(n *syntax.Node, what string) []syntax.Pair {
	if n != nil {
		env.Spend(n.Pos, len(n.Items)+len(n.Pairs)+CostOfText(n))
	}
	return keyword.ReadEntries(env, n, what)
}

// warnOfHiding warns when an expression finds the file's own variable or constant
// by a name that the agent has too.
func (env *Env) warnOfHiding(at syntax.Pos, name string, b *Binding) {
	if b.Own && env.Game.AgentHas(name) {
		env.Warnf(at, "%q is the file's own, which hides the agent's of that name; rename it", name)
	}
}

// warnOfCapture warns when a subtree, reaching for one of the file's constants,
// finds a parameter of that name which belongs to a subtree that uses it.
func (env *Env) warnOfCapture(at syntax.Pos, name string, b *Binding) {
	if passed, _ := syntax.Reference(b.Constant); b.Own || passed == name || env.Doc.Constants.Index[name] == nil {
		return
	}
	s, crossed := env.Scope, false
	for ; s != nil && s.Names[name] != b; s = s.Outer {
		crossed = crossed || s.Subtree != nil
	}
	if crossed && s != nil && s.Subtree != nil {
		env.Warnf(at, "%q here is the parameter of %s, which hides the constant; rename one, or pass it on as a parameter", name, s.Subtree.Name.Describe())
	}
}
