package utility

import (
	"math"

	"github.com/wits/wits/internal/run"
)

// uncached is the cell of an input that has no place in the cache. It is never known.
const uncached = 15

// An inputCache holds the inputs that several options share, once a decision has
// read them. Each has a cell, numbered from 0.
type inputCache struct {
	known   uint32 // a bit for each cell
	buckets [uncached + 1]uint8
	inputs  [uncached + 1]float64
}

// assignCells gives a cell of the cache to each input that several plain options
// read with one function and one range, for as long as there are cells.
func assignCells(options []*entry) {
	type input struct {
		function  run.Func
		low, span float64
	}
	identify := func(f *factor) input { return input{f.direct.Identity, f.Low, f.Span} }
	each := func(visit func(*factor)) {
		// Options with conditions or cooldowns come last: only the others can be in a pruneGroup.
		for _, gated := range [...]bool{false, true} {
			for _, e := range options {
				for i := 0; e.plain && e.gated == gated && i < len(e.factors); i++ {
					visit(&e.factors[i])
				}
			}
		}
	}
	uses, cells := map[input]int{}, map[input]uint8{}
	each(func(f *factor) { uses[identify(f)]++ })
	each(func(f *factor) {
		id := identify(f)
		cell, ok := cells[id]
		if !ok {
			if cell = uncached; uses[id] > 1 && len(cells) < uncached {
				cell = uint8(len(cells))
				cells[id] = cell
			}
		}
		f.cell = cell
	})
}

// A summary is what it takes to prune an option. Entries and their factors are
// large and scattered, so that thousands of them outgrow the processor's caches;
// summaries and their bounds are small, and lie in the order of reading.
type summary struct {
	entry   *entry
	ceiling float64
	rank    int
	cells   uint32 // a bit for the cell of each factor
	plain   bool
	gated   bool
	bounds  []factorBounds // one for each factor, if the option is plain
}

// factorBounds are a factor's cell in the inputCache, and the most that it can
// multiply a score by for an input in each bucket of its range.
type factorBounds struct {
	cell     uint8
	ceilings [buckets]float32
}

func (g *factorBounds) ceiling(bucket uint8) float64 {
	return float64(g.ceilings[bucket%buckets])
}

func summaries(options []*entry) []summary {
	count := 0
	for _, e := range options {
		if e.plain {
			count += len(e.factors)
		}
	}
	list, bounds := make([]summary, len(options)), make([]factorBounds, count)
	for n, e := range options {
		d := &list[n]
		if *d = (summary{entry: e, ceiling: e.ceiling, rank: e.rank, plain: e.plain, gated: e.gated}); !e.plain {
			continue
		}
		d.bounds, bounds = bounds[:len(e.factors)], bounds[len(e.factors):]
		for i := range e.factors {
			f := &e.factors[i]
			d.bounds[i] = factorBounds{f.cell, f.Ceilings}
			d.cells |= 1 << f.cell
		}
	}
	return list
}

// prune passes over the plain options at the head of a list, for as long as they
// are of the rank and cannot reach floor. It returns how many those were, and whether
// inputs now holds all those of the next, which a condition may still keep out.
func prune(s *run.State, list []summary, b *constraints, rank int, floor float64, m *inputCache, inputs *row) (int, bool) {
options:
	for n := range list {
		d := &list[n]
		ceiling, bounds := d.ceiling, d.bounds
		if !d.plain || d.rank != rank || d.entry == b.running || ceiling < floor {
			return n, false
		}
		if d.cells&^m.known == 0 {
			// With no call left to save, one test costs less than one for each factor.
			for i := range bounds {
				g := &bounds[i]
				ceiling *= g.ceiling(m.buckets[g.cell&uncached])
			}
			if ceiling < floor {
				continue
			}
			for i := range bounds {
				inputs[i%maxConsiderations] = m.inputs[bounds[i].cell&uncached]
			}
			return n, true
		}
		if d.gated && b.bars(s, d.entry) {
			continue
		}
		factors := d.entry.factors
		for i := range factors {
			f := &factors[i]
			var input float64
			var bucket uint8
			if cell := f.cell & uncached; m.known&(1<<cell) != 0 {
				input, bucket = m.inputs[cell], m.buckets[cell]
			} else {
				if input = f.direct.Read(s); math.IsNaN(input) {
					return n, false
				}
				if bucket = f.Bucket(input); f.cell < uncached {
					m.inputs[f.cell], m.buckets[f.cell] = input, bucket
					m.known |= 1 << f.cell
				}
			}
			inputs[i%maxConsiderations] = input
			if ceiling *= float64(f.Ceilings[bucket%buckets]); ceiling < floor {
				continue options
			}
		}
		return n, true
	}
	return len(list), false
}
