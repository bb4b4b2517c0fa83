package zone_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/zone"
)

func (n *node) awaitText(text string) {
	n.realm.t.Helper()
	n.await("says "+text, func() bool { return strings.Contains(fmt.Sprint(n.errs), text) })
}

func TestMistakesAreRefusedAtOnce(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north := r.join("north")
	north.spawn("orc")
	conn, _ := r.connect()
	join := func(o zone.Options) error {
		_, err := zone.Join(t.Context(), conn, north.crowd, north, o)
		return err
	}
	err := join(zone.Options{Name: "far north", Checkpoint: 5, Lease: 10, Queue: -1, Replicas: 7})
	for _, field := range []string{`Realm is ""`, `Name is "far north"`, "Checkpoint is 5ns", "Lease is 10ns", "Queue is -1", "Replicas is 7"} {
		assert.ErrorContains(t, err, "Options."+field)
	}
	assert.ErrorContains(t, join(zone.Options{Realm: "a", Name: "b", Codecs: []brain.Codec{{}}}), "Options.Codecs")
	assert.ErrorContains(t, join(zone.Options{Realm: "a", Name: "b", Replicas: 3}), "cannot open the stream wits_a_agents")
	_, err = zone.Join(t.Context(), nil, north.crowd, north, r.options)
	assert.ErrorContains(t, err, "nil")

	big := make([]byte, 1<<20)
	north.do(func() {
		assert.ErrorContains(t, north.Spawn("a.b", 1, nil), `the id is "a.b"`)
		assert.ErrorIs(t, north.Spawn("orc", 1, nil), zone.ErrExists)
		assert.ErrorContains(t, north.Spawn("giant", 1, big), `"giant": it takes 1048`)
		assert.ErrorContains(t, north.HandOff("elf", "south"), `"elf": it is not in this zone`)
		assert.ErrorContains(t, north.HandOff("orc", "*"), `the target is "*"`)
		assert.ErrorContains(t, north.Send(">", "hit"), `the id is ">"`)
		assert.ErrorContains(t, north.Send("orc", ""), "no name")
		assert.ErrorContains(t, north.SendValue("orc", "hit", new(int)), "codec")
		assert.ErrorContains(t, north.SendValue("orc", "hit", big), "the limit is")
		north.refuse = func(zone.Arrival) error { return north.Update(tick) }
		require.NoError(t, north.Spawn("elf", 1, nil))
	})
	north.awaitText(`"elf": it is not spawned: zone: Update: the zone is in the middle of a call`)
	north.close()
	for _, z := range []*zone.Zone{north.Zone, {}} {
		for _, err := range []error{z.Update(tick), z.Close(t.Context()), z.Spawn("a", 1, nil), z.Send("a", "b"), z.HandOff("a", "b")} {
			assert.ErrorContains(t, err, "closed")
		}
	}
	assert.Equal(t, "handed off Cause(0)", fmt.Sprint(zone.HandedOff, zone.Cause(0)))
}

func TestAnIDHasOneAgentUntilThatIsRemoved(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north, south := r.join("north"), r.join("south")
	north.spawn("orc")
	south.do(func() { require.NoError(t, south.Spawn("orc", 1, []byte("{}"))) })
	var named *zone.Error
	require.ErrorAs(t, south.awaitError(zone.ErrExists), &named)
	assert.Equal(t, "orc", named.ID)

	remove := func() {
		h, _ := north.Handle("orc")
		id, _ := north.ID(h)
		assert.Equal(t, "orc", id)
		north.deeds = append(north.deeds, deed{id: id, verb: leaves, stay: north.orcs[h].stay})
		require.NoError(t, north.HandOff("orc", "south"))
		require.NoError(t, north.crowd.Remove(h))
		_, ok := north.ID(h)
		assert.False(t, ok)
	}
	north.tell("orc", 0, 3)
	r.awaitHeard("orc", "north", 3)
	north.do(func() {
		remove()
		require.NoError(t, north.Spawn("orc", 1, []byte("{}")), "in the same frame")
	})
	north.tell("orc", 0, 5)
	north.await("has the next", func() bool { return len(north.arrivals) == 2 })
	r.awaitHeard("orc", "north", 5)
	north.do(remove)
	r.awaitRecord("orc", func(m *jetstream.RawStreamMsg) bool { return len(m.Data) == 0 })
	south.spawn("orc")
}

