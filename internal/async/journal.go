package async

import (
	"maps"
	"runtime"
	"slices"

	"github.com/wits/wits/internal/run"
	"github.com/wits/wits/internal/value"
)

// id tells a job from the brain's others, and is the same when its frame is played again.
// It says nothing of the node, so it survives a reload.
type id struct {
	life uint64
	header
}

// ticket is what a client knows of one job.
type ticket struct {
	id
	handler *handler
	request value.Ref // its own copy, which never changes
	attempt *attempt  // nil until it is first started

	// These are frames of the brain. They are facts of the journal, which a rollback leaves.
	seen    int64 // the last on which it was found unfinished
	arrived int64 // that on which it was found finished, or zero
	ended   int64 // that on which its run last ended, or zero
	due     int64 // that on which it must arrive, or zero

	alarmAt int64 // the frame of its crowd's clock for which an alarm was last set

	putOff   bool // its attempt may not have been submitted
	admitted bool // it counts towards the pool's limit
	doubted  bool // the brain's state is being replaced, and no run has claimed it yet
}

// start submits the work, if that is still to be done. The work of a run that was aborted
// is put off until the frame of the abort is past, so a rollback does not repeat it for nothing.
func (t *ticket) start(frame int64) {
	fresh := t.attempt.abandoned()
	if fresh {
		t.attempt, t.putOff = t.handler.prepare(t.request), true
	}
	switch {
	case t.putOff && (frame > t.ended || t.due > 0 && frame >= t.due-1):
		t.putOff = false
		t.attempt.submit()
	case fresh:
		t.attempt.postpone(false)
	}
}

func (t *ticket) cancel() {
	if t.attempt != nil {
		t.attempt.stop(errCancelled)
	}
}

// window returns for how many of a brain's frames a ticket is kept. A crowd's member that
// catches up has one more update than the crowd has frames.
func (t *ticket) window() int64 { return int64(t.handler.pool.options.Rollback) + 1 }

// client has the tickets of one brain, or of one seat in a crowd. Only the goroutine
// that has the brain uses it.
type client struct {
	wanted  []*ticket // one for each run that has made its request
	journal []*ticket // the rest that a rollback may want, in the order in which they were released
}

// tie is how a brain holds its client. Nothing else refers to it, so the jobs of a brain
// that the game drops without stopping do not count against the limit for ever.
type tie struct{ *client }

// clientOf returns the client of a brain that has a pool, and the brain's present life.
func clientOf(s *run.State) (*client, uint64) {
	ties := run.TiesOf(s, true)
	if ties == nil {
		return new(client), 0 // it has no boards
	}
	life := uint64(ties.Generation)<<32 | uint64(ties.Resets)
	for _, c := range ties.Clients {
		if t, ok := c.(*tie); ok {
			return t.client, life
		}
	}
	t := &tie{new(client)}
	runtime.AddCleanup(t, (*client).drop, t.client)
	ties.Clients = append(ties.Clients, t)
	return t.client, life
}

func (c *client) drop() {
	for len(c.wanted) > 0 {
		c.release(c.wanted[0]).cancel()
	}
}

// find returns the ticket of a run, or nil.
func (c *client) find(of id) *ticket {
	for _, t := range c.wanted {
		if t.id == of {
			return t
		}
	}
	return nil
}

// want returns the ticket of a job: the one that the client has, if the same was asked
// before a rollback, or else a new one. The request must be one that can be copied.
func (c *client) want(of id, h *handler, request value.Ref, frame int64) *ticket {
	same := func(t *ticket) bool {
		return t.id == of && t.handler == h && t.request.DiffReferences(request) == nil
	}
	var t *ticket
	if i := slices.IndexFunc(c.wanted, same); i >= 0 {
		t = c.wanted[i]
	} else if i := slices.IndexFunc(c.journal, same); i >= 0 {
		t = c.journal[i]
		c.journal, c.wanted = slices.Delete(c.journal, i, i+1), append(c.wanted, t)
		if t.attempt != nil {
			t.attempt.postpone(false)
		}
	} else {
		c.prune(of, frame)
		t = &ticket{id: of, handler: h}
		t.request, _ = request.Clone()
		c.wanted = append(c.wanted, t)
	}
	if t.doubted = false; max(t.seen, t.ended) > frame+t.window() {
		// That was no rollback but a return to a checkpoint, from which the game plays anew.
		if t.seen, t.arrived, t.ended = 0, 0, 0; t.attempt != nil && t.attempt.finished() {
			t.attempt = nil
		}
	}
	return t
}

// admit has a ticket count towards its pool's limit, and starts its work. It releases
// one that the limit refuses.
func (c *client) admit(t *ticket, limited bool, frame int64) bool {
	if t.admitted = t.admitted || t.handler.pool.admit(limited); t.admitted {
		t.start(frame)
	} else {
		c.release(t).cancel()
	}
	return t.admitted
}

// release moves a ticket to the journal.
func (c *client) release(t *ticket) *ticket {
	i := slices.Index(c.wanted, t)
	if c.wanted = slices.Delete(c.wanted, i, i+1); t.attempt != nil {
		c.journal = append(c.journal, t)
	}
	if t.admitted {
		t.handler.pool.discharge()
	}
	t.admitted, t.doubted = false, false
	return t
}

// prune forgets what no rollback can reach, and the job whose place a new one takes.
// It is called for each new ticket, so the journal never outgrows its window.
func (c *client) prune(next id, frame int64) {
	lives, life := int64(0), next.life
	for i, t := range slices.Backward(c.journal) {
		if t.life != life {
			lives, life = lives+1, t.life
		}
		stale := t.id == next || lives > t.window()
		switch {
		case t.life == next.life:
			stale = stale || frame-max(t.Asked, t.seen, t.ended) > t.window() || t.Asked-frame > t.window()
		case t.life < next.life:
			stale = stale || frame > t.window()
		}
		if stale {
			t.cancel()
			c.journal = slices.Delete(c.journal, i, i+1)
		}
	}
}

// Replacing implements [run.Client].
func (c *client) Replacing() {
	for _, t := range c.wanted {
		t.doubted = true
	}
}

// Replaced implements [run.Client]. Work that no run wants any more is cancelled: at once
// if it was asked for in the brain's past, and otherwise unless it is soon asked for again.
func (c *client) Replaced(s *run.State) {
	for _, t := range slices.Backward(c.wanted) {
		if !t.doubted || c.release(t).attempt == nil {
			continue
		}
		if s != nil && t.precedes(s) {
			t.cancel()
		} else {
			t.attempt.postpone(true)
		}
	}
}

func (t *ticket) precedes(s *run.State) bool {
	_, life := clientOf(s)
	return t.life < life || t.life == life && t.Asked <= s.Frame
}

// handlerFor returns that of the first of a brain's pools to have one of a name, or nil.
func handlerFor(s *run.State, name string) *handler {
	for service := range s.Services {
		if p, ok := service.(*Pool); ok && p.handlers[name] != nil {
			return p.handlers[name]
		}
	}
	return nil
}

// jobsOf returns the names of the jobs that a brain's pools can do, sorted.
func jobsOf(s *run.State) (names []string) {
	for service := range s.Services {
		if p, ok := service.(*Pool); ok {
			names = slices.AppendSeq(names, maps.Keys(p.handlers))
		}
	}
	slices.Sort(names)
	return names
}
