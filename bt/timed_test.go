package bt_test

import (
	"testing"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
)

func TestTimeoutCutsThroughAWindow(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Timeout(2*time.Second, brain.Commit(l.Leaf("a", "RRRS")))).
		frames("R: start a, update a", "R: update a", "F: abort a", "R: start a, update a", "S: update a, end a")
}

func TestDelayStartsItsChildInTheFrameThatItEnds(t *testing.T) {
	l := new(log)
	a := l.Leaf("a", "RRF")
	s := stage(t, l, bt.Delay(2*time.Second, a))
	s.frames("R:", "R:", "R: start a, update a")
	s.reload(bt.Delay(time.Hour, a))
	s.frames("R: update a", "F: update a, end a", "R:")
}

func TestServiceRunsOnEntryAndAtItsInterval(t *testing.T) {
	l := new(log)
	stage(t, l, bt.Service(2*time.Second, brain.Do("look", l.Hook("look")), l.Leaf("a", "RRRFR"))).frames(
		"R: look, start a, update a", "R: update a", "R: look, update a", "F: update a, end a", "R: look, start a, update a")
}

func TestAServicesWorkGoesOnBesideItsChild(t *testing.T) {
	l := new(log)
	const opening = "R: start w, update w, start a, update a"
	stage(t, l, bt.Service(0, l.Leaf("w", "R"), l.Leaf("a", "RS"))).frames(opening, "S: update w, update a, end a, abort w")
	stage(t, l, bt.Service(0, brain.Commit(l.Leaf("w", "RRS")), l.Leaf("a", "RF"))).
		frames(opening, "R: update w, update a, end a", "F: update w, end w")
}