func TestBadRecordsAndEventsAreSetAsideAndBlockNothing(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: time.Second})
	north := r.join("north")
	north.spawn("damaged", "newer", "picky", "sound")
	north.close()
	js, _ := r.operator()
	spoil := func(id string, how func([]byte) []byte) []byte {
		data := how(r.awaitRecord(id, has("wits")).Data)
		_, err := js.Publish(t.Context(), "wits.test.agent."+id, data)
		require.NoError(t, err)
		return data
	}
	damaged := spoil("damaged", func(data []byte) []byte { return data[:len(data)/2] })
	spoil("newer", func(data []byte) []byte { data[len("wits agent\n")] = 2; return data })
	_, err := js.Publish(t.Context(), "wits.test.agent.oversized", make([]byte, 1<<20-100))
	require.NoError(t, err)
	_, err = js.Publish(t.Context(), "wits.test.event.sound", []byte("junk"))
	require.NoError(t, err)

	r.refuse = func(a zone.Arrival) error {
		if a.ID == "picky" {
			return errors.New("not in this build")
		}
		return nil
	}
	south := r.join("south")
	for _, text := range []string{
		`"damaged": its record is set aside at wits.test.agent.damaged: it is cut short or damaged`,
		`"newer": its record is set aside at wits.test.agent.newer: it has version 2`,
		"it takes 1048476 bytes, and the limit is 1046528",
		`"picky": its record is set aside at wits.test.agent.picky: not in this build`,
		`"sound": message 1 of the stream of events is skipped`,
	} {
		south.awaitText(text)
	}
	_ = south.awaitError(zone.ErrSetAside)
	assert.Equal(t, damaged, r.awaitRecord("damaged", has("wits")).Data)
	south.tell("sound", 0, 3)
	r.awaitHeard("sound", "south", 3)

	south.do(func() { south.refuse = nil }) // as a mended build would
	r.awaitAll("picky", "sound")
}

func TestAnEventThatThisBuildCannotReadIsSkipped(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north := r.join("north")
	north.spawn("orc")
	r.options.Codecs = append([]brain.Codec{brain.PlainCodec[struct{}]("novelty")}, codecs...)
	south := r.join("south")
	require.NoError(t, south.SendValue("orc", "news", struct{}{}))
	require.NoError(t, south.Send("orc", "plain"))
	south.tell("orc", 0, 3)
	north.awaitText(`"orc": the event "news" is skipped`)
	r.awaitHeard("orc", "south", 3)
}

func TestAnAgentThatCannotBeSavedRunsOnWhereItIs(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north, south := r.join("north"), r.join("south")
	north.spawn(ids(4)...)
	north.do(func() {
		for id, h := range north.All() {
			north.orcs[h].Pack = make([]byte, 400<<10) // no two fit in one offer
			if id == "orc-0" {
				north.orcs[h].Pack = make([]byte, 1<<20)
			}
			require.NoError(t, north.HandOff(id, "south"))
		}
	})
	assert.ErrorContains(t, north.awaitError(zone.ErrRefused), `"orc-0": the hand-off failed, since it cannot be saved: it takes`)
	north.awaitText(`"orc-0": its last checkpoint stands`)
	south.await("has the rest", func() bool { return len(south.orcs) == 3 })
	r.awaitAll(ids(4)...)
}

func TestAnAgentWhoseRecordIsPurgedOrOverwrittenLeaves(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north := r.join("north")
	north.spawn("purged", "overwritten", "sound")
	js, agents := r.operator()
	require.NoError(t, agents.Purge(t.Context(), jetstream.WithPurgeSubject("wits.test.agent.purged")))
	_, err := js.Publish(t.Context(), "wits.test.agent.overwritten", nil)
	require.NoError(t, err)
	r.awaitAll("sound")
	north.awaitText(`"purged": it has left, since another has written its record`)
}

