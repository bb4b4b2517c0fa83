package check_test

import (
	"fmt"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/load/internal/catalogue"
	"github.com/wits/wits/load/internal/check"
	"github.com/wits/wits/load/internal/eval"
	"github.com/wits/wits/load/internal/registry"
	"github.com/wits/wits/load/internal/resolve"
	"github.com/wits/wits/load/internal/source"
	"github.com/wits/wits/load/internal/tree"
)

// checked returns the tree of a file, for a game whose one action must not be built.
func checked(t *testing.T, text string) (*tree.Tree, bool) {
	game := registry.New(reflect.TypeFor[struct{}]())
	game.AddWith("swing", false, &struct{ Damage float32 }{}, registry.Entry{
		Role: catalogue.Action, Live: true,
		Behaviour: func(registry.Arguments, []erased.Behaviour) erased.Behaviour {
			t.Error("a behaviour was built")
			return nil
		},
	})
	doc := source.Reader{FS: fstest.MapFS{"f": {Data: []byte("wits: 1\n" + text)}}}.Read("f")
	require.NoError(t, doc.Mistakes.Err())
	resolved := resolve.Tree(eval.Start(game, &doc), resolve.Options{})
	return resolved, check.Tree(resolved)
}

func TestTheTreeHasEachUseOfASubtreeWithItsPlacesAndValues(t *testing.T) {
	whole, _ := checked(t, `subtrees:
  combo:
    parameters: {pause: 1s}
    do: {timeout: $pause, do: {swing: 2}}
brain: [combo, {combo: 3s}]`)
	require.NoError(t, whole.Log.Mistakes.Err())
	var lines []string
	for _, use := range whole.Root.Parts {
		body := use.Part("do")
		limit, call := body.Part("timeout"), body.Part("do")
		lines = append(lines, fmt.Sprintln(use.Callee, use.Source(), body.Word.Name(), limit.Syntax.Pos, limit.Literal, call.Callee, call.Params))
	}
	assert.Equal(t, []string{"combo f:6:9 timeout f:5:19 1s swing [{damage 2}]\n", "combo f:6:16 timeout f:5:19 3s swing [{damage 2}]\n"}, lines)
}

func TestATypeReachesTheUsesBeforeIt(t *testing.T) {
	whole, settled := checked(t, "variables: {a: , b: , all: }\nbrain: [{push: $a, onto: all}, {set: a, to: $b}, {swing: $b}]")
	require.True(t, settled)
	require.NoError(t, whole.Log.Mistakes.Err(), "the mistakes of earlier rounds do not count")
	var types []string
	for _, declaration := range whole.Variables {
		types = append(types, declaration.Variable.Type().Name)
	}
	assert.Equal(t, []string{"number", "number", "list of number"}, types)
}

func TestInferenceGivesUpOnALongChain(t *testing.T) {
	variables, steps := "v0: ", ""
	for i := range 20 {
		variables, steps = variables+fmt.Sprintf(", v%d: ", i+1), steps+fmt.Sprintf("{set: v%d, to: $v%d}, ", i, i+1)
	}
	whole, settled := checked(t, "variables: {"+variables+"}\nbrain: ["+steps+"{swing: $v20}]")
	assert.False(t, settled)
	assert.ErrorContains(t, whole.Log.Mistakes.Err(), `give each a "type"`)
}

func TestADeclarationSeesTheOuterNameThatItHides(t *testing.T) {
	whole, _ := checked(t, "constants: {size: int}\nbrain: {subtree: s, variables: {size: {type: $size}}, do: {set: size, to: 1}}")
	require.NoError(t, whole.Log.Mistakes.Err())
	assert.Equal(t, "int", whole.Root.Part("variables").Variable.Type().Name)
}
