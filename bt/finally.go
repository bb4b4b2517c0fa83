package bt

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// Finally runs child, and gives its result. However that run ends, by success, failure
// or an abort, it then calls cleanUp, once. A suspension is no end.
func Finally[A any](child brain.Behaviour[A], cleanUp func(*brain.Context[A])) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](finally{erased.BehaviourOf(child), erased.CallbackOf(cleanUp)})
}

type finally struct {
	child   erased.Behaviour
	cleanUp func(*erased.Context)
}

func (f finally) Build(b *erased.Builder) erased.Node {
	if f.cleanUp == nil {
		b.Errorf("the clean-up is nil; give a function, or remove Finally")
	}
	body, update := erased.Host(b, f.child)
	return claim(b, skipsWith(b, body, passing(b, body, outcomes(b, body))), erased.Node{
		Kind: "finally", Update: update, Refuses: refusesWith(body), IdleFor: erased.WhileChildRuns,
		End: func(c *erased.Context, _ brain.Status) { f.cleanUp(c) },
	})
}
