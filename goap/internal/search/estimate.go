package search

import (
	"math"
	"math/bits"
	"slices"
)

// Past these limits, a better estimate costs more time than it saves.
const (
	maxMarks  = 64
	maxStops  = 12      // of a tour
	maxPlaces = 2048    // values of the place
	maxRoads  = 8 << 20 // moves times places
)

// An estimator is the heuristic of a [Problem]. It is admissible, and need not be consistent.
//
// A landmark is a condition that every plan must make true. The goal is one, and so is
// each unmet precondition that all the achievers of an unmet landmark share. The ops'
// least costs are shared out among the landmarks, as in a Task.
//
// That says little of travel, whose least cost is that of staying put. So the variable
// on which most costs depend is taken for the agent's place, and the ops that change it are
// counted apart. A landmark whose achievers each have a place is a stop, and a plan costs
// at least the shortest tour of the unmet stops (Held and Karp, 1962).
type estimator struct {
	marks []mark
	left  []float64 // by op, the cost that no landmark has taken
	cut   []int32
	need  []Cond

	place, places int // the variable, or -1, and how many values it has
	stops         int
	before        [maxStops]uint32 // for each stop, those that it needs
	distance      []float64        // by stop and place
	tours         []float64        // by set of stops and stop: the shortest from that through the set
	// The moves to each place are a list through the ops, whose numbers are one up.
	firstMove, nextMove []int32
	settled             []bool
}

type mark struct {
	cond  Cond
	needs uint64
	share float64
	step  float64 // the most that an op adds towards cond, or zero if one may meet it at once
	stop  uint32  // its bit in a set of stops, or zero
}

func (e *estimator) prepare(p *pruner) {
	e.choosePlace(p)
	e.left = e.left[:0]
	for i := range p.Ops {
		cost := 0.0
		if _, moves := e.destination(p, &p.Ops[i]); !moves {
			cost = p.leastCost(&p.Ops[i])
		}
		e.left = append(e.left, cost)
	}
	e.marks, e.stops, e.distance = append(e.marks[:0], mark{}), 0, e.distance[:0]
	for i := 0; i < len(e.marks); i++ {
		e.findAchievers(p, i)
		e.marks[i].share = takeShare(e.cut, e.left)
		e.findNeeds(p, i)
		if e.place >= 0 && e.stops < maxStops && len(e.cut) > 0 && e.findDistances(p) {
			e.marks[i].stop = 1 << e.stops
			e.stops++
		}
	}
	e.findTours()
}

func (e *estimator) choosePlace(p *pruner) {
	votes := zeroed(e.cut, len(p.Vars))
	e.place, e.cut = -1, votes
	for i := range p.Ops {
		if by := int(p.Ops[i].By); by >= 0 && p.uses[by].changes() {
			if votes[by]++; e.place < 0 || votes[by] > votes[e.place] {
				e.place = by
			}
		}
	}
	if e.place < 0 {
		return
	}
	e.places = int(p.Vars[e.place].Max) + 1
	e.firstMove, e.nextMove = zeroed(e.firstMove, e.places), zeroed(e.nextMove, len(p.Ops))
	moves := 0
	for i := range p.Ops {
		if to, ok := e.destination(p, &p.Ops[i]); ok {
			e.nextMove[i], e.firstMove[to] = e.firstMove[to], int32(i+1)
			moves++
		}
	}
	if e.places > maxPlaces || moves > maxRoads/e.places {
		e.place = -1
	}
}

func (e *estimator) destination(p *pruner, o *Op) (int64, bool) {
	for _, effect := range p.EffectsOf(o) {
		if effect.Var == e.place {
			return effect.Value, true
		}
	}
	return 0, false
}

func (e *estimator) origin(p *pruner, o *Op) (int64, bool) {
	for _, c := range p.Pre(o) {
		if c.Var == e.place && c.Lo == c.Hi && !c.Not {
			return c.Lo, true
		}
	}
	return 0, false
}

// findAchievers puts in cut the ops that may be the first to meet a landmark.
func (e *estimator) findAchievers(p *pruner, i int) {
	m := &e.marks[i]
	e.cut = e.cut[:0]
	for at := range p.Ops {
		o := &p.Ops[at]
		if i == 0 && o.Action == Goal {
			e.cut = append(e.cut, int32(at))
		}
		for _, effect := range p.EffectsOf(o) {
			if i > 0 && effect.Var == m.cond.Var && effect.mayMeet(m.cond) && !slices.Contains(p.Pre(o), m.cond) {
				if e.cut = append(e.cut, int32(at)); !p.uses[effect.Var].set {
					m.step = max(m.step, math.Abs(float64(effect.Value)))
				}
			}
		}
	}
}

// findNeeds makes landmarks of the preconditions that the ops in cut share.
func (e *estimator) findNeeds(p *pruner, i int) {
	if len(e.cut) == 0 {
		return
	}
	e.need = e.need[:0]
	for _, c := range p.Pre(&p.Ops[e.cut[0]]) {
		if c.Var != e.place && p.uses[c.Var].changes() && len(e.need) < maxMarks {
			e.need = append(e.need, c)
		}
	}
	for _, op := range e.cut[1:] {
		pre := p.Pre(&p.Ops[op])
		e.need = slices.DeleteFunc(e.need, func(c Cond) bool { return !slices.Contains(pre, c) })
	}
	for _, c := range e.need {
		at := 1 + slices.IndexFunc(e.marks[1:], func(m mark) bool { return m.cond == c })
		if at == 0 {
			if at = len(e.marks); at == maxMarks {
				continue
			}
			e.marks = append(e.marks, mark{cond: c})
		}
		e.marks[i].needs |= 1 << at
	}
}

