package utility

import (
	"math"
	"math/bits"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/utility/internal/curve"
	"github.com/wits/wits/utility/internal/penalty"
)

// A pruneGroup is up to penalty.GroupSize options that are searched best first. They are of
// one rank, with no conditions or cooldowns, and all their inputs can be cached.
//
// Going through them in order would score every one that leads for a while. Instead
// each input, once read, lowers the bound on the score of all that use it, and the
// option with the highest bound goes next. Most often only the winner is scored.
type pruneGroup struct {
	options []summary
	cells   uint32                              // a bit for each cell of the inputCache that the options read
	reads   [penalty.GroupSize][]uint8          // the cell of each factor of each option
	readers [uncached + 1]*factor               // some factor that reads each cell
	top     float64                             // the logarithm of the first option's ceiling
	start   penalty.Set                         // before any input is read
	columns [uncached + 1]*[buckets]penalty.Set // what an input adds, by its cell and bucket
}

// pruneGroups divides as many options at the head of a list into groups as it can.
func pruneGroups(list []summary) (all []pruneGroup) {
	fits := func(n int) bool {
		if n >= min(len(list), penalty.GroupSize) {
			return false
		}
		d := &list[n]
		return d.plain && !d.gated && d.rank == list[0].rank && d.cells&(1<<uncached) == 0 && d.ceiling > 0 && finite(d.ceiling)
	}
	for fits(0) && fits(1) {
		n := 2
		for fits(n) {
			n++
		}
		all, list = append(all, newPruneGroup(list[:n])), list[n:]
	}
	return all
}

func newPruneGroup(options []summary) pruneGroup {
	h := pruneGroup{options: options, top: curve.Log(options[0].ceiling), start: penalty.NewSet(len(options))}
	for n := range options {
		d := &options[n]
		h.cells |= d.cells
		h.start.Raise(n, h.top-curve.Log(d.ceiling))
		for i := range d.bounds {
			g := &d.bounds[i]
			if h.reads[n] = append(h.reads[n], g.cell); h.columns[g.cell] == nil {
				h.columns[g.cell], h.readers[g.cell] = new([buckets]penalty.Set), &d.entry.factors[i]
			}
			for bucket, ceiling := range g.ceilings {
				h.columns[g.cell][bucket].Raise(n, -curve.Log(float64(ceiling)))
			}
		}
	}
	return h
}

// mayBeat reports whether an option of the group could take the lead.
func (h *pruneGroup) mayBeat(v *decision) bool {
	d := &h.options[0]
	return d.rank > v.rank || d.rank == v.rank && d.ceiling >= v.best
}

// limit returns the highest penalty with which an option can still take the lead.
func (h *pruneGroup) limit(v *decision) penalty.Penalty {
	const coarse = 1e-300 // beneath this, a product may be rounded up a long way
	if v.rank != h.options[0].rank || v.best < coarse {
		return penalty.Excluded - 1
	}
	return penalty.AtLeast(h.top - penalty.RoughLog(v.best))
}

// searchGroup makes the best of a group's options the leader, if it beats the present
// one. It reports false if it has met an input that is NaN, and so has left some out.
func searchGroup(s *run.State, h *pruneGroup, v *decision, m *inputCache, w *worksheet) bool {
	pending, limit := h.start, h.limit(v)
	for known := m.known & h.cells; known != 0; known &= known - 1 {
		cell := bits.TrailingZeros32(known) & uncached
		pending.Add(&h.columns[cell][m.buckets[cell]%buckets])
	}
	for {
		next := pending.Least()
		if next > limit {
			return true
		}
		n := next.Option()
		d, reads := &h.options[n], h.reads[n]
		switch missing := d.cells &^ m.known; {
		case d.entry == v.running:
			pending.Exclude(n)
		case missing == 0:
			for i, cell := range reads {
				w.inputs[i%maxConsiderations] = m.inputs[cell&uncached]
			}
			w.weight = d.entry.weight.fixed
			if pending.Exclude(n); v.tryLead(d.entry, d.rank, d.entry.total(w, &w.inputs)) {
				limit = h.limit(v)
			}
		default:
			// Which factors have yet to be read is too hard to predict to branch on.
			var unread uint32
			for i, cell := range reads {
				unread |= missing >> (cell & uncached) & 1 << (i & (maxConsiderations - 1))
				missing &^= 1 << (cell & uncached)
			}
			for ; unread != 0 && pending.Of(n) <= limit; unread &= unread - 1 {
				cell := reads[bits.TrailingZeros32(unread)] & uncached
				f := h.readers[cell]
				input := f.direct.Read(s)
				if math.IsNaN(input) {
					return false
				}
				bucket := f.Bucket(input)
				m.inputs[cell], m.buckets[cell], m.known = input, bucket, m.known|1<<cell
				pending.Add(&h.columns[cell][bucket%buckets])
			}
		}
	}
}
