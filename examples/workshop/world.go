package main

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/wits/wits/brain"
)

const (
	speed   = 20 // metres a second
	benches = 10 // one place in so many has a bench
)

// A Place is the id of a stall. No two have the same, even after one has closed.
type Place int

// nowhere is where a worker is on the road.
const nowhere Place = 0

func (p Place) String() string { return "stall " + strconv.Itoa(int(p)) }

// A Part is something that a lantern needs.
type Part string

var parts = []Part{"glass", "wick", "oil", "tin", "wire", "flint"}

type point struct{ x, y float64 }

func (p point) distance(q point) float64 {
	dx, dy := q.x-p.x, q.y-p.y
	return math.Sqrt(float64(dx*dx) + float64(dy*dy))
}

// A Market is stalls that open and close. Each part is sold at one of them.
type Market struct {
	rand    brain.Rand
	open    []Place
	sites   map[Place]point
	sources map[Part]Place
	opened  Place
}

func newMarket(seed uint64, stalls int) *Market {
	m := &Market{rand: brain.Rand(seed), sites: map[Place]point{}, sources: map[Part]Place{}}
	for range stalls {
		m.openStall()
	}
	m.restock()
	return m
}

func (m *Market) draw(n int) int { return int(m.rand.Uint64() % uint64(n)) }

func (m *Market) openStall() {
	m.opened++
	m.open, m.sites[m.opened] = append(m.open, m.opened), point{float64(m.draw(100)), float64(m.draw(100))}
}

// turnOver closes one stall and opens another.
func (m *Market) turnOver() {
	i := m.draw(len(m.open))
	delete(m.sites, m.open[i])
	m.open = slices.Delete(m.open, i, i+1)
	m.openStall()
	m.restock()
}

// restock finds a stall for each part that has none.
func (m *Market) restock() {
	for _, part := range parts {
		if _, open := m.sites[m.sources[part]]; !open {
			m.sources[part] = m.open[m.draw(len(m.open))]
		}
	}
}

// A Worker makes lanterns.
type Worker struct {
	market  *Market
	point   point
	at      Place
	bag     []Part
	crafted int
}

// Places lists the stalls that are open.
func (w *Worker) Places() []Place { return w.market.open }

// Parts lists what a lantern needs.
func (w *Worker) Parts() []Part { return parts }

// At returns the stall that the worker stands at, which may have closed.
func (w *Worker) At() Place { return w.at }

// Source returns the stall that sells a part.
func (w *Worker) Source(part Part) Place { return w.market.sources[part] }

// Has reports whether a part is in the bag.
func (w *Worker) Has(part Part) bool { return slices.Contains(w.bag, part) }

// HasBench reports whether a lantern can be made at a stall.
func (w *Worker) HasBench(p Place) bool { return p%benches == 0 }

// Distance is in seconds, and one more for stopping. From anywhere but an open stall, it counts from the worker.
func (w *Worker) Distance(from, to Place) float64 {
	start, open := w.market.sites[from]
	if !open {
		start = w.point
	}
	return 1 + start.distance(w.market.sites[to])/speed
}

// WalkTo takes a step towards a stall, and reports whether the worker is there.
func (w *Worker) WalkTo(p Place, dt time.Duration) bool {
	goal, step := w.market.sites[p], speed*dt.Seconds()
	if left := w.point.distance(goal); left > step {
		w.at = nowhere
		w.point = point{w.point.x + (goal.x-w.point.x)*step/left, w.point.y + (goal.y-w.point.y)*step/left}
		return false
	}
	w.at, w.point = p, goal
	return true
}

// Take puts a part in the bag, if it is sold here.
func (w *Worker) Take(part Part) {
	if w.Source(part) == w.at && !w.Has(part) {
		w.bag = append(w.bag, part)
		delete(w.market.sources, part)
		w.market.restock()
	}
}

// Craft makes a lantern, if the worker is at a bench with all the parts.
func (w *Worker) Craft() {
	if w.at != nowhere && w.HasBench(w.at) && len(w.bag) == len(parts) {
		w.bag, w.crafted = w.bag[:0], w.crafted+1
	}
}
