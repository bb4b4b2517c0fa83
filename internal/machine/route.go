package machine

import (
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

// transition compiles one transition of the state being built.
func (k *compiler) transition(source *state, from *Transition) {
	t := &transition{
		source: source, trigger: from.trigger, delay: from.delay.Compile(k.b), unpaused: from.unpaused, defers: from.defers, label: label(from),
		exact: from.exact, forced: from.forced, restarts: from.restarts, index: int32(len(k.transitions)),
		before: k.chain("effect", from.before), effect: k.chain("effect", from.effects), after: k.chain("effect", from.after),
	}
	k.transitions = append(k.transitions, t)
	if from.guards != nil {
		guard := brain.And(from.guards...)
		t.guard, t.condition = k.b.Test(guard), guard.String()
	}
	k.resolveTargets(t, from)
	k.forces = k.forces || t.forced

	if t.unpaused && t.trigger != After {
		k.wrong(t, "is unpaused, and has no delay; use that with After, or use Force to fire it while suspended")
	}

	switch t.trigger {
	case OnEvent:
		k.listen(t, from.events)
		source.handlers = ranked(source.handlers, t)
	case Eventless:
		source.eventless, k.eventless = ranked(source.eventless, t), true
	case Initial:
		k.vetInitial(t, from)
		source.initial = t
	default:
		k.vetPolled(t)
		k.addPolled(t)
	}
}

// addPolled files a polled transition under its state, and reserves what it needs.
func (k *compiler) addPolled(t *transition) {
	st := t.source
	switch {
	case t.domain == nil:
		st.effects = append(st.effects, t)
	case t.forced:
		st.forced = append(st.forced, t)
	default:
		st.unforced = append(st.unforced, t)
	}
	switch {
	case t.trigger == After:
		t.timer, st.delays = brain.Reserve[brain.Timer](k.b, "timer"), append(st.delays, t)
		slot := k.draft.Slots[len(k.draft.Slots)-1]
		slot.Purpose, slot.Unpaused, slot.Digest = timerPurpose(t), t.unpaused, t.digest
		t.delay.Follows(*slot.Purpose)
		if t.interruption != 0 && st.resumed == nil {
			resumed := run.Add[bool](k.draft, "resumed")
			st.resumed = &resumed
		}
	case t.trigger == When && t.leadsDown():
		st.keepers, k.keeps = append(st.keepers, t), true
	case t.trigger == When && t.interruption != 0 && st.spent == nil:
		spent := brain.Reserve[bool](k.b, "spent")
		st.spent = &spent
	}
	k.polls, k.pollsForced = true, k.pollsForced || t.forced
	k.pollsEffects = k.pollsEffects || st.effects != nil || st.spent != nil
}

// ranked adds a transition to a list, behind the last one that it does not outrank.
func ranked(list []*transition, t *transition) []*transition {
	at := len(list)
	for t.forced && at > 0 && !list[at-1].forced {
		at--
	}
	return slices.Insert(list, at, t)
}

func (k *compiler) wrong(t *transition, format string, args ...any) {
	k.b.Errorf("the transition %q "+format, append([]any{t.label}, args...)...)
}

// resolveTargets works out where a transition leads.
func (k *compiler) resolveTargets(t *transition, from *Transition) {
	for _, target := range from.targets {
		switch st := k.compiled[target]; {
		case target == nil:
			k.wrong(t, "goes to a nil state; make the state before the transition")
		case st == nil:
			k.wrong(t, "goes to %q, which is not in this machine; add it to the machine, or send an event to the one that has it", target.name)
		case st == k.root:
			k.wrong(t, "goes to Any; name a state")
		default:
			k.vetTarget(t, st)
			t.targets = append(t.targets, st)
		}
	}
	switch {
	case from.interrupts:
		if from.targets != nil {
			k.wrong(t, "both interrupts and goes to a state; keep one")
		}
		t.interruption, t.domain = k.b.Add(from.interruption), t.source
		t.source.interruptions, k.interrupts = append(t.source.interruptions, t.interruption), true
		info := k.draft.InfoOf(int32(t.interruption))
		info.Reaction, info.Purpose = true, reactionPurpose(t, from.events)
	case from.restarts:
		k.wrong(t, "restarts and does not interrupt; add Interrupt, or remove Restart")
	case from.targets == nil && from.effects == nil && from.before == nil && from.after == nil && !from.exact:
		k.wrong(t, "does nothing; finish it with GoTo, Do or Interrupt")
	case t.targets != nil:
		t.domain = domain(t, from.internal)
	}
}

// vetTarget reports a target that cannot be active together with an earlier one.
func (k *compiler) vetTarget(t *transition, target *state) {
	for _, other := range t.targets {
		a, b := other.reach(), target.reach()
		common := a
		for !common.contains(b) {
			common = common.parent
		}
		if common.kind != Parallel || common == a || common == b {
			k.wrong(t, "goes to both %q and %q; give one target in each region of a parallel state", other.name, target.name)
			return
		}
	}
}

// domain returns the nearest group that a transition neither leaves nor enters.
func domain(t *transition, internal bool) *state {
	within := func(st *state) bool {
		return st.kind == Group && !slices.ContainsFunc(t.targets, func(to *state) bool { return to == st || !st.contains(to) })
	}
	st := t.source
	if st.parent == nil || internal && within(st) {
		return st
	}
	for st = st.parent; !within(st); {
		st = st.parent
	}
	return st
}

func (k *compiler) listen(t *transition, events []string) {
	if len(events) == 0 {
		k.wrong(t, "has no event; name at least one")
	}
	for _, event := range events {
		prefix, ok := run.Prefix(event)
		switch {
		case event == "":
			k.wrong(t, `has an event with no name; name it, or use "*" for every event`)
		case t.exact:
			prefix = event
		case !ok:
			k.wrong(t, "has a * inside the event %q; %s", event, run.PatternRemedy)
		}
		if t.events = append(t.events, prefix); t.defers {
			k.draft.Keeps(k.root.node, prefix)
		} else {
			k.draft.Events.Heard = append(k.draft.Events.Heard, run.Mention{Node: k.draft.Node, Name: prefix, Forced: t.forced})
		}
	}
}

func (k *compiler) vetPolled(t *transition) {
	finish := t.trigger != When && t.trigger != After
	switch source := t.source; {
	case t.delay.Fixed < 0:
		k.wrong(t, "has a negative delay; use zero or more")
	case finish && source == k.root:
		k.wrong(t, "is on Any, which never finishes; put it on a state")
	case finish && source.behaviour == 0 && source.children == nil:
		k.wrong(t, "waits for a behaviour that the state does not have; give it one, or use After")
	case finish && (t.targets == nil || t.domain == source && k.written[source.index].behaviour != nil):
		k.wrong(t, "does not leave the state, so it would fire every frame; go to a state, which may be this one")
	}
}

func (k *compiler) vetInitial(t *transition, from *Transition) {
	source, top := t.source, t.source
	if source.kind.history() {
		top = source.parent
	}
	switch {
	case source.kind != Group && !source.kind.history():
		k.b.Errorf("only a group or a history state has an initial transition; remove it")
	case source.initial != nil:
		k.b.Errorf("it has two initial transitions; keep one")
	case from.guards != nil || from.interrupts || from.targets == nil:
		k.b.Errorf("an initial transition has a target and no guard; choose with an eventless transition from the first state")
	}
	for _, target := range t.targets {
		if target == top || !top.contains(target) {
			k.b.Errorf("the initial state %q is not inside %q; name one that is", target.name, top.name)
		} else if source != top && target.kind.history() && target.parent == top {
			k.b.Errorf("the default of a history state cannot be %q, which is another of the same group; name a state", target.name)
		}
	}
}

// label says in words what makes a transition fire.
func label(t *Transition) string {
	guard := ""
	if t.guards != nil {
		guard = brain.And(t.guards...).String()
	}
	var text string
	switch t.trigger {
	case When:
		return "when " + guard
	case After:
		if text = "after " + t.delay.Fixed.String(); t.delay.Varies {
			text = "after " + t.delay.Amount.String()
		}
		if t.unpaused {
			text += ", unpaused"
		}
	case OnEvent:
		if text = "on "; t.defers {
			text = "keep "
		}
		text = strings.TrimSpace(text + strings.Join(t.events, ", "))
	default:
		text = map[Trigger]string{
			OnSuccess: "on success", OnFailure: "on failure", OnFinish: "on finish", Eventless: "at once", Initial: "initial",
		}[t.trigger]
	}
	if guard != "" {
		text += " if " + guard
	}
	return text
}

// toward returns the child of st that is, or leads to, one of the targets.
func toward(st *state, targets []*state) *state {
	for _, target := range targets {
		if target != st && st.contains(target) {
			for target.parent != st {
				target = target.parent
			}
			return target
		}
	}
	return nil
}
