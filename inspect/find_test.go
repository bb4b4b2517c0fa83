package inspect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/utility"
)

func TestFindNeedsOnlyTheStepsThatTellNodesApart(t *testing.T) {
	o := compile(t, bt.Selector(
		brain.Named("search", bt.Invert(bt.Sequence(near, endless("walk")))),
		brain.Named("combat", bt.Invert[*boss](utility.Reasoner(
			utility.NewOption("shoot", bt.Sequence(endless("walk"), endless("shoot"))),
		))),
	)).Outline()
	for path, want := range map[string]string{
		"search/walk":    "search/sequence/walk",
		"combat/walk":    "combat/reasoner/shoot/sequence/walk",
		"shoot":          "combat/reasoner/shoot",
		"combat/shoot":   "combat/reasoner/shoot",
		"shoot/shoot":    "combat/reasoner/shoot/sequence/shoot",
		"sequence/shoot": "combat/reasoner/shoot/sequence/shoot",
	} {
		assert.Equal(t, want, o.Path(find(t, o, path)), path)
	}
	for path, want := range map[string]string{"walk": "2 nodes", "search/shoot": "no node", "shoot/combat/walk": "no node"} {
		_, err := inspect.Find(o, path)
		assert.ErrorContains(t, err, want, path)
	}
}

func TestFind(t *testing.T) {
	o := compile(t, bt.Sequence(brain.Named("a", bt.Sequence(near, endless("go"))), brain.Named("b", bt.Invert(endless("go"))), near, near)).Outline()
	for path, want := range map[string]int{"a/go": 3, "b": 4, "near": 6, "near[2]": 7, "sequence": 0} {
		assert.Equal(t, want, find(t, o, path), path)
	}
	_, err := inspect.Find(o, "go")
	assert.EqualError(t, err, `inspect: 2 nodes are called "go"; give more of the path, as in "a/go" or "b/go"`)
	_, err = inspect.Find(o, "gone")
	assert.ErrorContains(t, err, `there is no node "gone"`)
	_, err = inspect.Find(o, "a/naer")
	assert.EqualError(t, err, `inspect: there is no node "a/naer"; did you mean "a/near"?`)
	_, err = inspect.Find(o, "b/near")
	assert.ErrorContains(t, err, "give a name or the end of a path")
}
