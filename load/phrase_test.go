package load_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

func checking(condition string) string {
	return "constants: {très bas: 0.25, long rest: 2s}\nvariables: {last seen: {type: vec, value: [3, 4]}}\nbrain:\n  check: " + condition
}

func TestANameKeepsItsSpacesInAnExpression(t *testing.T) {
	for condition, want := range map[string]brain.Status{
		"not is hurt":                             brain.Failure,
		"is hurt and not stunned":                 brain.Success,
		"is hurt && is_hurt":                      brain.Success,
		"hp < très bas AND last seen.x == 3":      brain.Success,
		"1s < long rest and $long rest > 3s":      brain.Failure,
		`place startsWith "a b" and is hurt`:      brain.Success,
		`is hurt and place not in ["a b c", "d"]`: brain.Failure,
	} {
		status, err := mustCompile(t, checking(condition)).New(1).Update(&boss{HP: 0.1, Place: "a b c"}, time.Second)
		require.NoError(t, err)
		assert.Equal(t, want, status, condition)
	}
	_, err := compile(registry(), checking("is hrut and stunned"))
	assert.ErrorContains(t, err, `"is hrut"; did you mean`)
}

func TestAStubHasOneNameInAndOutOfAnExpression(t *testing.T) {
	text := "wits: 1\nbrain: [check: sees player, check: not sees player and ammo > 0]"
	def, err := load.NewRegistry[struct{}]().Stub().Load(files("a.yaml", text), "a.yaml")
	require.NoError(t, err)
	var names []string
	for _, v := range def.Outline().Variables {
		names = append(names, v.Name)
	}
	assert.ElementsMatch(t, []string{"sees player", "ammo"}, names)
}

func TestForcingAConditionReachesItsNegation(t *testing.T) {
	mind := mustCompile(t, checking("not is hurt")).New(1)
	require.NoError(t, mind.Override(brain.Overrides{Conditions: map[string]bool{"is hurt": true}}))
	status, err := mind.Update(&boss{HP: 1}, time.Second)
	require.NoError(t, err)
	assert.Equal(t, brain.Failure, status)
}
