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

// Fault reports something that should not happen, such as a score that is NaN.
// The frame goes on, and the call in progress returns err with the path of the
// node. Merely failing at a task is not a fault: return Failure.
func (c *Context[A]) Fault(err error) { c.core.Fault(err) }

func (c *core) Fault(err error) { c.s.Fault(c.s.Node, err) }

// placed is the node of a fault that has its path already.
const placed = -2

// placeFaults gives the faults met so far their paths in the present definition.
func (c *core) placeFaults() {
	for i, fault := range c.s.Extend().Faults {
		if fault.Node != placed {
			c.s.Extra.Faults[i] = run.Fault{Node: placed, Err: c.def.errorIn(fault.In, fault.Node, fault.Err)}
		}
	}
}

// takeFaults returns the faults met so far, and forgets them.
func (c *core) takeFaults() error {
	if c.s.Flags&run.Faulted == 0 {
		return nil
	}
	c.placeFaults()
	var errs []error
	for _, fault := range run.TakeFaults(&c.s) {
		errs = append(errs, fault.Err)
	}
	return join(errs)
}

func failed(method string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("brain: %s: %w", method, err)
}

func join(errs []error) error {
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}
