// Package eval reads the values of a file where they were written: references to
// constants, literals of the game's types, variables, expressions and arguments.
// It knows nothing of behaviours. Packages resolve and check both work through it.
package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
)

// Load is what the stages of one load share.
type Load struct {
	Game  *registry.Registry
	Doc   *source.Document
	Log   *Log
	Types *Types
	// Target is set while the parts of an option that has targets are checked.
	Target *Target
	// Planned has the facts that hold a target, by name, while the cost of a planner's action is checked.
	Planned map[string]*PlannedFact
	// Facts are those of a planner, while the parts of its actions and goals are checked, but for their behaviours.
	Facts *Facts
}

// Facts are what an expression in a planner may be taken to read.
type Facts struct {
	Has func(name string) bool
	// Sensors gives the name of each holder that an action changes, by its folded sensor.
	Sensors map[string]string
}

// PlannedFact is a fact as a cost reads it.
type PlannedFact struct {
	Value formula.Value
	Type  *registry.Type
	Used  bool
}

// Target is the variable for an option's targets.
type Target struct {
	Variable *Variable
	// Value is the target being scored. It is nil in the parts that are read once for all.
	Value *formula.Value
	// Readers names the parts that can read it.
	Readers string
}

// Env is where a value was written: the names in sight, and the node that it belongs to.
// It never changes, so the tree can keep one with each value.
type Env struct {
	*Load
	// Scope gives names their meanings. Running is the scope in which the nodes will look
	// keys up, which differs inside an argument of a subtree.
	Scope, Running *Scope
	Site           *Site
	// Conditions are the file's named conditions on the way down.
	Conditions []string
	// Unused says that this is in a definition which nothing uses, so its callers are unknown.
	Unused bool
	// Between says that this is in a condition which a tool tests between frames, outside every node.
	Between bool

	depth int
	open  *openConstant
}

// openConstant is a constant whose value is being read, and those on the way down to it.
type openConstant struct {
	*Binding
	outer *openConstant
}

// Start begins a load, in a scope that is still empty.
func Start(game *registry.Registry, doc *source.Document) *Env {
	log := &Log{Mistakes: doc.Mistakes}
	l := &Load{Game: game, Doc: doc, Log: log.Clone(), Types: &Types{game: game, stubs: map[string]*Variable{}, stubTypes: map[string]*registry.Type{}, spellings: map[string]string{}}}
	l.Log.Mistakes.Add(errors.Join(game.Mistakes...))
	global := &Scope{Names: map[string]*Binding{}}
	return &Env{Load: l, Scope: global, Running: global, Site: &Site{At: doc.Root.Pos}}
}

// Descend counts a level of nesting.
func (env Env) Descend(at syntax.Pos) *Env {
	if env.depth++; env.depth > maxDepth {
		env.stop(at, "the brain nests more than %d deep, counting subtrees and constants; flatten it", maxDepth)
	}
	return &env
}

// Enter begins a node of the brain.
func (env *Env) Enter(at syntax.Pos, label string) *Env {
	if env.Log.nodes++; env.Log.nodes > maxNodes {
		env.stop(at, "the brain has more than %d nodes, counting each use of a subtree or an alias; split it", maxNodes)
	}
	inner := env.Descend(at)
	inner.Site = &Site{parent: env.Site, At: at, Label: label, Named: true, Behaviour: env.Site.Behaviour}
	return inner
}

// Inside moves into the scope of a subtree.
func (env Env) Inside(s *Scope) *Env {
	env.Scope, env.Running = s, s
	return &env
}

// InCondition moves into the definition of a named condition.
func (env Env) InCondition(def *source.Definition) *Env {
	env.Use(def)
	env.Conditions = append(slices.Clip(env.Conditions), def.Name.Text)
	return &env
}

// ConditionNamed returns the file's condition of a name, or nil. Inside its own definition
// the name means the game's, or if the game has none, the one that it replaces.
func (env *Env) ConditionNamed(name string) *source.Definition {
	def, first := env.Doc.Conditions.Index[name], slices.Index(env.Conditions, name)
	if first < 0 {
		return def
	}
	for _, open := range env.Conditions[first:] {
		if def == nil || open != name || env.Game.Entries[name] != nil || env.Game.AgentHas(name) {
			return nil
		}
		def = def.Replaces
	}
	return def
}

// Use notes that a definition is used.
func (env *Env) Use(def *source.Definition) { env.Log.Used[def] = env.Log.Used[def] || !env.Unused }

// Defines reports whether the game or the file has a behaviour or a condition of a name.
func (l *Load) Defines(name string) bool {
	return l.Game.Entries[name] != nil || l.Doc.Subtrees.Index[name] != nil || l.Doc.Conditions.Index[name] != nil
}

// Site is a node of the brain, as a message names it.
type Site struct {
	parent *Site
	At     syntax.Pos
	Label  string
	Named  bool
	// Wraps says that it and its child are one node.
	Wraps bool
	// Behaviour is the nearest site that is one, which takes the [Notes] of those inside it.
	Behaviour *Site
}

// Steps returns the labels from the root down to the site, and those of them that are names.
func (s *Site) Steps() (all, named []string) {
	for ; s.parent != nil; s = s.parent {
		if all = append(all, s.Label); s.Named {
			named = append(named, s.Label)
		}
	}
	slices.Reverse(all)
	slices.Reverse(named)
	return all, named
}

// path is as [brain.Outline.Path] would give, cut short in the middle if it is long.
func (s *Site) path() string {
	var steps []string
	var node *Site
	for ; s.parent != nil; s = s.parent {
		if node == nil || s.Named {
			node = s
		}
		if s.parent.Wraps {
			continue
		}
		if s.parent.parent != nil || node.Named || steps == nil || steps[len(steps)-1] == node.Label {
			steps = append(steps, node.Label)
		}
		node = nil
	}
	slices.Reverse(steps)
	if ends := 8; len(steps) > 2*ends {
		steps = slices.Concat(steps[:ends], []string{"…"}, steps[len(steps)-ends:])
	}
	return strings.Join(steps, "/")
}
