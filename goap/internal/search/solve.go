package search

import (
	"math"
	"math/bits"
	"slices"
)

// The sizes that Size counts, in bytes.
const (
	bytesPerVar    = 112
	bytesPerOp     = 56
	bytesPerClause = 32
)

// A ProblemSearch is a [Search] for a [Problem], which the caller fills in before Begin.
type ProblemSearch struct {
	Problem
	pruner pruner
	guide  estimator
	limits Limits
	size   int     // of the problem
	fields []int32 // the variables that are part of a state
	values []int64 // of the state being expanded
	undo   []int64
	next   []uint64
	seen   table
	nodes  []visit
	open   queue
	plan   []Op
	cost   float64
	status Status
	sizes  []int32 // before each expansion

	faultAction, faultVar int
}

type visit struct {
	node
	closed bool
}

// Begin starts the search. It changes the problem's ops.
func (s *ProblemSearch) Begin(limits Limits) {
	s.End(NoPlan)
	s.limits, s.pruner.Problem = limits, &s.Problem
	if !s.pruner.prune() {
		return
	}
	s.pack()
	s.guide.prepare(&s.pruner)
	s.size += 8 * (len(s.guide.distance) + len(s.guide.tours))
	s.values = s.values[:0]
	for _, v := range s.Vars {
		s.values = append(s.values, v.Start)
	}
	for _, v := range s.fields {
		s.put(int(v), s.values[v])
	}
	s.status = Open
	s.seen.reset(len(s.next))
	s.insert(s.seen.home(s.next), 0, -1, -1)
}

// End is Begin for a search whose result is known.
func (s *ProblemSearch) End(status Status) {
	s.status, s.sizes, s.cost = status, s.sizes[:0], 0
	s.nodes, s.open, s.plan, s.seen.states = s.nodes[:0], s.open[:0], s.plan[:0], s.seen.states[:0]
	s.size = len(s.Vars)*bytesPerVar + len(s.Ops)*bytesPerOp + (len(s.Conds)+len(s.Effects))*bytesPerClause + 8*len(s.Costs)
}

// pack gives a field of the state to each variable that changes and matters.
func (s *ProblemSearch) pack() {
	uses := s.pruner.uses
	for i := range s.Ops {
		for _, e := range s.EffectsOf(&s.Ops[i]) {
			u := &uses[e.Var]
			u.set, u.rises, u.falls = u.set || !e.Add, u.rises || e.Add && e.Value > 0, u.falls || e.Add && e.Value < 0
		}
		for _, c := range s.Pre(&s.Ops[i]) {
			u := &uses[c.Var]
			if c.Lo != math.MinInt64 {
				u.floor, u.ceiling = min(u.floor, c.Lo), max(u.ceiling, c.Lo)
			}
			if c.Hi != math.MaxInt64 {
				u.floor, u.ceiling = min(u.floor, c.Hi), max(u.ceiling, c.Hi)
			}
		}
	}
	s.fields = s.fields[:0]
	word, used := 0, 0
	for i, v := range s.Vars {
		u := &uses[i]
		if !u.changes() || !u.wantsMore && !u.wantsLess {
			continue
		}
		width := max(1, bits.Len64(uint64(v.Max)))
		if used+width > 64 {
			word, used = word+1, 0
		}
		u.word, u.shift, u.mask = int32(word), int32(used), ^uint64(0)>>(64-width)
		u.floor, _ = Sum(u.floor, -1)
		u.ceiling, _ = Sum(u.ceiling, 1)
		if v.Max >= 0 || u.rises {
			u.floor = math.MinInt64
		}
		if v.Max >= 0 || u.falls {
			u.ceiling = math.MaxInt64
		}
		used, s.fields = used+width, append(s.fields, int32(i))
	}
	s.next = zeroed(s.next, word+1)
}

// put sets a variable that is part of the state, in both values and next.
func (s *ProblemSearch) put(variable int, x int64) {
	u := &s.pruner.uses[variable]
	x = min(max(x, u.floor), u.ceiling)
	s.values[variable] = x
	s.next[u.word] = s.next[u.word]&^(u.mask<<u.shift) | uint64(x)<<u.shift
}

func (s *ProblemSearch) unpack(id int) {
	state := s.seen.state(id)
	for _, v := range s.fields {
		u := &s.pruner.uses[v]
		s.values[v] = int64(state[u.word] >> u.shift & u.mask)
	}
}

// RunWithin is as [Search.RunWithin].
func (s *ProblemSearch) RunWithin(n, size int) Status {
	for s.status == Open {
		if len(s.open) == 0 {
			s.status = NoPlan
			break
		}
		id := s.open[0].node()
		if s.nodes[id].closed {
			s.open.pop()
			continue
		}
		switch s.unpack(id); {
		case s.nodes[id].h == 0 && s.reached():
			s.finish(id)
		case s.Expanded() >= s.limits.Budget || s.Size() > maxBytes:
			s.status = OutOfBudget
		case n <= 0 || s.Size() >= size:
			return Open
		default:
			n--
			s.sizes = append(s.sizes, int32(s.Size()))
			s.open.pop()
			s.nodes[id].closed = true
			s.expand(id)
		}
	}
	return s.status
}

