package utility_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

// The workload is 16 options of 4 considerations each, over 8 random inputs.
const workloadChecksum = 0xcfa4691d

type vector struct {
	input  [8]float64
	winner int
}

func vectors() []Guard {
	all, x := make([]Guard, 16384), uint32(1)
	for i := range all {
		for j := range all[i].input {
			x ^= x << 13
			x ^= x >> 17
			x ^= x << 5
			all[i].input[j] = float64(x>>16) / 65536
		}
	}
	return all
}

func workload() *utility.ReasonerBehaviour[agent] {
	var inputs [8]utility.Consideration[agent]
	for n := range inputs {
		inputs[n] = utility.Consider(fmt.Sprint("input ", n), func(v agent) float64 { return v.input[n] })
	}
	var options []*utility.Option[agent]
	for i := range 16 {
		var considerations []utility.Consideration[agent]
		for j := range 4 {
			k, n := 4*i+j, (3*i+5*j)%8
			midpoint := float64(3+k%4) / 8
			curve := [...]utility.Curve{
				utility.Linear(0.75, 0.25), utility.Polynomial(2), utility.Logistic(10, midpoint),
				utility.Linear(-0.75, 1), utility.Inverse(utility.Polynomial(2)), utility.Logistic(-10, midpoint),
			}[k%6]
			considerations = append(considerations, inputs[n].Curve(curve))
		}
		win := brain.Do("win", func(c *brain.Context[agent]) { c.Agent.winner = i })
		options = append(options, utility.NewOption(fmt.Sprint("option ", i), win, considerations...).Weight(float64(32-7*i%16)/32))
	}
	return utility.Reasoner(options...)
}

func byHand(v agent) {
	best := 0.0
	for i := range 16 {
		score := float64(32-7*i%16) / 32
		for j := range 4 {
			k := 4*i + j
			y := v.input[(3*i+5*j)%8]
			switch k % 6 {
			case 0:
				y = 0.75*y + 0.25
			case 1:
				y *= y
			case 2:
				y = 1 / (1 + math.Exp(-10*(y-float64(3+k%4)/8)))
			case 3:
				y = 1 - 0.75*y
			case 4:
				y = 1 - y*y
			default:
				y = 1 / (1 + math.Exp(10*(y-float64(3+k%4)/8)))
			}
			score *= y + (1-y)*0.75*y
		}
		if score > best {
			best, v.winner = score, i
		}
	}
}

type contender struct {
	name   string
	decide func(agent)
}

func contenders(t testing.TB) []contender {
	def, err := brain.Compile[agent](workload())
	require.NoError(t, err)
	require.Empty(t, def.Outline().Warnings)
	mind := def.New(1)
	chooser, err := utility.NewChooser(workload(), 1)
	require.NoError(t, err)
	return []contender{
		{"hand", byHand},
		{"brain", func(v agent) {
			if _, err := mind.Update(v, 0); err != nil {
				t.Fatal(err)
			}
		}},
		{"chooser", func(v agent) {
			choice, err := chooser.Choose(v)
			if v.winner = choice.Index; err != nil {
				t.Fatal(err)
			}
		}},
	}
}

func TestWorkloadChecksum(t *testing.T) {
	for _, by := range contenders(t) {
		all, sum := vectors(), uint32(0)
		for i := range all {
			by.decide(&all[i])
			sum = sum*31 + uint32(all[i].winner)
		}
		assert.Equal(t, uint32(workloadChecksum), sum, by.name)
		assert.Zero(t, testing.AllocsPerRun(100, func() { by.decide(&all[0]) }), by.name)
	}
}

func BenchmarkScore(b *testing.B) {
	all := vectors()
	for _, by := range contenders(b) {
		b.Run("by="+by.name, func(b *testing.B) {
			for i := range b.N {
				by.decide(&all[i%16384])
			}
		})
	}
}
