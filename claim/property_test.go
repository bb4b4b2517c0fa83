package claim_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/claim"
	"github.com/wits/wits/crowd"
)

// uses is what an agent is using, as its leaves tell it and not as the pools do.
type uses struct {
	token  bool
	spot   string
	frozen bool // it is suspended, and has kept what it uses
}

// user is a leaf that uses a token or a spot for a random time.
type user struct{ ofSpot, yields bool }

func (u user) Build(b *brain.Builder[agent]) brain.Node[agent] {
	set := func(on bool) func(*context) {
		return func(c *context) {
			if c.Agent.uses.frozen = false; !u.ofSpot {
				c.Agent.uses.token = on
			} else if c.Agent.uses.spot = ""; on {
				c.Agent.uses.spot = spot.Get(c)
			}
		}
	}
	timer, length := brain.Reserve[brain.Timer](b, "timer"), brain.Reserve[time.Duration](b, "length")
	left := func(c *context) time.Duration { return *length.Get(c) - c.Elapsed(*timer.Get(c)) }
	n := brain.Node[agent]{
		IdleFor: left,
		Kind:    "user", Start: set(true), End: func(c *context, _ brain.Status) { set(false)(c) },
		Update: func(c *context) brain.Status {
			if left(c) > 0 {
				return brain.Running
			}
			*length.Get(c) += time.Duration(c.Rand().Uint64()%5) * tick
			return [...]brain.Status{brain.Success, brain.Failure, brain.Running, brain.Running, brain.Running}[c.Rand().Uint64()%5]
		},
	}
	n.Suspend, n.Resume = func(c *context) { c.Agent.uses.frozen = true }, set(true)
	if u.yields {
		n.Suspend = set(false)
	}
	return n
}

func drawClaim(t *rapid.T, ofSpot, nests bool) behaviour {
	yields := rapid.Bool().Draw(t, "yields")
	var child behaviour = user{ofSpot, yields}
	if nests && rapid.Bool().Draw(t, "nests") {
		child = bt.Sequence(child, drawClaim(t, !ofSpot, false))
	}
	c := claim.Token(tokens, child)
	before := brain.Do("nothing", func(*context) {})
	switch {
	case !ofSpot:
	case rapid.Bool().Draw(t, "chosen"):
		c = claim.Chosen(spots, spot, child)
		before = brain.Do("choose", func(c *context) { spot.Set(c, fmt.Sprint(c.Rand().Uint64()%4)) })
	default:
		c = claim.Item(spots, spot, child)
	}
	if yields {
		c.Yield()
	}
	if ofSpot && rapid.Bool().Draw(t, "consumes") {
		c.Consume()
	}
	switch rapid.IntRange(0, 2).Draw(t, "waits") {
	case 1:
		c.Wait()
	case 2:
		c.Meanwhile(brain.Commit(bt.Wait[agent](tick)))
	}
	return bt.Sequence(before, behaviour(c.PriorityFrom(brain.Between[agent](0, rapid.IntRange(0, 2).Draw(t, "priorities")))))
}

func drawBrain(t *rapid.T) behaviour {
	fickle := brain.IfContext("fickle", func(c *context) bool { return c.Rand().Uint64()%8 != 0 })
	branches := []behaviour{
		bt.Guard(fickle, drawClaim(t, false, true)), drawClaim(t, true, true), bt.Timeout(5*tick, reasoner(user{ofSpot: true})),
	}
	branches = rapid.Permutation(branches).Draw(t, "order")[:rapid.IntRange(1, 3).Draw(t, "branches")]
	branches = append(branches, bt.Wait[agent](4*tick))
	root := bt.Selector(branches...)
	if rapid.Bool().Draw(t, "reactive") {
		root = bt.ReactiveSelector(bt.Guard(fickle, branches[0]), bt.Selector(branches[1:]...))
	}
	flash := brain.Do("flash", func(*context) {})
	return bt.Interrupt(bt.Interrupt(root, flash).On("hit"), bt.Wait[agent](2*tick)).On("stunned")
}

const (
	capacity = 3
	seats    = 70 // more than a worker takes at a time
)

// A world has plain brains and two crowds on one board.
type world struct {
	t      *rapid.T
	board  *brain.Board
	minds  [3]*brain.Brain[agent]
	crowds [2]*crowd.Crowd[agent]
	wolves [3][seats]Wolf // those of each crowd, and then those of the plain brains
}

