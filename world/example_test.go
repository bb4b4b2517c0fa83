package world_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/world"
)

type Orc struct{ X int }

type Camp struct {
	Chief Orc
	Orcs  []Orc `wits:"reuse"`
}

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	def, err := brain.Compile(brain.Do("march", func(c *brain.Context[*Orc]) { c.Agent.X++ }))
	orExit(err)
	camp, chief := Camp{Orcs: make([]Orc, 1)}, def.New(1)
	orcs, err := crowd.New(def, func(h crowd.Handle) *Orc { return &camp.Orcs[h.Index()] }, crowd.Options[*Orc]{})
	orExit(err)
	_, err = orcs.Spawn(2)
	orExit(err)
	squad, err := brain.NewBoard(brain.NewSharedKey[bool]("alarm"))
	orExit(err)
	playFrame := func() {
		_, err := chief.Update(&camp.Chief, time.Second)
		orExit(err)
		orExit(orcs.Update(time.Second))
	}

	w, err := world.New(
		world.State("camp", &camp),
		world.Board("squad", squad),
		world.Brain("chief", chief),
		world.Crowd("orcs", orcs),
	)
	orExit(err)

	var past world.Snapshot
	orExit(w.Snapshot(&past))
	playFrame()
	save, err := w.Save()
	orExit(err)

	orExit(w.Restore(&past)) // as before the frame
	orExit(w.Load(save))     // as after it

	fmt.Println(camp)
	// Output: {{1} [{1}]}
}
