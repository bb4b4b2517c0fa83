package claim_test

import (
	"fmt"
	"log"
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/utility"
)

type Wolf struct {
	Name string
	X    float64
	traits
}

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func say(what string) brain.Behaviour[*Wolf] {
	return bt.Sequence(brain.Do(what, func(c *brain.Context[*Wolf]) { fmt.Println(c.Agent.Name, what) }), bt.Wait[*Wolf](time.Second))
}

// run has a crowd of three wolves share a board for some frames.
func run(def *brain.Definition[*Wolf], board *brain.Board, frames int) {
	all := []Wolf{{Name: "Ash", X: 1}, {Name: "Birch", X: 2}, {Name: "Cedar", X: 9}}
	wolves, err := crowd.New(def, func(h crowd.Handle) *Wolf { return &all[h.Index()] }, crowd.Options[*Wolf]{})
	orExit(err)
	orExit(wolves.Share(board))
	for range all {
		_, err := wolves.Spawn(1)
		orExit(err)
	}
	for range frames {
		orExit(wolves.Update(time.Second))
	}
}

func Example() {
	attack, circle := say("attacks"), say("circles")

	attackers := claim.NewTokens("attackers")
	def, err := brain.Compile(claim.Token(attackers, attack).Meanwhile(circle))
	orExit(err)
	board, err := brain.NewBoard(attackers.Is(2))
	orExit(err)

	run(def, board, 4)
	// Output:
	// Ash attacks
	// Birch attacks
	// Cedar circles
	// Cedar attacks
}

func ExampleItem() {
	jobs, job := claim.NewItems[string]("jobs"), brain.NewKey[string]("job")
	work := brain.Do("work", func(c *brain.Context[*Wolf]) { fmt.Println(c.Agent.Name, "will", job.Get(c)) })
	def, err := brain.Compile(claim.Item(jobs, job, work).Wait().Consume())
	orExit(err)
	board, err := brain.NewBoard(jobs.Is("dig", "hunt"))
	orExit(err)
	jobs.Add(board, "howl", "scout")

	run(def, board, 5)
	// Output:
	// Ash will dig
	// Birch will hunt
	// Cedar will howl
	// Ash will scout
}

type Den float64

func (w *Wolf) Distance(to Den) float64 { return math.Abs(w.X - float64(to)) }

func ExampleTargets() {
	dens, den := claim.NewItems[Den]("dens"), brain.NewKey[Den]("den")
	sleep := bt.Sequence(
		brain.Do("lie down", func(c *brain.Context[*Wolf]) { fmt.Println(c.Agent.Name, "sleeps at", den.Get(c)) }),
		bt.Wait[*Wolf](time.Hour),
	)

	near := utility.ConsiderTarget("distance", (*Wolf).Distance).Range(20, 0)
	def, err := brain.Compile(utility.Reasoner(claim.Targets[*Wolf](dens, den).Option("sleep", sleep, near)))
	orExit(err)

	board, err := brain.NewBoard(dens.Is(0, 5, 10))
	orExit(err)
	run(def, board, 3)
	// Output:
	// Ash sleeps at 0
	// Cedar sleeps at 10
	// Birch sleeps at 5
}