func newWorld(t *rapid.T, def *brain.Definition[agent], workers int) *world {
	w := &world{t: t}
	var err error
	w.board, err = brain.NewBoard(tokens.Is(capacity), spots.Is("0", "1", "2"))
	require.NoError(t, err)
	for i := range w.minds {
		w.minds[i] = def.New(uint64(i))
		require.NoError(t, w.minds[i].Share(w.board))
	}
	for i := range w.crowds {
		w.crowds[i], err = crowd.New(def, func(h crowd.Handle) agent { return &w.wolves[i][h.Index()] }, crowd.Options[agent]{Workers: workers, Sleep: workers > 1})
		require.NoError(t, err)
		require.NoError(t, w.crowds[i].Share(w.board))
		for seed := range uint64(seats / (1 + 20*i)) {
			h, _ := w.crowds[i].Spawn(seed)
			if i == 0 && seed > 2 && seed < seats-3 { // a few at each end, so that each gets a turn
				defer func() { require.NoError(t, w.crowds[i].Remove(h)) }()
			}
		}
	}
	return w
}

// step disturbs the world at random, and runs a frame.
func (w *world) step(seed uint64) {
	r := rand.New(rand.NewPCG(seed, 0))
	for range r.IntN(3) {
		w.disturb(r)
	}
	for _, part := range r.Perm(len(w.crowds) + len(w.minds)) {
		if i := part - len(w.crowds); i < 0 {
			require.NoError(w.t, w.crowds[part].Update(tick))
		} else {
			_, err := w.minds[i].Update(&w.wolves[2][i], tick)
			require.NoError(w.t, err)
		}
	}
}

func (w *world) disturb(r *rand.Rand) {
	group, i := r.IntN(3), r.IntN(3)
	mind, wolf := w.minds[i], &w.wolves[2][i]
	var h crowd.Handle
	if group < 2 {
		all := slices.Collect(w.crowds[group].All())
		h = all[r.IntN(len(all))]
		mind, _ = w.crowds[group].Brain(h)
		wolf = &w.wolves[group][h.Index()]
	}
	var err error
	switch event := [...]string{"stunned", "hit"}[r.IntN(2)]; r.IntN(9) {
	case 0:
		err = mind.Stop(wolf)
	case 1:
		err = mind.Reset(wolf, r.Uint64())
	case 2:
		spots.Remove(w.board, fmt.Sprint(r.IntN(4)))
	case 3, 4:
		spots.Add(w.board, fmt.Sprint(r.IntN(4)), fmt.Sprint(r.IntN(4)))
	case 5:
		if group < 2 {
			require.NoError(w.t, w.crowds[group].Remove(h))
			if h, err = w.crowds[group].Spawn(r.Uint64()); err == nil {
				err = w.crowds[group].SetInterval(h, 1+r.IntN(2))
			}
		}
	case 6:
		err = mind.Send(wolf, event)
	default:
		if group < 2 {
			err = w.crowds[group].Send(h, event)
		}
	}
	require.NoError(w.t, err)
}

// claimsRunning counts the runs of claim nodes.
func (w *world) claimsRunning() (n int) {
	minds := slices.Clone(w.minds[:])
	for _, c := range w.crowds {
		for h := range c.All() {
			mind, _ := c.Brain(h)
			minds = append(minds, mind)
		}
	}
	for _, mind := range minds {
		for _, id := range mind.Active() {
			if mind.Definition().Outline().Nodes[id].Kind == "claim" {
				n++
			}
		}
	}
	return n
}

func (w *world) checkNoneOutlivesItsRun() {
	require.LessOrEqual(w.t, tokens.Held(w.board), capacity)
	claims := tokens.Held(w.board) + tokens.Waiting(w.board) + spots.Held(w.board) + spots.Waiting(w.board)
	require.LessOrEqual(w.t, claims, w.claimsRunning())
}

func (w *world) checkNoneIsUsedTwice(evenFrozen bool) {
	users, taken := 0, map[string]bool{}
	for i := range 3 * seats {
		u := w.wolves[i/seats][i%seats].uses
		if u.frozen && !evenFrozen {
			continue
		}
		if u.token {
			users++
		}
		if u.spot != "" {
			require.False(w.t, taken[u.spot], "two use %q", u.spot)
			taken[u.spot] = true
		}
	}
	require.LessOrEqual(w.t, users, tokens.Held(w.board))
	require.LessOrEqual(w.t, len(taken), spots.Held(w.board))
}

func (w *world) checkNoneIsLeft() {
	for i, mind := range w.minds {
		require.NoError(w.t, mind.Stop(&w.wolves[2][i]))
	}
	for _, c := range w.crowds {
		for h := range c.All() {
			require.NoError(w.t, c.Remove(h))
		}
	}
	require.Zero(w.t, tokens.Held(w.board)+tokens.Waiting(w.board)+spots.Held(w.board)+spots.Waiting(w.board))
}

