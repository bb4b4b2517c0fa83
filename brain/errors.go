package brain

import (
	"errors"
	"fmt"

	"github.com/wits/wits/internal/run"
)

var (
	// ErrBusy is the cause when a callback calls a method of its own brain that
	// can only be called between frames.
	ErrBusy = errors.New("the brain is in the middle of a call; from a callback, use the Context")
	// ErrPanicked is the cause when a brain is used after a callback panicked.
	ErrPanicked = errors.New("a callback panicked; call Stop or Restore before going on")

	errNoDefinition = errors.New("the brain has no definition; make one with Definition.New")
)

// Error is a mistake, a warning or a fault, and where it is. When a call meets
// several, it returns them joined as by [errors.Join].
type Error struct {
	Source string // the place in a file, if there is one
	Path   string // the node, as [Outline.Path] gives it
	Err    error
}

// Error returns the source, the path and the cause.
func (e *Error) Error() string {
	text := e.Err.Error()
	if e.Path != "" {
		text = e.Path + ": " + text
	}
	if e.Source != "" {
		text = e.Source + ": " + text
	}
	return text
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// maxFaults is how many faults one call reports. The rest are consequences.
const maxFaults = 16

// Fault reports something that should not happen, such as a score that is NaN.
// The frame goes on, and the call in progress returns err with the path of the
// node. Merely failing at a task is not a fault: return Failure.
func (c *Context[A]) Fault(err error) { c.core.Fault(err) }

func (c *core) Fault(err error) { c.faultAt(c.s.Node, err) }

// faultAt places a fault at a node, or at none if that is negative.
func (c *core) faultAt(node int32, err error) {
	if err == nil {
		return
	}
	if c.Observed() {
		c.Report(0, Record{Kind: Faulted, Text: err.Error()})
	}
	if x := c.extend(); len(x.faults) < maxFaults {
		x.faults = append(x.faults, c.def.outline.errorAt(int(node), err))
	}
	c.s.Flags |= run.Faulted
}

func (c *core) faultf(format string, args ...any) { c.Fault(fmt.Errorf(format, args...)) }

// takeFaults returns the faults met so far, and forgets them.
func (c *core) takeFaults() error {
	if c.s.Flags&run.Faulted == 0 {
		return nil
	}
	c.s.Flags &^= run.Faulted
	faults := c.ext.faults
	c.ext.faults = nil
	return join(faults)
}

func join(errs []error) error {
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}
