package machine

import (
	"slices"

	"github.com/wits/wits/internal/run"
)

// lookBack bounds the transitions that one is compared with. Comparing every pair
// would be slow for a generated state with thousands.
const lookBack = 64

// lint warns of what is allowed but probably not meant.
func (k *compiler) lint() {
	machine := k.draft.Node
	reached := k.reachable()
	for _, st := range k.states {
		k.draft.Node = st.node
		switch {
		case reached[st.index]:
		case st.kind.history():
			k.b.Warnf("no transition goes to this history state; add one, or remove it")
		case reached[st.parent.index]:
			k.b.Warnf("the state cannot be reached; add a transition to it, or remove it")
		}
		if st.behaviour != 0 && st.children == nil && k.draft.Infos[st.behaviour].Finishes && !canLeave(st) {
			k.b.Warnf("its behaviour finishes and the state has no way out; add a transition, or repeat the behaviour")
		}
		k.warnOfResults(st)
		k.warnOfOverrides(st)
		k.warnOfRestartedRegions(st)
		for _, t := range st.delays {
			if run.LacksUnit(t.delay.Fixed) {
				k.b.Warnf("the transition %q %s", t.label, run.UnitRemedy)
			}
		}
		for _, list := range [...][]*transition{st.polled(), st.handlers, st.eventless} {
			k.warnOfShadows(list)
		}
	}
	k.warnOfCycles()
	k.draft.Node = machine
}

// warnOfResults warns of transitions that are meant to follow the end of a
// state's behaviour, and cannot.
func (k *compiler) warnOfResults(st *state) {
	if st.behaviour == 0 || st.children != nil {
		return
	}
	known := k.draft.Infos[st.behaviour]
	endless := known.NeverSucceeds && known.NeverFails
	for _, t := range st.polled() {
		if t.trigger != OnSuccess && t.trigger != OnFailure && t.trigger != OnFinish {
			continue
		}
		switch {
		case endless:
			k.b.Warnf("the transition %q is never taken, because the state's behaviour never finishes; "+
				"a reasoner or a planner needs Finishes (\"finishes: true\" in a file), and a machine a final state", t.label)
		case known.NeverSucceeds && t.trigger == OnSuccess:
			k.b.Warnf("the transition %q is never taken, because the state's behaviour never succeeds; change the trigger, or the behaviour", t.label)
		}
	}
	for _, t := range st.handlers {
		for _, event := range t.events {
			if method := resultMethods[event]; method != "" && !endless {
				k.b.Warnf("the transition %q waits for an event of that name, and not for the state's behaviour; "+
					"for that, use %s (\"after: %s\" in a file), or else rename the event", t.label, method, event)
			}
		}
	}
}

// warnOfOverrides warns of handlers whose events a forced one further out always takes.
func (k *compiler) warnOfOverrides(st *state) {
	if !k.forces || len(st.handlers) > lookBack {
		return
	}
	for _, t := range st.handlers {
		for up, left := st.parent, lookBack; up != nil && left > 0; up, left = up.parent, left-1 {
			outer := up.handlers[:min(len(up.handlers), lookBack)]
			if i := slices.IndexFunc(outer, func(o *transition) bool { return o.forced && o.guard == nil && o.takesAll(t) }); i >= 0 {
				k.b.Warnf("the transition %q is never taken, because the forced %q further out takes its event; add a guard to that, or use another event", t.label, outer[i].label)
				break
			}
		}
	}
}

// takesAll reports whether t matches every event that another does.
func (t *transition) takesAll(other *transition) bool {
	return !slices.ContainsFunc(other.events, func(event string) bool { return !t.matches(event) })
}

// warnOfRestartedRegions warns of a region's transitions to its own states that
// leave the whole parallel state on the way, as SCXML has them do.
func (k *compiler) warnOfRestartedRegions(st *state) {
	if st.parent == nil || st.parent.kind != Parallel || st.kind != Group {
		return
	}
	for _, t := range slices.Concat(st.polled(), st.handlers, st.eventless) {
		if t.leadsDown() && t.domain != st {
			k.b.Warnf("the transition %q leaves %q and enters it again, which restarts its other regions; "+
				"add Internal (\"internal: true\" in a file), or put it on %[2]q if that is meant", t.label, st.parent.name)
		}
	}
}

var resultMethods = map[string]string{"success": "OnSuccess", "failure": "OnFailure", "finish": "OnFinish"}

// reachable returns, for each state, whether some chain of transitions enters it.
func (k *compiler) reachable() []bool {
	reached, defaulted := make([]bool, len(k.states)), make([]bool, len(k.states))
	// An entry goes to st itself if it is direct, and otherwise passes through.
	type entry struct {
		st     *state
		direct bool
	}
	work := []entry{{k.root, true}}
	aim := func(targets ...*state) {
		for _, target := range targets {
			work = append(work, entry{target, true})
		}
	}
	for len(work) > 0 {
		e := work[len(work)-1]
		st := e.st
		work = work[:len(work)-1]
		if !reached[st.index] {
			reached[st.index] = true
			if st.parent != nil {
				work = append(work, entry{st.parent, false})
			}
			for _, t := range slices.Concat(st.polled(), st.handlers, st.eventless) {
				aim(t.targets...)
			}
			if st.kind == Parallel {
				aim(st.children...)
			}
		}
		if !e.direct || defaulted[st.index] {
			continue
		}
		switch defaulted[st.index] = true; {
		case st.initial != nil:
			aim(st.initial.targets...)
		case st.kind == Group && st.children != nil:
			aim(st.children[0])
		case st.kind.history():
			aim(st.parent)
			aim(st.parent.children[:min(1, len(st.parent.children))]...)
		}
		if st.kind == History {
			// Shallow history enters a child by its default, however it was first entered.
			for _, child := range st.parent.children {
				if child.kind == Group && reached[child.index] {
					aim(child)
				}
			}
		}
	}
	return reached
}

// canLeave reports whether any transition could take the machine out of st.
func canLeave(st *state) bool {
	for ; st != nil; st = st.parent {
		for _, t := range slices.Concat(st.polled(), st.handlers, st.eventless) {
			if t.targets != nil {
				return true
			}
		}
		if st.kind == Parallel {
			return true // another region may lead out
		}
	}
	return false
}

func (k *compiler) warnOfShadows(list []*transition) {
	for i, t := range list {
		earlier := list[max(0, i-lookBack):i]
		if j := slices.IndexFunc(earlier, t.shadowedBy); j >= 0 {
			k.b.Warnf("the transition %q is never taken, because %q comes first; reorder them, or add a guard", t.label, earlier[j].label)
		}
	}
}

// shadowedBy reports whether first always fires when t would.
func (t *transition) shadowedBy(first *transition) bool {
	switch {
	case t.domain == nil && t.trigger <= OnFinish, t.defers, t.delay.Varies, first.delay.Varies:
		return false
	case first.trigger <= After && (first.domain == nil || first.source.contains(first.domain)):
		return false // the state stays, and t may have its turn on another frame
	case first.trigger == When && slices.ContainsFunc(first.targets, first.source.contains):
		return false
	case first.label == t.label:
		return true
	case first.guard != nil:
		return false
	case t.trigger == OnEvent:
		return first.takesAll(t)
	case t.trigger == After:
		return first.trigger == After && first.delay.Fixed <= t.delay.Fixed && (first.unpaused || !t.unpaused)
	}
	return first.trigger == t.trigger || first.trigger == OnFinish && (t.trigger == OnSuccess || t.trigger == OnFailure)
}