func TestQueuesFillAndFramesGoOnWhileTheNetworkHangs(t *testing.T) {
	reader := metric.NewManualReader()
	r := newRealm(t, 1, zone.Options{Queue: 4, Lease: time.Hour, Metrics: metric.NewMeterProvider(metric.WithReader(reader))})
	north := r.join("north")
	for _, id := range ids(6) {
		north.spawn(id)
	}
	r.await("checkpoints are counted", func() bool { return collect(t, reader)["checkpoints"] >= 6 })
	north.wire.cut()
	north.do(func() {
		for i, id := range ids(5) {
			for _, err := range []error{north.Spawn("new-"+id, 1, []byte("{}")), north.HandOff(id, "north"), north.SendValue("orc-5", "number", number{"north", i + 1})} {
				assert.Equal(t, i == 4, errors.Is(err, zone.ErrFull), "%v", err)
			}
		}
	})
	assert.ErrorContains(t, north.awaitError(zone.ErrFull), "missed a checkpoint")
	north.await("runs on", func() bool { return north.orc("orc-5").Steps > 100 })
	counts := collect(t, reader)
	assert.Positive(t, counts["write.lag"])
	delete(counts, "write.lag")
	delete(counts, "checkpoints")
	assert.Equal(t, map[string]int64{
		"agents": 2, "arrivals spawned": 6, "departures": 4, "lease.held": 1,
		"queued arriving": 4, "queued leaving": 4, "queued sending": 4,
	}, counts)

	north.wire.mend()
	r.awaitAll(append(ids(6), "new-orc-0", "new-orc-1", "new-orc-2", "new-orc-3")...)
	north.paused.Store(true)
	north.do(func() {})       // its last frame is over
	for i := 4; i < 50; i++ { // each in a message of its own
		north.tell("orc-5", i, i+1)
		r.await("it is stored", func() bool { return collect(t, reader)["events.sent"] > int64(i) })
	}
	r.await("events wait to be read", func() bool { return collect(t, reader)["events.lag"] >= 4 })
	north.paused.Store(false)
	r.awaitHeard("orc-5", "north", 50)
	r.await("the queues are empty", func() bool {
		counts = collect(t, reader)
		return counts["queued arriving"]+counts["queued leaving"]+counts["queued sending"]+counts["events.lag"] == 0
	})
	assert.EqualValues(t, 50, counts["events.heard"])
}

// collect returns the metrics that are not zero, by their short names and their causes or queues.
func collect(t *testing.T, reader metric.Reader) map[string]int64 {
	var all metricdata.ResourceMetrics
	require.NoError(t, reader.Collect(t.Context(), &all))
	found := map[string]int64{}
	for _, m := range all.ScopeMetrics[0].Metrics {
		var points []metricdata.DataPoint[int64]
		switch data := m.Data.(type) {
		case metricdata.Sum[int64]:
			points = data.DataPoints
		case metricdata.Gauge[int64]:
			points = data.DataPoints
		}
		for _, p := range points {
			name := strings.TrimPrefix(m.Name, "wits.zone.")
			for _, key := range []attribute.Key{"cause", "queue"} {
				if value, ok := p.Attributes.Value(key); ok {
					name += " " + value.AsString()
				}
			}
			if p.Value != 0 {
				found[name] = p.Value
			}
		}
	}
	return found
}

// tally is a game that counts its saves.
type tally map[crowd.Handle]int

func (g tally) Arrive(a zone.Arrival) error         { g[a.Handle] = 0; return nil }
func (g tally) Save(h crowd.Handle) ([]byte, error) { g[h]++; return nil, nil }
func (g tally) Leave(h crowd.Handle)                { delete(g, h) }

func TestCheckpointsAreSpreadOverFrames(t *testing.T) {
	t.Parallel()
	conn, _ := newCluster(t, 1).connect()
	horde, err := crowd.New(compile(t, bt.Wait[*orc](time.Hour)), func(crowd.Handle) *orc { return nil }, crowd.Options[*orc]{})
	require.NoError(t, err)
	game := tally{}
	z, err := zone.Join(t.Context(), conn, horde, game, zone.Options{Realm: "test", Name: "north", Checkpoint: 2 * time.Second, Lease: longLease})
	require.NoError(t, err)
	for _, id := range ids(200) {
		require.NoError(t, z.Spawn(id, 1, nil))
	}
	for began, before, all := time.Now(), 0, false; !all; time.Sleep(tick) {
		require.Less(t, time.Since(began), soon)
		_ = z.Update(tick) // a busy machine may miss a checkpoint
		saves := 0
		all = len(game) == 200
		for _, n := range game {
			saves, all = saves+n, all && n > 0
		}
		require.LessOrEqual(t, saves-before, 10, "no frame does more than a tenth of a second's share")
		before = saves
	}
	assert.NoError(t, z.Close(t.Context()))
}
