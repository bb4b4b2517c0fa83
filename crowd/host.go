package crowd

import (
	"math"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// A host does all that needs the type of the agent.
type host interface {
	newBlock() *block
	update(b *block, members seats) (rest seats)
	stop(m member, t *troubles)
	reload(m member, def *erased.Definition) (brain.Report, error)
}

type typedHost[A any] struct {
	agents func(Handle) A
	before func(A, time.Duration)
	after  func(A, brain.Status)
}

type typedBlock[A any] struct {
	block
	brains [blockSize]brain.Brain[A]
}

func (*typedHost[A]) newBlock() *block {
	b := new(typedBlock[A])
	b.lane.Brains = run.RowOf(&b.brains[0])
	return &b.block
}

func (h *typedHost[A]) stop(m member, t *troubles) {
	var agent A
	if t.try(m.handle(), func() error { agent = h.agents(m.handle()); return nil }) {
		m.stopBy(func() error { return erased.TypedBrain[A](m.brain()).Stop(agent) }, t)
	}
}

func (h *typedHost[A]) reload(m member, def *erased.Definition) (brain.Report, error) {
	return erased.TypedBrain[A](m.brain()).Reload(h.agents(m.handle()), erased.TypedDefinition[A](def))
}

// update gives some members their frame. If one panics, it returns that one and
// those after it. One defer serves them all.
func (h *typedHost[A]) update(b *block, members seats) (rest seats) {
	dt, owing := b.crowd.shift.dt, false
	defer func() {
		if rest != 0 {
			m := member{b, rest.first()}
			if owing {
				m.seat().owed = dt
			}
			b.troubles.caught(m.handle(), recover())
		}
	}()
	unusual := b.mailed | b.lagging | b.sleeping
	if b.crowd.budget.inUse {
		unusual = members
	}
	for rest = members; rest != 0; rest &= rest - 1 {
		m := member{b, rest.first()}
		if m.in(unusual) {
			h.unusualTurn(m)
			continue
		}
		owing = true
		agent := h.agents(m.handle())
		if h.before != nil {
			h.before(agent, dt)
		}
		owing, b.lane.Left = false, math.MaxInt
		status, err := erased.TypedBrain[A](m.brain()).Update(agent, dt)
		if err != nil {
			b.troubles.add(m.handle(), err)
		}
		if h.after != nil && status != 0 {
			h.after(agent, status)
		}
	}
	return 0
}

// unusualTurn is the turn of a member that may have events, an interval or a budget, or be asleep.
func (h *typedHost[A]) unusualTurn(m member) {
	c, seat, mailed := m.crowd, m.seat(), m.in(m.mailed)
	dt := seat.owed + c.shift.dt
	if dt < 0 {
		dt = math.MaxInt64
	}
	if seat.interval > 1 && !mailed && !seat.due(c.frame) {
		seat.owed = dt
		seat.skipped++
		return
	}
	// The time stays owed until the update, in case the game's code panics first.
	skipped := seat.owed
	seat.owed = dt
	agent := h.agents(m.handle())
	if m.lane.Left = math.MaxInt; c.budget.inUse {
		m.allow()
	}
	if mailed && skipped > 0 {
		h.catchUp(m, agent, skipped)
	}
	if h.turn(m, agent, seat.owed, mailed); c.budget.inUse {
		m.noteDemand()
	}
	m.noteSchedule()
}

// catchUp gives the time that a member has skipped to what it was doing, before
// its events start something else.
func (h *typedHost[A]) catchUp(m member, agent A, skipped time.Duration) {
	m.troubles.try(m.handle(), func() error {
		h.turn(m, agent, skipped, false)
		return nil
	})
	m.mend(&m.troubles)
}

// listen calls Before, and reports whether that returned. The member gets its
// events either way.
func (h *typedHost[A]) listen(m member, agent A, dt time.Duration) bool {
	sensed := h.before == nil || m.troubles.try(m.handle(), func() error {
		h.before(agent, dt)
		return nil
	})
	h.deliver(m, agent)
	return sensed
}

// turn updates a member with some of the time that it is owed.
func (h *typedHost[A]) turn(m member, agent A, dt time.Duration, hears bool) {
	seat := m.seat()
	if hears {
		if !h.listen(m, agent, dt) {
			return
		}
	} else if h.before != nil {
		h.before(agent, dt)
	}
	seat.owed, seat.skipped = seat.owed-dt, 0
	status := brain.Running
	if m.state().Flags&run.Asleep == 0 {
		var err error
		status, err = erased.TypedBrain[A](m.brain()).Update(agent, dt)
		m.troubles.add(m.handle(), err)
	}
	if h.after != nil && status != 0 {
		h.after(agent, status)
	}
}

// deliver sends a member its events of this frame.
func (*typedHost[A]) deliver(m member, agent A) {
	letters := m.crowd.post.arriving
	for i := m.seat().letter; i >= 0; i = letters[i].next {
		l := &letters[i]
		if !m.troubles.try(l.to, func() error { return erased.TypedBrain[A](m.brain()).SendValue(agent, l.Name, l.Value) }) {
			m.mend(&m.troubles)
		}
	}
}
