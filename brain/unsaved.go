package brain

import "errors"

// Without these methods, encoding/json would write {} and the state would be lost in silence.

// MarshalJSON returns an error. Marshal what [Brain.Save] returns instead.
func (*Brain[A]) MarshalJSON() ([]byte, error) {
	return nil, errors.New(`brain: a Brain has no JSON form; marshal what its Save returns, and tag the field json:"-"`)
}

// MarshalJSON returns an error. Marshal what [Board.Save] returns instead.
func (*Board) MarshalJSON() ([]byte, error) {
	return nil, errors.New(`brain: a Board has no JSON form; marshal what its Save returns, and tag the field json:"-"`)
}

// MarshalJSON returns an error. A snapshot stays in memory; marshal a [Save] instead.
func (Snapshot) MarshalJSON() ([]byte, error) {
	return nil, errors.New("brain: a Snapshot stays in memory; for a file or the network, use Save")
}
