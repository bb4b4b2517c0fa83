package search

import (
	"math"
	"math/bits"
	"slices"
)

// A Status says how a search stands.
type Status uint8

// The statuses. All but Open are final.
const (
	Open        Status = iota + 1 // there is more to do
	Found                         // Plan holds a plan
	Satisfied                     // the goal held at the start
	NoPlan                        // no plan exists
	OutOfBudget                   // the budget, or maxBytes, ran out first
	Overflow                      // a sum left the range of int64
)

// maxBytes is about the most memory that the states of one search take.
const maxBytes = 512 << 20

const (
	bytesPerNode = 64 // beside its state
	// Most searches end within this many expansions, and so never pay for the
	// proof that a goal is out of reach.
	checkAfter = 32
)

// Limits bound a search.
type Limits struct {
	Budget int     // the most states to expand
	Weight float64 // at least 1: a plan costs at most this many times the cheapest
}

// A Search is one A* search and its buffers, which the next reuses. Its course
// depends only on the arguments of Begin, however Run divides it.
type Search struct {
	task   *Task
	limits Limits
	prices *prices
	own    prices
	start  []int64 // kept only if a plan could overflow
	seen   table
	nodes  []node
	open   queue
	next   []uint64
	plan   []int
	cost   float64
	status Status
	sizes  []int32 // before each expansion
	reach  reach
	blind  bool // use no heuristic, and so visit every state

	faultAction, faultVar int
}

type node struct {
	g, h       float64 // h is negative once there is no point in expanding it
	parent, op int32
}

// Begin starts a search from values, which it does not keep. Costs has one
// entry for each of t.Actions, infinite for one that is unusable and never
// negative or NaN; nil means the actions' own.
func (s *Search) Begin(t *Task, values []int64, costs []float64, limits Limits) {
	s.task, s.limits, s.prices = t, limits, &t.fixed
	if costs != nil && !slices.Equal(costs, t.fixed.costs) {
		s.own.set(t, costs)
		s.prices = &s.own
	}
	if t.adds {
		s.start = append(s.start[:0], values...)
	}
	s.next = zeroed(s.next, t.words)
	state := s.next
	for i := range t.tests {
		c := &t.tests[i]
		state[i>>6] |= c.flag(values[c.Var]) << (i & 63)
	}
	for i := range t.counters {
		n := &t.counters[i]
		state[n.word] = uint64(n.clamp(values[n.variable]))
	}
	s.restart(state)
}

func (s *Search) restart(state []uint64) {
	s.status, s.sizes, s.cost = Open, s.sizes[:0], 0
	s.nodes, s.open, s.plan = s.nodes[:0], s.open[:0], s.plan[:0]
	s.seen.reset(len(state))
	s.insert(state, s.seen.home(state), 0, -1, -1)
}

// Run expands at most n more states, and returns how the search then stands.
func (s *Search) Run(n int) Status { return s.RunWithin(n, math.MaxInt) }

// RunWithin is Run, but also pauses once Size has reached size.
func (s *Search) RunWithin(n, size int) Status {
	for s.status == Open {
		if len(s.open) == 0 {
			s.status = NoPlan
			break
		}
		id := s.open[0].node()
		switch h := s.nodes[id].h; {
		case h < 0:
			s.open.pop()
		case h == 0 && !s.blind && s.task.reached.match(s.seen.state(id)) != 0:
			s.finish(id)
		case s.Expanded() >= s.limits.Budget || s.Size() > maxBytes:
			s.status = OutOfBudget
			s.checkReachable()
		case n <= 0 || s.Size() >= size:
			return Open
		default:
			n--
			s.sizes = append(s.sizes, int32(s.Size()))
			s.open.pop()
			s.nodes[id].h = -1
			if s.task.oneWord != nil && !s.blind {
				s.expandOneWord(id)
			} else {
				s.expand(id)
			}
			if s.Expanded() == checkAfter {
				s.checkReachable()
			}
		}
	}
	return s.status
}

// MayReach reports false if the goal would be out of reach even were no action to
// undo anything. It expands no state.
func (s *Search) MayReach() bool { return s.reach.relax(s.task, s.prices, s.seen.state(0)) }

// checkReachable ends a search that cannot reach its goal.
func (s *Search) checkReachable() {
	if !s.blind && !s.MayReach() {
		s.status = NoPlan
	}
}

