package crowd

import "errors"

// Without these methods, encoding/json would write {} and the state would be lost in silence.

// MarshalJSON returns an error. Marshal what [Crowd.Save] returns instead.
func (*Crowd[A]) MarshalJSON() ([]byte, error) {
	return nil, errors.New(`crowd: a Crowd has no JSON form; marshal what its Save returns, and tag the field json:"-"`)
}

// MarshalJSON returns an error. A snapshot stays in memory; use [Crowd.Save] instead.
func (Snapshot) MarshalJSON() ([]byte, error) {
	return nil, errors.New("crowd: a Snapshot stays in memory; for a file or the network, use Save")
}
