package brain

import (
	"time"
	"unsafe"

	"github.com/wits/wits/internal/run"
)

// Context is what a callback sees of its brain. It is valid only until the
// callback returns.
type Context[A any] struct {
	core core // first, for run.Of

	// Agent is the one that was passed to the call in progress.
	Agent A
}

// core is a brain without its agent. Generic code is compiled again in each
// package that uses it, so the work is done here, and [Context] and [Brain] only
// add the type. A callback of a Context is called as a function of its core.
type core struct {
	s   run.State // first, for run.Of
	def *definition
	ext *extension
}

// An agent of any alignment must begin where the core ends. If not, this overflows.
const _ = -(unsafe.Sizeof(core{}) % 8)

func coreOf(s *run.State) *core { return (*core)(unsafe.Pointer(s)) }

// pointer returns the agent of the core's Context, which must be a pointer.
func (c *core) pointer() unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(c), unsafe.Sizeof(*c)))
}

// extension is the part of a brain that most brains never need. None of it is
// state: snapshots and saves leave it alone.
type extension struct {
	faults    []error
	observers []Observer
	told      int                 // the records that they have had since the last frame ended
	shown     map[*variable]shown // what they were last told of the shared variables
	boards    []*Board
	overrides Overrides
	// outdated says that runs have come through a reload, with their old settings.
	outdated bool
}

func (c *core) extend() *extension {
	if c.ext == nil {
		c.ext = new(extension)
	}
	return c.ext
}

// Delta returns the dt of the Update in progress, and zero in any other call.
func (c *Context[A]) Delta() time.Duration { return c.core.s.Delta }

// Now returns the agent's clock: the sum of every dt so far. It goes on while a
// run is suspended, which suits a cooldown. For a wait, use a [Timer].
func (c *Context[A]) Now() time.Duration { return c.core.s.Now }

// Frame returns the number of Updates so far, including one in progress.
func (c *Context[A]) Frame() int64 { return c.core.s.Frame }

// Rand returns the brain's generator, which is saved and rolled back with it.
func (c *Context[A]) Rand() *Rand { return (*Rand)(&c.core.s.Rand) }

// Stop asks for the brain to be stopped at the end of the call in progress.
// Events that have not been delivered by then are dropped.
func (c *Context[A]) Stop() { c.core.s.Flags |= run.StopAsked }
