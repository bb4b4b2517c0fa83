package bt_test

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
)

type Boss struct {
	Haste  int
	Seeing bool
}

func (b *Boss) WindUp() time.Duration { return 2 * time.Second / time.Duration(b.Haste) }
func (b *Boss) Sees() bool            { return b.Seeing }

func announce(what string) func(*brain.Context[*Boss]) {
	return func(c *brain.Context[*Boss]) { fmt.Println(c.Now(), what) }
}

// fightFor plays a behaviour in frames of a second, and sends each second's events before its frame.
func fightFor(seconds int, root brain.Behaviour[*Boss], events map[int][]string) {
	def, err := brain.Compile(root)
	if err != nil {
		panic(err)
	}
	mind, boss := def.New(1), &Boss{Haste: 2}
	for second := range seconds {
		for _, event := range events[second] {
			if err := mind.Send(boss, event); err != nil {
				panic(err)
			}
		}
		if _, err := mind.Update(boss, time.Duration(min(second, 1))*time.Second); err != nil {
			panic(err)
		}
	}
}

func ExampleWaitFrom() {
	strike := brain.Do("strike", announce("strikes"))
	attack := bt.Sequence(
		bt.WaitFrom(brain.Measure("wind-up", (*Boss).WindUp)),
		bt.RepeatFrom(brain.Between[*Boss](2, 4), strike),
	)
	fightFor(3, attack, nil)
	// Output:
	// 1s strikes
	// 2s strikes
}

func ExampleRepeatEvery() {
	burn := brain.Do("burn", announce("burns"))
	aura := bt.RepeatEvery(2*time.Second, burn)
	fightFor(5, aura, nil)
	// Output:
	// 0s burns
	// 2s burns
	// 4s burns
}

func Example_heldFor() {
	chase, search := fsm.NewState[*Boss]("chase", nil), fsm.NewState[*Boss]("search", nil).OnEnter(announce("searches"))
	home := fsm.NewState[*Boss]("home", nil).OnEnter(announce("goes home"))
	sees := brain.If("sees player", (*Boss).Sees)
	chase.When(brain.HeldFor(2*time.Second, brain.Not(sees))).GoTo(search)
	search.When(brain.Not(sees)).If(brain.TimeIn[*Boss]("search").AtLeast(5 * time.Second)).GoTo(home)
	fightFor(9, fsm.New(chase, search, home), nil)
	// Output:
	// 3s searches
	// 8s goes home
}

func ExampleKeepEvents() {
	march := bt.Sequence(brain.Do("march", announce("marches")), bt.Wait[*Boss](2*time.Second))
	obey := bt.Sequence(bt.WaitForEvent[*Boss]("order"), march)
	soldier := bt.KeepEvents(bt.Forever(obey), "order")
	fightFor(7, soldier, map[int][]string{1: {"order"}, 2: {"order"}})
	// Output:
	// 1s marches
	// 4s marches
}

func Example_sendAfter() {
	armed, safe := fsm.NewState[*Boss]("armed", nil), fsm.NewState[*Boss]("safe", nil)
	armed.OnEnter(func(c *brain.Context[*Boss]) { c.SendAfter(3*time.Second, brain.Event{Name: "boom"}) })
	armed.On("defused").GoTo(safe).Do(func(c *brain.Context[*Boss]) { c.CancelSend("boom") })
	machine := fsm.New(armed, safe)
	machine.Any().On("boom").Do(announce("explodes"))
	fightFor(5, machine, nil)
	fightFor(5, machine, map[int][]string{2: {"defused"}})
	// Output:
	// 3s explodes
}

func ExampleFinally() {
	swing, closeHitbox := bt.Wait[*Boss](time.Minute), announce("closes its hitbox")
	safeSwing := bt.Finally(swing, closeHitbox)
	fightFor(3, bt.Timeout(2*time.Second, safeSwing), nil)
	// Output:
	// 2s closes its hitbox
}
