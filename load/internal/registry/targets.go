package registry

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/target"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/formula"
	"github.com/wits/wits/utility"
)

// TargetList is a list of targets with their type erased. Its method does not name
// the type of its result: a type that a Registry leads to is compiled again in the
// game's package, and that one leads to all of package utility.
type TargetList interface {
	scoring(in Agent) any // a Scoring
	// Planning returns the list for a planner.
	Planning() target.List
}

// Scoring makes the parts of a reasoner that need the type of its targets.
type Scoring interface {
	Consider(name string, input func(formula.Frame) float64) utility.Consideration[erased.Agent]
	Option(key brain.Variable, pool *Entry, filters []Filter, name string, do erased.Behaviour, considerations []utility.Consideration[erased.Agent]) *utility.Option[erased.Agent]
}

// Filter is a named test of a target.
type Filter struct {
	Name  string
	Holds func(formula.Frame) bool
}

type targetsOf[T comparable] func(*erased.Context) []T

func (list targetsOf[T]) scoring(in Agent) any { return scoringOf[T]{list, in} }

func (list targetsOf[T]) Planning() target.List {
	return target.Func[T](erased.OfContext[erased.Agent, []T](list))
}

type scoringOf[T comparable] struct {
	list targetsOf[T]
	in   Agent
}

func (s scoringOf[T]) Consider(name string, input func(formula.Frame) float64) utility.Consideration[erased.Agent] {
	return utility.ConsiderTargetContext(name, ofTarget[T](s.in, input))
}

func (s scoringOf[T]) Option(key brain.Variable, pool *Entry, filters []Filter, name string, do erased.Behaviour, considerations []utility.Consideration[erased.Agent]) *utility.Option[erased.Agent] {
	targets := utility.NewTargetsContext(keyOf[T](key), s.list)
	for _, f := range filters {
		targets = targets.WhereContext(f.Name, ofTarget[T](s.in, f.Holds))
	}
	if pool != nil && pool.Described == nil {
		targets = claim.Among(claim.Items[T](pool.Items), targets)
	}
	return targets.Option(name, do, considerations...)
}

// ListedBy returns the targets that a variable lists, or nil if they are not of
// a type that stands in for the game's.
func ListedBy(list brain.Variable) TargetList {
	switch key := list.(type) {
	case brain.Key[[]string]:
		return targetsIn(key)
	case brain.Key[[]int]:
		return targetsIn(key)
	case brain.Key[[]float64]:
		return targetsIn(key)
	case brain.Key[[]bool]:
		return targetsIn(key)
	}
	return nil
}

func targetsIn[T comparable](key brain.Key[[]T]) targetsOf[T] {
	return func(c *erased.Context) []T { return key.Get(c) }
}

// AddTargets registers a list of targets.
func AddTargets[T comparable](r *Registry, name string, missing bool, list func(*erased.Context) []T) {
	r.Add(name, missing, Entry{Role: catalogue.Targets, Target: EnsureType[T](r).GoType, Targets: targetsOf[T](list)})
}

// ScoringOf returns the Scoring of a list.
func ScoringOf(list TargetList, a Agent) Scoring { return list.scoring(a).(Scoring) }
