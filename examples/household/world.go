package main

import (
	"math"
	"time"
)

// A Motive is something that a resident needs. Its level runs from 100, met, to
// 0, collapsed.
type Motive int

// The motives.
const (
	Hunger Motive = iota
	Sleep
	Company
	Hygiene
	motives
)

func (m Motive) String() string { return [...]string{"hunger", "sleep", "company", "hygiene"}[m] }

// Levels has a number for each motive.
type Levels [motives]float64

// decay is what each motive loses in an hour.
var decay = Levels{Hunger: 7, Sleep: 4, Company: 4, Hygiene: 3.5}

// An Object offers to raise some motives, by so much an hour, for one user.
type Object struct {
	Name   string
	Place  float64 // in metres along the hall
	Offers Levels
	user   *Resident
}

// A House has objects, and the residents who share them.
type House struct {
	Objects   []Object
	Residents []*Resident
	offering  [motives][]int // the objects that offer each motive
}

// A Resident is an agent.
type Resident struct {
	Name  string
	Cares Levels // how much each motive weighs
	Level Levels
	Place float64
	Using *Object
	house *House
}

func newHouse() *House {
	h := &House{
		Objects: []Object{
			{Name: "cooker", Place: 0, Offers: Levels{Hunger: 100}},
			{Name: "fridge", Place: 2, Offers: Levels{Hunger: 60}},
			{Name: "sofa", Place: 8, Offers: Levels{Sleep: 8}},
			{Name: "telephone", Place: 10, Offers: Levels{Company: 50}},
			{Name: "garden gate", Place: 30, Offers: Levels{Company: 90}},
			{Name: "shower", Place: 15, Offers: Levels{Hygiene: 150}},
			{Name: "basin", Place: 16, Offers: Levels{Hygiene: 60}},
			{Name: "big bed", Place: 20, Offers: Levels{Sleep: 15}},
			{Name: "small bed", Place: 24, Offers: Levels{Sleep: 13}},
		},
		Residents: []*Resident{
			{Name: "glutton", Cares: Levels{3, 1, 1, 0.7}},
			{Name: "gossip", Cares: Levels{1, 1, 3, 1}},
			{Name: "dandy", Cares: Levels{1, 1, 0.7, 3}},
		},
	}
	for i, o := range h.Objects {
		for m, rate := range o.Offers {
			if rate > 0 {
				h.offering[m] = append(h.offering[m], i)
			}
		}
	}
	for _, r := range h.Residents {
		r.house, r.Level = h, Levels{60, 90, 70, 50}
	}
	return h
}

// Live lets time pass: motives decay, and the object in use meets some.
func (r *Resident) Live(dt time.Duration) {
	for m := range r.Level {
		rate := -decay[m]
		if r.Using != nil {
			rate += r.Using.Offers[m]
		}
		r.Level[m] = min(100, max(0, r.Level[m]+float64(rate*dt.Hours())))
	}
}

// DistanceTo returns how far away an object is.
func (r *Resident) DistanceTo(o int) float64 { return math.Abs(r.house.Objects[o].Place - r.Place) }

// WalkTo ambles towards an object, and reports whether the resident is there.
func (r *Resident) WalkTo(o int, dt time.Duration) bool {
	step, to := float64(8*dt.Minutes()), r.house.Objects[o].Place
	r.Place = min(r.Place+step, max(r.Place-step, to))
	return r.Place == to
}

// CanUse reports whether nobody else is using an object.
func (r *Resident) CanUse(o int) bool {
	user := r.house.Objects[o].user
	return user == nil || user == r
}

// Occupy starts to use an object, if it is free.
func (r *Resident) Occupy(o int) {
	if r.CanUse(o) {
		r.Using = &r.house.Objects[o]
		r.Using.user = r
	}
}

// Leave frees the object in use, if there is one.
func (r *Resident) Leave() {
	if r.Using != nil {
		r.Using.user, r.Using = nil, nil
	}
}
