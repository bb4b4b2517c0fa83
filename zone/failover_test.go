package zone_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/zone"
)

// What marks each message of a hand-off on the wire.
const (
	anOffer   = "wits offer\n"
	aWrite    = "PUB wits.test.agent."
	itsAck    = `"stream":"wits_test_agents"`
	anAnswer  = "PUB _INBOX."
	anEvent   = "PUB wits.test.event."
	aRenewal  = "PUB $KV.wits_test_leases.north."
	aTakeOver = "PUB $KV.wits_test_leases.south."
)

func TestAZoneIsKilledAtEachStepOfAHandOff(t *testing.T) {
	t.Parallel()
	type death struct {
		when moment
		text string
	}
	for name, step := range map[string]struct {
		source, target death
		to             string
		refuses        bool
	}{
		"the source, before it offers":        {source: death{beforeWriting, anOffer}},
		"the source, once it has offered":     {source: death{afterWriting, anOffer}},
		"the target, before the offer comes":  {target: death{beforeReading, anOffer}},
		"the target, before it claims":        {target: death{beforeWriting, aWrite}},
		"the target, once its claim is sent":  {target: death{afterWriting, aWrite}},
		"the target, before it answers":       {target: death{beforeWriting, anAnswer}},
		"the target, once it has answered":    {target: death{afterWriting, anAnswer}},
		"both, before the claim":              {source: death{afterWriting, anOffer}, target: death{beforeWriting, aWrite}},
		"both, after the claim":               {source: death{afterWriting, anOffer}, target: death{beforeReading, itsAck}},
		"the source, before it takes it back": {source: death{beforeWriting, aWrite}, to: "nowhere"},
		"the source, as it takes it back":     {source: death{afterWriting, aWrite}, to: "nowhere"},
		"the target, before it sends it back": {target: death{beforeWriting, anOffer}, refuses: true},
		"the target, once it has sent it":     {target: death{afterWriting, anOffer}, refuses: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t, 1, zone.Options{Lease: shortLease, Checkpoint: time.Hour}) // so every write is the hand-off's
			source, target, third := r.join("north"), r.join("south"), r.join("east")
			if step.refuses {
				target.do(func() { target.refuse = func(zone.Arrival) error { return errors.New("no room") } })
			}
			if step.to == "" {
				step.to = "south"
			}
			source.spawn("orc")
			third.tell("orc", 0, 10)
			r.awaitHeard("orc", "east", 10)

			deaths := map[*node]death{source: step.source, target: step.target}
			for n, d := range deaths {
				if d.text != "" {
					n.killAt(d.when, d.text)
				}
			}
			third.tell("orc", 10, 20)
			for n, d := range deaths {
				r.await("the step is reached", func() bool {
					source.do(func() { _ = source.HandOff("orc", step.to) }) // again, if a busy target was too slow
					return d.text == "" || n.wire.sprung()
				})
			}
			third.tell("orc", 20, 30)
			r.awaitLeases(func(key string) bool {
				return strings.HasPrefix(key, "north.") && source.paused.Load() || strings.HasPrefix(key, "south.") && target.paused.Load()
			})
			r.awaitAll("orc")
			r.awaitHeard("orc", "east", 30)
		})
	}
}

// awaitLeases waits until the leases of the dead have been swept twice, and are gone.
func (r *realm) awaitLeases(dead func(key string) bool) {
	r.t.Helper()
	js, _ := r.operator()
	leases, err := js.KeyValue(r.t.Context(), "wits_test_leases")
	require.NoError(r.t, err)
	r.await("the leases of the dead are gone", func() bool {
		time.Sleep(10 * tick)
		keys, err := leases.Keys(r.t.Context())
		return err == nil && !slices.ContainsFunc(keys, dead)
	})
}

func has(text string) func(*jetstream.RawStreamMsg) bool {
	return func(m *jetstream.RawStreamMsg) bool { return bytes.Contains(m.Data, []byte(text)) }
}

func TestAgentsGoOnFromTheirCheckpointsAndHearWhatCameSince(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: shortLease})
	north := r.join("north")
	north.spawn(ids(600)...)
	north.tell("orc-7", 0, 5)
	r.awaitRecord("orc-7", has("[1,2,3,4,5]"))
	north.kill()
	south := r.join("south")
	south.tell("orc-7", 0, 5)
	south.close()
	east := r.join("east") // which joins after every event, and so must fetch them again
	r.awaitAll(ids(600)...)
	r.awaitHeard("orc-7", "north", 5)
	r.awaitHeard("orc-7", "south", 5)
	east.do(func() {
		i := slices.IndexFunc(east.arrivals, func(a zone.Arrival) bool { return a.ID == "orc-7" })
		assert.Equal(t, zone.Recovered, east.arrivals[i].Cause)
		assert.Equal(t, "north", east.arrivals[i].From)
	})
}

func TestTheZoneThatTakesOverDiesToo(t *testing.T) {
	t.Parallel()
	for _, text := range []string{aTakeOver, aWrite} {
		t.Run(text, func(t *testing.T) {
			r := newRealm(t, 1, zone.Options{Lease: shortLease})
			south := r.join("south")
			south.spawn(ids(300)...)
			south.kill()
			heir := r.join("heir")
			heir.killAt(afterWriting, text)
			r.await("the heir has begun", heir.wire.sprung)
			r.join("east")
			r.awaitAll(ids(300)...)
		})
	}
}

