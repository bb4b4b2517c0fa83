package brain

import "github.com/wits/wits/internal/run"

// Action is a behaviour that calls update each frame until that returns Success
// or Failure. It has no state and no clean-up; for those, use a [Task].
func Action[A any](name string, update func(*Context[A]) Status) Behaviour[A] {
	return buildFunc[A](func(b *Builder[A]) Node[A] {
		if update == nil {
			b.Errorf("the action has no function; give one")
			return Node[A]{Kind: "action", Name: name, Update: fail[A]}
		}
		return Node[A]{Kind: "action", Name: name, Update: update}
	})
}

// Do is a behaviour that calls do once, and succeeds.
func Do[A any](name string, do func(*Context[A])) Behaviour[A] {
	return buildFunc[A](func(b *Builder[A]) Node[A] {
		if do == nil {
			b.Errorf("the action has no function; give one")
		}
		update := func(c *Context[A]) Status {
			do(c)
			return Success
		}
		run.Claim(&b.core.draft, update, run.Claims{Shortcut: run.Effect{Func: run.Erase(do)}, NeverFails: true, Finishes: true})
		return Node[A]{Kind: "action", Name: name, Update: update}
	})
}

// fail is the Update of a node that could not be built.
func fail[A any](*Context[A]) Status { return Failure }
