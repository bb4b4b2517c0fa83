package zone_test

import (
	"context"
	"errors"
	"regexp"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/zone"
)

// joinBare joins a zone that has no loop, and is to have no agents.
func (r *realm) joinBare(ctx context.Context, conn *nats.Conn) (*zone.Zone, error) {
	members, err := crowd.New(compile(r.t, bt.Wait[*orc](time.Hour)), func(crowd.Handle) *orc { return nil }, crowd.Options[*orc]{})
	require.NoError(r.t, err)
	options := r.options
	options.Name = "bare"
	return zone.Join(ctx, conn, members, new(node), options)
}

// A cluster leaves some requests unanswered when zones start together.
func TestJoinAsksAgainWhenItGetsNoAnswer(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"STREAM.CREATE.wits_test_events", "PUB $KV.wits_test_leases.bare."} {
		t.Run(text, func(t *testing.T) {
			r := newRealm(t, 1, zone.Options{})
			conn, wire := r.connect()
			wire.set(trap{afterWriting, text, func() { time.AfterFunc(10*tick, wire.mend) }})
			z, err := r.joinBare(context.Background(), conn)
			require.NoError(t, err)
			assert.True(t, wire.sprung())
			assert.NoError(t, z.Close(t.Context()))
		})
	}
}

func TestAZoneThatIsClosingLeavesHandOffsToItsNamesake(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	old, south := r.join("north"), r.join("south")
	south.spawn(ids(20)...)
	r.limitEvents(1) // so that Close waits
	old.tell("nobody", 0, 1)
	var closing sync.WaitGroup
	closing.Go(old.close)
	defer closing.Wait()
	defer r.limitEvents(-1)
	r.await("it has stopped listening", func() bool { return !r.servers[0].GlobalAccount().SubscriptionInterest("wits.test.offer.north") })
	next := r.join("north")
	for _, id := range ids(20) {
		south.handOff(id, "north")
		next.awaitAgent(id)
		assert.Equal(t, zone.HandedOff, next.lastArrival().Cause)
	}
}

func TestASendThatCloseOvertakesSaysSo(t *testing.T) {
	type slow struct{}
	r := newRealm(t, 1, zone.Options{})
	var north *node
	r.options.Codecs = []brain.Codec{brain.NewCodec("slow",
		func(slow) (int, error) { north.close(); return 0, nil },
		func(int) (slow, error) { return slow{}, nil })}
	north = r.join("north")
	assert.ErrorContains(t, north.SendValue("orc", "late", slow{}), "the zone is closed")
}

func TestNoGoroutineOutlivesClose(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	conn, _ := r.connect()
	working := regexp.MustCompile(`wits/zone\.\(\*(link|session|store)\)`)
	for range 20 {
		pprof.Do(t.Context(), pprof.Labels("test", t.Name()), func(ctx context.Context) { // which its goroutines inherit
			z, err := r.joinBare(ctx, conn)
			require.NoError(t, err)
			time.Sleep(tick)
			require.NoError(t, z.Close(ctx))
		})
		var profile strings.Builder
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(&profile, 1))
		for stack := range strings.SplitSeq(profile.String(), "\n\n") {
			require.False(t, strings.Contains(stack, `"`+t.Name()+`"`) && working.MatchString(stack), stack)
		}
	}
}

func TestAZoneWhoseConnectionIsClosedSaysSoAndCanBeClosed(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Lease: shortLease})
	conn, _ := r.connect()
	z, err := r.joinBare(t.Context(), conn)
	require.NoError(t, err)
	r.limitEvents(1)
	require.NoError(t, z.Send("orc", "horn")) // which Close would wait for
	conn.Close()
	r.await("it says so", func() bool { return errors.Is(z.Update(tick), nats.ErrConnectionClosed) })
	ctx, cancel := context.WithTimeout(t.Context(), soon)
	defer cancel()
	assert.ErrorIs(t, z.Close(ctx), zone.ErrCutOff)
	assert.NoError(t, ctx.Err())
}
