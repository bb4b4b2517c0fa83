package main

import (
	"fmt"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/fsm"
)

// Stop is one leg of a patrol: a wait, and then a walk.
type Stop struct {
	Wait time.Duration
	To   Vec
}

// patrol returns a machine that goes round a route for ever.
func patrol(route []Stop) *fsm.Machine[*Ranger] {
	var states []*fsm.State[*Ranger]
	add := func(name string, task brain.Behaviour[*Ranger]) {
		states = append(states, fsm.NewState(name, task).OnEnter(func(c *brain.Context[*Ranger]) {
			c.Agent.Note(c.Frame(), name)
		}))
	}
	for i, stop := range route {
		add(fmt.Sprint("wait ", i+1), brain.Task("wait", &Wait{For: stop.Wait}))
		add(fmt.Sprint("walk ", i+1), brain.Task("walk", &Walk{To: stop.To}))
	}
	for i, state := range states {
		state.OnFinish().GoTo(states[(i+1)%len(states)])
	}
	return fsm.New(states...)
}

// Wait stands still until more than For has passed, counting its first frame.
type Wait struct {
	For    time.Duration
	waited time.Duration
}

// Update counts the frame's time.
func (w *Wait) Update(c *brain.Context[*Ranger]) brain.Status {
	if w.waited += c.Delta(); w.waited > w.For {
		return brain.Success
	}
	return brain.Running
}

// Walk goes to a point in a straight line. If it is aborted, the ranger stays
// where she has got to.
type Walk struct {
	To     Vec
	from   Vec
	walked time.Duration
}

// Start notes where the walk begins.
func (w *Walk) Start(c *brain.Context[*Ranger]) { w.from = c.Agent.Position }

// Update moves the ranger, never past the point.
func (w *Walk) Update(c *brain.Context[*Ranger]) brain.Status {
	w.walked += c.Delta()
	travelled, length := c.Agent.Speed*w.walked.Seconds(), w.from.DistanceTo(w.To)
	if travelled >= length {
		c.Agent.Position = w.To
		return brain.Success
	}
	c.Agent.Position = w.from.Toward(w.To, travelled/length)
	return brain.Running
}
