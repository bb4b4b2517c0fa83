package load

import (
	"strings"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/syntax"
)

// builtIn builds the behaviour of a keyword.
func (l *loader) builtIn(word string, f fields) erased.Behaviour {
	n := f[word]
	if host := composites[word]; host != nil {
		return host(l.children(n)...)
	}
	if host := decorators[word]; host != nil {
		return host(l.behaviour(n))
	}
	if host := endlessDecorators[word]; host != nil && l.endless(n) {
		return host(l.behaviour(f["do"]))
	}
	if host := countedDecorators[word]; host != nil {
		return host(l.count(n), l.behaviour(f["do"]))
	}
	if host := timedDecorators[word]; host != nil {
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

var composites = map[string]func(...erased.Behaviour) erased.Behaviour{
	"sequence":          bt.Sequence[erased.Agent],
	"selector":          bt.Selector[erased.Agent],
	"reactive sequence": bt.ReactiveSequence[erased.Agent],
	"reactive selector": bt.ReactiveSelector[erased.Agent],
	"memory sequence":   bt.MemorySequence[erased.Agent],
	"random sequence":   bt.RandomSequence[erased.Agent],
	"random selector":   bt.RandomSelector[erased.Agent],
}

var decorators = map[string]func(erased.Behaviour) erased.Behaviour{
	"invert":           bt.Invert[erased.Agent],
	"succeed":          bt.Succeed[erased.Agent],
	"fail":             bt.Fail[erased.Agent],
	"once":             bt.Once[erased.Agent],
	"forever":          bt.Forever[erased.Agent],
	"until success":    bt.UntilSuccess[erased.Agent],
	"until failure":    bt.UntilFailure[erased.Agent],
	"keep running":     bt.KeepRunning[erased.Agent],
	"reset on leaving": bt.ResetOnLeaving[erased.Agent],
}

var countedDecorators = map[string]func(int, erased.Behaviour) erased.Behaviour{
	"repeat": bt.Repeat[erased.Agent],
	"retry":  bt.Retry[erased.Agent],
	"limit":  bt.Limit[erased.Agent],
}

var endlessDecorators = map[string]func(erased.Behaviour) erased.Behaviour{
	"repeat": func(child erased.Behaviour) erased.Behaviour { return bt.Invert(bt.UntilFailure(child)) },
	"retry":  bt.UntilSuccess[erased.Agent],
}

// endless reports whether a count is the text "-1", which is how XML asks for no limit.
func (l *loader) endless(n *syntax.Node) bool {
	n, leave := l.follow(n)
	defer leave()
	return n != nil && n.Quoted && strings.TrimSpace(n.Text) == "-1"
}

var timedDecorators = map[string]func(time.Duration, erased.Behaviour) erased.Behaviour{
	"timeout":             bt.Timeout[erased.Agent],
	"delay":               bt.Delay[erased.Agent],
	"cooldown":            bt.Cooldown[erased.Agent],
	"cooldown on failure": bt.CooldownOnFailure[erased.Agent],
	"cooldown on end":     bt.CooldownOnEnd[erased.Agent],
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
	i := bt.Interrupt(l.behaviour(f["interrupt"]), l.behaviour(f["with"])).On(l.texts(f["on"])...)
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
