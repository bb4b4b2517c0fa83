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

// cursor is how far a block has got with its turns. As local variables these would be
// stored and loaded again round each call.
type cursor struct {
	rest, unusual seats
	dt            time.Duration
	stage         stage // of the first of the rest, if its turn is a usual one
}

type stage uint8

const (
	otherwise stage = iota
	sensing
	updating
)

// update gives some members their frame. If one panics, it returns that one and
// those after it. One defer serves them all.
func (h *typedHost[A]) update(b *block, members seats) (rest seats) {
	b.cursor = cursor{rest: members, unusual: b.mailed | b.lagging | b.sleeping, dt: b.crowd.shift.dt}
	if b.crowd.budget.inUse {
		b.cursor.unusual = members
	}
	defer func() {
		if rest = b.cursor.rest; rest == 0 {
			return
		}
		m := member{b, rest.first()}
		switch b.cursor.stage {
		case sensing:
			m.seat().owed = b.cursor.dt
		case updating:
			var none A
			erased.TypedContext[A](erased.ContextOf(m.state())).Agent = none
			run.Leave(m.state())
		default:
		}
		b.troubles.caught(m.handle(), recover())
	}()
	h.turns(b)
	return 0
}

func (h *typedHost[A]) turns(b *block) {
	for at := &b.cursor; at.rest != 0; at.rest &= at.rest - 1 {
		m := member{b, at.rest.first()}
		s := m.state()
		if m.in(at.unusual) {
			h.unusualTurn(m)
			continue
		}
		at.stage = sensing
		agent := h.agents(m.handle())
		if h.before != nil {
			h.before(agent, at.dt)
		}
		var status run.Status
		if b.lane.Left = math.MaxInt; s.Flags != 0 || s.Now+at.dt < 0 {
			at.stage = otherwise
			status = run.Status(h.updateBrain(b.holder(s), agent, at.dt))
		} else {
			// This is what Brain.Update does when nothing is unusual, less a call and a defer.
			c := erased.TypedContext[A](erased.ContextOf(s))
			at.stage, c.Agent, s.Flags = updating, agent, run.Busy
			s.Now, s.Delta = s.Now+at.dt, at.dt
			s.Frame++
			if root := &s.Prog.Callbacks[0]; root.Fresh || root.Start != nil {
				status = run.UpdateQuickly(s, 0)
			} else {
				s.Node = 0
				s.SetRunning(0)
				if status = root.Update(s); status != run.Running {
					status = run.Finish(s, 0, root, status)
				}
				s.Node = 0
			}
			if s.Flags == run.Busy {
				s.Flags, s.Delta = 0, 0
			} else {
				status = run.EndFrame(s, status)
				b.troubles.add(b.holder(s).handle(), s.Prog.TakeError(s))
			}
			var none A
			at.stage, c.Agent = otherwise, none
		}
		if h.after != nil && status != 0 {
			h.after(agent, brain.Status(status))
		}
	}
}

func (*typedHost[A]) updateBrain(m member, agent A, dt time.Duration) brain.Status {
	status, err := erased.TypedBrain[A](m.brain()).Update(agent, dt)
	m.troubles.add(m.handle(), err)
	return status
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
	if s := m.state(); s.Flags&run.Asleep != 0 {
		h.afterSleeper(s, agent, dt)
	} else if status := h.updateBrain(m, agent, dt); h.after != nil && status != 0 {
		h.after(agent, status)
	}
}

// afterSleeper calls After for a member that has slept through its turn. The crowd's clock has yet
// to count this frame, so the member counts it meanwhile, in case After wakes it.
func (h *typedHost[A]) afterSleeper(s *run.State, agent A, dt time.Duration) {
	if h.after == nil {
		return
	}
	s.Now, s.Frame = s.Now+dt, s.Frame+1
	defer func() {
		if s.Flags&run.Asleep != 0 {
			s.Now, s.Frame = s.Now-dt, s.Frame-1
		}
	}()
	h.after(agent, brain.Running)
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
