package machine

import (
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// An op is one part of a transition, worked out when compiling: a change to
// one word of the running marks, and then a call on behalf of a node.
type op struct {
	word      run.Offset[uint64]
	keep, set uint64
	call      func(*erased.Context) // or nil
	node      int32
}

func runOps(c *erased.Context, s *run.State, ops []op) {
	for i := range ops {
		op := &ops[i]
		word := op.word.In(s)
		if *word = *word&op.keep | op.set; op.call != nil {
			s.Node = op.node
			op.call(c)
		}
	}
}

// calling returns an op that changes no mark.
func (st *state) calling(call func(*erased.Context)) op {
	return op{word: run.WordOf(st.node), keep: ^uint64(0), call: call, node: st.node}
}

// leaving returns the ops that leave a state, once those beneath it are left.
func (st *state) leaving() []op {
	exit := st.calling(st.exit)
	exit.keep &^= 1 << (st.node % 64)
	if st.behaviour == 0 {
		return []op{exit}
	}
	return []op{st.calling(func(c *erased.Context) { c.Abort(st.behaviour) }), exit}
}

// entering returns the op that enters a state.
func (st *state) entering(prog *run.Program) op {
	enter := st.calling(st.enter)
	enter.set = 1 << (st.node % 64)
	if prog.Nodes[st.node].Fresh != nil {
		enter.call = func(c *erased.Context) {
			if run.Of(c).Begin(st.node); st.enter != nil {
				st.enter(c)
			}
		}
	}
	return enter
}

// exitsTo returns the ops that leave a state and its ancestors beneath top.
func (st *state) exitsTo(top *state) []op {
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
