package zone_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/zone"
)

// stir has every zone hand agents to the others at random, until the function that it returns is called.
func (r *realm) stir() (stop func()) {
	nodes := slices.Clone(r.nodes)
	for i, n := range nodes {
		random := rand.New(rand.NewPCG(uint64(i), 1))
		n.do(func() {
			n.each = func() {
				for id := range n.All() {
					if random.IntN(8) == 0 {
						_ = n.HandOff(id, nodes[random.IntN(len(nodes))].name) // it may be down
					}
				}
			}
		})
	}
	return func() {
		for _, n := range nodes {
			n.do(func() { n.each = nil })
		}
	}
}

// tellAll has a zone send numbers to some agents, a round in each frame or so.
func (n *node) tellAll(ids []string, after, last int) {
	for i := after; i < last; i++ {
		for _, id := range ids {
			n.tell(id, i, i+1)
		}
		time.Sleep(tick)
	}
}

func (r *realm) handOffs() (sum int) {
	for _, n := range r.nodes {
		n.do(func() {
			for _, a := range n.arrivals {
				if a.Cause == zone.HandedOff {
					sum++
				}
			}
		})
	}
	return sum
}

func (r *realm) awaitHandOffs(more int) {
	r.t.Helper()
	want := r.handOffs() + more
	r.await("agents are handed off", func() bool { return r.handOffs() >= want })
}

func TestEventsKeepTheirOrderWhileBothEndsTravel(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	const last = 100
	all := ids(10)
	next := func(id string) string { return all[(slices.Index(all, id)+1)%len(all)] }
	speak := brain.Do("speak", func(c *call) {
		if o := c.Agent; o.Sent < last && o.node.SendValue(next(o.id), "number", number{o.id, o.Sent + 1}) == nil {
			o.Sent++
		}
	})
	def := compile(t, listening(bt.Forever(bt.Sequence(bt.Wait[*orc](tick), speak))))
	north := r.joinWith("north", def)
	r.joinWith("south", def)
	r.joinWith("east", def)
	north.spawn(all...)
	stop := r.stir()
	north.tellAll(all, 0, last)
	r.awaitHandOffs(100)
	stop()
	for _, id := range all {
		r.awaitHeard(id, "north", last)
		r.awaitHeard(next(id), id, last)
	}
	r.awaitAll(all...)
}

func TestAnAgentLeavesOnlyAfterWhatItSentIsStored(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Checkpoint: time.Hour})
	north, south := r.join("north"), r.join("south")
	north.spawn("orc")
	r.limitEvents(1) // so events are refused, and offers are not

	// While one write is held up, the event and the offer queue behind it, and are then taken together.
	north.wire.set(trap{when: beforeWriting, text: aWrite})
	north.do(func() { require.NoError(t, north.Spawn("slow", 1, []byte("{}"))) })
	r.await("a write is held up", north.wire.sprung)
	north.tell("orc", 0, 1)
	north.handOff("orc", "south")
	north.await("has let it go", func() bool { return north.orc("orc") == nil })
	north.wire.mend()
	north.awaitAgent("slow")
	time.Sleep(30 * tick)
	south.do(func() { assert.Empty(t, south.arrivals) })
	r.limitEvents(-1)
	r.awaitHeard("orc", "north", 1)
	south.awaitAgent("orc")
}

func TestEventsThatCannotBeStoredAreGivenUpBeforeTheyCouldRepeat(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: time.Second})
	conn, _ := r.connect()
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	config := jetstream.StreamConfig{
		Name: "wits_test_events", Subjects: []string{"wits.test.event.*"},
		Duplicates: 6 * time.Second, MaxBytes: 1, Discard: jetstream.DiscardNew, MaxMsgSize: 4096,
	}
	_, err = js.CreateStream(t.Context(), config) // as an operator might
	require.NoError(t, err)
	north := r.join("north")
	north.spawn("orc")
	assert.ErrorContains(t, north.SendValue("orc", "long", make([]byte, 4096)), "the limit is 2048")
	north.tell("orc", 8, 9)
	north.awaitText(`"orc": its write, and 0 more, are being tried again`)
	north.awaitText(`"orc": events for it were not acknowledged in 3s, and may be lost`)

	config.MaxBytes, config.MaxMsgSize = -1, 1024
	_, err = js.UpdateStream(t.Context(), config)
	require.NoError(t, err)
	require.NoError(t, north.SendValue("orc", "long", make([]byte, 1500)))
	north.awaitText("bytes is dropped")
	north.tell("orc", 0, 3)
	r.awaitHeard("orc", "north", 3)
}

// outage stirs a realm and sends it events before, during and after something that befalls its servers.
func outage(r *realm, begin, end func()) {
	all := ids(12)
	north := r.join("north")
	r.join("south")
	r.join("east")
	north.spawn(all...)
	stop := r.stir()
	north.tellAll(all, 0, 20)
	r.awaitHandOffs(20)
	begin()
	north.tellAll(all, 20, 40)
	end()
	north.tellAll(all, 40, 60)
	r.awaitHandOffs(50)
	stop()
	r.awaitAll(all...)
	for _, id := range all {
		r.awaitHeard(id, "north", 60)
	}
}

func TestTheClusterLosesItsLeader(t *testing.T) {
	r := newRealm(t, 3, zone.Options{Lease: 30 * time.Second})
	outage(r, func() {
		r.await("the agents' stream has a leader", func() bool {
			for i, s := range r.servers {
				if s.JetStreamIsStreamLeader("$G", "wits_test_agents") {
					r.stop(i)
					return true
				}
			}
			return false
		})
	}, func() {})
}

func TestTheServerRestartsAfterEveryLeaseHasRunOut(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: 5 * time.Second})
	outage(r, func() { r.stop(0) }, func() {
		for _, n := range r.nodes {
			n.await("stops", func() bool { return n.cutOff })
		}
		time.Sleep(2 * time.Second)
		r.start(0)
	})
	for _, n := range r.nodes {
		n.do(func() {
			assert.False(t, slices.ContainsFunc(n.arrivals, func(a zone.Arrival) bool { return a.Cause == zone.Recovered }), "no zone is taken for dead")
		})
	}
}
