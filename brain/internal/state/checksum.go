package state

import (
	"fmt"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// Checksum returns a hash of a state, which is the same on every platform.
func (sc *Schema) Checksum(s *run.State) (uint64, error) {
	var h value.Hash
	for _, n := range [...]uint64{uint64(s.Frame), uint64(s.Now), s.Rand, uint64(s.Pauses)} {
		h.Uint(n)
	}
	if err := sc.hashMemory(&h, s); err != nil {
		return 0, err
	}
	queue, held := mailOf(s)
	h.Uint(uint64(len(queue)))
	for i := range queue {
		value.RefTo(&queue[i]).AddTo(&h)
	}
	for i := range held {
		value.RefTo(&held[i]).AddTo(&h)
		for g := held[i].In; g != nil; g = g.Host {
			hashAddress(&h, g)
		}
	}
	for i := range delayedIn(s) {
		value.RefTo(&s.Mail.Delayed[i]).AddTo(&h)
	}
	if err := h.Err(); err != nil {
		return 0, fmt.Errorf("a waiting event: %w", err)
	}
	return h.Sum(), nil
}

// hashMemory adds the marks and the slots of one program, and its guests.
func (sc *Schema) hashMemory(h *value.Hash, s *run.State) error {
	for id := s.Next(0, sc.end()); id >= 0; id = s.Next(id+1, sc.end()) {
		phase := phaseOf(s, id)
		h.Uint(uint64(id) + 1)
		h.Bool(phase.waiting)
		h.Bool(phase.suspended)
	}
	h.Uint(0)
	for _, slot := range sc.slots {
		if !slot.live(s) || slot.Added && !slot.matters(s) {
			continue
		}
		if slot.Added {
			h.Uint(uint64(slot.Owner))
		}
		if s.Ref(slot.Slot).AddTo(h); h.Err() != nil {
			return sc.errorIn(slot, &value.Error{Err: h.Err()})
		}
	}
	for _, site := range sc.prog.Sites {
		for _, g := range site.In(s).All {
			if err := sc.hashGuest(h, s, g); err != nil {
				return sc.def.ErrorAt(site.Node, err)
			}
		}
	}
	return nil
}
