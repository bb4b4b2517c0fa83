package run

import "fmt"

// maxFaults is how many faults one call reports. The rest are consequences.
const maxFaults = 16

// Fault is an error that a call is to return, and the node that it came from, if
// that is not negative.
type Fault struct {
	Node int32
	Err  error
	In   *Guest // that the node is in, or nil
}

// Fault has the call in progress return an error, unless that is nil.
func (s *State) Fault(node int32, err error) {
	if err == nil {
		return
	}
	if s.Wake(); s.Flags&Observed != 0 {
		s.Extra.Tracer.Faulted(s, err)
	}
	if x := s.Extend(); len(x.Faults) < maxFaults {
		x.Faults = append(x.Faults, Fault{node, err, s.Guest()})
	}
	s.Flags |= Faulted
}

func faultf(s *State, format string, args ...any) { s.Fault(s.Node, fmt.Errorf(format, args...)) }

// DropFaults calls do, and forgets the faults that it meets, though observers hear of them.
func DropFaults(s *State, do func()) {
	before, faulted := s.Extend().Faults, s.Flags&Faulted
	do()
	s.Extra.Faults, s.Flags = before, s.Flags&^Faulted|faulted
}

// TakeFaults returns the faults met so far, and forgets them.
func TakeFaults(s *State) []Fault {
	if s.Flags&Faulted == 0 {
		return nil
	}
	faults := s.Extra.Faults
	s.Flags, s.Extra.Faults = s.Flags&^Faulted, nil
	return faults
}
