package inspect_test

import (
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/inspect"
)

// Want is an option of a Greedy.
type Want[A any] struct {
	Name  string
	Score func(A) float64
	Child brain.Behaviour[A]
}

func (w Want[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	child := b.Add(w.Child)
	return brain.Node[A]{
		Kind: "want", Name: w.Name, Role: brain.RoleOption,
		Update:  func(c *brain.Context[A]) brain.Status { return c.Run(child) },
		Refuses: func(c *brain.Context[A]) bool { return c.Refuses(child) },
	}
}

// Greedy gives each run to the want that scores most as it starts.
type Greedy[A any] []Want[A]

func (g Greedy[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	var options []brain.Child
	for _, w := range g {
		options = append(options, b.Add(w))
	}
	buffer := brain.Scratch[[]float64](b, "scores")
	choose := func(c *brain.Context[A]) brain.Child {
		scores := (*buffer.Get(c))[:0]
		for _, w := range g {
			scores = append(scores, w.Score(c.Agent))
		}
		*buffer.Get(c) = scores

		best := options[slices.Index(scores, slices.Max(scores))]
		for i, option := range options {
			c.Report(option, brain.Record{Kind: brain.Scored, Value: scores[i]})
			if option != best {
				c.Report(option, brain.Record{Kind: brain.Declined, Other: int(best), Outscored: true, Text: "another scores more"})
			}
		}
		c.Report(best, brain.Record{Kind: brain.Chosen, Text: "it scores most"})
		return best
	}
	return brain.Node[A]{Kind: "greedy", Update: func(c *brain.Context[A]) brain.Status {
		if current := c.Current(); current != 0 {
			return c.Run(current)
		}
		return c.Run(choose(c))
	}}
}

// Routine is a planner whose plan is always the same.
type Routine[A any] []string

func (r Routine[A]) Build(b *brain.Builder[A]) brain.Node[A] {
	var steps []brain.Step
	for _, name := range r {
		steps = append(steps, brain.Step{Node: b.Add(brain.Named(name, bt.Wait[A](time.Second))), Name: name})
	}
	done := brain.Reserve[int](b, "done")
	return brain.Node[A]{Kind: "routine", Update: func(c *brain.Context[A]) brain.Status {
		if c.Observed() {
			c.Report(0, brain.NewPlan(0, *done.Get(c), steps...).Record())
		}
		if c.Run(steps[*done.Get(c)].Node) == brain.Success {
			*done.Get(c)++
		}
		if *done.Get(c) == len(steps) {
			return brain.Success
		}
		return brain.Running
	}}
}

// A game's own chooser and planner are explained as the library's are.
func Example_ownNodes() {
	def, err := brain.Compile(Greedy[float64]{
		{"rest", func(float64) float64 { return 0.5 }, bt.Wait[float64](time.Minute)},
		{"eat", func(hunger float64) float64 { return hunger }, Routine[float64]{"fetch", "cook", "chew"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	mind, rec := def.New(1), inspect.NewRecorder(10)
	mind.Observe(rec)
	for range 3 {
		if _, err := mind.Update(0.8, time.Second); err != nil {
			log.Fatal(err)
		}
	}
	moment, err := rec.Recording().At(3)
	if err != nil {
		log.Fatal(err)
	}
	routine, err := inspect.Find(moment.Outline, "routine")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(moment.Why(routine))
	// Output:
	// the routine is running
	//   "eat" was chosen: it scores most (frame 1, at 1s)
	//   "eat" scored 0.8 (frame 1, at 1s)
	//   the routine notes: plan: fetch, [cook], chew
}
