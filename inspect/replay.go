package inspect

import (
	"cmp"
	"io"
	"slices"

	"github.com/wits/wits/brain"
)

// Replay gives an observer every record in order. If a ring has dropped its first
// frames, the records start with a Synced that gives the state after them.
func (r *Recording) Replay(to brain.Observer) {
	if s := r.base; s != nil {
		s.replay(to)
	}
	for _, b := range r.batches {
		b.replay(to)
	}
}

// Write writes the recording as a file for [Read], with the causes that a ring
// kept from frames that it dropped.
func (r *Recording) Write(to io.Writer) error {
	w := NewWriter(to)
	if s := r.base; s != nil {
		// A reader forgets why runs started at a Synced whose frame and time are not those
		// of the last record. So write an empty frame with them first.
		catchUp := func(b *batch) {
			w.Observe(brain.Record{Kind: brain.FrameEnded, Frame: b.frame, Time: b.time, Outline: w.outline})
		}
		for _, b := range s.referencedBatches() {
			if b.entries[0].kind == brain.Synced || b.outline != w.outline {
				catchUp(b)
			}
			b.replay(w)
			w.writeBatch()
		}
		catchUp(&batch{frame: s.frame, time: s.time})
		s.replay(w)
		w.writeBatch()
		w.write(&line{Begin: true})
	}
	for _, b := range r.batches {
		b.replay(w)
	}
	return w.Flush()
}

func (b *batch) replay(to brain.Observer) {
	for i := range b.entries {
		to.Observe(b.record(i))
	}
}

// referencedBatches returns the batches that a state points into, in order.
func (s *state) referencedBatches() []*batch {
	refs := slices.Clone(s.declined)
	for id := range s.nodes {
		for kind := brain.Synced; kind <= brain.Faulted; kind++ {
			if latest := s.nodes[id].latest(kind); latest != nil {
				refs = append(refs, *latest)
			}
		}
	}
	var batches []*batch
	for _, at := range refs {
		if at.known() {
			batches = append(batches, at.batch)
		}
	}
	slices.SortFunc(batches, func(a, b *batch) int { return cmp.Compare(a.serial, b.serial) })
	return slices.Compact(batches)
}

// replay gives the state as a brain would to a new observer.
func (s *state) replay(to brain.Observer) {
	tell := func(r brain.Record) {
		r.Frame, r.Time, r.Outline = s.frame, s.time, s.outline
		to.Observe(r)
	}
	tell(brain.Record{Kind: brain.Synced})
	for id := range s.nodes {
		if s.nodes[id].running {
			tell(brain.Record{Kind: brain.Present, Node: id})
		}
		if s.nodes[id].suspended {
			tell(brain.Record{Kind: brain.Suspended, Node: id})
		}
	}
	for _, at := range slices.Concat(s.variables, s.overrides) {
		if at.known() {
			tell(at.batch.record(at.i))
		}
	}
}
