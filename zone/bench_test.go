package zone_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/zone"
)

// guard is the agent of the benchmarks: 64 bytes of the game's, and a machine of trees.
type guard struct{ Stats [8]uint64 }

func guardBrain(b *testing.B) *brain.Definition[*guard] {
	wait, foe := bt.RandomWait[*guard](time.Second/2, 2*time.Second), brain.NewKey[string]("foe")
	act := func(name string) brain.Behaviour[*guard] {
		return brain.Do(name, func(c *brain.Context[*guard]) { c.Agent.Stats[0]++ })
	}
	patrol := fsm.NewState("patrol", bt.Forever(bt.Sequence(wait, act("turn"))))
	fight := fsm.NewState("fight", bt.Forever(bt.Selector(
		bt.Cooldown(5*time.Second, brain.Commit(bt.Sequence(wait, act("smash")))),
		bt.Sequence(wait, act("jab")),
	)))
	patrol.After(3 * time.Second).GoTo(fight)
	fight.After(8 * time.Second).GoTo(patrol)
	fight.On("hit").Interrupt(wait)
	def, err := brain.Compile(fsm.New(patrol, fight), foe.Is("player-12345"))
	require.NoError(b, err)
	return def
}

// garrison is the game of the benchmarks.
type garrison struct {
	*zone.Zone
	crowd   *crowd.Crowd[*guard]
	guards  []guard
	buffer  []byte
	saves   int
	arrived func(zone.Arrival)
}

func newGarrison(b *testing.B, size int) *garrison {
	g := &garrison{guards: make([]guard, size), arrived: func(zone.Arrival) {}}
	var err error
	g.crowd, err = crowd.New(guardBrain(b), func(h crowd.Handle) *guard { return &g.guards[h.Index()] }, crowd.Options[*guard]{})
	require.NoError(b, err)
	return g
}

func (g *garrison) join(b *testing.B, c *cluster, name string) *garrison {
	conn := c.connectPlainly()
	var err error
	g.Zone, err = zone.Join(b.Context(), conn, g.crowd, g, zone.Options{Realm: "test", Name: name})
	require.NoError(b, err)
	b.Cleanup(func() { _ = g.Close(b.Context()) })
	return g
}

func (g *garrison) fill(b *testing.B) {
	for i, id := range ids(len(g.guards)) {
		require.NoError(b, g.Spawn(id, uint64(i), make([]byte, 64)))
	}
	for g.crowd.Len() < len(g.guards) {
		require.NoError(b, g.Update(frame))
		time.Sleep(time.Millisecond)
	}
}

func (g *garrison) Arrive(a zone.Arrival) error {
	for i := range g.guards[a.Handle.Index()].Stats {
		g.guards[a.Handle.Index()].Stats[i] = binary.LittleEndian.Uint64(a.Data[8*i:])
	}
	g.arrived(a)
	return nil
}

func (g *garrison) Save(h crowd.Handle) ([]byte, error) {
	g.buffer, g.saves = g.buffer[:0], g.saves+1
	for _, n := range g.guards[h.Index()].Stats {
		g.buffer = binary.LittleEndian.AppendUint64(g.buffer, n)
	}
	return g.buffer, nil
}

func (g *garrison) Leave(crowd.Handle) {}

// connectPlainly returns a connection with no wire to slow it.
func (c *cluster) connectPlainly() *nats.Conn {
	conn, err := nats.Connect(c.servers[0].ClientURL(), nats.NoReconnect(), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	require.NoError(c.t, err)
	c.t.Cleanup(conn.Close)
	return conn
}

const frame = time.Second / 60

// BenchmarkHandOff has two zones hand each agent back as soon as it arrives. Then two clients write as
// many messages of the same size, to the same subjects of the same stream, with as many in flight.
func BenchmarkHandOff(b *testing.B) {
	const agents, handOffs = 2048, 100_000
	var zoneTime, plainTime time.Duration
	var size int
	for b.Loop() {
		c := newCluster(b, 1)
		zones := map[string]*garrison{"south": newGarrison(b, agents).join(b, c, "north"), "north": newGarrison(b, agents).join(b, c, "south")}
		zones["south"].fill(b)
		var done atomic.Int64
		var running sync.WaitGroup
		errs := make(chan error, 2)
		began := time.Now()
		for other, g := range zones {
			running.Go(func() {
				var err error
				for id := range g.All() {
					err = errors.Join(err, g.HandOff(id, other))
				}
				g.arrived = func(a zone.Arrival) {
					done.Add(1)
					err = errors.Join(err, g.HandOff(a.ID, other))
				}
				for err == nil && done.Load() < handOffs {
					err = errors.Join(g.Update(frame), err)
					if g.crowd.Len() == 0 {
						time.Sleep(100 * time.Microsecond)
					}
				}
				errs <- err
			})
		}
		running.Wait()
		zoneTime += time.Since(began)
		require.NoError(b, errors.Join(<-errs, <-errs))
		for _, g := range zones {
			require.NoError(b, g.Close(b.Context()))
		}
		size = meanSize(b, c, agents)
		plainTime += writePlainly(b, c, agents, handOffs, size)
		c.stop(0)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N)*handOffs/zoneTime.Seconds(), "hand-offs/s")
	b.ReportMetric(float64(b.N)*handOffs/plainTime.Seconds(), "plain-writes/s")
	b.ReportMetric(plainTime.Seconds()/zoneTime.Seconds(), "ratio")
	b.ReportMetric(float64(size), "B/record")
}

