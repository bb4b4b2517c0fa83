package utility_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

// crowded returns n options of four considerations that all give one result.
func crowded(n int, result brain.Status, change func(*utility.Option[agent])) *utility.ReasonerBehaviour[agent] {
	var inputs [8]utility.Consideration[agent]
	for k := range inputs {
		inputs[k] = utility.Consider(fmt.Sprint("input ", k), func(v agent) float64 { return v.input[k] })
	}
	act := brain.Action("act", func(*brain.Context[agent]) brain.Status { return result })
	options, dice := make([]*utility.Option[agent], n), brain.NewRand(1)
	for i := range options {
		var considerations [4]utility.Consideration[agent]
		for j := range considerations {
			considerations[j] = inputs[(3*i+5*j)%8].Curve(utility.Linear(dice.Float64()-0.5, 0.5))
		}
		options[i] = utility.NewOption(fmt.Sprint("option ", i), act, considerations[:]...).Weight(1 - dice.Float64()/10)
		change(options[i])
	}
	return utility.Reasoner(options...).RetryAfter(0)
}

func BenchmarkScale(b *testing.B) {
	all := vectors()
	plain := func(*utility.Option[agent]) {}
	for _, tc := range []struct {
		name   string
		result brain.Status
		change func(*utility.Option[agent])
	}{
		{"plain", brain.Success, plain},
		{"cooldowns", brain.Success, func(o *utility.Option[agent]) { o.Cooldown(1) }},
		{"failing", brain.Failure, plain},
	} {
		for _, n := range []int{160, 1600, 16000} {
			def, err := brain.Compile[agent](crowded(n, tc.result, tc.change))
			require.NoError(b, err)
			mind := def.New(1)
			b.Run(fmt.Sprintf("kind=%s/options=%d", tc.name, n), func(b *testing.B) {
				for i := range b.N {
					if _, err := mind.Update(&all[i%len(all)], tick); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/option")
			})
		}
	}
}

type vector struct {
	input [8]float64
}

func vectors() []Guard {
	all, chance := make([]Guard, 16384), brain.NewRand(1)
	for i := range all {
		for j := range all[i].input {
			all[i].input[j] = chance.Float64()
		}
	}
	return all
}
