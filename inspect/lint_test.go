package inspect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/inspect"
	"github.com/wits/wits/utility"
)

func TestLint(t *testing.T) {
	state := func(name string) *fsm.State[*boss] { return fsm.NewState(name, endless("idle")) }
	a, b := state("a"), state("b")
	a.On("go").GoTo(b)
	a.On("go").GoTo(a)
	d := goap.NewDomain[*boss]()
	rich, fed := d.Bool("rich"), d.Bool("fed")
	d.Action("eat").Gives(fed.Set()).Runs(endless("chew"))
	nod := brain.Do("nod", func(*context) {})

	for name, c := range map[string]struct {
		root       behaviour
		path, text string
	}{
		"unreachable state":   {fsm.New(state("a"), state("lost")), "lost", "cannot be reached"},
		"shadowed transition": {fsm.New(a, b), "a", "is never taken"},
		"shadowed branch":     {bt.Selector(nod, endless("idle")), "selector", "never run"},
		"no way out":          {fsm.New(fsm.NewState("stuck", nod)), "stuck", "no way out"},
		"hopeless option": {utility.Reasoner(
			utility.NewOption("good", endless("idle")), utility.NewOption("poor", endless("idle")).Weight(0.5),
		), "poor", "can never win"},
		"hopeless goal": {goap.Planner(d, d.Goal("prosper", rich.True())), "prosper", "nothing achieves"},
		"unwritten key": {brain.Named("aimed", bt.IsSet[*boss](brain.NewKey[int]("target"))), "aimed", "never written"},
		"a game's own": {custom(func(b *brain.Builder[*boss]) brain.Node[*boss] {
			b.Warnf("too loud")
			return b.Inline(endless("roar"))
		}), "roar", "too loud"},
	} {
		t.Run(name, func(t *testing.T) {
			warnings := inspect.Lint(compile(t, c.root).Outline())
			require.Len(t, warnings, 1)
			assert.Equal(t, c.path, warnings[0].Path)
			assert.ErrorContains(t, warnings[0], c.text)
		})
	}
	assert.Empty(t, inspect.Lint(compile(t, hybrid()).Outline()))
}
