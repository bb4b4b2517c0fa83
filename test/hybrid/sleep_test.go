package hybrid

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/crowd"
	"github.com/wits/wits/guest"
	"github.com/wits/wits/utility"
)

// nap is a task of the game's that says when it is due.
type nap struct {
	at     place `wits:"shared"`
	length time.Duration
	timer  brain.Timer
}

func (n *nap) IdleFor(c *context) time.Duration { return n.length - c.Elapsed(n.timer) }

func (n *nap) End(c *context, how brain.Status) { n.at.tell(c, "end "+how.String()) }

func (n *nap) Update(c *context) brain.Status {
	if c.Elapsed(n.timer) < n.length {
		return brain.Running
	}
	c.Agent.logf("woke at %v, frame %d, by %v, and drew %d", c.Now(), c.Frame(), c.Delta(), c.Rand().IntN(100))
	return brain.Success
}

func napping(d time.Duration, child behaviour) behaviour {
	return bt.Sequence(child, brain.Task("nap", &nap{at: place{name: "nap"}, length: d}))
}

func pondering(d time.Duration, child behaviour) behaviour {
	mood := utility.Consider("mood", func(a *agent) float64 { a.logf("ponders"); return float64(a.world & 1) })
	return utility.Reasoner(utility.NewOption("act", child, mood)).Interval(d)
}

// drowsy draws a sketch in which most of what would keep a member awake has been replaced.
func (k *sketcher) drowsy() *sketch {
	root := k.inviting()
	for _, s := range root.all() {
		if s.probed = false; k.oneIn(8) {
			continue
		}
		switch s.kind {
		case "task", "action", "condition":
			s.kind = pick(k.t, []string{"wait", "wait", "listen"})
		case "guard":
			s.kind, s.given = "given", pick(k.t, []func(time.Duration, behaviour) behaviour{napping, pondering})
		case "planner", "switch":
			s.kind = pick(k.t, []string{"plain", "parallel", "random"})
		}
	}
	return root
}

// A dormitory is a crowd and the game around it.
type dormitory struct {
	*crowd.Crowd[*agent]
	t       *rapid.T
	root    *sketch
	library guest.Library[*agent]
	agents  [70]agent // more than a block
	minds   map[crowd.Handle]*mind
	past    crowd.Snapshot
	save    crowd.Save
	errs    []string
}

func newDormitory(t *rapid.T, root *sketch, options crowd.Options[*agent]) *dormitory {
	d := &dormitory{t: t, root: root, minds: map[crowd.Handle]*mind{}}
	var err error
	d.Crowd, err = crowd.New(d.compile(), func(h crowd.Handle) *agent { return &d.agents[h.Index()] }, options)
	require.NoError(t, err)
	for i := range d.agents {
		d.spawn(uint64(i))
	}
	for h := range d.All() {
		if h.Index()%64 > 2 {
			d.note(d.Remove(h))
		}
	}
	return d
}

func (d *dormitory) compile() *brain.Definition[*agent] {
	return compileWith(d.t, d.root, func(_ string, mood brain.Key[string], x, y behaviour) behaviour {
		if d.library.Outline("y") != nil {
			return bt.Sequence(x, y) // a second would replace the guests of the first
		}
		require.NoError(d.t, d.library.Add("x", x))
		require.NoError(d.t, d.library.Add("y", y))
		return guest.Run(&d.library, mood)
	})
}

func (d *dormitory) note(err error) {
	if err != nil {
		d.errs = append(d.errs, err.Error())
	}
}

func (d *dormitory) spawn(seed uint64) {
	h, err := d.Spawn(seed)
	require.NoError(d.t, err)
	d.minds[h], _ = d.Brain(h)
	moods[0].Set(d.minds[h], "x")
	moods[1].Set(d.minds[h], "y")
}

