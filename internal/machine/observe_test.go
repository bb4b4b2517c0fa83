package machine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/braintest"
	"github.com/wits/wits/fsm"
)

// transcript keeps the records that machines make.
type transcript []string

func (tr *transcript) Observe(r brain.Record) {
	if r.Kind == brain.Chosen || r.Kind == brain.Declined || r.Kind == brain.Held {
		line := fmt.Sprintf("%v %s, %s, %s: %s", r.Kind, r.Outline.Path(r.Node), r.Outline.Path(r.Other), r.Label, r.Text)
		*tr = append(*tr, strings.TrimSuffix(line, ": "))
	}
}

func TestObserversAreToldWhyATransitionWasNotTaken(t *testing.T) {
	log, got := new(braintest.Log[int]), new(transcript)
	a, b := fsm.NewState("a", brain.Commit(log.Leaf("swing", "RS"))), leaf("b")
	a.After(time.Second).GoTo(b)
	a.OnFailure().GoTo(b)
	a.When(log.If("ready", "FS")).GoTo(b)
	s := braintest.New[int](t, 0, fsm.New(a, b))
	s.Brain.Observe(got)
	s.Steps(3)
	assert.Equal(t, &transcript{
		"declined b, a, after 1s: 1s to go",
		"declined b, a, on failure: its state has not finished",
		"declined b, a, when ready: its condition does not hold",

		"declined b, a, after 1s: 900ms to go",
		"declined b, a, on failure: its state has not finished",
		"held a, a/swing, when ready",
		"declined b, a, when ready: held by an open window",

		"declined b, a, after 1s: 800ms to go",
		"declined b, a, on failure: its state succeeded",
		"chosen b, a, when ready",
	}, got)
}
