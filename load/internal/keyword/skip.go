package keyword

import (
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
)

// skipWords are the behaviours that skip, that wait a frame between steps, and that have hooks.
var skipWords = []Keyword{
	{Help: "Be skipped if a condition holds at the start, and otherwise run the child.", Form: Form{need("skip if", Condition), do}, Added: true,
		Build: over(Parts.Condition, bt.SkipIf[erased.Agent]), XML: Refused},
	{Help: "Run the child while a condition holds, and be skipped when it does not.", Form: Form{need("only while", Condition), do}, Added: true,
		Build: over(Parts.Condition, bt.OnlyWhile[erased.Agent]), XML: Refused},
	{Help: "A sequence that waits for the next frame after a child that succeeds at once.", Form: Form{need("async sequence", Children)}, Added: true,
		Build: composite(bt.AsyncSequence[erased.Agent]), XML: AsTag, Tag: "AsyncSequence"},
	{Help: "A selector that waits for the next frame after a child that fails at once.", Form: Form{need("async selector", Children)}, Added: true,
		Build: composite(bt.AsyncSelector[erased.Agent]), XML: AsTag, Tag: "AsyncFallback", Also: "asyncfallback"},
	{Help: "Run the child for each item of a list, from the first, with a frame between turns.", Added: true,
		Form: Form{need("step through", List), need("into", Variable), do}, Build: stepThrough, XML: Refused},
	{Help: "Do some effects when the child succeeds, fails, does either, or is aborted.", Added: true, Build: withHooks, XML: Refused,
		Form: Form{need("with hooks", Behaviour), may("on success", Effects), may("on failure", Effects), may("on finish", Effects), may("on abort", Effects)}},
}

func once(p Parts) erased.Behaviour {
	if p.Flag("then skip") {
		return bt.OnceThenSkip(p.Child(Own))
	}
	return bt.Once(p.Child(Own))
}

func stepThrough(p Parts) erased.Behaviour {
	return bt.StepThrough(p.Variable(Own).Stack(), p.Variable("into").Declared, p.Child("do"))
}

func withHooks(p Parts) erased.Behaviour {
	hook := func(key string) func(*erased.Context) {
		if !p.Has(key) {
			return nil
		}
		return p.Effects(key)
	}
	return bt.WithHooks(p.Child(Own), bt.Hooks[erased.Agent]{
		OnSuccess: hook("on success"), OnFailure: hook("on failure"), OnFinish: hook("on finish"), OnAbort: hook("on abort"),
	})
}
