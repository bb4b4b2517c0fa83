package zone_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/zone"
)

func (o *orc) panicIn(method string) {
	if o.Panics == method {
		panic("a bug in " + method)
	}
}

// Otherwise one agent would bring down each zone in turn, or strand those that travel with it.
func TestAPanicOfTheGameIsAnErrorOfOneAgent(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north, south := r.join("north"), r.join("south")
	all := []string{"Save", "Leave", "Arrive", "sound"}
	north.spawn(all...)
	south.do(func() {
		south.refuse = func(a zone.Arrival) error {
			(&orc{Panics: a.ID}).panicIn("Arrive")
			return nil
		}
	})
	north.do(func() {
		for _, id := range all {
			north.orc(id).Panics = id
			require.NoError(t, north.HandOff(id, "south"))
		}
	})
	north.awaitText(`"Save": the hand-off failed, since it cannot be saved: panic: a bug in Save`)
	north.awaitText(`"Leave": panic: a bug in Leave`)
	north.awaitText(`"Arrive": the hand-off failed: zone "south": it refused: panic: a bug in Arrive`)
	south.awaitAgent("Leave")
	south.awaitAgent("sound")
	r.awaitAll(all...)
	north.do(func() { assert.Contains(t, north.errs[0].Error(), "panic_test.go", "it has the stack") })
}

func TestAnEventWhoseCodecPanicsIsSkipped(t *testing.T) {
	type curse struct{}
	r := newRealm(t, 1, zone.Options{})
	r.options.Codecs = append([]brain.Codec{brain.NewCodec("curse",
		func(curse) (int, error) { return 0, nil },
		func(int) (curse, error) { panic("a bug") })}, codecs...)
	north := r.join("north")
	north.spawn("orc")
	require.NoError(t, north.SendValue("orc", "hex", curse{}))
	north.tell("orc", 0, 3)
	north.awaitText(`the event "hex" is skipped: panic: a bug`)
	r.awaitHeard("orc", "north", 3)
}
