package crowd_test

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
)

// Feed is a task that takes a while, and can say how long.
type Feed struct {
	Takes time.Duration
	timer brain.Timer
}

func (f *Feed) IdleFor(c *brain.Context[*Zombie]) time.Duration { return f.Takes - c.Elapsed(f.timer) }

func (f *Feed) Update(c *brain.Context[*Zombie]) brain.Status {
	if f.IdleFor(c) > 0 {
		return brain.Running
	}
	return brain.Success
}

func lurker() *brain.Definition[*Zombie] {
	shuffle := brain.Do("shuffle", func(c *brain.Context[*Zombie]) { c.Agent.X++ })
	chase := brain.Action("chase", func(*brain.Context[*Zombie]) brain.Status { return brain.Running })

	lurking := fsm.NewState("lurking", bt.Forever(bt.Sequence(bt.RandomWait[*Zombie](time.Second, 3*time.Second), shuffle)))
	hunting := fsm.NewState("hunting", chase)
	lurking.On("noise").GoTo(hunting)
	hunting.On("caught").Interrupt(brain.Task("feed", &Feed{Takes: time.Minute}))
	def, err := brain.Compile(fsm.New(lurking, hunting))
	orExit(err)
	return def
}

func Example_sleeping() {
	def, zombies := lurker(), make([]Zombie, 1000)
	horde, err := crowd.New(def, func(h crowd.Handle) *Zombie { return &zombies[h.Index()] },
		crowd.Options[*Zombie]{Sleep: true})
	orExit(err)
	for seed := range uint64(len(zombies)) {
		h, err := horde.Spawn(seed)
		orExit(err)
		if seed < 3 {
			orExit(horde.Send(h, "noise"))
		}
	}
	for range 30 {
		orExit(horde.Update(time.Second / 60))
	}
	fmt.Println(horde.Awake(), "are awake")

	reasons := map[string]int{}
	for h := range horde.All() {
		mind, err := horde.Brain(h)
		orExit(err)
		if why := mind.WhyAwake(); why != "" {
			reasons[why]++
		}
	}
	fmt.Println(reasons)
	// Output:
	// 3 are awake
	// map[hunting/chase: it does not say when it is next due:3]
}

func Example_ownScheduler() {
	mind, zombie := lurker().New(1), new(Zombie)
	updates := 0
	for now, dt := time.Duration(0), time.Duration(0); now < time.Minute; now += dt {
		_, err := mind.Update(zombie, dt)
		orExit(err)
		dt = min(max(mind.IdleFor(), time.Second/60), time.Minute)
		updates++
	}
	fmt.Println(updates, "updates,", zombie.X, "shuffles")
	// Output: 31 updates, 30 shuffles
}