// meddle does something between frames, often through a pointer to a brain that it has had for long.
func (d *dormitory) meddle(r *rand.Rand) {
	all := slices.Collect(d.All())
	h := all[r.IntN(len(all))]
	if d.minds[h] == nil {
		d.minds[h], _ = d.Brain(h)
	}
	m, a, event := d.minds[h], &d.agents[h.Index()], events[r.IntN(len(events))]
	var err error
	switch r.IntN(40) {
	case 0, 1, 2, 3, 4, 5, 6, 7, 8, 9:
		err = d.SendValue(h, event, 1)
	case 10, 11, 12:
		err = m.SendValue(a, event, 2)
	case 13:
		err = m.Suspend(a)
	case 14, 15:
		err = m.Resume(a)
	case 16:
		err = m.SendAfter(3*tick, brain.Event{Name: event})
	case 17:
		_, err = m.Update(a, tick)
	case 18:
		moods[r.IntN(2)].Set(m, moodNames[r.IntN(len(moodNames))])
	case 19:
		err = d.SetInterval(h, 1+r.IntN(4)/3)
	case 20:
		err = d.Remove(h)
		d.spawn(r.Uint64())
	case 21:
		err = d.Snapshot(&d.past)
	case 22:
		err = d.Restore(&d.past)
	case 23:
		d.save, err = d.Save()
	case 24:
		_, err = d.Migrate(d.save)
	case 25:
		var sum uint64
		sum, err = m.Checksum()
		a.logf("has the checksum %d", sum)
	case 26:
		err = d.library.Add("x", bt.Wait[*agent](time.Duration(r.IntN(9))*tick))
	case 27:
		d.library.Remove("y")
		_, err = d.Reload(d.compile())
	case 28:
		err = m.Reset(a, 7)
	case 29, 30, 31, 32:
		var sum uint64
		sum, err = d.Checksum()
		a.logf("is in a crowd with the checksum %d", sum)
	}
	d.note(err)
}

// frame plays one, and returns the calls and the errors.
func (d *dormitory) frame(seed uint64) (calls []string) {
	r := rand.New(rand.NewPCG(seed, 0))
	for h := range d.All() {
		d.agents[h.Index()] = agent{world: uint16(r.Uint32()), fuel: 4}
	}
	d.meddle(r)
	d.note(d.Update([]time.Duration{tick / 3, tick / 3, tick / 2, tick, 0, 3 * tick}[r.IntN(6)]))
	for i := range d.agents {
		for _, call := range d.agents[i].calls {
			calls = append(calls, fmt.Sprint(i, " ", call))
		}
		d.agents[i].calls = nil
	}
	calls, d.errs = append(calls, d.errs...), nil
	return calls
}

func TestACrowdThatSleepsDoesWhatOneDoesThatIsAwake(t *testing.T) {
	sleptIn, updates, skipped := map[string]bool{}, 0, 0
	rapid.Check(t, func(t *rapid.T) {
		root, options := (&sketcher{t: t}).drowsy(), crowd.Options[*agent]{Expansions: pick(t, []int{0, 0, 5})}
		t.Logf("%#v", root)
		if below(t, 4) == 0 {
			options.Before = func(a *agent, dt time.Duration) { a.logf("before %v", dt) }
			options.After = func(a *agent, status brain.Status) { a.logf("after %v", status) }
		}
		awake := newDormitory(t, root, options)
		options.Sleep, options.Workers = true, 1+below(t, 2)
		asleep, seed := newDormitory(t, root, options), rapid.Uint64().Draw(t, "seed")
		for frame := range uint64(60) {
			require.Equal(t, awake.frame(seed+frame), asleep.frame(seed+frame), "frame %d", frame)
			updates, skipped = updates+awake.Awake(), skipped+awake.Awake()-asleep.Awake()
			if m := asleep.minds[1<<32]; asleep.Has(1<<32) && m.WhyAwake() == "" {
				for _, node := range m.Active() {
					sleptIn[m.Outline().Nodes[node].Kind] = true
				}
			}
		}
		want, err := awake.Checksum()
		require.NoError(t, err)
		got, err := asleep.Checksum()
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
	assert.Greater(t, skipped, updates/10)
	assert.Subset(t, slices.Collect(maps.Keys(sleptIn)), []string{"machine", "wait", "parallel", "interrupt"})
}

// What a lone brain says is idle changes only its clock and its count of frames.
func TestAnUpdateOfAnIdleBrainCallsNothing(t *testing.T) {
	idle := 0
	rapid.Check(t, func(t *rapid.T) {
		m := compileWith(t, (&sketcher{t: t}).drowsy(), fromLibraries(t)).New(1)
		moods[0].Set(m, "x")
		for _, s := range drawScript(t) {
			s.play(m, nil)
			d := m.IdleFor()
			require.Equal(t, d > 0, m.WhyAwake() == "")
			if d > 0 {
				idle++
				require.Equal(t, []string{"gives running"}, step{call: "update", dt: min(d-1, time.Hour), world: ^s.world}.play(m, nil))
				require.Positive(t, m.IdleFor())
			}
		}
	})
	assert.Positive(t, idle)
}