func TestAZoneThatIsCutOffOrPausedStopsAndIsLetBack(t *testing.T) {
	t.Parallel()
	for name, how := range map[string]struct{ away, back func(*node) }{
		"cut off": {func(n *node) {
			n.wire.set(trap{when: beforeWriting, text: aWrite}) // so that a checkpoint is held up
			n.await("stops", func() bool { return n.cutOff && n.wire.sprung() })
		}, func(n *node) { n.wire.mend() }},
		"paused": {func(n *node) { n.paused.Store(true) }, func(n *node) { n.paused.Store(false) }},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t, 1, zone.Options{Lease: shortLease})
			north, south := r.join("north"), r.join("south")
			north.spawn(ids(20)...)
			how.away(north)
			south.tell("orc-1", 0, 10)
			south.await("has them all", func() bool { return len(south.orcs) == 20 })

			how.back(north)
			north.await("has let them go, and joined again", func() bool { return len(north.orcs) == 0 && !north.cutOff })
			north.do(func() {
				assert.ErrorContains(t, errors.Join(north.errs...), "its lease was ended, so 20 agents go on from their checkpoints")
			})
			for _, id := range ids(20) {
				r.awaitRecord(id, func(m *jetstream.RawStreamMsg) bool { return strings.HasPrefix(m.Header.Get("Wits-Owner"), "south.") })
			}
			south.do(func() { assert.NotContains(t, fmt.Sprint(south.errs), "another has written") })
			south.handOff("orc-1", "north")
			north.awaitAgent("orc-1")
			r.awaitAll(ids(20)...)
			r.awaitHeard("orc-1", "south", 10)
		})
	}
}

func TestAZoneThatNobodyReplacedGoesOnWithNothingLost(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: time.Second})
	north := r.join("north")
	north.spawn("orc")
	north.wire.set(trap{when: afterWriting, text: aRenewal}) // which lands, unknown to the zone
	var steps int
	north.await("stops", func() bool { steps = north.orc("orc").Steps; return north.cutOff && north.wire.sprung() })
	north.tell("orc", 0, 5)
	_ = north.awaitError(zone.ErrCutOff)
	time.Sleep(10 * tick)
	north.do(func() { assert.Equal(t, steps, north.orc("orc").Steps) })
	north.wire.mend()
	r.awaitHeard("orc", "north", 5)
	assert.Equal(t, zone.Spawned, north.lastArrival().Cause)
}

func TestAWriteWhoseAnswerIsLostCountsOnce(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north, south := r.join("north"), r.join("south")
	loseAnswer := func(n *node, text string, act func()) {
		n.wire.set(trap{when: afterWriting, text: text})
		act()
		r.await("it is written", n.wire.sprung)
		time.Sleep(10 * tick)
		n.wire.mend()
	}
	loseAnswer(north, aWrite, func() { north.do(func() { require.NoError(t, north.Spawn("orc", 1, []byte("{}"))) }) })
	north.awaitAgent("orc")
	loseAnswer(north, aWrite, func() {}) // a checkpoint
	loseAnswer(north, anEvent, func() { north.tell("orc", 0, 5) })
	north.tell("orc", 5, 10)
	loseAnswer(south, aWrite, func() { north.handOff("orc", "south") })
	south.awaitAgent("orc")
	r.awaitHeard("orc", "north", 10)
	r.awaitRecord("orc", has("9,10]"))
	r.awaitAll("orc")
	for _, n := range r.nodes {
		n.do(func() {
			assert.Len(t, n.arrivals, 1)
			assert.Empty(t, slices.DeleteFunc(n.errs, func(err error) bool { return errors.Is(err, zone.ErrFull) }))
		})
	}
}

func TestALateClaimOfAZoneThatHasBeenSweptIsFound(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: time.Second})
	north := r.join("north")
	north.killAt(beforeWriting, aWrite)
	north.do(func() { require.NoError(t, north.Spawn("orc", 1, []byte("{}"))) })
	r.await("its write is held up", north.wire.sprung)
	r.join("south")
	r.awaitLeases(func(key string) bool { return strings.HasPrefix(key, "north.") })
	north.wire.mend()
	r.awaitAll("orc")
}

func TestAZoneThatClosesLosesNothingAndItsNamesakeGoesFirst(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: 10 * time.Second, Checkpoint: time.Hour})
	north := r.join("north")
	north.spawn(ids(5)...)
	north.do(func() {
		north.orc("orc-0").Calls = []string{"the last thing"}
		h, _ := north.Handle("orc-4")
		north.note(leaves, north.orcs[h], 0)
		require.NoError(t, north.crowd.Remove(h))
		delete(north.orcs, h)
	})
	next := r.join("north")
	r.join("south")
	north.tell("orc-0", 0, 50)
	north.close()
	assert.Empty(t, north.orcs)
	next.await("has them", func() bool { return len(next.orcs) == 4 })
	r.awaitAll(ids(4)...)
	r.awaitHeard("orc-0", "north", 50)
	next.do(func() { assert.Equal(t, []string{"the last thing"}, next.orc("orc-0").Calls) })
}
