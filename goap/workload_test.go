package goap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/goap"
)

// A workload is a task on booleans. Each list is of names, and "!" negates one.
type workload struct {
	name        string
	rules       []rule
	start, goal string
	cost        float64
}

type rule struct {
	name, needs, gives string
	cost               float64
}

func (w *workload) add(needs, gives string, cost int) {
	w.rules = append(w.rules, rule{fmt.Sprint("a", len(w.rules)), needs, gives, float64(cost)})
}

func soldier() workload {
	w := workload{name: "soldier", start: "gun enemy bomb alive", goal: "!enemy alive", cost: 4}
	w.add("gun", "seen", 1)
	w.add("seen", "near", 1)
	w.add("seen loaded", "aimed", 1)
	w.add("aimed", "!enemy", 1)
	w.add("gun", "loaded", 1)
	w.add("bomb near", "!alive !enemy", 1)
	w.add("seen", "!near", 1)
	return w
}

func craft() workload {
	w := workload{name: "craft", goal: "t9", cost: 37}
	earlier := ""
	for i := range 10 {
		m, t := fmt.Sprint("m", i), fmt.Sprint("t", i)
		w.add(earlier+" !"+m, m, 1+i%3)
		w.add(m, t+" !"+m, 2)
		w.add(earlier, t, 4+i%2)
		earlier = t
	}
	return w
}

func gripper() workload {
	w := workload{name: "gripper", start: "robot-a free-left free-right", cost: 17}
	w.add("robot-a", "robot-b !robot-a", 1)
	w.add("robot-b", "robot-a !robot-b", 1)
	for ball := range 6 {
		w.start += fmt.Sprintf(" %d-a", ball)
		w.goal += fmt.Sprintf(" %d-b", ball)
		for _, room := range []string{"a", "b"} {
			for _, hand := range []string{"left", "right"} {
				lies, held := fmt.Sprintf("%d-%s", ball, room), fmt.Sprintf("%d-%s", ball, hand)
				w.add(lies+" robot-"+room+" free-"+hand, held+" !"+lies+" !free-"+hand, 1)
				w.add(held+" robot-"+room, lies+" free-"+hand+" !"+held, 1)
			}
		}
	}
	return w
}

func clutter() workload {
	w := soldier()
	w.name = "clutter"
	for i := range 993 {
		j := fmt.Sprint("j", i%20)
		w.add("!"+j, j, 1+i/20%3)
	}
	return w
}

// literals turns a list of names into what yes and no make of them.
func literals[F, T any](list string, fact func(string) F, yes, no func(F) T) (out []T) {
	for _, name := range strings.Fields(list) {
		if name, negated := strings.CutPrefix(name, "!"); negated {
			out = append(out, no(fact(name)))
		} else {
			out = append(out, yes(fact(name)))
		}
	}
	return out
}

func (w workload) describe() (*goap.Domain[agent], *goap.Goal[agent]) {
	type boolean = goap.Bool[agent]
	d := goap.NewDomain[agent]()
	facts := map[string]*boolean{}
	fact := func(name string) *boolean {
		if facts[name] == nil {
			facts[name] = d.Bool(name)
		}
		return facts[name]
	}
	for _, r := range w.rules {
		d.Action(r.name).Cost(r.cost).
			Needs(literals(r.needs, fact, (*boolean).True, (*boolean).False)...).
			Gives(literals(r.gives, fact, (*boolean).Set, (*boolean).Clear)...)
	}
	d.Assume(literals(w.start, fact, (*boolean).Set, (*boolean).Clear)...)
	return d, d.Goal(w.name, literals(w.goal, fact, (*boolean).True, (*boolean).False)...)
}

func solver(t require.TestingT, d *goap.Domain[agent], goals ...*goap.Goal[agent]) *goap.Solver[agent] {
	s, err := goap.NewSolver(d, goals...)
	require.NoError(t, err)
	return s
}

func solve(t require.TestingT, d *goap.Domain[agent], goal *goap.Goal[agent]) goap.Result {
	r, err := solver(t, d, goal).Plan(nil, goal)
	require.NoError(t, err)
	return r
}

func workloads() []workload { return []workload{soldier(), craft(), gripper(), clutter()} }

func TestWarmPlansAreCheapestAndAllocateNothing(t *testing.T) {
	for _, w := range workloads() {
		t.Run(w.name, func(t *testing.T) {
			d, goal := w.describe()
			s := solver(t, d, goal)
			var r goap.Result
			assert.Zero(t, testing.AllocsPerRun(5, func() { r, _ = s.Plan(nil, goal) }))
			assert.Equal(t, w.cost, r.Cost)
			t.Logf("%d steps, %d states expanded", len(r.Steps), r.Expanded)
		})
	}
}
