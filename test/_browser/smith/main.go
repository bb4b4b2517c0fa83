// Command smith is a game whose one agent runs guests. It prints the address of its debugger,
// and then takes each line of its input for the name of the next guest.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/guest"
)

const dt = time.Second / 60

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func endless(name string) brain.Behaviour[int] {
	return brain.Action(name, func(*brain.Context[int]) brain.Status { return brain.Running })
}

func main() {
	var uses guest.Library[int]
	heat, hammer := fsm.NewState("heat", endless("pump")), fsm.NewState("hammer", endless("strike"))
	heat.After(dt).GoTo(hammer)
	must(0, uses.Add("anvil", fsm.New(heat, hammer)))
	must(0, uses.Add("bed", bt.Sequence(bt.Wait[int](dt), endless("snore"))))

	using := brain.NewKey[string]("using")
	mind := must(brain.Compile(bt.ReactiveSelector(guest.Run(&uses, using), endless("wander")), using)).New(1)
	dbg := debugger.New(debugger.Options{})
	debugger.Attach(dbg, "smith", func() (*brain.Brain[int], int) { return mind, 0 }).Watch()
	fmt.Println(must(debugger.Listen("", debugger.Guard(dbg))).URL)

	names := make(chan string)
	go func() {
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			names <- in.Text()
		}
		os.Exit(0)
	}()
	for ticks := time.Tick(dt); ; {
		select {
		case name := <-names:
			using.Set(mind, name)
			fmt.Println(0)
		case <-ticks:
			if dbg.Proceed() {
				must(mind.Update(0, dt))
			}
		}
	}
}
