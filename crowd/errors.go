package crowd

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

var (
	// ErrStale is the cause when a handle names no member. To be sure of it for a
	// handle of another crowd, give each crowd its own [Options.Tag].
	ErrStale = errors.New("there is no such member; if it may have been removed, ask Has first")
	// ErrBusy is the cause when a callback calls a method of its own crowd.
	ErrBusy = errors.New("the crowd is in the middle of a call; from a callback, use the functions of package crowd that take the Context")

	errZeroCrowd = errors.New("the crowd has no definition; make one with crowd.New")
	errGoexit    = errors.New("a callback ended its goroutine, so some members have missed this frame; return instead")
)

// Error is what went wrong with one member.
type Error struct {
	Handle Handle
	Err    error
	// Panic is what a callback panicked with, or nil if the error is no panic.
	Panic any
	// Stack is where it panicked. When many panic in one call, only some have it.
	Stack []byte
}

// Error returns the handle and the cause.
func (e *Error) Error() string { return "member " + e.Handle.String() + ": " + e.Err.Error() }

// Unwrap returns the cause, which wraps Panic if that is an error.
func (e *Error) Unwrap() error { return e.Err }

// Errors is all that went wrong with members in a call that went on regardless.
type Errors []*Error

// Error returns a line for each of the first few, and the number of the rest.
func (errs Errors) Error() string {
	shown := 10
	if len(errs) <= shown+1 { // the last takes no more room than its count would
		shown = len(errs)
	}
	var lines []string
	for _, e := range errs[:shown] {
		lines = append(lines, "crowd: "+e.Error())
	}
	if len(errs) > shown {
		lines = append(lines, fmt.Sprintf("crowd: and %d more errors", len(errs)-shown))
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns each member's error.
func (errs Errors) Unwrap() []error {
	all := make([]error, len(errs))
	for i, e := range errs {
		all[i] = e
	}
	return all
}

// troubles collects members' errors and panics. It is for one goroutine at a time.
type troubles struct {
	errs     Errors
	hasStack bool // one of them has a stack, which is too costly for each to have
}

func (t *troubles) add(h Handle, err error) {
	if err != nil {
		t.errs = append(t.errs, &Error{Handle: h, Err: err})
	}
}

// caught records what a deferred function recovered from a call that did not return.
func (t *troubles) caught(h Handle, recovered any) {
	e := &Error{Handle: h, Panic: recovered}
	switch cause := recovered.(type) {
	case nil:
		e.Err = errGoexit
	case runtime.Error:
		e.Err = fmt.Errorf("panic%s: %w", panicSite(), cause)
	case error:
		e.Err = fmt.Errorf("panic: %w", cause)
	default:
		e.Err = fmt.Errorf("panic: %v", cause)
	}
	if !t.hasStack {
		e.Stack, t.hasStack = debug.Stack(), true
	}
	t.errs = append(t.errs, e)
}

// panicSite names the function whose panic is being recovered, as " in game.Sees".
// The runtime's own errors, such as a nil pointer's, give no other clue.
func panicSite() string {
	var calls [16]uintptr
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls[:])])
	for panicking := false; ; {
		frame, more := frames.Next()
		own := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/runtime/")
		if panicking && !own {
			return " in " + path.Base(frame.Function)
		}
		if panicking = panicking || own; !more {
			return ""
		}
	}
}

// try runs the game's code for a member, and records its error or its panic.
func (t *troubles) try(h Handle, call func() error) (returned bool) {
	defer func() {
		if !returned {
			t.caught(h, recover())
		}
	}()
	t.add(h, call())
	return true
}

// take returns the errors after the first few, and forgets them.
func (t *troubles) take(from int) error {
	if len(t.errs) == from {
		return nil
	}
	errs := slices.Clone(t.errs[from:])
	if t.errs = t.errs[:from]; from == 0 {
		*t = troubles{}
	}
	return errs
}

func failed(method string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("crowd: %s: %w", method, err)
}
