package utility_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

func failing(act func(*context)) brain.Behaviour[agent] {
	return brain.Action("fail", func(c *context) brain.Status { act(c); return brain.Failure })
}

// A Chooser decides afresh after each failure, so it gives the order to expect.
func TestManyFailuresAreTriedInTheOrderOfFreshDecisions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var got, want []string
		var options []*option
		for i := range rapid.IntRange(24, 36).Draw(t, "options") {
			name := fmt.Sprint(i)
			act := failing(func(c *context) { got = append(got, name+enemy.Get(c)) })
			o := utility.NewOption(name, act, rapid.SampledFrom(inputs).Draw(t, "input").Curve(drawCurve(t)))
			if sometimes(t, "aimed") {
				o = enemies(names...).Option(name, act, threat)
			}
			options = append(options, o.Rank(rapid.IntRange(0, 1).Draw(t, "rank")))
		}
		share := rapid.SampledFrom([]float64{1, 0.9, 0.5, 0}).Draw(t, "share")
		f, reasoner := drawFacts(t), utility.Reasoner(options...).NearBest(share)
		ch, err := utility.NewChooser(reasoner, 1, enemy)
		require.NoError(t, err)
		for {
			choice, err := ch.Update(f.agent(), 0)
			require.NoError(t, err)
			if choice.Index < 0 {
				break
			}
			want = append(want, choice.Name+enemy.Get(ch))
			require.NoError(t, ch.Finish(brain.Failure))
		}

		def, err := brain.Compile[agent](reasoner, enemy)
		require.NoError(t, err)
		for _, observers := range [][]brain.Observer{nil, {new(rig)}} {
			mind := def.New(1)
			mind.Observe(observers...)
			got = nil
			_, err = mind.Update(f.agent(), 0)
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
	})
}

func TestAQueuedOptionIsJudgedAgainBeforeItStarts(t *testing.T) {
	var r rig
	var options []*option
	for i := range 20 {
		options = append(options, utility.NewOption(fmt.Sprint(i), failing(func(*context) {})))
	}
	options = append(options,
		utility.NewOption("spoiler", failing(func(c *context) { c.Agent.facts["armed"], c.Agent.facts["Y"], c.Agent.facts["W"] = 0, 0.1, 1 })),
		r.option("X", "F").If(flag("armed")), r.option("Y", "F"), r.option("Z", "F"), r.option("W", "R"))
	r.start(t, facts{"armed": 1, "X": 0.9, "Y": 0.8, "Z": 0.7}, utility.Reasoner(options...))
	assert.Equal(t, "start Z, update Z, end Z, start Y, update Y, end Y, start W, update W", r.frame(nil))
	assert.Equal(t, "is next in line after many failures", r.told(brain.Chosen, "Z")[0].Text)
}

// An input that draws on the generator changes with each draw, which a queue would miss.
func TestWhimsAreDrawnAmongAfreshAfterEachFailure(t *testing.T) {
	var r rig
	whim := utility.ConsiderContext("whim", func(c *context) float64 { return c.Rand().Float64() })
	options := []*option{utility.NewOption("whim", failing(func(*context) {}), whim).Rank(-1)}
	for i := range 30 {
		options = append(options, utility.NewOption(fmt.Sprint(i), failing(func(*context) {})))
	}
	r.start(t, facts{}, utility.Reasoner(options...).NearBest(0.5))
	r.frame(nil)
	assert.Len(t, r.told(brain.Measured, "whim"), len(options)+1)
}

func TestAFrameOfFailuresReadsInProportionToItsSize(t *testing.T) {
	for _, share := range []float64{1, 0.5, 0} {
		readsInProportion(t, share)
	}
}

func readsInProportion(t *testing.T, share float64) {
	const n = 1000
	reads, tries := 0, 0
	options := make([]*option, n)
	for i := range options {
		rising := utility.Consider("input", func(agent) float64 { reads++; return float64(i+1) / n })
		options[i] = utility.NewOption(fmt.Sprint(i), failing(func(*context) { tries++ }), rising)
	}
	def, err := brain.Compile[agent](utility.Reasoner(options...).NearBest(share).RetryAfter(0))
	require.NoError(t, err)
	mind := def.New(1)
	frame := func() {
		if _, err := mind.Update(nil, tick); err != nil {
			t.Fatal(err)
		}
	}
	frame()
	assert.Equal(t, n, tries)
	assert.Less(t, reads, 20*n)
	assert.Zero(t, testing.AllocsPerRun(2, frame))
}
