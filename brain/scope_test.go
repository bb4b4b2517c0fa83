package brain_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
)

func scoping(child impBehaviour, variables ...brain.Variable) impBehaviour {
	return built(func(b *impBuilder) impNode {
		b.Scope(variables...)
		return b.Inline(oneByOne(child))
	})
}

func reading(keys ...brain.Variable) impBehaviour {
	return built(func(b *impBuilder) impNode {
		b.Reads(keys...)
		return b.Inline(idling())
	})
}

func TestAScopeHidesOuterNamesForOneRun(t *testing.T) {
	k := brain.NewKey[int]("k")
	var seen []int
	bump := brain.Do("bump", func(c *impContext) { seen = append(seen, k.Get(c)); k.Set(c, k.Get(c)+1) })
	stepping(t, oneByOne(scoping(oneByOne(bump, bump), k.Is(10)), bump), k).Steps(2)
	assert.Equal(t, []int{10, 11, 0, 10, 11, 1}, seen)
}

func TestAValuePassesDownThreeScopesAndBack(t *testing.T) {
	k, a, b := brain.NewKey[int]("k"), brain.NewKey[int]("a"), brain.NewKey[int]("b")
	double := brain.Do("double", func(c *impContext) { k.Set(c, 2*k.Get(c)) })
	s := stepping(t, scoping(scoping(scoping(double, k.From(b)), b.From(a)), k.Is(1), a.From(k)), k.Is(7))
	s.Step()
	assert.Equal(t, 14, k.Get(s.Brain))
}

func TestManyVariablesStayApart(t *testing.T) {
	var variables []brain.Variable
	for i := range 500 {
		variables = append(variables, brain.NewKey[int](fmt.Sprint(i)).Is(i))
	}
	mind := stepping(t, idling(), variables...).Brain
	for i := range 500 {
		require.Equal(t, i, brain.NewKey[int](fmt.Sprint(i)).Get(mind))
	}
}

func TestCompileFindsTheMistakesInVariables(t *testing.T) {
	k, circle := brain.NewKey[int]("k"), make([]any, 1)
	circle[0] = circle
	shared := brain.NewSharedKey[int]("shared")
	for _, test := range []struct {
		want      string
		variables []brain.Variable
	}{
		{"declared twice", []brain.Variable{shared, shared}},
		{"the zero Key", []brain.Variable{nil}},
		{"the zero Key", []brain.Variable{k.From(brain.Key[int]{})}},
		{"has no name", []brain.Variable{brain.NewKey[int]("")}},
		{"contains itself", []brain.Variable{brain.NewKey[[]any]("c").Is(circle)}},
	} {
		assert.Contains(t, compileMistake(t, idling(), test.variables...), test.want)
		assert.Contains(t, compileMistake(t, scoping(idling(), test.variables...)), test.want)
		_, err := brain.NewBoard(test.variables...)
		assert.ErrorContains(t, err, test.want)
	}
	_, err := brain.NewBoard(k.From(k))
	assert.ErrorContains(t, err, "only a scope")
	assert.Contains(t, compileMistake(t, idling(), k.From(k)), "only a scope")
	assert.Contains(t, compileMistake(t, idling(), brain.NewSharedKey[int]("s").Is(1)), "pass that to NewBoard")
	assert.Contains(t, compileMistake(t, reading(brain.NewKey[bool]("k")), k), "idle: the key \"k\" is used for type bool")
}

func TestAKeyThatIsOnlyReadGetsAWarning(t *testing.T) {
	given, lonely := brain.NewKey[int]("given"), brain.NewKey[int]("lonely")
	o := stepping(t, reading(given, lonely, lonely), given).Brain.Definition().Outline()
	require.Len(t, o.Warnings, 1)
	assert.ErrorContains(t, o.Warnings[0], `idle: the key "lonely" is read and never written`)
	assert.Equal(t, []int{0, 1}, o.Nodes[0].Reads)
}
