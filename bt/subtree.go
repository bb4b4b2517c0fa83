package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// Subtree runs child in a scope of its own, and gives its result. The variables
// are its parameters, and hide any others of the same names:
//
//	bt.Subtree("attack", attack, enemy.From(prey), reach.Is(1.5), blows)
//
// [brain.Key.From] binds a key to one outside, for reading and writing both.
// [brain.Key.Is] gives it a value at the start of each run, and a bare key is a
// local that starts not set. Any other key is looked up outside.
func Subtree[A any](name string, child brain.Behaviour[A], variables ...brain.Variable) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](subtree{name, erased.BehaviourOf(child), slices.Clone(variables)})
}

type subtree struct {
	name      string
	child     erased.Behaviour
	variables []brain.Variable
}

func (s subtree) Build(b *erased.Builder) erased.Node {
	if s.name == "" {
		b.Errorf("the subtree has no name; give one")
	}
	b.Scope(s.variables...)
	var params []brain.Param
	for _, binding := range run.DraftOf(b).Self().Bindings {
		params = append(params, brain.Param(binding))
	}
	body, update := erased.Host(b, s.child)
	claims := outcomes(b, body)
	claims.Instant = infoOf(b, body).Instant
	return claim(b, skipsWith(b, body, claims), erased.Node{
		Kind: "subtree", Name: s.name, Params: params,
		Update: update, Refuses: refusesWith(body), IdleFor: erased.WhileChildRuns,
	})
}
