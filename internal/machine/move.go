package machine

import (
	"slices"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A move is one part of a transition, worked out when compiling: a change to
// one word of the running marks, and then a call on behalf of a node.
type move struct {
	word      uintptr // its offset
	keep, set uint64
	call      func(*erased.Context) // or nil
	node      int32
}

func play(c *erased.Context, s *run.State, moves []move) {
	for i := range moves {
		mv := &moves[i]
		word := (*uint64)(s.At(mv.word))
		if *word = *word&mv.keep | mv.set; mv.call != nil {
			s.Node = mv.node
			mv.call(c)
		}
	}
}

// calling returns a move that changes no mark.
func (st *state) calling(call func(*erased.Context)) move {
	return move{word: uintptr(st.node/64) * 8, keep: ^uint64(0), call: call, node: st.node}
}

// leaving returns the moves that leave a state, once those beneath it are left.
func (st *state) leaving() []move {
	exit := st.calling(st.exit)
	exit.keep &^= 1 << (st.node % 64)
	if st.behaviour == 0 {
		return []move{exit}
	}
	return []move{st.calling(func(c *erased.Context) { c.Abort(st.behaviour) }), exit}
}

// entering returns the move that enters a state.
func (st *state) entering(prog *run.Program) move {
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

// exitsTo returns the moves that leave a state and its ancestors beneath top.
func (st *state) exitsTo(top *state) []move {
	return st.exits[:len(st.exits)-len(top.exits)]
}

// script gives a transition its moves, if it always does the same from its
// source on, and ends in a leaf.
func (t *transition) script(prog *run.Program) {
	if t.targets == nil || t.trigger == Initial || t.before != nil || t.after != nil {
		return
	}
	moves := slices.Clone(t.source.exitsTo(t.domain))
	if t.effect != nil {
		moves = append(moves, t.source.calling(t.effect))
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
		moves = append(moves, st.entering(prog))
	}
	if st.kind == Leaf && !t.source.heavy {
		t.moves, t.hint = moves, st.hint
	}
}
