package release_test

import (
	"testing"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

// A scene is a definition, and the events that follow some of its frames. An
// event's value is the number of the frame.
type scene struct {
	define func(*testing.T) *brain.Definition[*actor]
	events map[int][]string
}

var scenes = map[string]scene{
	"reactions": {reactions, map[int][]string{4: {"hit"}, 12: {"stun"}, 22: {"kick"}, 38: {"freeze"}}},
	"regions":   {regions, map[int][]string{4: {"trip"}, 5: {"disarm"}, 14: {"stun"}, 24: {"cut-scene"}, 32: {"slip", "jam"}}},
	"held":      {held, map[int][]string{2: {"parry", "taunt"}, 3: {"stun"}, 17: {"taunt"}}},
	"branches":  {branches, map[int][]string{3: {"hit"}, 5: {"stun"}, 25: {"hit"}}},
	"random":    {random, nil},
	"failures":  {func(t *testing.T) *brain.Definition[*actor] { return compile(t, failures(), door) }, nil},
	"near-best": {func(t *testing.T) *brain.Definition[*actor] { return compile(t, failures().NearBest(0.5), door) }, nil},
	"no-target": {noTarget, nil},
	"plan":      {func(t *testing.T) *brain.Definition[*actor] { return compile(t, camp()) }, nil},
	"search":    {func(t *testing.T) *brain.Definition[*actor] { return compile(t, camp().Slice(2)) }, nil},
	"file":      {func(t *testing.T) *brain.Definition[*actor] { return loadFile(t, "knight.yaml") }, fileEvents},
}

// reaction has no name, and is of the same kind as its siblings.
func reaction(name string, updates int) behaviour {
	return bt.Sequence(task(name, updates), bt.Wait[*actor](tick))
}

// reactions has several reactions and timers on one state, and on Any.
func reactions(t *testing.T) *brain.Definition[*actor] {
	fight := fsm.NewState("fight", task("fight", 0))
	rest := fsm.NewState("rest", task("rest", 0))
	fight.After(7 * tick).Do(say("growl"))
	fight.On("hit").Interrupt(reaction("flinch", 2))
	fight.After(11 * tick).Do(say("stamp"))
	fight.On("stun").Interrupt(reaction("reel", 5))
	fight.On("kick").Interrupt(bt.Wait[*actor](3 * tick)).Restart()
	fight.When(during(30, 31)).Interrupt(bt.Wait[*actor](4 * tick))
	fight.After(3 * time.Second).GoTo(rest)
	fight.After(9 * time.Second).GoTo(fight)
	rest.After(5 * tick).GoTo(fight)

	machine := fsm.New(fight, rest)
	machine.Any().After(13 * tick).Do(say("bell"))
	machine.Any().On("sleep").Interrupt(reaction("snore", 9))
	machine.Any().On("freeze").Interrupt(reaction("shiver", 3))
	machine.Any().After(29 * tick).Do(say("gong"))
	return compile(t, machine)
}

// regions has them on a group, on a parallel state, on its regions and inside those.
func regions(t *testing.T) *brain.Definition[*actor] {
	walk, run := fsm.NewState("walk", task("walk", 0)), fsm.NewState("run", task("run", 0))
	aim, fire := fsm.NewState("aim", task("aim", 0)), fsm.NewState("fire", task("fire", 3))
	legs, arms := hfsm.Group("legs", walk, run), hfsm.Group("arms", aim, fire)
	body := hfsm.Parallel("body", legs, arms)
	before := hfsm.DeepHistory[*actor]("before")
	awake := hfsm.Group("awake", body, before).Runs(task("watch", 0))
	asleep := fsm.NewState("asleep", task("sleep", 0))

	walk.After(3 * tick).Do(say("step"))
	walk.After(8 * tick).GoTo(run)
	run.After(4 * time.Second).GoTo(walk)
	aim.After(6 * tick).GoTo(fire)
	aim.On("blind").Interrupt(reaction("blink", 7))
	aim.On("disarm").Interrupt(reaction("fumble", 4))
	fire.OnFinish().GoTo(aim)
	legs.On("slip").Interrupt(reaction("slide", 2))
	legs.On("trip").Interrupt(reaction("stumble", 3))
	legs.After(5 * tick).Do(say("pant"))
	legs.After(12 * tick).Do(say("ache"))
	arms.On("jam").Interrupt(reaction("unjam", 4))
	arms.After(7 * tick).Do(say("reload"))
	body.On("shock").Interrupt(reaction("twitch", 8))
	body.On("stun").Interrupt(reaction("reel", 3))
	body.After(9 * tick).Do(say("sweat"))
	body.After(17 * tick).Do(say("cough"))
	awake.On("talk").Interrupt(reaction("chat", 6))
	awake.On("cut-scene").Interrupt(reaction("pose", 2))
	awake.After(19 * tick).Do(say("yawn"))
	awake.After(41 * tick).GoTo(asleep)
	asleep.After(4 * tick).GoTo(before)
	return compile(t, hfsm.New(awake, asleep))
}

// held has events that wait for a window, which is suspended meanwhile.
func held(t *testing.T) *brain.Definition[*actor] {
	enter := func(c *context) { c.Agent.note("enter on %s %v", c.Event().Name, c.Event().Value) }
	attack := fsm.NewState("attack", bt.Forever(brain.Commit(task("swing", 6))))
	recoil := fsm.NewState("recoil", task("recoil", 0)).OnEnter(enter)
	sulk := fsm.NewState("sulk", task("sulk", 0)).OnEnter(enter)
	attack.On("stun").Interrupt(reaction("reel", 2))
	attack.On("parry").GoTo(recoil)
	attack.On("taunt").GoTo(sulk)
	recoil.On("taunt").GoTo(sulk)
	sulk.After(4 * tick).GoTo(attack)
	return compile(t, fsm.New(attack, recoil, sulk))
}

// branches has the interruptions of trees, one inside another.
func branches(t *testing.T) *brain.Definition[*actor] {
	patrol := bt.Forever(bt.Sequence(task("walk", 4), bt.Wait[*actor](5*tick)))
	flinching := bt.Interrupt(patrol, reaction("flinch", 4)).On("hit")
	reeling := bt.Interrupt(flinching, reaction("reel", 3)).On("stun")
	return compile(t, bt.Interrupt(reeling, bt.Wait[*actor](4*tick)).When(during(18, 19)).Restart())
}

// random has children that are still to be drawn, and others that have failed.
func random(t *testing.T) *brain.Definition[*actor] {
	miss := func(name string) behaviour { return bt.Fail(task(name, 2)) }
	return compile(t, bt.Forever(bt.Sequence(
		bt.Succeed(bt.RandomSelector(miss("a"), miss("b"), miss("c"), miss("d"), miss("e"), miss("f"))),
		bt.RandomSequence(task("g", 2), task("h", 2), task("i", 2), task("j", 2)),
		bt.WeightedSelector(bt.Weight(5, miss("k")), bt.Weight(3, miss("l")), bt.Weight(2, miss("m")), bt.Weight(0.5, task("n", 2))),
	)))
}

var door = brain.NewKey[int]("door")

// doors tries them from the lowest, and gets through the one that is open.
func doors(open int, all ...int) *utility.Option[*actor] {
	try := bt.Sequence(
		brain.Do("choose", func(c *context) { c.Agent.note("door %d", door.Get(c)) }),
		task("push", 2),
		brain.IfContext("is open", func(c *context) bool { return door.Get(c) == open }),
		task("enter", 4),
	)
	near := utility.ConsiderTarget("near", func(_ *actor, door int) float64 { return 1 - float64(door)/16 })
	return utility.NewTargets(door, func(*actor) []int { return all }).Option("leave", try, near)
}

// failures has options and targets that sit out, each for a different time.
func failures() *utility.ReasonerBehaviour[*actor] {
	return utility.Reasoner(
		utility.NewOption("shout", bt.Fail(task("shout", 2))).Weight(1.25).RetryAfter(25*tick),
		utility.NewOption("climb", bt.Fail(task("climb", 1))).Weight(1.125),
		utility.NewOption("dig", bt.Fail(task("dig", 2))).Weight(0.875).Cooldown(6*tick).RetryAfter(12*tick),
		doors(5, 1, 2, 3, 4, 5, 6),
		utility.NewOption("wait", task("wait", 0)).Weight(0.125),
	)
}

// noTarget has eight targets, which all fail.
func noTarget(t *testing.T) *brain.Definition[*actor] {
	wait := utility.NewOption("wait", task("wait", 0)).Weight(0.125)
	return compile(t, utility.Reasoner(doors(0, 1, 2, 3, 4, 5, 6, 7, 8), wait).RetryAfter(2*time.Second), door)
}

// camp has kept facts, an action that fails, and a goal that has no plan.
func camp() *goap.PlannerBehaviour[*actor] {
	d := goap.NewDomain[*actor]()
	wood, lit, fed, rich := d.Int("wood"), d.Bool("lit"), d.Bool("fed"), d.Bool("rich")
	tool := d.Enum("tool", "none", "axe")
	d.Action("steal").Gives(wood.Add(9)).RetryAfter(time.Minute).Runs(bt.Fail(task("steal", 2)))
	d.Action("fetch").Gives(tool.Set("axe")).Runs(task("fetch", 2))
	d.Action("chop").Needs(tool.Is("axe")).Gives(wood.Add(1)).Runs(task("chop", 2))
	d.Action("light").Needs(wood.AtLeast(5)).Gives(lit.Set()).Runs(task("light", 3))
	d.Action("cook").Needs(lit.True()).Gives(fed.Set()).Runs(task("cook", 3))
	d.Action("inherit").If(during(0, 0)).Gives(rich.Set()).Runs(task("inherit", 1))
	return goap.Planner(d, d.Goal("wealth", rich.True()).Priority(1), d.Goal("supper", fed.True()))
}
