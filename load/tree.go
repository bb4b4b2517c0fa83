package load

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/syntax"
)

// builtIn builds the behaviour of a keyword.
func (l *loader) builtIn(word string, f fields) erased.Behaviour {
	n := f[word]
	if host := compositeCalled(word); host != nil {
		return host(l.children(n)...)
	}
	if host := decoratorCalled(word); host != nil {
		return host(l.behaviour(n))
	}
	if host := countedCalled(word); host != nil {
		return host(l.count(n), l.behaviour(f["do"]))
	}
	if host := timedCalled(word); host != nil {
		return host(l.duration(n), l.behaviour(f["do"]))
	}
	switch word {
	case "commit":
		return l.commit(n)
	case "weighted selector":
		return l.weighted(n)
	case "parallel":
		return l.parallel(f)
	case "switch":
		return l.cases(n)
	case "if":
		return bt.IfThenElse(l.test(n), l.behaviour(f["then"]), l.behaviour(f["else"]))
	case "while":
		return bt.WhileDoElse(l.test(n), l.behaviour(f["do"]), l.behaviour(f["else"]))
	case "guard":
		return bt.Guard(l.condition(n), l.behaviour(f["do"]))
	case "check":
		if n != nil && f["with"] != nil {
			return l.calledCondition(syntax.NewScalar(n.Pos, l.text(n)), f["with"])
		}
		return l.check(f)
	case "chance":
		return bt.Chance(l.number(n), l.behaviour(f["do"]))
	case "service":
		return bt.Service(l.duration(f["every"]), l.behaviour(n), l.behaviour(f["do"]))
	case "interrupt":
		return l.interrupt(f)
	case "wait":
		return bt.Wait[erased.Agent](l.duration(n))
	case "random wait":
		span := scalar(l, n, [2]time.Duration{})
		return bt.RandomWait[erased.Agent](span[0], span[1])
	case "wait until":
		return bt.WaitUntil(l.condition(n))
	case "subtree":
		return l.inlineSubtree(f)
	case "machine":
		return l.machine(n)
	case "reasoner":
		return l.reasoner(n)
	case "planner":
		return l.planner(n)
	}
	if behaviour := l.blackboard(word, f); behaviour != nil {
		return behaviour
	}
	return placeholder()
}

func compositeCalled(word string) func(...erased.Behaviour) erased.Behaviour {
	switch word {
	case "sequence":
		return bt.Sequence[erased.Agent]
	case "selector":
		return bt.Selector[erased.Agent]
	case "reactive sequence":
		return bt.ReactiveSequence[erased.Agent]
	case "reactive selector":
		return bt.ReactiveSelector[erased.Agent]
	case "memory sequence":
		return bt.MemorySequence[erased.Agent]
	case "random sequence":
		return bt.RandomSequence[erased.Agent]
	case "random selector":
		return bt.RandomSelector[erased.Agent]
	}
	return nil
}

func decoratorCalled(word string) func(erased.Behaviour) erased.Behaviour {
	switch word {
	case "invert":
		return bt.Invert[erased.Agent]
	case "succeed":
		return bt.Succeed[erased.Agent]
	case "fail":
		return bt.Fail[erased.Agent]
	case "once":
		return bt.Once[erased.Agent]
	case "forever":
		return bt.Forever[erased.Agent]
	case "until success":
		return bt.UntilSuccess[erased.Agent]
	case "until failure":
		return bt.UntilFailure[erased.Agent]
	case "keep running":
		return bt.KeepRunning[erased.Agent]
	case "reset on leaving":
		return bt.ResetOnLeaving[erased.Agent]
	}
	return nil
}

func countedCalled(word string) func(int, erased.Behaviour) erased.Behaviour {
	switch word {
	case "repeat":
		return bt.Repeat[erased.Agent]
	case "retry":
		return bt.Retry[erased.Agent]
	case "limit":
		return bt.Limit[erased.Agent]
	}
	return nil
}

func timedCalled(word string) func(time.Duration, erased.Behaviour) erased.Behaviour {
	switch word {
	case "timeout":
		return bt.Timeout[erased.Agent]
	case "delay":
		return bt.Delay[erased.Agent]
	case "cooldown":
		return bt.Cooldown[erased.Agent]
	case "cooldown on failure":
		return bt.CooldownOnFailure[erased.Agent]
	case "cooldown on end":
		return bt.CooldownOnEnd[erased.Agent]
	}
	return nil
}

func (l *loader) commit(n *syntax.Node) erased.Behaviour {
	if n != nil && n.Kind == syntax.Scalar && syntax.Fold(n.Text) == "true" && !l.defines(n.Text) {
		l.errorf(n.Pos, "commit wraps a behaviour; put the behaviour beneath it, in place of %s", n.Text)
		return placeholder()
	}
	l.site.wraps = true
	return brain.Commit(l.behaviour(n))
}

func (l *loader) weighted(n *syntax.Node) erased.Behaviour {
	var choices []bt.Weighted[erased.Agent]
	l.each(n, func(item *syntax.Node) {
		f := l.fields(item, "a choice", "choice")
		choices = append(choices, bt.Weight(l.number(f["weight"]), l.behaviour(f["do"])))
	})
	return bt.WeightedSelector(choices...)
}

func (l *loader) parallel(f fields) erased.Behaviour {
	p := bt.Parallel(l.children(f["parallel"])...)
	given(f["succeed at"], l.count, p.SucceedAt)
	given(f["fail at"], l.count, p.FailAt)
	return p
}

// given reads an optional value, and passes it to a method that sets an option.
func given[T, R any](n *syntax.Node, read func(*syntax.Node) T, set func(T) R) {
	if n != nil {
		set(read(n))
	}
}

func (l *loader) cases(n *syntax.Node) erased.Behaviour {
	var branches []bt.Branch[erased.Agent]
	l.each(n, func(item *syntax.Node) {
		if item.Get("else") != nil {
			branches = append(branches, bt.Default(l.behaviour(l.fields(item, "the last case", "last case")["else"])))
			return
		}
		f := l.fields(item, "a case", "case")
		branches = append(branches, bt.Case(l.condition(f["when"]), l.behaviour(f["do"])))
	})
	return bt.Switch(branches...)
}

func (l *loader) interrupt(f fields) erased.Behaviour {
	i := bt.Interrupt(l.behaviour(f["interrupt"]), l.behaviour(f["with"]))
	for _, event := range l.texts(f["on"]) {
		i.On(event)
	}
	if f["when"] != nil {
		i.When(l.condition(f["when"]))
	}
	if l.flag(f["restart"]) {
		i.Restart()
	}
	if l.flag(f["force"]) {
		i.Force()
	}
	return i
}
