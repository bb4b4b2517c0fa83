package debugger

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/utility"
)

func TestTheLogTellsHandlersAndReactionsFromTransitions(t *testing.T) {
	idle := fsm.NewState("idle", endless("stand"))
	idle.On("greet").Do(func(*brain.Context[*boss]) {})
	idle.On("again").GoTo(idle)
	idle.On("poke").Interrupt(endless("flinch"))
	machine := fsm.New(idle)
	machine.Any().On("wave").Do(func(*brain.Context[*boss]) {})
	machine.Any().On("stun").Interrupt(endless("reel"))
	for event, want := range map[string]logEntry{
		"greet": {Kind: "handler", Text: "idle, on greet"},
		"wave":  {Kind: "handler", Text: "machine, on wave"},
		"again": {Kind: "transition", Text: "idle → idle, on again"},
		"poke":  {Kind: "reaction", Text: "flinch interrupts idle, on poke"},
		"stun":  {Kind: "reaction", Text: "reel interrupts machine, on stun"},
	} {
		g := openOn(t, compiled(t, machine))
		g.do(command{Do: "send", Name: event})
		news := get[timeline](g, "timeline").News
		want.Frame = news[0].Frame
		assert.Equal(t, []logEntry{{want.Frame, "event", event, 0}, want}, news)
	}
}

func TestALastingFaultIsOneEntry(t *testing.T) {
	input := 1.0
	option := utility.NewOption("rod", endless("thrust"), utility.Consider("distance", func(*boss) float64 { return input }))
	g := openOn(t, compiled(t, bt.Forever(utility.Reasoner(option))))
	start := get[timeline](g, "timeline").To
	for range 2 {
		input = math.NaN()
		for range 300 {
			_, err := g.mind.Update(&g.boss, time.Second)
			require.Error(t, err)
		}
		input = 1
		g.ticks(5)
	}
	var spans [][2]int64
	for _, e := range get[timeline](g, "timeline").News {
		spans = append(spans, [2]int64{e.Frame - start, e.Until - start})
	}
	assert.Equal(t, [][2]int64{{1, 300}, {306, 605}}, spans)
}
