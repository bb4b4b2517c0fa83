package hybrid

import (
	"fmt"
	"time"

	"pgregory.net/rapid"

	"github.com/wits/wits/internal/run"
)

// step is one call that the game makes, and the world as it then is.
type step struct {
	call  string // "update", "stop", "start", "pause", or an event
	dt    time.Duration
	world uint16
	fuse  int
}

func (s step) GoString() string { return fmt.Sprintf("%s/%v/%x", s.call, s.dt, s.world) }

func drawScript(t *rapid.T) (script []step) {
	world := uint16(below(t, 1<<10))
	for range 1 + below(t, 30) {
		s := step{call: "update", dt: pick(t, []time.Duration{tick, tick, tick, 0, 3 * tick})}
		switch n := below(t, 40); {
		case n >= 36:
			s.call = [...]string{"stop", "start", "pause", "pause"}[n-36]
		case n >= 27:
			s.call = events[n%len(events)]
		}
		world ^= 1 << below(t, 16)
		s.world = world
		script = append(script, s)
	}
	return script
}

// play makes a step's call, and returns what happened.
func (s step) play(m *mind, a *audit) []string {
	actor := &agent{world: s.world, fuel: 4, audit: a, fuse: s.fuse}
	var err error
	switch s.call {
	case "update":
		status, fault := m.Update(actor, s.dt)
		actor.logf("gives %v", status)
		err = fault
	case "stop":
		err = m.Stop(actor)
	case "start":
		err = m.Start(actor)
	case "pause":
		if run.OfBrain(m).Pauses > 0 {
			a.pause(false)
			err = m.Resume(actor)
		} else {
			a.pause(true)
			err = m.Suspend(actor)
		}
	default:
		err = m.SendValue(actor, s.call, int(s.world))
	}
	if err != nil {
		actor.logf("fault: %v", err)
	}
	return actor.calls
}

func (a *audit) pause(paused bool) {
	if a != nil {
		a.paused = paused
	}
}

// playUntilPanic plays a script in which one of the calls of each step panics.
func playUntilPanic(m *mind, script []step, fuse int) {
	defer func() {
		if r := recover(); r != nil && r != any(errFuse) {
			panic(r)
		}
	}()
	for _, s := range script {
		s.fuse = fuse
		s.play(m, nil)
	}
}

func playAll(m *mind, script []step) {
	for _, s := range script {
		s.play(m, nil)
	}
}
