package brain_test

import (
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
)

type Ranger struct{ X float64 }

// Walk moves a ranger along a path.
type Walk struct {
	To, Speed float64
	travelled float64
}

func (w *Walk) Update(c *brain.Context[*Ranger]) brain.Status {
	step := min(w.Speed*c.Delta().Seconds(), w.To-c.Agent.X)
	c.Agent.X += step
	w.travelled += step
	if c.Agent.X < w.To {
		return brain.Running
	}
	return brain.Success
}

func (w *Walk) End(_ *brain.Context[*Ranger], how brain.Status) {
	fmt.Println(how, "after", w.travelled, "metres")
}

func Example() {
	def, err := brain.Compile(brain.Task("walk", &Walk{To: 5, Speed: 2}))
	if err != nil {
		log.Fatal(err)
	}
	ranger, mind := new(Ranger), def.New(1)
	for status := brain.Running; status == brain.Running; {
		if status, err = mind.Update(ranger, time.Second); err != nil {
			log.Fatal(err)
		}
		fmt.Println("at", ranger.X)
	}
	// Output:
	// at 2
	// at 4
	// success after 5 metres
	// at 5
}

func ExampleKey() {
	arrows := brain.NewKey[int]("arrows")
	shoot := brain.Do("shoot", func(c *brain.Context[*Ranger]) { arrows.Set(c, arrows.Get(c)-1) })
	def, err := brain.Compile(shoot, arrows.Is(12))
	if err != nil {
		log.Fatal(err)
	}
	mind := def.New(1)
	if _, err := mind.Update(new(Ranger), time.Second); err != nil {
		log.Fatal(err)
	}
	fmt.Println(arrows.Get(mind))
	// Output: 11
}

// Patience is a host that gives up on its child after so many frames.
type Patience[A any] struct {
	Frames int
	Child  brain.Behaviour[A]
}

func (p Patience[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	child, frames := b.Add(p.Child), brain.Reserve[int](b, "frames")
	return brain.Node[A]{Kind: "patience", Update: func(c *brain.Context[A]) brain.Status {
		if *frames.Get(c)++; *frames.Get(c) > p.Frames && c.TryAbort(child) {
			return brain.Failure
		}
		return c.Run(child)
	}}
}

func ExampleBuilder() {
	def, err := brain.Compile(Patience[*Ranger]{2, brain.Task("walk", &Walk{To: 100, Speed: 2})})
	if err != nil {
		log.Fatal(err)
	}
	ranger, mind := new(Ranger), def.New(1)
	for range 3 {
		fmt.Println(mind.Update(ranger, time.Second))
	}
	// Output:
	// running <nil>
	// running <nil>
	// aborted after 4 metres
	// failure <nil>
}
