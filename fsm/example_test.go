package fsm_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

type Guard struct{ sees bool }

func (g *Guard) Sees() bool { return g.sees }

func say(text string) func(*brain.Context[*Guard]) {
	return func(c *brain.Context[*Guard]) { fmt.Println(c.Now(), text) }
}

func newBrain(root brain.Behaviour[*Guard]) *brain.Brain[*Guard] {
	def, err := brain.Compile(root)
	if err != nil {
		log.Fatal(err)
	}
	return def.New(1)
}

// seconds updates a brain once a second.
func seconds(n int, mind *brain.Brain[*Guard], guard *Guard) {
	for range n {
		if _, err := mind.Update(guard, time.Second); err != nil {
			log.Fatal(err)
		}
	}
}

func Example() {
	sees := brain.If("sees player", (*Guard).Sees)

	patrol := fsm.NewState("patrol", bt.Forever(bt.Wait[*Guard](time.Second)))
	chase := fsm.NewState("chase", bt.WaitUntil(brain.Not(sees))).OnEnter(say("Halt!"))
	search := fsm.NewState[*Guard]("search", nil).OnExit(say("Only rats."))
	dead := fsm.NewState[*Guard]("dead", nil).OnEnter(say("Argh."))

	patrol.When(sees).GoTo(chase)
	chase.OnFinish().GoTo(search)
	search.After(2 * time.Second).GoTo(patrol)

	machine := fsm.New(patrol, chase, search, dead)
	machine.Any().On("killed").Force().GoTo(dead)

	mind, guard := newBrain(machine), &Guard{sees: true}
	seconds(1, mind, guard)
	guard.sees = false
	seconds(4, mind, guard)
	_ = mind.Send(guard, "killed")
	// Output:
	// 1s Halt!
	// 5s Only rats.
	// 5s Argh.
}

// Swing has a hitbox, which must be open only while the swing is under way.
type Swing struct{ timer brain.Timer }

func (s *Swing) Start(c *brain.Context[*Guard])               { fmt.Println(c.Now(), "hitbox opens") }
func (s *Swing) Suspend(c *brain.Context[*Guard])             { fmt.Println(c.Now(), "hitbox closes") }
func (s *Swing) Resume(c *brain.Context[*Guard])              { fmt.Println(c.Now(), "hitbox opens") }
func (s *Swing) End(c *brain.Context[*Guard], _ brain.Status) { fmt.Println(c.Now(), "hitbox closes") }

func (s *Swing) Update(c *brain.Context[*Guard]) brain.Status {
	if c.Elapsed(s.timer) >= 2*time.Second {
		return brain.Success
	}
	return brain.Running
}

func ExampleTransition_Interrupt() {
	attack := fsm.NewState("attack", bt.Forever(brain.Commit(brain.Task("swing", &Swing{}))))
	flee := fsm.NewState[*Guard]("flee", nil).OnEnter(say("flees"))

	attack.On("stunned").Interrupt(bt.Wait[*Guard](3 * time.Second)) // at once, and then resumes
	attack.On("scared").GoTo(flee)                                   // when the swing is over

	mind, guard := newBrain(fsm.New(attack, flee)), new(Guard)
	seconds(2, mind, guard)
	_ = mind.Send(guard, "stunned")
	seconds(4, mind, guard)
	_ = mind.Send(guard, "scared")
	seconds(1, mind, guard)
	// Output:
	// 1s hitbox opens
	// 2s hitbox closes
	// 6s hitbox opens
	// 7s hitbox closes
	// 7s flees
}

// A kick cancels a cast that nothing else can, and the cast then cools down.
func ExampleTransition_Restart() {
	fireball := bt.Sequence(brain.Do("begin", say("begins to cast")), bt.Wait[*Guard](3*time.Second), brain.Do("land", say("fireball")))
	stagger := bt.Sequence(brain.Do("reel", say("is kicked")), bt.Wait[*Guard](time.Second))

	cast := fsm.NewState("cast", bt.Forever(bt.CooldownOnEnd(4*time.Second, brain.Commit(fireball))))
	cast.On("kick").Force().Interrupt(stagger).Restart()

	mind, guard := newBrain(fsm.New(cast)), new(Guard)
	seconds(2, mind, guard)
	_ = mind.Send(guard, "kick")
	seconds(7, mind, guard)
	// Output:
	// 1s begins to cast
	// 3s is kicked
	// 6s begins to cast
	// 9s fireball
}
