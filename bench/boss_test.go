package bench

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/inspect"
)

// boss is the agent of a machine with all that a real one has: nested states,
// polled and forced transitions, an interruption, and trees with commit windows.
type boss struct {
	hp                    float64
	frames, blows, alarms int
}

type script = brain.Context[*boss]

// move lasts for some frames, and may land a blow.
type move struct{ Frames, Blows, done int }

func (m *move) Update(c *script) brain.Status {
	c.Agent.frames++
	if m.done++; m.done < m.Frames {
		return brain.Running
	}
	c.Agent.blows += m.Blows
	return brain.Success
}

// Each move starts on the frame that the last one ends, which fixes when the
// first blow lands and how long an attack takes.
const firstBlow, attackFrames = 14, 20

func bossMachine(tb testing.TB) *brain.Definition[*boss] {
	attacks := bt.Forever(bt.Sequence(
		brain.Task("wind up", &move{Frames: 9}),
		brain.Commit(brain.Task("swing", &move{Frames: 6, Blows: 1})),
		brain.Task("recover", &move{Frames: 8}),
	))
	below := func(name string, hp float64) brain.Condition[*boss] {
		return brain.If(name, func(b *boss) bool { return b.hp < hp })
	}
	p1, p2, p3 := fsm.NewState("phase 1", attacks), fsm.NewState("phase 2", attacks), fsm.NewState("phase 3", attacks)
	fight := hfsm.Group("fight", p1, p2, p3).OnEnter(func(c *script) { c.Agent.alarms++ })
	asleep, dead := fsm.NewState("asleep", bt.Wait[*boss](time.Hour)), hfsm.Final[*boss]("dead")
	alive := hfsm.Group("alive", fight, asleep)

	p1.When(below("hurt", 0.66)).GoTo(p2)
	p2.When(below("desperate", 0.33)).GoTo(p3)
	fight.On("calm").GoTo(asleep)
	asleep.On("alarm").GoTo(fight)
	fight.On("stun").Interrupt(bt.Wait[*boss](time.Second))
	alive.When(below("slain", 0.001)).Force().GoTo(dead)
	alive.On("banish").Force().GoTo(dead)
	return compile(tb, hfsm.New(alive, dead))
}

func timeBossFrames(b *testing.B, observers ...brain.Observer) {
	const warmUp = 1000
	mind, agent := bossMachine(b).New(1), &boss{hp: 1}
	mind.Observe(observers...)
	update(b, mind, agent, warmUp)
	begin(b)
	update(b, mind, agent, b.N)
	b.StopTimer()
	require.Equal(b, (warmUp+b.N+attackFrames-firstBlow)/attackFrames, agent.blows)
}

// counter is the cheapest observer.
type counter int

func (c *counter) Observe(brain.Record) { *c++ }

// timeRoundTrips times one half of keeping a boss's brain in mid-swing and
// putting it back, and checks that the two together lose nothing.
func timeRoundTrips(b *testing.B, timed int, halves [2]func(*brain.Brain[*boss]) error) {
	mind, agent := bossMachine(b).New(1), &boss{hp: 1}
	update(b, mind, agent, 10)
	want, err := mind.Checksum()
	require.NoError(b, err)
	require.NoError(b, halves[0](mind))
	begin(b)
	for range b.N {
		if err := halves[timed](mind); err != nil {
			b.Fatal(err)
		}
	}
	b.StopTimer()
	update(b, mind, agent, 10)
	require.NoError(b, halves[1](mind))
	got, err := mind.Checksum()
	require.NoError(b, err)
	require.Equal(b, want, got)
}

func BenchmarkBoss(b *testing.B) {
	b.Run("op=frame", func(b *testing.B) { timeBossFrames(b) })
	b.Run("op=observed", func(b *testing.B) {
		records := new(counter)
		timeBossFrames(b, records)
		require.Greater(b, int(*records), b.N)
	})
	b.Run("op=recorded", func(b *testing.B) { timeBossFrames(b, inspect.NewRecorder(600)) })
	b.Run("op=send", func(b *testing.B) {
		mind, agent := bossMachine(b).New(1), &boss{hp: 1}
		require.NoError(b, mind.Start(agent))
		begin(b)
		for i := range b.N {
			if err := mind.Send(agent, [...]string{"calm", "alarm"}[i&1]); err != nil {
				b.Fatal(err)
			}
		}
		b.StopTimer()
		require.Equal(b, 1+b.N/2, agent.alarms)
	})

	var snapshot brain.Snapshot
	rollback := [...]func(*brain.Brain[*boss]) error{
		func(mind *brain.Brain[*boss]) error { return mind.Snapshot(&snapshot) },
		func(mind *brain.Brain[*boss]) error { return mind.Restore(&snapshot) },
	}
	b.Run("op=snapshot", func(b *testing.B) { timeRoundTrips(b, 0, rollback) })
	b.Run("op=restore", func(b *testing.B) { timeRoundTrips(b, 1, rollback) })

	var file []byte
	saving := [...]func(*brain.Brain[*boss]) error{
		func(mind *brain.Brain[*boss]) error {
			save, err := mind.Save()
			if err == nil {
				file, err = save.MarshalBinary()
			}
			return err
		},
		func(mind *brain.Brain[*boss]) error {
			var save brain.Save
			if err := save.UnmarshalBinary(file); err != nil {
				return err
			}
			return mind.Load(save)
		},
	}
	b.Run("op=save", func(b *testing.B) { timeRoundTrips(b, 0, saving) })
	b.Run("op=load", func(b *testing.B) { timeRoundTrips(b, 1, saving) })
}
