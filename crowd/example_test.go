package crowd_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
)

type Zombie struct {
	X, Speed float64

	id    int
	acc   uint64
	notes []string
}

func shamble(c *brain.Context[*Zombie]) { c.Agent.X += c.Agent.Speed * c.Delta().Seconds() }

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	def, err := brain.Compile(brain.Do("shamble", shamble))
	orExit(err)

	zombies := make([]Zombie, 1000)
	horde, err := crowd.New(def, func(h crowd.Handle) *Zombie { return &zombies[h.Index()] },
		crowd.Options[*Zombie]{Workers: 4})
	orExit(err)
	for seed := range uint64(1000) {
		h, err := horde.Spawn(seed)
		orExit(err)
		zombies[h.Index()] = Zombie{Speed: 2}
	}
	for range 10 {
		orExit(horde.Update(100 * time.Millisecond))
	}
	fmt.Printf("%d zombies, the last at %.1f\n", horde.Len(), zombies[999].X)
	// Output: 1000 zombies, the last at 2.0
}

// An ECS in miniature, which keeps components in columns and moves them.
type (
	Position struct{ X float64 }
	Mind     struct{ Handle crowd.Handle }
	Table    struct {
		positions []Position
		minds     []Mind
	}
	Query struct {
		*Table
		row int
	}
)

func (t *Table) Query() Query            { return Query{t, -1} }
func (q *Query) Next() bool              { q.row++; return q.row < len(q.minds) }
func (q *Query) Get() (*Position, *Mind) { return &q.positions[q.row], &q.minds[q.row] }

// Actor is an agent made of an entity's components.
type Actor struct{ Position *Position }

func Example_ecs() {
	def, err := brain.Compile(brain.Do("march", func(c *brain.Context[Actor]) { c.Agent.Position.X++ }))
	orExit(err)
	var world Table

	var actors []Actor // filled afresh each frame, since components move
	army, err := crowd.New(def, func(h crowd.Handle) Actor { return actors[h.Index()] }, crowd.Options[Actor]{})
	orExit(err)
	think := func(dt time.Duration) error {
		for query := world.Query(); query.Next(); {
			position, mind := query.Get()
			for len(actors) <= mind.Handle.Index() {
				actors = append(actors, Actor{})
			}
			actors[mind.Handle.Index()] = Actor{position}
		}
		return army.Update(dt)
	}

	for seed := range uint64(3) {
		h, err := army.Spawn(seed)
		orExit(err)
		world.positions, world.minds = append(world.positions, Position{}), append(world.minds, Mind{h})
		orExit(think(time.Second))
	}
	fmt.Println(world.positions)
	// Output: [{3} {2} {1}]
}

func ExampleSpawn() {
	zombies := make([]Zombie, 10)
	split := brain.Do("split", func(c *brain.Context[*Zombie]) {
		parent := *c.Agent
		crowd.Remove(c, crowd.Self(c), func(h crowd.Handle) { fmt.Println(h, "is gone") })
		for range 2 {
			crowd.Spawn(c, c.Rand().Uint64(), func(h crowd.Handle) {
				zombies[h.Index()] = Zombie{X: parent.X}
				fmt.Println(h, "is born")
			})
		}
	})
	def, err := brain.Compile(bt.Delay(time.Second, split))
	orExit(err)
	horde, err := crowd.New(def, func(h crowd.Handle) *Zombie { return &zombies[h.Index()] }, crowd.Options[*Zombie]{})
	orExit(err)
	_, err = horde.Spawn(1)
	orExit(err)
	orExit(horde.Update(time.Second))
	orExit(horde.Update(time.Second))
	// Output:
	// 0#1 is gone
	// 0#2 is born
	// 1#1 is born
}

func ExampleErrors() {
	def, err := brain.Compile(brain.Do("shamble", shamble))
	orExit(err)
	zombies := []*Zombie{{Speed: 1}, nil, {Speed: 1}}
	horde, err := crowd.New(def, func(h crowd.Handle) *Zombie { return zombies[h.Index()] }, crowd.Options[*Zombie]{})
	orExit(err)
	for seed := range uint64(3) {
		_, err := horde.Spawn(seed)
		orExit(err)
	}

	var errs crowd.Errors
	if err := horde.Update(time.Second); errors.As(err, &errs) {
		for _, e := range errs {
			fmt.Println(e)
			orExit(horde.Remove(e.Handle))
		}
	}
	fmt.Println(horde.Len(), zombies[2].X)
	// Output:
	// member 1#1: panic in crowd_test.shamble: runtime error: invalid memory address or nil pointer dereference
	// 2 1
}
