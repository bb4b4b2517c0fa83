package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/fsm"
	"github.com/wits/wits/internal/workload"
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
