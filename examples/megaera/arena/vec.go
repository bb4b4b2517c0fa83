package arena

import "math"

// Vec is a point or a direction.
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

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// Length returns the length. A square root is the same on every platform.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Left returns v turned by a right angle.
func (v Vec) Left() Vec { return Vec{-v.Y, v.X} }

// Unit returns v with a length of 1, or zero if v has no direction.
func (v Vec) Unit() Vec {
	if length := v.Length(); length > 1e-9 {
		return Vec{v.X / length, v.Y / length}
	}
	return Vec{}
}
