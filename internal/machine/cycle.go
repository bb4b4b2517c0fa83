package machine

import (
	"slices"
	"strconv"
	"strings"
)

// cycleSearch is a depth-first search for eventless transitions that lead back to
// where they began. It visits each state twice: as one that is entered, and as one
// whose transitions are tested.
type cycleSearch struct {
	k               *compiler
	entered, tested []visit       // by the state's index
	trail           []*transition // those taken on the way to the present state
}

type visit struct {
	begun, done bool
	depth       int // the length of the trail when it began
}

// warnOfCycles warns of eventless transitions that go round for ever if their guards all hold.
func (k *compiler) warnOfCycles() {
	if !k.eventless {
		return
	}
	search := cycleSearch{k: k, entered: make([]visit, len(k.states)), tested: make([]visit, len(k.states))}
	for _, st := range k.states {
		search.test(st)
	}
}

// visit calls next the first time. If the search is back while that goes on, it has found a cycle.
func (cs *cycleSearch) visit(v *visit, next func()) {
	switch {
	case !v.begun:
		v.begun, v.depth = true, len(cs.trail)
		next()
		v.done = true
	case !v.done && v.depth < len(cs.trail):
		cs.warn(cs.trail[v.depth:])
	}
}

func (cs *cycleSearch) enter(st *state) {
	if st.kind.final() && st.parent.parent == nil {
		return // the machine has finished
	}
	cs.visit(&cs.entered[st.index], func() {
		next := st.children
		if st.initial != nil {
			next = st.initial.targets
		} else if st.kind == Group {
			next = next[:min(1, len(next))]
		}
		for _, inner := range next {
			cs.enter(inner)
		}
		cs.test(st)
	})
}

func (cs *cycleSearch) test(st *state) {
	cs.visit(&cs.tested[st.index], func() {
		for _, t := range st.eventless {
			cs.trail = append(cs.trail, t)
			for _, target := range t.targets {
				cs.enter(target)
			}
			if t.domain == nil {
				cs.test(st)
			}
			cs.trail = cs.trail[:len(cs.trail)-1]
			if t.guard == nil {
				return // nothing further out has a turn
			}
		}
		if st.parent != nil {
			cs.test(st.parent)
		}
	})
}

// warn reports a cycle, unless it is plainly a counted loop or two of its guards are opposites.
func (cs *cycleSearch) warn(cycle []*transition) {
	const shown = 8
	first := cycle[0]
	if len(cycle) == 1 && first.guard != nil && first.effect != nil {
		return
	}
	var names []string
	for _, t := range cycle[:min(len(cycle), shown)] {
		if slices.ContainsFunc(cycle[:min(len(cycle), lookBack)], t.contradicts) {
			return
		}
		names = append(names, strconv.Quote(t.source.title()))
	}
	if len(cycle) > shown {
		names = append(names, "…")
	}
	cs.k.draft.Node = first.source.node
	cs.k.b.Warnf("eventless transitions lead from %s back to %s, and never settle if their conditions hold together; "+
		"make one of them a When (\"when\" in a file), which is taken once a frame", strings.Join(names, " to "), names[0])
}

// contradicts reports whether the guard of t is the Not of another's, to go by their names.
func (t *transition) contradicts(other *transition) bool {
	return other.condition != "" && (t.condition == "not "+other.condition || t.condition == "not ("+other.condition+")")
}

// title returns what a message calls the state.
func (st *state) title() string {
	if st.parent == nil {
		return "Any"
	}
	return st.name
}
