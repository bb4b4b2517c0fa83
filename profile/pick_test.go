package profile

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A fixed stride would meet only some of the residues, of the frame or of the index.
func TestNoRhythmKeepsStepWithThePicks(t *testing.T) {
	for _, c := range []struct{ brains, every, frames int }{{1, 1, 40_000}, {1, 8, 200_000}, {64, 8, 200_000}, {100, 3, 60_000}, {512, 8, 40_000}} {
		const period = 16
		var byFrame, byIndex [period]float64
		p := picker{rand: *rand.NewPCG(1, 2), fixed: c.every}
		for frame := range c.frames {
			p.frame(c.brains, func(i int, how pick) bool {
				if !how.whole {
					byFrame[frame%period] += 2 * float64(how.weight)
					byIndex[i*period/c.brains] += 2 * float64(how.weight)
				}
				return true
			})
		}
		for k := range period {
			assert.InEpsilon(t, c.brains*c.frames/period, byFrame[k], 0.12, "%+v, frame %d", c, k)
			if c.brains%period == 0 {
				assert.InEpsilon(t, c.brains*c.frames/period, byIndex[k], 0.12, "%+v, part %d", c, k)
			}
		}
	}
}

func TestPicksFollowANumberOfBrainsThatChanges(t *testing.T) {
	p, dice := picker{rand: *rand.NewPCG(1, 2), fixed: 10}, rand.New(rand.NewPCG(3, 4))
	brains, weights := 0, 0
	for range 20_000 {
		n := dice.IntN(1 << dice.IntN(12))
		brains += n
		p.frame(n, func(i int, how pick) bool {
			if weights += how.weight; i < 0 || i >= n {
				t.Fatalf("picked %d of %d", i, n)
			}
			return true
		})
	}
	assert.InEpsilon(t, brains, weights, 0.05)
}

func TestABurstSpansMorePlacesWhereMostAreAsleep(t *testing.T) {
	const brains, frames = 100_000, 4000
	p, weights, most := picker{rand: *rand.NewPCG(1, 2), fixed: 200}, 0, 0
	for frame := range frames {
		awake := 0
		p.frame(brains, func(i int, how pick) bool {
			there := (i+frame)%100 == 0
			if there {
				awake, weights = awake+1, weights+how.weight
			}
			return there
		})
		most = max(most, awake)
	}
	assert.GreaterOrEqual(t, most, burstSize)
	assert.InEpsilon(t, brains*frames/100, weights, 0.02)
}

func TestAFrameHasBoundedPicks(t *testing.T) {
	p, picks, weights := picker{fixed: 1}, 0, 0
	p.frame(1<<22, func(_ int, how pick) bool { picks, weights = picks+1, weights+how.weight; return true })
	assert.LessOrEqual(t, picks, maxPicks*5/4)
	assert.Equal(t, 1<<22, weights)

	p.frame(1<<22, func(int, pick) bool { return false })
	picks = 0
	p.frame(1<<22, func(int, pick) bool { picks++; return true })
	assert.Less(t, picks, 3*maxBurst, "when all wake at once")
}

func TestThePaceSuitsTheCostOfABrain(t *testing.T) {
	at := func(work, cost float64, n int) int { return (&pace{average{work, 1}, average{cost, 1}}).every(n) }
	assert.Equal(t, 2, at(100, 2000, 1), "a microsecond a frame is free")
	assert.Equal(t, 2292, at(100, 2000, 100_000))
	assert.Equal(t, 23, at(10_000, 2000, 100_000), "dear brains can be sampled more often")
	assert.Equal(t, 4000, at(0, 0, 1_000_000), "even brains that are seldom due are sampled")
	assert.Equal(t, 1, new(pace).every(1))
}
