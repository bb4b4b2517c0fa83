package main

import (
	"errors"
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/crowd"
)

// Distances are in metres.
const (
	sight    = 25
	gunRange = 10
	nearby   = 2 * sight // zombies farther off may think less often
)

// Vec is a place in the town.
type Vec struct{ X, Y float32 }

// Within reports whether two places are at most a distance apart.
func (v Vec) Within(w Vec, distance float32) bool {
	dx, dy := w.X-v.X, w.Y-v.Y
	return dx*dx+dy*dy <= distance*distance
}

// Near returns a random place in a square around v.
func (v Vec) Near(r *brain.Rand, reach float64) Vec {
	return Vec{v.X + float32((2*r.Float64()-1)*reach), v.Y + float32((2*r.Float64()-1)*reach)}
}

// Zombie is an agent.
type Zombie struct {
	At   Vec
	shot bool
}

// Shot reports whether the survivor has hit it.
func (z *Zombie) Shot() bool { return z.shot }

// Step moves towards a place, and reports whether it has got there.
func (z *Zombie) Step(to Vec, speed float32, dt time.Duration) bool {
	dx, dy := to.X-z.At.X, to.Y-z.At.Y
	left, step := float32(math.Sqrt(float64(dx*dx+dy*dy))), speed*float32(dt.Seconds())
	if step >= left {
		z.At = to
		return true
	}
	z.At = Vec{z.At.X + dx*step/left, z.At.Y + dy*step/left}
	return false
}

// World is a town, its horde and one survivor.
type World struct {
	Bites, Kills int

	horde    *crowd.Crowd[*Zombie]
	zombies  []Zombie       // by the index of the handle
	handles  []crowd.Handle // likewise
	board    *brain.Board
	rand     *brain.Rand
	interval int  // of the zombies that are far off
	lurking  bool // they wait for a noise
	frame    int

	// The hooks are made once, since a method value allocates.
	bitten        func()
	fallen, risen func(crowd.Handle)
}

// NewWorld returns a town with so many zombies.
func NewWorld(zombies, workers, interval int, lurk bool) (*World, error) {
	w := &World{zombies: make([]Zombie, zombies), handles: make([]crowd.Handle, zombies), rand: brain.NewRand(1), interval: interval, lurking: lurk}
	w.bitten = func() { w.Bites++ }
	w.fallen = func(crowd.Handle) { w.Kills++ }
	w.risen = func(h crowd.Handle) { // each takes the index of one that fell
		w.zombies[h.Index()], w.handles[h.Index()] = Zombie{At: Vec{}.Near(w.rand, math.Sqrt(float64(zombies)))}, h
	}

	root := w.hunt()
	if lurk {
		root = w.lurk()
	}
	def, err := brain.Compile(root, survivor)
	if err != nil {
		return nil, err
	}
	if w.board, err = brain.NewBoard(survivor); err != nil {
		return nil, err
	}
	w.horde, err = crowd.New(def, func(h crowd.Handle) *Zombie { return &w.zombies[h.Index()] }, crowd.Options[*Zombie]{Workers: workers, Sleep: lurk})
	if err != nil {
		return nil, err
	}
	for range zombies {
		h, err := w.horde.Spawn(w.rand.Uint64())
		if err != nil {
			return nil, err
		}
		w.risen(h)
	}
	return w, w.horde.Share(w.board)
}

// Update runs a frame.
func (w *World) Update(dt time.Duration) (err error) {
	w.frame++
	angle := float64(w.frame) / 300
	at := Vec{float32(20 * math.Sin(angle)), float32(20 - 20*math.Cos(angle))}
	survivor.Set(w.board, at)

	// She looks at a slice of the horde each frame, and so does level of detail.
	const slices = 30
	from, to := len(w.zombies)*(w.frame%slices)/slices, len(w.zombies)*(w.frame%slices+1)/slices
	for i := from; i < to; i++ {
		z, interval := &w.zombies[i], w.interval
		if z.At.Within(at, nearby) {
			interval = 1
			z.shot = z.shot || z.At.Within(at, gunRange) && w.rand.IntN(4) == 0
			if w.lurking {
				err = errors.Join(err, w.horde.Send(w.handles[i], "noise"))
			}
		}
		if w.interval > 1 {
			err = errors.Join(err, w.horde.SetInterval(w.handles[i], interval))
		}
	}
	return errors.Join(err, w.horde.Update(dt))
}
