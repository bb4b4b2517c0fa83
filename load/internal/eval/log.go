package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/syntax"
)

// The limits on a brain, after includes, subtrees, constants and aliases have
// been expanded. Work is counted in values, and a node is worth several.
const (
	maxNodes         = 50_000
	maxDepth         = 200
	CostOfNode       = 10
	costOfExpression = 40 // and one for each two bytes
	maxWork          = 2 * maxNodes * CostOfNode
	maxCompared      = 1 << 28 // pairs of letters, in the search for near names
)

// Log is what a load has found so far, and what it has cost.
type Log struct {
	Mistakes syntax.Report
	// Mistaken holds the sources of the nodes that have mistakes.
	Mistaken map[string]bool
	Notes    map[*Site]Notes
	// Used holds the definitions that anything uses, with true for those that the brain does.
	Used map[*source.Definition]bool

	warned       map[Note]bool
	slips        map[string]bool // the names of stubs that have been compared with the file's own
	nodes, spent int
	compared     int64
}

// Notes are what a behaviour's hooks, inputs and parameters cannot tell brain.Compile themselves.
type Notes struct {
	Reads, Writes   []brain.Variable
	Sends, Warnings []Note
	Times           []string // the names that are given to time_in
}

// Note is an event that is sent, or a warning.
type Note struct {
	At   syntax.Pos
	Text string
}

// Clone returns a log that goes on from this one, and leaves it as it is.
func (l Log) Clone() *Log {
	l.Mistakes.List = slices.Clone(l.Mistakes.List)
	l.Mistaken, l.Notes, l.Used, l.warned = clone(l.Mistaken), clone(l.Notes), clone(l.Used), clone(l.warned)
	l.slips = clone(l.slips)
	return &l
}

func clone[K comparable, V any](m map[K]V) map[K]V {
	other := make(map[K]V, len(m))
	maps.Copy(other, m)
	return other
}

// Count returns how many mistakes there have been.
func (l *Log) Count() int { return len(l.Mistakes.List) }

// Suggest returns a near miss if there is one, and otherwise the remedy.
func (l *Log) Suggest(name string, candidates []string, remedy string) string {
	if l.spent += len(candidates); l.Mistakes.Full() {
		return remedy
	}
	if meant, ok := l.Nearest(name, candidates); ok {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return remedy
}

// Nearest is [near.Nearest] until the comparisons of a load reach their limit.
func (l *Log) Nearest(name string, candidates []string) (string, bool) {
	size := int64(min(len(name), 100))
	if l.compared += size * size * int64(len(candidates)); l.compared > maxCompared {
		return "", false
	}
	return near.Nearest(name, candidates)
}

// CostOfText is the work of looking at a node's own text and keys, which is
// nothing unless they are very long.
func CostOfText(n *syntax.Node) int {
	size := len(n.Text)
	for _, p := range n.Pairs {
		size += 1 + len(p.Key.Text)
	}
	return size / 256
}

// stopped is the panic that ends a stage which is past a limit.
type stopped struct{}

// Run returns what some stages do, or false if they pass a limit.
func Run(stages func() bool) bool {
	defer func() {
		if cause := recover(); cause != nil && cause != (stopped{}) {
			panic(cause)
		}
	}()
	return stages()
}

func (env *Env) stop(at syntax.Pos, format string, args ...any) {
	env.Log.Mistakes.List = env.Log.Mistakes.List[:min(env.Log.Count(), syntax.MaxMistakes-1)]
	env.Errorf(at, format, args...)
	panic(stopped{})
}

// Spend counts some work.
func (env *Env) Spend(at syntax.Pos, work int) {
	if env.Log.spent += work; env.Log.spent > maxWork {
		env.stop(at, "the brain is too large, counting each use of a subtree, a constant or an alias; the limit is about %d nodes with their values, so split it", maxNodes)
	}
}

// Errorf notes a mistake in the node.
func (env *Env) Errorf(at syntax.Pos, format string, args ...any) {
	log := env.Log
	if log.Mistaken[env.Site.At.String()] = true; !log.Mistakes.More || !log.Mistakes.Full() {
		log.spent += CostOfNode
		log.Mistakes.Add(&brain.Error{Source: at.String(), Path: env.Site.path(), Err: fmt.Errorf(format, args...)})
	}
}

// Warnf leaves a warning with the node. One in a subtree is given once, however often that is used.
func (env *Env) Warnf(at syntax.Pos, format string, args ...any) {
	warning := Note{at, fmt.Sprintf(format, args...)}
	if log := env.Log; env.Site.parent != nil && !log.warned[warning] && len(log.warned) < syntax.MaxMistakes {
		log.warned[warning] = true
		env.Note(func(n *Notes) { n.Warnings = append(n.Warnings, warning) })
	}
}

// Note adds to the notes of the nearest behaviour.
func (env *Env) Note(add func(*Notes)) {
	notes := env.Log.Notes[env.Site.Behaviour]
	add(&notes)
	env.Log.Notes[env.Site.Behaviour] = notes
}