// keeping is how a part of a world, or the whole, is kept.
type keeping[Snapshot, Save any] interface {
	Snapshot(*Snapshot) error
	Restore(*Snapshot) error
	Save(...brain.Codec) (Save, error)
	Load(Save, ...brain.Codec) error
}

// keep returns what puts a part as it is now into its twin in some world.
func keep[Snapshot, Save any, P keeping[Snapshot, Save]](w *world, saves bool, part func(*world) P, agents func(*world) []Wolf) func(*world) {
	var snapshot Snapshot
	var save Save
	var err error
	if saves {
		save, err = part(w).Save()
	} else {
		err = part(w).Snapshot(&snapshot)
	}
	require.NoError(w.t, err)
	wolves := slices.Clone(agents(w))
	return func(into *world) {
		if copy(agents(into), wolves); saves {
			require.NoError(w.t, part(into).Load(save))
		} else {
			require.NoError(w.t, part(into).Restore(&snapshot))
		}
	}
}

func (w *world) keepAll(saves bool) (parts []func(*world)) {
	parts = append(parts, keep(w, saves, func(w *world) *brain.Board { return w.board }, func(*world) []Wolf { return nil }))
	for i := range w.minds {
		parts = append(parts, keep(w, saves, func(w *world) *brain.Brain[agent] { return w.minds[i] }, func(w *world) []Wolf { return w.wolves[2][i : i+1] }))
	}
	for i := range w.crowds {
		parts = append(parts, keep(w, saves, func(w *world) *crowd.Crowd[agent] { return w.crowds[i] }, func(w *world) []Wolf { return w.wolves[i][:] }))
	}
	return parts
}

func (w *world) checksums() (sums []uint64) {
	for _, part := range []interface{ Checksum() (uint64, error) }{w.board, w.minds[0], w.minds[1], w.minds[2], w.crowds[0], w.crowds[1]} {
		sum, err := part.Checksum()
		require.NoError(w.t, err)
		sums = append(sums, sum)
	}
	return sums
}

func drawDefinition(t *rapid.T) *brain.Definition[agent] {
	def, err := brain.Compile(drawBrain(t), spot)
	require.NoError(t, err)
	return def
}

// One world goes straight on. Its twin has more workers, sleeps, and keeps straying into another
// future, or another world, and being put back part by part in any order.
func TestClaimsAreExclusiveAndTheSameForAnyWorkersAndRollbacks(t *testing.T) {
	used, slept := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		def := drawDefinition(t)
		straight, twin := newWorld(t, def, 1), newWorld(t, def, 4)
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 30 {
			if r.IntN(8) == 0 {
				parts := twin.keepAll(r.IntN(3) == 0)
				if r.IntN(4) == 0 {
					twin = newWorld(t, def, 4)
				}
				for range r.IntN(5) {
					twin.step(r.Uint64())
				}
				for _, i := range r.Perm(len(parts)) {
					parts[i](twin)
					tokens.Held(twin.board) // to look must change nothing
				}
			}
			seed := r.Uint64()
			straight.step(seed)
			twin.step(seed)
			require.Equal(t, straight.checksums(), twin.checksums())
			twin.checkNoneOutlivesItsRun()
			twin.checkNoneIsUsedTwice(true)
			used += tokens.Held(twin.board) * spots.Held(twin.board)
			slept += straight.crowds[0].Awake() - twin.crowds[0].Awake()
		}
		twin.checkNoneIsLeft()
	})
	require.Positive(t, min(used, slept))
}

func TestNothingLeaksWhenOnlySomePartsArePutBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(t, drawDefinition(t), 2)
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var parts []func(*world)
		for range 30 {
			w.step(r.Uint64())
			if r.IntN(6) == 0 {
				parts = append(parts, w.keepAll(false)...)
			}
			for i := r.IntN(3); i > 0 && len(parts) > 0; i-- {
				parts[r.IntN(len(parts))](w)
			}
			w.checkNoneOutlivesItsRun()
		}
		save, err := w.board.Save()
		require.NoError(t, err)
		require.NoError(t, newBoard(t, tokens.Is(0), spots.Is()).Load(save), "the ledger is sound")
		for range 6 { // enough for every stun to end, and every agent to hear of what it has lost
			for i, mind := range w.minds {
				_, err := mind.Update(&w.wolves[2][i], tick)
				require.NoError(t, err)
			}
			require.NoError(t, w.crowds[0].Update(tick))
			require.NoError(t, w.crowds[1].Update(tick))
		}
		w.checkNoneIsUsedTwice(false) // one that waits for an outer claim has yet to hear of an inner
		w.checkNoneIsLeft()
	})
}
