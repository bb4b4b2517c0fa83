package zone_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/zone"
)

const (
	tick = 10 * time.Millisecond
	// shortLease is for tests that wait for a failover. The others have one that no load will outlast.
	shortLease = 3 * time.Second
	longLease  = time.Minute
)

// orc is the agent of these tests.
type orc struct {
	Steps  int
	Calls  []string
	Heard  map[string][]int // the numbers that each sender has sent
	Sent   int
	Pack   []byte
	Panics string `json:",omitempty"` // in this method of the game

	id   string
	stay int
	node *node
}

type (
	call      = brain.Context[*orc]
	behaviour = brain.Behaviour[*orc]
)

type number struct {
	From string
	N    int
}

var codecs = []brain.Codec{brain.PlainCodec[number]("number")}

func compile(t testing.TB, root behaviour, variables ...brain.Variable) *brain.Definition[*orc] {
	def, err := brain.Compile(root, variables...)
	require.NoError(t, err)
	return def
}

// listening runs a behaviour, and notes the numbers that the orc is sent.
func listening(work behaviour) behaviour {
	state := fsm.NewState("listening", work)
	state.On("number").Do(func(c *call) {
		n := c.Event().Value.(number)
		c.Agent.Heard[n.From] = append(c.Agent.Heard[n.From], n.N)
	})
	return fsm.New(state)
}

func upTo(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i+1)
	}
	return numbers
}

// realm is a cluster and its zones. When the test ends, their history must be sound.
type realm struct {
	*cluster
	options zone.Options
	history *history
	nodes   []*node
	refuse  func(zone.Arrival) error // for the zones that join
}

func newRealm(t *testing.T, servers int, options zone.Options) *realm {
	t.Parallel()
	options.Realm, options.Codecs, options.Replicas = "test", codecs, servers
	options.Lease, options.Checkpoint = cmp.Or(options.Lease, longLease), cmp.Or(options.Checkpoint, 200*time.Millisecond)
	r := &realm{cluster: newCluster(t, servers), options: options, history: newHistory()}
	t.Cleanup(func() { assert.True(t, r.history.sound(), "an agent had two owners, or arrived other than as it left") })
	return r
}

// node is a zone and its game, whose loop is a goroutine.
type node struct {
	*zone.Zone
	realm  *realm
	name   string
	wire   *wire
	paused atomic.Bool

	mu       sync.Mutex // is held for each frame, and guards the rest
	crowd    *crowd.Crowd[*orc]
	orcs     map[crowd.Handle]*orc
	arrivals []zone.Arrival
	errs     []error
	cutOff   bool // in the last frame
	deeds    []deed
	refuse   func(zone.Arrival) error
	each     func() // is called before each frame
}

func (r *realm) join(name string) *node {
	return r.joinWith(name, compile(r.t, listening(bt.Wait[*orc](time.Hour))))
}

func (r *realm) joinWith(name string, def *brain.Definition[*orc], boards ...*brain.Board) *node {
	n := &node{realm: r, name: name, refuse: r.refuse, orcs: map[crowd.Handle]*orc{}}
	var err error
	n.crowd, err = crowd.New(def, func(h crowd.Handle) *orc { return n.orcs[h] }, crowd.Options[*orc]{After: func(o *orc, _ brain.Status) {
		o.Steps++
		n.note(runs, o, 0)
	}})
	require.NoError(r.t, err)
	require.NoError(r.t, n.crowd.Share(boards...))
	conn, wire := r.connect()
	options := r.options
	n.wire, options.Name = wire, name
	require.EventuallyWithT(r.t, func(t *assert.CollectT) { // a cluster takes a while to elect its leader
		ctx, cancel := context.WithTimeout(r.t.Context(), 5*time.Second)
		defer cancel()
		n.Zone, err = zone.Join(ctx, conn, n.crowd, n, options)
		assert.NoError(t, err)
	}, soon, 10*tick)

	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ; r.t.Context().Err() == nil; time.Sleep(tick) {
			n.do(func() {
				if !n.paused.Load() {
					n.frame()
				}
			})
		}
	}()
	r.t.Cleanup(func() {
		<-stopped
		_ = n.Close(r.t.Context()) // which has ended, so this does not wait
	})
	r.nodes = append(r.nodes, n)
	return n
}

// do calls a function between frames.
func (n *node) do(f func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	began := time.Now()
	f()
	n.realm.history.add(began, time.Now(), n.deeds...)
	n.deeds = nil
}

func (n *node) frame() {
	if n.each != nil {
		n.each()
	}
	err := n.Update(tick)
	if n.cutOff = errors.Is(err, zone.ErrCutOff); err != nil {
		n.errs = append(n.errs, err)
	}
}

func (n *node) note(v verb, o *orc, cause zone.Cause) {
	n.deeds = append(n.deeds, deed{o.id, v, o.stay, cause, o.Steps})
}

func (n *node) Arrive(a zone.Arrival) error {
	if n.refuse != nil {
		if err := n.refuse(a); err != nil {
			return err
		}
	}
	o := &orc{Heard: map[string][]int{}, id: a.ID, stay: n.realm.history.newStay(), node: n}
	if err := json.Unmarshal(a.Data, o); err != nil {
		return err
	}
	n.orcs[a.Handle], n.arrivals = o, append(n.arrivals, a)
	if a.Cause == zone.Spawned && a.From != "" {
		a.Cause = zone.Recovered
	}
	n.note(arrives, o, a.Cause)
	return nil
}

