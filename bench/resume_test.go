package bench

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/goap"
	"github.com/wits/wits/test/workload"
)

// tally is an agent that counts the calls made to it.
type tally struct{ done, busy int }

func finish(c *brain.Context[*tally]) { c.Agent.done++ }

func keepBusy(c *brain.Context[*tally]) brain.Status {
	c.Agent.busy++
	return brain.Running
}

// longTree is three nested sequences of n nodes in all, beneath which the very
// last leaf keeps running.
func longTree(n int) brain.Behaviour[*tally] {
	tree := brain.Action("busy", keepBusy)
	for _, leaves := range []int{n/3 - 2, n/3 - 1, n/3 - 1} {
		children := make([]brain.Behaviour[*tally], leaves)
		for i := range children {
			children[i] = brain.Do("done", finish)
		}
		tree = bt.Sequence(append(children, tree)...)
	}
	return tree
}

// update runs n frames.
func update[A any](tb testing.TB, mind *brain.Brain[A], agent A, n int) {
	for range n {
		if _, err := mind.Update(agent, tick); err != nil {
			tb.Fatal(err)
		}
	}
}

// BenchmarkResume's op is a frame that goes on with the running leaf.
func BenchmarkResume(b *testing.B) {
	for _, nodes := range []int{30, 3000} {
		b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) {
			def, t := compile(b, longTree(nodes)), new(tally)
			require.Len(b, def.Outline().Nodes, nodes)
			mind := def.New(1)
			update(b, mind, t, 1)
			begin(b)
			update(b, mind, t, b.N)
			b.StopTimer()
			require.Equal(b, tally{done: nodes - 4, busy: 1 + b.N}, *t)
		})
	}
}

const (
	// The search of the gripper task expands 1,610 states, and so takes 65 frames.
	slice, searchFrames = 25, 65
	deepestRollback     = 8
)

// A robot plans the gripper task. Its round is a fact, so no search has the inputs of another.
type robot struct {
	round int
	quick bool     // its steps finish, and do not keep running
	steps []string // that have finished
}

func slicedGripper(tb testing.TB) *brain.Definition[*robot] {
	type fact = goap.Bool[*robot]
	t, d, facts := workload.Gripper(), goap.NewDomain[*robot](), map[string]*fact{}
	named := func(name string) *fact {
		if facts[name] == nil {
			facts[name] = d.Bool(name)
		}
		return facts[name]
	}
	d.Int("round").Sense(func(r *robot) int { return r.round })
	for _, r := range t.Rules {
		d.Action(r.Name).Cost(r.Cost).
			Needs(workload.Literals(r.Needs, named, (*fact).True, (*fact).False)...).
			Gives(workload.Literals(r.Gives, named, (*fact).Set, (*fact).Clear)...).
			Runs(brain.Action("work", func(c *brain.Context[*robot]) brain.Status {
				if !c.Agent.quick {
					return brain.Running
				}
				c.Agent.steps = append(c.Agent.steps, r.Name)
				return brain.Success
			}))
	}
	d.Assume(workload.Literals(t.Start, named, (*fact).Set, (*fact).Clear)...)
	return compile(tb, goap.Planner(d, d.Goal("move", workload.Literals(t.Goal, named, (*fact).True, (*fact).False)...)).Slice(slice))
}

// searchWithRollbacks plays a new search, and the frames in which a rollback can still reach
// it. Before each frame it goes back depth frames and plays them again, with a snapshot of each.
// It returns the number of frames before that in which the plan began.
func searchWithRollbacks(mind *brain.Brain[*robot], r *robot, past *[deepestRollback + 1]brain.Snapshot, depth int) (waited int, err error) {
	r.round++
	err = mind.Stop(r)
	for now := range searchFrames + deepestRollback {
		from := max(0, now-depth)
		if from < now {
			err = cmp.Or(err, mind.Restore(&past[from%len(past)]))
		}
		for frame := from; frame <= now; frame++ {
			if depth > 0 && (frame > from || now == 0) {
				err = cmp.Or(err, mind.Snapshot(&past[frame%len(past)]))
			}
			_, fault := mind.Update(r, tick)
			err = cmp.Or(err, fault)
		}
		if waited == now && !mind.Running("move") {
			waited++
		}
	}
	return waited, err
}

// BenchmarkSliced's op is a search over many frames, each of which begins with a rollback of so many.
func BenchmarkSliced(b *testing.B) {
	for _, depth := range []int{0, 1, deepestRollback} {
		b.Run(fmt.Sprint("rollback=", depth), func(b *testing.B) {
			def := slicedGripper(b)
			var past [deepestRollback + 1]brain.Snapshot
			play := func(mind *brain.Brain[*robot], r *robot, depth, searches int) {
				for range searches {
					if waited, err := searchWithRollbacks(mind, r, &past, depth); err != nil || waited != searchFrames-1 {
						b.Fatalf("the plan began after %d frames: %v", waited, err)
					}
				}
			}
			const warmUp = 8
			mind, plain, r := def.New(1), def.New(1), new(robot)
			play(mind, r, depth, warmUp)
			play(plain, new(robot), 0, warmUp)
			got, err := mind.Checksum()
			require.NoError(b, err)
			want, err := plain.Checksum()
			require.NoError(b, err)
			require.Equal(b, want, got)

			begin(b)
			play(mind, r, depth, b.N)
			b.StopTimer()
			r.quick = true
			update(b, mind, r, searchFrames)
			checkPlan(b, workload.Gripper(), r.steps)
		})
	}
}
