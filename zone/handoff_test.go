package zone_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/job"
	"github.com/wits/wits/zone"
)

func (o *orc) log(c *call, what ...any) {
	o.Calls = append(o.Calls, fmt.Sprintln(c.Frame(), c.Now(), what))
}

// swing is an attack of a few frames that logs each call.
type swing struct{ left int }

func (s *swing) Start(c *call) {
	s.left = 3 + c.Rand().IntN(4)
	c.Agent.log(c, "start", s.left)
}

func (s *swing) Update(c *call) brain.Status {
	if c.Agent.log(c, "swing", s.left); s.left == 2 {
		crowd.SendValue(c, crowd.Self(c), "parried", c.Rand().IntN(100)) // which is waiting as it leaves
		c.SendAfter(4*tick, brain.Event{Name: "echo"})
	}
	if s.left--; s.left == 0 {
		return brain.Success
	}
	return brain.Running
}

func (s *swing) End(c *call, status brain.Status) { c.Agent.log(c, "end", status) }

func TestAHandOffInMidAttackGivesTheSameCallsAsNone(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	fight := fsm.NewState("fight", bt.Forever(bt.Sequence(brain.Commit(brain.Task("swing", &swing{})), bt.Wait[*orc](3*tick))))
	fight.On("parried").Interrupt(bt.Wait[*orc](2 * tick))
	fight.On("echo").Do(func(c *call) { c.Agent.log(c, "echo") })
	def := compile(t, fsm.New(fight))
	const frames = 40

	still := new(orc)
	alone, err := crowd.New(def, func(crowd.Handle) *orc { return still }, crowd.Options[*orc]{})
	require.NoError(t, err)
	_, err = alone.Spawn(1)
	require.NoError(t, err)
	for range frames {
		require.NoError(t, alone.Update(tick))
	}
	require.Contains(t, strings.Join(still.Calls, ""), "echo")

	north, south := r.joinWith("north", def), r.joinWith("south", def)
	for from, to := range map[*node]string{north: "south", south: "north"} {
		from.do(func() { from.each = func() { _ = from.HandOff("orc", to) } }) // after every frame that it has
	}
	north.do(func() { require.NoError(t, north.Spawn("orc", 1, []byte("{}"))) })
	var moved orc
	r.await("it has had its frames", func() bool {
		r.visit(func(o *orc) { moved = *o })
		return moved.Steps >= frames
	})
	assert.Equal(t, still.Calls, moved.Calls[:len(still.Calls)])
	south.do(func() {
		assert.GreaterOrEqual(t, len(south.arrivals), frames/2)
		a := south.arrivals[0]
		assert.Equal(t, zone.Arrival{ID: "orc", Handle: a.Handle, Data: a.Data, Cause: zone.HandedOff, From: "north"}, a)
		assert.Empty(t, south.errs)
	})
}

func TestAnAgentComesBackFromATargetThatIsDownOrRefuses(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	north, south := r.join("north"), r.join("south")
	south.do(func() { south.refuse = func(zone.Arrival) error { return errors.New("no room") } })
	north.spawn("orc")
	for to, why := range map[string]string{"nowhere": "no zone of that name is connected", "south": "it refused: no room"} {
		north.handOff("orc", to)
		assert.EqualError(t, north.awaitError(zone.ErrRefused), fmt.Sprintf(`zone: agent "orc": the hand-off failed: zone %q: %s`, to, why))
		assert.Equal(t, zone.Returned, north.lastArrival().Cause)
		assert.Equal(t, to, north.lastArrival().From)
		r.awaitAll("orc")
	}
}

func TestATargetThatHasFailedIsNotTriedAgainAtOnce(t *testing.T) {
	north := newRealm(t, 1, zone.Options{Lease: time.Hour}).join("north")
	north.spawn("orc")
	north.handOff("orc", "nowhere")
	_ = north.awaitError(zone.ErrRefused)
	north.do(func() { assert.ErrorIs(t, north.HandOff("orc", "nowhere"), zone.ErrRefused) })
}

