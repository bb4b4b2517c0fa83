package bt

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
)

// Hooks are what [WithHooks] calls. Any can be nil.
type Hooks[A any] struct {
	// OnSuccess or OnFailure is called when the child gives that result, and then OnFinish.
	OnSuccess, OnFailure, OnFinish func(*brain.Context[A])
	// OnAbort is called when the run is aborted, after the child has ended.
	OnAbort func(*brain.Context[A])
}

// WithHooks runs child, gives its result, and calls the hooks for the way that it ends.
// It calls none when child is skipped.
func WithHooks[A any](child brain.Behaviour[A], h Hooks[A]) brain.Behaviour[A] {
	return erased.TypedBehaviour[A](hooked{
		erased.BehaviourOf(child),
		erased.CallbackOf(h.OnSuccess), erased.CallbackOf(h.OnFailure), erased.CallbackOf(h.OnFinish), erased.CallbackOf(h.OnAbort),
	})
}

type hooked struct {
	child                                   erased.Behaviour
	onSuccess, onFailure, onFinish, onAbort func(*erased.Context)
}

func (h hooked) Build(b *erased.Builder) erased.Node {
	if h.onSuccess == nil && h.onFailure == nil && h.onFinish == nil && h.onAbort == nil {
		b.Errorf("it has no hooks; give it one, or remove it")
	}
	body := b.Add(h.child)
	flag := skipFlagOf(b, body)
	call := func(c *erased.Context, hook func(*erased.Context)) {
		if hook != nil {
			hook(c)
		}
	}
	return claim(b, flag.claims(outcomes(b, body)), erased.Node{
		Kind: "with hooks", IdleFor: erased.WhileChildRuns,
		Refuses: refusesWith(body),
		Update: func(c *erased.Context) brain.Status {
			status := flag.run(c, body)
			switch status {
			case brain.Success:
				call(c, h.onSuccess)
			case brain.Failure:
				call(c, h.onFailure)
			default:
				return flag.give(c, status)
			}
			call(c, h.onFinish)
			return status
		},
		End: func(c *erased.Context, how brain.Status) {
			if how == brain.Aborted {
				call(c, h.onAbort)
			}
		},
	})
}
