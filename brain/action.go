package brain

import "github.com/wits/wits/internal/run"

// Action is a behaviour that calls update each frame until that returns Success
// or Failure. It has no state and no clean-up; for those, use a [Task].
func Action[A any](name string, update func(*Context[A]) Status) Behaviour[A] {
	return action[A]{name, update}
}

// action, like the other behaviours of this package, is not a closure, because
// that would be compiled again wherever its maker was inlined.
type action[A any] struct {
	name   string
	update func(*Context[A]) Status
}

func (a action[A]) Build(b *Builder[A]) Node[A] {
	if a.update == nil {
		b.Errorf("the action has no function; give one")
		a.update = fail[A]
	}
	return Node[A]{Kind: "action", Name: a.name, Update: a.update}
}

// Do is a behaviour that calls do once, and succeeds.
func Do[A any](name string, do func(*Context[A])) Behaviour[A] {
	return effect[A]{name, do}
}

type effect[A any] struct {
	name string
	do   func(*Context[A])
}

func (e effect[A]) Build(b *Builder[A]) Node[A] {
	n := Node[A]{Kind: "action", Name: e.name}
	erase(&n).Update = b.core.effect(run.As[func(*core)](run.Erase(e.do)))
	return n
}

// effect returns the Update of a Do.
func (b *builder) effect(do func(*core)) func(*core) Status {
	if do == nil {
		b.Errorf("the action has no function; give one")
	}
	update := func(c *core) Status {
		do(c)
		return Success
	}
	run.Claim(&b.draft, update, run.Claims{Shortcut: run.Effect{Func: run.Erase(do)}, Instant: true, NeverFails: true, Finishes: true})
	return update
}

// fail is the Update of a node that could not be built.
func fail[A any](*Context[A]) Status { return Failure }
