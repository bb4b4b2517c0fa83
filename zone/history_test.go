package zone_test

import (
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"

	"github.com/wits/wits/zone"
)

// deed is what a zone did with an agent, at some moment of one Update.
type deed struct {
	id    string
	verb  verb
	stay  int // tells each arrival in a zone from every other
	cause zone.Cause
	steps int // how many updates the agent has had
}

type verb int

const (
	arrives verb = iota
	runs
	leaves
)

type tenancy struct{ stay, steps int }

// ownership says that an agent runs only in its latest stay. A failover may begin a stay at any
// moment. Any other begins after the last has ended, with the agent exactly as it left.
var ownership = porcupine.Model{
	Init: func() any { return tenancy{} },
	Step: func(state, input, _ any) (bool, any) {
		now, d := state.(tenancy), input.(deed)
		switch {
		case d.verb == runs:
			return now.stay == d.stay, now
		case d.verb == leaves && now.stay == d.stay:
			return true, tenancy{steps: d.steps}
		case d.verb == leaves:
			return true, now // a zone has learnt that it was replaced
		case d.cause == zone.Recovered:
			return true, tenancy{stay: d.stay}
		default:
			return now == tenancy{steps: d.steps}, tenancy{stay: d.stay}
		}
	},
	Partition: func(all []porcupine.Operation) [][]porcupine.Operation {
		byID := map[string][]porcupine.Operation{}
		for _, op := range all {
			id := op.Input.(deed).id
			byID[id] = append(byID[id], op)
		}
		return slices.Collect(maps.Values(byID))
	},
}

// history is the deeds of all a realm's zones.
type history struct {
	mu      sync.Mutex
	began   time.Time
	stays   int
	deeds   []porcupine.Operation
	lastRun map[int]porcupine.Operation // of each stay; if that is in order, so are those before it
}

func newHistory() *history {
	return &history{began: time.Now(), lastRun: map[int]porcupine.Operation{}}
}

func (h *history) newStay() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stays++
	return h.stays
}

func (h *history) add(from, to time.Time, deeds ...deed) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, d := range deeds {
		op := porcupine.Operation{Input: d, Call: int64(from.Sub(h.began)), Return: int64(to.Sub(h.began))}
		if d.verb == runs {
			h.lastRun[d.stay] = op
		} else {
			h.deeds = append(h.deeds, op)
		}
	}
}

func (h *history) sound() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return porcupine.CheckOperations(ownership, slices.AppendSeq(slices.Clone(h.deeds), maps.Values(h.lastRun)))
}

func TestTheModelRefusesWhatZonesMustNeverDo(t *testing.T) {
	sound := func(deeds ...deed) bool {
		h := newHistory()
		for i, d := range append([]deed{{stay: 1, cause: zone.Spawned}}, deeds...) {
			at := h.began.Add(time.Duration(i))
			h.add(at, at, d)
		}
		return h.sound()
	}
	left, handed := deed{verb: leaves, stay: 1, steps: 5}, deed{stay: 2, cause: zone.HandedOff, steps: 5}
	ran, recovered := deed{verb: runs, stay: 1}, deed{stay: 3, cause: zone.Recovered}
	assert.True(t, sound(ran, left, handed, recovered))
	assert.False(t, sound(recovered, ran), "it ran after it was replaced")
	assert.False(t, sound(handed, left), "it arrived before it left")
	assert.False(t, sound(left, handed, deed{stay: 3, cause: zone.Returned, steps: 5}), "it arrived twice")
	assert.False(t, sound(left, deed{stay: 2, cause: zone.HandedOff, steps: 4}), "it went back in time")
}
