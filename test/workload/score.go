package workload

import (
	"fmt"
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

// Situation is the agent of the score workload.
type Situation struct {
	input  [8]float64
	Winner int
}

// Situations is how many there are.
const Situations = 16384

// NewSituations returns them, with no winners.
func NewSituations() *[Situations]Situation {
	all, x := new([Situations]Situation), uint32(1)
	for i := range all {
		for j := range all[i].input {
			x = xorshift(x)
			all[i].input[j] = float64(x>>16) / 65536
		}
	}
	return all
}

// Reasoner has n options of four considerations each. The workload has 16.
func Reasoner(n int) *utility.ReasonerBehaviour[*Situation] {
	var inputs [8]utility.Consideration[*Situation]
	for i := range inputs {
		inputs[i] = utility.Consider(fmt.Sprint("input ", i), func(s *Situation) float64 { return s.input[i] })
	}
	options := make([]*utility.Option[*Situation], n)
	for i := range options {
		var considerations [4]utility.Consideration[*Situation]
		for j := range considerations {
			k := 4*i + j
			midpoint := float64(3+k%4) / 8
			considerations[j] = inputs[(3*i+5*j)%8].Curve([...]utility.Curve{
				utility.Linear(0.75, 0.25), utility.Polynomial(2), utility.Logistic(10, midpoint),
				utility.Linear(-0.75, 1), utility.Inverse(utility.Polynomial(2)), utility.Logistic(-10, midpoint),
			}[k%6])
		}
		win := brain.Do("win", func(c *brain.Context[*Situation]) { c.Agent.Winner = i })
		options[i] = utility.NewOption(fmt.Sprint("option ", i), win, considerations[:]...).Weight(float64(32-7*i%16) / 32)
	}
	return utility.Reasoner(options...)
}

func compensate(y float64) float64 { return y + (1-y)*0.75*y }
func rise(v float64) float64       { return compensate(0.75*v + 0.25) }
func fall(v float64) float64       { return compensate(1 - 0.75*v) }
func square(v float64) float64     { return compensate(v * v) }
func arch(v float64) float64       { return compensate(1 - v*v) }

func logistic(v, steepness, midpoint float64) float64 {
	return compensate(1 / (1 + math.Exp(-steepness*(v-midpoint))))
}

// ByHand is the same reasoner, written out.
func (s *Situation) ByHand() {
	v := &s.input
	scores := [...]float64{
		32.0 / 32 * rise(v[0]) * square(v[5]) * logistic(v[2], 10, 0.625) * fall(v[7]),
		25.0 / 32 * arch(v[3]) * logistic(v[0], -10, 0.5) * rise(v[5]) * square(v[2]),
		18.0 / 32 * logistic(v[6], 10, 0.375) * fall(v[3]) * arch(v[0]) * logistic(v[5], -10, 0.75),
		27.0 / 32 * rise(v[1]) * square(v[6]) * logistic(v[3], 10, 0.625) * fall(v[0]),
		20.0 / 32 * arch(v[4]) * logistic(v[1], -10, 0.5) * rise(v[6]) * square(v[3]),
		29.0 / 32 * logistic(v[7], 10, 0.375) * fall(v[4]) * arch(v[1]) * logistic(v[6], -10, 0.75),
		22.0 / 32 * rise(v[2]) * square(v[7]) * logistic(v[4], 10, 0.625) * fall(v[1]),
		31.0 / 32 * arch(v[5]) * logistic(v[2], -10, 0.5) * rise(v[7]) * square(v[4]),
		24.0 / 32 * logistic(v[0], 10, 0.375) * fall(v[5]) * arch(v[2]) * logistic(v[7], -10, 0.75),
		17.0 / 32 * rise(v[3]) * square(v[0]) * logistic(v[5], 10, 0.625) * fall(v[2]),
		26.0 / 32 * arch(v[6]) * logistic(v[3], -10, 0.5) * rise(v[0]) * square(v[5]),
		19.0 / 32 * logistic(v[1], 10, 0.375) * fall(v[6]) * arch(v[3]) * logistic(v[0], -10, 0.75),
		28.0 / 32 * rise(v[4]) * square(v[1]) * logistic(v[6], 10, 0.625) * fall(v[3]),
		21.0 / 32 * arch(v[7]) * logistic(v[4], -10, 0.5) * rise(v[1]) * square(v[6]),
		30.0 / 32 * logistic(v[2], 10, 0.375) * fall(v[7]) * arch(v[4]) * logistic(v[1], -10, 0.75),
		23.0 / 32 * rise(v[5]) * square(v[2]) * logistic(v[7], 10, 0.625) * fall(v[4]),
	}
	best := 0.0
	for i, score := range scores {
		if score > best {
			best, s.Winner = score, i
		}
	}
}

// ScoreChecksum is what [Decide] gives if every decision is right.
const ScoreChecksum uint32 = 0xcfa4691d

// Decide has each situation given its winner, and returns a checksum of those.
func Decide(all *[Situations]Situation, decide func(*Situation)) (checksum uint32) {
	for i := range all {
		decide(&all[i])
		checksum = checksum*31 + uint32(all[i].Winner)
	}
	return checksum
}
