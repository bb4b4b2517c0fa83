package brain

import "strconv"

// Status is the result of an Update, or how a run ended. The zero Status is
// invalid, so that a forgotten result does not pass for success.
type Status uint8

const (
	// Running means that there is more to do in a later frame.
	Running Status = iota + 1
	// Success ends a run that did what it set out to.
	Success
	// Failure ends a run that could not.
	Failure
	// Aborted is what End is told when a run is ended from outside. An Update
	// cannot return it.
	Aborted
)

// String returns the status in lower case.
func (s Status) String() string {
	switch s {
	case Running:
		return "running"
	case Success:
		return "success"
	case Failure:
		return "failure"
	case Aborted:
		return "aborted"
	}
	return "Status(" + strconv.Itoa(int(s)) + ")"
}

func statusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}
