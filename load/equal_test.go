package load_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

func TestEqualTakesItsValueAsTheVariablesType(t *testing.T) {
	compile := func(test string) (*brain.Definition[int], error) {
		text := "wits: 1\nvariables: {n: 7, m: 7, word: '007', unset: {type: int}, all: [1]}\nbrain: {check: " + test + "}"
		return load.NewRegistry[int]().Load(fstest.MapFS{"b.yaml": {Data: []byte(text)}}, "b.yaml")
	}
	for test, want := range map[string]brain.Status{
		"{equal: n, to: '007'}": brain.Success, "{equal: n, to: $m}": brain.Success,
		"{equal: word, to: '7'}": brain.Failure, "{equal: unset, to: 0}": brain.Failure,
	} {
		def, err := compile(test)
		require.NoError(t, err, test)
		mind := def.New(1)
		status, err := mind.Update(0, 0)
		require.NoError(t, err)
		assert.Equal(t, want, status, test)
		assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = mind.Update(0, 0) }), test)
	}
	for test, want := range map[string]string{
		"{equal: all, to: [1]}": "cannot be compared", "{equal: n, to: $all}": "do not go together", "{equal: x, to: 1}": `no variable "x"`,
	} {
		_, err := compile(test)
		assert.ErrorContains(t, err, want, test)
	}
}

func TestEqualRefusesAListInAnInterface(t *testing.T) {
	r := registry()
	load.Type[any](r, "anything")
	const variables = "variables: {a: {type: anything, value: [1]}, b: {type: anything, value: 1}}\n"
	_, err := compile(r, variables+"brain: {check: {equal: a, to: [1]}}")
	require.ErrorContains(t, err, "cannot be compared")

	def, err := compile(r, variables+"brain: [{check: {not: {equal: a, to: $b}}}, {check: {equal: b, to: $b}}, roar, {check: {equal: a, to: $a}}]")
	require.NoError(t, err)
	b := new(boss)
	status, err := def.New(1).Update(b, 0)
	require.ErrorContains(t, err, "a == $a: the second holds a value that cannot be compared")
	assert.Equal(t, brain.Failure, status)
	assert.Equal(t, []string{"roar"}, b.calls)
}
