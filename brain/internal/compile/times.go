package compile

import (
	"maps"
	"slices"

	"github.com/wits/wits/internal/near"
	"github.com/wits/wits/internal/run"
)

// TimeQueries are those of brain.TimeIn that have yet to be given their node, since a
// node is named only once it is built.
type TimeQueries []run.TimeQuery

// Ask adds a query from the node being built, and returns what will answer it.
func (open *TimeQueries) Ask(d *run.Draft, p *run.Program, name string) *run.Stopwatch {
	q := run.TimeQuery{From: d.Node, Name: name}
	if p.Stopwatches == nil {
		p.Stopwatches = map[run.TimeQuery]*run.Stopwatch{}
	}
	if p.Stopwatches[q] == nil {
		p.Stopwatches[q], *open = new(run.Stopwatch), append(*open, q)
	}
	return p.Stopwatches[q]
}

// AnswerWithin answers the queries for the name of the node being built that come from within it.
func (b Checker) AnswerWithin(open *TimeQueries, d *run.Draft, p *run.Program, name string) {
	*open = slices.DeleteFunc(*open, func(q run.TimeQuery) bool {
		answers := q.From >= d.Node && q.Name == name && name != ""
		if answers {
			*p.Stopwatches[q] = d.Stopwatch(d.Node, b.Timer)
		}
		return answers
	})
}

// AnswerRest answers each query by the nearest node of its name that can be timed from outside.
func (b Checker) AnswerRest(open TimeQueries, d *run.Draft, p *run.Program, named map[string][]int32, timeable func(id int32) bool) {
	for _, q := range open {
		var found []int32
		for top := q.From; top >= 0 && len(found) == 0; top = p.Nodes[top].Parent {
			found = slices.DeleteFunc(slices.Clone(named[q.Name]), func(id int32) bool { return !p.Within(id, top) || !timeable(id) })
		}
		switch d.Node = q.From; len(found) {
		case 0:
			remedy := near.Remedy(q.Name, slices.Collect(maps.Keys(named)), "name one that is")
			b.Errorf("it needs the time in %q, which is no state, option, step or goal, and no node around it; %s", q.Name, remedy)
		case 1:
			*p.Stopwatches[q] = d.Stopwatch(found[0], b.Timer)
		default:
			b.Errorf("it needs the time in %q, and %d nodes that are as near have that name; rename one", q.Name, len(found))
		}
	}
}
