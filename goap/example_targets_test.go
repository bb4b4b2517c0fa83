package goap_test

import (
	"fmt"
	"log"
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
)

var (
	placeKey, itemKey = brain.NewKey[string]("place"), brain.NewKey[string]("item")
	milestones        = map[string]float64{"yard": 0, "wood": 3, "mine": 8}
)

func (s *Settler) Places() []string { return []string{"yard", "mine", "wood"} }
func (s *Settler) Items() []string  { return []string{"ore", "log"} }
func (s *Settler) At() string       { return s.place }
func (s *Settler) Source(item string) string {
	return map[string]string{"ore": "mine", "log": "wood"}[item]
}
func (s *Settler) Distance(from, to string) float64 {
	return 1 + math.Abs(milestones[from]-milestones[to])
}

func ExampleTargets() {
	walk := brain.Do("walk", func(c *brain.Context[*Settler]) { c.Agent.place = placeKey.Get(c) })
	take := brain.Do("take", func(c *brain.Context[*Settler]) { fmt.Println(itemKey.Get(c), "from the", c.Agent.place) })

	d := goap.NewDomain[*Settler]()
	place := goap.NewTargets(d, "places", placeKey, (*Settler).Places)
	item := goap.NewTargets(d, "items", itemKey, (*Settler).Items)

	at := place.Holder("at").Sense((*Settler).At)
	lies := goap.NewRelation("lies", item, place).Sense((*Settler).Source)
	has := item.Bool("has")

	place.Action("go").Gives(at.Set(place)).CostBy(goap.CostBetween(at, place, (*Settler).Distance)).Runs(walk)
	item.Action("pick up").Needs(at.Is(lies)).Gives(has.Set()).Runs(take)

	def, err := brain.Compile(goap.Planner(d, d.Goal("fetch", has.True().ForAll())))
	if err != nil {
		log.Fatal(err)
	}

	settler, mind := &Settler{}, def.New(1)
	settler.place = "yard"
	for range 4 {
		if _, err := mind.Update(settler, time.Second); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// log from the wood
	// ore from the mine
}
