package zone

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
)

var (
	// ErrCutOff is the cause when the zone does not hold its lease, and so runs no agent.
	// It mends itself, unless the connection is closed: go on calling Update.
	ErrCutOff = errors.New("the zone does not hold its lease")
	// ErrFull is the cause when a queue is full, because the network or the frames are not keeping up.
	ErrFull = errors.New("a queue is full")
	// ErrExists is the cause when an id that was spawned already has an agent in the realm.
	ErrExists = errors.New("the realm already has an agent with this id")
	// ErrRefused is the cause when the target of a hand-off is down or will not have the agent,
	// which stays in its zone or comes back to it.
	ErrRefused = errors.New("the hand-off failed")
	// ErrSetAside is the cause when an agent's record cannot be used. It stays in the store.
	ErrSetAside = errors.New("its record is set aside")

	errClosed  = errors.New("the zone is closed, or was not made by Join")
	errBusy    = errors.New("the zone is in the middle of a call; call Update and Close only from the game's loop")
	errNotHere = errors.New("it is not in this zone; ask Handle first")
	errLost    = errors.New("another has written its record")
)

// Error is what went wrong with one agent, or with the events for it.
type Error struct {
	ID  string
	Err error
}

// Error returns the id and the cause.
func (e *Error) Error() string { return fmt.Sprintf("zone: agent %q: %v", e.ID, e.Err) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

func failed(method string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("zone: %s: %w", method, err)
}

// catch is deferred around the game's code, and makes a panic there an error of one agent.
// Otherwise its record would bring down each zone that recovered it.
func catch(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
	}
}

// maxErrors is how many errors are kept for one Update to return.
const maxErrors = 1024

// errorList collects errors from any goroutine.
type errorList struct {
	mu      sync.Mutex
	errs    []error
	omitted int
}

func (l *errorList) add(err error) {
	if err == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.errs) == maxErrors {
		l.omitted++
		return
	}
	l.errs = append(l.errs, err)
}

// take returns the errors so far, after one more that may be nil, and forgets them.
func (l *errorList) take(first error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.errs == nil {
		return first
	}
	errs := append([]error{first}, l.errs...)
	if l.omitted > 0 {
		errs = append(errs, fmt.Errorf("zone: and %d more errors", l.omitted))
	}
	l.errs, l.omitted = nil, 0
	return errors.Join(errs...)
}
