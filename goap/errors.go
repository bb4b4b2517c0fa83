package goap

import (
	"errors"

	"github.com/wits/wits/goap/internal/model"
)

// The mistakes and faults of planning. Each is returned wrapped, with its place
// and a remedy; test for it with [errors.Is].
var (
	// ErrCost is a cost that is negative or NaN, or a fixed one that is infinite.
	ErrCost = model.ErrCost
	// ErrScore is a goal's score that is NaN.
	ErrScore = errors.New("bad score")
	// ErrUnknownFact is a fact that the domain did not make, or a value that
	// an enumeration does not have.
	ErrUnknownFact = model.ErrUnknownFact
	// ErrContradiction is a goal whose conditions cannot all hold, or an action
	// with two effects on one fact.
	ErrContradiction = model.ErrContradiction
	// ErrOverflow is an addition that takes an integer fact outside 64 bits.
	ErrOverflow = model.ErrOverflow
)
