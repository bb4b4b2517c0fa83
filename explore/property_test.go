package explore_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/explore"
	"github.com/wits/wits/internal/run"
	_ "github.com/wits/wits/internal/seeded"
	"github.com/wits/wits/load"
)

const dt = 100 * time.Millisecond

type nobody struct{}

// compile loads a brain with stubs.
func compile(text string) (*brain.Definition[nobody], error) {
	return load.NewRegistry[nobody]().Stub().Load(fstest.MapFS{"b.yaml": {Data: []byte("wits: 1\n" + text)}}, "b.yaml")
}

// author writes a small random brain, in which every leaf and every state has a name of its own.
type author struct {
	*rapid.T
	names  []string
	chance bool
}

func (a *author) one(of ...string) string { return rapid.SampledFrom(of).Draw(a.T, "") }

func (a *author) name() string {
	a.names = append(a.names, "n"+strconv.Itoa(len(a.names)))
	return a.names[len(a.names)-1]
}

// fill replaces T with a time, C with a condition, E with an event, N with a name and B with a behaviour.
func (a *author) fill(pattern string, depth int) string {
	var out strings.Builder
	for _, r := range pattern {
		switch r {
		case 'T':
			out.WriteString(a.one("100ms", "200ms", "250ms", "400ms", "1200ms"))
		case 'C':
			out.WriteString(a.fill(a.one("a", "a", "not a", "{held: a, for: T}", "now > T"), 0))
		case 'E':
			out.WriteString(a.one("x", "y"))
		case 'N':
			out.WriteString(a.name())
		case 'B':
			out.WriteString(a.behaviour(depth - 1))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (a *author) behaviour(depth int) string {
	if depth <= 0 {
		return a.fill(a.one("N", "N", "{name: N, wait: T}", "[N, {check: C}]", "[{check: C}, N]", "{name: N, wait for event: E}", "{send: E, after: T}", "{fail: N}"), 0)
	}
	pattern := a.one(
		"[B, B]", "{selector: [B, B]}", "{reactive selector: [{guard: C, do: B}, B]}", "{parallel: [B, B]}", "{commit: B}", "{forever: B}",
		"{selector: [{cooldown: T, do: B}, B]}", "{selector: [{cooldown on end: T, do: B}, B]}", "{timeout: T, do: B}", "{delay: T, do: B}",
		"{repeat every: T, do: B}", "{service: N, every: T, do: B}", "{interrupt: B, on: E, with: B}", "{memory sequence: [B, B]}",
		"{random selector: [B, B]}", "{selector: [{chance: 0.5, do: B}, B]}", "[{random wait: [100ms, 300ms]}, B]",
		"{machine: {states: {N: {do: B, transitions: [{on: E, go to: two}, {after: T, if: C, go to: two}]}, two: {do: B}}}}",
		"{machine: {states: {one: {do: B, transitions: [{on: E, interrupt: B}, {after: T, go to: two}]}, two: {do: N, transitions: [{when: C, force: true, go to: one}]}}}}",
		strings.ReplaceAll(`{machine: {states: {@: {do: B, transitions: [{when: 'time_in("@") > T', go to: two}]}, two: {do: B, transitions: [{on: E, go to: @}]}}}}`, "@", fmt.Sprint("timed", depth)),
		"{reasoner: {retry after: T, options: {N: {do: B, cooldown: T}, N: {do: B, if: C, weight: 0.5}}, fallback: N}}",
		"{reasoner: {interval: T, min run: T, back off: [100ms, 400ms], options: {N: {do: B, if: C}, N: {do: B, weight: 0.5}}}}",
		"{planner: {facts: {p: false, q: false}, goals: {N: {wants: q}}, fallback: N, actions: "+
			"{N: {gives: p, retry after: T, do: B}, N: {needs: p, gives: q, retry after: T, do: B}, N: {gives: q, cost: 5, back off: [100ms, 400ms], do: B}}}}",
	)
	a.chance = a.chance || strings.Contains(pattern, "random") || strings.Contains(pattern, "chance")
	return a.fill(pattern, depth)
}

// enumeration tries every sequence of inputs, frames and events on a brain, and takes two
// states for one only if their checksums, which have the clock in them, are the same.
type enumeration struct {
	mind   *brain.Brain[nobody]
	input  int
	seeds  uint64
	frozen map[int]bool
}

func (e *enumeration) Observe(r brain.Record) {
	switch r.Kind {
	case brain.Synced:
		clear(e.frozen)
	case brain.Suspended, brain.Resumed, brain.Ended:
		e.frozen[r.Node] = r.Kind == brain.Suspended
	}
}

// running returns the names of what is running and not suspended.
func (e *enumeration) running() (names []string) {
	for _, id := range e.mind.Active() {
		if !e.frozen[id] {
			names = append(names, e.mind.Outline().Nodes[id].Name)
		}
	}
	return names
}

// walk visits what is running after each step, for as many steps as it can within so many states, and returns that number.
func (e *enumeration) walk(t *rapid.T, most int, visit func(depth int, running []string)) (depth int) {
	layer, seen := []*brain.Snapshot{new(brain.Snapshot)}, map[uint64]bool{}
	require.NoError(t, e.mind.Snapshot(layer[0]))
	for ; len(seen) < most && depth < 30; depth++ {
		var next []*brain.Snapshot
		for _, from := range layer {
			for way := range 6 * e.seeds {
				_, _ = e.mind.Restore(from), e.mind.SetVariable(e.input, way%2 == 0)
				run.OfBrain(e.mind).Rand = uint64(*brain.NewRand(way/6 + uint64(len(seen))))
				if event := []string{"", "x", "y"}[way/2%3]; event == "" {
					_, _ = e.mind.Update(nobody{}, dt)
				} else {
					_ = e.mind.Send(nobody{}, event)
				}
				visit(depth+1, e.running())
				run.OfBrain(e.mind).Rand, _ = 0, e.mind.SetVariable(e.input, false)
				if sum, _ := e.mind.Checksum(); !seen[sum] {
					seen[sum], next = true, append(next, new(brain.Snapshot))
					_ = e.mind.Snapshot(next[len(next)-1])
				}
			}
		}
		layer = next
	}
	return depth
}

func TestTheVerdictsAreThoseOfPlainEnumeration(t *testing.T) {
	var complete, found, deadEnds, skipped int
	rapid.Check(t, func(t *rapid.T) {
		a := &author{T: t}
		text := "variables: {a: false}\nbrain: {name: top, forever: " + a.behaviour(rapid.IntRange(1, 2).Draw(t, "depth")) + "}"
		def, err := compile(text)
		require.NoError(t, err, text)
		var pairs [][2]string
		for i, first := range a.names {
			for _, second := range a.names[i:] {
				pairs = append(pairs, [2]string{first, second})
			}
		}
		e := &enumeration{mind: def.New(1), seeds: map[bool]uint64{false: 1, true: 3}[a.chance], frozen: map[int]bool{}}
		e.input = slices.IndexFunc(def.Outline().Variables, func(v brain.VariableInfo) bool { return v.Name == "a" })
		e.mind.Observe(e)
		search := explore.Search[nobody]{
			Brain: e.mind, Delta: dt, Inputs: []explore.Input{{Name: "a", Values: []any{false, true}}}, Events: []brain.Event{{Name: "x"}, {Name: "y"}},
			Reliable: []string{"top"}, MostWaiting: 1000, Budget: 3000,
		}
		for _, p := range pairs {
			search.Never = append(search.Never, explore.Claim{Name: p[0] + " with " + p[1], Holds: func(m *explore.Moment) bool { return m.Running(p[0]) && m.Running(p[1]) }})
		}
		for _, name := range a.names {
			search.AlwaysReachable = append(search.AlwaysReachable, explore.Claim{Name: name, Holds: func(m *explore.Moment) bool { return m.Running(name) }})
		}
		result, err := search.Run(context.Background())
		require.NoError(t, err, text)

		var start brain.Snapshot
		require.NoError(t, e.mind.Snapshot(&start))
		shortest := map[int]int{}
		depth := e.walk(t, 150, func(depth int, running []string) {
			for i, p := range pairs {
				if shortest[i] == 0 && slices.Contains(running, p[0]) && slices.Contains(running, p[1]) {
					shortest[i] = depth
				}
			}
		})
		lengths, lost := map[int]int{}, map[string]bool{}
		for _, v := range result.Violations {
			require.NoError(t, e.mind.Restore(&start))
			faults := search.Replay(v.Steps)
			switch v.Kind {
			case explore.Happens:
				lengths[v.Claim], found = len(v.Steps), found+1
				require.Subset(t, e.running(), pairs[v.Claim][:], "%s\n%s does not replay", text, v.Name)
				if !a.chance && len(v.Steps) <= min(depth, result.Depth) {
					require.Equal(t, shortest[v.Claim], len(v.Steps), "%s\n%s", text, v.Name)
				}
			case explore.Unreachable:
				lost[v.Name], deadEnds = true, deadEnds+1
				e.walk(t, 20, func(_ int, running []string) { require.NotContains(t, running, v.Name, "%s\nit is within reach", text) })
			case explore.Fault:
				require.ErrorContains(t, faults, v.Name, text)
			}
		}
		for i, length := range shortest {
			if result.Complete || length <= result.Depth {
				require.NotZero(t, lengths[i], "%s\n%v is missed", text, pairs[i])
				require.LessOrEqual(t, lengths[i], length, "%s\n%v", text, pairs[i])
			}
		}
		if result.Complete {
			complete, skipped = complete+1, skipped+result.Skipped
			for i, p := range pairs {
				require.False(t, p[0] == p[1] && lengths[i] == 0 && !lost[p[0]], "%s\n%s never runs, and so is not always reachable", text, p[0])
			}
		}
	})
	summary := fmt.Sprintf("%d complete searches, %d counterexamples, %d dead ends, %d frames skipped", complete, found, deadEnds, skipped)
	require.True(t, complete > 50 && found > 200 && deadEnds > 20 && skipped > 0, summary)
	t.Log(summary)
}

// A digest that leaves out too much shows here, however deep the states are that it confuses.
func TestStatesThatAreTakenForOneHaveOneFuture(t *testing.T) {
	met := 0
	rapid.Check(t, func(t *rapid.T) {
		text := "variables: {a: false}\nbrain: {name: top, forever: " + (&author{T: t}).behaviour(rapid.IntRange(1, 3).Draw(t, "depth")) + "}"
		def, err := compile(text)
		require.NoError(t, err, text)
		again, same := explore.Futures(explore.Search[nobody]{
			Brain: def.New(1), Delta: dt, Inputs: []explore.Input{{Name: "a", Values: []any{false, true}}}, Events: []brain.Event{{Name: "x"}, {Name: "y"}}, Budget: 500,
		}, 600, brain.NewRand(rapid.Uint64().Draw(t, "seed")).IntN)
		require.True(t, same, text)
		met += again
	})
	require.Greater(t, met, 10_000)
}
