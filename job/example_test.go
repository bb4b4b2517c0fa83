package job_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/job"
)

type Scout struct{ At, Goal int }

// Level is a corridor, which does not change while the game runs.
type Level struct{ Length int }

func (l Level) FindPath(ctx context.Context, trip Trip) (steps []int, err error) {
	if trip.To >= l.Length {
		return nil, errors.New("there is no way there")
	}
	for at := trip.From + 1; at <= trip.To && ctx.Err() == nil; at++ {
		steps = append(steps, at)
	}
	return steps, ctx.Err()
}

func orExit(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type Trip struct{ From, To int }

var (
	findPath = job.New[Trip, []int]("find path")
	path     = brain.NewKey[[]int]("path")
)

func tripOf(c *brain.Context[*Scout]) Trip { return Trip{c.Agent.At, c.Agent.Goal} }

func Example() {
	level := Level{Length: 10}
	walk := brain.Do("walk", func(c *brain.Context[*Scout]) { fmt.Println("frame", c.Frame(), "walks", path.Get(c)) })

	def, err := brain.Compile(bt.Sequence(
		job.Run(findPath, tripOf, path).After(3, 5*time.Second),
		walk,
	))
	orExit(err)

	pool, err := job.NewPool(job.Options{Workers: 4}, findPath.Handle(level.FindPath))
	orExit(err)
	defer pool.Close()

	mind := def.New(1)
	orExit(mind.Share(pool.Board()))

	for range 4 {
		_, err := mind.Update(&Scout{At: 2, Goal: 5}, time.Second/60)
		orExit(err)
	}
	// Output: frame 4 walks [3 4 5]
}