func (s *Search) expand(id int) {
	t, p, next := s.task, s.prices, s.next
	state := s.seen.state(id)[:len(next)]
	g := s.nodes[id].g
	for b := range t.ready {
		for m := t.ready[b].match(state) & p.usable[b]; m != 0; m &= m - 1 {
			i := b<<6 | bits.TrailingZeros64(m)
			o := &t.ops[i]
			if !o.changes(state) {
				continue
			}
			copy(next, state)
			for _, c := range o.patches {
				next[c.word] = next[c.word]&^c.mask | c.set
			}
			if len(o.adds) > 0 && !s.count(i, next) {
				return
			}
			cost := g + p.costs[i]
			if to, at := s.seen.find(next); to < 0 {
				s.insert(next, at, cost, id, i)
			} else if cost < s.nodes[to].g {
				s.improve(to, cost, id, i)
			}
		}
	}
}

// changes reports whether the op may lead to another state. Asking is far cheaper
// than copying and hashing a wide state to find out.
func (o *op) changes(state []uint64) bool {
	for _, c := range o.patches {
		if state[c.word]&c.mask != c.set {
			return true
		}
	}
	return len(o.adds) > 0
}

// count applies an op's additions, and reports false if one overflows.
func (s *Search) count(op int, state []uint64) bool {
	for _, a := range s.task.ops[op].adds {
		n := a.counter
		x, ok := Sum(int64(state[n.word]), a.delta)
		if !ok && x == n.clamp(x) {
			s.status, s.faultAction, s.faultVar = Overflow, s.task.actions[op], n.variable
			return false
		}
		x = n.clamp(x)
		state[n.word] = uint64(x)
		for _, bit := range n.tests {
			state[bit>>6] = state[bit>>6]&^(1<<(bit&63)) | s.task.tests[bit].flag(x)<<(bit&63)
		}
	}
	return true
}

func (s *Search) insert(state []uint64, at int, g float64, parent, op int) {
	s.seen.states = append(s.seen.states, state...)
	s.seen.claim(at)
	s.add(node{g, s.prices.estimate(s.task, state), int32(parent), int32(op)})
}

func (s *Search) add(n node) {
	s.nodes = append(s.nodes, n)
	if n.h >= 0 {
		s.open.push(newEntry(n.g, n.h, s.limits.Weight, len(s.nodes)-1))
	}
}

// improve records a cheaper way to a node. The heuristic is consistent, so one
// that has been expanded needs no second visit, even to keep a Weight's bound.
func (s *Search) improve(id int, g float64, parent, op int) {
	if n := &s.nodes[id]; n.h >= 0 {
		n.g, n.parent, n.op = g, int32(parent), int32(op)
		s.open.push(newEntry(g, n.h, s.limits.Weight, id))
	}
}

func (s *Search) finish(id int) {
	if id == 0 {
		s.status = Satisfied
		return
	}
	s.status, s.cost = Found, s.nodes[id].g
	for ; id != 0; id = int(s.nodes[id].parent) {
		s.plan = append(s.plan, s.task.actions[s.nodes[id].op])
	}
	slices.Reverse(s.plan)
	if !s.task.adds {
		return
	}
	// States leave out the counters that nothing tests, and clamp others.
	for _, a := range s.plan {
		if v := s.task.model[a].Apply(s.start); v >= 0 {
			s.status, s.faultAction, s.faultVar = Overflow, a, v
			s.plan, s.cost = s.plan[:0], 0
			return
		}
	}
}

// Plan returns the numbers of the actions found, until the next Begin.
func (s *Search) Plan() []int { return s.plan }

// Cost returns the cost of Plan.
func (s *Search) Cost() float64 { return s.cost }

// Expanded returns the number of states expanded since Begin.
func (s *Search) Expanded() int { return len(s.sizes) }

// Sizes returns the Size before each expansion, until the next Begin.
func (s *Search) Sizes() []int32 { return s.sizes }

// Size returns about how many bytes the search needs. It is the same on every platform.
func (s *Search) Size() int { return len(s.nodes)*bytesPerNode + len(s.seen.states)*8 }

// Capacity returns about how many bytes its buffers take, which earlier searches may have grown.
func (s *Search) Capacity() int {
	const fixed, perNode, perEntry, perOp = 512, 24, 16, 24
	return fixed + cap(s.nodes)*perNode + cap(s.open)*perEntry + cap(s.seen.states)*8 + (len(s.seen.slots)+cap(s.sizes))*4 +
		max(cap(s.own.costs), cap(s.reach.waiting))*perOp
}

// Trim lets go of the states of a search that has found a plan.
func (s *Search) Trim() { s.nodes, s.open, s.seen = nil, nil, table{} }

// Fault returns the action and the variable of an Overflow.
func (s *Search) Fault() (action, variable int) { return s.faultAction, s.faultVar }
