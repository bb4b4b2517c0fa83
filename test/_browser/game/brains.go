package main

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

type boss struct{ hp, distance float64 }

type (
	behaviour = brain.Behaviour[*boss]
	context   = brain.Context[*boss]
)

var (
	rage  = brain.NewKey[int]("rage")
	taunt = brain.NewKey[string]("taunt")
	near  = brain.If("in reach", func(b *boss) bool { return b.distance < 3 })
)

func lasting(name string, ms time.Duration) behaviour {
	return brain.Named(name, bt.Wait[*boss](ms*time.Millisecond))
}

func endless[A any](name string) brain.Behaviour[A] {
	return brain.Action(name, func(*brain.Context[A]) brain.Status { return brain.Running })
}

func below(share float64) brain.Condition[*boss] {
	return brain.If(fmt.Sprintf("hp below %v%%", share*100), func(b *boss) bool { return b.hp < share })
}

// hybrid has a tree, a reasoner and a planner as the phases of a machine.
func hybrid(idle string) (*brain.Definition[*boss], error) {
	tree := bt.Forever(bt.ReactiveSelector(
		brain.Named("melee", bt.Guard(near, bt.Sequence(lasting("wind up", 400), brain.Commit(lasting("swing", 300))))),
		endless[*boss](idle),
	))
	distance := utility.Consider("distance", func(b *boss) float64 { return b.distance })
	health := utility.Consider("health", func(b *boss) float64 { return b.hp })
	reasoner := utility.Reasoner(
		utility.NewOption("rod", lasting("thrust", 600), distance.Range(5, 0).Curve(utility.Logistic(8, 0.3))),
		utility.NewOption("tail", lasting("sweep", 800), distance.Range(0, 10).Curve(utility.Bell(0.5, 0.15)), health).Cooldown(time.Second),
		utility.NewOption("wave", lasting("cast", 1200), distance.Range(0, 10).Curve(utility.Polynomial(2))),
	).Margin(0.05)

	d := goap.NewDomain[*boss]()
	charged, aimed, beaten := d.Bool("charged"), d.Bool("aimed"), d.Bool("player beaten")
	d.Action("charge").Gives(charged.Set()).Runs(lasting("glow", 200))
	d.Action("aim").Needs(charged.True()).Gives(aimed.Set()).Runs(endless[*boss]("track"))
	d.Action("fire").Needs(aimed.True()).Gives(beaten.Set()).Runs(lasting("beam", 500))

	p1 := fsm.NewState("phase 1", tree)
	p2 := fsm.NewState("phase 2", bt.Forever(reasoner)).OnEnter(func(c *context) { rage.Set(c, 1) })
	p3 := fsm.NewState("phase 3", goap.Planner(d, d.Goal("win", beaten.True())))
	dead := hfsm.Final[*boss]("dead")
	fight := hfsm.Group("fight", p1, p2, p3)
	p1.When(below(0.66)).GoTo(p2)
	p2.When(below(0.33)).GoTo(p3)
	fight.On("killed").Force().GoTo(dead)
	return brain.Compile(hfsm.New(fight, dead), rage.Is(0), taunt)
}

const markup = `<script>window.ran=1</script><img src=x onerror="window.ran=1">`

// hostile has markup wherever a name can go.
func hostile() (*brain.Definition[int], error) {
	never := brain.If(markup, func(int) bool { return false })
	one := utility.Consider(markup, func(int) float64 { return 1 })
	a := fsm.NewState(markup, utility.Reasoner(utility.NewOption(markup, endless[int](markup), one)))
	b := fsm.NewState[int]("constructor", nil)
	a.When(never).GoTo(b)
	return brain.Compile(fsm.New(a, b), brain.NewKey[string](markup).Is(markup))
}

// forest has 1,111 nodes.
func forest() (*brain.Definition[int], error) {
	var grow func(name string, depth int) brain.Behaviour[int]
	grow = func(name string, depth int) brain.Behaviour[int] {
		if depth == 0 {
			return brain.Named("leaf "+name, bt.Wait[int](time.Second))
		}
		var children []brain.Behaviour[int]
		for i := range 10 {
			children = append(children, grow(fmt.Sprint(name, i), depth-1))
		}
		return brain.Named("branch "+name, bt.Sequence(children...))
	}
	return brain.Compile(grow("", 3))
}

// sentry has a group that begins in its second state, and ways out of any state.
func sentry() (*brain.Definition[int], error) {
	sit, stand := fsm.NewState[int]("sit", nil), fsm.NewState[int]("stand", nil)
	duty, asleep := hfsm.Group("duty", sit, stand), fsm.NewState[int]("asleep", nil)
	hfsm.Initial(duty).GoTo(stand)
	stand.On("tired").GoTo(sit)
	duty.On("alarm").GoTo(stand)
	duty.On("stun").Interrupt(endless[int]("reel"))
	machine := hfsm.New(duty, asleep)
	machine.Any().On("night").GoTo(asleep)
	return brain.Compile(machine)
}

// maze is a machine with so many states, and two ways out of each.
func maze(size int) (*brain.Definition[int], error) {
	states := make([]*fsm.State[int], size)
	for i := range states {
		states[i] = fsm.NewState[int](fmt.Sprint("room ", i), nil)
	}
	for i, s := range states {
		s.After(time.Second).GoTo(states[(i+1)%size])
		s.On("jump").GoTo(states[(i*7+3)%size])
	}
	machine := fsm.New(states...)
	machine.Any().On("reset").GoTo(states[0])
	return brain.Compile(machine)
}
