package debugger

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/profile"
)

var _ Profiler = (*profile.Profiler)(nil)

type fixedCosts map[string]costView

func (f fixedCosts) Costs(visit func(string, time.Duration, time.Duration, float64)) int64 {
	for path, c := range f {
		visit(path, c.Self, c.Total, float64(c.Calls))
	}
	return 7
}

func TestHeatGoesToNodesByTheirPaths(t *testing.T) {
	g := open(t)
	agent, address := g.entry, fmt.Sprint("heat?agent=", g.entry.id)
	assert.False(t, g.state("").Agent.Heat)

	agent.Heat(fixedCosts{"machine": {1, 900, 4}, "tree": {20, 800, 3}, "of another brain": {5, 5, 1}})
	assert.True(t, g.state("").Agent.Heat)
	assert.Equal(t, heatView{7, 900, map[string]costView{g.key("machine"): {1, 900, 4}, g.key("tree"): {20, 800, 3}}}, get[heatView](g, address))

	agent.Heat((*profile.Profiler)(nil))
	assert.Empty(t, get[heatView](g, address).Nodes)
	agent.Heat(nil)
	assert.False(t, g.state("").Agent.Heat)
	assert.Equal(t, http.StatusNotFound, g.ask(http.MethodGet, "heat?agent=999", "").Code)
	assert.Nil(t, (*Agent)(nil).Heat(fixedCosts{}))
}
