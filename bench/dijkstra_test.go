package bench

import (
	"container/heap"
	"slices"
	"strings"

	"github.com/wits/wits/test/workload"
)

// A problem is a task with one bit of a state for each fact.
type problem struct {
	actions []action
	start   uint64
	goal    facts
}

type action struct {
	needs, gives facts
	cost         float64
	name         string
}

// facts are the values of some of a state's bits.
type facts struct{ mask, values uint64 }

func (f facts) holds(state uint64) bool   { return state&f.mask == f.values }
func (f facts) apply(state uint64) uint64 { return state&^f.mask | f.values }

func newProblem(t workload.Task) *problem {
	bits := map[string]uint64{}
	parse := func(list string) (f facts) {
		for _, name := range strings.Fields(list) {
			name, negated := strings.CutPrefix(name, "!")
			if bits[name] == 0 {
				bits[name] = 1 << len(bits)
			}
			if f.mask |= bits[name]; !negated {
				f.values |= bits[name]
			}
		}
		return f
	}
	p := &problem{start: parse(t.Start).values, goal: parse(t.Goal)}
	for _, r := range t.Rules {
		p.actions = append(p.actions, action{parse(r.Needs), parse(r.Gives), r.Cost, r.Name})
	}
	return p
}

// A way is the cheapest that is known to a state.
type way struct {
	cost   float64
	from   uint64
	action int
}

type candidate struct {
	cost  float64
	state uint64
}

type frontier []candidate

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(c any)        { *f = append(*f, c.(candidate)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// dijkstra returns the cheapest plan, found as in a textbook.
func (p *problem) dijkstra() (steps []string) {
	ways, open := map[uint64]way{p.start: {}}, &frontier{{0, p.start}}
	for open.Len() > 0 {
		here := heap.Pop(open).(candidate)
		if here.cost > ways[here.state].cost {
			continue
		}
		if p.goal.holds(here.state) {
			for state := here.state; state != p.start; state = ways[state].from {
				steps = append(steps, p.actions[ways[state].action].name)
			}
			slices.Reverse(steps)
			return steps
		}
		for i := range p.actions {
			a := &p.actions[i]
			if !a.needs.holds(here.state) {
				continue
			}
			next := candidate{here.cost + a.cost, a.gives.apply(here.state)}
			if known, seen := ways[next.state]; !seen || next.cost < known.cost {
				ways[next.state] = way{next.cost, here.state, i}
				heap.Push(open, next)
			}
		}
	}
	return nil
}
