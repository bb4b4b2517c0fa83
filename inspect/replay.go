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
	for _, p := range r.pages {
		p.replay(to)
	}
}

// Write writes the recording as a file for [Read], with the causes that a ring
// kept from frames that it dropped.
func (r *Recording) Write(to io.Writer) error {
	w := NewWriter(to)
	if s := r.base; s != nil {
		// An empty frame brings the clock up to a sync, so that runs go on through it.
		catchUp := func(p *page) {
			w.Observe(brain.Record{Kind: brain.FrameEnded, Frame: p.frame, Time: p.time, Outline: w.outline})
		}
		for _, p := range s.causes() {
			if p.entries[0].kind == brain.Synced || p.outline != w.outline {
				catchUp(p)
			}
			p.replay(w)
			w.writePage()
		}
		catchUp(&page{frame: s.frame, time: s.time})
		s.replay(w)
		w.writePage()
		w.write(&line{Begin: true})
	}
	for _, p := range r.pages {
		p.replay(w)
	}
	return w.Flush()
}

func (p *page) replay(to brain.Observer) {
	for i := range p.entries {
		to.Observe(p.record(i))
	}
}

// causes returns the pages that a state refers to, in order.
func (s *state) causes() []*page {
	marks := slices.Clone(s.refusals)
	for id := range s.nodes {
		for kind := brain.Synced; kind <= brain.Faulted; kind++ {
			if latest := s.nodes[id].latest(kind); latest != nil {
				marks = append(marks, *latest)
			}
		}
	}
	var pages []*page
	for _, at := range marks {
		if at.known() {
			pages = append(pages, at.page)
		}
	}
	slices.SortFunc(pages, func(a, b *page) int { return cmp.Compare(a.serial, b.serial) })
	return slices.Compact(pages)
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
	for _, written := range s.variables {
		if written.known() {
			tell(written.page.record(written.i))
		}
	}
}
