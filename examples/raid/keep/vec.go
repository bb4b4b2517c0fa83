package keep

import "math"

// Vec is a point or a direction, in tiles.
//
// Every product in this file is wrapped in a conversion. That forbids the
// compiler to fuse it with a sum, which arm64 would round differently.
type Vec struct{ X, Y float64 }

// Plus returns v + w.
func (v Vec) Plus(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Minus returns v - w.
func (v Vec) Minus(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Times returns v scaled by k.
func (v Vec) Times(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }

// Length returns the length. A square root is the same on every platform.
func (v Vec) Length() float64 { return math.Sqrt(float64(v.X*v.X) + float64(v.Y*v.Y)) }

// Distance returns how far it is to w.
func (v Vec) Distance(w Vec) float64 { return w.Minus(v).Length() }

// Toward returns the direction to w with a length of 1, or zero if it is there.
func (v Vec) Toward(w Vec) Vec {
	if length := v.Distance(w); length > 1e-9 {
		return Vec{(w.X - v.X) / length, (w.Y - v.Y) / length}
	}
	return Vec{}
}
