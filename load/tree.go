package load

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/syntax"
)

// builtIn builds the behaviour of a keyword.
func (l *loader[A]) builtIn(word string, f fields) brain.Behaviour[A] {
	n := f[word]
	if host := compositeCalled[A](word); host != nil {
		return host(l.children(n)...)
	}
	if host := decoratorCalled[A](word); host != nil {
		return host(l.behaviour(n))
	}
	if host := countedCalled[A](word); host != nil {
		return host(l.count(n), l.behaviour(f["do"]))
	}
	if host := timedCalled[A](word); host != nil {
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
		return bt.Wait[A](l.duration(n))
	case "random wait":
		span := scalar(l, n, [2]time.Duration{})
		return bt.RandomWait[A](span[0], span[1])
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
	return placeholder[A]()
}

func compositeCalled[A any](word string) func(...brain.Behaviour[A]) brain.Behaviour[A] {
	switch word {
	case "sequence":
		return bt.Sequence[A]
	case "selector":
		return bt.Selector[A]
	case "reactive sequence":
		return bt.ReactiveSequence[A]
	case "reactive selector":
		return bt.ReactiveSelector[A]
	case "memory sequence":
		return bt.MemorySequence[A]
	case "random sequence":
		return bt.RandomSequence[A]
	case "random selector":
		return bt.RandomSelector[A]
	}
	return nil
}

func decoratorCalled[A any](word string) func(brain.Behaviour[A]) brain.Behaviour[A] {
	switch word {
	case "invert":
		return bt.Invert[A]
	case "succeed":
		return bt.Succeed[A]
	case "fail":
		return bt.Fail[A]
	case "once":
		return bt.Once[A]
	case "forever":
		return bt.Forever[A]
	case "until success":
		return bt.UntilSuccess[A]
	case "until failure":
		return bt.UntilFailure[A]
	case "keep running":
		return bt.KeepRunning[A]
	case "reset on leaving":
		return bt.ResetOnLeaving[A]
	}
	return nil
}

func countedCalled[A any](word string) func(int, brain.Behaviour[A]) brain.Behaviour[A] {
	switch word {
	case "repeat":
		return bt.Repeat[A]
	case "retry":
		return bt.Retry[A]
	case "limit":
		return bt.Limit[A]
	}
	return nil
}

func timedCalled[A any](word string) func(time.Duration, brain.Behaviour[A]) brain.Behaviour[A] {
	switch word {
	case "timeout":
		return bt.Timeout[A]
	case "delay":
		return bt.Delay[A]
	case "cooldown":
		return bt.Cooldown[A]
	case "cooldown on failure":
		return bt.CooldownOnFailure[A]
	case "cooldown on end":
		return bt.CooldownOnEnd[A]
	}
	return nil
}

func (l *loader[A]) commit(n *syntax.Node) brain.Behaviour[A] {
	if n != nil && n.Kind == syntax.Scalar && syntax.Fold(n.Text) == "true" && !l.defines(n.Text) {
		l.errorf(n.Pos, "commit wraps a behaviour; put the behaviour beneath it, in place of %s", n.Text)
		return placeholder[A]()
	}
	l.site.wraps = true
	return brain.Commit(l.behaviour(n))
}

func (l *loader[A]) weighted(n *syntax.Node) brain.Behaviour[A] {
	var choices []bt.Weighted[A]
	l.each(n, func(item *syntax.Node) {
		f := l.fields(item, "a choice", "choice")
		choices = append(choices, bt.Weight(l.number(f["weight"]), l.behaviour(f["do"])))
	})
	return bt.WeightedSelector(choices...)
}

func (l *loader[A]) parallel(f fields) brain.Behaviour[A] {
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

func (l *loader[A]) cases(n *syntax.Node) brain.Behaviour[A] {
	var branches []bt.Branch[A]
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

func (l *loader[A]) interrupt(f fields) brain.Behaviour[A] {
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
