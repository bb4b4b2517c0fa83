package bt

import (
	"slices"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// lower returns the composite's Update. Unless it has to do with skips or a window can hold it, that
// runs a table, which takes in the tables of the plain composites among its
// children. So only the top of each region is left with one to fill, and with a
// hint. The children's slots begin at firstSlot.
func (p *plain) lower(b *erased.Builder, firstSlot int) func(*erased.Context) brain.Status {
	if p.skips != nil {
		return p.walkSkipping
	}
	if p.reactive && slices.ContainsFunc(p.children, func(child brain.Child) bool { return infoOf(b, child).Windowed }) {
		return p.walk
	}
	draft := run.DraftOf(b)
	p.inner = make([]*plain, len(p.children))
	spare := map[*run.Slot]bool{}
	for i, child := range p.children {
		info := infoOf(b, child)
		if inner, ok := info.Shortcut.(*plain); ok && info.Bare && inner.hint.Slot != nil {
			p.inner[i], spare[inner.hint.Slot], inner.hint.Slot = inner, true, nil
		}
	}
	if len(spare) > 0 {
		kept := slices.DeleteFunc(draft.Slots[firstSlot:], func(slot *run.Slot) bool { return slot.Life == run.Scratch && spare[slot] })
		draft.Slots = draft.Slots[:firstSlot+len(kept)]
	}
	p.hint = run.ReserveFor[uint32](draft, run.Scratch, "hint")

	t := &table{top: p}
	draft.Finish = append(draft.Finish, func(prog *run.Program) {
		if p.hint.Slot != nil {
			t.fill(draft, prog)
		}
	})
	return t.updater()
}

// lowering is a table while it is being filled. It works from the last step back
// to the first, so that whatever a step jumps to is there already.
type lowering struct {
	*table
	infos  []*run.Info
	prog   *run.Program
	filled int // the steps from here on
}

// exits are the steps to jump to on success and on failure.
type exits struct{ success, failure *step }

func (t *table) fill(draft *run.Draft, prog *run.Program) {
	t.steps, t.end, t.hint = make([]step, t.top.countSteps()+2), prog.Nodes[t.top.id].End, t.top.hint.Offset()
	l := &lowering{table: t, infos: draft.Infos, prog: prog, filled: len(t.steps)}
	failure := l.add(step{id: t.end + 1})
	l.composite(t.top, nil, exits{l.add(step{id: t.end}), failure})
	l.findSkips(t.top, 0, nil, none)
}

func (p *plain) countSteps() (n int) {
	for _, inner := range p.inner {
		if inner != nil {
			n += inner.countSteps()
		} else {
			n++
		}
	}
	if p.displaces {
		n++
	}
	return n
}

// add puts a step before the others.
func (l *lowering) add(st step) *step {
	l.filled--
	st.index = uint32(l.filled)
	l.steps[l.filled] = st
	return &l.steps[l.filled]
}

// composite adds the steps of p, which lies at a place, and returns the first.
func (l *lowering) composite(p *plain, at *place, out exits) *step {
	starts := make([]*step, len(p.children))
	target := func(i int, status brain.Status) *step {
		switch next, result := p.route(i, status); result {
		case brain.Success:
			return out.success
		case brain.Failure:
			return out.failure
		default:
			return starts[next]
		}
	}
	for i := len(p.children) - 1; i >= 0; i-- {
		to, in := exits{target(i, brain.Success), target(i, brain.Failure)}, &place{p, i, at}
		if inner := p.inner[i]; inner != nil {
			starts[i] = l.composite(inner, in, to)
		} else {
			starts[i] = l.leaf(int32(p.children[i]), in, to)
		}
		if i > 0 && p.displaces {
			// It takes the condition's number, which keeps the steps in order.
			starts[i] = l.add(step{op: displace, id: int32(p.children[0]), guarded: p.children[1], onTrue: starts[i], place: at})
		}
	}
	return starts[0]
}

func (l *lowering) leaf(id int32, at *place, to exits) *step {
	st := step{op: host, id: id, onTrue: to.success, onFalse: to.failure, place: at}
	info := l.infos[id]
	st.update, st.starts = run.As[func(*erased.Context) brain.Status](info.Update), info.Starts || len(l.prog.Nodes[id].Fresh) > 0
	if !st.starts {
		st.marks = 1 << (id & 63)
	}
	// An unmarked leaf is taken to be running whenever it is the current node, so nothing else may call it.
	if info.Bare && l.prog.Nodes[id].End == id+1 && !info.Watched && l.prog.Callbacks[id].Refuses == nil {
		l.prog.Nodes[id].Unmarked = true
		switch shortcut := info.Shortcut.(type) {
		case run.Predicate:
			if shortcut.OfPointer == nil {
				st.op, st.ask = ask, run.As[func(*erased.Context) bool](shortcut.Func)
			} else if st.op, st.test = test, shortcut.OfPointer; shortcut.Negated {
				st.onTrue, st.onFalse = st.onFalse, st.onTrue
			}
		case run.Effect:
			st.op, st.do = do, run.As[func(*erased.Context)](shortcut.Func)
		default:
			st.op = update
		}
	}
	for st.above = l.prog.Nodes[id].Parent; st.above != l.top.id && st.above>>6 == id>>6; {
		st.marks |= 1 << (st.above & 63)
		st.above = l.prog.Nodes[st.above].Parent
	}
	if st.above == l.top.id {
		st.above = none
	}
	return l.add(st)
}

// findSkips gives their skips to the steps of p, which begin at index first, and
// returns the index after them. Last is the last skip on the way down to p, and
// stop is where the earliest begins.
func (l *lowering) findSkips(p *plain, first int, last *skip, stop int32) int {
	here := first
	for i, inner := range p.inner {
		last, stop := last, stop
		if i > 0 && p.displaces {
			here++
		} else if i > 0 && !p.reactive {
			k := &skip{from: l.steps[first].id, to: &l.steps[here], earlier: last}
			if last == nil {
				stop = k.from
			} else if last.to.id == k.from { // the two meet, and can be one
				k.from, k.earlier = last.from, last.earlier
			}
			last = k
		}
		if inner != nil {
			here = l.findSkips(inner, here, last, stop)
			continue
		}
		st := &l.steps[here]
		if st.skip, st.stop = last, stop; last == nil {
			st.stop = st.id + 1
		}
		here++
	}
	return here
}
