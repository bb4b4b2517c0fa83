package debugger

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/inspect"
)

func TestThePlanPanelHasTheTargetsOfStepsAndFacts(t *testing.T) {
	d := goap.NewDomain[struct{}]()
	door := goap.NewTargets(d, "doors", brain.NewKey[string]("door"), func(struct{}) []string { return []string{"front", "back"} })
	locked := door.Bool("locked").Sense(func(_ struct{}, door string) bool { return door == "front" })
	door.Action("lock").Gives(locked.Set()).Runs(bt.Wait[struct{}](1))
	def, err := brain.Compile(goap.Planner(d, d.Goal("safe", locked.True().ForAll())))
	require.NoError(t, err)
	mind, recorder := def.New(1), inspect.NewRecorder(1)
	mind.Observe(recorder)
	_, err = mind.Update(struct{}{}, 0)
	require.NoError(t, err)
	moment, err := recorder.Recording().At(1)
	require.NoError(t, err)

	planner := readingsOf(moment, new(keyring), -1)[0]
	assert.Equal(t, []string{"lock(back)"}, planner.Plan.Steps)
	assert.Equal(t, []quantity{{"doors", "[front, back]", 2, 2}, {"locked", "[front]", 1, 1}}, planner.Measures)
}
