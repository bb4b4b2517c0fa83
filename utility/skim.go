package utility

import (
	"math"
	"unsafe"

	"github.com/wits/wits/internal/run"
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
func share(options []*entry) {
	type input struct {
		function  run.Func
		low, span float64
	}
	identify := func(f *factor) input { return input{f.direct.identity, f.low, f.span} }
	each := func(visit func(*factor)) {
		// Gated options come last, since only the others can use their cells in a heat.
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
			if cell = unshared; uses[id] > 1 && len(cells) < unshared {
				cell = uint8(len(cells))
				cells[id] = cell
			}
		}
		f.cell = cell
	})
}

// A digest is what it takes to pass over an option. Entries and their factors
// are large and scattered, so that thousands of them outgrow the processor's
// caches; digests and their gauges are small, and lie in the order of reading.
type digest struct {
	entry   *entry
	ceiling float64
	rank    int
	cells   uint32 // a bit for the cell of each factor
	plain   bool
	gated   bool
	gauges  []gauge // one for each factor, if the option is plain
}

// A gauge is a factor's cell and ceilings.
type gauge struct {
	cell     uint8
	ceilings [buckets]float32
}

func (g *gauge) ceiling(bucket uint8) float64 {
	return float64(g.ceilings[bucket%buckets])
}

func digests(options []*entry) []digest {
	count := 0
	for _, e := range options {
		if e.plain {
			count += len(e.factors)
		}
	}
	list, gauges := make([]digest, len(options)), make([]gauge, count)
	for n, e := range options {
		d := &list[n]
		if *d = (digest{entry: e, ceiling: e.ceiling, rank: e.rank, plain: e.plain, gated: e.gated}); !e.plain {
			continue
		}
		d.gauges, gauges = gauges[:len(e.factors)], gauges[len(e.factors):]
		for i := range e.factors {
			f := &e.factors[i]
			d.gauges[i] = gauge{f.cell, f.ceilings}
			d.cells |= 1 << f.cell
		}
	}
	return list
}

// skim is the short way through a decision. It passes over the plain options at
// the head of a list, for as long as they are of the rank and score below floor.
// It returns how many those were, and whether inputs now holds all of the next,
// which may yet be barred.
func skim(s *run.State, agent unsafe.Pointer, list []digest, b *ballot, rank int, floor float64, m *memo, inputs *row) (int, bool) {
options:
	for n := range list {
		d := &list[n]
		ceiling, gauges := d.ceiling, d.gauges
		if !d.plain || d.rank != rank || d.entry == b.running || ceiling < floor {
			return n, false
		}
		if d.cells&^m.known == 0 {
			// With no call left to save, one test costs less than one for each factor.
			for i := range gauges {
				g := &gauges[i]
				ceiling *= g.ceiling(m.buckets[g.cell&unshared])
			}
			if ceiling < floor {
				continue
			}
			for i := range gauges {
				inputs[i%maxConsiderations] = m.inputs[gauges[i].cell&unshared]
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
			if cell := f.cell & unshared; m.known&(1<<cell) != 0 {
				input, bucket = m.inputs[cell], m.buckets[cell]
			} else {
				if input = f.direct.read(agent); math.IsNaN(input) {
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
