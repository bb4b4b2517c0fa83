package utility

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/wits/wits/utility/internal/curve"
)

// A heat is a run of plain, ungated options of one rank whose inputs all have cells
// in the memo. Going through them in turn would score every one that leads for a while.
// Instead each input, once read, handicaps all that use it, and the option with
// the least handicap goes next. Most often only the winner is scored.
type heat struct {
	options []digest
	cells   uint32
	reads   [heatSize][]uint8                 // the cell of each factor of each option
	readers [unshared + 1]*factor             // some factor that reads each cell
	top     float64                           // the logarithm of the first option's ceiling
	start   handicaps                         // before any input is read
	columns [unshared + 1]*[buckets]handicaps // what an input adds, by its cell and bucket
}

// heats divides as many options at the head of a list into heats as it can.
func heats(list []digest) (all []heat) {
	fits := func(n int) bool {
		if n >= min(len(list), heatSize) {
			return false
		}
		d := &list[n]
		return d.plain && !d.gated && d.rank == list[0].rank && d.cells&(1<<unshared) == 0 && d.ceiling > 0 && finite(d.ceiling)
	}
	for fits(0) && fits(1) {
		n := 2
		for fits(n) {
			n++
		}
		all, list = append(all, newHeat(list[:n])), list[n:]
	}
	return all
}

func newHeat(options []digest) heat {
	h := heat{options: options, top: curve.Log(options[0].ceiling), start: newHandicaps(len(options))}
	for n := range options {
		d := &options[n]
		h.cells |= d.cells
		h.start.raise(n, h.top-curve.Log(d.ceiling))
		for i := range d.gauges {
			g := &d.gauges[i]
			if h.reads[n] = append(h.reads[n], g.cell); h.columns[g.cell] == nil {
				h.columns[g.cell], h.readers[g.cell] = new([buckets]handicaps), &d.entry.factors[i]
			}
			for bucket, ceiling := range g.ceilings {
				h.columns[g.cell][bucket].raise(n, -curve.Log(float64(ceiling)))
			}
		}
	}
	return h
}

// mayBeat reports whether an option of the heat could take the lead.
func (h *heat) mayBeat(v *verdict) bool {
	d := &h.options[0]
	return d.rank > v.rank || d.rank == v.rank && d.ceiling >= v.best
}

// limit returns the highest handicap with which an option can still take the lead.
func (h *heat) limit(v *verdict) handicap {
	const coarse = 1e-300 // beneath this, a product may be rounded up a long way
	if v.rank != h.options[0].rank || v.best < coarse {
		return retired - 1
	}
	return atLeast(h.top - roughLog(v.best))
}

// settle lets a heat's options challenge the leader. It reports false if it
// has met an input that is NaN, and so has left some of them out.
func settle(agent unsafe.Pointer, h *heat, v *verdict, m *memo, w *sheet) bool {
	field, limit := h.start, h.limit(v)
	for known := m.known & h.cells; known != 0; known &= known - 1 {
		cell := bits.TrailingZeros32(known) & unshared
		field.add(&h.columns[cell][m.buckets[cell]%buckets])
	}
	for {
		next := field.least()
		if next > limit {
			return true
		}
		n := next.option()
		d, reads := &h.options[n], h.reads[n]
		switch missing := d.cells &^ m.known; {
		case d.entry == v.running:
			field.retire(n)
		case missing == 0:
			for i, cell := range reads {
				w.inputs[i%maxConsiderations] = m.inputs[cell&unshared]
			}
			w.weight = d.entry.weight.fixed
			if field.retire(n); v.challenge(d.entry, d.rank, d.entry.total(w, &w.inputs)) {
				limit = h.limit(v)
			}
		default:
			// Which factors have yet to be read is too hard to predict to branch on.
			var unread uint32
			for i, cell := range reads {
				unread |= missing >> (cell & unshared) & 1 << (i & (maxConsiderations - 1))
				missing &^= 1 << (cell & unshared)
			}
			for ; unread != 0 && field.of(n) <= limit; unread &= unread - 1 {
				cell := reads[bits.TrailingZeros32(unread)] & unshared
				f := h.readers[cell]
				input := f.direct.read(agent)
				if math.IsNaN(input) {
					return false
				}
				bucket := f.bucket(input)
				m.inputs[cell], m.buckets[cell], m.known = input, bucket, m.known|1<<cell
				field.add(&h.columns[cell][bucket%buckets])
			}
		}
	}
}