func (s *ProblemSearch) reached() bool {
	for i := 0; i < len(s.Ops) && s.Ops[i].Action == Goal; i++ {
		if Unmet(s.Pre(&s.Ops[i]), s.values) < 0 {
			return true
		}
	}
	return false
}

func (s *ProblemSearch) expand(id int) {
	g := s.nodes[id].g
	for i := range s.Ops {
		o := &s.Ops[i]
		if o.Action == Goal || Unmet(s.Pre(o), s.values) >= 0 {
			continue
		}
		price := s.Problem.cost(o, s.values)
		if math.IsInf(price, 1) {
			continue
		}
		if copy(s.next, s.seen.state(id)); !s.apply(o) {
			return
		}
		if to, at := s.seen.find(s.next); to < 0 {
			s.insert(at, g+price, id, i)
		} else if n := &s.nodes[to]; g+price < n.g {
			n.g, n.parent, n.op = g+price, int32(id), int32(i)
			s.enqueue(to)
		}
		for j, e := range s.EffectsOf(o) {
			s.values[e.Var] = s.undo[j]
		}
		if s.Size() > maxBytes { // one state may have a million successors
			s.status = OutOfBudget
			return
		}
	}
}

// apply leaves the old values in undo, and reports false if a sum overflows.
func (s *ProblemSearch) apply(o *Op) bool {
	s.undo = s.undo[:0]
	for _, e := range s.EffectsOf(o) {
		u, x := &s.pruner.uses[e.Var], e.Value
		if s.undo = append(s.undo, s.values[e.Var]); u.mask == 0 {
			continue
		}
		if e.Add {
			var ok bool
			if x, ok = Sum(s.values[e.Var], x); !ok && u.floor <= x && x <= u.ceiling {
				s.status, s.faultAction, s.faultVar = Overflow, int(o.Action), e.Var
				return false
			}
		}
		s.put(e.Var, x)
	}
	return true
}

func (s *ProblemSearch) insert(at int, g float64, parent, op int) {
	s.seen.states = append(s.seen.states, s.next...)
	s.seen.claim(at)
	s.nodes = append(s.nodes, visit{node: node{g, s.guide.estimate(s.values), int32(parent), int32(op)}})
	s.enqueue(len(s.nodes) - 1)
}

// enqueue opens a node, even one that has been expanded, since the heuristic is not consistent.
func (s *ProblemSearch) enqueue(id int) {
	if n := &s.nodes[id]; !math.IsInf(n.h, 1) {
		n.closed = false
		s.open.push(newEntry(n.g, n.h, s.limits.Weight, id))
	}
}

// finish plays the plan through. States leave out the counters that nothing tests, and
// clamp others, and a cheaper way to an earlier state may have been found since a later one.
func (s *ProblemSearch) finish(id int) {
	for s.status = Satisfied; id != 0; id = int(s.nodes[id].parent) {
		s.status, s.plan = Found, append(s.plan, s.Ops[s.nodes[id].op])
	}
	slices.Reverse(s.plan)
	for i, v := range s.Vars {
		s.values[i] = v.Start
	}
	for i := range s.plan {
		o := &s.plan[i]
		s.cost += s.Problem.cost(o, s.values)
		if v := (&Action{Effects: s.EffectsOf(o)}).Apply(s.values); v >= 0 {
			s.status, s.faultAction, s.faultVar = Overflow, int(o.Action), v
			s.plan, s.cost = s.plan[:0], 0
			return
		}
	}
}

// Plan returns the ops found, until the next Begin.
func (s *ProblemSearch) Plan() []Op { return s.plan }

// Cost returns the cost of Plan.
func (s *ProblemSearch) Cost() float64 { return s.cost }

// Expanded returns the number of states expanded since Begin.
func (s *ProblemSearch) Expanded() int { return len(s.sizes) }

// Sizes is as [Search.Sizes].
func (s *ProblemSearch) Sizes() []int32 { return s.sizes }

// Size is as [Search.Size].
func (s *ProblemSearch) Size() int { return s.size + len(s.nodes)*bytesPerNode + len(s.seen.states)*8 }

// Capacity is as [Search.Capacity].
func (s *ProblemSearch) Capacity() int {
	const fixed, perNode, perEntry = 1024, 32, 16
	return fixed + cap(s.nodes)*perNode + cap(s.open)*perEntry + cap(s.seen.states)*8 + (len(s.seen.slots)+cap(s.sizes))*4 + s.guide.capacity() +
		cap(s.Vars)*bytesPerVar + cap(s.Ops)*bytesPerOp + (cap(s.Conds)+cap(s.Effects))*bytesPerClause + cap(s.pruner.reached)
}

// Trim lets go of the states of a search that has found a plan.
func (s *ProblemSearch) Trim() { s.nodes, s.open, s.seen = nil, nil, table{} }

// Fault returns the action and the variable of an Overflow.
func (s *ProblemSearch) Fault() (action, variable int) { return s.faultAction, s.faultVar }
