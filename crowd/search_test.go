package crowd_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
)

// walk is a game's own endless search, made of public calls alone. Its state is a count.
// Its path is scratch, which it makes again after a restore.
type walk struct{}

func (walk) Build(b *brain.Builder[*ant]) brain.Node[*ant] {
	expanded, scratch := brain.Reserve[int](b, "expanded"), brain.Scratch[[]int](b, "path")
	return brain.Node[*ant]{Kind: "walk", Update: func(c *context) brain.Status {
		count, path, n := expanded.Get(c), scratch.Get(c), c.Expansions()
		c.Expanded(n, true)
		*count += n
		for *path = (*path)[:min(len(*path), *count)]; len(*path) < *count; {
			*path = append(*path, len(*path))
		}
		c.Agent.acc = uint64(len(*path))
		return brain.Running
	}}
}

// stunnable walks, apart from some frames after each "stun".
func stunnable(t require.TestingT, frames int) *brain.Definition[*ant] {
	reel := bt.Repeat(frames, brain.Do("reel", func(*context) {}))
	return compile(t, bt.Interrupt[*ant](walk{}, reel).On("stun"))
}

// walked returns how far each member has got.
func (c *colony) walked() (counts []uint64) {
	for _, a := range c.ants {
		counts = append(counts, a.acc)
	}
	return counts
}

func TestExpandedTakesNoLessThanNothingAndNoMoreThanTheShare(t *testing.T) {
	var left []int
	c := newColony(t, compile(t, brain.Do("miscount", func(c *context) {
		for _, n := range []int{-5, 3, 100} {
			c.Expanded(n, false)
			left = append(left, c.Expansions())
		}
	})), 1, options{Expansions: 10})
	c.run(1)
	assert.Equal(t, []int{10, 7, 0}, left)
}

func TestAGamesOwnSearchHasItsShare(t *testing.T) {
	for expansions, each := range map[int]uint64{500: 10*20 + 10, 5: 2} {
		c := newColony(t, compile(t, walk{}), 50, options{Expansions: expansions})
		c.run(21)
		assert.Equal(t, slices.Repeat([]uint64{each}, 50), c.walked())
	}
}

func TestAGamesOwnSearchKeepsItsPlaceThroughStuns(t *testing.T) {
	for _, stun := range []int{2, 20} {
		c := newColony(t, stunnable(t, stun), 30, options{Expansions: 1})
		for range 12 {
			c.run(5) // too few for the turn to go round
			for _, h := range c.handles {
				require.NoError(t, c.Send(h, "stun"))
			}
			c.run(stun)
		}
		assert.Positive(t, slices.Min(c.walked()))
		assert.LessOrEqual(t, slices.Max(c.walked())-slices.Min(c.walked()), uint64(1))
	}
}

func TestAGamesOwnSearchThatIsStunnedSoonStopsTakingShares(t *testing.T) {
	c := newColony(t, stunnable(t, 1000), 10, options{Expansions: 10})
	c.run(1)
	for _, h := range c.handles[1:] {
		require.NoError(t, c.Send(h, "stun"))
	}
	c.run(9 + 5)
	assert.EqualValues(t, 1+9+5*10, c.ants[0].acc)
}

func TestAGamesOwnSearchIsTheSameOnAnyWorkersAndAfterARestore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const members, frames = 200, 30
		def, expansions := stunnable(t, rapid.IntRange(1, 15).Draw(t, "stun")), rapid.IntRange(1, 300).Draw(t, "expansions")
		one := newColony(t, def, members, options{Expansions: expansions})
		four := newColony(t, def, members, options{Expansions: expansions, Workers: 4})
		moveAt, saves := rapid.IntRange(0, frames-1).Draw(t, "frame of the restore"), rapid.Bool().Draw(t, "saves")
		for frame := range frames {
			if frame == moveAt {
				var snapshot crowd.Snapshot
				require.NoError(t, one.Snapshot(&snapshot))
				save, err := one.Save()
				require.NoError(t, err)
				if four.run(3); saves {
					require.NoError(t, four.Load(save))
				} else {
					require.NoError(t, four.Restore(&snapshot))
				}
				copy(four.ants, one.ants)
			}
			for _, c := range []*colony{one, four} {
				for i := frame; i < members; i += frames + 3 {
					require.NoError(t, c.Send(c.handles[i], "stun"))
				}
				c.run(1)
			}
			require.Equal(t, one.checksum(), four.checksum())
		}
		require.Equal(t, one.walked(), four.walked())
	})
}

func TestACrowdWithNoBudgetForgetsWhoWaited(t *testing.T) {
	def := stunnable(t, 5)
	c := newColony(t, def, 3, options{Expansions: 1})
	c.run(1)
	require.NoError(t, c.Send(c.handles[0], "stun"))
	c.run(2)
	var sums [2]uint64
	for i := range sums {
		save, err := c.Save()
		require.NoError(t, err)
		c = newColony(t, def, 3, options{})
		require.NoError(t, c.Load(save))
		sums[i] = c.checksum()
	}
	assert.Equal(t, sums[0], sums[1])
}
