package brain

import (
	"time"

	"github.com/wits/wits/internal/run"
)

// Context is what a callback sees of its brain. It is valid only until the
// callback returns.
type Context[A any] struct {
	core core // first, for run.Of

	// Agent is the one that was passed to the call in progress.
	Agent A
}

// core is a brain without its agent. A callback of a Context is called as a
// function of its core. See cast.go.
type core struct {
	s   run.State   // first, for run.Of
	def *definition // the brain's own, even while s is switched to a guest
}

// extension is this package's part of a [run.Extra].
type extension struct {
	observers  []Observer
	told       int                 // the records that they have had since the last frame ended
	shown      map[*variable]shown // what they were last told of the shared variables
	boards     []*Board
	conditions map[string]bool // the overridden ones
	unfolding  unfolding       // nil until a guest needs a number
	ties       run.Ties
}

// Ties implements [run.Tied].
func (e *extension) Ties(*run.State, bool) *run.Ties { return &e.ties }

// ext returns the brain's extension, or nil.
func (c *core) ext() *extension {
	if c.s.Extra == nil {
		return nil
	}
	ext, _ := c.s.Extra.Owner.(*extension)
	return ext
}

// extend returns the brain's extension, making it if need be.
func (c *core) extend() *extension {
	ext := c.ext()
	if ext == nil {
		ext = new(extension)
		x := c.s.Extend()
		x.Owner, x.Boards, x.Tracer = ext, &ext.boards, tracer{}
	}
	return ext
}

// Delta returns the dt of the Update in progress, and zero in any other call.
func (c *Context[A]) Delta() time.Duration { return c.core.s.Delta }

// Now returns the agent's clock: the sum of every dt so far. It goes on while a
// run is suspended, which suits a cooldown. For a wait, use a [Timer].
func (c *Context[A]) Now() time.Duration { return run.ReadClock(&c.core.s, run.Forever).Now }

// Frame returns the number of Updates so far, including one in progress.
func (c *Context[A]) Frame() int64 { return run.ReadClock(&c.core.s, run.Forever).Frame }

// Rand returns the brain's generator, which is saved and rolled back with it.
func (c *Context[A]) Rand() *Rand { return (*Rand)(run.Generator(&c.core.s)) }

// Stop asks for the brain to be stopped at the end of the call in progress.
// Events that have not been delivered by then are dropped.
func (c *Context[A]) Stop() { c.core.s.Flags |= run.StopAsked }
