// Command patrol is a game that profiles a crowd of guards, whose searching is slow. It prints
// the address of its debugger.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/debugger"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/profile"
)

const dt = time.Second / 60

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func spin(d time.Duration) {
	for began := time.Now(); time.Since(began) < d; {
	}
}

func work(name string, d time.Duration) brain.Behaviour[int] {
	return brain.Action(name, func(*brain.Context[int]) brain.Status { spin(d); return brain.Running })
}

func main() {
	sees := brain.If("sees player", func(int) bool { spin(8 * time.Microsecond); return false })
	patrol := fsm.NewState("patrol", bt.ReactiveSelector(bt.Guard(sees, work("shout", 0)), work("walk", 2*time.Microsecond)))
	hunt := fsm.NewState("hunt", bt.Parallel(work("search", 40*time.Microsecond), work("mutter", 0)))
	patrol.After(150 * time.Millisecond).GoTo(hunt)
	hunt.After(150 * time.Millisecond).GoTo(patrol)
	def := must(brain.Compile(fsm.New(patrol, hunt)))
	guards := must(crowd.New(def, crowd.Handle.Index, crowd.Options[int]{}))
	first := must(guards.Spawn(0))
	for seed := range uint64(19) {
		must(guards.Spawn(seed))
	}

	p, dbg := must(profile.New(profile.Options{Every: 1})), debugger.New(debugger.Options{})
	guard := debugger.Attach(dbg, "guard", func() (*brain.Brain[int], int) { return must(guards.Brain(first)), 0 })
	guard.Heat(p)
	unprofiled := def.New(0)
	debugger.Attach(dbg, "recruit", func() (*brain.Brain[int], int) { return unprofiled, 0 })
	fmt.Println(must(debugger.Listen("", dbg)).URL)
	for range time.Tick(dt) {
		if dbg.Proceed() {
			must(0, profile.Update(p, guards, dt))
			must(unprofiled.Update(0, dt))
		}
	}
}