func meanSize(b *testing.B, c *cluster, agents int) (size int) {
	conn := c.connectPlainly()
	js, err := jetstream.New(conn)
	require.NoError(b, err)
	stream, err := js.Stream(b.Context(), "wits_test_agents")
	require.NoError(b, err)
	for _, id := range ids(agents) {
		record, err := stream.GetLastMsgForSubject(b.Context(), "wits.test.agent."+id)
		require.NoError(b, err)
		size += len(record.Data)
	}
	return size / agents
}

// writePlainly times asynchronous writes that have no header and expect no revision.
func writePlainly(b *testing.B, c *cluster, agents, writes, size int) time.Duration {
	subjects, data := ids(agents), make([]byte, size)
	for i := range subjects {
		subjects[i] = "wits.test.agent." + subjects[i]
	}
	var running sync.WaitGroup
	began := time.Now()
	for own := range slices.Chunk(subjects, agents/2) {
		conn := c.connectPlainly()
		js, err := jetstream.New(conn, jetstream.WithPublishAsyncMaxPending(len(own)),
			jetstream.WithPublishAsyncErrHandler(failOn(b)))
		require.NoError(b, err)
		running.Go(func() {
			for i := range writes / 2 {
				if _, err := js.PublishAsync(own[i%len(own)], data, jetstream.WithStallWait(soon)); err != nil {
					b.Error(err)
				}
			}
			<-js.PublishAsyncComplete()
		})
	}
	running.Wait()
	return time.Since(began)
}

func failOn(b *testing.B) jetstream.MsgErrHandler {
	return func(_ jetstream.JetStream, _ *nats.Msg, err error) { b.Error(err) }
}

// BenchmarkCheckpoint times 15 seconds of frames of 10,000 agents, at 60 a second: first as a plain
// crowd with no server running, and then as a zone that stores each every 5 seconds.
func BenchmarkCheckpoint(b *testing.B) {
	const agents, frames = 10_000, 900
	var plain, zoned []time.Duration
	play := func(update func(time.Duration) error) (times []time.Duration) {
		ticker := time.NewTicker(frame)
		defer ticker.Stop()
		for range frames {
			<-ticker.C
			began := time.Now()
			err := update(frame)
			times = append(times, time.Since(began))
			require.NoError(b, err)
		}
		return times
	}
	for b.Loop() {
		alone := newGarrison(b, agents)
		for seed := range uint64(agents) {
			_, err := alone.crowd.Spawn(seed)
			require.NoError(b, err)
		}
		plain = append(plain, play(alone.crowd.Update)...)

		c := newCluster(b, 1)
		g := newGarrison(b, agents).join(b, c, "north")
		g.fill(b)
		zoned = append(zoned, play(g.Update)...)
		require.Greater(b, g.saves, 29*agents/10, "each has had about three checkpoints")
		require.NoError(b, g.Close(b.Context()))
		c.stop(0)
	}
	percentile := func(times []time.Duration, p int) float64 {
		slices.Sort(times)
		return times[len(times)*p/100].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(plain, 50), "crowd-p50-ms")
	b.ReportMetric(percentile(zoned, 50), "zone-p50-ms")
	b.ReportMetric(percentile(plain, 99), "crowd-p99-ms")
	b.ReportMetric(percentile(zoned, 99), "zone-p99-ms")
	b.ReportMetric(percentile(zoned, 99)-percentile(plain, 99), "added-p99-ms")
}
