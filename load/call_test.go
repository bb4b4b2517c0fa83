package load_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/internal/syntax"
)

func TestANodeKeepsItsCall(t *testing.T) {
	type area struct {
		Corner struct{ X, Y int }
		Steps  []int
		Label  string
	}
	var got area
	reg := load.NewRegistry[int]()
	load.DoWith(reg, "mark", area{}, func(_ *brain.Context[int], a area) { got = a })
	load.IfWith(reg, "over", struct{ N int }{}, func(*brain.Context[int], struct{ N int }) bool { return true })
	reg.Composite("backwards", func(c ...brain.Behaviour[int]) brain.Behaviour[int] { return bt.Sequence(bt.Succeed(c[1]), c[0]) })
	def, err := reg.Load(fstest.MapFS{"b.yaml": {Data: []byte(
		`{wits: 1, brain: {backwards: [{over: 2}, {name: x, mark: {Corner: 3;4, steps: "5", label: $$6}}]}}`)}}, "b.yaml")
	require.NoError(t, err)
	nodes := def.Outline().Nodes
	assert.Equal(t, &syntax.Call{Name: "backwards", Children: []brain.Child{3, 2}}, syntax.CallOf(&nodes[0]))
	assert.Equal(t, &syntax.Call{Name: "mark", Params: []brain.Param{{Name: "Corner", Value: "3;4"}, {Name: "steps", Value: "5"}, {Name: "label", Value: "$$6"}}}, syntax.CallOf(&nodes[2]))
	assert.Equal(t, &syntax.Call{Name: "over", Params: []brain.Param{{Name: "n", Value: "2"}}}, syntax.CallOf(&nodes[3]))

	_, err = def.New(1).Update(0, 0)
	require.NoError(t, err)
	assert.Equal(t, area{struct{ X, Y int }{3, 4}, []int{5}, "$6"}, got)
}
