package bt

import (
	"slices"
	"unsafe"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// lower returns the composite's Update. Unless it has a window beneath it, that
// runs a table, which takes in the tables of the plain composites among its
// children. So only the top of each region is left with one to fill.
func (p *plain[A]) lower(b *brain.Builder[A]) func(*brain.Context[A]) brain.Status {
	if slices.ContainsFunc(p.children, func(child brain.Child) bool { return infoOf(b, child).Windowed }) {
		return p.walk
	}
	draft := run.DraftOf(b)
	p.inner = make([]*plain[A], len(p.children))
	for i, child := range p.children {
		info := infoOf(b, child)
		if inner, ok := info.Shortcut.(*plain[A]); ok && info.Bare {
			p.inner[i] = inner
			inner.hint.Type, inner.hint.Reset = value.For[struct{}](), func(unsafe.Pointer) {}
			inner.hint = nil
		}
	}
	p.hint = draft.Reserve(value.For[uint32](), run.Scratch, "hint")

	t := &table[A]{top: p}
	draft.Finish = append(draft.Finish, func(prog *run.Program) {
		if p.hint != nil {
			t.fill(draft, prog)
		}
	})
	return t.updater()
}

// lowering is a table while it is being filled. A jump forwards is to a step
// that does not exist yet, so it goes through a label.
type lowering[A any] struct {
	*table[A]
	infos  []*run.Info
	prog   *run.Program
	labels []int32
}

// exits has the labels to jump to on success and on failure.
type exits struct{ success, failure int32 }

func (t *table[A]) fill(draft *run.Draft, prog *run.Program) {
	l := &lowering[A]{table: t, infos: draft.Infos, prog: prog}
	out := exits{l.label(), l.label()}
	l.composite(t.top, nil, out, none)
	end := int32(len(t.steps))
	l.labels[out.success], l.labels[out.failure] = end, end+1
	for i := range t.steps {
		st := &t.steps[i]
		st.onTrue, st.onFalse = l.labels[st.onTrue], l.labels[st.onFalse]
	}
	t.hint = t.top.hint.Offset
}

func (l *lowering[A]) label() int32 {
	l.labels = append(l.labels, none)
	return int32(len(l.labels) - 1)
}

// composite adds the steps of p, which lies at a place in the region. Last is
// the last skip on the way down to it.
func (l *lowering[A]) composite(p *plain[A], at *place[A], out exits, last int32) {
	first := int32(len(l.steps))
	starts := make([]int32, len(p.children))
	for i := range starts {
		starts[i] = l.label()
	}
	for i, child := range p.children {
		here := int32(len(l.steps))
		l.labels[starts[i]] = here
		target := func(status brain.Status) int32 {
			switch next, result := p.route(i, status); result {
			case brain.Success:
				return out.success
			case brain.Failure:
				return out.failure
			default:
				return starts[next]
			}
		}
		to, in, skip := exits{target(brain.Success), target(brain.Failure)}, &place[A]{p, i, at}, last
		if i > 0 && p.displaces {
			l.displacement(p, at)
		} else if i > 0 && !p.reactive {
			skip = l.skip(first, here, last)
		}
		if inner := p.inner[i]; inner != nil {
			l.composite(inner, in, to, skip)
		} else {
			l.leaf(int32(child), in, to, skip)
		}
	}
}

// skip adds a skip that comes after last, joining the two if they meet.
func (l *lowering[A]) skip(from, to, last int32) int32 {
	if last != none && l.skips[last].to == from {
		from, last = l.skips[last].from, l.skips[last].earlier
	}
	k := skip{from: from, to: to, earlier: last, earliest: int32(len(l.skips))}
	if last != none {
		k.earliest = l.skips[last].earliest
	}
	l.skips = append(l.skips, k)
	return int32(len(l.skips) - 1)
}

// displacement adds the step at which a guard makes way for its child.
func (l *lowering[A]) displacement(guard *plain[A], at *place[A]) {
	// It takes the condition's number, which keeps the steps in order.
	next := l.label()
	l.steps = append(l.steps, step[A]{op: displace, id: int32(guard.children[0]), onTrue: next, onFalse: next, place: at})
	l.labels[next] = int32(len(l.steps))
}

func (l *lowering[A]) leaf(id int32, at *place[A], to exits, skip int32) {
	st := step[A]{op: host, id: id, onTrue: to.success, onFalse: to.failure, skip: skip, place: at}
	if info := l.infos[id]; info.Bare && l.prog.Nodes[id].End == id+1 {
		switch shortcut := info.Shortcut.(type) {
		case run.Predicate:
			if st.op, st.test = test, shortcut.Func.(func(A) bool); shortcut.Negated {
				st.onTrue, st.onFalse = st.onFalse, st.onTrue
			}
		case run.Effect:
			st.op, st.do = do, shortcut.Func.(func(*brain.Context[A]))
		default:
			st.op, st.update = update, info.Update.(func(*brain.Context[A]) brain.Status)
		}
		st.marks = 1 << (id & 63)
	}
	for st.above = l.prog.Nodes[id].Parent; st.above != l.top.id && st.above>>6 == id>>6; {
		st.marks |= 1 << (st.above & 63)
		st.above = l.prog.Nodes[st.above].Parent
	}
	if st.above == l.top.id {
		st.above = none
	}
	l.steps = append(l.steps, st)
}
