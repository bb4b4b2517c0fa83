package brain

import (
	"time"

	"github.com/wits/wits/brain/internal/compile"
	"github.com/wits/wits/brain/internal/show"
	"github.com/wits/wits/internal/run"
)

// TimeIn is the time since a state was entered or a run began, suspensions included,
// or zero if that is not running. The name is that of a node around the place where
// the amount is used, or else of the nearest state, option, step or goal that has it.
func TimeIn[A any](name string) Amount[A, time.Duration] {
	upTo := func(b *Builder[A], limit time.Duration) func(*Context[A]) time.Duration {
		w := b.core.timeQueries.Ask(&b.core.draft, &b.core.def.prog, name)
		return func(c *Context[A]) time.Duration { return w.Read(&c.core.s, limit) }
	}
	a := BuildAmount("time in "+name, func(b *Builder[A]) func(*Context[A]) time.Duration { return upTo(b, run.Forever) })
	a.def.upTo = upTo
	return a
}

// HeldFor holds when cond has held on every frame for at least d, suspensions included.
//
// To know that, the brain also tests cond as each frame begins, whether or not
// anything asks, so cond must be safe to call then. Inside a state, or a scope whose
// variable cond reads, it is tested and the time is counted only while that runs.
func HeldFor[A any](d time.Duration, cond Condition[A]) Condition[A] {
	return typed[A](heldFor(d, (*condition)(cond.def)))
}

func heldFor(d time.Duration, inner *condition) *condition {
	name := show.Shorten(inner.operand()+" for "+d.String(), maxMadeName)
	return &condition{name: name, compound: true, build: func(b *builder) func(*core) bool {
		if d < 0 {
			b.Errorf("the time in %q is negative; give zero or more", name)
		}
		compile.WarnOfUnits(b, "time to hold", d.String())
		before := len(b.read)
		test, _ := b.test(inner)
		w := &run.Watch{Node: b.draft.Node, For: d, Test: recast[func(*run.State) bool](test)}
		w.Since = run.ReserveFor[time.Duration](&b.draft, run.Lasting, "held since")
		w.Since.Purpose = &run.Purpose{Role: "since " + run.Untuned(inner.operand()), Settings: inner.operand()}
		w.Since.Digest, w.Within.Node = w.Digest, -1
		for _, v := range b.read[before:] {
			if v.slot != nil {
				w.Within.Node = max(w.Within.Node, v.slot.Host)
			}
		}
		b.def.prog.Watches, b.draft.Self().Watched = append(b.def.prog.Watches, w), true
		return func(c *core) bool {
			if !test(c) {
				return false
			}
			held := w.HeldFor(&c.s)
			if held < d && c.Observed() {
				c.report(0, &Record{Kind: Tested, Label: "for " + d.String(), Status: Failure, Text: "it has held for " + held.String()})
			}
			return held >= d
		}
	}}
}

// finishTimes finds the states that TimeIn names, and those that bound a HeldFor.
func (b *builder) finishTimes() {
	nodes := b.def.outline.Nodes
	b.checker().AnswerRest(b.timeQueries, &b.draft, &b.def.prog, b.def.named, func(id int32) bool {
		return nodes[id].Role != 0 && nodes[id].Role != RoleCondition
	})
	for _, w := range b.def.prog.Watches {
		id := w.Node
		for id > w.Within.Node && !nodes[id].Role.IsState() {
			id = int32(nodes[id].Parent)
		}
		if b.draft.Node = w.Node; id == w.Node && nodes[id].Role == RoleOption {
			b.Errorf("a condition that must hold for a time cannot read the option's own target, which changes as it is scored; keep that time in the game")
		} else if id >= 0 {
			w.Within = b.draft.Stopwatch(id, timerType)
		}
	}
}
