package wits_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

type Ogre struct{ HP, Distance float64 }

func (o *Ogre) Hurt() bool     { return o.HP < 0.5 }
func (o *Ogre) Range() float64 { return o.Distance }

// move winds up and then lands. Once begun, only a stun or death stops it.
func move(name string, windUp time.Duration) brain.Behaviour[*Ogre] {
	land := brain.Do(name, func(c *brain.Context[*Ogre]) { fmt.Println(c.Now(), name) })
	return brain.Commit(bt.Sequence(bt.Wait[*Ogre](windUp), land))
}

func ogre() brain.Behaviour[*Ogre] {
	club, stomp, boulder := move("club", time.Second), move("stomp", time.Second), move("boulder", 2*time.Second)
	distance := utility.Consider("distance", (*Ogre).Range)

	calm := fsm.NewState("calm", bt.Forever(bt.Sequence(club, club, stomp)))
	furious := fsm.NewState("furious", utility.Reasoner(
		utility.NewOption("near", stomp, distance.Range(6, 0)),
		utility.NewOption("far", boulder, distance.Range(0, 12)),
	))
	fight, dead := hfsm.Group("fight", calm, furious), hfsm.Final[*Ogre]("dead")

	calm.When(brain.If("hurt", (*Ogre).Hurt)).GoTo(furious)
	fight.On("stunned").Interrupt(bt.Wait[*Ogre](time.Second))
	fight.On("killed").Force().GoTo(dead)
	return hfsm.New(fight, dead)
}

func Example() {
	const dt = 500 * time.Millisecond
	boss := &Ogre{HP: 1, Distance: 9}

	def, err := brain.Compile(ogre()) // once
	if err != nil {
		log.Fatal(err)
	}
	mind := def.New(1) // for each agent
	for range 14 {
		if _, err := mind.Update(boss, dt); err != nil { // each frame
			log.Fatal(err)
		}
		boss.HP -= 0.1
	}
	// Output:
	// 1.5s club
	// 2.5s club
	// 3.5s stomp
	// 6s boulder
}
