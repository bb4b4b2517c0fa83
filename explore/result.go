package explore

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/run"
)

var errUnrepeatable = errors.New("the same steps gave two different states, so something changes that the search does not know of; list it in State or Boards")

func (s *search) result(start *saved) (*Result, error) {
	r := &Result{
		States: len(s.graph.keys) - s.superseded, Skipped: s.skipped, Depth: s.depth,
		Gaps: s.gaps(), Unreached: s.unreached(), Crowded: s.crowded,
	}
	r.Complete = r.Gaps == nil
	s.findDeadEnds()
	var routes []route
	for f, at := range s.found {
		way, err := s.trace(start, f, at.from)
		if err != nil {
			return nil, err
		}
		routes = append(routes, way)
	}
	for _, way := range routes { // only now, since running what the search has not can change the keys
		s.dropIdleDraws(start, way)
		r.Violations = append(r.Violations, Violation{way.kind, way.claim, way.name, way.steps})
	}
	slices.SortFunc(r.Violations, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(len(a.Steps), len(b.Steps)), cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Claim, b.Claim), cmp.Compare(a.Name, b.Name))
	})
	return r, nil
}

func (s *search) gaps() (gaps []string) {
	switch {
	case s.waiting == 0:
	case s.ended:
		gaps = append(gaps, "it was stopped")
	case s.waiting > s.mostItems:
		gaps = append(gaps, fmt.Sprintf("the %d states that it had yet to try took too much memory%s", s.waiting, s.mostVaried()))
	default:
		gaps = append(gaps, fmt.Sprintf("it ran out of its budget of %d states%s", s.budget, s.mostVaried()))
	}
	if s.limits[nil] == run.Forever {
		gaps = append(gaps, "something reads the clock or the frame number, so no two moments are the same state")
	}
	for id := range s.outline.Nodes {
		if s.samplers.Has(int32(id)) {
			gaps = append(gaps, fmt.Sprintf("it tried only some of what %q can draw", s.outline.Path(id)))
		}
	}
	if s.cut {
		gaps = append(gaps, fmt.Sprintf("one step can go more than %d ways, and it tried only those", maxWays))
	}
	if s.panicked {
		gaps = append(gaps, "it could not go on after a panic")
	}
	return gaps
}

// mostVaried names the slots that differ most among the states that have yet to be tried, and from the first.
func (s *search) mostVaried() string {
	const samples, named = 2000, 3
	values := map[*run.Slot]map[uint64]bool{}
	s.watch = func(slot *run.Slot, sum uint64) {
		if slot.Prog != s.state.Prog {
			return
		}
		if values[slot] == nil {
			values[slot] = map[uint64]bool{}
		}
		values[slot][sum] = true
	}
	defer func() { s.watch = nil }()
	for i, it := range slices.Concat(s.queue...) {
		if it.saved != nil && i%(s.waiting/samples+1) == 0 {
			s.restore(it.saved)
			s.key()
		}
	}
	slots := slices.SortedFunc(maps.Keys(values), func(a, b *run.Slot) int {
		return cmp.Or(cmp.Compare(len(values[b]), len(values[a])), cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Name, b.Name))
	})
	var names []string
	for _, slot := range slots[:min(named, len(slots))] {
		if name := slot.Name; len(values[slot]) > 2 {
			if slot.Owner >= 0 {
				name = fmt.Sprintf("%s (%s)", s.outline.Path(int(slot.Owner)), name)
			}
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return "; what varies most is " + strings.Join(names, ", ")
}

func (s *search) unreached() (nodes []int) {
	for id := int32(0); int(id) < len(s.outline.Nodes); id++ {
		if role := s.outline.Nodes[id].Role; (role.IsState() || role == brain.RoleOption || role == brain.RoleGoal) && !s.started.Has(id) {
			nodes, id = append(nodes, int(id)), s.state.Prog.Nodes[id].End-1
		}
	}
	return nodes
}

// findDeadEnds finds, for each claim that must stay reachable, the nearest state from which it is not.
func (s *search) findDeadEnds() {
	if !s.graph.keeps {
		return
	}
	s.graph.spread()
	for i, claim := range s.reachable {
		f := finding{Unreachable, i, claim.Name}
		for node, bits := range s.graph.reaches {
			if bits&(1<<i) != 0 {
				continue
			}
			at := place{from: s.graph.keys[node]}
			at.depth = int(s.table.cellFor(at.from).depth)
			if earlier, known := s.found[f]; !known || at.depth < earlier.depth {
				s.found[f] = at
			}
		}
	}
}

// trace returns the steps to a violation. The table has only the states on the way, so it runs each
// again, and of the ways to the next it takes the one that has least to say.
func (s *search) trace(start *saved, f finding, last key) (route, error) {
	var path []key
	for at := last; at != s.first; at = s.table.cellFor(at).parent {
		path = append(path, at)
	}
	slices.Reverse(path)

	s.notes = new(Step)
	defer func() { s.notes = nil }()
	var steps []Step
	var happenings []int
	from, copies := start, [2]*saved{s.newSaved(), s.newSaved()}
	follow := func(leadsOn func(*outcome) bool) bool {
		var best *Step
		var happening int
		to := copies[len(steps)%2]
		s.eachWay(from, func(o *outcome) {
			if o.crowded || !leadsOn(o) {
				return
			}
			step := *s.notes
			if step.Draws = needed(step.Draws); best == nil || step.size() < best.size() {
				best, happening, _ = &step, o.happening, s.save(to) // after a panic there is none to save, and none is needed
			}
		})
		if best != nil {
			steps, happenings, from = append(steps, *best), append(happenings, happening), to
		}
		return best != nil
	}
	for _, next := range path {
		if !follow(func(o *outcome) bool { return !o.lost && o.key == next }) {
			return route{}, errUnrepeatable
		}
	}
	if f.kind != Unreachable && !follow(func(o *outcome) bool { return slices.Contains(s.findings(o), f) }) {
		return route{}, errUnrepeatable
	}
	return route{f, s.withFirstValues(steps), happenings}, nil
}

func (s *Step) size() int {
	n := len(s.Set) + len(s.Draws)
	if s.Event.Name != "" || s.Move.Do != nil {
		n++
	}
	return n
}

// withFirstValues has the first step give every input the value that the search began with, unless it gives another.
func (w *world) withFirstValues(steps []Step) []Step {
	if len(steps) == 0 {
		return nil
	}
	var all []Setting
	for _, in := range w.inputs {
		set := Setting{in.Name, in.Values[0]}
		if i := slices.IndexFunc(steps[0].Set, func(own Setting) bool { return own.Name == in.Name }); i >= 0 {
			set = steps[0].Set[i]
		}
		all = append(all, set)
	}
	steps[0].Set = all
	return steps
}
