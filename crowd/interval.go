package crowd

import "fmt"

const maxInterval = 1000

// SetInterval has a member updated once in so many frames, from 1, as at first,
// to 1,000. Its next dt includes the frames that it skipped. The members of one
// interval are spread evenly over the frames. Setting the interval that a member
// already has changes nothing, and however often it changes, the member waits
// no longer than its present one.
func (c *Crowd[A]) SetInterval(h Handle, frames int) error { return c.core.SetInterval(h, frames) }

func (c *core) SetInterval(h Handle, frames int) error {
	m, err := c.find(h)
	if err == nil && (frames < 1 || frames > maxInterval) {
		err = fmt.Errorf("the interval is %d frames; use 1 to %d", frames, maxInterval)
	}
	if err != nil {
		return failed("SetInterval", err)
	}
	m.setInterval(uint16(frames))
	return nil
}

func (m member) setInterval(frames uint16) {
	if p, phases := &m.seat().schedule, m.crowd.phases; p.interval != frames {
		phases.remove(*p)
		p.interval, p.phase = frames, phases.leastUsed(frames, m.handle().Index())
		phases.add(*p)
		m.noteSchedule()
		m.state().Wake()
	}
}

// noteSchedule updates a member's bit in lagging. Call it after any change to its schedule.
func (m member) noteSchedule() {
	if m.lagging &^= m.bit(); m.seat().interval > 1 || m.seat().owed > 0 || m.seat().skipped > 0 {
		m.lagging |= m.bit()
	}
}

// due reports whether a member is to be updated in a frame.
func (p *schedule) due(frame uint64) bool {
	return p.skipped+1 >= p.interval || frame%uint64(p.interval) == uint64(p.phase)
}

// phaseCounts counts the members in each phase of each interval above one.
type phaseCounts map[uint16][]int32

func (s phaseCounts) add(p schedule) {
	if p.interval > 1 {
		if s[p.interval] == nil {
			s[p.interval] = make([]int32, p.interval)
		}
		s[p.interval][p.phase]++
	}
}

func (s phaseCounts) remove(p schedule) {
	if p.interval > 1 {
		s[p.interval][p.phase]--
	}
}

// leastUsed returns the phase that has the fewest members. The search starts at
// from, so that different intervals do not all favour the same frame.
func (s phaseCounts) leastUsed(interval uint16, from int) uint16 {
	counts, best := s[interval], from%int(interval)
	for i := range counts {
		if phase := (from + i) % len(counts); counts[phase] < counts[best] {
			best = phase
		}
	}
	return uint16(best)
}
