package zone_test

import (
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/zone"
)

// tune changes one of the realm's streams, as an operator might.
func (r *realm) tune(stream string, change func(*jetstream.StreamConfig)) {
	js, _ := r.operator()
	s, err := js.Stream(r.t.Context(), "wits_test_"+stream)
	require.NoError(r.t, err)
	config := s.CachedInfo().Config
	change(&config)
	_, err = js.UpdateStream(r.t.Context(), config)
	require.NoError(r.t, err)
}

func (r *realm) limitEvents(bytes int64) {
	r.tune("events", func(c *jetstream.StreamConfig) { c.MaxBytes = bytes })
}

func TestAFullStoreRefusesASpawnAndKeepsItsAgents(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north, south := r.join("north"), r.join("south")
	north.spawn(ids(5)...)
	r.tune("agents", func(c *jetstream.StreamConfig) { c.MaxMsgs = 5 })
	north.do(func() { require.NoError(t, north.Spawn("extra", 1, []byte("{}"))) })
	north.await("has decided", func() bool { return north.orc("extra") != nil || len(north.errs) > 0 })
	north.do(func() { require.Nil(t, north.orc("extra")) })
	north.awaitText(`"extra": it is not spawned`)
	for _, id := range ids(5) {
		north.handOff(id, "south")
		south.awaitAgent(id)
	}
}

func TestJoinRefusesAStoreThatWouldDropRecords(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*jetstream.StreamConfig){
		"by age":    func(c *jetstream.StreamConfig) { c.MaxAge = time.Hour },
		"when full": func(c *jetstream.StreamConfig) { c.MaxBytes, c.Discard = 1<<20, jetstream.DiscardOld },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRealm(t, 1, zone.Options{})
			r.join("north")
			r.tune("agents", change)
			conn, _ := r.connect()
			_, err := r.joinBare(t.Context(), conn)
			assert.ErrorContains(t, err, "wits_test_agents would drop agents' records")
		})
	}
}

func TestATargetWithAShortQueueTakesALargeParty(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north := r.join("north")
	r.options.Queue = 4
	south := r.join("south")
	north.spawn(ids(10)...)
	north.do(func() {
		for _, id := range ids(10) {
			require.NoError(t, north.HandOff(id, "south"))
		}
	})
	r.await("the hand-offs end", func() bool {
		var ended int
		for _, n := range r.nodes {
			n.do(func() { ended += len(n.arrivals) })
		}
		return ended == 20
	})
	south.do(func() { assert.Len(t, south.arrivals, 10) })
	north.do(func() {
		assert.False(t, slices.ContainsFunc(north.arrivals, func(a zone.Arrival) bool { return a.Cause == zone.Returned }))
	})
}