// findDistances adds how far each place is from the nearest at which an op in cut runs, by
// Dijkstra's algorithm. It reports false if one of them can run anywhere.
func (e *estimator) findDistances(p *pruner) bool {
	known := len(e.distance)
	all := slices.Grow(e.distance, e.places)[:known+e.places]
	far := all[known:]
	for i := range far {
		far[i] = math.Inf(1)
	}
	e.distance = all[:known]
	for _, op := range e.cut {
		at, ok := e.destination(p, &p.Ops[op])
		if !ok {
			if at, ok = e.origin(p, &p.Ops[op]); !ok {
				return false
			}
		}
		far[at] = 0
	}
	e.distance, e.settled = all, zeroed(e.settled, e.places)
	for {
		to, least := -1, math.Inf(1)
		for i, d := range far {
			if d < least && !e.settled[i] {
				to, least = i, d
			}
		}
		if to < 0 {
			return true
		}
		e.settled[to] = true
		for move := e.firstMove[to]; move != 0; move = e.nextMove[move-1] {
			e.relax(p, &p.Ops[move-1], far, least)
		}
	}
}

// relax shortens the ways that begin with a move, after which there is rest to go.
func (e *estimator) relax(p *pruner, move *Op, far []float64, rest float64) {
	first, end := 0, len(far)
	if from, ok := e.origin(p, move); ok {
		first, end = int(from), int(from)+1
	}
	if int(move.By) != e.place {
		rest += p.leastCost(move)
		for from := first; from < end; from++ {
			far[from] = min(far[from], rest)
		}
		return
	}
	rest += move.Cost
	for from, cost := range p.Row(move)[first:end] {
		if d := rest + cost; d < far[first+from] {
			far[first+from] = d
		}
	}
}

func (e *estimator) findTours() {
	var between [maxStops][maxStops]float64
	for _, m := range e.marks {
		if m.stop == 0 {
			continue
		}
		from := bits.TrailingZeros32(m.stop)
		e.before[from] = 0
		for needs := m.needs; needs != 0; needs &= needs - 1 {
			e.before[from] |= e.marks[bits.TrailingZeros64(needs)].stop
		}
		for to := range e.stops {
			between[from][to] = math.Inf(1)
			for place, d := range e.distance[from*e.places:][:e.places] {
				if d == 0 {
					between[from][to] = min(between[from][to], e.distance[to*e.places+place])
				}
			}
		}
	}
	e.tours = zeroed(e.tours, e.stops<<e.stops)
	for set := uint32(1); set < 1<<e.stops; set++ {
		for from := range e.stops {
			if set>>from&1 == 0 {
				e.tours[int(set)*e.stops+from] = e.tour(set, between[from][:], 1)
			}
		}
	}
}

// tour returns the shortest way through a set of stops, from where stop i is far[i*stride] away.
func (e *estimator) tour(set uint32, far []float64, stride int) float64 {
	best := math.Inf(1)
	for rest := set; rest != 0; rest &= rest - 1 {
		if next := bits.TrailingZeros32(rest); e.before[next]&set == 0 {
			if d := far[next*stride] + e.tours[int(set&^(1<<next))*e.stops+next]; d < best {
				best = d
			}
		}
	}
	return best
}

// estimate returns a lower bound on the cost from values to the goal, which is
// infinite if that is certainly out of reach.
func (e *estimator) estimate(values []int64) (h float64) {
	seen, stops := uint64(1), e.marks[0].stop
	for todo := e.marks[0].needs; todo != 0; todo &^= seen {
		i := bits.TrailingZeros64(todo)
		seen |= 1 << i
		if m := &e.marks[i]; !m.cond.Admits(values[m.cond.Var]) {
			h += float64(m.share * m.times(values[m.cond.Var]))
			todo, stops = todo|m.needs, stops|m.stop
		}
	}
	if stops != 0 {
		h += e.tour(stops, e.distance[values[e.place]:], e.places)
	}
	return h
}

// times returns how often at least an achiever must run, from a value that does not meet the landmark.
func (m *mark) times(x int64) float64 {
	if m.step == 0 {
		return 1
	}
	// The differences are exact, and one too large for a float64 to divide is not used.
	short := uint64(x - m.cond.Hi)
	switch {
	case m.cond.Not && m.cond.Lo == math.MinInt64:
		short = uint64(m.cond.Hi-x) + 1
	case m.cond.Not && m.cond.Hi == math.MaxInt64:
		short = uint64(x-m.cond.Lo) + 1
	case m.cond.Not:
		return 1
	case x < m.cond.Lo:
		short = uint64(m.cond.Lo - x)
	}
	return max(1, math.Ceil(float64(min(short, 1<<50))/m.step))
}

func (e *estimator) capacity() int {
	return 56*cap(e.marks) + 32*cap(e.need) + 8*(cap(e.left)+cap(e.distance)+cap(e.tours)) + 4*(cap(e.cut)+cap(e.firstMove)+cap(e.nextMove))
}
