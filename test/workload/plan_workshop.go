package workload

import (
	"fmt"
	"math"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/goap"
)

// A Workshop is places on a plane, and items that each lie at one. A worker starts at
// the first place, picks up every item, and crafts at the bench.
type Workshop struct {
	Places, Items []int // the numbers from zero
	X, Y          []float64
	Lies          []int // by item
	Bench         int
}

// NewWorkshop scatters places and items, the same way each time.
func NewWorkshop(places, items int) *Workshop {
	w, rand := &Workshop{Bench: places - 1}, brain.Rand(1)
	for i := range places {
		w.Places = append(w.Places, i)
		w.X, w.Y = append(w.X, float64(rand.Uint64()%100)), append(w.Y, float64(rand.Uint64()%100))
	}
	for i := range items {
		w.Items, w.Lies = append(w.Items, i), append(w.Lies, int(rand.Uint64()%uint64(places)))
	}
	return w
}

// Distance is the straight line between two places.
func (w *Workshop) Distance(from, to int) float64 {
	dx, dy := w.X[from]-w.X[to], w.Y[from]-w.Y[to]
	return math.Sqrt(dx*dx + dy*dy)
}

// Lifted describes any workshop with three actions over targets.
func Lifted() (*goap.Domain[*Workshop], *goap.Goal[*Workshop]) {
	d := goap.NewDomain[*Workshop]()
	place := goap.NewTargets(d, "places", brain.NewKey[int]("place"), func(w *Workshop) []int { return w.Places })
	item := goap.NewTargets(d, "items", brain.NewKey[int]("item"), func(w *Workshop) []int { return w.Items })
	at := place.Holder("at").Sense(func(*Workshop) int { return 0 })
	bench := place.Holder("bench").Sense(func(w *Workshop) int { return w.Bench })
	lies := goap.NewRelation("lies", item, place).Sense(func(w *Workshop, item int) int { return w.Lies[item] })
	has, crafted := item.Bool("has"), d.Bool("crafted")

	place.Action("go").Gives(at.Set(place)).CostBy(goap.CostBetween(at, place, (*Workshop).Distance))
	item.Action("pick up").Needs(at.Is(lies), has.False()).Gives(has.Set())
	d.Action("craft").Needs(at.Is(bench), has.True().ForAll()).Gives(crafted.Set())
	return d, d.Goal("make", crafted.True())
}

// Grounded describes one workshop with no targets: an action for each pair of places.
func (w *Workshop) Grounded() (*goap.Domain[*Workshop], *goap.Goal[*Workshop]) {
	names := make([]string, len(w.Places))
	for i := range names {
		names[i] = fmt.Sprint(i)
	}
	d := goap.NewDomain[*Workshop]()
	at, crafted := d.Enum("at", names...), d.Bool("crafted")
	for from := range names {
		for to := range names {
			if from != to {
				d.Action(fmt.Sprint("go ", from, to)).Needs(at.Is(names[from])).Gives(at.Set(names[to])).Cost(w.Distance(from, to))
			}
		}
	}
	craft := d.Action("craft").Needs(at.Is(names[w.Bench])).Gives(crafted.Set())
	for item, place := range w.Lies {
		has := d.Bool(fmt.Sprint("has ", item))
		d.Action(fmt.Sprint("pick up ", item)).Needs(at.Is(names[place]), has.False()).Gives(has.Set())
		craft.Needs(has.True())
	}
	return d, d.Goal("make", crafted.True())
}

// Cheapest returns the cost of the best plan, by trying the items in every order.
func (w *Workshop) Cheapest() float64 {
	var from func(at int, held uint) float64
	from = func(at int, held uint) float64 {
		if held == 1<<len(w.Lies)-1 {
			return w.Distance(at, w.Bench) + 1
		}
		best := math.Inf(1)
		for item, place := range w.Lies {
			if held>>item&1 == 0 {
				best = min(best, w.Distance(at, place)+1+from(place, held|1<<item))
			}
		}
		return best
	}
	return from(0, 0)
}
