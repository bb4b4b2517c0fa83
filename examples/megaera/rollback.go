package main

import "github.com/wits/wits/brain"

// moment is the whole fight at the end of a frame.
type moment struct {
	State
	mind brain.Snapshot
}

// rewinder does what rollback netcode does when an input arrives late: it goes
// back some frames, and plays them again.
type rewinder struct {
	fight *Fight
	ring  []moment // the last frames, each at its number modulo the length
	first int64    // the frame at which it began to keep them
}

func newRewinder(f *Fight, frames int) (*rewinder, error) {
	r := &rewinder{fight: f, ring: make([]moment, frames+1), first: f.World.Frame}
	return r, r.keep()
}

func (r *rewinder) at(frame int64) *moment { return &r.ring[frame%int64(len(r.ring))] }

func (r *rewinder) keep() error {
	m := r.at(r.fight.World.Frame)
	m.State = r.fight.clone()
	return r.fight.mind.Snapshot(&m.mind)
}

// replay goes back as far as it can, and plays up to the present again.
func (r *rewinder) replay() error {
	f, now := r.fight, r.fight.World.Frame
	past := r.at(max(r.first, now-int64(len(r.ring)-1)))
	if err := f.mind.Restore(&past.mind); err != nil {
		return err
	}
	f.State = past.clone()
	return f.play(now, r.keep)
}
