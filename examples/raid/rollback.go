package main

import (
	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/examples/raid/keep"
	"github.com/wits/wits/world"
)

// rewinder does what rollback netcode does when an input arrives late: it goes
// back some frames, and plays them again.
type rewinder struct {
	raid  *encounter.Encounter
	ring  []world.Snapshot // the last frames, each at its number modulo the length
	first int              // the frame at which it began to keep them
}

func newRewinder(e *encounter.Encounter, frames int) (*rewinder, error) {
	r := &rewinder{raid: e, ring: make([]world.Snapshot, frames+1), first: e.Keep.Frame}
	return r, e.Snapshot(r.at(r.first))
}

func (r *rewinder) at(frame int) *world.Snapshot { return &r.ring[frame%len(r.ring)] }

// step plays a frame, goes back as far as it can, and plays up to the present again.
func (r *rewinder) step() error {
	e := r.raid
	if err := e.Step(keep.Order{}); err != nil || len(r.ring) == 1 {
		return err
	}
	now := e.Keep.Frame
	err := e.Restore(r.at(max(r.first, now-len(r.ring)+1)))
	for err == nil && e.Keep.Frame < now {
		if err = e.Step(keep.Order{}); err == nil {
			err = e.Snapshot(r.at(e.Keep.Frame))
		}
	}
	return err
}
