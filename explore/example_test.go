package explore_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
)

type Ogre struct {
	HP     float64
	Hitbox bool
}

// Swing closes its hitbox when it ends, and forgets to when it is suspended.
type Swing struct{ timer brain.Timer }

func (s *Swing) Update(c *brain.Context[*Ogre]) brain.Status {
	if c.Agent.Hitbox = true; c.Elapsed(s.timer) < 800*time.Millisecond {
		return brain.Running
	}
	return brain.Success
}

func (*Swing) End(c *brain.Context[*Ogre], _ brain.Status) { c.Agent.Hitbox = false }

func ogreBrain() *brain.Definition[*Ogre] {
	calm, angry := fsm.NewState[*Ogre]("calm", nil), fsm.NewState("angry", bt.Forever(brain.Task("swing", &Swing{})))
	calm.When(brain.If("hurt", func(o *Ogre) bool { return o.HP < 0.5 })).GoTo(angry)
	fight := hfsm.Group("fight", calm, angry)
	fight.On("stunned").Interrupt(brain.Named("reel", bt.Wait[*Ogre](time.Second)))
	def, err := brain.Compile(hfsm.New(fight))
	if err != nil {
		log.Fatal(err)
	}
	return def
}

func Example() {
	def := ogreBrain()
	ogre := &Ogre{HP: 1}
	search := explore.Search[*Ogre]{
		Brain: def.New(1), Agent: ogre,
		Events: []brain.Event{{Name: "stunned"}},
		Moves:  []explore.Move{{Name: "wound", Do: func() error { ogre.HP = max(0, ogre.HP-0.5); return nil }}},
		Never: []explore.Claim{{Name: "armed while reeling", Holds: func(m *explore.Moment) bool {
			return ogre.Hitbox && m.Running("reel")
		}}},
	}
	result, err := search.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range result.Violations {
		fmt.Println(v.Name + ":")
		for _, step := range v.Steps {
			fmt.Println(" ", cmp.Or(step.Event.Name, step.Move.Name, "a frame"))
		}
	}
	// Output:
	// armed while reeling:
	//   wound
	//   wound
	//   a frame
	//   stunned
	//   a frame
}
