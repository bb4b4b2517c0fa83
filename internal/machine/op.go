package machine

import (
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// calling returns an op that changes no mark.
func (st *state) calling(call func(*erased.Context)) run.Op {
	return run.Op{Word: run.WordOf(st.node), Keep: ^uint64(0), Call: run.As[func(*run.State)](run.Erase(call)), Node: st.node}
}

// leaving returns the ops that leave a state, once those beneath it are left.
func (st *state) leaving() []run.Op {
	exit := st.calling(st.exit)
	exit.Keep &^= 1 << (st.node % 64)
	if st.behaviour == 0 {
		return []run.Op{exit}
	}
	return []run.Op{st.calling(func(c *erased.Context) { c.Abort(st.behaviour) }), exit}
}

// entering returns the op that enters a state.
func (st *state) entering(prog *run.Program) run.Op {
	enter := st.calling(st.enter)
	enter.Set = 1 << (st.node % 64)
	if prog.Nodes[st.node].Fresh != nil {
		enter.Call = func(s *run.State) {
			if s.Begin(st.node); st.enter != nil {
				st.enter(erased.ContextOf(s))
			}
		}
	}
	return enter
}

// exitsTo returns the ops that leave a state and its ancestors beneath top.
func (st *state) exitsTo(top *state) []run.Op {
	return st.exits[:len(st.exits)-len(top.exits)]
}

// precomputeOps gives a transition its ops, if it always does the same from its
// source on, and ends in a leaf.
func (t *transition) precomputeOps(prog *run.Program) {
	if t.targets == nil || t.trigger == Initial || t.before != nil || t.after != nil {
		return
	}
	ops := slices.Clone(t.source.exitsTo(t.domain))
	if t.effect != nil {
		ops = append(ops, t.source.calling(t.effect))
	}
	st, targets := t.domain, t.targets
	for st.children != nil {
		next := toward(st, targets)
		if st.histories != nil || next == nil && st.initial != nil && st.initial.effect != nil {
			return
		}
		if next == nil && st.initial != nil {
			targets = st.initial.targets
			next = toward(st, targets)
		}
		if st = st.children[0]; next != nil {
			st = next
		}
		ops = append(ops, st.entering(prog))
	}
	if st.kind == Leaf && !t.source.slowToLeave {
		t.ops, t.hint = ops, st.hint
	}
}
