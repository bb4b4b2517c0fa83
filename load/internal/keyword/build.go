package keyword

import (
	"time"

	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
)

func composite(host func(...erased.Behaviour) erased.Behaviour) func(Parts) erased.Behaviour {
	return func(p Parts) erased.Behaviour { return host(p.Children(Own)...) }
}

func decorator(host func(erased.Behaviour) erased.Behaviour) func(Parts) erased.Behaviour {
	return leaf(Parts.Child, host)
}

// leaf builds a node from the keyword's value.
func leaf[T any](read func(Parts, string) T, node func(T) erased.Behaviour) func(Parts) erased.Behaviour {
	return func(p Parts) erased.Behaviour { return node(read(p, Own)) }
}

// over builds a decorator from the keyword's value and the child under "do".
func over[T any](read func(Parts, string) T, host func(T, erased.Behaviour) erased.Behaviour) func(Parts) erased.Behaviour {
	return func(p Parts) erased.Behaviour { return host(read(p, Own), p.Child("do")) }
}

// timed builds a decorator from the keyword's Time, by whichever of two functions suits that.
func timed(fixed func(time.Duration, erased.Behaviour) erased.Behaviour, varying func(erased.Duration, erased.Behaviour) erased.Behaviour) func(Parts) erased.Behaviour {
	return func(p Parts) erased.Behaviour {
		if p.Varies(Own) {
			return varying(p.Time(Own), p.Child("do"))
		}
		return fixed(p.Duration(Own), p.Child("do"))
	}
}

func wait(p Parts) erased.Behaviour {
	if p.Varies(Own) {
		return bt.WaitFrom(p.Time(Own))
	}
	return bt.Wait[erased.Agent](p.Duration(Own))
}

func keepEvents(p Parts) erased.Behaviour { return bt.KeepEvents(p.Child("do"), p.Texts(Own)...) }

func finally(p Parts) erased.Behaviour { return bt.Finally(p.Child("do"), p.Effects(Own)) }

func branching(host func(test, yes, no erased.Behaviour) erased.Behaviour, yes string) func(Parts) erased.Behaviour {
	return func(p Parts) erased.Behaviour { return host(p.Child(Own), p.Child(yes), p.Child("else")) }
}

func check(p Parts) erased.Behaviour { return p.Condition(Own) }

func weightedSelector(p Parts) erased.Behaviour {
	var choices []bt.Weighted[erased.Agent]
	for _, choice := range p.Items(Own) {
		choices = append(choices, bt.Weight(choice.Number("weight"), choice.Child("do")))
	}
	return bt.WeightedSelector(choices...)
}

func parallel(p Parts) erased.Behaviour {
	node := bt.Parallel(p.Children(Own)...)
	Given(p, "succeed at", p.Count, node.SucceedAt)
	Given(p, "fail at", p.Count, node.FailAt)
	if p.Flag("skips succeed") {
		node.SkipsSucceed()
	}
	return node
}

func cases(p Parts) erased.Behaviour {
	var branches []bt.Branch[erased.Agent]
	for _, c := range p.Items(Own) {
		if c.Has("else") {
			branches = append(branches, bt.Default(c.Child("else")))
		} else {
			branches = append(branches, bt.Case(c.Condition("when"), c.Child("do")))
		}
	}
	return bt.Switch(branches...)
}

func repeat(p Parts) erased.Behaviour {
	if p.Endless(Own) {
		return bt.Invert(bt.UntilFailure(p.Child("do")))
	}
	if p.Varies(Own) {
		return bt.RepeatFrom(p.Times(Own), p.Child("do"))
	}
	return bt.Repeat(p.Count(Own), p.Child("do"))
}

func retry(p Parts) erased.Behaviour {
	if p.Endless(Own) {
		return bt.UntilSuccess(p.Child("do"))
	}
	if p.Varies(Own) {
		return bt.RetryFrom(p.Times(Own), p.Child("do"))
	}
	return bt.Retry(p.Count(Own), p.Child("do"))
}

func service(p Parts) erased.Behaviour {
	return bt.Service(p.Duration("every"), p.Child(Own), p.Child("do"))
}

func interrupt(p Parts) erased.Behaviour {
	node := bt.Interrupt(p.Child(Own), p.Child("with")).On(p.Texts("on")...)
	Given(p, "when", p.Condition, node.When)
	if p.Flag("restart") {
		node.Restart()
	}
	if p.Flag("force") {
		node.Force()
	}
	return node
}

func randomWait(p Parts) erased.Behaviour { return bt.RandomWait[erased.Agent](p.Durations(Own)) }

func waitForEvent(p Parts) erased.Behaviour {
	if p.Has("into") {
		return bt.Receive[erased.Agent](p.Text(Own), p.Variable("into").Declared)
	}
	return bt.WaitForEvent[erased.Agent](p.Text(Own))
}

func clearVariable(p Parts) erased.Behaviour { return bt.Clear[erased.Agent](p.Variable(Own).Declared) }

func pop(p Parts) erased.Behaviour {
	return bt.Pop[erased.Agent](p.Variable(Own).Stack(), p.Variable("into").Declared)
}

func forEach(p Parts) erased.Behaviour {
	return bt.ForEach(p.Variable("in").Stack(), p.Variable(Own).Declared, p.Child("do"))
}
