package utility

import (
	"math"
	"unsafe"
)

// unshared is the cell of an input that has no place in the memo. It is never known.
const unshared = 15

// A memo holds the inputs that several options share, once a decision has read them.
type memo struct {
	known   uint32 // a bit for each cell
	buckets [unshared + 1]uint8
	inputs  [unshared + 1]float64
}

// share gives a cell of the memo to each input that several plain options read
// with one function and one range, for as long as there are cells.
func share[A any](options []*entry[A]) {
	type input struct {
		function  unsafe.Pointer // func values cannot be compared otherwise
		low, span float64
	}
	identify := func(f *factor[A]) input {
		return input{*(*unsafe.Pointer)(unsafe.Pointer(&f.input.agent)), f.low, f.span}
	}
	each := func(visit func(*entry[A], *factor[A])) {
		for _, e := range options {
			for i := 0; e.plain && i < len(e.factors); i++ {
				visit(e, &e.factors[i])
			}
		}
	}
	uses, cells := map[input]int{}, map[input]uint8{}
	each(func(_ *entry[A], f *factor[A]) { uses[identify(f)]++ })
	each(func(e *entry[A], f *factor[A]) {
		id := identify(f)
		cell, ok := cells[id]
		if !ok {
			if cell = unshared; uses[id] > 1 && len(cells) < unshared {
				cell = uint8(len(cells))
				cells[id] = cell
			}
		}
		f.cell = cell
		e.cells |= 1 << cell
	})
}

// skim is the short way through a decision. It passes over the plain options at
// the head of a list, for as long as they are of the rank and score below floor.
// It returns how many those were, and whether inputs now holds all of the next.
func skim[A any](agent A, list []*entry[A], running *entry[A], rank int, floor float64, m *memo, inputs *row) (int, bool) {
options:
	for n, e := range list {
		ceiling, factors := e.ceiling, e.factors
		if !e.plain || e.rank != rank || e == running || ceiling < floor {
			return n, false
		}
		if e.cells&^m.known == 0 {
			// With no call left to save, one test costs less than one for each factor.
			for i := range factors {
				f := &factors[i]
				ceiling *= float64(f.ceilings[m.buckets[f.cell&unshared]%buckets])
			}
			if ceiling < floor {
				continue
			}
			for i := range factors {
				inputs[i%maxConsiderations] = m.inputs[factors[i].cell&unshared]
			}
			return n, true
		}
		for i := range factors {
			f := &factors[i]
			var input float64
			var bucket uint8
			if cell := f.cell & unshared; m.known&(1<<cell) != 0 {
				input, bucket = m.inputs[cell], m.buckets[cell]
			} else {
				if input = f.input.agent(agent); math.IsNaN(input) {
					return n, false
				}
				if bucket = f.bucket(input); f.cell < unshared {
					m.inputs[f.cell], m.buckets[f.cell] = input, bucket
					m.known |= 1 << f.cell
				}
			}
			inputs[i%maxConsiderations] = input
			if ceiling *= float64(f.ceilings[bucket%buckets]); ceiling < floor {
				continue options
			}
		}
		return n, true
	}
	return len(list), false
}
