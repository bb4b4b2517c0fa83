package debugger

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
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
		assert.Equal(t, []logEntry{{want.Frame, "event", event}, want}, news)
	}
}