func TestClaimsAreGivenUpAndJobsStartAgain(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	tokens, think, answer := claim.NewTokens("attackers"), job.New[int, string]("think"), brain.NewKey[string]("answer")
	say := brain.Do("say", func(c *call) { c.Agent.Calls = append(c.Agent.Calls, answer.Get(c)) })
	def := compile(t, bt.Parallel(
		bt.Forever(bt.Succeed(claim.Token(tokens, bt.Wait[*orc](time.Hour)))),
		bt.Sequence(job.Run(think, func(*call) int { return 7 }, answer), say),
	))
	join := func(name string, work func(context.Context, int) (string, error)) (*node, *brain.Board) {
		board, err := brain.NewBoard(tokens.Is(1))
		require.NoError(t, err)
		pool, err := job.NewPool(job.Options{}, think.Handle(work))
		require.NoError(t, err)
		t.Cleanup(pool.Close)
		return r.joinWith(name, def, board, pool.Board()), board
	}
	started, cancelled := make(chan struct{}), make(chan struct{})
	north, northBoard := join("north", func(ctx context.Context, _ int) (string, error) {
		close(started)
		<-ctx.Done()
		close(cancelled)
		return "", ctx.Err()
	})
	south, southBoard := join("south", func(_ context.Context, n int) (string, error) { return fmt.Sprint("south ", n), nil })

	north.spawn("orc")
	north.await("holds the token", func() bool { return tokens.Held(northBoard) == 1 })
	<-started
	north.handOff("orc", "south")
	<-cancelled
	south.await("has the answer and its own token", func() bool {
		return south.orc("orc") != nil && slices.Equal(south.orc("orc").Calls, []string{"south 7"}) && tokens.Held(southBoard) == 1
	})
	north.do(func() { assert.Zero(t, tokens.Held(northBoard)) })
}

func TestAHandleInABrainNeverNamesAnotherAgent(t *testing.T) {
	r := newRealm(t, 1, zone.Options{})
	friends := brain.NewKey[[3]crowd.Handle]("friends")
	def := compile(t, bt.Wait[*orc](time.Hour), friends)
	north, south := r.joinWith("north", def), r.joinWith("south", def)
	north.spawn("orc", "goes", "stays")
	south.spawn(ids(4)...)
	friendsIn := func(n *node) (mind *brain.Brain[*orc], handles [3]crowd.Handle) {
		for i, id := range []string{"orc", "goes", "stays"} {
			handles[i], _ = n.Handle(id)
		}
		mind, err := n.crowd.Brain(handles[0])
		require.NoError(t, err)
		return mind, handles
	}
	north.do(func() {
		mind, handles := friendsIn(north)
		friends.Set(mind, handles)
		require.NoError(t, north.HandOff("goes", "south"))
		north.frame()
	})
	south.awaitAgent("goes")
	south.do(func() { south.arrivals = nil })
	north.handOff("orc", "south")
	south.awaitAgent("orc")
	south.do(func() {
		mind, handles := friendsIn(south)
		assert.Equal(t, [3]crowd.Handle{handles[0], 0, 0}, friends.Get(mind), "one had left before it was saved, and one is not here")
	})
	south.do(func() {
		mind, handles := friendsIn(south)
		friends.Set(mind, handles)
	})
	south.handOff("orc", "south")
	south.await("has it back", func() bool { return len(south.arrivals) == 2 })
	south.do(func() {
		mind, handles := friendsIn(south)
		assert.NotZero(t, handles[1])
		assert.Equal(t, handles, friends.Get(mind))
	})
}

func TestARollingUpgradeMigratesEachAgent(t *testing.T) {
	r := newRealm(t, 1, zone.Options{Checkpoint: time.Hour})
	build := func(second string) *brain.Definition[*orc] {
		wait := bt.Wait[*orc](time.Hour)
		return compile(t, fsm.New(fsm.NewState("guard", brain.Named("duties", bt.Parallel(brain.Named("watch", wait), brain.Named(second, wait))))))
	}
	old, upgraded := r.joinWith("old", build("whistle")), r.joinWith("new", build("hum"))
	old.spawn(ids(3)...)
	old.do(func() {
		for id := range old.All() {
			require.NoError(t, old.HandOff(id, "new"))
		}
		old.paused.Store(true)
	})
	old.close()
	r.awaitAll(ids(3)...)
	a := upgraded.lastArrival()
	assert.Equal(t, zone.HandedOff, a.Cause)
	assert.Regexp(t, `fresh .*(whistle|duties)`, a.Report.String())
	assert.NotEmpty(t, a.Report.Kept)
}
