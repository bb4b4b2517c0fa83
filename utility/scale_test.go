package utility_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

// crowded returns n options of four considerations that all give one result.
func crowded(n int, result brain.Status, change func(*utility.Option[*vector])) *utility.ReasonerBehaviour[*vector] {
	var inputs [8]utility.Consideration[*vector]
	for k := range inputs {
		inputs[k] = utility.Consider(fmt.Sprint("input ", k), func(v *vector) float64 { return v.input[k] })
	}
	act := brain.Action("act", func(*brain.Context[*vector]) brain.Status { return result })
	options, dice := make([]*utility.Option[*vector], n), brain.NewRand(1)
	for i := range options {
		var considerations [4]utility.Consideration[*vector]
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
	plain := func(*utility.Option[*vector]) {}
	for _, tc := range []struct {
		name   string
		result brain.Status
		change func(*utility.Option[*vector])
	}{
		{"plain", brain.Success, plain},
		{"cooldowns", brain.Success, func(o *utility.Option[*vector]) { o.Cooldown(1) }},
		{"failing", brain.Failure, plain},
	} {
		for _, n := range []int{160, 1600, 16000} {
			def, err := brain.Compile[*vector](crowded(n, tc.result, tc.change))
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
