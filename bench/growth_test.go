package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/hfsm"
	"github.com/wits/wits/test/workload"
	"github.com/wits/wits/utility"
)

// wideTree is a reactive selector of about n nodes, in which every frame tests
// the condition of every branch, and only the last one holds.
func wideTree(n int) brain.Behaviour[*tally] {
	never := brain.If("never", func(t *tally) bool { return t.done < 0 })
	var branches []brain.Behaviour[*tally]
	for range n/3 - 1 {
		branches = append(branches, bt.ReactiveSequence(never, brain.Action("busy", keepBusy)))
	}
	return bt.ReactiveSelector(append(branches, brain.Do("done", finish))...)
}

// ring is a machine of n states that moves on to the next in every frame.
func ring(n int) brain.Behaviour[*tally] {
	always := brain.If("always", func(t *tally) bool { return t.done >= 0 })
	states := make([]*fsm.State[*tally], n)
	for i := range states {
		states[i] = fsm.NewState(fmt.Sprint(i), brain.Action("busy", keepBusy)).OnExit(finish)
	}
	for i, state := range states {
		state.When(always).GoTo(states[(i+1)%n])
	}
	return fsm.New(states...)
}

// regions is a statechart of n parallel regions, each of which changes state in
// every frame.
func regions(n int) brain.Behaviour[*tally] {
	always := brain.If("always", func(t *tally) bool { return t.done >= 0 })
	all := make([]*fsm.State[*tally], n)
	for i := range all {
		tick := fsm.NewState(fmt.Sprint("tick ", i), brain.Action("busy", keepBusy)).OnExit(finish)
		tock := fsm.NewState(fmt.Sprint("tock ", i), brain.Action("busy", keepBusy)).OnExit(finish)
		tick.When(always).GoTo(tock)
		tock.When(always).GoTo(tick)
		all[i] = hfsm.Group(fmt.Sprint("region ", i), tick, tock)
	}
	return hfsm.New(hfsm.Parallel("regions", all...))
}

func failing() brain.Behaviour[*tally] {
	return brain.Action("fail", func(c *brain.Context[*tally]) brain.Status {
		finish(c)
		return brain.Failure
	})
}

// failingChildren is a random selector that tries all its n children in every frame.
func failingChildren(n int) brain.Behaviour[*tally] {
	children := make([]brain.Behaviour[*tally], n)
	for i := range children {
		children[i] = failing()
	}
	return bt.RandomSelector(children...)
}

// failingOptions is a reasoner that draws all its n options, one after another,
// in every frame. The draw widens as the best of them fail.
func failingOptions(n int) brain.Behaviour[*tally] {
	options, dice := make([]*utility.Option[*tally], n), brain.NewRand(1)
	for i := range options {
		x := 1 - dice.Float64()
		options[i] = utility.NewOption(fmt.Sprint(i), failing(), utility.Consider("input", func(*tally) float64 { return x }))
	}
	return utility.Reasoner(options...).NearBest(0.5).RetryAfter(0)
}

// grow times compiling, making a brain and a frame, at a size and at ten times
// that. Frames runs n frames of a new brain, and checks what they did.
func grow[A any](b *testing.B, of string, usual int, describe func(int) brain.Behaviour[A], frames func(*testing.B, *brain.Brain[A], int)) {
	each := func(op string, measure func(b *testing.B, root brain.Behaviour[A], def *brain.Definition[A])) {
		for _, size := range []int{usual, 10 * usual} {
			b.Run(fmt.Sprintf("op=%s/%s=%d", op, of, size), func(b *testing.B) {
				root := describe(size)
				measure(b, root, compile(b, root))
			})
		}
	}
	each("compile", func(b *testing.B, root brain.Behaviour[A], def *brain.Definition[A]) {
		begin(b)
		for range b.N {
			def = compile(b, root)
		}
		b.StopTimer()
		frames(b, def.New(1), 1)
	})
	each("spawn", func(b *testing.B, _ brain.Behaviour[A], def *brain.Definition[A]) {
		var mind *brain.Brain[A]
		begin(b)
		for range b.N {
			mind = def.New(1)
		}
		b.StopTimer()
		frames(b, mind, 1)
	})
	each("update", func(b *testing.B, _ brain.Behaviour[A], def *brain.Definition[A]) {
		mind := def.New(1)
		begin(b)
		frames(b, mind, b.N)
	})
}

func BenchmarkGrowth(b *testing.B) {
	tallied := func(b *testing.B, mind *brain.Brain[*tally], n int) {
		t := new(tally)
		update(b, mind, t, n)
		require.Equal(b, n, t.done)
	}
	grow(b, "nodes", 300, wideTree, tallied)
	grow(b, "states", 100, ring, tallied)

	// In these, a frame does something for each part.
	for _, shape := range []struct {
		of       string
		usual    int
		describe func(int) brain.Behaviour[*tally]
	}{{"regions", 30, regions}, {"failing-children", 300, failingChildren}, {"failing-options", 100, failingOptions}} {
		for _, size := range []int{shape.usual, 10 * shape.usual} {
			b.Run(fmt.Sprintf("op=update/%s=%d", shape.of, size), func(b *testing.B) {
				mind, t := compile(b, shape.describe(size)).New(1), new(tally)
				update(b, mind, new(tally), 1)
				begin(b)
				update(b, mind, t, b.N)
				require.Equal(b, size*b.N, t.done)
			})
		}
	}

	reasoner := func(n int) brain.Behaviour[*workload.Situation] { return workload.Reasoner(n) }
	all, want := workload.NewSituations(), workload.NewSituations()
	for i := range want {
		want[i].ByHand()
	}
	grow(b, "options", 16, reasoner, func(b *testing.B, mind *brain.Brain[*workload.Situation], n int) {
		for i := range n {
			s := &all[i%workload.Situations]
			s.Winner = -1
			// The first 16 options are the workload's, so no other of them can win.
			if update(b, mind, s, 1); s.Winner < 16 && s.Winner != want[i%workload.Situations].Winner {
				b.Fatalf("option %d won in situation %d", s.Winner, i%workload.Situations)
			}
		}
	})

	for _, agents := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("op=spawn/agents=", agents), func(b *testing.B) {
			def, all := soldierTree(b), workload.NewSoldiers(agents)
			begin(b)
			for range b.N {
				require.Equal(b, agents, muster(b, def, all, 1).Len())
			}
		})
	}
	for _, agents := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("op=update/agents=", agents), func(b *testing.B) {
			all, want := workload.NewSoldiers(agents), workload.NewSoldiers(agents)
			frame, byHand := framesByCrowd(1)(b, all), framesByHand(b, want)
			for range 8 {
				frame()
				byHand()
			}
			require.Equal(b, workload.Checksum(want), workload.Checksum(all))
			begin(b)
			for range b.N {
				frame()
			}
		})
	}
}