func (n *node) Save(h crowd.Handle) ([]byte, error) {
	n.orcs[h].panicIn("Save")
	return json.Marshal(n.orcs[h])
}

func (n *node) Leave(h crowd.Handle) {
	n.note(leaves, n.orcs[h], 0)
	defer delete(n.orcs, h)
	n.orcs[h].panicIn("Leave")
}

// kill stops the game and cuts its wire, so that nothing more is heard of it.
func (n *node) kill() {
	n.paused.Store(true)
	n.wire.cut()
}

// killAt has the node die as some text passes on its wire.
func (n *node) killAt(when moment, text string) {
	n.wire.set(trap{when, text, func() { n.paused.Store(true) }})
}

func (n *node) close() {
	n.paused.Store(true)
	n.do(func() { assert.NoError(n.realm.t, n.Close(n.realm.t.Context())) })
}

// orc returns an agent if the zone has it. It is for use between frames.
func (n *node) orc(id string) *orc {
	h, _ := n.Handle(id)
	return n.orcs[h]
}

// await waits until something is true between two of the node's frames.
func (n *node) await(what string, is func() bool) {
	n.realm.t.Helper()
	n.realm.await(n.name+" "+what, func() (ok bool) {
		n.do(func() { ok = is() })
		return ok
	})
}

func (r *realm) await(what string, is func() bool) {
	r.t.Helper()
	for began := time.Now(); !is(); time.Sleep(tick / 2) {
		if time.Since(began) > soon {
			for _, n := range r.nodes {
				n.do(func() {
					r.t.Logf("%s has %d agents, and last said: %v", n.name, len(n.orcs), n.errs[max(0, len(n.errs)-3):])
				})
			}
			require.FailNow(r.t, "gave up waiting until "+what)
		}
	}
}

func (n *node) awaitAgent(id string) {
	n.realm.t.Helper()
	n.await("has "+id, func() bool { return n.orc(id) != nil })
}

// awaitError returns the first error of an Update that has a cause.
func (n *node) awaitError(cause error) (err error) {
	n.realm.t.Helper()
	n.await("says "+cause.Error(), func() bool {
		i := slices.IndexFunc(n.errs, func(err error) bool { return errors.Is(err, cause) })
		if i >= 0 {
			err, n.errs = n.errs[i], n.errs[i+1:]
		}
		return i >= 0
	})
	return err
}

func (n *node) spawn(ids ...string) {
	n.realm.t.Helper()
	n.do(func() {
		for _, id := range ids {
			require.NoError(n.realm.t, n.Spawn(id, 1, []byte("{}")))
		}
	})
	for _, id := range ids {
		n.awaitAgent(id)
	}
}

func (n *node) handOff(id, to string) {
	n.realm.t.Helper()
	n.await("hands off "+id, func() bool { return n.HandOff(id, to) == nil })
}

func (n *node) lastArrival() (a zone.Arrival) {
	n.do(func() { a = n.arrivals[len(n.arrivals)-1] })
	return a
}

// tell sends an agent the numbers after one, up to another.
func (n *node) tell(id string, after, last int) {
	n.realm.t.Helper()
	for i := after + 1; i <= last; i++ {
		n.realm.await("a number is sent", func() bool { return n.SendValue(id, "number", number{n.name, i}) == nil })
	}
}

func ids(n int) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprint("orc-", i))
	}
	return all
}

// visit shows a function each agent that a running zone holds.
func (r *realm) visit(see func(*orc)) {
	for _, n := range r.nodes {
		n.do(func() {
			for _, h := range n.All() {
				if !n.paused.Load() && !n.cutOff {
					see(n.orcs[h])
				}
			}
		})
	}
}

// awaitAll waits until the running zones hold each of some agents once, and no other.
func (r *realm) awaitAll(ids ...string) {
	r.t.Helper()
	r.await("each agent is held once", func() bool {
		var held []string
		r.visit(func(o *orc) { held = append(held, o.id) })
		slices.Sort(held)
		return slices.Equal(held, slices.Sorted(slices.Values(ids)))
	})
}

// awaitHeard waits until an agent has heard a sender's last number, and checks that it had each once, in order.
func (r *realm) awaitHeard(id, from string, last int) {
	r.t.Helper()
	var heard []int
	r.await(fmt.Sprintf("%s has heard %d from %s", id, last, from), func() bool {
		r.visit(func(o *orc) {
			if o.id == id {
				heard = slices.Clone(o.Heard[from])
			}
		})
		return slices.Contains(heard, last)
	})
	assert.Equal(r.t, upTo(last), heard, "%s from %s", id, from)
}

// operator returns the store as an operator sees it.
func (r *realm) operator() (jetstream.JetStream, jetstream.Stream) {
	conn, _ := r.connect()
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(soon))
	require.NoError(r.t, err)
	agents, err := js.Stream(r.t.Context(), "wits_test_agents")
	require.NoError(r.t, err)
	return js, agents
}

// awaitRecord waits until the stored record of an agent is as wanted.
func (r *realm) awaitRecord(id string, is func(*jetstream.RawStreamMsg) bool) (record *jetstream.RawStreamMsg) {
	r.t.Helper()
	_, agents := r.operator()
	r.await("the record of "+id+" is as wanted", func() bool {
		var err error
		record, err = agents.GetLastMsgForSubject(r.t.Context(), "wits.test.agent."+id)
		return err == nil && is(record)
	})
	return record
}
