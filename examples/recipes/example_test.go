package recipes_test

import (
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/utility"
)

func cancellableCast() Behaviour {
	fireball := bt.Sequence(act("chants"), bt.Wait[*Monster](3*time.Second), act("throws a fireball"))
	stagger := bt.Sequence(act("reels"), bt.Wait[*Monster](time.Second))

	cast := fsm.NewState("cast", bt.Forever(bt.CooldownOnEnd(4*time.Second, brain.Commit(fireball))))
	cast.On("kick").Force().Interrupt(stagger).Restart()
	return fsm.New(cast)
}

func kickTheCaster(def *brain.Definition[*Monster]) []string {
	s := newScene(def, "mage")
	s.play(2)
	s.send("kick")
	s.play(7)
	return s.journal
}

func Example_cancellableCast() {
	show(kickTheCaster(compile(cancellableCast())))
	// Output:
	// 1s mage chants
	// 3s mage reels
	// 6s mage chants
	// 9s mage throws a fireball
}

func enrageTimer() Behaviour {
	ground, air := fsm.NewState[*Monster]("ground", nil), fsm.NewState[*Monster]("air", nil)
	ground.On("hurt").GoTo(air).Do(say("takes off"))

	fight, enraged := hfsm.Group("fight", ground, air), fsm.NewState[*Monster]("enraged", nil).OnEnter(say("roars"))
	fight.On("stunned").Interrupt(bt.Wait[*Monster](10 * time.Second))
	fight.After(3 * time.Minute).Unpaused().GoTo(enraged)
	return hfsm.New(fight, enraged)
}

func stallTheFight(def *brain.Definition[*Monster]) []string {
	s := newScene(def, "dragon")
	s.play(60)
	s.send("hurt", "stunned")
	s.play(140)
	return s.journal
}

// The fight begins with the first frame, at 1s.
func Example_enrageTimer() {
	show(stallTheFight(compile(enrageTimer())))
	// Output:
	// 1m0s dragon takes off
	// 3m1s dragon roars
}

var attackers = claim.NewTokens("attackers")

func attackTokens() Behaviour {
	bite := bt.Sequence(act("bites"), bt.Wait[*Monster](3*time.Second))
	circle := bt.Sequence(act("circles"), bt.Wait[*Monster](time.Minute))

	wolf := bt.Forever(claim.Token(attackers, bite).Meanwhile(circle).Yield())
	return bt.Interrupt(wolf, bt.Wait[*Monster](10*time.Second)).On("stunned")
}

func stunAnAttacker(def *brain.Definition[*Monster]) []string {
	s := newScene(def, "Ash", "Birch", "Cedar")
	board, err := brain.NewBoard(attackers.Is(2))
	orExit(err)
	for _, mind := range s.minds {
		orExit(mind.Share(board))
	}
	s.play(1)
	s.send("stunned")
	s.play(1)
	return s.journal
}

func Example_attackTokens() {
	show(stunAnAttacker(compile(attackTokens())))
	// Output:
	// 1s Ash bites
	// 1s Birch bites
	// 1s Cedar circles
	// 2s Cedar bites
}

func animationEvents() Behaviour {
	swing := bt.KeepEvents(bt.Sequence(
		act("plays the clip"),
		bt.WaitForEvent[*Monster]("anim.hit"), act("deals damage"),
		bt.WaitForEvent[*Monster]("anim.end"),
	), "anim")
	return bt.Forever(bt.Timeout(5*time.Second, swing))
}

// Both events come in one frame, as after a hitch. The second clip sends none.
func animate(def *brain.Definition[*Monster]) []string {
	s := newScene(def, "ogre")
	s.play(1)
	s.send("anim.hit", "anim.end")
	s.play(8)
	return s.journal
}

func Example_animationEvents() {
	show(animate(compile(animationEvents())))
	// Output:
	// 1s ogre plays the clip
	// 2s ogre deals damage
	// 3s ogre plays the clip
	// 8s ogre plays the clip
}

// Pool hands out the brains of dead monsters again.
type Pool struct {
	Def  *brain.Definition[*Monster]
	free []*brain.Brain[*Monster]
}

func (p *Pool) Spawn(m *Monster, seed uint64) (*brain.Brain[*Monster], error) {
	last := len(p.free) - 1
	if last < 0 {
		return p.Def.New(seed), nil
	}
	mind := p.free[last]
	p.free = p.free[:last]
	return mind, mind.Reset(m, seed)
}

func (p *Pool) Despawn(m *Monster, mind *brain.Brain[*Monster]) error {
	p.free = append(p.free, mind)
	return mind.Stop(m)
}

// The second imp has the first one's brain, and neither its clock nor its memory.
func Example_pooling() {
	life := bt.Sequence(bt.Once(act("shrieks")), bt.Finally(bt.Wait[*Monster](time.Minute), say("drops its torch")))
	pool := Pool{Def: compile(life)}
	var journal []string
	for seed, name := range []string{"Pip", "Nip"} {
		imp := &Monster{Name: name, journal: &journal}
		mind, err := pool.Spawn(imp, uint64(seed))
		orExit(err)
		_, err = mind.Update(imp, time.Second)
		orExit(err)
		orExit(pool.Despawn(imp, mind))
	}
	show(journal)
	// Output:
	// 1s Pip shrieks
	// 1s Pip drops its torch
	// 1s Nip shrieks
	// 1s Nip drops its torch
}

func strike(c *Context) { say("strikes the " + victim.Get(c))(c) }

var victim = brain.NewKey[string]("victim")

func threatTable() Behaviour {
	enemies := utility.NewTargets(victim, (*Monster).Enemies)
	threat := utility.ConsiderTarget("threat", (*Monster).Threat).Range(0, 100_000)

	melee := enemies.Option("melee", brain.Do("strike", strike), threat)
	return utility.Reasoner(melee).RelativeMargin(0.1).MarginLasts()
}

func pullAggro(def *brain.Definition[*Monster]) []string {
	s := newScene(def, "boss")
	s.monsters[0].threats["tank"] = 1000
	for _, threat := range []float64{900, 1090, 1110} {
		s.monsters[0].threats["rogue"] = threat
		s.play(1)
	}
	return s.journal
}

func Example_threatTable() {
	show(pullAggro(compile(threatTable())))
	// Output:
	// 1s boss strikes the tank
	// 2s boss strikes the tank
	// 3s boss strikes the rogue
}
