package playtest_test

import (
	"testing"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
	"github.com/wits/wits/playtest"
)

type Ogre struct {
	HP     float64
	Hitbox bool
}

// Swing has its hitbox open for as long as it runs.
type Swing struct{ timer brain.Timer }

func (s *Swing) Update(c *brain.Context[*Ogre]) brain.Status {
	if c.Agent.Hitbox = true; c.Elapsed(s.timer) < 800*time.Millisecond {
		return brain.Running
	}
	return brain.Success
}

func (*Swing) End(c *brain.Context[*Ogre], _ brain.Status) { c.Agent.Hitbox = false }

func registry() *load.Registry[*Ogre] {
	r := load.NewRegistry[*Ogre]()
	load.Task(r, "swing", &Swing{})
	load.Task(r, "stomp", &Swing{})
	r.Do("roar", func(*brain.Context[*Ogre]) {})
	return r
}

func TestTheOgre(t *testing.T) {
	playtest.Check(t, playtest.Game[*Ogre]{Registry: registry}, "testdata/*.test.yaml")
}
