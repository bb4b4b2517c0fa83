// Package workload holds the workloads that the benchmarks time, and that the
// tests hold to their checksums and their allocations. Like all of this folder, it
// is not part of the API, and may change in any release.
package workload

import (
	"github.com/wits/wits/brain"
)

// Soldier is the agent of the tree workload. Every contender calls the same
// actions, and each of those leaves its mark in acc.
type Soldier struct {
	rng, acc, halts                       uint32
	hp, ammo, dist, aim, reload, walk, wp int32
	visible, underFire, inCover           bool
}

func xorshift(x uint32) uint32 {
	x ^= x << 13
	x ^= x >> 17
	return x ^ x<<5
}

// NewSoldiers returns the first n soldiers.
func NewSoldiers(n int) []Soldier {
	all := make([]Soldier, n)
	for i := range all {
		x := xorshift(uint32(i+1) * 2654435761)
		all[i] = Soldier{
			rng: x, hp: int32(20 + x&63), ammo: int32(x >> 6 & 7), dist: int32(4 + x>>9&15),
			visible: x>>13&1 == 1, underFire: x>>14&3 == 0,
		}
	}
	return all
}

func (s *Soldier) mark(k uint32) { s.acc = s.acc*31 + k }

// Sense changes the world before a frame.
func (s *Soldier) Sense() {
	x := xorshift(s.rng)
	if s.rng = x; x&15 == 0 {
		s.visible, s.dist = !s.visible, int32(4+x>>4&15)
	}
	if s.underFire = x>>8&7 == 0; s.underFire && !s.inCover {
		s.hp = max(0, s.hp-int32(x>>12&15))
	}
}

var statusMarks = [4]uint32{brain.Success: 16, brain.Failure: 17, brain.Running: 18}

// Act notes the status of a frame.
func (s *Soldier) Act(status brain.Status) { s.mark(statusMarks[status&3]) }

func (s *Soldier) flee() brain.Status {
	s.mark(1)
	if s.inCover, s.dist = false, s.dist+3; s.dist < 24 {
		return brain.Running
	}
	s.visible = false
	return brain.Success
}

func (s *Soldier) heal()      { s.mark(2); s.hp += 40 }
func (s *Soldier) takeCover() { s.mark(4); s.inCover = true }
func (s *Soldier) face()      { s.mark(5) }
func (s *Soldier) fire()      { s.mark(7); s.ammo--; s.inCover = false }
func (s *Soldier) pick()      { s.mark(9); s.wp = (s.wp + 1) & 3 }

func (s *Soldier) chase() brain.Status {
	s.mark(8)
	if s.inCover, s.dist = false, s.dist-2; s.dist > 8 {
		return brain.Running
	}
	return brain.Success
}

func (s *Soldier) doReload() brain.Status {
	s.mark(3)
	if s.reload++; s.reload < 3 {
		return brain.Running
	}
	s.reload, s.ammo = 0, 4
	return brain.Success
}

func (s *Soldier) doAim() brain.Status {
	s.mark(6)
	if s.aim++; s.aim < 3 {
		return brain.Running
	}
	s.aim = 0
	return brain.Success
}

func (s *Soldier) doWalk() brain.Status {
	s.mark(10)
	if s.inCover, s.walk = false, s.walk+1; s.walk < 4 {
		return brain.Running
	}
	s.walk = 0
	return brain.Success
}

func (s *Soldier) halt(counter *int32, how brain.Status) {
	if how == brain.Aborted {
		*counter = 0
		s.halts++
	}
}

// Reference returns after how many frames 1,000 or 100,000 new soldiers have a
// known [Checksum], and what it is.
func Reference(soldiers int) (frames int, checksum uint32) {
	if soldiers == 100_000 {
		return 8, 0xdebb8205
	}
	return 40, 0x8d64c21d
}

// Checksum covers every call that was made on the soldiers.
func Checksum(all []Soldier) uint32 {
	h := uint32(2166136261)
	for _, s := range all {
		for _, v := range [...]uint32{s.acc, s.halts, uint32(s.hp), uint32(s.dist), uint32(s.ammo), uint32(s.wp)} {
			h = (h ^ v) * 16777619
		}
	}
	return h
}
