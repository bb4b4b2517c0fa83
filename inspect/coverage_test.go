package inspect_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/inspect"
)

func countOf(r inspect.Report, name string) inspect.NodeCount {
	for _, n := range r.Nodes {
		if n.Name == name {
			return n
		}
	}
	return inspect.NodeCount{}
}

func TestCoverage(t *testing.T) {
	var c inspect.Coverage
	watch(t, hybrid(), c.Observer()).fight(nil)
	r := c.Report()
	assert.Equal(t, inspect.NodeCount{
		Path: "fight/phase 2", Kind: "state", Name: "phase 2", Depth: 2, Starts: 1, Aborts: 1, Time: 1100 * time.Millisecond,
	}, countOf(r, "phase 2"))
	assert.Equal(t, []string{"fight/phase 3/planner/strike", "fight/phase 3/planner/slash", "dead", "fight → dead on killed"}, r.Never)
	golden(t, "coverage.txt", r.String())
}

func TestCoverageMergesByPath(t *testing.T) {
	var shared, merged inspect.Coverage
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			var own inspect.Coverage
			w := watch(t, hybrid(), own.Observer(), shared.Observer())
			if w.fight(nil); i == 0 {
				w.Send("killed")
			}
			merged.Merge(&own)
		}()
	}
	wg.Wait()
	r := merged.Report()
	assert.Equal(t, shared.Report(), r)
	assert.Equal(t, 4*1100*time.Millisecond, countOf(r, "phase 2").Time)
	assert.NotContains(t, r.Never, "dead")
	assert.Contains(t, r.Edges, inspect.EdgeCount{From: "fight", To: "dead", Label: "on killed", Taken: 1})
}

func TestCoverageOfABrainThatWasRunning(t *testing.T) {
	var c inspect.Coverage
	w := watch(t, endless("idle"))
	w.Steps(5)
	w.Brain.Observe(c.Observer())
	w.Steps(2)
	assert.Equal(t, 200*time.Millisecond, countOf(c.Report(), "idle").Time)
	assert.Empty(t, c.Report().Never)
}
