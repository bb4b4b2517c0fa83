package utility_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/utility"
)

type Guard struct {
	distance, health float64
	ammo             int
	threats          map[string]float64
	fixture
}

func (g *Guard) Distance() float64           { return g.distance }
func (g *Guard) Health() float64             { return g.health }
func (g *Guard) HasAmmo() bool               { return g.ammo > 0 }
func (g *Guard) Enemies() []string           { return []string{"rat", "wolf", "ghost"} }
func (g *Guard) Sees(enemy string) bool      { return enemy != "ghost" }
func (g *Guard) Threat(enemy string) float64 { return g.threats[enemy] }

func say(what string) brain.Behaviour[*Guard] {
	return brain.Action(what, func(*brain.Context[*Guard]) brain.Status {
		fmt.Println(what)
		return brain.Running
	})
}

func Example() {
	attack, flee, idle := say("attack"), say("flee"), say("idle")

	near := utility.Consider("distance", (*Guard).Distance).Range(500, 0).Curve(utility.Logistic(8, 0.5))
	health := utility.Consider("health", (*Guard).Health).Range(0, 100)

	def, err := brain.Compile(utility.Reasoner(
		utility.NewOption("attack", attack, near, health).If(brain.If("has ammo", (*Guard).HasAmmo)),
		utility.NewOption("flee", flee, near, health.Curve(utility.Linear(-1, 1))),
		utility.NewOption("idle", idle).Weight(0.1),
	).Margin(0.1))
	if err != nil {
		log.Fatal(err)
	}

	mind := def.New(1)
	for _, guard := range []Guard{
		{distance: 500, health: 100, ammo: 6},
		{distance: 100, health: 100, ammo: 6},
		{distance: 100, health: 48, ammo: 6}, // fleeing is better, but not by the margin
		{distance: 100, health: 30, ammo: 6},
	} {
		if _, err := mind.Update(&guard, time.Second); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// idle
	// attack
	// attack
	// flee
}

func ExampleTargets() {
	enemy := brain.NewKey[string]("enemy")
	enemies := utility.NewTargets(enemy, (*Guard).Enemies).Where("is visible", (*Guard).Sees)
	threat := utility.ConsiderTarget("threat", (*Guard).Threat).Range(0, 10)

	shoot := brain.Do("shoot", func(c *brain.Context[*Guard]) { fmt.Println("shoot the", enemy.Get(c)) })
	def, err := brain.Compile(utility.Reasoner(enemies.Option("attack", shoot, threat)))
	if err != nil {
		log.Fatal(err)
	}

	guard := &Guard{threats: map[string]float64{"rat": 1, "wolf": 6, "ghost": 9}}
	if _, err := def.New(1).Update(guard, time.Second); err != nil {
		log.Fatal(err)
	}
	// Output: shoot the wolf
}

func ExampleChooser_Scores() {
	near := utility.Consider("distance", (*Guard).Distance).Range(500, 0).Curve(utility.Logistic(8, 0.5))
	health := utility.Consider("health", (*Guard).Health)

	chooser, err := utility.NewChooser(utility.Reasoner(
		utility.NewOption("attack", nil, near, health.Range(0, 100).Weight(0.5)).Combine(utility.Sum),
		utility.NewOption("flee", nil, health.Range(30, 0), near),
		utility.NewOption[*Guard]("idle", nil).Weight(0.1),
	), 1)
	if err != nil {
		log.Fatal(err)
	}
	scores, err := chooser.Scores(&Guard{distance: 250, health: 80})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range scores {
		fmt.Printf("%s %.2f: %s\n", s.Option, s.Value, s.Why)
	}
	// Output:
	// attack 0.90: is the best
	// flee 0.00: vetoed by "health", whose input is 80
	// idle 0.10: scores 0.1, below the 0.9 of "attack"
}

func ExampleReasonerBehaviour_MarginLasts() {
	level := 80.0
	hunger := utility.Consider("hunger", func(*Guard) float64 { return level })
	bite := brain.Do("bite", func(*brain.Context[*Guard]) { level -= 5 })
	work := brain.Do("work", func(*brain.Context[*Guard]) {})

	reasoner := utility.Reasoner(
		utility.NewOption("eat", bite, hunger.Range(0, 100)),
		utility.NewOption("work", work).Weight(0.79),
	).Margin(0.58).MarginLasts()

	def, err := brain.Compile(reasoner)
	if err != nil {
		fmt.Println(err)
		return
	}
	mind := def.New(1)
	for range 100 {
		_, _ = mind.Update(&Guard{}, 0)
	}
	fmt.Println(level)
	// Output: 20
}
