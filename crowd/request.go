package crowd

import (
	"errors"
	"fmt"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/erased"
	"github.com/wits/wits/internal/run"
)

// request is something that a callback has asked for, and that must wait until
// no callback is running.
type request struct {
	from   Handle
	kind   requestKind
	seed   uint64
	target Handle
	then   func(Handle)
	later  func()
}

type requestKind uint8

const (
	toCall requestKind = iota
	toSpawn
	toRemove
)

// caller returns the member whose callback is running, or faults.
func caller(s *run.State, function string) (member, bool) {
	if s.Lane != nil {
		if b, ok := s.Lane.Block.(*block); ok {
			return b.holder(s), true
		}
	}
	erased.ContextOf(s).Fault(failed(function, errors.New("the brain is not in a crowd; make it with Crowd.Spawn")))
	return member{}, false
}

// Self returns the handle of the member whose callback is running. In a brain
// that is in no crowd, this and the other functions for callbacks are faults.
func Self[A any](c *brain.Context[A]) Handle { return self(run.Of(c)) }

func self(s *run.State) Handle {
	if m, ok := caller(s, "Self"); ok {
		return m.handle()
	}
	return 0
}

// Later has a function called at the frame's end, on the goroutine that called
// Update, in the members' order. It is the place to change the world or another
// agent. The function may call the crowd's Spawn, Remove, Send, SetInterval,
// Share and Brain, and must not use the Context.
//
// From a callback that is not part of a frame, it is called at the end of the
// Remove or Reload in progress, or else as the next Update begins.
func Later[A any](c *brain.Context[A], do func()) {
	if do != nil {
		enqueue(run.Of(c), "Later", request{later: do})
	}
}

// Spawn is [Crowd.Spawn] for a callback. It happens as for [Later], and then born,
// unless it is nil, is called with the new handle, to make the agent.
func Spawn[A any](c *brain.Context[A], seed uint64, born func(Handle)) {
	enqueue(run.Of(c), "Spawn", request{kind: toSpawn, seed: seed, then: born})
}

// Remove is [Crowd.Remove] for a callback, whose own member it may name. It
// happens as for [Later], and then gone, unless it is nil, is called to dispose
// of the agent. If the handle is stale by then, as when two have killed the
// same member, nothing is done and gone is not called.
func Remove[A any](c *brain.Context[A], h Handle, gone func(Handle)) {
	enqueue(run.Of(c), "Remove", request{kind: toRemove, target: h, then: gone})
}

func enqueue(s *run.State, function string, r request) {
	m, ok := caller(s, function)
	if !ok {
		return
	}
	if r.from = m.handle(); m.lane.Postponing {
		m.requests = append(m.requests, r)
	} else {
		m.crowd.requests = append(m.crowd.requests, r)
	}
}

// grant carries out the waiting requests in order, and those that they lead to.
func (c *core) grant() {
	c.doing = runningRequests
	// Each member's End may remove the next, so a long chain need not be a cycle.
	limit := len(c.requests) + 16*c.count + 100_000
	for i := 0; i < len(c.requests); i++ {
		r := c.requests[i]
		if i == limit {
			c.troubles.add(r.from, fmt.Errorf("requests did not settle after %d, and the rest are dropped; break the cycle of spawning and removing", limit))
			break
		}
		c.troubles.try(r.from, func() error { return c.execute(r) })
	}
	c.requests, c.doing = emptied(c.requests), idle
}

func (c *core) execute(r request) (err error) {
	switch r.kind {
	case toSpawn:
		r.target, err = c.Spawn(r.seed)
	case toRemove:
		m, ok := c.lookUp(r.target)
		if !ok {
			return nil
		}
		if m.state().Flags&run.Busy != 0 {
			return failed("Remove", ErrBusy)
		}
		c.remove(m)
	default:
		r.later()
	}
	if err == nil && r.then != nil {
		r.then(r.target)
	}
	return err
}
