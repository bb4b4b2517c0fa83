package goap_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
)

type Settler struct {
	axe  bool
	wood int
	fixture
}

func (s *Settler) HasAxe() bool { return s.axe }
func (s *Settler) Wood() int    { return s.wood }

func work(name string, do func(*Settler)) brain.Behaviour[*Settler] {
	return brain.Do(name, func(c *brain.Context[*Settler]) {
		fmt.Println(name)
		do(c.Agent)
	})
}

var (
	fetchAxe = work("fetch the axe", func(s *Settler) { s.axe = true })
	chop     = work("chop a log", func(s *Settler) { s.wood += 2 })
	gather   = work("gather sticks", func(s *Settler) { s.wood++ })
)

func Example() {
	d := goap.NewDomain[*Settler]()
	axe := d.Bool("has axe").Sense((*Settler).HasAxe)
	wood := d.Int("wood").Sense((*Settler).Wood)

	d.Action("fetch axe").Gives(axe.Set()).Cost(2).Runs(fetchAxe)
	d.Action("chop").Needs(axe.True()).Gives(wood.Add(2)).Runs(chop)
	d.Action("gather").Gives(wood.Add(1)).Cost(3).Runs(gather)

	def, err := brain.Compile(goap.Planner(d, d.Goal("stock up", wood.AtLeast(4))))
	if err != nil {
		log.Fatal(err)
	}

	settler, mind := &Settler{}, def.New(1)
	for range 5 {
		if _, err := mind.Update(settler, time.Second); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// fetch the axe
	// chop a log
	// chop a log
}

func ExampleSolver() {
	d := goap.NewDomain[*Settler]()
	coin, bread := d.Bool("coin"), d.Bool("bread")
	d.Action("earn").Gives(coin.Set())
	d.Action("buy").Needs(coin.True()).Gives(coin.Clear(), bread.Set())
	comfort := d.Goal("comfort", coin.True(), bread.True())

	solver, err := goap.NewSolver(d, comfort)
	if err != nil {
		log.Fatal(err)
	}
	result, err := solver.Plan(&Settler{}, comfort)
	fmt.Println(result.Outcome, result.Steps, result.Cost, err)
	// Output: found [earn buy earn] 3 <nil>
}

func ExampleSolver_Explain() {
	d := goap.NewDomain[*Settler]()
	ammo, loaded, dead := d.Int("ammo"), d.Bool("loaded"), d.Bool("enemy dead")
	d.Action("load").Needs(ammo.AtLeast(1)).Gives(ammo.Add(-1), loaded.Set())
	d.Action("shoot").Needs(loaded.True()).Gives(loaded.Clear(), dead.Set())
	kill := d.Goal("kill", dead.True())

	solver, err := goap.NewSolver(d, kill)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := solver.Plan(&Settler{}, kill); err != nil {
		log.Fatal(err)
	}
	if why, ok := solver.Explain(); ok {
		fmt.Println(why)
	}
	// Output: no plan: "kill" needs [enemy dead] from "shoot", which needs [loaded] from "load", which needs [ammo >= 1], which no action brings about
}
