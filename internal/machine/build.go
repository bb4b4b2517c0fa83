package machine

import (
	"fmt"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// compiler turns the description of one machine into a chart.
type compiler struct {
	*chart
	b        *erased.Builder
	draft    *run.Draft
	compiled map[*State]*state
	written  []*State // as in chart.states
	// mistakes were found in a state before it had a node to report them at.
	mistakes map[*state][]string
}

// Build compiles the machine whose top-level states are the children of root.
func Build(b *erased.Builder, root *State) erased.Node {
	m := new(chart)
	k := &compiler{
		chart: m, b: b, draft: run.DraftOf(b),
		compiled: map[*State]*state{}, mistakes: map[*state][]string{},
	}
	m.root = k.index(root, nil)
	m.unsettled = brain.Reserve[bool](b, "unsettled")

	k.draft.Enclosing = append(k.draft.Enclosing, k)
	n := k.build(m.root)
	k.draft.Enclosing = k.draft.Enclosing[:len(k.draft.Enclosing)-1]

	k.reserve()
	k.lint()
	k.draft.Finish = append(k.draft.Finish, k.finish)
	self := k.draft.Self()
	self.Latches, self.Selective, self.Vigilant = true, true, m.forces || m.defers
	self.PollsSuspended = slices.ContainsFunc(m.transitions, func(t *transition) bool { return t.forced && t.trigger != OnEvent })

	n.Kind, n.Role, n.Edges = "machine", 0, k.edges()
	n.Start, n.Update, n.Hear, n.IdleFor = m.start, m.update, m.hear, m.idleFor
	if m.hasPath() {
		hint := run.ReserveFor[uint32](k.draft, run.Scratch, "hint")
		n.Update, n.Hear = m.updater(), m.hearer()
		hear := run.Erase(n.Hear)
		k.draft.Finish = append(k.draft.Finish, func(prog *run.Program) {
			m.routes.Hint = hint.Offset()
			k.precomputePaths(prog)
			k.precomputeRoutes(prog, hear)
		})
	}
	if !slices.ContainsFunc(m.states, func(st *state) bool { return st.handlers != nil || st.eventless != nil }) {
		n.Hear = nil
	}
	ends := func(kind Kind) bool {
		return slices.ContainsFunc(m.root.children, func(st *state) bool { return st.kind == kind })
	}
	run.Claim(k.draft, n.Update, run.Claims{
		NeverSucceeds: !ends(Final), NeverFails: !ends(Failed), Finishes: ends(Final) || ends(Failed),
	})
	return n
}

// index gives a state and its descendants their places in the chart, so that a
// transition can name a state that is not built yet.
func (k *compiler) index(from *State, parent *state) *state {
	st := &state{kind: from.kind, name: from.name, parent: parent, index: len(k.states)}
	k.states, k.written, k.compiled[from] = append(k.states, st), append(k.written, from), st
	wrong := func(format string, args ...any) {
		k.mistakes[st] = append(k.mistakes[st], fmt.Sprintf(format, args...))
	}

	names := make(map[string]bool, len(from.children))
	for i, child := range from.children {
		switch other := k.compiled[child]; {
		case child == nil:
			wrong("state %d is nil; give one, or remove it", i+1)
		case other != nil:
			wrong("the state %q is in the machine twice; list it once, or make a second", child.name)
		case child.name == "":
			wrong("state %d has no name; give one", i+1)
		default:
			if names[child.name] {
				wrong("two states are called %q; rename one", child.name)
			}
			names[child.name] = true
			if inner := k.index(child, st); inner.kind.history() {
				st.histories = append(st.histories, inner)
			} else {
				st.children = append(st.children, inner)
			}
		}
	}
	if st.children == nil && (st.kind == Group || st.kind == Parallel) && k.mistakes[st] == nil {
		wrong("it has no states to be in; give at least one")
	}
	st.last = len(k.states) - 1
	return st
}

// stateNode is a state as the core builds it.
type stateNode struct {
	k  *compiler
	st *state
}

func (n stateNode) Build(*erased.Builder) erased.Node {
	n.k.draft.Self().Passive = true
	return n.k.build(n.st)
}

// build compiles a state as the node being built.
func (k *compiler) build(st *state) erased.Node {
	b, m, from := k.b, k.chart, k.written[st.index]
	st.node = k.draft.Node
	k.vet(st, from)
	if from.behaviour != nil {
		st.behaviour, st.result = b.Add(from.behaviour), brain.Reserve[brain.Status](b, "result")
		k.draft.InfoOf(int32(st.behaviour)).Purpose = behaviourPurpose
		k.draft.OnRevive(int32(st.behaviour), func(s *run.State) { *st.result.Get(erased.ContextOf(s)) = 0 })
	}
	for _, t := range from.transitions {
		k.transition(st, t)
	}
	enter, exit := slices.Clip(from.enter), slices.Clip(from.exit)
	if from.deferral != nil {
		k.transition(st, from.deferral)
		exit, m.defers = append(exit, dropKept), true
	}
	for _, t := range st.delays {
		if t.delay.Varies {
			enter = append(enter, func(c *erased.Context) { t.delay.Get(c) })
		}
	}
	st.enter, st.exit = k.chain("entry hook", enter), k.chain("exit hook", exit)
	if st.interruptions != nil {
		st.interruption = brain.Reserve[brain.Child](b, "interruption")
		st.pause = brain.Reserve[brain.Timer](b, "interrupted")
		k.draft.Last().Digest = st.digestPause
	}
	for _, t := range st.handlers {
		if k.draft.InfoOf(int32(t.interruption)).Instant {
			st.instants = append(st.instants, t)
			k.draft.Self().React = func(s *run.State, event string) { m.reactEarly(erased.ContextOf(s), s, st, event) }
		}
	}
	m.works = m.works || st.behaviour != 0 || st.interruptions != nil

	st.inner = int32(len(k.draft.Infos))
	for i := st.index + 1; i <= st.last; i = k.states[i].last + 1 {
		k.draft.InfoOf(int32(b.Add(stateNode{k, k.states[i]}))).Concurrent = st.kind == Parallel
	}
	k.draft.InfoOf(int32(st.behaviour)).Concurrent = st.children != nil
	st.end = int32(len(k.draft.Infos))

	n := erased.Node{
		Kind: st.kind.String(), Role: brain.RoleState, Name: st.name, Source: from.source,
		Check:   func(c *erased.Context) error { return m.check(c, st) },
		IdleFor: func(c *erased.Context) time.Duration { return m.stateIdleFor(c, st) },
	}
	switch st.kind {
	case Parallel:
		n.Role = brain.RoleParallel
	case History:
		n.Role = brain.RoleHistory
	case Failed:
		n.Params = []brain.Param{{Name: "result", Value: brain.Failure.String()}}
	case DeepHistory:
		n.Role, n.Params = brain.RoleHistory, []brain.Param{{Name: "depth", Value: "deep"}}
	}
	if st.end > st.node+1 {
		n.Unwind = func(c *erased.Context) { m.unwind(c, st) }
	}
	if exit := st.exit; exit != nil {
		n.End = func(c *erased.Context, _ brain.Status) { exit(c) }
	}
	return n
}

// vet reports what is wrong with a state itself.
func (k *compiler) vet(st *state, from *State) {
	for _, mistake := range k.mistakes[st] {
		k.b.Errorf("%s", mistake)
	}
	leaves := from.deferral != nil || slices.ContainsFunc(from.transitions, func(t *Transition) bool { return t.trigger != Initial })
	switch {
	case st.kind.history() && (leaves || from.behaviour != nil || from.enter != nil || from.exit != nil):
		k.b.Errorf("a history state is never active, so it has no behaviour, hooks or transitions; move them to its group")
	case st.kind.final() && (leaves || from.behaviour != nil):
		k.b.Errorf("a final state has no behaviour or transitions; move them to a state before it")
	case st.kind.final() && st.parent.kind == Parallel:
		k.b.Errorf("a final state cannot be a region; put it in a group")
	case st.parent == nil && from.behaviour != nil:
		k.b.Errorf("Any has no behaviour; put the states in a group that runs it")
	}
}

// chain joins callbacks into one, or returns nil for none.
func (k *compiler) chain(what string, calls []func(*erased.Context)) func(*erased.Context) {
	calls = slices.Clone(calls)
	if slices.ContainsFunc(calls, func(call func(*erased.Context)) bool { return call == nil }) {
		k.b.Errorf("an %s is nil; give a function, or remove it", what)
	}
	switch len(calls) {
	case 0:
		return nil
	case 1:
		return calls[0]
	}
	return func(c *erased.Context) {
		for _, call := range calls {
			call(c)
		}
	}
}

// reserve makes the slots that depend on the whole machine.
func (k *compiler) reserve() {
	regions := 0
	for _, st := range k.states {
		if st.kind == Parallel {
			regions += len(st.children)
		}
		if st.kind.history() {
			k.reserveMemory(st)
		}
	}
	if k.regions = regions > 0; k.polls && (k.regions || k.interrupts) {
		k.progress = k.draft.ReserveMarks(2*len(k.states)+len(k.transitions), "progress")
	}
	if k.polls && k.root.node > 0 {
		cutOff := run.Add[bool](k.draft, "cut off")
		k.cutOff = &cutOff
	}
	if regions > stackPicks {
		k.picks = run.ReserveFor[[]pick](k.draft, run.Scratch, "picks")
	}
	if k.pollsForced {
		slot := brain.Reserve[int64](k.b, "polled")
		k.draft.Last().Digest = run.Nothing
		k.polledAt, k.streak = &slot, run.Add[streak](k.draft, "forced in a row")
		k.draft.OnCatchUp(func(s *run.State) { *slot.Get(erased.ContextOf(s)) = s.Frame })
	}
}

func (k *compiler) reserveMemory(history *state) {
	top, name := history.parent, "history "+history.name
	for _, st := range k.states[top.index : top.last+1] {
		if st == top || history.kind == DeepHistory && st.kind == Group {
			slot := run.ReserveFor[brain.Child](k.draft, run.Lasting, name)
			slot.Owner = st.node
			history.memory = append(history.memory, historySlot{st, slot})
		}
	}
}

func (k *compiler) edges() []brain.Edge {
	var edges []brain.Edge
	for _, t := range k.transitions {
		edge := brain.Edge{To: t.interruption, Label: t.label, Forced: t.forced, Initial: t.trigger == Initial}
		if t.source != k.root {
			edge.From = brain.Child(t.source.node)
		}
		for _, target := range t.targets {
			edge.To = brain.Child(target.node)
			edges = append(edges, edge)
		}
		if t.targets == nil {
			edges = append(edges, edge)
		}
	}
	return edges
}

// finish works out what only a sound chart allows.
func (k *compiler) finish(prog *run.Program) {
	m := k.chart
	m.at = make([]*state, m.root.end-m.root.node)
	listening := k.listening()
	for _, st := range m.states {
		for id := st.node; id < st.inner; id++ {
			m.at[id-m.root.node] = st
		}
		if st.children != nil && st != m.root && listening.Match("done.state."+st.name) {
			st.done = "done.state." + st.name
		}
		if st.interruptions != nil {
			if prog.Interrupted == nil {
				prog.Interrupted = map[int32]func(*run.State) bool{}
			}
			prog.Interrupted[st.node] = func(s *run.State) bool { return st.interrupted(erased.ContextOf(s)) }
		}
	}
}

// listening returns all that the transitions listen for.
func (k *compiler) listening() run.Prefixes {
	wanted := run.Prefixes{}
	for _, t := range k.transitions {
		for _, event := range t.events {
			wanted[event] = true
		}
	}
	return wanted
}

// In returns a condition that holds while a state is active.
func In(target *State) erased.Condition {
	if target == nil {
		return erased.Condition{}
	}
	return brain.BuildCondition("in "+target.name, func(b *erased.Builder) func(*erased.Context) bool {
		var st *state
		for _, host := range run.DraftOf(b).Enclosing {
			if k, ok := host.(*compiler); ok && k.compiled[target] != nil {
				st = k.compiled[target]
			}
		}
		if st == nil || st.kind.history() {
			b.Errorf("In tests %q, which is not a state that a machine around it can be in; name one that is", target.name)
		}
		return func(c *erased.Context) bool { return run.Of(c).Running(st.node) }
	})
}
