package crowd_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/utility"
)

func TestAReasonerSleepsWhileAnOptionSitsOut(t *testing.T) {
	stumble := utility.NewOption("stumble", bt.Fail(stir))
	r := newBedroom(t, utility.Reasoner(stumble).Interval(time.Second).RetryAfter(1500*time.Millisecond), sleepy)
	r.play(t, 5)
	assert.Empty(t, r.mind.WhyAwake())
	r.play(t, 16)
	assert.Equal(t, []time.Duration{beat, beat + 2*time.Second}, r.acted)
	assert.Equal(t, 5, r.asked, "three decisions, the frame after the failure, and the option's return")
}

func TestSleepChangesNothingInAReasonerWhoseOptionsFail(t *testing.T) {
	place := brain.NewKey[int]("place")
	places := utility.NewTargets(place, func(*dozer) []int { return []int{1, 2, 3} })
	mood := utility.ConsiderContext("mood", func(c *brain.Context[*dozer]) float64 { return c.Rand().Float64() })
	rapid.Check(t, func(rt *rapid.T) {
		span := func() time.Duration { return time.Duration(rapid.IntRange(0, 24).Draw(rt, "span")) * beat / 2 }
		maybe := func() bool { return rapid.Bool().Draw(rt, "maybe") }
		attempt := func() dozing { return bt.Sequence(stir, bt.RandomWait[*dozer](0, span()), bt.Chance(0.3, stir)) }
		options := []*utility.Option[*dozer]{utility.NewOption("plain", attempt(), mood), places.Option("aimed", attempt(), mood)}
		for _, o := range options {
			if maybe() {
				o.Cooldown(span())
			}
			if o.RetryAfter(span()); maybe() {
				o.BackOff(beat+span(), time.Minute)
			}
		}
		root := utility.Reasoner(options...).Interval(beat + span())
		if maybe() {
			root.Fallback(attempt())
		}
		if maybe() {
			root.Finishes()
		}
		awake, asleep := newBedroom(t, root, crowd.Options[*dozer]{}), newBedroom(t, root, sleepy)
		for frame := range 80 {
			awake.play(t, 1)
			asleep.play(t, 1)
			want, _ := awake.Checksum()
			got, err := asleep.Checksum()
			require.NoError(rt, err)
			require.Equal(rt, want, got, "frame %d", frame)
		}
		require.Equal(rt, awake.acted, asleep.acted)
	})
}
