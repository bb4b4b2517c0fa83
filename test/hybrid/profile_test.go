package hybrid

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/profile"
)

func TestProfilingChangesNoCallAndNoChecksum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, _, again := drawHost(t)
		def := again()
		plain, sampled := def.New(7), def.New(7)
		p, err := profile.New(profile.Options{Every: 1})
		require.NoError(t, err)
		for _, s := range slices.Concat(drawScript(t), drawScript(t)) {
			profile.Frame(p, []*mind{sampled}, func() {
				if below(t, 20) == 0 {
					def = again()
					for _, m := range []*mind{plain, sampled} {
						_, err := m.Reload(new(agent), def)
						require.NoError(t, err)
					}
				}
				require.Equal(t, s.playWithMoods(plain, nil), s.playWithMoods(sampled, nil), "%#v", s)
				require.Equal(t, checksumOf(t, plain), checksumOf(t, sampled))
			})
		}
		for _, n := range p.Profile().Nodes {
			require.False(t, n.Gone, "%s was lost in a reload that changed nothing", n.Path)
			require.True(t, n.Self >= 0 && n.Total >= n.Self, "%+v", n)
		}
	})
}

// starts notes when the run of each node began.
type starts map[int]brain.Record

func (s starts) Observe(r brain.Record) {
	if r.Kind == brain.Started {
		s[r.Node] = r
	}
}

func TestTimedChangesNoCallAndKnowsWhenEachRunBegan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, root, def := drawDefinition(t)
		timedDef, err := brain.Compile(profile.Timed(build(root, nil)), count.Is(1), item, stack.Is([]int{1, 2}))
		require.NoError(t, err)
		plain, timed, began := def.New(1), timedDef.New(1), starts{}
		plain.Observe(began)
		nodes, now := def.Outline().Nodes, 0*tick
		for _, s := range drawScript(t) {
			require.Equal(t, s.play(plain, nil), s.play(timed, nil))
			if s.call == "update" {
				now += s.dt
			}
			longest := map[string]int64{}
			for _, id := range plain.Active() {
				if name := nodes[id].Name; name != "" {
					longest[name] = max(longest[name], int64(now-began[id].Time))
				}
			}
			for name, want := range longest {
				got, err := profile.Lasted(timed, name)
				if err != nil && name == nodes[0].Name {
					// A root that always finishes at once is not timed, yet runs from Start to its first update.
					require.Len(t, plain.Active(), 1, err)
					continue
				}
				require.NoError(t, err)
				require.EqualValues(t, want, got, name)
			}
		}
	})
}
