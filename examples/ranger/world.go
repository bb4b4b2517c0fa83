package main

import (
	"fmt"
	"math"
)

// Vec is a point in space.
type Vec struct{ X, Y, Z float64 }

// DistanceTo returns the length of the straight line to another point.
func (v Vec) DistanceTo(to Vec) float64 {
	x, y, z := to.X-v.X, to.Y-v.Y, to.Z-v.Z
	return math.Sqrt(x*x + y*y + z*z)
}

// Toward returns the point that is a share of the way to another.
func (v Vec) Toward(to Vec, share float64) Vec {
	return Vec{v.X + (to.X-v.X)*share, v.Y + (to.Y-v.Y)*share, v.Z + (to.Z-v.Z)*share}
}

func (v Vec) String() string { return fmt.Sprintf("(%g, %g, %g)", v.X, v.Y, v.Z) }

// Ranger is the agent.
type Ranger struct {
	Position Vec
	Speed    float64 // in units a second
	Diary    []Entry
}

// Entry records that the ranger entered a state.
type Entry struct {
	Frame int64  `json:"frame"`
	State string `json:"state"`
	At    Vec    `json:"-"`
}

// Note adds an entry to the diary.
func (r *Ranger) Note(frame int64, state string) {
	r.Diary = append(r.Diary, Entry{frame, state, r.Position})
}
