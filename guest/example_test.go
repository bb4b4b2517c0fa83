package guest_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/guest"
)

type Villager struct{ Name string }

func say(what string) brain.Behaviour[*Villager] {
	return brain.Do(what, func(c *brain.Context[*Villager]) { fmt.Println(c.Agent.Name, what) })
}

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	var uses guest.Library[*Villager]
	using := brain.NewKey[string]("using")

	def, err := brain.Compile(bt.Selector(guest.Run(&uses, using), say("wanders")), using)
	orExit(err)
	mind := def.New(1)

	frame := func() {
		_, err := mind.Update(&Villager{"Ada"}, time.Second)
		orExit(err)
	}
	frame()

	orExit(uses.Add("anvil", bt.Sequence(say("hammers"), bt.Wait[*Villager](time.Second), say("quenches"))))
	using.Set(mind, "anvil")

	frame()
	frame()
	// Output:
	// Ada wanders
	// Ada hammers
	// Ada quenches
}

func ExampleRun_parameters() {
	var uses guest.Library[*Villager]
	using, tool := brain.NewKey[string]("using"), brain.NewKey[string]("tool")
	blows, strength := brain.NewKey[int]("blows"), brain.NewKey[int]("strength")
	hammer := brain.Do("hammer", func(c *brain.Context[*Villager]) { fmt.Println(blows.Get(c), "blows") })

	orExit(uses.Add("anvil", hammer, blows.Is(3)))
	def, err := brain.Compile(bt.Sequence(
		guest.Run(&uses, using),
		bt.Subtree("work hard", guest.Run(&uses, tool), blows.From(strength)),
	), using.Is("anvil"), tool.Is("anvil"), strength.Is(9))

	orExit(err)
	_, err = def.New(1).Update(new(Villager), time.Second)
	orExit(err)
	// Output:
	// 3 blows
	// 9 blows
}
