package hybrid

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/examples/cooldown"
)

// addCooldowns puts cooldowns around some of a sketch's behaviours. Half of them are in
// a guarded branch ahead of another, where it matters whether they would refuse.
func (k *sketcher) addCooldowns(root *sketch) {
	over := func(kind string, children ...*sketch) *sketch {
		s := k.blank(kind)
		s.children, s.probed = children, s.probed && k.oneIn(3) // a probe hides a refusal
		return s
	}
	for _, s := range root.all() {
		if s.isState() || s != root && !k.oneIn(3) {
			continue
		}
		inner := *s
		*s = *over("given", &inner)
		if once := *s; k.oneIn(3) {
			*s = *over("given", &once) // the outer must pass on the refusal of the inner
		}
		if cooled := *s; k.oneIn(2) {
			*s = *over("priority", over("guard", &cooled), k.blank("task"))
		}
	}
}

func TestAGamesOwnCooldownMakesTheSameCallsAsOurs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := &sketcher{t: t}
		root := k.root()
		k.addCooldowns(root)
		compileWith := func(given func(time.Duration, behaviour) behaviour) *brain.Definition[*agent] {
			for _, s := range root.all() {
				s.given = given
			}
			return compile(t, root)
		}
		compileAll := func() []*brain.Definition[*agent] {
			t.Logf("%#v", root)
			own := compileWith(func(d time.Duration, child behaviour) behaviour {
				return cooldown.Cooldown[*agent]{Time: d, Child: child}
			})
			return []*brain.Definition[*agent]{compileWith(bt.Cooldown[*agent]), own, own}
		}
		defs := compileAll()
		minds := []*mind{defs[0].New(1), defs[1].New(1), defs[2].New(1)}
		minds[2].Observe(new(watcher))
		requireSameCalls := func(calls func(i int) []string) {
			want := calls(0)
			require.Equal(t, want, calls(1), "alone")
			require.Equal(t, want, calls(2), "watched")
		}

		for _, s := range slices.Concat(drawScript(t), drawScript(t), drawScript(t)) {
			switch below(t, 10) {
			case 0:
				for i, m := range minds {
					minds[i] = defs[i].New(2)
					minds[i].Observe(m.Observers()...)
					require.NoError(t, minds[i].Load(viaBinary(t, saveOf(t, m))))
				}
			case 1:
				k.edit(root)
				defs = compileAll()
				requireSameCalls(func(i int) []string {
					actor := &agent{fuel: 4}
					_, err := minds[i].Reload(actor, defs[i])
					require.NoError(t, err)
					return actor.calls
				})
			}
			requireSameCalls(func(i int) []string { return s.play(minds[i], nil) })
		}
	})
}
